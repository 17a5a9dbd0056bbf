//! Making puzzles and giving hints, for any kind.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Cell, Difficulty, Hint, Kind, Malformed, Puzzle, place, write_cells};

/// The half of a kind that reasons like a player. It never guesses, so a puzzle that it can finish has
/// exactly one solution.
pub trait Solver {
    /// Draws a puzzle that aims at `difficulty`. [`generate`] draws again until one is graded so.
    fn draft(&self, difficulty: Difficulty, rng: &mut Rng) -> Generated;

    /// The level of the hardest technique that `puzzle` needs. None, if the techniques up to its own
    /// difficulty cannot finish it.
    fn grade(&self, puzzle: &Puzzle) -> Option<Difficulty>;

    /// Explains the simplest deduction from a grid that holds no mistake.
    fn deduce(&self, puzzle: &Puzzle, cells: &[Cell]) -> Option<Hint>;
}

/// A puzzle and its only solution.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generated {
    /// What the player sees.
    pub puzzle: Puzzle,
    /// The answer, in canonical form.
    pub solution: String,
}

impl Generated {
    /// A puzzle with no clues but its givens.
    pub(super) fn new(kind: Kind, difficulty: Difficulty, givens: &[Cell], solution: &[Cell]) -> Self {
        let (size, givens) = (givens.len().isqrt(), write_cells(givens));
        let puzzle = Puzzle { kind, difficulty, size, givens, rows: vec![], columns: vec![] };
        Self { puzzle, solution: write_cells(solution) }
    }
}

/// Makes a puzzle. The same arguments give the same puzzle.
///
/// This computes for some milliseconds, so call it off the async threads.
pub fn generate(kind: Kind, difficulty: Difficulty, seed: u64) -> Generated {
    let (solver, mut rng) = (kind.rules().solver(), Rng::with_seed(seed));
    loop {
        let draft = solver.draft(difficulty, &mut rng);
        if solver.grade(&draft.puzzle) == Some(difficulty) {
            return draft;
        }
    }
}

/// Empties a solution in random order for as long as it stays `solvable`, down to `fewest` givens.
/// A cell goes together with its `partner`, which may be itself.
pub(super) fn dig(
    solution: &[Cell],
    fewest: usize,
    rng: &mut Rng,
    partner: impl Fn(usize) -> usize,
    solvable: impl Fn(&[Cell]) -> bool,
) -> Vec<Cell> {
    let mut order: Vec<_> = (0..solution.len()).filter(|&cell| cell <= partner(cell)).collect();
    rng.shuffle(&mut order);
    let mut givens = solution.to_vec();
    for cell in order {
        let mut fewer = givens.clone();
        (fewer[cell], fewer[partner(cell)]) = (None, None);
        if fewer.iter().flatten().count() >= fewest && solvable(&fewer) {
            givens = fewer;
        }
    }
    givens
}

impl Puzzle {
    /// Points to a mistake in `grid`, or else explains the next deduction.
    ///
    /// # Errors
    ///
    /// If `grid` is not a grid of this puzzle. It may have empty cells.
    pub fn hint(&self, solution: &str, grid: &str) -> Result<Hint, Malformed> {
        let (cells, solution) = (self.read_cells(grid)?, self.read_cells(solution)?);
        let plain = |message, cells, digit| Hint { message, cells, digit, evidence: vec![] };

        let mut differences = (0..cells.len()).filter(|&index| cells[index] != solution[index]);
        let mistakes: Vec<_> = differences.clone().filter(|&index| cells[index].is_some()).collect();
        if let Some(&first) = mistakes.first() {
            // In the past tense, since it stays on screen while other cells are filled.
            let advice =
                if mistakes.len() == 1 { "The hint found no other." } else { "The hint found others too." };
            let message = format!("There is a mistake in {}. {advice}", place(first, self.size));
            return Ok(plain(message, vec![first], None));
        }
        let Some(open) = differences.next().filter(|_| self.finish(&cells) != solution) else {
            return Ok(plain("The grid is solved. Submit it.".into(), vec![], None));
        };
        // A stored puzzle may have been graded by a release that knew other techniques.
        Ok(self.kind.rules().solver().deduce(self, &cells).unwrap_or_else(|| {
            let digit = write_cells(&solution[open..=open]);
            plain(format!("The cell in {} is a {digit}.", place(open, self.size)), vec![open], solution[open])
        }))
    }
}
