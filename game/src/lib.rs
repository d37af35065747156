//! A running Wobble game: tick loop, story, panels, mixer, saves and replays.
