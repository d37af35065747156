//! The core's tests, in one program so that they link once.

mod math;

mod physics;
