//! Puzzle rules, solvers and generators. Nothing here does I/O.
//!
//! ```
//! use solveonce::puzzle::{Difficulty, Kind, generate};
//!
//! let made = generate(Kind::Binary, Difficulty::Easy, 7);
//! assert_eq!(made.puzzle.judge(&made.solution)?.fault, None);
//!
//! let hint = made.puzzle.hint(&made.solution, &made.puzzle.givens)?;
//! assert_eq!(hint.cells.len(), 1);
//! # Ok::<(), solveonce::puzzle::Malformed>(())
//! ```
//!
//! Each kind is one module that implements [`Rules`]. The browser gets the rules, so that it can mark a
//! broken one at once; solvers and generators are left out of the wasm.

mod binary;
mod grid;
mod hint;
mod judge;
mod kind;
mod line;
mod nonogram;
mod rules;
mod sudoku;
mod technique;

#[cfg(not(target_arch = "wasm32"))]
mod hint_log;
#[cfg(not(target_arch = "wasm32"))]
mod hinting;
#[cfg(not(target_arch = "wasm32"))]
mod lesson;
#[cfg(not(target_arch = "wasm32"))]
mod packed;
#[cfg(not(target_arch = "wasm32"))]
mod sheet;
#[cfg(not(target_arch = "wasm32"))]
mod solver;
#[cfg(test)]
mod tests;
#[cfg(not(target_arch = "wasm32"))]
mod variant;

use serde::{Deserialize, Serialize};

pub use grid::{Cell, place, write_cells};
pub use hint::{Finding, Hint, HintStep};
#[cfg(not(target_arch = "wasm32"))]
pub use hint_log::HintLog;
pub use judge::{Fault, Judgement, Malformed};
pub use kind::{Difficulty, Kind};
#[cfg(not(target_arch = "wasm32"))]
pub use lesson::Lesson;
pub use nonogram::ClueState;
#[cfg(not(target_arch = "wasm32"))]
pub use nonogram::Picture;
#[cfg(not(target_arch = "wasm32"))]
pub use packed::NotPacked;
pub use rules::{Entry, Rules};
#[cfg(not(target_arch = "wasm32"))]
pub use solver::{Generated, Grade, Solver, generate};
pub use technique::Technique;

/// Everything a player is told about a puzzle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Puzzle {
    /// Whose rules apply.
    pub kind: Kind,
    /// The level of the hardest technique that it needs.
    pub difficulty: Difficulty,
    /// Cells along each side.
    pub size: usize,
    /// The starting grid, row by row: a digit, or `.` for an empty cell.
    pub givens: String,
    /// A nonogram's run lengths for each row, from the left.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Vec<u8>>,
    /// A nonogram's run lengths for each column, from the top.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Vec<u8>>,
}
