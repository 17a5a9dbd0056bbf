//! What is tracked: an intent, its state and its outcome.

use serde::{Deserialize, Serialize};

use crate::client::{ErrorBody, Method, Response, StorageStrategy};
use crate::protocol::IdempotencyKey;

/// A write that the user wants done once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    /// Names the kind of write, and begins its key: ASCII letters, digits, `-`, `_` and `.`.
    pub operation: String,
    /// The method.
    pub method: String,
    /// The path, with its query.
    pub path: String,
    /// The JSON body, sent byte for byte each time.
    pub body: Option<String>,
    /// Anything that the app wants kept with the record. It is not sent.
    pub context: Option<String>,
    /// Where to keep the record, if not where the tracker's options say.
    pub storage: Option<StorageStrategy>,
    /// Whether, if its page closed before it was ever sent, it waits for [`Tracker::resume`](super::Tracker::resume).
    pub asks_later: bool,
}

impl Intent {
    /// An intent with no body.
    pub fn new(operation: &str, method: Method, path: &str) -> Self {
        Self {
            operation: operation.to_owned(),
            method: method.as_str().to_owned(),
            path: path.to_owned(),
            body: None,
            context: None,
            storage: None,
            asks_later: false,
        }
    }

    /// Sets the JSON body.
    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: Some(body.into()), ..self }
    }

    /// Sets where the record is kept.
    pub fn stored(self, storage: StorageStrategy) -> Self {
        Self { storage: Some(storage), ..self }
    }

    /// Whether both would send the same request.
    pub fn is_same_request(&self, other: &Self) -> bool {
        (&self.method, &self.path, &self.body) == (&other.method, &other.path, &other.body)
    }
}

/// How far a tracked request has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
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
        match self {
            Self::Pending => "PENDING",
            Self::InFlight => "IN_FLIGHT",
            Self::Completed => "COMPLETED",
            Self::Failed => "FAILED",
            Self::Unknown => "UNKNOWN",
        }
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
    /// The retries ran out. The next recovery starts them again.
    Recovery,
}

/// Proof that a write is in the server's ledger.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// Names the transaction.
    pub id: String,
    /// Its place in the ledger.
    pub sequence: u64,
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
            receipt: response.json::<Body>().ok().map(|body| body.receipt),
            error: response.error(),
            body: Some(response.body),
        }
    }
}

/// One tracked request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
    /// When its state last changed.
    pub updated_at: u64,
    /// Where it really is: in memory, if the storage that it asked for is blocked or full.
    #[serde(skip)]
    pub kept_in: StorageStrategy,
    /// What holds it up, as far as this page knows.
    #[serde(skip)]
    pub wait: Option<Wait>,
    /// The API's reason, while the wait is for [permission](Wait::Permission).
    #[serde(skip)]
    pub objection: Option<ErrorBody>,
}

/// A key is in use already.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Duplicate {
    /// Why it should not be submitted again.
    pub reason: DuplicateReason,
    /// The request that has the key.
    pub existing: Record,
}

/// Why a key should not be submitted again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DuplicateReason {
    /// Its request is waiting or on its way.
    InProgress,
    /// Its request needs recovering.
    OutcomeUnknown,
    /// Its outcome is in the record.
    Settled,
}
