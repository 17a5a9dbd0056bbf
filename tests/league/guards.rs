//! What every request passes through: origins, headers and limits.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

const OTHER_SITE: &str = "https://other.example";

/// Sends `request` as it is, and returns all that comes back before the app hangs up.
async fn raw(app: &TestApp, request: &str) -> String {
    let mut connection = TcpStream::connect(app.url().replace("http://", "")).await.unwrap();
    // The app may hang up on a request that it has not read to the end.
    connection.write_all(request.as_bytes()).await.ok();
    let mut reply = vec![];
    tokio::time::timeout(Duration::from_secs(60), connection.read_to_end(&mut reply)).await.unwrap().ok();
    String::from_utf8(reply).unwrap()
}

fn preflight(player: &Player, origin: &str) -> Call {
    player
        .call("OPTIONS", "/api/transfers")
        .header("origin", origin)
        .header("access-control-request-method", "POST")
}

#[tokio::test]
async fn a_write_from_another_site_is_refused() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let bonus = ada.call("POST", "/api/daily-bonus");

    for call in [&bonus, &ada.log_in("Ada", PASSWORD), &ada.form("/api/auth/logout", &[])] {
        for (name, value) in [
            ("origin", OTHER_SITE),
            ("origin", "null"),
            ("origin", "http://127.0.0.1:1"),
            ("sec-fetch-site", "cross-site"),
            ("sec-fetch-site", "same-site"),
        ] {
            call.clone().header(name, value).await.refused(403, "cross_site");
        }
    }
    assert_eq!(ada.balance().await, 0);
    bonus.header("origin", &app.url()).await.ok();
    assert_eq!(preflight(&ada, OTHER_SITE).await.header("access-control-allow-origin"), "");
}

#[tokio::test]
async fn a_listed_origin_may_call_the_api() {
    let app =
        TestApp::with().env("CORS_ORIGINS", &format!("{OTHER_SITE}/, http://localhost:5173")).start().await;
    let ada = app.player("Ada").await;

    let allowed = preflight(&app.visitor(), OTHER_SITE).await;
    assert_eq!(allowed.header("access-control-allow-origin"), OTHER_SITE);
    for header in ["idempotency-key", "x-idempotency-key", "x-request-id", "authorization"] {
        assert!(
            allowed.header("access-control-allow-headers").split(',').any(|name| name == header),
            "{header}"
        );
    }
    let bonus = ada.call("POST", "/api/daily-bonus").header("sec-fetch-site", "cross-site");
    let paid = bonus.clone().header("origin", OTHER_SITE).await;
    assert!(
        paid.status == 200 && paid.header("access-control-expose-headers").contains("idempotent-replayed")
    );

    let replayed = bonus.clone().header("origin", "http://localhost:5173").await;
    assert_eq!(replayed.header("access-control-allow-origin"), "http://localhost:5173");
    bonus.header("origin", "https://third.example").await.refused(403, "cross_site");
}

#[tokio::test]
async fn cookies_are_secure_only_when_https_can_be_believed() {
    for (setting, value, forwarded, secure) in [
        ("PUBLIC_URL", "https://league.example", "http", true),
        ("TRUSTED_PROXIES", "10.0.0.1, 127.0.0.0/8", "https", true),
        ("TRUSTED_PROXIES", "127.0.0.1", "http", false),
        ("TRUSTED_PROXIES", "10.0.0.0/8", "https", false),
    ] {
        let app = TestApp::with().env(setting, value).start().await;
        app.player("Ada").await;
        let reply = app.visitor().log_in("Ada", PASSWORD).header("x-forwarded-proto", forwarded).await;

        assert_eq!(
            reply.cookies().iter().map(|cookie| cookie.contains("; Secure")).collect::<Vec<_>>(),
            [secure; 3]
        );
        assert_eq!(reply.headers.contains_key("strict-transport-security"), secure, "{value}");
    }
}

