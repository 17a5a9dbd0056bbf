//! Instances of one small service, and the calls that tests make to them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Extension, Router};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use http_body_util::BodyExt;
use solveonce::dedup::{Dedup, DedupLayer, Options, Outcome, Refusal, RequestKey};
use solveonce::protocol::RequestRecord;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tower::ServiceExt;

use crate::proxy::Proxy;
use crate::redis_server::Redis;

pub const KEY: &str = "8e03978e-40d5-43e8-bc93-6894a57f9324";
/// Longer than anything takes, even on a busy machine.
pub const TIMEOUT: Duration = Duration::from_secs(30);

/// Options under which nothing times out unless a test makes it.
pub fn patient() -> Options {
    Options::default().lease(20 * TIMEOUT).wait(TIMEOUT).redis_timeout(TIMEOUT)
}

pub fn key(number: usize) -> String {
    format!("pay_1767225600000_{number}")
}

#[track_caller]
pub fn eventually(mut condition: impl AsyncFnMut() -> bool) -> impl Future<Output = ()> {
    let place = std::panic::Location::caller();
    async move {
        let started = Instant::now();
        while !condition().await {
            assert!(started.elapsed() < TIMEOUT, "the condition at {place} never held");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

/// A Redis, and a count of the handler's runs on all instances.
pub struct Fleet {
    pub redis: Redis,
    runs: Arc<AtomicUsize>,
}

impl Fleet {
    pub async fn start() -> Self {
        Self::on(Redis::start().await)
    }

    pub fn on(redis: Redis) -> Self {
        Self { redis, runs: Arc::default() }
    }

    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::SeqCst)
    }

    pub fn instance(&self) -> Instance {
        self.instance_with(patient())
    }

    pub fn instance_with(&self, options: Options) -> Instance {
        self.instance_at(&self.redis.url(), options)
    }

    pub fn instance_at(&self, url: &str, options: Options) -> Instance {
        let dedup = Dedup::with_options(url, options).unwrap();
        let user =
            |request: &http::request::Parts| Some(request.headers.get("x-user")?.to_str().ok()?.into());
        Instance { layer: dedup.layer(user), dedup, runs: self.runs.clone() }
    }

    /// A connected instance whose way to Redis can be broken.
    pub async fn proxied(&self, options: Options) -> (Instance, Proxy) {
        let proxy = Proxy::start(self.redis.port()).await;
        let instance = self.instance_at(&proxy.redis_url(), options);
        instance.connected().await;
        (instance, proxy)
    }

    pub async fn redis_keys(&self) -> Vec<String> {
        self.redis.query(&["KEYS", "*"]).await
    }
}

#[derive(Clone)]
pub struct Instance {
    pub dedup: Dedup,
    pub layer: DedupLayer,
    runs: Arc<AtomicUsize>,
}

impl Instance {
    pub fn configured(self, configure: impl FnOnce(DedupLayer) -> DedupLayer) -> Self {
        Self { layer: configure(self.layer), ..self }
    }

    /// The routes, with no layer. They answer `run {n}`, or what the call scripts.
    pub fn routes(&self) -> Router {
        let runs = self.runs.clone();
        let handler = any(async move |script: Extension<Script>, key: Option<RequestKey>, body: Body| {
            let run = runs.fetch_add(1, Ordering::SeqCst) + 1;
            script.0.play(run, key, body).await
        });
        Router::new().route("/pay", handler.clone()).route("/orders/{id}", handler)
    }

    /// Starts the call at once. Dropping or awaiting the result does not affect it.
    pub fn send(&self, call: Call) -> Pending {
        call.send_to(self.routes().layer(self.layer.clone()))
    }

    /// Starts the call, and returns once its handler is running. It runs until it is finished.
    pub async fn begin(&self, mut call: Call) -> Running {
        let (step, mut steps) = watch::channel(Step::Sent);
        call.script.step = Some(step.clone());
        let pending = self.send(call);
        let started = tokio::time::timeout(TIMEOUT, steps.wait_for(|step| *step == Step::Started));
        started.await.expect("the handler did not start").unwrap();
        Running { pending, step }
    }

    /// Starts a duplicate, and returns once it has heard what Redis holds.
    pub async fn queue(&self, call: Call) -> Pending {
        let pending = self.send(call);
        self.catch_up().await;
        pending
    }

    /// Returns once the commands of earlier tasks have been answered and acted on.
    pub async fn catch_up(&self) {
        for _ in 0..2 {
            self.look_up("none").await;
        }
    }

    pub async fn look_up(&self, key: &str) -> RequestRecord {
        self.dedup.look_up("ada", key).await
    }

    pub async fn connected(&self) {
        eventually(async || self.dedup.is_connected()).await;
    }

    pub async fn drain(&self) {
        self.dedup.drain(TIMEOUT).await.unwrap();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Sent,
    Started,
    Finish,
}

/// What the handler does. It travels in an extension, so it is no part of the request's identity.
#[derive(Clone)]
struct Script {
    step: Option<watch::Sender<Step>>,
    answer: Arc<dyn Fn(Run) -> Response + Send + Sync>,
}

/// What the handler was given.
pub struct Run {
    pub number: usize,
    pub key: Option<RequestKey>,
    pub body: Bytes,
}

impl Script {
    async fn play(self, number: usize, key: Option<RequestKey>, body: Body) -> Response {
        let body = body.collect().await.unwrap().to_bytes();
        if let Some(step) = self.step {
            step.send_replace(Step::Started);
            step.subscribe().wait_for(|step| *step == Step::Finish).await.unwrap();
        }
        (self.answer)(Run { number, key, body })
    }
}

pub struct Call {
    request: Request,
    script: Script,
}

/// `POST /pay` by Ada, with no key.
pub fn keyless() -> Call {
    let request = Request::post("/pay").header("x-user", "ada").body(Body::from("{}")).unwrap();
    let script = Script { step: None, answer: Arc::new(|_| ().into_response()) };
    Call { request, script }.answered_with(201)
}

pub fn pay(key: &str) -> Call {
    keyless().header("idempotency-key", key)
}

impl Call {
    pub fn header(mut self, name: &'static str, value: impl AsRef<[u8]>) -> Self {
        let value = HeaderValue::from_bytes(value.as_ref()).unwrap();
        self.request.headers_mut().append(HeaderName::from_static(name), value);
        self
    }

    pub fn anonymous(mut self) -> Self {
        self.request.headers_mut().remove("x-user");
        self
    }

    pub fn user(self, user: &str) -> Self {
        self.anonymous().header("x-user", user)
    }

    pub fn to(mut self, method: Method, uri: &str) -> Self {
        (*self.request.method_mut(), *self.request.uri_mut()) = (method, uri.parse().unwrap());
        self
    }

    pub fn body(mut self, body: impl Into<Body>) -> Self {
        *self.request.body_mut() = body.into();
        self
    }

    pub fn answer<R: IntoResponse>(mut self, answer: impl Fn(Run) -> R + Send + Sync + 'static) -> Self {
        self.script.answer = Arc::new(move |run| answer(run).into_response());
        self
    }

    pub fn answered_with(self, status: u16) -> Self {
        self.answer(move |run| (StatusCode::from_u16(status).unwrap(), format!("run {}", run.number)))
    }

    pub fn panicking(self) -> Self {
        self.answer::<()>(|_| std::panic::resume_unwind(Box::new("the handler panics")))
    }

    pub fn send_to(mut self, router: Router) -> Pending {
        self.request.extensions_mut().insert(self.script);
        Pending(tokio::spawn(async move {
            let (head, body) = router.oneshot(self.request).await.unwrap().into_parts();
            let body = body.collect().await.ok();
            Reply {
                status: head.status.as_u16(),
                outcome: head.extensions.get().copied(),
                headers: head.headers,
                trailers: body.as_ref().and_then(|body| body.trailers().cloned()),
                body: body.map(|body| body.to_bytes()),
            }
        }))
    }
}

pub struct Pending(pub JoinHandle<Reply>);

impl IntoFuture for Pending {
    type Output = Reply;
    type IntoFuture = futures_util::future::BoxFuture<'static, Reply>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async { self.0.await.unwrap() })
    }
}

pub struct Running {
    pending: Pending,
    step: watch::Sender<Step>,
}

impl Running {
    /// Drops the request's future, as a server does when its client disconnects.
    pub async fn hang_up(&self) {
        self.pending.0.abort();
        eventually(async || self.pending.0.is_finished()).await;
    }

    pub fn finish(self) -> Pending {
        self.step.send_replace(Step::Finish);
        self.pending
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub outcome: Option<Outcome>,
    pub headers: HeaderMap,
    pub trailers: Option<HeaderMap>,
    /// `None` if it broke off.
    pub body: Option<Bytes>,
}

impl Reply {
    pub fn text(&self) -> &str {
        str::from_utf8(self.body.as_ref().unwrap()).unwrap()
    }

    /// Asserts that this is the response of the handler's `run`th run, and how it was come by.
    #[track_caller]
    pub fn is(&self, outcome: Outcome, run: usize) {
        assert_eq!((self.outcome, self.text()), (Some(outcome), format!("run {run}").as_str()));
    }

    #[track_caller]
    pub fn is_refused(&self, refusal: Refusal, status: u16) {
        assert_eq!((self.outcome, self.status), (Some(Outcome::Refused(refusal)), status));
    }
}
