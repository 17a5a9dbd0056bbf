//! A request together with the type of its answer.

use std::marker::PhantomData;

use http::Method;
use serde::{Deserialize, Serialize};

use super::Operation;

/// A read that answers with `T`.
#[derive(Debug, Clone, PartialEq)]
pub struct Get<T> {
    /// Path and query.
    pub path: String,
    answer: PhantomData<fn() -> T>,
}

impl<T> Get<T> {
    pub(super) fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), answer: PhantomData }
    }

    pub(super) fn with_query(path: &str, pairs: &[(&str, &str)]) -> Self {
        Self::new(with_query(path, pairs))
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
        Self { operation, method, path: path.into(), body, answer: PhantomData }
    }
}

/// `{}`: the body of a write, or the answer to one, that has nothing to say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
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
