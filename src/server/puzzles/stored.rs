//! A puzzle as Redis holds it, and one player's progress with it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::api::puzzles::{IssuedPuzzle, Solved};
use crate::api::rewards::Reward;
use crate::api::{Points, PuzzleId, RewardId, UserId};
use crate::puzzle::{self, Difficulty, Kind, Puzzle};
use crate::server::error::AppResult;
use crate::server::rewards;
use crate::server::sessions::Caller;
use crate::server::state::App;
use crate::server::store::{Store, keys};

/// An issued puzzle, whole, so that a new release's generator cannot change it.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub puzzle: Puzzle,
    pub solution: String,
    pub audience: Audience,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Audience {
    Player(UserId),
    Daily(Date),
}

impl Stored {
    /// A new puzzle, as JSON.
    pub async fn generate(
        app: &App,
        kind: Kind,
        difficulty: Difficulty,
        audience: Audience,
    ) -> AppResult<String> {
        // A version 4 UUID has fixed bits in both halves, but in different places.
        let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
        let made = app.solvers.run(move || puzzle::generate(kind, difficulty, high ^ low)).await?;
        Ok(serde_json::to_string(&Self { puzzle: made.puzzle, solution: made.solution, audience })?)
    }

    pub fn date(&self) -> Option<Date> {
        match self.audience {
            Audience::Daily(date) => Some(date),
            Audience::Player(_) => None,
        }
    }
}

/// The field of a player's `open` hash for puzzles of one sort.
pub(super) fn sort(kind: Kind, difficulty: Difficulty) -> String {
    format!("{}:{}", kind.as_str(), difficulty.as_str())
}

/// One player's progress with one puzzle.
pub(super) struct Play {
    pub id: PuzzleId,
    pub stored: Stored,
    pub attempts: u32,
    pub hints: u32,
    pub reward_id: RewardId,
    /// Present once it is solved.
    pub reward: Option<Reward>,
    claimed: bool,
}

impl Play {
    /// `None` if there is no such puzzle, or it is another player's.
    pub async fn load(store: &Store, user: &UserId, id: PuzzleId) -> AppResult<Option<Self>> {
        let reward_id = rewards::id_for(user, &id)?;
        let mut pipeline = redis::pipe();
        pipeline.hget(keys::PUZZLES, id.as_str()).hmget(keys::play(user, &id), &["answers", "hints"]);
        pipeline
            .hget(keys::rewards(user), reward_id.as_str())
            .hexists(keys::causes(user), reward_id.as_str());
        let (stored, [attempts, hints], reward, claimed): (
            Option<String>,
            [Option<u32>; 2],
            Option<String>,
            bool,
        ) = store.batch(&pipeline).await?;

        let stored: Stored = match stored {
            Some(stored) => serde_json::from_str(&stored)?,
            None => return Ok(None),
        };
        if matches!(&stored.audience, Audience::Player(owner) if owner != user) {
            return Ok(None);
        }
        let reward = reward.map(|reward| rewards::parse(reward_id.clone(), &reward)).transpose()?;
        let (attempts, hints) = (attempts.unwrap_or(0), hints.unwrap_or(0));
        Ok(Some(Self { id, stored, attempts, hints, reward_id, reward, claimed }))
    }

    pub fn sort(&self) -> String {
        sort(self.stored.puzzle.kind, self.stored.puzzle.difficulty)
    }

    /// What solving it now would earn.
    pub fn points(&self, caller: &Caller) -> Points {
        caller.player.streak.extended(caller.today).reward(self.stored.puzzle.difficulty, self.hints)
    }

    /// What the player may see: the solution only once they have found it.
    pub fn issued(self, caller: &Caller) -> IssuedPuzzle {
        let points = self.reward.as_ref().map_or_else(|| self.points(caller), |reward| reward.points);
        let date = self.stored.date().map(|date| date.to_string());
        let Self { id, stored: Stored { puzzle, solution, .. }, attempts, hints, reward, claimed, .. } = self;
        let Puzzle { kind, difficulty, size, givens, rows, columns } = puzzle;
        let solved = reward.map(|reward| Solved { answer: solution, reward, claimed });
        IssuedPuzzle {
            id,
            kind,
            difficulty,
            size,
            givens,
            rows,
            columns,
            date,
            attempts,
            hints,
            points,
            solved,
        }
    }
}
