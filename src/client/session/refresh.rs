//! Renewing the access token, with one request however many callers need it.

use futures_channel::oneshot;
use serde::Deserialize;

use super::{Session, TabUpdate};
use crate::client::json;
use crate::client::retry::is_transient;
use crate::client::{CallError, Response, TransportError};

const TRIES: u32 = 3;

pub(super) type Waiters = Vec<oneshot::Sender<Result<(), CallError>>>;

#[derive(Deserialize)]
struct Refreshed {
    token: String,
}

impl Session {
    /// Renews the access token, or joins the renewal under way. It does not count as activity.
    ///
    /// A refusal ends the session. No answer, after three tries, is a transport error and ends nothing.
    pub async fn refresh(&self) -> Result<(), CallError> {
        self.join_refresh(true).await
    }

    /// Refreshes as the user's own act, which moves the deadline and clears the warning in every tab.
    pub async fn stay_signed_in(&self) -> Result<(), CallError> {
        // An automatic refresh would not move the deadline, so it is waited out and not joined.
        while self.state().refreshing.is_some() {
            // Once the session has ended, this returns without yielding, and the loop would hold the page.
            if self.refresh().await == Err(CallError::SessionEnded) {
                return Err(CallError::SessionEnded);
            }
        }
        self.join_refresh(false).await?;
        self.update(|state| state.requested_warning = None);
        self.tell_tabs(TabUpdate::Stayed);
        Ok(())
    }

    /// How many refreshes have succeeded.
    pub(in crate::client) fn refreshes(&self) -> u64 {
        self.state().refreshes
    }

    async fn join_refresh(&self, background: bool) -> Result<(), CallError> {
        if self.has_ended() {
            return Err(CallError::SessionEnded);
        }
        let (sender, result) = oneshot::channel();
        let is_first = {
            let mut state = self.state();
            let waiters = state.refreshing.get_or_insert_default();
            waiters.push(sender);
            waiters.len() == 1
        };
        if is_first {
            // A task of its own, so that the first caller's abort does not fail the others.
            let session = self.clone();
            self.spawn(async move {
                let result = session.request_refresh(background).await;
                let waiters = session.state().refreshing.take();
                for waiter in waiters.into_iter().flatten() {
                    let _ = waiter.send(result.clone());
                }
            });
        }
        result.await.unwrap_or(Err(TransportError::Aborted.into()))
    }

    async fn request_refresh(&self, background: bool) -> Result<(), CallError> {
        let client = &self.0.client;
        let mut attempt = 0;
        loop {
            let sent_at = self.now();
            let call = client.post(&self.0.options.refresh_path).background(background);
            let id = call.request_id().to_owned();
            let result = call.send().await;
            match &result {
                Ok(_) if self.has_ended() => return Err(CallError::SessionEnded),
                Ok(response) if response.is_success() && response.looks_like_api() => {
                    self.accept(response, sent_at);
                    return Ok(());
                }
                Ok(response) if is_refusal(response, &id) => {
                    self.expire();
                    return Err(CallError::SessionEnded);
                }
                _ if attempt + 1 == TRIES => {
                    let reason = format!("the refresh got status {}", result?.status);
                    return Err(TransportError::Network(reason).into());
                }
                _ => {}
            }
            client.clock.sleep(client.options.retry.delay(attempt, result.as_ref().ok(), self.now())).await;
            attempt += 1;
        }
    }

    fn accept(&self, response: &Response, sent_at: u64) {
        // A client that relies on HttpOnly cookies keeps no token where a script could read it.
        if let (Some(_), Some(Refreshed { token })) =
            (self.0.client.auth_token(), json::parse(&response.body))
        {
            self.0.client.set_auth_token(Some(token));
        }
        self.state().refreshes += 1;
        self.observe(response, sent_at);
    }
}

/// A portal's page or a proxy's error is no refusal: it says nothing about the session.
fn is_refusal(response: &Response, request_id: &str) -> bool {
    match response.status {
        401 => response.body.is_empty() || response.looks_like_api(),
        status => status != 408 && !is_transient(status) && response.is_from_api(request_id),
    }
}
