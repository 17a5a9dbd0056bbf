//! A player's unfinished grid, which is saved as they play.

use serde::{Deserialize, Serialize};

use super::PuzzleId;
use super::endpoint::fill;
use crate::puzzle::{Cell, Puzzle, write_cells};

/// A PUT takes the device's [`Progress`], and answers with the one that the server now holds.
pub const PROGRESS: &str = "/api/puzzles/{id}/progress";

/// The contents of one cell.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Square {
    /// What is written in it.
    pub digit: Cell,
    /// Its pencil marks: bit 1 is the digit 1.
    pub notes: u16,
}

/// What a player has written on a puzzle.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Progress {
    /// The cells and their pencil marks, as [`write_squares`] spells them. Empty before the first move.
    pub grid: String,
    /// When the last move was made, in milliseconds by the league's clock. The highest version wins.
    pub version: u64,
    /// The last version that the device had from the server when it made that move.
    pub based_on: u64,
    /// Up to 32 letters and digits that tell one device's saves from another's.
    pub device: String,
    /// A grid that a restart or another device has replaced, and that Undo brings back. Empty if none.
    pub undo_grid: String,
    /// Whether two devices made moves without seeing each other's. The earlier grid is in `undo_grid`.
    pub conflict: bool,
}

/// The path at which the progress with one puzzle is saved.
pub fn path(id: &PuzzleId) -> String {
    fill(PROGRESS, id.as_str())
}

/// The cells row by row, then a number for the pencil marks of each cell up to the last that has any.
pub fn write_squares(squares: &[Square]) -> String {
    let digits: Vec<Cell> = squares.iter().map(|square| square.digit).collect();
    let marked = squares.iter().rposition(|square| square.notes != 0).map_or(0, |last| last + 1);
    let mut text = write_cells(&digits);
    for square in &squares[..marked] {
        text.push(' ');
        text.push_str(&square.notes.to_string());
    }
    text
}

/// The reverse of [`write_squares`]. `None` if `text` is not a grid for this puzzle.
pub fn read_squares(puzzle: &Puzzle, text: &str) -> Option<Vec<Square>> {
    let mut words = text.split(' ');
    let mut squares = Vec::new();
    for digit in puzzle.read_cells(words.next()?).ok()? {
        let notes = words.next().unwrap_or("0").parse().ok()?;
        squares.push(Square { digit, notes });
    }
    words.next().is_none().then_some(squares)
}

impl From<Cell> for Square {
    fn from(digit: Cell) -> Self {
        Self { digit, notes: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Difficulty, Kind, generate};

    #[test]
    fn a_saved_grid_comes_back_whole_or_not_at_all() {
        let [puzzle, other] = [1, 2].map(|seed| generate(Kind::Sudoku, Difficulty::Easy, seed).puzzle);
        let mut squares: Vec<_> = puzzle.given_cells().into_iter().map(Square::from).collect();
        assert_eq!(write_squares(&squares), puzzle.givens);

        squares[2].notes = 6;
        let text = write_squares(&squares);
        assert_eq!(text, format!("{} 0 0 6", puzzle.givens));
        assert_eq!(read_squares(&puzzle, &text), Some(squares));
        assert_eq!(read_squares(&other, &text), None);
        for damaged in ["", "{}", &text[1..], &format!("{text} x"), &(text.clone() + &" 0".repeat(79))] {
            assert_eq!(read_squares(&puzzle, damaged), None);
        }
    }
}
