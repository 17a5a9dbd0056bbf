//! Giving a player a puzzle.

use axum::extract::State;
use axum::response::Redirect;
use redis::Cmd;
use serde::{Deserialize, Serialize};

use super::play::Play;
use super::record::{PlayRecord, slot};
use super::{KEYS, OPEN, SHARED_PUZZLES, daily, lessons, pictures};
use crate::api::puzzles::IssuedPuzzle;
use crate::api::{ApiError, ErrorCode, PuzzleId, UserId};
use crate::puzzle::{self, Difficulty, Generated, Kind, Picture};
use crate::server::store::{AppResult, script, secret};
use crate::server::web::events::ChangesIn;
use crate::server::web::extract::{Json, Path, Query};
use crate::server::web::limits::Cost;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

/// An id only has to differ from the others of its player. Redis stores up to 14 characters most compactly.
const ID_LENGTH: usize = 14;

#[derive(Serialize)]
struct Issue<'a> {
    user: &'a UserId,
    slot: String,
    id: PuzzleId,
    record: String,
}
script!(Issue<'_> => PuzzleId, "issue.lua", [KEYS]);

/// An absent part means an easy Binary, the gentlest start.
#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Choice {
    kind: Option<Kind>,
    difficulty: Option<Difficulty>,
}

impl Choice {
    fn kind(&self) -> Kind {
        self.kind.unwrap_or(Kind::Binary)
    }
}

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub(super) struct Showing {
    /// Whether one of today's dailies stays covered until the player starts it, by asking without this.
    covered: bool,
}

pub(super) async fn next(
    app: State<App>,
    caller: Caller,
    Query(choice): Query<Choice>,
) -> AppResult<(ChangesIn, Json<IssuedPuzzle>)> {
    let id = open_puzzle(&app, &caller, &choice).await?;
    by_id(app, caller, Path(id), Query(Showing::default())).await
}

/// The page that starts a puzzle without needing the wasm.
pub(super) async fn next_page(
    State(app): State<App>,
    caller: Caller,
    Query(choice): Query<Choice>,
) -> AppResult<Redirect> {
    Ok(Redirect::to(&format!("/puzzles/{}", open_puzzle(&app, &caller, &choice).await?)))
}

async fn open_puzzle(app: &App, caller: &Caller, choice: &Choice) -> AppResult<PuzzleId> {
    let (kind, difficulty) = (choice.kind(), choice.difficulty.unwrap_or(Difficulty::Easy));
    let slot = slot(kind, difficulty);
    if let Some(id) = app.store.query(&Cmd::hget(OPEN.of(caller.id()), &slot)).await? {
        return Ok(id);
    }
    let made = generate(app, Some(caller.id()), kind, difficulty).await?;
    let record = serde_json::to_string(&PlayRecord::of_own_puzzle(&made, caller.now.as_millisecond()))?;
    let id: PuzzleId = secret::digest(&secret::token())[..ID_LENGTH].to_owned().try_into()?;
    let open = app.store.run(&Issue { user: caller.id(), slot, id: id.clone(), record }).await?;
    if open == id {
        pictures::meet(&app.store, Some(caller.id()), &made).await?;
    }
    Ok(open)
}

/// Makes a puzzle that everyone will get. Its picture then does not come again soon, in a round or as a daily.
pub(crate) async fn generate_for_league(
    app: &App,
    kind: Kind,
    difficulty: Difficulty,
) -> AppResult<Generated> {
    let made = generate(app, None, kind, difficulty).await?;
    pictures::meet(&app.store, None, &made).await?;
    Ok(made)
}

/// Makes a puzzle for one `user`, or else for the whole league.
async fn generate(
    app: &App,
    user: Option<&UserId>,
    kind: Kind,
    difficulty: Difficulty,
) -> AppResult<Generated> {
    // A version 4 UUID has fixed bits in both halves, but in different places.
    let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
    let seed = high ^ low;
    if kind == Kind::Nonogram {
        let (seen, seen_elsewhere) = pictures::seen(&app.store, user, difficulty).await?;
        return app.solvers.run(move || Picture::draw_unseen(difficulty, &seen, &seen_elsewhere, seed)).await;
    }
    app.solvers.run(move || puzzle::generate(kind, difficulty, seed)).await
}

pub(super) async fn daily(
    app: State<App>,
    caller: Caller,
    Query(choice): Query<Choice>,
) -> AppResult<(ChangesIn, Json<IssuedPuzzle>)> {
    let id = daily::id(choice.kind(), caller.today)?;
    by_id(app, caller, Path(id), Query(Showing::default())).await
}

pub(super) async fn by_id(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<PuzzleId>,
    Query(showing): Query<Showing>,
) -> AppResult<(ChangesIn, Json<IssuedPuzzle>)> {
    let mut play = Play::load(&app.store, caller.id(), &id).await?;
    if play.is_none() {
        share(&app, &caller, &id).await?;
        play = Play::load(&app.store, caller.id(), &id).await?;
    }
    let mut play = play.ok_or_else(no_such_puzzle)?;

    let (is_unopened, on_its_day) = (play.record == PlayRecord::default(), play.date() == Some(caller.today));
    if showing.covered && is_unopened && on_its_day {
        // This is not saved. It makes the points those of a daily, whatever the cap on practice.
        play.record.on_its_day = true;
        return Ok((ChangesIn(None), Json(cover(play.issued(&app.store, &caller).await?))));
    }
    if is_unopened && (play.date().is_some() || play.seat.is_some()) {
        pictures::meet(&app.store, Some(caller.id()), &play.made).await?;
    }
    // The time of a shared puzzle runs from when this player is first sent its grid.
    let begin = |play: &mut Play| {
        if play.record == PlayRecord::default() {
            (play.record.began, play.record.on_its_day) = (Some(caller.now.as_millisecond()), on_its_day);
        }
        Ok(None)
    };
    play.update(&app.store, begin).await?;
    let changes_in = ChangesIn(play.seat.as_ref().and_then(|seat| seat.round.left_ms()));
    Ok((changes_in, Json(play.issued(&app.store, &caller).await?)))
}

fn cover(daily: IssuedPuzzle) -> IssuedPuzzle {
    IssuedPuzzle { covered: true, givens: String::new(), rows: Vec::new(), columns: Vec::new(), ..daily }
}

/// Stores the puzzle with this id for everyone, if it is a lesson or a daily that is on offer.
async fn share(app: &App, caller: &Caller, id: &PuzzleId) -> AppResult<()> {
    let daily = daily::parse(id).filter(|(_, date)| daily::is_offered(*date, caller.today));
    let made = match (daily, lessons::kind_in(id)) {
        (Some((kind, date)), _) => {
            // The page that is asking may hold the player's own turn, so this takes one under another name.
            let _turn = app.limits.admit(&format!("dailies of {}", caller.id()), Cost::HEAVY).await?;
            generate(app, None, kind, daily::difficulty(&caller.league, date)).await?
        }
        (None, Some(kind)) => kind.lesson().made,
        (None, None) => return Err(no_such_puzzle().into()),
    };
    let packed = made.pack();
    app.store.change(&Cmd::hset_nx(SHARED_PUZZLES.name(), id.as_str(), &packed)).await?;
    let stored: String = app.store.query(&Cmd::hget(SHARED_PUZZLES.name(), id.as_str())).await?;
    if stored == packed && daily.is_some() {
        pictures::meet(&app.store, None, &made).await?;
    }
    Ok(())
}

fn no_such_puzzle() -> ApiError {
    ErrorCode::NotFound
        .with("This puzzle is not one of yours. The link may be mistyped, out of date, or another player's.")
}
