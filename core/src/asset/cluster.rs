//! Cuts geometry into clusters.
