//! How the API says no.

use http::StatusCode;
use serde::{Deserialize, Serialize};

/// The body of every error response.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// For programs.
    pub code: ErrorCode,
    /// For people.
    pub message: String,
}

impl From<ErrorCode> for ApiError {
    fn from(code: ErrorCode) -> Self {
        code.with(code.message())
    }
}

macro_rules! error_codes {
    ($($variant:ident $name:literal $status:ident $message:literal,)*) => {
        /// Why a request was refused.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(from = "String", into = "&'static str")]
        pub enum ErrorCode {
            $(#[doc = $message] $variant,)*
        }

        impl ErrorCode {
            /// The code called `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The code as it appears in JSON.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The status that goes with it.
            pub fn status(self) -> StatusCode {
                match self {
                    $(Self::$variant => StatusCode::$status,)*
                }
            }

            /// What to tell a person when nothing more particular is known.
            pub fn message(self) -> &'static str {
                match self {
                    $(Self::$variant => $message,)*
                }
            }
        }
    };
}

error_codes! {
    BadRequest "bad_request" BAD_REQUEST "The request could not be read.",
    InvalidKey "invalid_key" BAD_REQUEST "The idempotency key is not valid.",
    KeyRequired "key_required" BAD_REQUEST "This request needs an Idempotency-Key header.",
    SessionExpired "session_expired" UNAUTHORIZED "Session expired",
    WrongAccount "wrong_account" UNAUTHORIZED "This request was made for another player.",
    WrongPassword "wrong_password" UNAUTHORIZED "That name and password do not match.",
    Banned "banned" FORBIDDEN "The host has suspended this account.",
    CrossSite "cross_site" FORBIDDEN "Requests from other sites are refused.",
    HostOnly "host_only" FORBIDDEN "Only the league's host can do this.",
    NotFound "not_found" NOT_FOUND "There is nothing here.",
    MethodNotAllowed "method_not_allowed" METHOD_NOT_ALLOWED "This address does not take that method.",
    TooSlow "too_slow" REQUEST_TIMEOUT "The request took too long to arrive.",
    KeyReused "key_reused" CONFLICT "This key was already used for another request.",
    ResponseGone "response_gone" GONE "The request ran, but its response was too large to keep.",
    TooLarge "too_large" PAYLOAD_TOO_LARGE "The request is too large.",
    InvalidName "invalid_name" UNPROCESSABLE_ENTITY "A name is 1 to 40 printable characters.",
    NameTaken "name_taken" UNPROCESSABLE_ENTITY "That name is taken.",
    InvalidPassword "invalid_password" UNPROCESSABLE_ENTITY "A password is 8 to 256 characters.",
    NotConfirmed "not_confirmed" UNPROCESSABLE_ENTITY "That is not your current password.",
    WrongJoinCode "wrong_join_code" UNPROCESSABLE_ENTITY "That is not this league's join code.",
    LinkExpired "link_expired" UNPROCESSABLE_ENTITY "This link has expired or was already used.",
    InvalidValue "invalid_value" UNPROCESSABLE_ENTITY "That value is not allowed.",
    Stale "stale" UNPROCESSABLE_ENTITY "This was changed somewhere else in the meantime. Look again, then retry.",
    MalformedAnswer "malformed_answer" UNPROCESSABLE_ENTITY "That is not a grid for this puzzle.",
    AlreadySolved "already_solved" UNPROCESSABLE_ENTITY "You have already solved this puzzle.",
    WrongDate "wrong_date" UNPROCESSABLE_ENTITY "The bonus for that day is not on offer.",
    UnknownPlayer "unknown_player" UNPROCESSABLE_ENTITY "No player has that name.",
    Yourself "yourself" UNPROCESSABLE_ENTITY "That is you. Choose another player.",
    InvalidAmount "invalid_amount" UNPROCESSABLE_ENTITY "A gift is a whole number of points, 1 or more.",
    InsufficientBalance "insufficient_balance" UNPROCESSABLE_ENTITY "The balance is too low for that.",
    GiftsOff "gifts_off" UNPROCESSABLE_ENTITY "The host has switched gifts off.",
    AlreadyFriends "already_friends" UNPROCESSABLE_ENTITY "That request was already accepted.",
    TooManyFriends "too_many_friends" UNPROCESSABLE_ENTITY "A player can have 500 friends and requests at most.",
    TooManyAttempts "too_many_attempts" TOO_MANY_REQUESTS "Too many attempts. Wait a few minutes, then try again.",
    Internal "internal" INTERNAL_SERVER_ERROR "Something went wrong on the server.",
    InProgress "in_progress" SERVICE_UNAVAILABLE "The first request with this key is still running.",
    Unavailable "unavailable" SERVICE_UNAVAILABLE "The league is unavailable for a moment. Nothing is lost.",
}

impl ErrorCode {
    /// An error with this code and a more particular message.
    pub fn with(self, message: impl Into<String>) -> ApiError {
        ApiError { code: self, message: message.into() }
    }
}

impl From<String> for ErrorCode {
    /// An open page can meet a newer server; the message still says what happened.
    fn from(name: String) -> Self {
        Self::from_name(&name).unwrap_or(Self::Internal)
    }
}

impl From<ErrorCode> for &'static str {
    fn from(code: ErrorCode) -> Self {
        code.name()
    }
}
