//! Writing to the API, through the tracker.

mod button;
mod intent;
mod latest;
pub(in crate::ui) mod seen;
mod status;
pub(in crate::ui) mod words;

use std::marker::PhantomData;

use serde::de::DeserializeOwned;

pub use self::button::WriteButton;
use self::intent::intent;
use self::latest::LatestWrite;
pub use self::status::RequestStatus;
pub use self::words::status_words;
use crate::api::{self, ApiError, ErrorCode};
use crate::client::json;
use crate::client::{Intent, Record, RequestState};
use crate::protocol::IdempotencyKey;
use crate::ui::data::connection::{api_error, connection};

/// How the latest write stands.
#[derive(Debug, Clone, PartialEq)]
pub enum WriteState<T> {
    /// There has been none.
    Idle,
    /// It is on its way.
    Pending,
    /// It is held up. The tracker keeps trying.
    Waiting,
    /// It took effect, once.
    Saved(T),
    /// It was refused or cancelled.
    Failed(ApiError),
}

/// Sends writes that answer with `T`, and follows the latest. See [`use_write`].
pub struct Writer<T> {
    latest: LatestWrite,
    answer: PhantomData<fn() -> T>,
}

impl<T> Clone for Writer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Writer<T> {}

/// The one way to write. A write belongs to the tracker, so it carries on when its component is gone.
pub fn use_write<T>() -> Writer<T> {
    Writer { latest: LatestWrite::new(), answer: PhantomData }
}

impl<T: DeserializeOwned + 'static> Writer<T> {
    /// Sends `write`. If the same one is still unsettled, it is that one which is followed.
    pub fn send(&self, write: api::Write<T>) {
        self.latest.send(intent(write));
    }

    /// Sends `write` only once the write with the key `prerequisite`, if there is one, has taken effect.
    pub fn send_after(&self, write: api::Write<T>, prerequisite: Option<IdempotencyKey>) {
        self.latest.send(Intent { prerequisite, ..intent(write) });
    }

    /// Follows `write` without sending it, if it is unsettled already.
    pub fn follow(&self, write: api::Write<T>) {
        self.latest.follow(&intent(write));
    }

    /// How the latest write stands.
    pub fn state(&self) -> WriteState<T> {
        let Some(record) = self.latest.get() else { return WriteState::Idle };
        match record.state {
            RequestState::Completed => match answer(&record) {
                Some(answer) => WriteState::Saved(answer),
                None => WriteState::Failed(ErrorCode::ResponseGone.into()),
            },
            RequestState::Failed => WriteState::Failed(refusal(&record)),
            _ if self.latest.is_held_up() => WriteState::Waiting,
            _ => WriteState::Pending,
        }
    }

    /// Whether a write is unsettled, and is still the one that [`watch`](Self::watch) describes.
    pub fn busy(&self) -> bool {
        self.latest.is_busy()
    }

    /// The latest write's key.
    pub fn key(&self) -> Option<IdempotencyKey> {
        self.latest.get().map(|record| record.key)
    }

    /// Goes back to idle. An unsettled write carries on, in the tray.
    pub fn reset(&self) {
        self.latest.replace(None);
    }

    /// Calls `callback` once for each write that takes effect. Call this in a component's body.
    pub fn on_saved(&self, callback: impl Fn(T) + 'static) {
        self.latest.on_completed(Box::new(move |record| {
            if let Some(answer) = answer(record) {
                callback(answer);
            }
        }));
    }

    /// Describes what the component would send now. Call this in a component's body.
    ///
    /// If that write is unsettled already, as after a reload, it is followed. If another one is, the button
    /// is not busy, so that the new one can be queued behind it.
    pub fn watch(&self, write: impl Fn() -> api::Write<T> + 'static) {
        self.latest.watch(Box::new(move || intent(write())));
    }
}

/// Cancels every write to `path` that has never been sent, because the player no longer needs it.
pub fn withdraw(path: &str) {
    if let Some(connection) = connection() {
        intent::withdraw(&connection.tracker, &|unsent| unsent.path == path);
    }
}

fn answer<T: DeserializeOwned>(record: &Record) -> Option<T> {
    json::parse(record.outcome.body.as_deref()?)
}

fn refusal(record: &Record) -> ApiError {
    record.outcome.error.clone().map_or(ErrorCode::BadRequest.into(), api_error)
}
