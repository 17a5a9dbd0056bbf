//! Accepting connections, with limits on slow clients, until it is time to stop.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::time::Duration;

use anyhow::anyhow;
use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpSocket};
use tokio_io_timeout::TimeoutStream;
use tower::ServiceExt;

/// How long a client may take to send its headers, stay idle, or leave a response unread.
const CLIENT_TIMEOUT: Duration = Duration::from_secs(30);
/// The most that a request's line and headers may take.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long the requests in progress get to finish.
pub(crate) const GRACE: Duration = Duration::from_secs(10);
const BACKLOG: u32 = 4096;

/// Listens at `address`. An error names `setting` as the way out.
pub(crate) fn bind(address: SocketAddr, shared: bool, setting: &str) -> anyhow::Result<TcpListener> {
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
        socket.set_reuseaddr(true)?;
        socket.set_reuseport(shared)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    listen().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::AddrInUse => {
            anyhow!("port {} is already in use: choose another with {setting}", address.port())
        }
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}

/// `admit` decides whether an address may connect. What it returns is kept while the connection lasts.
pub(crate) async fn serve<Guard: Send + 'static>(
    mut listener: TcpListener,
    router: Router,
    admit: impl Fn(IpAddr) -> Option<Guard>,
    stop: impl Future<Output = ()>,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(CLIENT_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
    let connections = GracefulShutdown::new();
    let mut stop = pin!(stop);
    loop {
        // axum's `accept` waits and tries again when the process runs out of file descriptors.
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        let Some(guard) = admit(peer.ip().to_canonical()) else { continue };
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(CLIENT_TIMEOUT));
        let service = router.clone().map_request(move |mut request: http::Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            request
        });
        let connection =
            http.serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(service));
        let connection = connections.watch(connection);
        tokio::spawn(async move {
            let _guard = guard;
            connection.await
        });
    }
    drop(listener);
    if tokio::time::timeout(GRACE, connections.shutdown()).await.is_err() {
        tracing::warn!("some connections were still busy at shutdown");
    }
}