#[tokio::test]
async fn every_response_is_guarded_and_a_page_runs_only_its_own_scripts() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;

    for path in ["/play", "/", "/nowhere", "/api/me", "/api/nowhere", "/healthz"] {
        let reply = ada.get(path).await;
        let headers = ["cache-control", "x-content-type-options", "x-frame-options", "referrer-policy"];
        assert_eq!(
            headers.map(|name| reply.header(name)),
            ["no-store", "nosniff", "DENY", "same-origin"],
            "{path}"
        );
        assert!(reply.header("content-security-policy").starts_with("default-src 'none'"), "{path}");
        assert_eq!(reply.header("x-request-id").len(), 36, "{path}");
    }

    let mut nonces = vec![];
    for page in all([ada.get("/play"), ada.get("/play"), ada.get("/nowhere")]).await {
        let policy = page.header("content-security-policy");
        assert!(!policy.contains("'unsafe-"), "{policy}");
        let nonce = policy.split("'nonce-").nth(1).unwrap().split('\'').next().unwrap().to_owned();
        assert_eq!(
            page.body.matches("<script").count(),
            page.body
                .split("<script")
                .skip(1)
                .filter(|rest| rest.split('>').next().unwrap().contains(&nonce))
                .count()
        );
        assert!(!nonces.contains(&nonce));
        nonces.push(nonce);
    }
}

#[tokio::test]
async fn only_safari_15_may_run_eval_which_its_wasm_needs() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;
    let mac = "(Macintosh; Intel Mac OS X 10_15_7)";
    let webkit = "AppleWebKit/605.1.15 (KHTML, like Gecko)";

    for (browser, keyword) in [
        (format!("{mac} {webkit} Version/15.6.1 Safari/605.1.15"), "'unsafe-eval'"),
        (format!("(iPad; CPU OS 15_8 like Mac OS X) {webkit} CriOS/125.0 Mobile/15E148"), "'unsafe-eval'"),
        (
            format!("(iPad; CPU OS 16_7 like Mac OS X) {webkit} Version/16.6 Mobile/15E148"),
            "'wasm-unsafe-eval'",
        ),
        (format!("{mac} {webkit} Version/18.5 Safari/605.1.15"), "'wasm-unsafe-eval'"),
        (format!("{mac} AppleWebKit/537.36 Chrome/150.0.0.0 Safari/537.36"), "'wasm-unsafe-eval'"),
    ] {
        let page = ada.get("/play").header("user-agent", &format!("Mozilla/5.0 {browser}")).await;
        let words = page.header("content-security-policy").split([' ', ';']);
        assert_eq!(words.filter(|word| word.contains("unsafe")).collect::<Vec<_>>(), [keyword], "{browser}");
    }
}

#[tokio::test]
async fn what_the_api_cannot_read_is_refused_in_its_own_shape() {
    let app = TestApp::start().await;
    let ada = app.player("Ada").await;

    for body in ["{", "[]", "{\"display_name\":1}", "{\"display_name\":\"A\"} and more", &"[".repeat(10_000)]
    {
        ada.call("PUT", "/api/me").body("application/json", body).await.refused(400, "bad_request");
    }
    for path in ["/api/nowhere", "/api/puzzles/a:b", "/api/puzzles/%ff"] {
        ada.get(path).await.refused(404, "not_found");
    }
}

#[tokio::test]
async fn a_request_past_a_size_limit_is_refused_before_it_has_arrived() {
    let app = TestApp::start().await;
    let head = "POST /api/auth/login HTTP/1.1\r\nhost: league\r\nconnection: close\r\n";

    let declared = raw(&app, &format!("{head}content-length: 1048577\r\n\r\n")).await;
    assert!(declared.starts_with("HTTP/1.1 413") && declared.contains("too_large"), "{declared}");
    let chunked =
        raw(&app, &format!("{head}transfer-encoding: chunked\r\n\r\n100001\r\n{}", "a".repeat(0x10_0001)))
            .await;
    assert!(chunked.starts_with("HTTP/1.1 413"), "{chunked}");
    let headers = raw(&app, &format!("{head}padding: {}", "a".repeat(64 << 10))).await;
    assert!(headers.starts_with("HTTP/1.1 431"), "{headers}");

    let padding = " ".repeat((1 << 20) - 30);
    let at_the_limit = format!("{{\"name\":\"Ada\",\"password\":\"ab\"}}{padding}");
    app.visitor().log_in("", "").body("application/json", at_the_limit).await.refused(401, "wrong_password");
}

#[tokio::test]
async fn a_slow_client_is_let_go_and_holds_nobody_up() {
    let app = TestApp::start().await;
    let head = "POST /api/auth/login HTTP/1.1\r\nhost: league\r\ncontent-length: 9\r\n";
    let half_a_body = format!("{head}\r\n{{");

    let (silent, slow_head, slow_body, _) =
        tokio::join!(raw(&app, ""), raw(&app, head), raw(&app, &half_a_body), app.player("Ada"));

    assert_eq!([silent, slow_head], ["", ""]);
    assert!(slow_body.starts_with("HTTP/1.1 408"), "{slow_body}");
}
