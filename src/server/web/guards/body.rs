//! The limits on a request's body.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;
use tokio::sync::OwnedSemaphorePermit;

use crate::api::ErrorCode;
use crate::server::store::AppResult;
use crate::server::web::limits::Limits;
use crate::server::web::state::App;

const MAX_BYTES: usize = 1 << 20;
/// Anything that a player sends is smaller. Only so many larger bodies are let in at a time.
const LARGE_BYTES: usize = 32 << 10;
const TIMEOUT: Duration = Duration::from_secs(30);

/// Reads the whole body first, so that a slow client holds nothing but its own connection.
pub(super) async fn read(State(app): State<App>, request: Request, next: Next) -> AppResult<Response> {
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let collected = tokio::time::timeout(TIMEOUT, collect(body, &app.limits)).await;
    let (bytes, _permit) = collected.map_err(|_| ErrorCode::TooSlow)??;
    Ok(next.run(Request::from_parts(parts, Body::from(bytes))).await)
}

async fn collect(mut body: Body, limits: &Limits) -> AppResult<(Vec<u8>, Option<OwnedSemaphorePermit>)> {
    let (mut bytes, mut permit) = (Vec::new(), None);
    let mut make_room = |length: u64| -> AppResult<()> {
        if length > MAX_BYTES as u64 {
            return Err(ErrorCode::TooLarge.with("A request's body is 1 MiB at most.").into());
        }
        if length > LARGE_BYTES as u64 && permit.is_none() {
            permit = Some(limits.large_body()?);
        }
        Ok(())
    };
    make_room(body.size_hint().lower())?;
    while let Some(frame) = body.frame().await {
        if let Some(data) = frame.map_err(|_| ErrorCode::BadRequest)?.data_ref() {
            make_room((bytes.len() + data.len()) as u64)?;
            bytes.extend_from_slice(data);
        }
    }
    Ok((bytes, permit))
}
