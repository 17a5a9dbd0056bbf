//! Writing to the API, through the tracker.

use std::marker::PhantomData;

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use super::connection::{api_error, connection};
use super::testid;
use crate::api::{self, ApiError, ErrorCode};
use crate::client::{Intent, Record, RequestState, StorageStrategy, Wait};
use crate::protocol::IdempotencyKey;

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

/// How a request stands, in a player's words.
pub(super) fn status_words(record: &Record) -> String {
    match (record.state, record.wait) {
        (RequestState::Failed, _) => return refusal(record).message,
        (RequestState::Completed, _) => "Saved",
        (_, Some(Wait::Connection)) => "Waiting for a connection",
        (_, Some(Wait::Answer)) => "Waiting for the league to answer",
        (_, Some(Wait::Permission)) => {
            record.objection.as_ref().map_or("The league does not allow this", |error| error.message.as_str())
        }
        (_, Some(Wait::SignIn)) => "Waiting for you to sign in",
        (_, Some(Wait::Consent)) => "Not sent yet",
        (_, Some(Wait::Recovery)) => "Still no answer. Nothing is lost.",
        (RequestState::Unknown, None) => "Checking…",
        (_, None) => "Saving…",
    }
    .to_owned()
}

/// A button that starts a write. It is disabled until the page is live, and ignores clicks while busy.
#[component]
pub fn WriteButton<T: 'static>(
    /// The write whose state it shows.
    write: Write<T>,
    /// Sends the write. Inside a form, leave it out: the button then submits the form.
    #[prop(optional, into)]
    on_click: Option<Callback<()>>,
    /// Its `data-testid`.
    testid: &'static str,
    /// Its classes.
    #[prop(default = "button primary")]
    class: &'static str,
    /// A further reason to disable it.
    #[prop(optional, into)]
    disabled: Signal<bool>,
    /// Its label.
    children: Children,
) -> impl IntoView {
    button(write.record, on_click, testid, class, disabled, children())
}

fn button(
    record: RwSignal<Option<Record>>,
    on_click: Option<Callback<()>>,
    testid: &'static str,
    class: &'static str,
    disabled: Signal<bool>,
    label: AnyView,
) -> AnyView {
    let is_live = use_live();
    // Not `disabled`, which would take the focus away.
    let busy = move || is_busy(record).then_some("true");
    let click = move |event: MouseEvent| {
        // A double click is one intent, even if the first click's write has settled in between.
        if untrack(busy).is_some() || event.detail() > 1 {
            event.prevent_default();
        } else if let Some(on_click) = on_click {
            on_click.run(());
        }
    };
    view! {
        <button
            type=if on_click.is_some() { "button" } else { "submit" }
            class=class
            data-testid=testid
            disabled=move || !is_live.get() || disabled.get()
            aria-disabled=busy
            aria-busy=busy
            on:click=click
        >
            {label}
        </button>
    }
    .into_any()
}

/// False on the server and while hydrating; true once the page can act on a click.
pub fn use_live() -> ReadSignal<bool> {
    let is_hydrating = Owner::current_shared_context().is_some_and(|context| context.during_hydration());
    let (is_live, set_live) = signal(cfg!(feature = "hydrate") && !is_hydrating);
    Effect::new(move || set_live.set(true));
    is_live
}

/// Says how a write stands, also to a screen reader.
#[component]
pub fn RequestStatus<T: 'static>(
    /// The write to report on.
    write: Write<T>,
) -> impl IntoView {
    status(write.record)
}

fn status(record: RwSignal<Option<Record>>) -> AnyView {
    if let Some(connection) = connection() {
        Effect::new(move || {
            let Some(key) = record.get().map(|record| record.key) else { return };
            connection.on_page.update(|keys| keys.push(key.clone()));
            on_cleanup(move || {
                connection.on_page.update(|keys| {
                    if let Some(index) = keys.iter().position(|other| *other == key) {
                        keys.swap_remove(index);
                    }
                });
            });
        });
    }
    let state = move || record.with(|record| record.as_ref().map(|record| record.state.name()));
    view! {
        <p
            class="request-status"
            role="status"
            data-testid=move || state().map(|_| testid::REQUEST_STATUS)
            data-state=state
        >
            {move || record.with(|record| record.as_ref().map(status_words))}
        </p>
    }
    .into_any()
}
