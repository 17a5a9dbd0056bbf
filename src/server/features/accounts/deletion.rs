//! Deleting one's own account.

use axum::extract::State;
use http::StatusCode;
use serde::Serialize;

use super::passwords;
use super::throttle::Origin;
use crate::api::UserId;
use crate::api::auth::AccountDeletion;
use crate::server::league::players;
use crate::server::store::{AppResult, Lua, script};
use crate::server::web::cookies::SetCookies;
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

#[derive(Serialize)]
struct DeleteAccount<'a> {
    user: &'a UserId,
    own_keys: Vec<String>,
}
script!(DeleteAccount<'_> => (), "delete.lua", [players::LUA]);

static MAY_DELETE: Lua = Lua::new(include_str!("may_delete.lua"), &[&players::LUA]);

pub(super) async fn delete(
    State(app): State<App>,
    caller: Caller,
    origin: Origin,
    Json(deletion): Json<AccountDeletion>,
) -> AppResult<(SetCookies, StatusCode)> {
    passwords::confirm(&app, &origin, &caller.player, &deletion.password).await?;
    let user = caller.id();
    let own_keys = app.schema.keys().filter(|key| key.goes_with_account).map(|key| key.of(user)).collect();
    let steps = [&[&MAY_DELETE], &app.schema.deletion_steps[..]].concat();
    app.store.run_after(&steps, &DeleteAccount { user, own_keys }).await?;
    tracing::info!(%user, "account deleted");
    // The dead refresh token stays in the browser. By it the sign-in page knows to say that the account is gone.
    Ok((app.cookies.response(origin.peer).tell_tabs_of_logout(&caller.session), StatusCode::NO_CONTENT))
}
