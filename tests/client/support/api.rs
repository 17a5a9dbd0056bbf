//! A model of the server: one session, a dedup layer, and orders that nothing else protects.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::json;
use solveonce::client::{Request, Response, SessionInfo};
use tokio::time::Instant;

const IDLE: Duration = Duration::from_secs(600);

pub struct FakeApi {
    pub user: String,
    pub session: String,
    pub deadline: Instant,
    pub is_revoked: bool,
    pub is_token_expired: bool,
    pub refreshes: u32,
    /// The body of each order that ran.
    pub orders: Vec<String>,
    pub stored: HashMap<String, Response>,
}

pub fn error(status: u16, code: &str, message: &str) -> Response {
    Response::new(status, json!({"code": code, "message": message}).to_string())
}

pub fn expired() -> Response {
    error(401, "session_expired", "Session expired")
}

impl Default for FakeApi {
    fn default() -> Self {
        Self {
            user: "ada".into(),
            session: "first".into(),
            deadline: Instant::now() + IDLE,
            is_revoked: false,
            is_token_expired: false,
            refreshes: 0,
            orders: Vec::new(),
            stored: HashMap::new(),
        }
    }
}

impl FakeApi {
    pub fn info(&self) -> SessionInfo {
        let expires_in = self.deadline.saturating_duration_since(Instant::now()).as_secs();
        SessionInfo { id: self.session.clone(), expires_in, warning_secs: 120, ended_cookie: "ended".into() }
    }

    pub fn sign_in(&mut self, user: &str) {
        (self.user, self.session) = (user.into(), format!("{}+", self.session));
        (self.is_revoked, self.is_token_expired, self.deadline) = (false, false, Instant::now() + IDLE);
    }

    pub fn answer(&mut self, request: &Request) -> Response {
        let mut response = self.authenticate(request).unwrap_or_else(|| {
            if request.headers.get("x-background").is_none() {
                self.deadline = Instant::now() + IDLE;
            }
            let response = self.route(request);
            super::with_header(response, "x-session-expires-in", &self.info().expires_in.to_string())
        });
        response.headers.set("x-request-id", request.headers.get("x-request-id").unwrap());
        response
    }

    fn authenticate(&mut self, request: &Request) -> Option<Response> {
        if request.url == "/api/auth/logout" {
            self.is_revoked = true;
            return Some(Response::new(204, ""));
        }
        let needs_refresh = self.is_token_expired && request.url != "/api/auth/refresh";
        if self.is_revoked || self.deadline <= Instant::now() || needs_refresh {
            return Some(expired());
        }
        let is_other = request.headers.get("x-expected-user").is_some_and(|user| user != self.user);
        is_other.then(|| error(401, "wrong_account", "This is for someone else."))
    }

    fn route(&mut self, request: &Request) -> Response {
        let body = match (request.url.as_str(), request.url.strip_prefix("/api/requests/")) {
            ("/api/orders", _) => return self.order(request),
            ("/api/auth/session", _) => json!(self.info()),
            ("/api/auth/refresh", _) => {
                (self.is_token_expired, self.refreshes) = (false, self.refreshes + 1);
                json!({"token": format!("token-{}", self.refreshes)})
            }
            (_, Some(key)) => self.stored.get(key).map_or(json!({"state": "unknown"}), |stored| {
                let response = json!({"status": stored.status, "headers": [], "body": stored.body});
                json!({"state": "completed", "response": response})
            }),
            _ => json!({"count": 7}),
        };
        Response::new(200, body.to_string())
    }

    fn order(&mut self, request: &Request) -> Response {
        let run = || {
            let body = request.body.clone().unwrap();
            if body.contains("unicorn") {
                return error(422, "out_of_stock", "There are none.");
            }
            self.orders.push(body);
            let sequence = self.orders.len();
            Response::new(
                200,
                json!({"receipt": {"id": format!("r{sequence}"), "sequence": sequence}}).to_string(),
            )
        };
        self.stored.entry(request.headers.get("idempotency-key").unwrap().into()).or_insert_with(run).clone()
    }
}
