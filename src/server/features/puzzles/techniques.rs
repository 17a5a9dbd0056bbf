//! Which techniques a player has needed hints for.

use std::cmp::Reverse;
use std::collections::HashMap;

use axum::extract::State;
use redis::Cmd;

use super::HINTED;
use crate::api::puzzles::{TechniqueCount, Techniques};
use crate::puzzle::Technique;
use crate::server::store::AppResult;
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

pub(super) async fn list(State(app): State<App>, caller: Caller) -> AppResult<Json<Techniques>> {
    let counts: HashMap<String, u32> = app.store.query(&Cmd::hgetall(HINTED.of(caller.id()))).await?;
    let mut techniques = Vec::new();
    for (name, hints) in counts {
        let technique: Technique = serde_json::from_value(name.into())?;
        techniques.push(TechniqueCount { technique, title: technique.title().to_owned(), hints });
    }
    techniques.sort_by_key(|count| (Reverse(count.hints), count.technique));
    Ok(Json(Techniques { techniques }))
}
