//! Telling a time that no person could make.

use crate::puzzle::{Generated, Kind};

pub(crate) fn is_too_fast(made: &Generated, elapsed_ms: u64) -> bool {
    elapsed_ms < cells_written(made, &made.solution) * least_ms_per_cell(made.puzzle.kind)
}

/// How many cells of `grid` a player has had to write. The count is the same in every variant.
pub(crate) fn cells_written(made: &Generated, grid: &str) -> u64 {
    let blank = made.puzzle.kind.rules().blank().map(|digit| b'0' + digit);
    let count = |grid: &str| grid.bytes().filter(|&cell| cell != b'.' && Some(cell) != blank).count() as u64;
    count(grid).saturating_sub(count(&made.puzzle.givens))
}

/// About what it takes to copy a known answer at speed, with no time left for thinking.
fn least_ms_per_cell(kind: Kind) -> u64 {
    match kind {
        Kind::Binary => 300,
        Kind::Sudoku => 500,
        // One drag fills many cells.
        Kind::Nonogram => 150,
    }
}
