//! The signed-in player and their league, held once for the top bar and every page.

use leptos::prelude::*;

use crate::api::League;
use crate::api::me::{self, Me};
use crate::ui::data::read::{self, use_read};

pub fn provide_me() {
    provide_context(use_read(me::get));
}

/// The frame's read of the player.
pub fn use_me() -> read::Read<Me> {
    use_context().unwrap_or_else(|| use_read(me::get))
}

/// The league as the page loaded it, with the host's own changes since.
pub fn use_league() -> RwSignal<League> {
    expect_context()
}
