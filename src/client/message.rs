//! Requests and responses, as plain data. Bodies are text.

use http::Method;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::client::json;
use crate::protocol::header;

/// Headers in order, found without regard to case.
///
/// This is a plain list, because `http::HeaderMap` would add much to the wasm for a dozen entries.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Headers(Vec<(String, String)>);

impl Headers {
    /// The first value of a header.
    pub fn get(&self, name: impl AsRef<str>) -> Option<&str> {
        self.iter().find(|(own, _)| own.eq_ignore_ascii_case(name.as_ref())).map(|(_, value)| value)
    }

    /// Sets a header, in place of any values that it had.
    pub fn set(&mut self, name: impl AsRef<str>, value: impl Into<String>) {
        let name = name.as_ref().to_ascii_lowercase();
        self.0.retain(|(own, _)| !own.eq_ignore_ascii_case(&name));
        self.0.push((name, value.into()));
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl FromIterator<(String, String)> for Headers {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

/// One attempt, as a [`Transport`](super::Transport) gets it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The method.
    pub method: Method,
    /// A path with its query, or a whole URL.
    pub url: String,
    /// The headers.
    pub headers: Headers,
    /// The body, if there is one.
    pub body: Option<String>,
}

/// A response, read to its end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The headers.
    pub headers: Headers,
    /// The body.
    pub body: String,
}

/// The body of an API's error.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ErrorBody {
    /// For programs. Empty if the API gave none.
    #[serde(default)]
    pub code: String,
    /// For people.
    pub message: String,
}

impl Response {
    /// A response with no headers.
    pub fn new(status: u16, body: impl Into<String>) -> Self {
        Self { status, headers: Headers::default(), body: body.into() }
    }

    /// Whether the status is 2xx.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Parses the body.
    pub fn json<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&self.body)
    }

    /// The body as an API's error, if it is one.
    pub fn error(&self) -> Option<ErrorBody> {
        if self.is_success() { None } else { json::parse(&self.body) }
    }

    /// Whether this is a 401 that calls for a refresh: one with the code `session_expired` or the message
    /// "Session expired".
    pub fn is_session_expired(&self) -> bool {
        let says_expired =
            |error: ErrorBody| error.code == "session_expired" || error.message == "Session expired";
        self.status == 401 && self.error().is_some_and(says_expired)
    }

    /// Whether the API itself gave this answer to the request with the id `request_id`.
    ///
    /// A proxy may echo the id and a captive portal may send JSON, but only the API does both.
    pub(crate) fn is_from_api(&self, request_id: &str) -> bool {
        self.headers.get(header::REQUEST_ID) == Some(request_id) && self.looks_like_api()
    }

    /// Whether the body has the shape of a JSON API's answer, and not of a portal's page.
    pub(super) fn looks_like_api(&self) -> bool {
        if self.is_success() {
            self.body.is_empty() || json::is_valid(&self.body)
        } else {
            self.error().is_some()
        }
    }
}
