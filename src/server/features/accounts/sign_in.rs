//! Registering and signing in.

use axum::extract::State;
use axum::response::Response;
use serde::Serialize;

use super::entrance::{Admitted, Entrance};
use super::throttle::{Guess, Origin};
use super::{passwords, repeats};
use crate::api::auth::{Credentials, Registration};
use crate::api::{ErrorCode, UserId};
use crate::server::league::League;
use crate::server::league::names::{self, Name};
use crate::server::league::players;
use crate::server::store::script;
use crate::server::store::secret;
use crate::server::store::{AppError, AppResult};
use crate::server::web::state::App;

#[derive(Serialize)]
pub(crate) struct Register<'a> {
    pub user: &'a UserId,
    pub name: Name,
    /// Its hash.
    pub password: String,
    pub attempt: Option<&'a str>,
    /// The password itself, if a class list has made it up and the host may have to print it again.
    pub card: Option<&'a str>,
}
script!(Register<'_> => (), "register.lua", [players::LUA, super::KEYS]);

pub(super) async fn register(State(app): State<App>, entrance: Entrance<Credentials>) -> Response {
    let Entrance { origin, fields, .. } = &entrance;
    let mut admitted = create_account(&app, origin, fields).await;
    if matches!(admitted, Err(AppError::Refused(_)))
        && let Some(repeat) = repeats::of_registration(&app, origin, fields).await.transpose()
    {
        admitted = repeat;
    }
    entrance.answer(&app, "/", admitted).await
}

pub(super) async fn login(State(app): State<App>, entrance: Entrance<Credentials>) -> Response {
    let admitted = check_credentials(&app, &entrance.origin, &entrance.fields).await;
    entrance.answer(&app, "/", admitted).await
}

async fn create_account(app: &App, origin: &Origin, credentials: &Credentials) -> AppResult<Admitted> {
    let league = League::load(&app.store).await?;
    let name = Name::parse(&credentials.name)?;
    if league.registration == Some(Registration::Nobody) {
        return Err(ErrorCode::RegistrationClosed.into());
    }
    check_join_code(app, origin, &league, &credentials.join_code).await?;
    let address = format!("registrations from {}", origin.network());
    app.limits.keep(&address, players::ACCOUNT_BYTES)?;
    let _turn = app.limits.turn(&address).await;
    let id = UserId::random();
    let password = passwords::hash(app, &credentials.password).await?;
    app.store
        .run(&Register { user: &id, name, password, attempt: origin.attempt.as_deref(), card: None })
        .await?;
    tracing::info!(user = %id, "player registered");
    Ok(Admitted { league, player: players::load(&app.store, id).await?, remember: credentials.remember })
}

async fn check_join_code(app: &App, origin: &Origin, league: &League, typed: &str) -> AppResult<()> {
    if !league.needs_join_code(origin.peer.is_local) {
        return Ok(());
    }
    let guess = Guess::by_address(app, origin).await?;
    // The digests are compared, so that the time taken says nothing about the code.
    let digest = |code: &str| names::printable(code, 200).map(|code| secret::digest(&names::fold(&code)));
    if digest(typed) == digest(&league.join_code) {
        return Ok(());
    }
    guess.count_failure(app).await?;
    Err(ErrorCode::WrongJoinCode.into())
}

async fn check_credentials(app: &App, origin: &Origin, credentials: &Credentials) -> AppResult<Admitted> {
    let league = League::load(&app.store).await?;
    let player = players::find(&app.store, &credentials.name).await?;
    passwords::verify(app, origin, player.as_ref(), &credentials.password).await?;
    match player {
        Some(player) if player.is_active() => Ok(Admitted { league, player, remember: credentials.remember }),
        _ => Err(ErrorCode::Banned.into()),
    }
}
