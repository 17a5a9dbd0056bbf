//! The route by which a tracker learns what became of a request.

use axum::extract::State;

use crate::api::{self, ErrorCode};
use crate::protocol::{IdempotencyKey, InvalidKey, RequestRecord};
use crate::server::store::AppResult;
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes);

fn routes() -> Routes {
    Routes::default().read(api::REQUEST, look_up)
}

async fn look_up(
    State(app): State<App>,
    caller: Caller,
    Path(key): Path<String>,
) -> AppResult<Json<RequestRecord>> {
    let key: IdempotencyKey =
        key.parse().map_err(|error: InvalidKey| ErrorCode::InvalidKey.with(error.to_string()))?;
    Ok(Json(app.dedup.look_up(&caller.dedup_scope(), key.as_str()).await))
}
