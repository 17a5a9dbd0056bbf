//! Issuing puzzles, and taking answers to them.

mod daily;
pub(crate) mod issuing;
mod playing;
mod stored;

use axum::Router;
use axum::routing::{get, post};

use super::state::App;
use crate::api::puzzles::{DAILY, HINTS, NEXT, OVERVIEW, PUZZLE, SKIP, SUBMISSIONS};

pub(crate) fn router() -> Router<App> {
    Router::new()
        .route(OVERVIEW, get(issuing::overview))
        .route(NEXT, get(issuing::next))
        .route(DAILY, get(issuing::daily))
        .route(PUZZLE, get(issuing::by_id))
        .route(SUBMISSIONS, post(playing::submit))
        .route(HINTS, post(playing::hint))
        .route(SKIP, post(playing::skip))
}
