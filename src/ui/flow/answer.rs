//! What a request's answer means, and how the diagram words and colours it.

use serde::{Deserialize, Serialize};

use super::action::Purpose;
use crate::api::ErrorCode;
use crate::client::RequestState;
use crate::protocol::{LayerOutcome, RecordState};
use crate::ui::data::request_log::ResponseSummary;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Answer {
    /// The dedup layer has said what it did with a write.
    Layer(LayerOutcome),
    /// The request was refused before any handler ran.
    Refused(ErrorCode),
    /// A look-up has found the server's record in this state.
    Found(RecordState),
    NewToken,
    /// A read has got its value.
    Value,
    /// Something other than the API has answered, such as a proxy.
    NotFromApi,
    NoResponse,
    TimedOut,
}

/// A colour of `.badge`.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Tone {
    #[strum(serialize = "")]
    Plain,
    Ok,
    Accent,
    Warn,
    Error,
}

impl Answer {
    /// The meaning of a response. `outcome` is what its `Server-Timing` header said.
    pub fn of(purpose: Purpose, response: &ResponseSummary, outcome: Option<LayerOutcome>) -> Self {
        match (outcome, response.error_code.clone(), response.found) {
            // The error's code gives the reason, which the layer's outcome does not.
            (Some(LayerOutcome::Refused) | None, Some(code), _) => Self::Refused(code.into()),
            (Some(outcome), _, _) => Self::Layer(outcome),
            (None, None, Some(state)) => Self::Found(state),
            _ if purpose == Purpose::Refresh && response.status == 200 => Self::NewToken,
            _ if purpose == Purpose::Read && response.status == 200 => Self::Value,
            _ => Self::NotFromApi,
        }
    }

    /// Whether the handler ran for this very request.
    pub fn has_run(self) -> bool {
        matches!(self, Self::Layer(LayerOutcome::Ran | LayerOutcome::FailedOpen))
    }

    pub fn is_token_expired(self) -> bool {
        self == Self::Refused(ErrorCode::SessionExpired)
    }

    pub fn label(self) -> String {
        let name = match self {
            Self::Layer(outcome) => outcome.as_str(),
            Self::Refused(code) => code.name(),
            Self::Found(RecordState::Unknown) => "no record",
            Self::Found(RecordState::InFlight) => "in flight",
            Self::Found(RecordState::Completed) => "completed",
            Self::NewToken => "new token",
            Self::Value => "new count",
            Self::NotFromApi => "not from the API",
            Self::NoResponse => "no response",
            Self::TimedOut => "timed out",
        };
        name.replace('_', " ")
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Layer(LayerOutcome::Ran) | Self::NewToken | Self::Value => Tone::Ok,
            Self::Layer(LayerOutcome::Replayed | LayerOutcome::Waited)
            | Self::Found(RecordState::Completed) => Tone::Accent,
            Self::Layer(LayerOutcome::FailedOpen | LayerOutcome::InProgress)
            | Self::Found(_)
            | Self::Refused(ErrorCode::SessionExpired) => Tone::Warn,
            _ => Tone::Error,
        }
    }
}

impl From<RequestState> for Tone {
    fn from(state: RequestState) -> Self {
        match state {
            RequestState::Completed => Self::Ok,
            RequestState::Pending | RequestState::InFlight => Self::Accent,
            RequestState::Unknown => Self::Warn,
            RequestState::Failed => Self::Error,
        }
    }
}
