//! A transport that can be told to go wrong. The client and the tracker do not know that it is there.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::{Either, select};

use crate::client::browser::{BrowserClock, Fetch};
use crate::client::{BoxFuture, Clock, Method, Request, Response, Transport, TransportError};

/// How long [`Fault::TimeOut`] waits for a response.
const TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    /// The next write is sent and answered, and the answer is thrown away.
    LoseResponse,
    /// The next write is aborted if its answer is late.
    TimeOut,
    /// No request leaves, until the fault is cleared.
    Offline,
}

thread_local! {
    static FAULT: Cell<Option<Fault>> = const { Cell::new(None) };
}

pub(super) fn set(fault: Option<Fault>) {
    FAULT.set(fault);
}

pub(super) struct FaultyFetch;

impl Transport for FaultyFetch {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        let fault = match FAULT.get() {
            Some(Fault::Offline) => Some(Fault::Offline),
            _ if request.method == Method::POST => FAULT.take(),
            _ => None,
        };
        let cut_off = || Err(TransportError::Network("an experiment has cut the connection".into()));
        Box::pin(async move {
            match fault {
                None => Fetch.send(request).await,
                Some(Fault::Offline) => cut_off(),
                Some(Fault::LoseResponse) => {
                    let _ = Fetch.send(request).await;
                    cut_off()
                }
                Some(Fault::TimeOut) => {
                    match select(Fetch.send(request), BrowserClock.sleep(TIMEOUT)).await {
                        Either::Left((result, _)) => result,
                        Either::Right(_) => Err(TransportError::Timeout),
                    }
                }
            }
        })
    }

    fn is_online(&self) -> bool {
        FAULT.get() != Some(Fault::Offline) && Fetch.is_online()
    }
}
