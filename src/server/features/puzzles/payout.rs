//! What a solve brings, in the same atomic step that saves it.

use jiff::civil::Date;
use serde::Serialize;

use super::daily::DailyTime;
use super::lessons;
use super::play::Play;
use super::practice::PracticeChange;
use crate::api::Points;
use crate::api::rewards::Reward;
use crate::server::league::ledger::{Draft, Reason, Solve};
use crate::server::league::players::StreakChange;
use crate::server::league::rewards::{Earned, Grant};
use crate::server::league::rounds::CountedSolve;
use crate::server::store::AppResult;
use crate::server::web::sessions::Caller;

/// What `save.lua` takes for it.
#[derive(Serialize)]
pub(super) struct Payout {
    reward: Grant,
    /// A reward of no points is paid at once, so that it never waits to be claimed.
    #[serde(skip_serializing_if = "Option::is_none")]
    paid_at_once: Option<Draft>,
    streak: StreakChange,
    #[serde(skip_serializing_if = "Option::is_none")]
    practice: Option<PracticeChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<u32>,
    /// The score for a daily's table of times.
    #[serde(skip_serializing_if = "Option::is_none")]
    daily_time: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    daily_date: Option<Date>,
    /// What it adds to the standings of an open round.
    #[serde(skip_serializing_if = "Option::is_none")]
    counted: Option<CountedSolve>,
}

impl Payout {
    /// Marks `play` as solved now, and works out what that brings.
    pub fn for_solving(play: &mut Play, caller: &Caller) -> AppResult<(Self, Reward)> {
        play.record.solve(caller.now.as_millisecond());
        let (difficulty, record) = (play.made.puzzle.difficulty, &mut play.record);
        let counted = play
            .seat
            .as_ref()
            .and_then(|seat| seat.count(difficulty, record.hints, record.began, caller.now));
        record.late = play.seat.is_some() && counted.is_none();

        let (points, id) = (play.points(caller), play.reward_id()?);
        let solve = Solve {
            kind: play.made.puzzle.kind,
            difficulty: play.date().is_none().then_some(difficulty),
            hints: play.record.hints,
            streak_percent: caller.player.streak.extended(caller.today).extra_percent(),
        };
        let earned = Earned::new(points, Reason::Solve(solve), caller.now);
        let payout = Self {
            reward: earned.grant(caller.id(), &id)?,
            paid_at_once: (points == Points::ZERO)
                .then(|| Draft::for_reward(caller.id(), caller.today, id.to_string())),
            streak: caller.player.streak_change(caller.today),
            practice: play.practised().map(|tally| tally.adding(points, caller.today)).transpose()?,
            // A lesson is a few guided moves, so its time says nothing about the player.
            seconds: play.record.seconds().filter(|_| lessons::kind_in(&play.id).is_none()),
            daily_time: DailyTime::of(&play.record).map(DailyTime::score),
            daily_date: play.date(),
            counted,
        };
        Ok((payout, earned.describe(id)))
    }
}
