//! Hashing and checking passwords, with Argon2id.

use anyhow::anyhow;
use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use unicode_normalization::UnicodeNormalization;

use super::throttle::{Guess, Origin};
use crate::api::ErrorCode;
use crate::server::error::{AppError, AppResult};
use crate::server::players::Player;
use crate::server::state::App;
use crate::server::workers::Workers;

const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 256;

/// Hashes one password per core at a time.
#[derive(Default)]
pub(crate) struct Passwords(Workers);

impl Passwords {
    /// Hashes a new password, if it is acceptable.
    pub(super) async fn hash(&self, password: &str) -> AppResult<String> {
        let password = normalise(password);
        if !(MIN_CHARS..=MAX_CHARS).contains(&password.chars().count()) {
            return Err(ErrorCode::InvalidPassword.into());
        }
        let hash = self.0.run(move || Argon2::default().hash_password(password.as_bytes())).await?;
        Ok(hash.map_err(|error| anyhow!("cannot hash a password: {error}"))?.to_string())
    }

    /// Succeeds if there is a `player` and this is their password. Wrong guesses are limited.
    pub(super) async fn verify(
        &self,
        app: &App,
        origin: &Origin,
        player: Option<&Player>,
        password: &str,
    ) -> AppResult<()> {
        // Checked and counted within the turn, so that guesses sent together cannot all pass the limit.
        let turn = self.0.turn().await?;
        let guess = Guess::at_password(app, origin, player.map(|player| &player.id)).await?;
        let (password, hash) = (normalise(password), player.map(|player| player.password_hash.clone()));
        let matches = turn.run(move || match hash {
            Some(hash) => Argon2::default().verify_password(password.as_bytes(), hash.as_str()).is_ok(),
            // An unknown name takes as long as a known one.
            None => (std::hint::black_box(Argon2::default().hash_password(password.as_bytes())), false).1,
        });
        if matches.await? {
            return Ok(());
        }
        guess.count_failure(app).await?;
        Err(ErrorCode::WrongPassword.into())
    }

    /// Like [`Self::verify`] for a signed-in player, whose typing error is no reason for a 401.
    pub(super) async fn confirm(
        &self,
        app: &App,
        origin: &Origin,
        player: &Player,
        password: &str,
    ) -> AppResult<()> {
        self.verify(app, origin, Some(player), password).await.map_err(|error| match error {
            AppError::Refused(error) if error.code == ErrorCode::WrongPassword => {
                ErrorCode::NotConfirmed.into()
            }
            error => error,
        })
    }
}

/// Keyboards differ in how they compose accents. One character more than allowed is enough to refuse.
fn normalise(password: &str) -> String {
    password.nfc().take(MAX_CHARS + 1).collect()
}
