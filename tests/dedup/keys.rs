//! Which requests are the same, and which keys are valid.

use std::io;

use axum::Router;
use axum::body::{Body, Bytes};
use futures_util::stream;
use http::Method;
use solveonce::dedup::Outcome::{Ran, Replayed};
use solveonce::dedup::Refusal;

use crate::app::{Call, Fleet, KEY, key, keyless, patient, pay};

#[tokio::test]
async fn either_header_carries_the_key_bare_or_quoted() {
    let fleet = Fleet::start().await;
    fleet.instance().send(pay(KEY)).await.is(Ran, 1);
    let quoted = format!("\"{KEY}\"");
    for call in [
        pay(&quoted),
        keyless().header("x-idempotency-key", KEY),
        pay(KEY).header("x-idempotency-key", &quoted),
    ] {
        fleet.instance().send(call).await.is(Replayed, 1);
    }
    fleet.instance().send(pay(&key(1))).await.is(Ran, 2);
}

#[tokio::test]
async fn a_malformed_or_ambiguous_key_is_refused() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let long = format!("pay_1_{}", "a".repeat(250));
    for text in [&b""[..], b"\"\"", b"\"", b"pay", b"pay_1_\xff", b"pay_1_a, pay_1_a", long.as_bytes()] {
        app.send(keyless().header("idempotency-key", text)).await.is_refused(Refusal::InvalidKey, 400);
    }
    for name in ["idempotency-key", "x-idempotency-key"] {
        app.send(pay(KEY).header(name, key(1))).await.is_refused(Refusal::AmbiguousKey, 400);
    }
    assert_eq!((fleet.runs(), fleet.redis_keys().await), (0, vec![]));
}

#[tokio::test]
async fn the_keys_of_other_clients_are_valid_unless_keys_are_strict() {
    let fleet = Fleet::start().await;
    let (app, strict) = (fleet.instance(), fleet.instance_with(patient().strict_keys()));
    let (stripe, longest) = (format!("stripe-node-retry-{KEY}"), "a".repeat(255));
    let keys = [
        &stripe,
        "clkyoesmbgybucifusbbtdsbohtyuuwz",
        "q83vASNF/Z4mrze8+BI0Vg==",
        "order:7.a_b-cdef",
        &longest,
    ];
    for (run, key) in (1..).zip(keys) {
        app.send(pay(key)).await.is(Ran, run);
        strict.send(pay(key)).await.is_refused(Refusal::InvalidKey, 400);
    }
    for key in ["only15character", "sixteen or more, with spaces", &"a".repeat(256)] {
        app.send(pay(key)).await.is_refused(Refusal::InvalidKey, 400);
    }
    strict.send(pay(KEY)).await.is(Ran, 6);
}

#[tokio::test]
async fn the_refusal_of_a_key_says_which_forms_are_accepted() {
    let fleet = Fleet::start().await;
    let own_rule = || patient().key_rule(|key| key.starts_with("order "));
    for (options, ending) in [
        (patient(), "or 16 to 255 characters of A-Z a-z 0-9 - _ . : = + /"),
        (
            patient().strict_keys(),
            "A key is a UUID or {operation}_{timestamp}_{randomId}, of 255 bytes at most",
        ),
        (own_rule().key_forms("an order number"), "A key is an order number"),
        (own_rule(), "The idempotency key is not valid"),
    ] {
        let reply = fleet.instance_with(options).send(pay("7")).await;
        assert!(reply.text().ends_with(&format!("{ending}\"}}")), "{}", reply.text());
    }
}

#[tokio::test]
async fn the_media_type_is_part_of_a_request_and_its_parameters_are_not() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let cases = [
        ("application/json", "Application/JSON; charset=utf-8", true),
        ("text/plain;charset=utf-8", "TEXT/plain ; format=flowed", true),
        ("application/json", "text/plain", false),
        ("application/json", "application/merge-patch+json", false),
        ("text/csv", "text/plain", false),
    ];
    for (index, (first, second, same)) in cases.into_iter().enumerate() {
        let call = |media_type| pay(&key(index)).header("content-type", media_type);
        app.send(call(first)).await.is(Ran, index + 1);
        assert_eq!(app.send(call(second)).await.status, if same { 201 } else { 409 }, "{first} and {second}");
    }
}

