//! A transport to the model, which logs each attempt and fails as it is told to.

use std::collections::VecDeque;
use std::future::pending;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use solveonce::client::{BoxFuture, Request, Response, Transport, TransportError};
use tokio::time::{Instant, sleep};

use super::{FakeApi, with_header};

const LATENCY: Duration = Duration::from_millis(10);

/// What happens to one attempt.
#[derive(Debug, Clone)]
pub enum Fault {
    None,
    LoseRequest,
    LoseResponse,
    /// The API acts, and its response never ends.
    Hang,
    /// The API acts, and its response takes this many seconds.
    Delay(u64),
    /// Something in between answers.
    Intercept(Response),
    /// This answers and echoes the request's id, as the API does.
    Answer(Response),
}

#[derive(Default)]
struct State {
    api: FakeApi,
    faults: VecDeque<Fault>,
    log: Vec<(Instant, Request)>,
    is_cut: bool,
    seems_offline: bool,
}

#[derive(Clone, Default)]
pub struct Network(Arc<Mutex<State>>);

impl Network {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn api<T>(&self, act: impl FnOnce(&mut FakeApi) -> T) -> T {
        act(&mut self.state().api)
    }

    /// The fate of the next attempts, in order.
    pub fn plan(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state().faults = faults.into_iter().collect();
    }

    pub fn set_offline(&self, offline: bool) {
        self.set_link(offline, offline);
    }

    /// Sets apart what is true of the network and what the device believes.
    pub fn set_link(&self, is_cut: bool, seems_offline: bool) {
        let mut state = self.state();
        (state.is_cut, state.seems_offline) = (is_cut, seems_offline);
    }

    pub fn sent(&self) -> Vec<Request> {
        self.state().log.iter().map(|(_, request)| request.clone()).collect()
    }

    pub fn sent_to(&self, url: &str) -> Vec<Request> {
        self.sent().into_iter().filter(|request| request.url == url).collect()
    }

    /// One header of every attempt at `url`.
    pub fn header_of(&self, url: &str, name: &str) -> Vec<Option<String>> {
        self.sent_to(url).iter().map(|request| request.headers.get(name).map(Into::into)).collect()
    }

    /// The milliseconds from each attempt's end to the next one's start.
    pub fn pauses(&self) -> Vec<u128> {
        self.state().log.windows(2).map(|pair| (pair[1].0 - pair[0].0 - LATENCY).as_millis()).collect()
    }

    pub fn orders(&self) -> usize {
        self.api(|api| api.orders.len())
    }
}

impl Transport for Network {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        let mut state = self.state();
        state.log.push((Instant::now(), request.clone()));
        let fault =
            if state.is_cut { Fault::LoseRequest } else { state.faults.pop_front().unwrap_or(Fault::None) };
        let id = request.headers.get("x-request-id").unwrap();
        let response = match &fault {
            Fault::LoseRequest => None,
            Fault::Intercept(response) => Some(response.clone()),
            Fault::Answer(response) => Some(with_header(response.clone(), "x-request-id", id)),
            _ => Some(state.api.answer(&request)).filter(|_| !matches!(fault, Fault::LoseResponse)),
        };
        Box::pin(async move {
            match fault {
                Fault::Hang => pending().await,
                Fault::Delay(seconds) => sleep(Duration::from_secs(seconds)).await,
                _ => sleep(LATENCY).await,
            }
            response.ok_or(TransportError::Network("lost".into()))
        })
    }

    fn is_online(&self) -> bool {
        !self.state().seems_offline
    }
}
