//! The manual's snippets for nginx and Caddy, as printed, in front of the app.

mod server;

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use self::server::{Kind, ReverseProxy};
use crate::support::*;

const KINDS: [Kind; 2] = [Kind::Nginx, Kind::Caddy];

fn address_of(app: &TestApp) -> String {
    app.url().replace("http://", "")
}

/// A proxy whose connections to the app are left to the test.
async fn in_front_of_the_test(kind: Kind) -> (ReverseProxy, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let proxy = ReverseProxy::start(kind, free_port(), &listener.local_addr().unwrap().to_string()).await;
    (proxy, listener)
}

/// The headers and body of a request that must succeed.
async fn answer(curl: &mut tokio::process::Command) -> String {
    let output = curl.arg("--include").output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Passes a request's or a response's head on.
async fn relay_head(from: &mut TcpStream, to: &mut TcpStream) {
    let mut head = vec![];
    while !head.ends_with(b"\r\n\r\n") {
        head.push(from.read_u8().await.unwrap());
    }
    to.write_all(&head).await.unwrap();
}

#[tokio::test]
async fn a_player_signs_in_is_paid_once_and_hears_events_over_https() {
    for kind in KINDS {
        let port = free_port();
        let origin = ReverseProxy::origin(port);
        let app = TestApp::with().env("PUBLIC_URL", &origin).env("TRUSTED_PROXIES", "127.0.0.1");
        let app = app.start().await;
        let proxy = ReverseProxy::start(kind, port, &address_of(&app)).await;
        let post = async |path: &str, body: Value| {
            let mut curl = proxy.curl(path);
            curl.args([
                "--header",
                &format!("origin: {origin}"),
                "--header",
                "content-type: application/json",
            ]);
            answer(curl.args(["--data", &body.to_string()])).await.to_lowercase()
        };
        app.player("Ada").await;

        let signed_in = post("/api/auth/login", json!({ "name": "Ada", "password": PASSWORD })).await;
        assert!(signed_in.contains("; secure"), "{kind:?}: {signed_in}");
        assert!(signed_in.contains("strict-transport-security"), "{kind:?}: {signed_in}");
        post("/api/daily-bonus", json!({})).await;
        let again = post("/api/daily-bonus", json!({})).await;
        assert!(again.contains("idempotent-replayed: true"), "{kind:?}: {again}");

        let me = answer(proxy.curl("/api/me").args(["--header", "x-request-id: from_the_browser"])).await;
        assert!(me.contains("\"balance\":5") && me.contains("from_the_browser"), "{kind:?}: {me}");

        let mut stream = proxy.curl("/api/events").arg("--no-buffer").stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(stream.stdout.as_mut().unwrap()).lines().next_line().await.unwrap();
        assert!(first_line.is_some() && stream.try_wait().unwrap().is_none(), "{kind:?}");
    }
}

#[tokio::test]
async fn an_export_that_breaks_off_does_not_arrive_as_complete() {
    let app = TestApp::start().await;
    let host = app.host().await;
    host.earn_points().await;
    let whole = host.get("/host/ledger.csv").await.body;

    for kind in KINDS {
        let direct = ReverseProxy::start(kind, free_port(), &address_of(&app)).await;
        let download = |proxy: &ReverseProxy| {
            proxy.curl("/host/ledger.csv").args(["--cookie", &host.cookie_header()]).output()
        };
        assert_eq!(String::from_utf8(download(&direct).await.unwrap().stdout).unwrap(), whole, "{kind:?}");

        let (proxy, listener) = in_front_of_the_test(kind).await;
        let break_off = async {
            let (mut downstream, _) = listener.accept().await.unwrap();
            let mut upstream = TcpStream::connect(address_of(&app)).await.unwrap();
            relay_head(&mut downstream, &mut upstream).await;
            relay_head(&mut upstream, &mut downstream).await;
            tokio::io::copy(&mut upstream.take(whole.len() as u64 / 2), &mut downstream).await.unwrap();
        };
        let (output, ()) = tokio::join!(download(&proxy), break_off);
        assert!(!output.as_ref().unwrap().status.success(), "{kind:?}: {output:?}");
    }
}

#[tokio::test]
async fn an_event_arrives_while_its_stream_is_still_open() {
    for kind in KINDS {
        let (proxy, listener) = in_front_of_the_test(kind).await;
        let mut curl = proxy.curl("/api/events").arg("--no-buffer").stdout(Stdio::piped()).spawn().unwrap();
        let (mut stream, _) = listener.accept().await.unwrap();
        assert!(stream.read(&mut [0; 4096]).await.unwrap() > 0);
        let head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n";
        stream.write_all(format!("{head}data: points\n\n").as_bytes()).await.unwrap();

        let line = BufReader::new(curl.stdout.take().unwrap()).lines().next_line().await.unwrap();
        assert_eq!(line.as_deref(), Some("data: points"), "{kind:?}");
    }
}

/// If the app closed it first, a write that the proxy sent at that moment would fail with 502.
#[tokio::test]
async fn the_proxy_closes_an_idle_connection_before_the_app_does() {
    let app = TestApp::start().await;
    let (proxy, listener) = in_front_of_the_test(Kind::Caddy).await;
    let first_to_close = async {
        let (mut from_proxy, mut to_proxy) = listener.accept().await.unwrap().0.into_split();
        let (mut from_app, mut to_app) = TcpStream::connect(address_of(&app)).await.unwrap().into_split();
        tokio::select! {
            _ = tokio::io::copy(&mut from_proxy, &mut to_app) => "the proxy",
            _ = tokio::io::copy(&mut from_app, &mut to_proxy) => "the app",
        }
    };
    let mut request = proxy.curl("/healthz");
    let (_, first_to_close) = tokio::join!(answer(&mut request), first_to_close);
    assert_eq!(first_to_close, "the proxy");
}
