//! Writing to the API, through the tracker.

mod button;
mod status;

use std::marker::PhantomData;

use leptos::prelude::*;
use serde::de::DeserializeOwned;

pub use self::button::WriteButton;
pub use self::status::RequestStatus;
pub use self::status::status_words;
use crate::api::{self, ApiError, ErrorCode};
use crate::client::{Intent, Record, RequestState, StorageStrategy};
use crate::protocol::IdempotencyKey;
use crate::ui::data::connection::{api_error, connection};

/// How the latest write stands.
#[derive(Debug, Clone, PartialEq)]
pub enum WriteState<T> {
    /// There has been none.
    Idle,
    /// It is on its way.
    Pending,
    /// It is held up, and will be seen through.
    Waiting,
    /// It took effect, once.
    Saved(T),
    /// It was refused or cancelled.
    Failed(ApiError),
}

/// Sends writes that answer with `T`, and follows the latest. See [`use_write`].
pub struct Write<T> {
    record: RwSignal<Option<Record>>,
    answer: PhantomData<fn() -> T>,
}

impl<T> Clone for Write<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Write<T> {}

/// The one way to write. A write belongs to the tracker, so it carries on when its component is gone.
pub fn use_write<T>() -> Write<T> {
    Write { record: followed_record(), answer: PhantomData }
}

impl<T: DeserializeOwned + 'static> Write<T> {
    /// Sends `write`. If the same one is still unsettled, it is that one which is followed.
    pub fn send(&self, write: api::Write<T>) {
        if let Some(connection) = connection() {
            self.record.try_set(connection.tracker.submit(intent(write)).ok());
        }
    }

    /// How the latest write stands.
    pub fn state(&self) -> WriteState<T> {
        let Some(record) = self.record() else { return WriteState::Idle };
        match record.state {
            RequestState::Completed => answer(&record).map_or_else(
                || {
                    WriteState::Failed(
                        ErrorCode::ResponseGone.with("Saved. Reload the page to see the result."),
                    )
                },
                WriteState::Saved,
            ),
            RequestState::Failed => WriteState::Failed(refusal(&record)),
            _ if is_held_up(&record) => WriteState::Waiting,
            _ => WriteState::Pending,
        }
    }

    /// Whether a write is unsettled.
    pub fn busy(&self) -> bool {
        is_busy(self.record)
    }

    /// The latest write's key.
    pub fn key(&self) -> Option<IdempotencyKey> {
        self.record().map(|record| record.key)
    }

    /// Goes back to idle. An unsettled write carries on, in the tray.
    pub fn reset(&self) {
        self.record.try_set(None);
    }

    /// Calls `callback` once for each write that takes effect. Call this in a component's body.
    pub fn on_saved(&self, callback: impl Fn(T) + 'static) {
        on_completed(self.record, Box::new(move |record| answer(record).into_iter().for_each(&callback)));
    }

    /// Follows the same write if it is unsettled already, as after a reload. Call this in a component's body.
    pub fn watch(&self, write: impl Fn() -> api::Write<T> + 'static) {
        adopt(self.record, Box::new(move || intent(write())));
    }

    fn record(&self) -> Option<Record> {
        self.record.try_get().flatten()
    }
}

fn intent<T>(api::Write { operation, method, path, body, .. }: api::Write<T>) -> Intent {
    let storage = if operation.is_critical() { StorageStrategy::Local } else { StorageStrategy::Session };
    let intent = Intent::new(operation.name(), method, &path).body(body).stored(storage);
    Intent { asks_later: operation.asks_before_resuming(), ..intent }
}

fn answer<T: DeserializeOwned>(record: &Record) -> Option<T> {
    serde_json::from_str(record.outcome.body.as_deref()?).ok()
}

fn refusal(record: &Record) -> ApiError {
    record.outcome.error.clone().map_or(ErrorCode::BadRequest.into(), api_error)
}

fn is_busy(record: RwSignal<Option<Record>>) -> bool {
    record.try_with(|record| record.as_ref().is_some_and(|record| !record.state.is_settled())) == Some(true)
}

fn is_held_up(record: &Record) -> bool {
    record.wait.is_some() || record.state == RequestState::Unknown
}

fn followed_record() -> RwSignal<Option<Record>> {
    let followed = RwSignal::new(None::<Record>);
    if let Some(connection) = connection() {
        let subscription = connection.tracker.subscribe(move |changed| {
            followed.try_maybe_update(|followed| {
                let followed = followed.as_mut().filter(|followed| followed.key == changed.key);
                (followed.map(|followed| followed.clone_from(changed)).is_some(), ())
            });
        });
        on_cleanup(move || drop(subscription));
        Effect::new(move || {
            connection.storage_changed.track();
            followed.maybe_update(|record| record.take_if(|record| connection.has_lost(record)).is_some());
        });
    }
    followed
}

fn on_completed(record: RwSignal<Option<Record>>, callback: Box<dyn Fn(&Record)>) {
    Effect::new(move |told: Option<Option<IdempotencyKey>>| {
        let completed = record.get().filter(|record| record.state == RequestState::Completed)?;
        if told.flatten().as_ref() != Some(&completed.key) {
            untrack(|| callback(&completed));
        }
        Some(completed.key)
    });
}

fn adopt(record: RwSignal<Option<Record>>, intent: Box<dyn Fn() -> Intent>) {
    Effect::new(move || {
        if let Some(unsettled) = connection().and_then(|connection| connection.tracker.find(&intent())) {
            record.set(Some(unsettled));
        }
    });
}
