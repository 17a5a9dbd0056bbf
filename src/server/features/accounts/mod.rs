//! Accounts, their passwords, and signing in and out.

mod deletion;
mod entrance;
pub(crate) mod passwords;
mod repeats;
pub(crate) mod reset;
mod session;
mod sign_in;
mod throttle;

use http::Method;

use crate::api::auth;
use crate::server::store::{Key, keys};
use crate::server::web::describe::Success;
use crate::server::web::{Feature, Routes};

pub(crate) use self::sign_in::Register;

pub(crate) static FEATURE: Feature = Feature::new(routes).storing(&KEYS);

keys! {
    /// The player and generation that a reset link is for.
    RESET_LINK = Key::passing("reset-link:{digest}");
    /// The digest of a player's newest reset link, which is the only one that works.
    NEWEST_RESET_LINK = Key::passing("newest-reset-link:{player}").deleted_with_account();
    /// Exists for a browser in which a player has signed in before.
    DEVICE = Key::passing("device:{player}:{digest}");
    /// Exists for a day after a registration, under the digest that names its attempt.
    REGISTRATION = Key::passing("registration:{player}:{digest}");
    /// A count of recent wrong guesses.
    FAILURES = Key::passing("failures:{guesser}");
}

fn routes() -> Routes {
    Routes::default()
        .public(auth::REGISTER, sign_in::register)
        .answering(Success::json::<auth::SignedIn>())
        .public(auth::LOGIN, sign_in::login)
        .answering(Success::json::<auth::SignedIn>())
        .public(auth::RESET_PASSWORD, reset::use_link)
        .answering(Success::json::<auth::SignedIn>())
        .public_read(auth::RESET_PASSWORD, reset::describe_link)
        .public_read(auth::ENDING, session::ending)
        .public(auth::REFRESH, session::refresh)
        .answering(Success::json::<auth::Refreshed>())
        .public(auth::LOGOUT, session::logout)
        .read(auth::SESSION, session::describe)
        .unrecorded(Method::POST, auth::CHANGE_PASSWORD, reset::change_password)
        .unrecorded(Method::POST, auth::DELETE_ACCOUNT, deletion::delete)
}
