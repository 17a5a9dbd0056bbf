//! A transport that can be told to go wrong. Nothing above it knows that it is there.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::{Either, select};

use crate::api::flow;
use crate::client::browser::BrowserClock;
use crate::client::{BoxFuture, Clock, Method, Request, Response, Transport, TransportError};

/// How long [`Fault::TimeOut`] waits for a response.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    /// The next increment is sent and answered, and the answer is thrown away.
    LoseResponse,
    /// The next increment is aborted if its answer is late.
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

pub(super) struct Faulty<T>(pub T);

impl<T: Transport> Transport for Faulty<T> {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        let is_increment = request.method == Method::POST && request.url == flow::COUNTER;
        let fault = match FAULT.get() {
            Some(Fault::Offline) => Some(Fault::Offline),
            _ if is_increment => FAULT.take(),
            _ => None,
        };
        let Some(fault) = fault else { return self.0.send(request) };
        Box::pin(async move {
            match fault {
                Fault::Offline => {}
                Fault::LoseResponse => drop(self.0.send(request).await),
                Fault::TimeOut => {
                    return match select(self.0.send(request), BrowserClock.sleep(PATIENCE)).await {
                        Either::Left((result, _)) => result,
                        Either::Right(_) => Err(TransportError::Timeout),
                    };
                }
            }
            Err(TransportError::Network("an experiment has cut the connection".into()))
        })
    }

    fn is_online(&self) -> bool {
        FAULT.get() != Some(Fault::Offline) && self.0.is_online()
    }
}
