//! Solving and grading Sudokus.

use fastrand::Rng;

use super::candidates::{BOXES, Candidates, Cells, LINES};
use super::pattern::SEARCHES;
use super::{Sudoku, generator, hints};
use crate::puzzle::{Cell, Difficulty, Generated, Grade, Hint, Puzzle, Solver};

impl Solver for Sudoku {
    fn draft(&self, difficulty: Difficulty, rng: &mut Rng) -> Generated {
        generator::draft(difficulty, rng)
    }

    fn grade(&self, puzzle: &Puzzle) -> Option<Grade> {
        grade(&puzzle.given_cells(), puzzle.difficulty).ok()
    }

    fn deduce(&self, _: &Puzzle, cells: &[Cell], wanted: &[usize]) -> Option<Hint> {
        hints::next_digit(cells, wanted)
    }
}

/// Solves with the techniques up to `limit`. If they cannot finish, the error is the cells left empty.
pub(super) fn grade(cells: &[Cell], limit: Difficulty) -> Result<Grade, Cells> {
    let mut grid = Candidates::new(cells);
    let mut grade = Grade { hardest: Difficulty::Easy, hard_steps: 0 };
    while grid.place_hidden_singles(BOXES) {}
    if grid.empty != 0 && limit >= Difficulty::Medium {
        grade.hardest = Difficulty::Medium;
        place_singles(&mut grid);
    }
    while grid.empty != 0 {
        // However many patterns it takes to get to the next digit, they are one hard step.
        grade.hard_steps += 1;
        loop {
            let (technique, patterns) = SEARCHES
                .iter()
                .take_while(|(technique, _)| technique.level() <= limit)
                .map(|(technique, search)| (technique, search(&grid)))
                .find(|(_, patterns)| !patterns.is_empty())
                .ok_or(grid.empty)?;
            patterns.iter().for_each(|pattern| grid.rule_out(pattern.digits, pattern.targets));
            grade.hardest = grade.hardest.max(technique.level());
            if place_singles(&mut grid) {
                break;
            }
        }
    }
    Ok(grade)
}

/// Places singles until there are no more. False, if there were none.
fn place_singles(grid: &mut Candidates) -> bool {
    let before = grid.empty;
    while grid.place_naked_singles() || grid.place_hidden_singles(BOXES) || grid.place_hidden_singles(LINES) {
    }
    grid.empty != before
}
