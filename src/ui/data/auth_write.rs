//! Writes that carry a secret. They bypass the tracker, which would store them.
//!
//! The server answers a repeat of each of them as it answered the first. So when an answer is lost, the page
//! sends the write again from memory, and neither side has to store the secret.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Serialize;

use crate::api::ErrorCode;
use crate::client::browser::BrowserClock;
use crate::client::{CallError, Clock, JsonError, RequestState, Response};
use crate::ui::components::status_line::StatusLine;
use crate::ui::data::connection::{client, connection, explain};
use crate::ui::testid;

const TRIES: u32 = 3;
const PAUSE: Duration = Duration::from_secs(1);
const IN_DOUBT: &str =
    "The league cannot be reached, so this may or may not have worked. It is safe to try again.";

#[derive(Clone, PartialEq)]
enum Progress {
    Idle,
    Busy,
    Done,
    /// No try was answered, so it may have taken effect.
    InDoubt,
    Failed(String),
}

/// Sends one write under `/api/auth/` at a time, and follows it.
#[derive(Clone, Copy)]
pub struct AuthWrite(RwSignal<Progress>);

impl AuthWrite {
    pub fn new() -> Self {
        Self(RwSignal::new(Progress::Idle))
    }

    /// Starts with the refusal of a form post, if `code` names one.
    pub fn after_form_post(code: &str) -> Self {
        let refusal = code.parse::<ErrorCode>().ok().map(|code| Progress::Failed(code.message().into()));
        Self(RwSignal::new(refusal.unwrap_or(Progress::Idle)))
    }

    /// Whether the latest write was refused with `code`'s own message.
    pub fn is_refused_with(self, code: ErrorCode) -> bool {
        matches!(&*self.0.read(), Progress::Failed(message) if message == code.message())
    }

    pub fn busy(self) -> Signal<bool> {
        Signal::derive(move || *self.0.read() == Progress::Busy)
    }

    /// Posts `body`, and calls `then` if that succeeds while the page is still there.
    pub fn send(self, path: &'static str, body: &impl Serialize, then: impl FnOnce(Response) + 'static) {
        let then = move |response| {
            if self.0.try_set(Progress::Done).is_none() {
                then(response);
            }
        };
        self.run(path, serde_json::to_string(body).unwrap_or_default(), Box::new(then));
    }

    /// Posts `body`, and then loads `next` afresh, since a page holds one viewer and role for its life.
    pub fn send_and_leave(self, path: &'static str, body: &impl Serialize, next: String) {
        let leave = move |_| _ = location().replace(&next);
        self.run(path, serde_json::to_string(body).unwrap_or_default(), Box::new(leave));
    }

    fn run(self, path: &'static str, body: String, then: Box<dyn FnOnce(Response)>) {
        if self.0.get_untracked() == Progress::Busy {
            return;
        }
        self.0.set(Progress::Busy);
        spawn_local(async move {
            let progress = match post_until_answered(path, &body).await {
                Ok(response) if response.is_success() => return then(response),
                Ok(response) => Progress::Failed(explain(JsonError::Status(response)).message),
                Err(NoAnswer::Unreachable) => Progress::InDoubt,
                Err(NoAnswer::SessionEnded) => return go_to_sign_in(),
            };
            self.0.try_set(progress);
        });
    }
}

enum NoAnswer {
    Unreachable,
    SessionEnded,
}

async fn post_until_answered(path: &str, body: &str) -> Result<Response, NoAnswer> {
    for attempt in 0..TRIES {
        if attempt > 0 {
            BrowserClock.sleep(PAUSE).await;
        }
        let call = client().post(path).body(body);
        let id = call.request_id().to_owned();
        // A proxy's or a captive portal's page says nothing about the write, and neither does a server error.
        let is_final = |response: &Response| response.status < 500 && response.is_from_api(&id);
        match call.send().await {
            Ok(response) if is_final(&response) => return Ok(response),
            Err(CallError::SessionEnded) => return Err(NoAnswer::SessionEnded),
            _ => {}
        }
    }
    Err(NoAnswer::Unreachable)
}

/// The session may have expired, or an earlier try may have deleted the account. The sign-in page says which.
fn go_to_sign_in() {
    if let Some(connection) = connection() {
        let _ = location().replace(&connection.session.sign_in_url());
    }
}

/// Says how an [`AuthWrite`] ended, also to a screen reader.
#[component]
pub fn AuthStatus(write: AuthWrite, #[prop(optional)] done: &'static str) -> impl IntoView {
    let standing = move || match write.0.get() {
        Progress::Idle | Progress::Busy => None,
        Progress::Done => Some((RequestState::Completed, done.to_owned())),
        Progress::InDoubt => Some((RequestState::Unknown, IN_DOUBT.to_owned())),
        Progress::Failed(reason) => Some((RequestState::Failed, reason)),
    };
    view! { <StatusLine testid=testid::AUTH_STATUS standing=Signal::derive(standing) /> }
}
