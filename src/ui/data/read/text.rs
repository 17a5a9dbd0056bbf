//! A read of JSON text, and everything that makes it read again.

use gloo_timers::callback::Timeout;
use http::StatusCode;
use leptos::prelude::*;

use super::answer::Answer;
use crate::api::ApiError;
use crate::api::events::Topic;
use crate::client::AbortHandle;
use crate::ui::data::codec::JsonCodec;
use crate::ui::data::connection::{Connection, client, connection};

pub(super) type AnswerResource = Resource<Option<Answer>, JsonCodec>;

/// A resource over the API client. It makes one request at a time.
#[derive(Clone, Copy)]
pub(super) struct TextRead {
    path: Memo<String>,
    /// It has no source: the effects below decide when it runs.
    resource: AnswerResource,
    /// The resource notifies after every request, and this only when there is something else to show.
    shown: Memo<Option<Result<String, ApiError>>>,
    restart: Trigger,
    /// Whether the player has pressed "Try again" and the request has yet to end.
    pub is_retrying: RwSignal<bool>,
}

impl TextRead {
    pub fn new(path: Box<dyn Fn() -> String + Send + Sync>, topics: &'static [Topic]) -> Self {
        let client = client();
        let path = Memo::new(move |_| path());
        let is_retrying = RwSignal::new(false);
        let running = StoredValue::new(None::<AbortHandle>);
        let last = StoredValue::new(None::<Answer>);

        let request = move |()| {
            let path = path.try_get_untracked().unwrap_or_default();
            let previous = last.try_get_value().flatten().filter(|answer| answer.path == path);
            let (handle, registration) = AbortHandle::new_pair();
            running.try_set_value(Some(handle));
            // Nobody asked for a reread, so it does not keep the session alive.
            let call = client.get_for_widget(&path).background(previous.is_some()).abort_on(registration);
            async move {
                let answer = Answer::next(previous, path, call.send().await);
                last.try_set_value(answer.clone());
                is_retrying.try_set(false);
                answer
            }
        };
        let resource = Resource::new_with_options(|| (), request, false);
        #[cfg(feature = "ssr")]
        super::PageReads::add(resource);
        let shown = Memo::new(move |_| {
            resource.track();
            result_for(&path.read(), resource)
        });
        let read = Self { path, resource, shown, restart: Trigger::new(), is_retrying };

        if cfg!(feature = "hydrate") {
            // While hydrating, the resource starts with the answer that the server rendered.
            let rendered = answer_of(resource);
            if let Some(connection) = connection() {
                read.follow_topics(connection, topics, rendered.is_some());
            }
            last.set_value(rendered);
            read.follow_restarts(running);
            read.follow_the_clock();
        }
        read
    }

    /// The JSON or the error. `None` until the present path has answered.
    pub fn result(self) -> Option<Result<String, ApiError>> {
        self.shown.try_with(|_| ())?;
        // Taken from the resource and not from the memo, which is how a `Transition` knows to wait for it.
        result_for(&self.path.read_untracked(), self.resource)
    }

    /// The JSON, if the present path has answered with any.
    pub fn body(self) -> Option<String> {
        self.result()?.ok()
    }

    /// Ends the request under way, if any, and makes a new one.
    pub fn refetch(self) {
        self.restart.notify();
    }

    /// Starts again when the request under way is of no more use, and ends it when the component goes.
    fn follow_restarts(self, running: StoredValue<Option<AbortHandle>>) {
        Effect::new(move |previous_run: Option<()>| {
            self.path.with(|_| ());
            self.restart.track();
            if let Some(connection) = connection() {
                connection.stale.track();
            }
            if previous_run.is_some() {
                abort(running);
                self.resource.refetch();
            }
        });
        on_cleanup(move || abort(running));
    }

    /// Reads again after an event. It lets a request finish first, or on a slow line a busy topic would
    /// abort every one.
    fn follow_topics(self, connection: &'static Connection, topics: &'static [Topic], is_rendered: bool) {
        let count = move || (connection.events.count(topics), connection.events.count(&[Topic::Account]));
        // An answer from the server is older than every event that this page has heard.
        let mut handled = if is_rendered { (0, 0) } else { untrack(count) };
        Effect::new(move || {
            let (changes, account_changes) = count();
            // What a player may not read stays that way until their own role changes.
            let refusal = answer_of(self.resource).and_then(|answer| answer.result.err());
            let is_forbidden = refusal.is_some_and(|error| error.code.status() == StatusCode::FORBIDDEN);
            let is_stale = if is_forbidden { account_changes != handled.1 } else { changes != handled.0 };
            handled = (changes, account_changes);
            if is_stale {
                self.resource.refetch();
            }
        });
    }

    /// Reads again at the time that the answer names. Dropping a timeout cancels it.
    fn follow_the_clock(self) {
        Effect::new(move |previous_run: Option<Option<Timeout>>| {
            self.resource.track();
            let mut wait_ms = answer_of(self.resource)?.reread_in_ms?;
            if previous_run.is_none() {
                // The server counted from before the wasm was downloaded.
                let loading_ms = window().performance().map_or(0, |page| page.now() as u32);
                wait_ms = wait_ms.saturating_sub(loading_ms);
            }
            Some(Timeout::new(wait_ms, move || {
                // A hidden page reads when it comes back into view.
                if !document().hidden() {
                    self.refetch();
                }
            }))
        });
    }
}

fn abort(running: StoredValue<Option<AbortHandle>>) {
    if let Some(handle) = running.try_get_value().flatten() {
        handle.abort();
    }
}

/// The latest answer, without subscribing to it.
fn answer_of(resource: AnswerResource) -> Option<Answer> {
    // Through `Deref`, because `Resource` itself warns of every read outside a `Transition`.
    let loaded = (*resource).try_get_untracked().flatten();
    loaded.flatten()
}

/// Another path's answer does not count, or a page would show old rows under a new caption.
fn result_for(path: &str, resource: AnswerResource) -> Option<Result<String, ApiError>> {
    answer_of(resource).filter(|answer| answer.path == path).map(|answer| answer.result)
}
