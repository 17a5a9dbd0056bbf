//! Deleting one's own account.

use axum::extract::State;
use http::StatusCode;
use serde_json::json;

use super::DIRECTORY_LUA;
use super::throttle::Origin;
use crate::api::auth::AccountDeletion;
use crate::server::error::AppResult;
use crate::server::extract::Json;
use crate::server::friends::FRIENDSHIP_LUA;
use crate::server::league::calendar::monday;
use crate::server::sessions::{Caller, SetCookies};
use crate::server::state::App;
use crate::server::store::Script;

static DELETE: Script = Script::new(&[DIRECTORY_LUA, FRIENDSHIP_LUA, include_str!("delete.lua")]);

pub(super) async fn delete(
    State(app): State<App>,
    caller: Caller,
    origin: Origin,
    Json(deletion): Json<AccountDeletion>,
) -> AppResult<(SetCookies, StatusCode)> {
    app.passwords.confirm(&app, &origin, &caller.player, &deletion.password).await?;
    DELETE.run::<()>(&app.store, json!({ "user": caller.id(), "week": monday(caller.today) })).await?;
    tracing::info!(user = %caller.id(), "account deleted");
    Ok((app.cookies.response(origin.peer).sign_out(), StatusCode::NO_CONTENT))
}
