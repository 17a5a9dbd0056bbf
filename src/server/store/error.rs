//! The one error type of the server. `web::error` turns it into a response.

use std::time::Duration;

use redis::{ErrorKind, RedisError};

use crate::api::{ApiError, ErrorCode};

pub(crate) type AppResult<T> = Result<T, AppError>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum AppError {
    /// The caller's to fix, and theirs to read.
    #[error(transparent)]
    Refused(#[from] ApiError),
    /// The caller is past a limit, and may try again after this long.
    #[error("{}", .0.message())]
    Limited(ErrorCode, Duration),
    /// Redis cannot serve at present.
    #[error("Redis is unavailable: {0}")]
    Unavailable(RedisError),
    /// A fault of ours. Its cause goes to the log, not to the caller.
    #[error(transparent)]
    Internal(#[from] anyhow::Error),
}

impl AppError {
    /// Logs what is not the caller's doing, and returns what the caller is told.
    pub fn report(self) -> ApiError {
        match self {
            Self::Refused(error) => error,
            Self::Limited(code, _) => code.into(),
            Self::Unavailable(error) => {
                tracing::warn!(%error, "Redis is unavailable");
                ErrorCode::Unavailable.into()
            }
            Self::Internal(error) => {
                tracing::error!(error = format!("{error:#}"), "request failed");
                ErrorCode::Internal.into()
            }
        }
    }
}

impl From<ErrorCode> for AppError {
    fn from(code: ErrorCode) -> Self {
        Self::Refused(code.into())
    }
}

impl From<RedisError> for AppError {
    fn from(error: RedisError) -> Self {
        match (error.code(), error.detail().and_then(|name| name.parse::<ErrorCode>().ok())) {
            (Some("REFUSED"), Some(code)) => code.into(),
            (Some("ERR" | "WRONGTYPE" | "REFUSED"), _) => Self::Internal(error.into()),
            // Waiting will not make unreadable data readable.
            _ if matches!(error.kind(), ErrorKind::Parse | ErrorKind::UnexpectedReturnType) => {
                Self::Internal(error.into())
            }
            _ => Self::Unavailable(error),
        }
    }
}

impl From<serde_json::Error> for AppError {
    fn from(error: serde_json::Error) -> Self {
        Self::Internal(error.into())
    }
}

impl From<crate::api::InvalidId> for AppError {
    fn from(error: crate::api::InvalidId) -> Self {
        Self::Internal(error.into())
    }
}

impl From<tokio::task::JoinError> for AppError {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Internal(error.into())
    }
}
