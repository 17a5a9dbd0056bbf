//! The standings and the whole ledger as CSV, streamed a batch at a time.

use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use http::header;
use redis::Cmd;

use crate::api::leaderboard::Board;
use crate::api::{Points, UserId};
use crate::export::{Cell, Csv, MEDIA_TYPE};
use crate::server::league::boards::{BoardChoice, Ranker};
use crate::server::league::ledger::{self, LedgerEntry};
use crate::server::league::players;
use crate::server::store::AppResult;
use crate::server::web::extract::Query;
use crate::server::web::sessions::{Caller, Host};
use crate::server::web::state::App;

const PLAYERS_PER_BATCH: usize = 500;

type Rows<const COLUMNS: usize> = Vec<[Cell; COLUMNS]>;

pub(super) async fn standings(
    State(app): State<App>,
    Host(host): Host,
    Query(choice): Query<BoardChoice>,
) -> AppResult<Response> {
    let chosen = choice.resolve(&app.store, host.today).await?;
    // The board is read whole, so that nobody who overtakes another meanwhile is missed or listed twice.
    let board: Vec<(UserId, Points)> =
        app.store.query(&Cmd::zrevrange_withscores(&chosen.key, 0, -1)).await?;
    let mut ranker = Ranker::default();
    let ranked = board.into_iter().map(move |(id, score)| (ranker.rank(score), id, score));
    let batches =
        stream::iter(ranked).chunks(PLAYERS_PER_BATCH).then(move |batch| standings_rows(app.clone(), batch));
    let columns = ["rank", "name", "display_name", "score", "balance"];
    let name = match choice.board {
        Board::All | Board::Friends => format!("standings-{}", host.today),
        _ => {
            let words =
                chosen.title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            ["standings"].into_iter().chain(words).collect::<Vec<_>>().join("-").to_lowercase()
        }
    };
    Ok(download(&name, columns, batches))
}

async fn standings_rows(app: App, batch: Vec<(u64, UserId, Points)>) -> AppResult<Rows<5>> {
    let ids: Vec<UserId> = batch.iter().map(|(_, id, _)| id.clone()).collect();
    let (names, balances) =
        tokio::try_join!(players::both_names(&app.store, &ids), players::balances(&app.store, &ids))?;
    let mut rows = Vec::new();
    for (((rank, _, score), [name, display_name]), balance) in batch.into_iter().zip(names).zip(balances) {
        rows.push([rank.into(), name.into(), display_name.into(), score.0.into(), balance.0.into()]);
    }
    Ok(rows)
}

pub(super) async fn whole_ledger(State(app): State<App>, Host(host): Host) -> AppResult<Response> {
    let end = ledger::length(&app.store).await?;
    let name = format!("ledger-{}", host.today);
    let batches = ledger::read(&app.store, 1..=end)
        .and_then(move |entries| ledger_rows(app.clone(), host.clone(), entries));
    Ok(download(&name, ["sequence", "at", "player", "kind", "points", "balance", "note", "receipt"], batches))
}

async fn ledger_rows(app: App, host: Caller, entries: Vec<LedgerEntry>) -> AppResult<Rows<8>> {
    let postings = entries.iter().map(|entry| &entry.posting);
    let mentioned = postings.flat_map(|posting| [Some(&posting.user), posting.reason.other_player()]);
    let names = players::names(&app.store, mentioned.flatten().cloned().collect()).await?;
    let row = |LedgerEntry { sequence, at, posting, balance }| {
        [
            sequence.into(),
            host.league.calendar.format(at).into(),
            names.get(&posting.user).map(String::as_str).into(),
            posting.kind.as_str().into(),
            posting.points.0.into(),
            balance.0.into(),
            posting.reason.note(&names).into(),
            posting.id.as_str().into(),
        ]
    };
    Ok(entries.into_iter().map(row).collect())
}

/// An error in mid-stream breaks the connection, so that a cut-off file cannot pass for a whole one.
pub(crate) fn download<const COLUMNS: usize>(
    name: &str,
    columns: [&'static str; COLUMNS],
    batches: impl Stream<Item = AppResult<Rows<COLUMNS>>> + Send + 'static,
) -> Response {
    let mut csv = Csv::new();
    let chunks = stream::iter([Ok(vec![columns.map(Cell::from)])]).chain(batches).map_ok(move |rows| {
        rows.into_iter().for_each(|row| csv.row(row));
        csv.take()
    });
    let disposition = format!("attachment; filename=\"solveonce-{name}.csv\"");
    let headers = [(header::CONTENT_TYPE, MEDIA_TYPE), (header::CONTENT_DISPOSITION, &disposition)];
    (headers, Body::from_stream(chunks.map_err(|error| error.report()))).into_response()
}
