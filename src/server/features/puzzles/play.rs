//! A puzzle together with one player's record of it: reading the two, and saving a change to the record.

use axum::extract::FromRequestParts;
use http::request::Parts;
use jiff::civil::Date;
use serde::Serialize;

use super::payout::Payout;
use super::practice::{self, Practised};
use super::record::{PlayRecord, slot};
use super::{KEYS, PLAYS, SHARED_PUZZLES, TALLIES, daily, lessons};
use crate::api::puzzles::{IssuedPuzzle, Solved};
use crate::api::{ErrorCode, Points, PuzzleId, RewardId, UserId};
use crate::puzzle::{Generated, Hint, Picture, Puzzle, Technique};
use crate::server::league::rounds::{self, RoundSeat};
use crate::server::league::{players, rewards};
use crate::server::store::{AppError, AppResult, Lua, Store, script};
use crate::server::web::describe::Describe;
use crate::server::web::extract::Path;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

/// How many of a player's skipped puzzles are kept, so that an answer that was on its way still pays.
const SKIPS_KEPT: u32 = 20;

#[derive(Serialize)]
struct SavePlay<'a> {
    user: &'a UserId,
    puzzle: &'a PuzzleId,
    old: &'a str,
    new: &'a str,
    slot: String,
    is_open: bool,
    unfinished_version: Option<u64>,
    skipped: Option<i64>,
    skips_kept: u32,
    /// The technique of a hint that this change charges for.
    hinted: Option<Technique>,
    payout: Option<Payout>,
}
script!(SavePlay<'_> => bool, "save.lua", [TALLYING, players::LUA, rewards::LUA, rewards::PAYING, rounds::LUA]);

static TALLYING: Lua = Lua::new(include_str!("tallies.lua"), &[&KEYS]);

/// As an extractor, it is the caller's play of the puzzle in the path.
pub(super) struct Play {
    pub id: PuzzleId,
    user: UserId,
    pub made: Generated,
    pub record: PlayRecord,
    /// For a puzzle of a round, the player's place in that round.
    pub seat: Option<RoundSeat>,
    practised: Practised,
    /// The record's JSON as it was read. It is empty if there was none.
    stored: String,
}

impl Play {
    /// `None` if there is no such puzzle, or it is another player's.
    pub async fn load(store: &Store, user: &UserId, id: &PuzzleId) -> AppResult<Option<Self>> {
        let mut pipeline = redis::pipe();
        pipeline.hget(PLAYS.of(user), id.as_str()).hget(SHARED_PUZZLES.name(), id.as_str());
        pipeline.hget(TALLIES.of(user), practice::FIELD);
        let [stored, shared, practised]: [Option<String>; 3] = store.batch(&pipeline).await?;

        let record: PlayRecord = stored.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default();
        let seat = RoundSeat::take(store, user, id).await?;
        let made = match (&seat, record.puzzle.as_ref().or(shared.as_ref())) {
            (Some(seat), _) => seat.puzzle()?,
            (None, Some(packed)) => Generated::unpack(packed).map_err(anyhow::Error::from)?,
            (None, None) => return Ok(None),
        };
        Ok(Some(Self {
            id: id.clone(),
            user: user.clone(),
            made,
            record,
            seat,
            practised: Practised::parse(practised)?,
            stored: stored.unwrap_or_default(),
        }))
    }

    /// Applies `change` and saves the record. If another request has saved it first, `change` is applied to
    /// that newer record instead. So the rules stay in Rust, and no request undoes another.
    pub async fn update(
        &mut self,
        store: &Store,
        mut change: impl FnMut(&mut Self) -> AppResult<Option<Payout>>,
    ) -> AppResult<()> {
        loop {
            let before = self.record.clone();
            let payout = change(self)?;
            let hinted = self.record.taken.techniques().nth(before.taken.techniques().len());
            if self.record == before || self.save(store, hinted, payout).await? {
                return Ok(());
            }
            let newer = Self::load(store, &self.user, &self.id).await?;
            *self = newer.ok_or(ErrorCode::NotFound)?;
        }
    }

    async fn save(
        &mut self,
        store: &Store,
        hinted: Option<Technique>,
        payout: Option<Payout>,
    ) -> AppResult<bool> {
        let new = serde_json::to_string(&self.record)?;
        let save = SavePlay {
            user: &self.user,
            puzzle: &self.id,
            old: &self.stored,
            new: &new,
            slot: slot(self.made.puzzle.kind, self.made.puzzle.difficulty),
            is_open: self.record.is_open(),
            unfinished_version: self.record.unfinished_version(),
            skipped: self.record.skipped,
            skips_kept: SKIPS_KEPT,
            hinted,
            payout,
        };
        let is_saved = store.run(&save).await?;
        self.stored = new;
        Ok(is_saved)
    }

    /// The league date of a daily.
    pub fn date(&self) -> Option<Date> {
        daily::parse(&self.id).map(|(_, date)| date)
    }

    /// What the player has earned by practice, if this puzzle is practice too.
    pub fn practised(&self) -> Option<&Practised> {
        (!self.record.on_its_day && self.seat.is_none()).then_some(&self.practised)
    }

    pub fn reward_id(&self) -> AppResult<RewardId> {
        match &self.record.reward {
            Some(id) => Ok(id.clone()),
            None => rewards::id_for(self.id.as_str()),
        }
    }

    /// What solving it now would earn.
    pub fn points(&self, caller: &Caller) -> Points {
        self.points_after(self.record.hints, caller)
    }

    fn points_after(&self, hints: u32, caller: &Caller) -> Points {
        let points = caller.player.streak.extended(caller.today).reward(self.made.puzzle.difficulty, hints);
        self.practised().and_then(|practised| practised.left(caller)).map_or(points, |left| points.min(left))
    }

    /// What a new hint would take off that.
    pub fn hint_price(&self, caller: &Caller) -> Points {
        Points(self.points(caller).0 - self.points_after(self.record.hints + 1, caller).0)
    }

    /// A hint that was paid for, if the saved grid does not follow them all.
    fn standing_hint(&self) -> Option<Hint> {
        let puzzle = &self.made.puzzle;
        // The saved grid is empty before the first move, and its pencil marks come after a space.
        let grid = self.record.progress.grid.split_whitespace().next().unwrap_or(&puzzle.givens);
        puzzle.standing_hint(&self.record.taken, &puzzle.read_cells(grid).ok()?)
    }

    /// What the player may see: the solution and the title of its picture only once they have found it.
    pub async fn issued(self, store: &Store, caller: &Caller) -> AppResult<IssuedPuzzle> {
        let reward_id = self.reward_id()?;
        let mut solved = None;
        if self.record.solved.is_some() {
            let (reward, claimed) = rewards::find(store, &self.user, &reward_id).await?;
            let (answer, seconds) = (self.made.solution.clone(), self.record.seconds());
            let picture = self.made.picture.and_then(Picture::title).map(str::to_owned);
            let next_daily = match self.date() {
                Some(_) => daily::next_unsolved(store, caller, self.made.puzzle.kind).await?,
                None => None,
            };
            solved = Some(Solved { answer, reward, claimed, seconds, picture, next_daily });
        }
        let points = solved.as_ref().map_or_else(|| self.points(caller), |solved| solved.reward.points);
        let date = self.date().map(|date| date.to_string());
        let (hint, hint_price) = (self.standing_hint(), self.hint_price(caller));
        let lesson = lessons::kind_in(&self.id).map(|kind| kind.lesson().moves).unwrap_or_default();
        let round = self.seat.as_ref().map(|seat| seat.describe(self.record.late, &caller.league.calendar));
        let Puzzle { kind, difficulty, size, givens, rows, columns } = self.made.puzzle;
        Ok(IssuedPuzzle {
            id: self.id,
            kind,
            difficulty,
            size,
            givens,
            rows,
            columns,
            date,
            round,
            covered: false,
            attempts: self.record.answers,
            hints: self.record.hints,
            hint,
            hint_price,
            findings: self.record.taken.findings(),
            lesson,
            points,
            reward_id,
            skipped: self.record.skipped.is_some(),
            progress: self.record.progress,
            began_ms: self.record.began.map(i64::unsigned_abs),
            solved,
        })
    }
}

impl Describe for Play {}

impl FromRequestParts<App> for Play {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> AppResult<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let Path(id) = Path::<PuzzleId>::from_request_parts(parts, app).await?;
        Ok(Self::load(&app.store, caller.id(), &id).await?.ok_or(ErrorCode::NotFound)?)
    }
}
