//! A request together with the type of its answer.

use std::marker::PhantomData;

use http::Method;
use serde::{Deserialize, Serialize};

use super::Operation;
use super::events::Topic;

/// A read that answers with `T`.
#[derive(Debug, Clone, PartialEq)]
pub struct Get<T> {
    /// Path and query.
    pub path: String,
    /// The events after which the answer may differ.
    pub topics: &'static [Topic],
    answer: PhantomData<fn() -> T>,
}

impl<T> Get<T> {
    pub(super) fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), topics: &[], answer: PhantomData }
    }

    pub(super) fn with_query(path: &str, pairs: &[(&str, &str)]) -> Self {
        Self::new(with_query(path, pairs))
    }

    pub(super) fn topics(self, topics: &'static [Topic]) -> Self {
        Self { topics, ..self }
    }
}

/// A write that answers with `T`.
#[derive(Debug, Clone, PartialEq)]
pub struct Write<T> {
    /// What it does, for the tracker.
    pub operation: Operation,
    /// The method.
    pub method: Method,
    /// The path.
    pub path: String,
    /// The body, as JSON.
    pub body: String,
    /// See [`about`](Self::about).
    pub subject: Option<String>,
    /// See [`named`](Self::named).
    pub name: String,
    /// See [`reports`](Self::reports).
    pub report: String,
    answer: PhantomData<fn() -> T>,
}

impl<T> Write<T> {
    pub(super) fn new(
        operation: Operation,
        method: Method,
        path: impl Into<String>,
        body: &impl Serialize,
    ) -> Self {
        // Only a map with keys that are not strings could fail, and no body has one.
        let body = serde_json::to_string(body).unwrap_or_default();
        let path = path.into();
        // A write that waits for the player's consent must not hold up the ones that they make meanwhile.
        let subject = (!operation.asks_before_resuming()).then(|| path.clone());
        let (name, report) = (String::new(), String::new());
        Self { operation, method, path, body, subject, name, report, answer: PhantomData }
    }

    /// Names the thing that it changes, if that is more than its own path. Writes about one thing are sent
    /// one at a time, in the order in which they were made.
    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }

    /// Sets what the player calls that thing, such as "Easy Binary". It is shown wherever the write is.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Sets what to tell the player once it has taken effect, such as "Banned Ada".
    pub fn reports(self, report: String) -> Self {
        Self { report, ..self }
    }
}

/// `{}`: the body of a write, or the answer to one, that has nothing to say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Done {}

/// Puts `id` in the place that `route` keeps for it.
pub(super) fn fill(route: &str, id: &str) -> String {
    route.replace("{id}", id)
}

/// `path` with a query of the pairs whose values are not empty.
pub fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    let pairs: Vec<_> = pairs.iter().filter(|(_, value)| !value.is_empty()).collect();
    match serde_urlencoded::to_string(pairs) {
        Ok(query) if !query.is_empty() => format!("{path}?{query}"),
        _ => path.to_owned(),
    }
}
