//! The game's API, written once for both sides.
