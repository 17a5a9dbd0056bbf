//! Reading from the API, on the server and in the browser alike.
//!
//! This file is the typed surface. Beneath it an answer is JSON text, which is parsed at the last step, so
//! that little code is repeated for each type in the wasm.

mod answer;
mod text;
mod view;
mod waiting;

use std::marker::PhantomData;
use std::sync::Arc;

use leptos::prelude::*;
use serde::de::DeserializeOwned;

use self::answer::{body_of, unreadable};
use self::text::TextRead;
use self::view::Rebuild;
pub use self::waiting::WhenRead;
#[cfg(feature = "ssr")]
pub(in crate::ui) use self::waiting::server::PageReads;
use crate::api::{self, ApiError};
use crate::client::json;
use crate::ui::data::connection::{client, explain};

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

/// Reads `get` while rendering on the server, and again in the browser whenever the answer may differ:
///
/// - `get` returns another path;
/// - the event stream names one of its topics, or reconnects;
/// - a write settles, or the player comes back to the page;
/// - the time comes that the last answer named, or the last read failed a few seconds ago.
///
/// Call it in a component's body, not inside [`Loaded`]'s children: the server and the browser build those in
/// different orders, and would mix their answers up.
pub fn use_read<T>(get: impl Fn() -> api::Get<T> + Send + Sync + 'static) -> Read<T> {
    let topics = untrack(&get).topics;
    Read { text: TextRead::new(Box::new(move || get().path), topics), value: PhantomData }
}

impl<T: DeserializeOwned> Read<T> {
    /// The latest value. In a view, call it under [`Loaded`] or [`WhenRead`].
    pub fn value(&self) -> Option<T> {
        json::parse(&self.text.body()?)
    }

    /// Reads again.
    pub fn refetch(&self) {
        self.text.refetch();
    }
}

/// Reads once, for an event handler.
pub async fn fetch<T: DeserializeOwned>(get: api::Get<T>) -> Result<T, ApiError> {
    let response = client().get_for_widget(&get.path).send().await;
    let body = body_of(response).map_err(explain)?;
    json::parse(&body).ok_or_else(unreadable)
}

/// Reads once for something that the player has not asked for, so it does not keep the session alive.
pub async fn fetch_in_background<T: DeserializeOwned>(get: api::Get<T>) -> Option<T> {
    let response = client().get_for_widget(&get.path).background(true).send().await;
    json::parse(&body_of(response).ok()?)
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
    let render = move |body: &str| {
        let value = json::parse(body)?;
        Some(children(value).into_any())
    };
    view::show(read.text, Rebuild::ForEachAnswer, Arc::new(render))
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
    let render = move |body: &str| {
        let (first, first_body): (T, _) = (json::parse(body)?, body.to_owned());
        let latest = Memo::new(move |last| {
            let body = read.text.body();
            let is_first = body.as_ref() == Some(&first_body);
            let newer = body.filter(|_| !is_first).and_then(|body| json::parse(&body));
            // The children are about to be removed when there is no value, but may read the memo until then.
            newer.unwrap_or_else(|| last.filter(|_| !is_first).unwrap_or(&first).clone())
        });
        Some(children(latest).into_any())
    };
    view::show(read.text, Rebuild::Once, Arc::new(render))
}
