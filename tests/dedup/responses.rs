//! What is stored, and what a replay looks like.

use std::io;

use axum::body::{Body, Bytes};
use axum::response::AppendHeaders;
use futures_util::stream;
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body::Frame;
use http_body_util::StreamBody;
use solveonce::dedup::Outcome::{Ran, Replayed};
use solveonce::dedup::Refusal;
use solveonce::protocol::RecordState;

use crate::app::{Fleet, KEY, key, keyless, patient, pay};

const LIMIT: usize = 1 << 20;

fn binary(length: usize) -> Bytes {
    (0..=250).cycle().take(length).collect()
}

fn streamed(bytes: &Bytes) -> Body {
    let chunks: Vec<_> = bytes.chunks(7000).map(|chunk| Ok::<_, io::Error>(bytes.slice_ref(chunk))).collect();
    Body::from_stream(stream::iter(chunks))
}

#[tokio::test]
async fn a_replay_has_the_same_status_and_headers_and_its_own_request_id() {
    let fleet = Fleet::start().await;
    let owner = fleet.instance();
    let headers = [
        ("set-cookie", &b"a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT"[..]),
        ("set-cookie", b"b=2,3; Path=/"),
        ("set-cookie", b"a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT"),
        ("x-latin", b"caf\xe9"),
        ("x-empty", b""),
        ("server-timing", b"db;dur=7"),
        ("x-request-id", b"first"),
    ]
    .map(|(name, value)| (name, HeaderValue::from_bytes(value).unwrap()));
    let answer = move |_| (StatusCode::SEE_OTHER, AppendHeaders(headers.clone()), "moved");
    let first = owner.send(pay(KEY).answer(answer)).await;
    assert!(!first.headers.contains_key("idempotent-replayed"));

    let kept = |headers: &HeaderMap| {
        let added = |line: &String| {
            ["x-request-id", "idempotent-replayed", "dedup;"].iter().any(|word| line.contains(word))
        };
        let mut lines: Vec<_> =
            headers.iter().map(|pair| format!("{pair:?}")).filter(|line| !added(line)).collect();
        lines.sort_by_key(|line| line.split(',').next().map(str::to_owned));
        lines
    };
    for instance in [&owner, &fleet.instance()] {
        let replay = instance.send(pay(KEY).header("x-request-id", "second")).await;
        assert_eq!(
            (replay.status, replay.text(), kept(&replay.headers)),
            (303, "moved", kept(&first.headers))
        );
        assert_eq!(replay.headers.get_all("set-cookie").iter().count(), 3);
        assert_eq!(replay.headers["idempotent-replayed"], "true");
        assert_eq!(replay.headers["x-request-id"], "second");
        assert_eq!(replay.headers.get_all("server-timing").iter().count(), 2);
        assert!(!instance.send(pay(KEY)).await.headers.contains_key("x-request-id"));
    }
}

#[tokio::test]
async fn an_empty_binary_or_streamed_body_is_replayed_byte_for_byte() {
    let fleet = Fleet::start().await;
    let (owner, other) = (fleet.instance(), fleet.instance());
    for length in [0, 1, 300, 50_000, LIMIT] {
        for is_streamed in [false, true] {
            let (key, bytes) = (key(2 * length + usize::from(is_streamed)), binary(length));
            let sent = bytes.clone();
            let answer = move |_| if is_streamed { streamed(&sent) } else { Body::from(sent.clone()) };
            for (instance, outcome) in [(&owner, Ran), (&owner, Replayed), (&other, Replayed)] {
                let reply = instance.send(pay(&key).answer(answer.clone())).await;
                assert_eq!(reply.outcome, Some(outcome));
                assert!(reply.body.unwrap() == bytes, "{length} bytes");
            }
        }
    }
}

#[tokio::test]
async fn a_large_response_from_another_instance_crosses_the_network_once() {
    let fleet = Fleet::start().await;
    let other = fleet.instance();
    fleet.instance().send(pay(KEY).answer(|_| binary(LIMIT))).await;
    assert!(other.send(pay(KEY)).await.body.unwrap() == binary(LIMIT));
    other.drain().await;

    let statistics: String = fleet.redis.query(&["INFO", "stats"]).await;
    let sent = statistics.lines().find_map(|line| line.strip_prefix("total_net_output_bytes:")).unwrap();
    assert_eq!(sent.parse::<usize>().unwrap() / LIMIT, 1);
}

