//! Writes that carry a secret. They pass by the tracker, which would store them.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Serialize;

use crate::api::ErrorCode;
use crate::client::{Call, JsonError, RequestState, Response};
use crate::ui::components::status_line::StatusLine;
use crate::ui::data::connection::{client, explain};
use crate::ui::testid;

#[derive(Clone, PartialEq)]
enum Progress {
    Idle,
    Busy,
    Done,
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

    pub fn busy(self) -> Signal<bool> {
        Signal::derive(move || *self.0.read() == Progress::Busy)
    }

    /// Posts `body`, and calls `then` if that succeeds while the page is still there.
    pub fn send(self, path: &str, body: &impl Serialize, then: impl FnOnce(Response) + 'static) {
        let then = move |response| {
            if self.0.try_set(Progress::Done).is_none() {
                then(response);
            }
        };
        self.run(client().post(path).json(body), Box::new(then));
    }

    /// Posts `body`, and then loads `next` afresh, since a page holds one viewer and role for its life.
    pub fn send_and_leave(self, path: &str, body: &impl Serialize, next: String) {
        self.run(client().post(path).json(body), Box::new(move |_| _ = location().replace(&next)));
    }

    fn run(self, call: Call, then: Box<dyn FnOnce(Response)>) {
        if self.0.get_untracked() == Progress::Busy {
            return;
        }
        self.0.set(Progress::Busy);
        spawn_local(async move {
            let error = match call.send().await {
                Ok(response) if response.is_success() => return then(response),
                Ok(response) => JsonError::Status(response),
                Err(error) => error.into(),
            };
            self.0.try_set(Progress::Failed(explain(error).message));
        });
    }
}

/// Says how an [`AuthWrite`] ended, also to a screen reader.
#[component]
pub fn AuthStatus(write: AuthWrite, #[prop(default = "Saved")] done: &'static str) -> impl IntoView {
    let standing = move || match write.0.get() {
        Progress::Idle | Progress::Busy => None,
        Progress::Done => Some((RequestState::Completed, done.to_owned())),
        Progress::Failed(reason) => Some((RequestState::Failed, reason)),
    };
    view! { <StatusLine testid=testid::AUTH_STATUS standing=Signal::derive(standing) /> }
}
