//! Reading from the API, on the server and in the browser alike.
//!
//! An answer travels as JSON text and is parsed at the last step, so that little code is repeated for
//! each type in the wasm.

use std::marker::PhantomData;
use std::sync::Arc;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::api::{self, ApiError, ErrorCode};
use crate::client::{AbortHandle, BoxFuture, Call, CallError, JsonError, TransportError};
use crate::ui::components::page::set_status;
use crate::ui::data::connection::{client, connection, explain};
use crate::ui::testid;

/// What a path last answered.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Answer {
    path: String,
    result: Result<String, ApiError>,
}

/// A value from the API that stays up to date. See [`use_read`].
pub struct Read<T> {
    text: TextRead,
    value: PhantomData<fn() -> T>,
}

impl<T> Clone for Read<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Read<T> {}

/// Reads `get` while rendering on the server, and in the browser whenever `get` changes, a write settles
/// or the player comes back to the page.
///
/// A newer read aborts an older one, and so does unmounting. Call it in a component's body, not inside
/// [`Loaded`]'s children: the server runs those more than once.
pub fn use_read<T>(get: impl Fn() -> api::Get<T> + Send + Sync + 'static) -> Read<T> {
    Read { text: TextRead::new(Box::new(move || get().path)), value: PhantomData }
}

impl<T: DeserializeOwned> Read<T> {
    /// The latest value. In a view, call it under [`Loaded`] or a `Transition`.
    pub fn value(&self) -> Option<T> {
        serde_json::from_str(&self.text.result()?.ok()?).ok()
    }

    /// Reads again.
    pub fn refetch(&self) {
        self.text.refetch();
    }
}

/// Reads once, for an event handler.
pub async fn fetch<T: DeserializeOwned>(get: api::Get<T>) -> Result<T, ApiError> {
    let text = body_of(client().get_for_widget(&get.path)).await.map_err(explain)?;
    serde_json::from_str(&text).map_err(|_| unreadable())
}

/// Shows `children` with the value, a note while it loads, or the error with a button to try again.
///
/// The children are built again only when the answer differs.
#[component]
pub fn Loaded<T, F, V>(
    /// The read to show.
    read: Read<T>,
    /// The view of its value.
    children: F,
) -> impl IntoView
where
    T: DeserializeOwned + 'static,
    F: Fn(T) -> V + Send + Sync + 'static,
    V: IntoView + 'static,
{
    read.text.view(false, Arc::new(move |text| Some(children(serde_json::from_str(text).ok()?).into_any())))
}

/// Like [`Loaded`], but builds `children` once and hands them a memo, so that a reread leaves typed text,
/// the focus and each write's status as they are.
#[component]
pub fn Live<T, F, V>(
    /// The read to show.
    read: Read<T>,
    /// The view of its value.
    children: F,
) -> impl IntoView
where
    T: DeserializeOwned + Clone + PartialEq + Send + Sync + 'static,
    F: Fn(Memo<T>) -> V + Send + Sync + 'static,
    V: IntoView + 'static,
{
    let render = move |_: &str| {
        let first = read.value()?;
        Some(
            children(Memo::new(move |last| read.value().unwrap_or_else(|| last.unwrap_or(&first).clone())))
                .into_any(),
        )
    };
    read.text.view(true, Arc::new(render))
}

type Render = Arc<dyn Fn(&str) -> Option<AnyView> + Send + Sync>;

#[derive(Clone, Copy)]
struct TextRead {
    resource: Resource<Option<Answer>>,
    /// Tells of a different answer, where the resource tells of every one.
    changed: Memo<Option<Answer>>,
    again: Trigger,
    is_retrying: RwSignal<bool>,
}

