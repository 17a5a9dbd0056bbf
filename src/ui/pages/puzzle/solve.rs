//! Knowing that a puzzle is solved, from the server or ahead of it.

use leptos::prelude::*;

use super::actions::Writes;
use crate::api::puzzles::{self, IssuedPuzzle, Solved, Verdict};
use crate::api::rewards::Reward;
use crate::ui::board::Game;
use crate::ui::data::write::WriteState;
use crate::ui::pages::next::puzzle_name;

/// The puzzle's end, if it has one: as the server has it, or else as it is about to have it.
pub(super) fn follow_solve(game: Game, issued: Memo<IssuedPuzzle>, writes: Writes) -> Memo<Option<Solved>> {
    let expected = expect_solve(game, issued, writes);
    let accepted = RwSignal::new(None);
    writes.solution.on_saved(move |Verdict { reward, .. }| {
        // If the grid was changed while the answer was on its way, the page waits to read that answer back.
        if let Some(reward) = reward.filter(|_| game.is_right()) {
            accepted.set(Some(unclaimed(game, reward)));
        }
    });
    let confirmed = move || issued.get().solved.or_else(|| accepted.get());
    let finish = move |solved: Option<Solved>| {
        if let Some(solved) = solved.filter(|_| !game.solved.get_untracked()) {
            game.finish(&solved.answer);
        }
    };
    finish(untrack(confirmed));
    Effect::new(move || finish(confirmed()));
    Memo::new(move |_| confirmed().or_else(&expected))
}

/// The solve to expect while a right answer cannot reach the server. The page knows the rules and the
/// reward's id, so the player can claim without a connection.
fn expect_solve(
    game: Game,
    issued: Memo<IssuedPuzzle>,
    writes: Writes,
) -> impl Fn() -> Option<Solved> + Send + Sync + 'static {
    Effect::new(move || {
        if writes.submit.key().is_some() && game.is_right() {
            writes.solution.follow(puzzles::submit(&issued.get_untracked().id, game.answer()));
        }
    });
    Effect::new(move || match writes.solution.state() {
        WriteState::Waiting => game.submitted.set(true),
        // The answer was cancelled or refused, so the player has the grid back.
        WriteState::Idle | WriteState::Failed(_) => game.submitted.set(false),
        WriteState::Pending | WriteState::Saved(_) => {}
    });
    move || {
        game.submitted.get().then(|| {
            let IssuedPuzzle { reward_id, points, kind, difficulty, date, .. } = issued.get();
            unclaimed(
                game,
                Reward { id: reward_id, points, note: puzzle_name(kind, difficulty, date.is_some()) },
            )
        })
    }
}

fn unclaimed(game: Game, reward: Reward) -> Solved {
    Solved { answer: game.answer(), reward, claimed: false, seconds: None, picture: None, next_daily: None }
}
