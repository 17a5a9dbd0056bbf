//! Names that read the same are the same name.

use crate::support::*;

fn register(app: &TestApp, name: &str) -> Call {
    app.visitor().post("/api/auth/register", json!({ "name": name, "password": PASSWORD }))
}

#[tokio::test]
async fn a_look_alike_cannot_be_registered_and_finds_the_one_player() {
    let app = TestApp::start().await;
    let (host, obrien, ada) = tokio::join!(app.host(), app.player("O'Brien"), app.player("Ada"));

    for twin in ["O’Brien", "\u{410}da", "ad\u{430}", "Ada\u{2800}"] {
        register(&app, twin).await.refused(422, "name_taken");
    }
    register(&app, "\u{2800}").await.refused(422, "invalid_name");
    host.moderate(&ada, json!({ "name": "O’Brien" })).await.refused(422, "name_taken");
    assert_eq!(app.sign_in("O’Brien").await.id, obrien.id);
    host.moderate(&obrien, json!({ "name": "O’Brien" })).await.ok();
    app.run(&["check"]).await.ok();
}
