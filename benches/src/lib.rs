//! Wobble's benchmark scenes, frame timing and float baseline.
