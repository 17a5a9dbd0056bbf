//! Hashing and checking passwords, with Argon2id.

use std::hint::black_box;

use anyhow::anyhow;
use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

use super::throttle::{Guess, Origin};
use crate::api::ErrorCode;
use crate::server::league::players::Player;
use crate::server::store::{AppError, AppResult};
use crate::server::web::limits::Cost;
use crate::server::web::state::App;

const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 256;

/// Hashes a new password, if it is acceptable.
pub(crate) async fn hash(app: &App, password: &str) -> AppResult<String> {
    let password = normalise(password);
    if !(MIN_CHARS..=MAX_CHARS).contains(&password.chars().count()) {
        return Err(ErrorCode::InvalidPassword.into());
    }
    let hash = app.hashers.run(move || Argon2::default().hash_password(password.as_bytes())).await?;
    Ok(hash.map_err(|error| anyhow!("cannot hash a password: {error}"))?.to_string())
}

/// Succeeds if there is a `player` and this is their password. Wrong guesses are limited.
pub(super) async fn verify(
    app: &App,
    origin: &Origin,
    player: Option<&Player>,
    password: &str,
) -> AppResult<()> {
    // The address is a part of this, so that a stranger cannot use up a player's allowance.
    let guesser = format!("{} at {}", origin.network(), player.map_or("", |player| player.id.as_str()));
    let _own_turn = app.limits.turn(&guesser).await;
    // A guess is checked and counted within its turn, so that guesses sent together cannot all pass the limit.
    let turn = app.hashers.turn().await?;
    let guess = Guess::at_password(app, origin, player.map(|player| &player.id)).await?;
    app.limits.charge(&guesser, Cost::RARE)?;
    let (password, hash) = (normalise(password), player.map(|player| player.password_hash.clone()));
    if turn.run(move || matches(&password, hash.as_deref())).await? {
        return Ok(());
    }
    guess.count_failure(app).await?;
    Err(ErrorCode::WrongPassword.into())
}

/// Like [`verify`], but a wrong password is no error.
pub(super) async fn is_right(app: &App, origin: &Origin, player: &Player, password: &str) -> AppResult<bool> {
    match verify(app, origin, Some(player), password).await {
        Ok(()) => Ok(true),
        Err(AppError::Refused(error)) if error.code == ErrorCode::WrongPassword => Ok(false),
        Err(error) => Err(error),
    }
}

/// Like [`verify`] for a signed-in player, whose typing error is no reason for a 401.
pub(super) async fn confirm(app: &App, origin: &Origin, player: &Player, password: &str) -> AppResult<()> {
    if is_right(app, origin, player, password).await? { Ok(()) } else { Err(ErrorCode::NotConfirmed.into()) }
}

fn matches(password: &str, hash: Option<&str>) -> bool {
    let Some(hash) = hash else {
        // The work is done all the same, so that the time taken does not tell which names exist.
        _ = black_box(Argon2::default().hash_password(password.as_bytes()));
        return false;
    };
    Argon2::default().verify_password(password.as_bytes(), hash).is_ok()
}

/// Keyboards differ in how they compose accents. One character more than allowed is enough to refuse.
fn normalise(password: &str) -> String {
    password.nfc().take(MAX_CHARS + 1).collect()
}
