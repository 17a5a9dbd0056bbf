//! What the frame around every page shows of the other features.

use axum::Extension;
use axum::extract::State;
use redis::Cmd;

use super::friends;
use crate::api::me::{MENU, Menu};
use crate::server::league::keys::UNCLAIMED;
use crate::server::store::AppResult;
use crate::server::web::extract::Json;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Feature, Peer, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes);

fn routes() -> Routes {
    Routes::default().read(MENU, menu)
}

async fn menu(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    caller: Caller,
) -> AppResult<Json<Menu>> {
    let count_rewards = Cmd::zcard(UNCLAIMED.of(caller.id()));
    let (rewards, requests) =
        tokio::join!(app.store.query(&count_rewards), friends::requests_to(&app.store, caller.id()));
    Ok(Json(Menu {
        league: caller.league.public(peer.is_local),
        rewards: rewards?,
        friend_requests: requests?,
    }))
}
