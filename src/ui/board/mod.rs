//! The board: one grid and one set of controls for every kind of puzzle.
//!
//! [`Game`] holds the state, the components draw it, and `keyboard` and `pointer` change it. Nothing here
//! talks to the server: the puzzle page does that. `early_input.js` keeps what is played before the wasm arrives.

mod advice;
mod cell;
mod controls;
mod early_input;
mod emblem;
mod game;
mod grid;
mod guide;
mod keyboard;
mod message;
mod moves;
mod pointer;
mod saved;
mod selection;
mod zoom;

pub(super) use controls::{Pad, Timer, Tools};
#[cfg(feature = "ssr")]
pub(super) use early_input::early_input_script;
pub(super) use emblem::Emblem;
pub(super) use game::Game;
pub(super) use grid::Grid;
pub(super) use guide::{Guide, RulesButton};
pub(super) use keyboard::listen_for_keys;
pub(super) use message::Message;
pub(super) use saved::keep_progress;
