//! Who is stuck: a round's players against its puzzles, for the host.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use axum::extract::State;

use super::listing::summary;
use crate::api::rounds::WorkStage;
use crate::api::rounds::hosting::{PlannedPuzzle, PlayerReport, RoundReport, TechniqueNeed, WorkReport};
use crate::api::{ErrorCode, RoundId, UserId};
use crate::puzzle::{Generated, Kind};
use crate::server::features::puzzles::pace::{self, cells_written};
use crate::server::features::puzzles::{self, PlayRecord};
use crate::server::league::players;
use crate::server::league::rounds::standings::{self, ALL_PLACES};
use crate::server::league::rounds::{self, Round, RoundEntry, SolveResult};
use crate::server::store::{AppResult, Store};
use crate::server::web::events::ChangesIn;
use crate::server::web::extract::{Json, Path};
use crate::server::web::sessions::{Caller, Host};
use crate::server::web::state::App;

/// In a league up to this size, the players who have not come to the round are listed too.
const MAX_LEAGUE_LISTED_WHOLE: usize = 500;
/// Moves and hints are announced only to their player, so the host's page looks this often.
const REFRESH_INTERVAL_MS: u64 = 3000;

pub(super) async fn show(
    State(app): State<App>,
    Host(host): Host,
    Path(id): Path<RoundId>,
) -> AppResult<(ChangesIn, Json<RoundReport>)> {
    let report = read(&app.store, &host, &id).await?;
    Ok((ChangesIn(report.left_ms.map(|left| left.min(REFRESH_INTERVAL_MS))), Json(report)))
}

pub(super) async fn read(store: &Store, host: &Caller, id: &RoundId) -> AppResult<RoundReport> {
    let round = rounds::settle(store, id).await?.ok_or(ErrorCode::NotFound)?;
    let made = round.record.unpack_puzzles()?;
    let players = player_reports(store, &round, &made).await?;
    let planned =
        |made: &Generated| PlannedPuzzle { kind: made.puzzle.kind, difficulty: made.puzzle.difficulty };
    let puzzles: Vec<_> = made.iter().map(planned).collect();
    Ok(RoundReport {
        round: summary(id, &round.record, round.now, &host.league.calendar),
        left_ms: round.left_ms(),
        version: round.record.version,
        hints: round.record.hints,
        prizes: round.record.prizes,
        techniques: technique_needs(&puzzles, &players),
        puzzles,
        players,
    })
}

async fn player_reports(store: &Store, round: &Round, made: &[Generated]) -> AppResult<Vec<PlayerReport>> {
    let entries: HashMap<UserId, RoundEntry> = round.entries(store).await?.into_iter().collect();
    let (ranked, _) = standings::read(store, &round.id, ALL_PLACES, None).await?;
    let ranks: HashMap<UserId, u64> = ranked.into_iter().map(|row| (row.user, row.rank)).collect();

    let mut ids: BTreeSet<UserId> = entries.keys().cloned().collect();
    ids.extend(players::all_if_at_most(store, MAX_LEAGUE_LISTED_WHOLE).await?);
    let mut players = players::load_all(store, ids.into_iter().collect()).await?;
    // A host who only looks on is no pupil who has done nothing.
    players.retain(|player| match entries.get(&player.id) {
        Some(_) => !player.deleted || ranks.contains_key(&player.id),
        None => player.is_active() && !player.host,
    });
    players.sort_by_cached_key(|player| (player.display_name.to_lowercase(), player.id.clone()));

    let users: Vec<&UserId> = players.iter().map(|player| &player.id).collect();
    let records = puzzles::records_of(store, &users, &round.puzzle_ids()?).await?;
    let mut reports = Vec::new();
    for (player, records) in players.into_iter().zip(records) {
        let entry = entries.get(&player.id);
        let work = made.iter().zip(&records).zip(1..).map(|((made, record), number)| {
            work_report(round, made, record.as_ref(), entry.and_then(|entry| entry.solves.get(&number)))
        });
        reports.push(PlayerReport {
            arrived: entry.is_some(),
            struck: entry.is_some_and(|entry| entry.struck),
            rank: ranks.get(&player.id).copied(),
            points: entry.map(RoundEntry::points).unwrap_or_default(),
            work: work.collect(),
            id: player.id,
            name: player.name,
            display_name: player.display_name,
        });
    }
    Ok(reports)
}

/// `counted` is what the solve added to the standings, if it came in time.
pub(super) fn work_report(
    round: &Round,
    made: &Generated,
    record: Option<&PlayRecord>,
    counted: Option<&SolveResult>,
) -> WorkReport {
    let untouched = PlayRecord::default();
    let stage = match record {
        _ if counted.is_some() => WorkStage::Solved,
        None => WorkStage::NotStarted,
        Some(record) if record.solved.is_none() => WorkStage::Working,
        Some(record) if record.late => WorkStage::Late,
        Some(_) => WorkStage::Solved,
    };
    let record = record.unwrap_or(&untouched);
    let is_solved = matches!(stage, WorkStage::Solved | WorkStage::Late);

    let until = record.solved.unwrap_or(round.now.min(round.record.ends).as_millisecond());
    let elapsed_ms = record.began.map(|began| u64::try_from(until - began).unwrap_or(0));
    let to_write = cells_written(made, &made.solution).max(1);
    // A saved grid's pencil marks follow its cells, after a space.
    let cells = record.progress.grid.split(' ').next().unwrap_or_default();
    let percent_written = cells_written(made, cells) * 100 / to_write;
    // A right answer to a grid that was never fetched has taken no time at all.
    let is_too_fast = pace::is_too_fast(made, elapsed_ms.unwrap_or(0));
    WorkReport {
        stage,
        seconds: counted.map(|solve| solve.seconds.into()).or(elapsed_ms.map(|ms| ms / 1000)),
        percent: if is_solved { 100 } else { percent_written.min(100) as u32 },
        hints: record.hints,
        techniques: record.taken.techniques().map(|technique| technique.title().to_owned()).collect(),
        wrong_answers: record.answers.saturating_sub(record.solved.is_some().into()),
        too_fast: record.solved.is_some() && is_too_fast,
    }
}

fn technique_needs(puzzles: &[PlannedPuzzle], players: &[PlayerReport]) -> Vec<TechniqueNeed> {
    let mut askers = HashMap::<(Kind, &str), Vec<&UserId>>::new();
    for player in players {
        for (puzzle, work) in puzzles.iter().zip(&player.work) {
            for technique in &work.techniques {
                askers.entry((puzzle.kind, technique)).or_default().push(&player.id);
            }
        }
    }
    let mut needs = Vec::new();
    for ((kind, technique), mut askers) in askers {
        let hints = askers.len() as u32;
        askers.dedup();
        needs.push(TechniqueNeed {
            kind,
            technique: technique.to_owned(),
            hints,
            players: askers.len() as u32,
        });
    }
    needs.sort_by_key(|need| {
        (Reverse((need.players, need.hints)), need.kind.as_str(), need.technique.clone())
    });
    needs
}
