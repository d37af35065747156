//! Wobble's deterministic core: Q16.16 maths, the data model and the [`Frame`](picture::Frame) that renderers draw.
//!
//! It knows no files, clocks, windows or floats, so the same inputs give the same bits on every machine.

#![deny(clippy::float_arithmetic)]

pub mod asset;

pub mod bvh;

pub mod data;

pub mod input;

pub mod logic;

pub mod math;

pub mod model;

pub mod names;

pub mod physics;

pub mod picture;

pub mod world;
