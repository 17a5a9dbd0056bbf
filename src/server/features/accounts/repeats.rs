//! Recognising a write that has taken effect already, and whose answer was lost.
//!
//! These writes carry a password, so the dedup layer must keep no record of them. A repeat is at first refused
//! like any other request. It is then known by the trace that the first left, and by a password that now opens
//! the account. So it gains nothing that signing in would not, and a wrong password counts as a wrong guess.

use redis::Cmd;

use super::entrance::Admitted;
use super::throttle::Origin;
use super::{REGISTRATION, passwords};
use crate::api::auth::Credentials;
use crate::server::league::League;
use crate::server::league::players::{self, Player};
use crate::server::store::AppResult;
use crate::server::web::sessions::{Caller, SESSION};
use crate::server::web::state::App;

/// Admits the player whom this same attempt has registered before, if there is one.
pub(super) async fn of_registration(
    app: &App,
    origin: &Origin,
    credentials: &Credentials,
) -> AppResult<Option<Admitted>> {
    let Some(attempt) = &origin.attempt else { return Ok(None) };
    let player = players::find(&app.store, &credentials.name).await?;
    let Some(player) = player.filter(Player::is_active) else { return Ok(None) };
    let trace = REGISTRATION.of(format_args!("{}:{attempt}", player.id));
    let is_same_attempt: bool = app.store.query(&Cmd::exists(trace)).await?;
    if !is_same_attempt || !passwords::is_right(app, origin, &player, &credentials.password).await? {
        return Ok(None);
    }
    Ok(Some(Admitted { league: League::load(&app.store).await?, player, remember: credentials.remember }))
}

/// Whether the one change since the reset link of `generation` was made has set `password`.
pub(super) async fn is_of_reset(
    app: &App,
    origin: &Origin,
    player: &Player,
    generation: u64,
    password: &str,
) -> AppResult<bool> {
    Ok(player.generation == generation + 1 && passwords::is_right(app, origin, player, password).await?)
}

/// Whether the caller's own session has changed their password to `password`.
pub(super) async fn is_of_password_change(
    app: &App,
    origin: &Origin,
    caller: &Caller,
    password: &str,
) -> AppResult<bool> {
    let has_changed_it: bool =
        app.store.query(&Cmd::hexists(SESSION.of(&caller.session), "set_password")).await?;
    Ok(has_changed_it && passwords::is_right(app, origin, &caller.player, password).await?)
}
