//! Setting a new password, with the old one or with a reset link. Either ends all other sign-ins.

use axum::extract::State;
use axum::response::Response;
use http::StatusCode;
use redis::Cmd;
use serde::{Deserialize, Serialize};

use super::entrance::{Admitted, Entrance};
use super::throttle::Origin;
use super::{NEWEST_RESET_LINK, RESET_LINK, passwords, repeats};
use crate::api::auth::{PasswordChange, PasswordReset, ResetLinkState};
use crate::api::{ErrorCode, UserId};
use crate::server::league::players::{self, Player};
use crate::server::league::{self, League};
use crate::server::store::AppError;
use crate::server::store::AppResult;
use crate::server::store::secret;
use crate::server::store::{Store, Stored, script};
use crate::server::web::extract::{Json, Query};
use crate::server::web::limits::Cost;
use crate::server::web::sessions::{self, Caller};
use crate::server::web::state::App;

const PAGE: &str = "/reset";
const LINK_SECS: u64 = 24 * 3600;

#[derive(Serialize)]
struct SetPassword<'a> {
    user: &'a UserId,
    /// The generation in which the change was allowed.
    generation: u64,
    password: String,
    /// What to answer if that generation is over.
    refusal: ErrorCode,
    /// The session that stays signed in.
    spare: Option<&'a str>,
}
script!(SetPassword<'_> => (), "set_password.lua", [league::keys::KEYS, sessions::KEYS]);

/// Makes a link that sets `player`'s password, once, within a day. Any earlier one stops working.
pub(crate) async fn make_link(store: &Store, address: &str, player: &Player) -> AppResult<String> {
    if player.banned {
        return Err(ErrorCode::InvalidValue.with("That player is banned. Lift the ban first.").into());
    }
    let (token, grant) = (secret::token(), serde_json::to_string(&(&player.id, player.generation))?);
    let (digest, mut store_link) = (secret::digest(&token), redis::pipe());
    store_link.set_ex(RESET_LINK.of(&digest), grant, LINK_SECS);
    store_link.set_ex(NEWEST_RESET_LINK.of(&player.id), &digest, LINK_SECS);
    store.batch::<()>(store_link.atomic()).await?;
    Ok(format!("{address}{PAGE}?token={token}"))
}

/// The player of a link that has not expired or been replaced, and the generation in which it was made.
async fn find_link(store: &Store, token: &str) -> AppResult<(Player, u64)> {
    let digest = secret::digest(token);
    let grant: Option<Stored<(UserId, u64)>> = store.query(&Cmd::get(RESET_LINK.of(&digest))).await?;
    let Stored((id, generation)) = grant.ok_or(ErrorCode::LinkExpired)?;
    let newest: Option<String> = store.query(&Cmd::get(NEWEST_RESET_LINK.of(&id))).await?;
    let is_replaced = newest.is_some_and(|newest| newest != digest);
    match players::load_all(store, vec![id]).await?.pop() {
        Some(player) if player.banned => Err(ErrorCode::Banned.into()),
        Some(player) if !player.deleted && !is_replaced => Ok((player, generation)),
        _ => Err(ErrorCode::LinkExpired.into()),
    }
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct LinkQuery {
    #[serde(default)]
    token: String,
}

pub(super) async fn describe_link(
    State(app): State<App>,
    Query(link): Query<LinkQuery>,
) -> AppResult<Json<ResetLinkState>> {
    let refused = |code| ResetLinkState { name: None, display_name: None, refusal: Some(code) };
    Ok(Json(match find_link(&app.store, &link.token).await {
        Ok((player, generation)) if player.generation == generation => {
            ResetLinkState { name: Some(player.name), display_name: Some(player.display_name), refusal: None }
        }
        Ok(_) => refused(ErrorCode::LinkExpired),
        Err(AppError::Refused(error)) => refused(error.code),
        Err(failure) => return Err(failure),
    }))
}

pub(super) async fn use_link(State(app): State<App>, entrance: Entrance<PasswordReset>) -> Response {
    let admitted = reset(&app, &entrance.origin, &entrance.fields).await;
    entrance.answer(&app, PAGE, admitted).await
}

async fn reset(app: &App, origin: &Origin, reset: &PasswordReset) -> AppResult<Admitted> {
    let league = League::load(&app.store).await?;
    let (Player { id, .. }, generation) = find_link(&app.store, &reset.token).await?;
    let _turn = app.limits.admit(&format!("resets of {id}"), Cost::RARE).await?;
    let password = passwords::hash(app, &reset.password).await?;
    let refusal = ErrorCode::LinkExpired;
    let result = app.store.run(&SetPassword { user: &id, generation, password, refusal, spare: None }).await;
    let player = players::load_all(&app.store, vec![id]).await?.pop();
    let player = player.filter(|player| !player.deleted).ok_or(refusal)?;
    if let Err(error) = result
        && !repeats::is_of_reset(app, origin, &player, generation, &reset.password).await?
    {
        return Err(error);
    }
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
    if !passwords::is_right(&app, &origin, &caller.player, &change.current).await? {
        let is_repeat = repeats::is_of_password_change(&app, &origin, &caller, &change.password).await?;
        return if is_repeat { Ok(StatusCode::NO_CONTENT) } else { Err(ErrorCode::NotConfirmed.into()) };
    }
    let set_password = SetPassword {
        user: caller.id(),
        generation: caller.player.generation,
        password: passwords::hash(&app, &change.password).await?,
        refusal: ErrorCode::SessionExpired,
        spare: Some(&caller.session),
    };
    app.store.run(&set_password).await?;
    Ok(StatusCode::NO_CONTENT)
}
