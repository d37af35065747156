//! Games, played through the library.

mod games;
mod rules;
mod saves;
