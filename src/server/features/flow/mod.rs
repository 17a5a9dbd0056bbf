//! The Flow page's experiments. Each touches only the caller's own counter or sign-in.

use std::time::Duration;

use axum::extract::State;
use http::{HeaderMap, Method, StatusCode};
use redis::Cmd;
use serde::{Deserialize, Serialize};

use crate::api::flow::{self, Counter, Increment, MAX_DELAY_MS};
use crate::api::{ErrorCode, UserId};
use crate::dedup::Policy;
use crate::server::store::AppResult;
use crate::server::store::secret;
use crate::server::store::{Key, keys, script};
use crate::server::web::extract::{Json, Query};
use crate::server::web::sessions::{ACCESS, Caller, SESSION, access_token};
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

const COUNTER_SECS: u32 = 24 * 3600;
/// Enough for several tabs to run experiments at once.
const INCREMENTS_KEPT: u32 = 200;

pub(crate) static FEATURE: Feature = Feature::new(routes).storing(&KEYS);

keys! {
    /// A player's counter.
    COUNTER = Key::passing("counter:{player}").deleted_with_account();
    /// A list of the latest increments of that counter, each as `{digest of its tag}:{amount}`.
    INCREMENTS = Key::passing("counter-increments:{player}").deleted_with_account();
    /// Exists for a few seconds after one run of the counter's handler.
    COUNTED = Key::passing("counted:{run}");
}

fn routes() -> Routes {
    let brief = Policy::client_or_derived(Duration::from_millis(flow::BRIEF_WINDOW_MS));
    Routes::default()
        .read(flow::COUNTER, read)
        .write(Method::POST, flow::COUNTER, increment, Policy::default())
        .write(Method::POST, flow::BRIEF_COUNTER, increment, brief)
        // Each call of these two is about the token that it carries, so none may be replayed.
        .unrecorded(Method::POST, flow::EXPIRE_TOKEN, expire_token)
        .unrecorded(Method::POST, flow::EXPIRE_SOON, expire_soon)
}

#[derive(Serialize)]
struct AddToCounter<'a> {
    user: &'a UserId,
    run: String,
    by: u8,
    tag: String,
    kept: u32,
    secs: u32,
}
script!(AddToCounter<'_> => u64, "increment.lua", [KEYS]);

#[derive(Deserialize, schemars::JsonSchema)]
struct CounterQuery {
    tag: Option<String>,
}

async fn read(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<CounterQuery>,
) -> AppResult<Json<Counter>> {
    let counter = COUNTER.of(caller.id());
    let Some(tag) = query.tag else {
        let count: Option<u64> = app.store.query(&Cmd::get(counter)).await?;
        return Ok(Json(Counter { count: count.unwrap_or(0), tagged: None }));
    };
    let mut reads = redis::pipe();
    reads.atomic().get(counter).lrange(INCREMENTS.of(caller.id()), 0, -1);
    let (count, increments): (Option<u64>, Vec<String>) = app.store.batch(&reads).await?;
    let prefix = format!("{}:", secret::digest(&tag));
    let amounts =
        increments.iter().filter_map(|increment| increment.strip_prefix(&prefix)?.parse::<u64>().ok());
    Ok(Json(Counter { count: count.unwrap_or(0), tagged: Some(amounts.sum()) }))
}

/// Counts every time that it runs, so a duplicate that got past the layer would show.
async fn increment(
    State(app): State<App>,
    caller: Caller,
    Json(Increment { by, delay_ms, tag }): Json<Increment>,
) -> AppResult<Json<Counter>> {
    if delay_ms > MAX_DELAY_MS {
        return Err(ErrorCode::InvalidValue.with(format!("A delay is {MAX_DELAY_MS} ms at most.")).into());
    }
    tokio::time::sleep(Duration::from_millis(delay_ms)).await;
    let addition = AddToCounter {
        user: caller.id(),
        run: secret::token(),
        by,
        tag: secret::digest(&tag),
        kept: INCREMENTS_KEPT,
        secs: COUNTER_SECS,
    };
    Ok(Json(Counter { count: app.store.run(&addition).await?, tagged: None }))
}

async fn expire_token(State(app): State<App>, headers: HeaderMap) -> AppResult<StatusCode> {
    let token = access_token(&app, &headers).ok_or(ErrorCode::SessionExpired)?;
    app.store.query::<()>(&Cmd::del(ACCESS.of(secret::digest(&token)))).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The deadline really moves, so a warning that is ignored ends the sign-in as any other does.
async fn expire_soon(State(app): State<App>, caller: Caller) -> AppResult<StatusCode> {
    let (session, secs) = (SESSION.of(&caller.session), caller.warning_secs);
    if secs == 0 {
        return Err(ErrorCode::InvalidValue.with("This league gives no warning.").into());
    }
    app.store.query::<()>(redis::cmd("EXPIRE").arg((session, secs, "LT"))).await?;
    Ok(StatusCode::NO_CONTENT)
}
