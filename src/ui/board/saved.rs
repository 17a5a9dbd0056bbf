//! Keeping a board in step with its saved progress, which other tabs and devices change too.

use std::time::Duration;

use leptos::prelude::*;

use super::game::Game;
use crate::api::Boot;
use crate::api::progress::{Progress, read_squares, write_squares};
use crate::api::puzzles::IssuedPuzzle;
use crate::ui::data::clock::league_now;
use crate::ui::data::drafts::drafts;
use crate::ui::session::use_session;

const CONFLICT: &str = "Also played on another device. This is the later grid; Undo shows the other.";
/// Shorter than a second, so that the timer never skips one.
const TICK: Duration = Duration::from_millis(250);

/// Shows the grid that the server holds, then saves each move and shows those made elsewhere.
pub(in crate::ui) fn keep_progress(game: Game, issued: Memo<IssuedPuzzle>) {
    let IssuedPuzzle { id, progress, .. } = issued.get_untracked();
    if !game.solved.get_untracked() {
        restore(game, &progress);
    }
    run_timer(game, issued);
    let Some(drafts) = drafts() else { return };
    let (id, session) = (StoredValue::new(id), use_session());
    // What the board and the draft last agreed on, which tells a move from a change that came from elsewhere.
    let agreed = StoredValue::new(Progress { grid: grid_of(game), ..progress });

    Effect::new(move || match game.solved.get() {
        true => drafts.forget(&id.read_value()),
        false => drafts.receive(&id.read_value(), &issued.read().progress),
    });
    Effect::new(move || {
        if let Some(draft) = drafts.get(&id.read_value()).filter(|_| !game.solved.get_untracked()) {
            follow(game, &agreed.read_value(), &draft);
            agreed.set_value(draft);
        }
    });
    Effect::new(move || {
        let is_blank = game.is_untouched();
        let (grid, before) = (grid_of(game), agreed.get_value());
        if grid == before.grid || game.solved.get_untracked() {
            return;
        }
        // A reload empties the undo history, so a grid that was wiped or swapped out is saved as well.
        let undo_grid = if is_blank || grid == before.undo_grid { before.grid } else { before.undo_grid };
        agreed.set_value(Progress {
            grid: grid.clone(),
            undo_grid: undo_grid.clone(),
            ..Progress::default()
        });
        drafts.edit(&id.read_value(), grid, undo_grid);
        session.note_activity();
    });
}

fn grid_of(game: Game) -> String {
    write_squares(game.moves.read_untracked().squares())
}

/// Puts saved progress on a new board, with nothing to undo but what was saved for that.
fn restore(game: Game, progress: &Progress) {
    let oldest = if progress.undo_grid.is_empty() { &progress.grid } else { &progress.undo_grid };
    if let Some(squares) = read_squares(&game.puzzle.read_value(), oldest) {
        game.edit(|moves| moves.load(squares));
    }
    play(game, &progress.grid);
    game.notice.set(progress.conflict.then_some(CONFLICT));
}

/// Makes the moves that lead from `shown` to `draft`, so that Undo leads back.
fn follow(game: Game, shown: &Progress, draft: &Progress) {
    let has_new_undo_grid = draft.undo_grid != shown.undo_grid;
    if has_new_undo_grid {
        play(game, &draft.undo_grid);
    }
    if has_new_undo_grid || draft.grid != shown.grid {
        play(game, &draft.grid);
    }
    game.notice.set(draft.conflict.then_some(CONFLICT));
}

fn play(game: Game, grid: &str) {
    if let Some(squares) = read_squares(&game.puzzle.read_value(), grid) {
        game.edit(|moves| moves.play(&|cell, _| squares[cell]));
    }
}

/// Counts from when the server first sent the grid, and ends on the time that it gives for the solve.
fn run_timer(game: Game, issued: Memo<IssuedPuzzle>) {
    let rendered_at =
        use_context::<Boot>().and_then(|boot| boot.viewer).map_or(0, |viewer| viewer.rendered_at);
    let began = issued.read_untracked().began_ms.unwrap_or(rendered_at);
    let show = move |now: u64| {
        let issued = issued.read_untracked();
        game.seconds.set(match &issued.solved {
            Some(solved) => solved.seconds.unwrap_or(0),
            None if issued.skipped => 0,
            None => (now.saturating_sub(began) / 1000) as u32,
        });
    };
    // The server and the hydrating page must show the same time.
    show(rendered_at);
    Effect::new(move || {
        let tick = move || show(league_now());
        tick();
        if issued.read().solved.is_none() && !game.solved.get() {
            let timer = set_interval_with_handle(tick, TICK);
            on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
        }
    });
}