#[tokio::test]
async fn trailers_are_replayed() {
    let fleet = Fleet::start().await;
    let answer = |_| {
        let trailers = HeaderMap::from_iter([("grpc-status".parse().unwrap(), 0.into())]);
        let frames = [Frame::data(Bytes::from("paid")), Frame::trailers(trailers)];
        Body::new(StreamBody::new(stream::iter(frames.map(Ok::<_, io::Error>))))
    };
    for call in [pay(KEY).answer(answer), pay(KEY)] {
        let reply = fleet.instance().send(call).await;
        assert_eq!(reply.text(), "paid");
        assert_eq!(reply.trailers.unwrap()["grpc-status"], "0");
    }
}

#[tokio::test]
async fn a_huge_response_reaches_its_caller_whole_and_its_duplicates_do_not_run() {
    let fleet = Fleet::start().await;
    let (owner, other) = (fleet.instance(), fleet.instance());
    let strict = fleet.instance_with(patient().max_response_bytes(10));
    let cases = [(&owner, LIMIT + 1, false), (&owner, 3 * LIMIT, true), (&strict, 11, true)];
    for (number, (instance, length, is_streamed)) in cases.into_iter().enumerate() {
        let answer =
            move |_| if is_streamed { streamed(&binary(length)) } else { Body::from(binary(length)) };
        assert!(instance.send(pay(&key(number)).answer(answer)).await.body.unwrap() == binary(length));
        for instance in [instance, &other] {
            instance.send(pay(&key(number))).await.is_refused(Refusal::ResponseGone, 410);
        }
        let record = other.look_up(&key(number)).await;
        assert_eq!((record.state, record.response), (RecordState::Completed, None));
    }
    assert_eq!(fleet.runs(), 3);
}

#[tokio::test]
async fn a_success_whose_body_breaks_off_is_neither_replayed_short_nor_run_again() {
    let fleet = Fleet::start().await;
    let answer = |_| Body::from_stream(stream::iter([Ok("half"), Err(io::Error::other("disk"))]));
    assert_eq!(fleet.instance().send(pay(KEY).answer(answer)).await.body, None);
    fleet.instance().send(pay(KEY)).await.is_refused(Refusal::ResponseGone, 410);
}

#[tokio::test]
async fn the_status_decides_whether_a_response_is_stored_or_its_key_is_freed() {
    let fleet = Fleet::start().await;
    let (owner, other) = (fleet.instance(), fleet.instance());
    let statuses: [(&[u16], bool, bool); 3] = [
        (&[200, 201, 204, 303, 307], true, true),
        (&[400, 403, 404, 409, 422], true, false),
        (&[401, 408, 429, 500, 502, 503], false, false),
    ];
    for (statuses, with_key, without_key) in statuses {
        for &status in statuses {
            for (has_key, is_stored) in [(true, with_key), (false, without_key)] {
                let call =
                    || if has_key { pay(&key(status.into())) } else { keyless().body(status.to_string()) };
                assert_eq!(owner.send(call().answered_with(status)).await.status, status);
                let again = other.send(call()).await;
                let expected = if is_stored { (status, Some(Replayed)) } else { (201, Some(Ran)) };
                assert_eq!((again.status, again.outcome), expected, "{status}, with a key: {has_key}");
            }
        }
    }
}

#[tokio::test]
async fn a_response_is_not_sent_until_redis_has_it() {
    let fleet = Fleet::start().await;
    let (app, proxy) = fleet.proxied(patient()).await;
    let running = app.begin(pay(KEY)).await;
    let before = proxy.bytes_sent();
    proxy.hold_requests();
    let (first, duplicate) = (running.finish(), app.send(pay(KEY)));
    crate::app::eventually(async || proxy.bytes_sent() > before).await;
    assert_eq!(fleet.instance().look_up(KEY).await.state, RecordState::InFlight);
    assert!(!first.0.is_finished() && !duplicate.0.is_finished());
    proxy.heal();
    first.await.is(Ran, 1);
}
