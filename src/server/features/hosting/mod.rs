//! Running the league.

mod corrections;
mod exports;
mod league;
mod players;
pub(crate) mod role;
mod roster;
mod storage;

use std::time::Duration;

use http::Method;

pub(crate) use self::exports::download;
pub(crate) use self::league::qr_code;
use crate::api::{auth, host};
use crate::dedup::Policy;
use crate::server::store::{Key, keys};
use crate::server::web::limits::Cost;
use crate::server::web::sessions::revision;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes).storing(&KEYS);

keys! {
    /// Exists for an unused link to the host role.
    HOST_LINK = Key::passing("host-link:{digest}");
}

fn routes() -> Routes {
    let for_a_minute = || Policy::client_or_derived(Duration::from_mins(1));
    let until_settings_change = for_a_minute().until_revised(revision(|caller| caller.league.version));
    let until_a_player_changes = for_a_minute().until_revised(revision(|caller| caller.league.moderation));
    let key_required = Policy::client_key(Duration::from_hours(24));
    Routes::default()
        .read(host::LEAGUE, league::show)
        .write(Method::PUT, host::LEAGUE, league::update, until_settings_change.clone())
        .write(Method::PATCH, host::LEAGUE, league::set_switches, until_settings_change.clone())
        .write(Method::PUT, host::SCORING, league::set_scoring, until_settings_change)
        .read(host::PLAYERS, roster::list)
        .costing(Cost::HEAVY)
        .write(Method::PATCH, host::PLAYER, players::update, until_a_player_changes)
        .keeping(500)
        .write(Method::POST, host::CORRECTIONS, corrections::correct, key_required)
        .keeping(1000)
        .unrecorded(Method::POST, auth::BECOME_HOST, role::use_link)
        .unrecorded(Method::POST, auth::JOIN_CODE, league::set_join_code)
        .unrecorded(Method::POST, auth::RESET_LINK, players::reset_link)
        .keeping(200)
        .link(host::STANDINGS_CSV, exports::standings)
        .link(host::LEDGER_CSV, exports::whole_ledger)
}
