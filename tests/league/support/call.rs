//! One request, and its reply.

use std::pin::Pin;

use http::{HeaderMap, HeaderName, Method};
use serde_json::Value;

use super::{Player, new_key, until};

/// A request. Awaiting it sends it.
#[derive(Clone)]
pub struct Call {
    from: Player,
    method: Method,
    path: String,
    headers: HeaderMap,
    body: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Call {
    pub(super) fn new(from: &Player, method: &str, path: &str) -> Self {
        let (method, path) = (method.parse().unwrap(), path.to_owned());
        Self { from: from.clone(), method, path, headers: HeaderMap::new(), body: String::new() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.parse::<HeaderName>().unwrap(), value.parse().unwrap());
        self
    }

    pub fn body(self, media_type: &str, body: impl Into<String>) -> Self {
        Self { body: body.into(), ..self.header("content-type", media_type) }
    }

    pub fn json(self, body: Value) -> Self {
        self.body("application/json", body.to_string())
    }

    pub fn key(self, key: &str) -> Self {
        self.header("idempotency-key", key)
    }

    pub fn new_key(self) -> Self {
        self.key(&new_key())
    }

    /// A copy of this request, for another instance.
    pub fn on(&self, instance: usize) -> Self {
        self.from(&self.from.on(instance))
    }

    /// A copy of this request, for another browser to send.
    pub fn from(&self, player: &Player) -> Self {
        Self { from: player.clone(), ..self.clone() }
    }

    /// Sends it again and again, to each of `instances` in turn, until one says how it ended.
    pub async fn settle(self, instances: usize) -> Reply {
        let (mut instance, mut reply) = (self.from.instance, None);
        until(&format!("{} is answered", self.path), async || {
            reply = self.on(instance).attempt().await.filter(|reply| reply.status != 503);
            instance = (instance + 1) % instances;
            reply.is_some()
        })
        .await;
        reply.unwrap()
    }

    /// Sends it, and returns as soon as the headers arrive. `None` if they do not.
    pub async fn open(self) -> Option<reqwest::Response> {
        let Self { from, method, path, mut headers, body } = self;
        headers.entry("cookie").or_insert(from.cookie_header().parse().unwrap());
        let request = from.http.request(method, from.address()? + &path).headers(headers).body(body);
        let response = request.send().await.ok()?;
        from.keep_cookies(response.headers());
        Some(response)
    }

    /// Sends it. `None` if no whole reply arrives.
    pub async fn attempt(self) -> Option<Reply> {
        let response = self.open().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let is_endless =
            headers.get("content-type").is_some_and(|media_type| media_type == "text/event-stream");
        let body = if is_endless { Default::default() } else { response.bytes().await.ok()? };
        Some(Reply { status, headers, body: String::from_utf8_lossy(&body).into() })
    }
}

impl IntoFuture for Call {
    type Output = Reply;
    type IntoFuture = Pin<Box<dyn Future<Output = Reply> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        let request = format!("{} {}", self.method, self.path);
        Box::pin(async move { self.attempt().await.unwrap_or_else(|| panic!("no reply to {request}")) })
    }
}

impl Reply {
    /// The body, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    /// Asserts success, and returns the body.
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.body);
        self.json()
    }

    /// Asserts that it is the API's error `code`.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) {
        assert_eq!((self.status, self.json()["code"].as_str()), (status, Some(code)), "{}", self.body);
        assert!(self.json()["message"].is_string(), "{}", self.body);
    }

    /// Asserts a 303, and returns where it leads.
    #[track_caller]
    pub fn redirect(&self) -> &str {
        assert_eq!(self.status, 303, "{}", self.body);
        self.header("location")
    }

    /// A header's value, which is empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The `Set-Cookie` lines.
    pub fn cookies(&self) -> Vec<String> {
        self.headers.get_all("set-cookie").iter().map(|line| line.to_str().unwrap().to_owned()).collect()
    }

    /// Whether the dedup layer answered in the handler's place.
    pub fn replayed(&self) -> bool {
        self.header("idempotent-replayed") == "true"
    }
}
