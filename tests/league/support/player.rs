//! A browser's cookies, and the things that a player does.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use http::HeaderMap;
use serde_json::{Value, json};
use solveonce::puzzle::Generated;

use super::app::{self, Addresses};
use super::{Call, PATIENCE, TestApp, text};

/// Every player's password.
pub const PASSWORD: &str = "correct horse";

/// One browser. Its clones share its cookies.
#[derive(Clone)]
pub struct Player {
    /// Empty for a visitor, as is the name.
    pub id: String,
    pub name: String,
    pub(super) http: reqwest::Client,
    cookies: Arc<Mutex<BTreeMap<String, String>>>,
    addresses: Addresses,
    pub(super) instance: usize,
    redis_url: String,
}

impl Player {
    pub(super) fn visitor(app: &TestApp) -> Self {
        let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        Self {
            id: String::new(),
            name: String::new(),
            http: http.timeout(PATIENCE).build().unwrap(),
            cookies: Arc::default(),
            addresses: app.addresses.clone(),
            instance: 0,
            redis_url: app.redis_url(),
        }
    }

    pub(super) async fn enter(self, path: &str, name: &str) -> Self {
        let mut credentials = json!({ "name": name, "password": PASSWORD });
        let mut reply = self.post(path, credentials.clone()).await;
        if reply.json()["code"] == "wrong_join_code" {
            let code: String = app::query(&self.redis_url, &["HGET", "solveonce:league", "join_code"]).await;
            credentials["join_code"] = code.into();
            reply = self.post(path, credentials).await;
        }
        let user = &reply.ok()["user"];
        Self { id: text(&user["id"]).into(), name: text(&user["name"]).into(), ..self }
    }

    /// The same browser, talking to another instance.
    pub fn on(&self, instance: usize) -> Self {
        Self { instance, ..self.clone() }
    }

    pub(super) fn address(&self) -> Option<String> {
        self.addresses.lock().unwrap()[self.instance].clone()
    }

    pub fn call(&self, method: &str, path: &str) -> Call {
        Call::new(self, method, path)
    }

    pub fn get(&self, path: &str) -> Call {
        self.call("GET", path)
    }

    pub fn post(&self, path: &str, body: Value) -> Call {
        self.call("POST", path).json(body)
    }

    pub fn put(&self, path: &str, body: Value) -> Call {
        self.call("PUT", path).json(body)
    }

    pub fn form(&self, path: &str, fields: &[(&str, &str)]) -> Call {
        let body = serde_urlencoded::to_string(fields).unwrap();
        self.call("POST", path).body("application/x-www-form-urlencoded", body)
    }

    pub fn log_in(&self, name: &str, password: &str) -> Call {
        self.post("/api/auth/login", json!({ "name": name, "password": password }))
    }

    /// Reads `path`, which must succeed.
    pub async fn read(&self, path: &str) -> Value {
        self.get(path).await.ok()
    }

    pub async fn balance(&self) -> i64 {
        self.read("/api/me").await["balance"].as_i64().unwrap()
    }

    /// The open easy Binary.
    pub async fn next_puzzle(&self) -> Value {
        self.read("/api/puzzles/next?kind=binary&difficulty=easy").await
    }

    /// Looks a puzzle's solution up in Redis.
    pub async fn solution(&self, puzzle: &Value) -> String {
        let id = text(&puzzle["id"]);
        let read = async |key: &str| app::query::<Option<String>>(&self.redis_url, &["HGET", key, id]).await;
        let packed = match read("solveonce:shared-puzzles").await {
            Some(shared) => shared,
            None => {
                let record = read(&format!("solveonce:plays:{}", self.id)).await.unwrap();
                text(&serde_json::from_str::<Value>(&record).unwrap()["puzzle"]).into()
            }
        };
        Generated::unpack(&packed).unwrap().solution
    }

    pub fn submit(&self, puzzle: &Value, answer: &str) -> Call {
        self.post(&format!("/api/puzzles/{}/submissions", text(&puzzle["id"])), json!({ "answer": answer }))
    }

    /// Solves a puzzle, and returns its reward.
    pub async fn solve(&self, puzzle: &Value) -> Value {
        self.submit(puzzle, &self.solution(puzzle).await).await.ok()["reward"].clone()
    }

    /// Solves an easy Binary, and returns its reward of ten points.
    pub async fn earn_reward(&self) -> Value {
        self.solve(&self.next_puzzle().await).await
    }

    pub fn claim(&self, reward: &Value) -> Call {
        self.call("POST", &format!("/api/rewards/{}/claim", text(&reward["id"])))
    }

    /// Earns ten points and claims them.
    pub async fn earn_points(&self) -> Value {
        self.claim(&self.earn_reward().await).await.ok()
    }

    /// A gift, with a new key.
    pub fn give(&self, to: &str, amount: impl Into<Value>) -> Call {
        self.post("/api/transfers", json!({ "to": to, "amount": amount.into() })).new_key()
    }

    pub fn befriend(&self, other: &Self) -> Call {
        self.post("/api/friends/requests", json!({ "to": other.name }))
    }

    /// A host's correction, with a new key.
    pub fn correct(&self, player: &Self, points: i64) -> Call {
        let path = format!("/api/host/players/{}/corrections", player.id);
        self.post(&path, json!({ "points": points, "reason": "A prize" })).new_key()
    }

    /// A host's change to a player.
    pub fn moderate(&self, player: &Self, change: Value) -> Call {
        self.call("PATCH", &format!("/api/host/players/{}", player.id)).json(change)
    }

    /// Has a host change one of the league's settings.
    pub async fn set_league(&self, setting: &str, value: impl Into<Value>) {
        let mut settings = self.read("/api/host/league").await["settings"].take();
        settings[setting] = value.into();
        self.put("/api/host/league", settings).await.ok();
    }

    /// The value of the cookie whose name ends in `purpose`.
    pub fn cookie(&self, purpose: &str) -> Option<String> {
        let cookies = self.cookies.lock().unwrap();
        cookies.iter().find(|(name, _)| name.ends_with(purpose)).map(|(_, value)| value.clone())
    }

    pub fn set_cookie(&self, name: &str, value: &str) {
        self.cookies.lock().unwrap().insert(name.into(), value.into());
    }

    pub fn cookie_header(&self) -> String {
        let cookies = self.cookies.lock().unwrap();
        cookies.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    pub(super) fn keep_cookies(&self, response: &HeaderMap) {
        let mut cookies = self.cookies.lock().unwrap();
        for line in response.get_all("set-cookie") {
            let (name, value) = line.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            cookies.insert(name.into(), value.into());
        }
        cookies.retain(|_, value| !value.is_empty());
    }
}