impl TextRead {
    fn new(path: Box<dyn Fn() -> String + Send + Sync>) -> Self {
        let (client, again, is_retrying) = (client(), Trigger::new(), RwSignal::new(false));
        // A memo of its own, so that a signal which leaves the path as it was causes no read.
        let path = Memo::new(move |_| path());
        // The count makes each run a new source, even when only `stale` has fired.
        let source = Memo::new(move |last: Option<&(String, u32)>| {
            again.track();
            connection().inspect(|connection| connection.stale.track());
            (path.get(), last.map_or(0, |(_, count)| count.wrapping_add(1)))
        });
        let running = ArcStoredValue::new(None::<(u32, AbortHandle)>);
        let abort = {
            let running = running.clone();
            move |unless: Option<u32>| {
                let running = running.get_value().filter(|(count, _)| Some(*count) != unless);
                running.inspect(|(_, handle)| handle.abort());
            }
        };
        let shown = StoredValue::new(None::<Resource<Option<Answer>>>);
        let read = move |(path, count): (String, u32)| {
            let last = shown.try_get_value().flatten().and_then(|resource| (*resource).try_get_untracked());
            let (handle, registration) = AbortHandle::new_pair();
            running.set_value(Some((count, handle)));
            let last = last.flatten().flatten();
            let is_reread = last.as_ref().is_some_and(|last| last.path == path);
            let body = body_of(client.get_for_widget(&path).background(is_reread).abort_on(registration));
            async move {
                let result = body.await;
                is_retrying.try_set(false);
                next_answer(last, path, result)
            }
        };
        let resource = Resource::new(move || source.try_get().unwrap_or_default(), read);
        shown.set_value(Some(resource));
        // A resource waits for one fetch before it starts the next, so the older one has to be ended.
        let abort_older = abort.clone();
        Effect::new(move || abort_older(Some(source.with(|(_, count)| *count))));
        on_cleanup(move || abort(None));
        let changed = Memo::new(move |_| (*resource).try_get().flatten().flatten());
        Self { resource, changed, again, is_retrying }
    }

    fn result(&self) -> Option<Result<String, ApiError>> {
        self.changed.try_with(|_| ());
        // From the resource itself, which is how a `Transition` knows to wait for it.
        Some((*self.resource).try_get_untracked()???.result)
    }

    fn refetch(&self) {
        self.again.notify();
    }

    fn view(self, builds_once: bool, render: Render) -> AnyView {
        let loading = || view! { <p class="loading" role="status">"Loading…"</p> };
        let content = move || match self.result() {
            Some(Ok(text)) => render(&text).unwrap_or_else(|| self.failure(unreadable())),
            Some(Err(error)) => self.failure(error),
            None => loading().into_any(),
        };
        // Loading, failed or loaded: all that a view which is built once has to follow.
        let standing = Memo::new(move |_| self.result().map(Result::err));
        let content = move || {
            if builds_once {
                standing.with(|_| ());
                untrack(&content)
            } else {
                content()
            }
        };
        view! { <Transition fallback=loading>{content}</Transition> }.into_any()
    }

    fn failure(self, error: ApiError) -> AnyView {
        set_status(error.code.status());
        let retry = move |_| {
            self.is_retrying.set(true);
            self.refetch();
        };
        let button = error.code.status().is_server_error().then(|| {
            view! {
                <button type="button" class="button" data-testid=testid::READ_RETRY on:click=retry>
                    {move || if self.is_retrying.get() { "Trying…" } else { "Try again" }}
                </button>
            }
        });
        view! {
            <div class="empty" role="alert" data-testid=testid::READ_ERROR>
                <p>{error.message}</p>
                {button}
            </div>
        }
        .into_any()
    }
}

fn body_of(call: Call) -> BoxFuture<'static, Result<String, JsonError>> {
    Box::pin(async move { Ok(call.read_json::<Box<serde_json::value::RawValue>>().await?.get().to_owned()) })
}

fn next_answer(last: Option<Answer>, path: String, result: Result<String, JsonError>) -> Option<Answer> {
    let result = match result {
        // Either another read follows, or the session's notice says all there is to say.
        Err(JsonError::Call(CallError::SessionEnded | CallError::Transport(TransportError::Aborted))) => {
            return last;
        }
        result => result.map_err(explain),
    };
    let is_outage = result.as_ref().is_err_and(|error| error.code.status().is_server_error());
    match last {
        // A puzzle must not vanish from under the player because a tunnel came.
        Some(last) if is_outage && last.path == path && last.result.is_ok() => Some(last),
        _ => Some(Answer { path, result }),
    }
}

fn unreadable() -> ApiError {
    ErrorCode::Internal
        .with("This page cannot read the league's answer. Reload it to get the latest version.")
}