/// A form of files, each a file name and its content.
fn upload(key: &str, boundary: &str, files: &[(&str, &str)]) -> Call {
    let mut body = String::new();
    for (name, content) in files {
        let disposition = format!("Content-Disposition: form-data; name=\"file\"; filename=\"{name}\"");
        body += &format!("--{boundary}\r\n{disposition}\r\n\r\n{content}\r\n");
    }
    body += &format!("--{boundary}--\r\n");
    pay(key).header("content-type", format!("multipart/form-data; boundary=\"{boundary}\"")).body(body)
}

#[tokio::test]
async fn a_form_is_compared_by_its_parts_whatever_its_boundary() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let files = [("a.txt", "one"), ("b.txt", "two")];
    app.send(upload(KEY, "first", &files)).await.is(Ran, 1);
    app.send(upload(KEY, "a longer one", &files)).await.is(Replayed, 1);
    let other_forms: [&[_]; 5] = [
        &[("a.txt", "one"), ("b.txt", "two ")],
        &[("a.txt", "one"), ("c.txt", "two")],
        &[("a.txt", "onet"), ("b.txt", "wo")],
        &[("b.txt", "two"), ("a.txt", "one")],
        &[("a.txt", "one")],
    ];
    for files in other_forms {
        app.send(upload(KEY, "first", files)).await.is_refused(Refusal::KeyReused, 409);
    }

    let malformed = |body| upload(&key(1), "first", &[]).body(body);
    app.send(malformed("--first\r\n")).await.is(Ran, 2);
    app.send(malformed("--first\r\n")).await.is(Replayed, 2);
    app.send(malformed("no boundary")).await.is_refused(Refusal::KeyReused, 409);
}

#[tokio::test]
async fn a_key_rule_replaces_the_standard_one() {
    let app = Fleet::start().await;
    let instance = app.instance_with(patient().key_rule(|key| key.starts_with("order ")));
    instance.send(pay("order {7} *")).await.is(Ran, 1);
    instance.send(pay("order {7} *")).await.is(Replayed, 1);
    instance.send(pay(KEY)).await.is_refused(Refusal::InvalidKey, 400);
}

fn other_requests() -> [Call; 6] {
    [
        pay(KEY).body(r#"{"amount":2}"#),
        pay(KEY).body(""),
        pay(KEY).to(Method::POST, "/pay?twice"),
        pay(KEY).to(Method::POST, "/orders/1"),
        pay(KEY).to(Method::PUT, "/pay"),
        pay(KEY).to(Method::DELETE, "/pay"),
    ]
}

#[tokio::test]
async fn a_key_with_another_request_is_refused_in_flight_or_not() {
    let fleet = Fleet::start().await;
    let (owner, other) = (fleet.instance(), fleet.instance());
    let all_are_refused = async || {
        for instance in [&owner, &other] {
            for call in other_requests() {
                instance.send(call).await.is_refused(Refusal::KeyReused, 409);
            }
        }
    };
    let running = owner.begin(pay(KEY)).await;
    all_are_refused().await;
    running.finish().await.is(Ran, 1);
    all_are_refused().await;
    other.send(pay(KEY)).await.is(Replayed, 1);
}

#[tokio::test]
async fn a_true_duplicate_is_not_refused_for_arriving_behind_a_false_one() {
    let fleet = Fleet::start().await;
    fleet.instance().send(pay(KEY)).await.is(Ran, 1);
    let other = fleet.instance();
    let (wrong, right) = (other.send(pay(KEY).body("other")), other.send(pay(KEY)));
    wrong.await.is_refused(Refusal::KeyReused, 409);
    right.await.is(Replayed, 1);
}

#[tokio::test]
async fn two_prefixes_of_a_nested_router_are_two_routes() {
    let fleet = Fleet::start().await;
    let instance = fleet.instance();
    let routes = instance.routes().layer(instance.layer.clone());
    let router = Router::new().nest("/v1", routes.clone()).nest("/v2", routes);
    pay(KEY).to(Method::POST, "/v1/pay").send_to(router.clone()).await.is(Ran, 1);
    pay(KEY).to(Method::POST, "/v2/pay").send_to(router).await.is_refused(Refusal::KeyReused, 409);
}

#[tokio::test]
async fn users_never_share_a_record() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let calls = [
        pay(KEY),
        pay(KEY).user("bob"),
        keyless(),
        keyless().user("bob"),
        // Scope and key run together into the same text.
        pay("ab_1_c").user("x"),
        pay("b_1_c").user("xa"),
    ];
    for (index, call) in calls.into_iter().enumerate() {
        app.send(call).await.is(Ran, index + 1);
    }
    app.send(pay(KEY).anonymous()).await.is_refused(Refusal::NoScope, 401);
    assert_eq!(app.dedup.look_up("eve", KEY).await.response, None);
}

