//! Setting a new password, with the old one or with a reset link. Either ends all other sign-ins.

use axum::extract::State;
use axum::response::Response;
use http::StatusCode;
use redis::Cmd;
use serde_json::json;

use super::entrance::{Admitted, Entrance};
use super::throttle::Origin;
use crate::api::auth::{PasswordChange, PasswordReset};
use crate::api::{ErrorCode, UserId};
use crate::server::error::AppResult;
use crate::server::extract::Json;
use crate::server::league::League;
use crate::server::players::{self, Player};
use crate::server::secret;
use crate::server::sessions::Caller;
use crate::server::state::App;
use crate::server::store::{Script, Store, keys};

const PAGE: &str = "/reset";
const LINK_SECS: u64 = 24 * 3600;

static SET_PASSWORD: Script = Script::new(&[include_str!("set_password.lua")]);

/// Makes a link that sets `player`'s password, once, within a day.
pub(crate) async fn make_link(store: &Store, address: &str, player: &Player) -> AppResult<String> {
    let token = secret::token();
    let grant = serde_json::to_string(&(&player.id, player.generation))?;
    store.query::<()>(&Cmd::set_ex(keys::reset_link(&secret::digest(&token)), grant, LINK_SECS)).await?;
    Ok(format!("{address}{PAGE}?token={token}"))
}

pub(super) async fn use_link(State(app): State<App>, entrance: Entrance<PasswordReset>) -> Response {
    let admitted = reset(&app, &entrance.fields).await;
    entrance.answer(&app, PAGE, admitted).await
}

async fn reset(app: &App, reset: &PasswordReset) -> AppResult<Admitted> {
    let league = League::load(&app.store).await?;
    let grant: Option<String> =
        app.store.query(&Cmd::get(keys::reset_link(&secret::digest(&reset.token)))).await?;
    let (id, generation): (UserId, u64) = serde_json::from_str(&grant.ok_or(ErrorCode::LinkExpired)?)?;
    let args = json!({
        "user": id,
        "generation": generation,
        "password": app.passwords.hash(&reset.password).await?,
        "refusal": ErrorCode::LinkExpired,
    });
    SET_PASSWORD.run::<()>(&app.store, args).await?;
    let player = players::load(&app.store, id).await?;
    if player.banned {
        return Err(ErrorCode::Banned.into());
    }
    Ok(Admitted { league, player, remember: false })
}

pub(super) async fn change_password(
    State(app): State<App>,
    caller: Caller,
    origin: Origin,
    Json(change): Json<PasswordChange>,
) -> AppResult<StatusCode> {
    app.passwords.confirm(&app, &origin, &caller.player, &change.current).await?;
    let args = json!({
        "user": caller.id(),
        "generation": caller.player.generation,
        "password": app.passwords.hash(&change.password).await?,
        "refusal": ErrorCode::SessionExpired,
        "spare": caller.session,
    });
    SET_PASSWORD.run::<()>(&app.store, args).await?;
    Ok(StatusCode::NO_CONTENT)
}
