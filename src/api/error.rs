//! How the API says no.

use http::StatusCode;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// The body of every error response.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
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

/// Why a request was refused. The comment on each code is its message, for when nothing more is known.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumMessage,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(from = "String", into = "&'static str")]
#[strum(serialize_all = "snake_case")]
pub enum ErrorCode {
    /// The request could not be read.
    BadRequest,
    /// The idempotency key is not valid.
    InvalidKey,
    /// This request needs an Idempotency-Key header.
    KeyRequired,
    /// Session expired
    SessionExpired,
    /// This request was made for another player.
    WrongAccount,
    /// That name and password do not match.
    WrongPassword,
    /// The host has suspended this account.
    Banned,
    /// Requests from other sites are refused.
    CrossSite,
    /// Only the league's host can do this.
    HostOnly,
    /// This league is not taking new players. Ask your host.
    RegistrationClosed,
    /// There is nothing here.
    NotFound,
    /// This address does not take that method.
    MethodNotAllowed,
    /// The request took too long to arrive.
    TooSlow,
    /// This key was already used for another request.
    KeyReused,
    /// The request ran, but its response was too large to keep.
    ResponseGone,
    /// The request is too large.
    TooLarge,
    /// A name is 1 to 40 printable characters.
    InvalidName,
    /// That name is taken.
    NameTaken,
    /// Your host has set your name, so you cannot change it to that.
    NameLocked,
    /// A league needs a host. Make another player one first.
    LastHost,
    /// A password is 8 to 256 characters.
    InvalidPassword,
    /// That is not your current password.
    NotConfirmed,
    /// That is not this league's join code.
    WrongJoinCode,
    /// This link has expired or was already used.
    LinkExpired,
    /// That value is not allowed.
    InvalidValue,
    /// This was changed somewhere else in the meantime. Look again, then retry.
    Stale,
    /// That is not a grid for this puzzle.
    MalformedAnswer,
    /// You have already solved this puzzle.
    AlreadySolved,
    /// The host has switched hints off for this round.
    HintsOff,
    /// This round has started, so it can only be extended or ended.
    RoundStarted,
    /// This round has ended, and its standings are final.
    RoundOver,
    /// The bonus for that day is not on offer.
    WrongDate,
    /// No player has that name.
    UnknownPlayer,
    /// Several players show that name. Choose one by the name after the @.
    SharedName,
    /// That is you. Choose another player.
    Yourself,
    /// A gift is a whole number of points, 1 or more.
    InvalidAmount,
    /// The balance is too low for that.
    InsufficientBalance,
    /// That would leave a score below zero. Gifts add to a balance only, so take those from the balance alone.
    InsufficientScore,
    /// That prize is sold out. You have not been charged.
    SoldOut,
    /// The price has changed. You have not been charged.
    PriceChanged,
    /// That purchase has been handed over or refunded already.
    AlreadySettled,
    /// The shop can have 100 prizes at most.
    TooManyPrizes,
    /// The host has switched gifts off.
    GiftsOff,
    /// That request was already accepted.
    AlreadyFriends,
    /// A player can have 500 friends and requests at most.
    TooManyFriends,
    /// Too many attempts. Wait a few minutes, then try again.
    TooManyAttempts,
    /// That was a great many requests at once. Wait a moment.
    RateLimited,
    /// That is more than a league takes from one player in a day. Wait a few minutes.
    DailyLimit,
    /// Something went wrong on the server.
    Internal,
    /// The first request with this key is still running.
    InProgress,
    /// The league is unavailable for a moment. Nothing is lost.
    Unavailable,
}

impl ErrorCode {
    /// The code as it appears in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The status that goes with it. A broken rule of the league is 422.
    pub fn status(self) -> StatusCode {
        match self {
            Self::BadRequest | Self::InvalidKey | Self::KeyRequired => StatusCode::BAD_REQUEST,
            Self::SessionExpired | Self::WrongAccount | Self::WrongPassword => StatusCode::UNAUTHORIZED,
            Self::Banned | Self::CrossSite | Self::HostOnly | Self::RegistrationClosed => {
                StatusCode::FORBIDDEN
            }
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::KeyReused => StatusCode::CONFLICT,
            Self::ResponseGone => StatusCode::GONE,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooManyAttempts | Self::RateLimited | Self::DailyLimit => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::InProgress | Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        }
    }

    /// What to tell a person when nothing more particular is known.
    pub fn message(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }

    /// An error with this code and a more particular message.
    pub fn with(self, message: impl Into<String>) -> ApiError {
        ApiError { code: self, message: message.into() }
    }
}

/// A later release may have more codes, so the schema names none.
#[cfg(feature = "ssr")]
impl schemars::JsonSchema for ErrorCode {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "ErrorCode".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}

impl From<String> for ErrorCode {
    /// An open page can meet a newer server; the message still says what happened.
    fn from(name: String) -> Self {
        name.parse().unwrap_or(Self::Internal)
    }
}
