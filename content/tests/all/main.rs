//! The content crate's tests, in one program so that they link once.

mod walker;
