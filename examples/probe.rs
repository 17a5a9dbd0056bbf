//! A few routes behind the dedup layer with its default settings, for load and fault scripts.
//!
//! It listens on 127.0.0.1 at `PORT`, uses `REDIS_URL`, and takes the user from `X-User`. With `BARE` set
//! it serves the same routes with no layer.
//!
//! | Route | Does | Window |
//! |---|---|---|
//! | `/work?tag=&ms=&status=&size=` | Sleeps `ms`, then answers `status` with `{pid}-{run}` and `size` more bytes | 300 s |
//! | `POST /brief` | The same | 2 s |
//! | `POST /fast` | Echoes the body | 300 s |
//! | `GET /runs?tag=` | How many runs of the tag have started and finished in this process | |

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, process};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::{Method, StatusCode, header, request::Parts};
use axum::response::{AppendHeaders, IntoResponse};
use axum::routing::{any, get, post};
use axum::serve::ListenerExt;
use solveonce::dedup::{Dedup, Policy};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Serves until SIGTERM, then finishes what is running.
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut app =
        Router::new().route("/work", any(work)).route("/brief", post(work)).route("/fast", post(fast));
    let dedup = if env::var_os("BARE").is_some() { None } else { Some(Dedup::new(&setting("REDIS_URL")?)?) };
    if let Some(dedup) = &dedup {
        let brief = Policy::client_or_derived(Duration::from_secs(2));
        app = app.route_layer(dedup.layer(user).route(Method::POST, "/brief", brief));
    }
    let app = app.route("/runs", get(runs)).with_state(Runs::default());

    let mut terminate = signal(SignalKind::terminate())?;
    let stop = async move { terminate.recv().await.unwrap_or_default() };
    let listener = TcpListener::bind(("127.0.0.1", setting("PORT")?.parse()?)).await?;
    println!("listening on {}", listener.local_addr()?);
    let listener = listener.tap_io(|tcp| tcp.set_nodelay(true).unwrap_or_default());
    axum::serve(listener, app).with_graceful_shutdown(stop).await?;
    if let Some(dedup) = dedup {
        dedup.drain(Duration::from_secs(10)).await?;
    }
    Ok(())
}

fn setting(name: &str) -> Result<String, String> {
    env::var(name).map_err(|_| format!("set {name}"))
}

/// A real service would authenticate here. The probe believes the header.
fn user(request: &Parts) -> Option<String> {
    let name = request.headers.get("x-user").map_or(&[][..], |name| name.as_bytes());
    String::from_utf8(name.to_vec()).ok()
}

/// The runs that have started and finished, per tag.
#[derive(Clone, Default)]
struct Runs(Arc<Mutex<HashMap<String, (u64, u64)>>>);

impl Runs {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, (u64, u64)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Work {
    tag: String,
    ms: u64,
    status: u16,
    size: usize,
}

async fn work(State(runs): State<Runs>, Query(work): Query<Work>, _: Bytes) -> impl IntoResponse {
    let run = runs.lock().entry(work.tag.clone()).and_modify(|counts| counts.0 += 1).or_insert((1, 0)).0;
    tokio::time::sleep(Duration::from_millis(work.ms)).await;
    runs.lock().entry(work.tag).and_modify(|counts| counts.1 += 1);
    let body: Vec<u8> =
        format!("{}-{run}\n", process::id()).bytes().chain((0..=255).cycle().take(work.size)).collect();
    let repeated = [("set-cookie", "a=1"), ("set-cookie", "b=2"), ("x-probe", "a"), ("x-probe", "b")];
    (StatusCode::from_u16(work.status).unwrap_or(StatusCode::CREATED), AppendHeaders(repeated), body)
}

async fn runs(State(runs): State<Runs>, Query(work): Query<Work>) -> String {
    let (started, finished) = runs.lock().get(&work.tag).copied().unwrap_or_default();
    format!("{started} {finished}")
}

async fn fast(body: Bytes) -> impl IntoResponse {
    (StatusCode::CREATED, [(header::CONTENT_TYPE, "application/json")], body)
}
