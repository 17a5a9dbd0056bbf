//! Who may register.

use crate::support::*;

fn register(app: &TestApp, name: &str, code: &str) -> Call {
    app.visitor().post("/api/auth/register", json!({ "name": name, "password": PASSWORD, "join_code": code }))
}

async fn invitation_code(host: &Player) -> String {
    let league = host.read("/api/host/league").await;
    assert!(text(&league["invitation"]).ends_with(&format!("/?code={}", text(&league["join_code"]))));
    text(&league["join_code"]).into()
}

#[tokio::test]
async fn until_the_host_chooses_only_a_browser_on_the_server_needs_no_invitation() {
    let app = TestApp::start().await;
    register(&app, "Ada", "").await.ok();
    let forwarded = |code| register(&app, "Bob", code).header("x-forwarded-for", "192.0.2.1");
    forwarded("").await.refused(422, "wrong_join_code");
    forwarded(&invitation_code(&app.host().await).await).await.ok();

    for (setting, value) in [("PUBLIC_URL", "https://league.example"), ("TRUSTED_PROXIES", "127.0.0.1")] {
        let app = TestApp::with().env(setting, value).start().await;
        register(&app, "Ada", "").await.refused(422, "wrong_join_code");
    }
}

#[tokio::test]
async fn the_host_chooses_anyone_by_invitation_or_nobody() {
    let app = TestApp::with().env("PUBLIC_URL", "https://league.example").start().await;
    let host = app.host().await;
    let first_code = invitation_code(&host).await;
    let choose = |who: &str, code: &str| {
        host.post("/api/auth/join-code", json!({ "code": code, "registration": who }))
    };

    choose("nobody", &first_code).await.ok();
    register(&app, "Ada", &first_code).await.refused(403, "registration_closed");
    app.sign_in("Host").await;

    choose("anyone", &first_code).await.ok();
    register(&app, "Ada", "").await.ok();

    choose("invitation", "").await.ok();
    register(&app, "Bob", &first_code).await.refused(422, "wrong_join_code");
    register(&app, "Bob", &invitation_code(&host).await).await.ok();
}

#[tokio::test]
async fn the_link_to_the_host_role_is_an_invitation_until_it_is_used() {
    let app = TestApp::with().env("PUBLIC_URL", "https://league.example").start().await;
    let printed = app.stdout();
    let link = printed[printed.find("/host?token=").unwrap()..].lines().next().unwrap();
    let code_from = async |link: &str| {
        app.visitor().get(link).await.redirect().split_once("&code=").map(|(_, code)| code.to_owned())
    };

    assert_eq!(code_from("/host?token=guessed").await, None);
    register(&app, "Ada", &code_from(link).await.unwrap()).await.ok();
    app.run(&["make-host", "Ada"]).await.ok();
    assert_eq!(code_from(link).await, None);
}
