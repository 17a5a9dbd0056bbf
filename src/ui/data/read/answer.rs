//! What a read makes of a response, or of getting none.

use serde::{Deserialize, Serialize};

use crate::api::events::CHANGES_IN;
use crate::api::{ApiError, ErrorCode};
use crate::client::json;
use crate::client::{CallError, JsonError, Response, TransportError};
use crate::ui::data::connection::explain;

/// The pause before a read that has failed, retries and all, is made again.
const PAUSE_AFTER_OUTAGE_MS: u32 = 5000;

/// What a path last answered.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Answer {
    pub path: String,
    /// The JSON, or why there is none.
    pub result: Result<String, ApiError>,
    /// When to read again even if no change is announced.
    pub reread_in_ms: Option<u32>,
}

impl Answer {
    /// The answer to show once a read of `path` has ended, given the `last` answer of the same path.
    pub fn next(last: Option<Self>, path: String, response: Result<Response, CallError>) -> Option<Self> {
        // Either another read follows, or the session's notice says all there is to say.
        if let Err(CallError::SessionEnded | CallError::Transport(TransportError::Aborted)) = response {
            return last;
        }
        let changes_in = response.as_ref().ok().and_then(|response| response.headers.get(CHANGES_IN));
        let reread_in_ms = changes_in.and_then(|ms| ms.parse().ok());
        match body_of(response).map_err(explain) {
            Err(error) if error.code.status().is_server_error() => {
                // A puzzle must not vanish from under the player because the connection has dropped.
                let result = last.and_then(|last| last.result.ok()).ok_or(error);
                Some(Self { path, result, reread_in_ms: Some(PAUSE_AFTER_OUTAGE_MS) })
            }
            result => Some(Self { path, result, reread_in_ms }),
        }
    }
}

/// The body of a successful response, if it is JSON and not, say, a captive portal's page.
pub(super) fn body_of(response: Result<Response, CallError>) -> Result<String, JsonError> {
    let response = response?;
    if !response.is_success() {
        return Err(JsonError::Status(response));
    }
    if !json::is_valid(&response.body) {
        return Err(JsonError::Malformed("it is not JSON".into()));
    }
    Ok(response.body)
}

/// The error for JSON that is not of the type that this version of the page expects.
pub(super) fn unreadable() -> ApiError {
    ErrorCode::Internal
        .with("This page cannot read the league's answer. Reload it to get the latest version.")
}
