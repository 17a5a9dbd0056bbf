//! What is kept about an intent: its state, what it is waiting for, and its outcome.

use serde::{Deserialize, Serialize};

use super::Intent;
use crate::client::json;
use crate::client::{ErrorBody, Response, StorageStrategy};
use crate::protocol::{IdempotencyKey, Receipt};

/// How far a tracked request has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum RequestState {
    /// Stored, and never sent.
    Pending,
    /// On its way for the first time.
    InFlight,
    /// It took effect. Final.
    Completed,
    /// It was refused, cancelled or given up. Final.
    Failed,
    /// It was sent, and may or may not have taken effect.
    Unknown,
}

impl RequestState {
    /// The name in capitals, such as `IN_FLIGHT`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the outcome is known.
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Completed | Self::Failed)
    }

    /// Whether a record may go from this state to `next`.
    pub fn allows(self, next: Self) -> bool {
        matches!(
            (self, next),
            (Self::Pending, Self::InFlight | Self::Failed)
                | (Self::InFlight, Self::Completed | Self::Failed | Self::Unknown)
                | (Self::Unknown, Self::Completed | Self::Failed)
        )
    }
}

/// What an unsettled request is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wait {
    /// The server cannot be reached. The tracker keeps trying.
    Connection,
    /// Something answered, but settled nothing. The tracker keeps trying.
    Answer,
    /// The API turns it away, as with a 403, which says nothing of an earlier try. The tracker keeps trying,
    /// and the user may [give up](super::Tracker::give_up).
    Permission,
    /// Its user is not the one who is signed in.
    SignIn,
    /// It was never sent, and [asks](Intent::asks_later) before it goes out.
    Consent,
    /// The retries ran out. The next recovery starts them again, as does any other request that succeeds.
    Recovery,
    /// An earlier request [about the same thing](Intent::about), or its [prerequisite](Intent::after), has
    /// yet to settle.
    Turn,
}

/// What is known of how a request ended. All empty until it has.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The response's status.
    pub status: Option<u16>,
    /// The response's body.
    pub body: Option<String>,
    /// The `receipt` field of the body, if it has one.
    pub receipt: Option<Receipt>,
    /// Why it failed.
    pub error: Option<ErrorBody>,
}

impl From<Response> for Outcome {
    fn from(response: Response) -> Self {
        #[derive(Deserialize)]
        struct Body {
            receipt: Receipt,
        }
        Self {
            status: Some(response.status),
            receipt: json::parse::<Body>(&response.body).map(|body| body.receipt),
            error: response.error(),
            body: Some(response.body),
        }
    }
}

/// One tracked request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its key, for as long as it lives.
    pub key: IdempotencyKey,
    /// Whose it is.
    pub user: String,
    /// What it asks for.
    pub intent: Intent,
    /// How far it has got.
    pub state: RequestState,
    /// How it ended.
    pub outcome: Outcome,
    /// When it was registered, in milliseconds since the Unix epoch.
    pub created_at: u64,
    /// When its state last changed, or its outcome was seen.
    pub updated_at: u64,
    /// Whether it has settled, and is [kept](super::TrackerOptions::keep_unseen) until the user has seen how.
    #[serde(default)]
    pub is_unseen: bool,
    /// Where it really is: in memory, if the storage that it asked for is blocked or full.
    #[serde(skip)]
    pub kept_in: StorageStrategy,
    /// What it is waiting for, as far as this page knows.
    #[serde(skip)]
    pub wait: Option<Wait>,
    /// The API's reason, while it turns the request away: with a 429, or during a wait for
    /// [permission](Wait::Permission).
    #[serde(skip)]
    pub objection: Option<ErrorBody>,
}

/// A key is in use already.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Duplicate {
    /// Why it should not be submitted again.
    pub reason: DuplicateReason,
    /// The request that has the key.
    pub existing: Record,
}

/// Why a key should not be submitted again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DuplicateReason {
    /// Its request is waiting or on its way.
    InProgress,
    /// Its request needs recovering.
    OutcomeUnknown,
    /// Its outcome is in the record.
    Settled,
}
