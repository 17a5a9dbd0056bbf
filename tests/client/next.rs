//! `?next=` stays on this site.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solveonce::client::{Storage, safe_next, sign_in_url};

use crate::support::Device;

#[test]
fn a_path_on_this_site_is_kept_as_it_is() {
    for path in ["/", "/play", "/a/b.c/", "/history?from=a//b&x=\\#end", "/Zo%C3%AB", "/a%20b"] {
        assert_eq!(safe_next(path).as_deref(), Some(path));
    }
}

#[test]
fn anything_else_is_refused() {
    let long = "/a".repeat(2000);
    let elsewhere =
        ["//host", "/\\host", "/\t/host", "/%09/host", "/.//host", "/a/..//host", "/%2e%2e/a", "/%2Fhost"];
    let no_path = ["", "play", "javascript:alert(1)", "https://host", " /play", "?a", "%2Fplay"];
    for text in elsewhere.into_iter().chain(no_path).chain(["/a\r\nSet-Cookie: b", "/%5Chost", "/é", &long])
    {
        assert_eq!(safe_next(text), None, "{text}");
        assert_eq!(sign_in_url("/", text), "/");
    }
}

#[test]
fn the_sign_in_page_is_no_place_to_return_to() {
    assert_eq!(sign_in_url("/login", "/login?next=%2Fplay"), "/login");
}

#[tokio::test(start_paused = true)]
async fn a_stored_way_back_is_checked_too() {
    let device = Device::new();
    device.local.set("redirect_after_auth", "//host").unwrap();
    assert_eq!(device.open().session.take_post_auth_redirect(), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_url_parser_finds_no_way_off_the_site(text in r"/(/|\\|\.|\.\.|%2e|%2f|%09|\t|\n| |@|:|\?|#|host){0,6}") {
        if let Some(next) = safe_next(&text) {
            let url = reqwest::Url::parse("https://league.example/").unwrap().join(&next).unwrap();
            prop_assert_eq!(url.host_str(), Some("league.example"));
            prop_assert!(!url.path().starts_with("//"));
            prop_assert!(http::HeaderValue::from_str(&next).is_ok());
        }
    }
}
