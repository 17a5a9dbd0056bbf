//! Registering and signing in.

use axum::extract::State;
use axum::response::Response;
use serde_json::json;

use super::DIRECTORY_LUA;
use super::entrance::{Admitted, Entrance};
use super::throttle::{Guess, Origin};
use crate::api::auth::Credentials;
use crate::api::{ErrorCode, UserId};
use crate::server::error::AppResult;
use crate::server::league::League;
use crate::server::name::{self, Name};
use crate::server::state::App;
use crate::server::store::Script;
use crate::server::{players, secret};

static REGISTER: Script = Script::new(&[DIRECTORY_LUA, include_str!("register.lua")]);

pub(super) async fn register(State(app): State<App>, entrance: Entrance<Credentials>) -> Response {
    let admitted = create_account(&app, &entrance.origin, &entrance.fields).await;
    entrance.answer(&app, "/", admitted).await
}

pub(super) async fn login(State(app): State<App>, entrance: Entrance<Credentials>) -> Response {
    let admitted = check_credentials(&app, &entrance.origin, &entrance.fields).await;
    entrance.answer(&app, "/", admitted).await
}

async fn create_account(app: &App, origin: &Origin, credentials: &Credentials) -> AppResult<Admitted> {
    let league = League::load(&app.store).await?;
    let name = Name::parse(&credentials.name)?;
    check_join_code(app, origin, &league, &credentials.join_code).await?;
    let id = UserId::random();
    let args = json!({
        "user": id,
        "name": name.as_str(),
        "folded": name.folded(),
        "digest": name.digest(),
        "password": app.passwords.hash(&credentials.password).await?,
    });
    REGISTER.run::<()>(&app.store, args).await?;
    tracing::info!(user = %id, "player registered");
    Ok(Admitted { league, player: players::load(&app.store, id).await?, remember: credentials.remember })
}

async fn check_join_code(app: &App, origin: &Origin, league: &League, typed: &str) -> AppResult<()> {
    if league.join_code.is_empty() {
        return Ok(());
    }
    let guess = Guess::by_address(app, origin).await?;
    // Digests, so that the comparison's duration says nothing about the code.
    let digest = |code: &str| name::printable(code, 200).map(|code| secret::digest(&name::fold(&code)));
    if digest(typed) == digest(&league.join_code) {
        return Ok(());
    }
    guess.count_failure(app).await?;
    Err(ErrorCode::WrongJoinCode.into())
}

async fn check_credentials(app: &App, origin: &Origin, credentials: &Credentials) -> AppResult<Admitted> {
    let league = League::load(&app.store).await?;
    let player = players::find(&app.store, &credentials.name).await?;
    app.passwords.verify(app, origin, player.as_ref(), &credentials.password).await?;
    match player {
        Some(player) if player.is_active() => Ok(Admitted { league, player, remember: credentials.remember }),
        _ => Err(ErrorCode::Banned.into()),
    }
}
