//! Progress in local storage. Where that is blocked or full, play goes on without it.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;

use super::game::Game;
use super::moves::Square;
use crate::api::{Boot, PuzzleId};
use crate::client::Storage;
use crate::client::browser::WebStorage;
use crate::puzzle::{Puzzle, write_cells};

const STORAGE: WebStorage = WebStorage::Local;

/// Where one player's progress with one puzzle is kept.
#[derive(Clone)]
pub(in crate::ui) struct Saved {
    grid: String,
    /// Kept apart, so that the clock of an idle tab never overwrites the moves made in another.
    time: String,
}

impl Saved {
    /// The place for the signed-in player.
    pub fn of(puzzle: &PuzzleId) -> Self {
        let viewer = use_context::<Boot>().and_then(|boot| boot.viewer);
        let user = viewer.as_ref().map_or("", |viewer| viewer.user_id.as_str());
        let name = |part| format!("solveonce:progress:{user}:{puzzle}:{part}");
        Self { grid: name("grid"), time: name("time") }
    }

    /// Whether the player has made a move in this browser.
    pub fn exists(&self) -> bool {
        STORAGE.get(&self.grid).is_some()
    }

    pub fn forget(&self) {
        STORAGE.remove(&self.grid);
        STORAGE.remove(&self.time);
    }

    /// Restores `game` once the page is live, then runs its timer, saves each move and follows other tabs.
    pub fn keep(self, game: Game) {
        let saved = StoredValue::new(self);
        Effect::new(move || {
            if game.solved.get() {
                return saved.read_value().forget();
            }
            saved.read_value().restore(game);
            let save = move || saved.read_value().save(game);
            Effect::watch(move || game.moves.track(), move |(), _, _| save(), false);
            let listener = window_event_listener(ev::storage, move |event| {
                if event.key().as_ref() == Some(&saved.read_value().grid) {
                    saved.read_value().restore(game);
                }
            });
            let timer =
                set_interval_with_handle(move || saved.read_value().tick(game), Duration::from_secs(1));
            on_cleanup(move || {
                listener.remove();
                timer.iter().for_each(IntervalHandle::clear);
            });
        });
    }

    fn restore(&self, game: Game) {
        if let Some(squares) =
            STORAGE.get(&self.grid).and_then(|text| decode(&game.puzzle.read_value(), &text))
        {
            game.edit(|moves| moves.load(squares));
        }
        if let Some(seconds) = STORAGE.get(&self.time).and_then(|text| text.parse().ok()) {
            game.seconds.set(seconds);
        }
    }

    fn save(&self, game: Game) {
        let moves = game.moves.read_untracked();
        // A grid without history was only just loaded. Writing it back could undo another tab's next move.
        if moves.can_undo() || moves.can_redo() {
            _ = STORAGE.set(&self.grid, &encode(moves.squares()));
        }
    }

    fn tick(&self, game: Game) {
        if !document().hidden() {
            game.seconds.update(|seconds| *seconds = seconds.saturating_add(1));
            _ = STORAGE.set(&self.time, &game.seconds.get_untracked().to_string());
        }
    }
}

/// The grid as the API spells it, then each cell's pencil marks.
fn encode(squares: &[Square]) -> String {
    let grid = write_cells(&squares.iter().map(|square| square.digit).collect::<Vec<_>>());
    squares.iter().fold(grid, |text, square| text + " " + &square.notes.to_string())
}

fn decode(puzzle: &Puzzle, text: &str) -> Option<Vec<Square>> {
    let mut words = text.split(' ');
    let cells = puzzle.read_cells(words.next()?).ok()?;
    cells.into_iter().map(|digit| Some(Square { digit, notes: words.next()?.parse().ok()? })).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Difficulty, Kind, generate};

    #[test]
    fn a_saved_grid_comes_back_whole_or_not_at_all() {
        let [puzzle, other] = [1, 2].map(|seed| generate(Kind::Sudoku, Difficulty::Easy, seed).puzzle);
        let squares: Vec<_> =
            puzzle.given_cells().into_iter().map(|digit| Square { digit, notes: 6 }).collect();
        let text = encode(&squares);
        assert_eq!(decode(&puzzle, &text), Some(squares));
        assert_eq!(decode(&other, &text), None);
        for damaged in ["", "{}", &text[..text.len() - 2]] {
            assert_eq!(decode(&puzzle, damaged), None);
        }
    }
}
