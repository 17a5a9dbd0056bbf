//! A TCP proxy that holds bytes back or breaks its connections on demand.

// Each test binary uses its own part of this.
#![allow(dead_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::{JoinHandle, JoinSet};

/// Stands between a client and a port on this machine, until it is dropped.
pub struct Proxy {
    port: u16,
    state: Arc<State>,
    accepting: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    faults: watch::Sender<Faults>,
    bytes_sent: AtomicUsize,
}

#[derive(Clone, Copy, Default)]
struct Faults {
    refuse: bool,
    hold_requests: bool,
    hold_replies: bool,
    reply_pause: Duration,
    /// A connection ends when this changes.
    cuts: usize,
}

impl Proxy {
    pub async fn start(upstream_port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (port, state) = (listener.local_addr().unwrap().port(), Arc::new(State::default()));
        let shared = state.clone();
        let accepting = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(relay(client, upstream_port, shared.clone()));
            }
        });
        Self { port, state, accepting }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The proxy's address, for when Redis is behind it.
    pub fn redis_url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Breaks the open connections, and loses what they were holding. New ones work.
    pub fn cut(&self) {
        self.state.faults.send_modify(|faults| faults.cuts += 1);
    }

    /// Breaks the open connections and every new one.
    pub fn refuse(&self) {
        self.state.faults.send_modify(|faults| faults.refuse = true);
    }

    /// Delays what clients send. It is delivered later even if its client has gone.
    pub fn hold_requests(&self) {
        self.state.faults.send_modify(|faults| faults.hold_requests = true);
    }

    /// Delays what the server sends.
    pub fn hold_replies(&self) {
        self.state.faults.send_modify(|faults| faults.hold_replies = true);
    }

    /// Pauses before each 64 KiB or less that the server sends.
    pub fn slow_replies(&self, pause: Duration) {
        self.state.faults.send_modify(|faults| faults.reply_pause = pause);
    }

    /// Ends every fault, and delivers what was held.
    pub fn heal(&self) {
        self.state.faults.send_modify(|faults| *faults = Faults { cuts: faults.cuts, ..Faults::default() });
    }

    /// How much clients have sent, delivered or not.
    pub fn bytes_sent(&self) -> usize {
        self.state.bytes_sent.load(Ordering::SeqCst)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn relay(client: TcpStream, upstream_port: u16, state: Arc<State>) {
    let mut faults = state.faults.subscribe();
    let cuts = faults.borrow().cuts;
    let both_ways = async {
        let Ok(server) = TcpStream::connect(("127.0.0.1", upstream_port)).await else { return };
        client.set_nodelay(true).and(server.set_nodelay(true)).ok();
        let ((from_client, to_client), (from_server, to_server)) = (client.into_split(), server.into_split());
        tokio::join!(pump(from_client, to_server, &state, true), pump(from_server, to_client, &state, false));
    };
    tokio::select! {
        biased;
        _ = faults.wait_for(|faults| faults.refuse || faults.cuts != cuts) => {}
        () = both_ways => {}
    }
}

async fn pump(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, state: &State, is_request: bool) {
    let mut faults = state.faults.subscribe();
    let is_open = |faults: &Faults| !if is_request { faults.hold_requests } else { faults.hold_replies };
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer).await {
        if is_request {
            state.bytes_sent.fetch_add(length, Ordering::SeqCst);
        }
        faults.wait_for(is_open).await.ok();
        let pause = faults.borrow().reply_pause;
        if !is_request && !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
        if to.write_all(&buffer[..length]).await.is_err() {
            return;
        }
    }
}
