//! The API's description.

use crate::support::*;

#[tokio::test]
async fn it_gives_each_writes_key_and_window_and_its_types() {
    let app = TestApp::start().await;
    let document = app.visitor().read("/api/openapi.json").await;
    let resolve = |content: &Value| {
        let reference = text(&content["content"]["application/json"]["schema"]["$ref"]);
        document.pointer(&reference[1..]).unwrap()
    };

    for (path, window, is_required) in
        [("/api/transfers", 86_400, true), ("/api/rewards/{id}/claim", 600, false)]
    {
        let operation = &document["paths"][path]["post"];
        let key = operation["parameters"].as_array().unwrap().last().unwrap();
        assert_eq!((&key["name"], &key["required"]), (&json!("Idempotency-Key"), &json!(is_required)));
        assert_eq!(operation["x-dedup-window-seconds"], window);
    }
    let login = &document["paths"]["/api/auth/login"]["post"];
    assert_eq!(login["security"], json!([]));
    assert_eq!(resolve(&login["requestBody"])["required"], json!(["name", "password"]));
    assert_eq!(resolve(&login["responses"]["200"])["required"], json!(["token", "user"]));
    assert_eq!(resolve(&login["responses"]["default"])["required"], json!(["code", "message"]));
}