#[tokio::test]
async fn json_is_compared_by_meaning_and_other_bodies_by_bytes() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let json = "application/json; charset=utf-8";
    let cases: [(&str, &[u8], &[u8], bool); 10] = [
        (
            json,
            br#"{"a":1,"b":{"c":"\u00e9","d":[]}}"#,
            r#"{ "b": {"d": [ ], "c": "é"}, "a": 1 }"#.as_bytes(),
            true,
        ),
        ("application/merge-patch+JSON", br#"{"a":1,"b":2}"#, br#"{"b":2,"a":1}"#, true),
        (json, b"[123456789012345678901234567890]", b"[123456789012345678901234567891]", false),
        (json, b"", b"", true),
        (json, b"", b" ", false),
        (json, b"{not json", b"{not json", true),
        (json, b"{not json", b"{not  json", false),
        ("text/plain", br#"{"a":1}"#, br#"{"a": 1}"#, false),
        ("application/octet-stream", b"\0\xff\xfe", b"\0\xff\xfe", true),
        ("application/octet-stream", b"\0\xff\xfe", b"\0\xff\xfd", false),
    ];
    for (index, (media_type, first, second, same)) in cases.into_iter().enumerate() {
        let call =
            |body| pay(&key(index)).header("content-type", media_type).body(body).answer(|run| run.body);
        assert_eq!(
            app.send(call(first)).await.body.unwrap(),
            first,
            "the handler gets the bytes that were sent"
        );
        assert_eq!(app.send(call(second)).await.status, if same { 200 } else { 409 }, "case {index}");
    }
    assert_eq!(fleet.runs(), cases.len());
}

#[tokio::test]
async fn a_long_body_is_compared_alike_however_often_it_comes() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let text = "x".repeat(5000);
    let call = |start: &str| pay(KEY).body(format!(r#"{{{start},"text":"{text}"}}"#));
    app.send(call(r#""a":1,"b":2"#)).await.is(Ran, 1);
    for (start, status) in [(r#""a":1,"b":2"#, 201), (r#""a":1,"b":3"#, 409), (r#""b":2,"a":1"#, 201)] {
        for _ in 0..3 {
            assert_eq!(app.send(call(start)).await.status, status, "{start}");
        }
    }
    let elsewhere = call(r#""b":2,"a":1"#).to(Method::POST, "/orders/1");
    app.send(elsewhere).await.is_refused(Refusal::KeyReused, 409);
}

#[tokio::test]
async fn without_a_key_the_request_itself_is_the_key() {
    let fleet = Fleet::start().await;
    let calls = || {
        let methods = [Method::PUT, Method::PATCH, Method::DELETE].map(|method| keyless().to(method, "/pay"));
        let uris = ["/pay", "/pay?a", "/orders/1", "/orders/2"].map(|uri| keyless().to(Method::POST, uri));
        (1..).zip(methods.into_iter().chain(uris).chain([keyless().body("[]")]))
    };
    for outcome in [Ran, Replayed] {
        let instance = fleet.instance();
        for (run, call) in calls() {
            instance.send(call).await.is(outcome, run);
        }
    }
}

#[tokio::test]
async fn reads_never_touch_the_layer() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    for method in [Method::GET, Method::HEAD, Method::OPTIONS] {
        for key in [KEY, KEY, "not a key"] {
            let reply = app.send(pay(key).anonymous().to(method.clone(), "/pay")).await;
            assert_eq!((reply.status, reply.outcome), (201, None));
        }
    }
    assert_eq!((fleet.runs(), fleet.redis_keys().await), (9, vec![]));
}

#[tokio::test]
async fn a_request_over_the_limit_or_cut_short_does_not_run() {
    let fleet = Fleet::start().await;
    let app = fleet.instance();
    let endless = stream::repeat_with(|| Ok::<_, io::Error>(Bytes::from_static(&[0; 4096])));
    for body in [Body::from(vec![0; (1 << 20) + 1]), Body::from_stream(endless)] {
        app.send(pay(KEY).body(body)).await.is_refused(Refusal::RequestTooLarge, 413);
    }
    let broken = Body::from_stream(stream::iter([Ok("{"), Err(io::Error::other("reset"))]));
    app.send(pay(KEY).body(broken)).await.is_refused(Refusal::UnreadableBody, 400);
    app.send(pay(KEY).body(vec![0; 1 << 20])).await.is(Ran, 1);

    let strict = fleet.instance_with(patient().max_request_bytes(1));
    strict.send(keyless()).await.is_refused(Refusal::RequestTooLarge, 413);
}
