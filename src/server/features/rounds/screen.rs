//! A round as a projector shows it.

use std::collections::{HashMap, HashSet};

use axum::Extension;
use axum::extract::State;
use http::HeaderMap;

use super::listing::summary;
use crate::api::rounds::RoundState;
use crate::api::rounds::screen::{RoundInvitation, RoundScreen, ScreenRow};
use crate::api::{ErrorCode, Points, RoundId, UserId, with_query};
use crate::server::features::hosting;
use crate::server::league::players::{self, Player};
use crate::server::league::rounds::standings::{self, ALL_PLACES};
use crate::server::league::rounds::{self, Round};
use crate::server::league::{League, names};
use crate::server::store::{AppResult, Store};
use crate::server::web::events::ChangesIn;
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;
use crate::server::web::{Peer, address};

/// Arrivals are not announced, nor is a solve in a large round. The screen looks this often.
const LOOK_INTERVAL_MS: u64 = 750;

pub(super) async fn show(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<RoundId>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> AppResult<(ChangesIn, Json<RoundScreen>)> {
    let round = rounds::settle(&app.store, &id).await?.ok_or(ErrorCode::NotFound)?;
    let invites = caller.player.host && round.state() != RoundState::Closed;
    let invitation = || invitation(&address::for_links(&app, peer, &headers), &caller.league, &id);
    let screen = RoundScreen {
        round: summary(&id, &round.record, round.now, &caller.league.calendar),
        left_ms: round.left_ms(),
        prizes: round.record.prizes.clone(),
        invitation: invites.then(invitation).transpose()?,
        players: rows(&app.store, &round).await?,
    };
    Ok((ChangesIn(round.left_ms().map(|left| left.min(LOOK_INTERVAL_MS))), Json(screen)))
}

fn invitation(address: &str, league: &League, round: &RoundId) -> anyhow::Result<RoundInvitation> {
    let next = format!("/rounds/{round}");
    // Either of these opens the page on joining rather than on signing in.
    let joining =
        if league.join_code.is_empty() { ("join", "1") } else { ("code", league.join_code.as_str()) };
    let link = with_query(&format!("{address}/"), &[joining, ("next", &next)]);
    Ok(RoundInvitation {
        address: address.to_owned(),
        join_code: league.join_code.clone(),
        qr_code: hosting::qr_code(&link)?,
        link,
    })
}

async fn rows(store: &Store, round: &Round) -> AppResult<Vec<ScreenRow>> {
    let (ranked, _) = standings::read(store, &round.id, ALL_PLACES, None).await?;
    let has_rank: HashSet<&UserId> = ranked.iter().map(|row| &row.user).collect();
    let mut others = round.entries(store).await?;
    others.retain(|(user, entry)| !has_rank.contains(user) && !entry.struck && !entry.off_boards);

    let ids = ranked.iter().map(|row| &row.user).chain(others.iter().map(|(user, _)| user));
    let players = players::load_all(store, ids.cloned().collect()).await?;
    let mut rows = Vec::new();
    for (index, (player, name)) in players.iter().zip(distinct_names(&players)).enumerate() {
        match ranked.get(index) {
            Some(row) => {
                let (points, seconds) = (row.entry.points(), row.entry.seconds());
                rows.push(ScreenRow { rank: Some(row.rank), name, points, seconds });
            }
            None if player.is_ranked() => {
                rows.push(ScreenRow { rank: None, name, points: Points::ZERO, seconds: 0 })
            }
            None => (),
        }
    }
    Ok(rows)
}

/// The screen has room for one name each. Display names need not be unique, so twins go by their names.
fn distinct_names(players: &[Player]) -> Vec<String> {
    let mut uses = HashMap::<String, u32>::new();
    for player in players {
        let both = HashSet::from([names::fold(&player.name), names::fold(&player.display_name)]);
        both.into_iter().for_each(|name| *uses.entry(name).or_default() += 1);
    }
    let is_unique = |name: &str| uses.get(&names::fold(name)) == Some(&1);
    let shown = |player: &Player| {
        if is_unique(&player.display_name) { player.display_name.clone() } else { player.name.clone() }
    };
    players.iter().map(shown).collect()
}
