//! Making and grading puzzles, for any kind.

use std::ops::RangeInclusive;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Cell, Difficulty, Hint, Kind, Picture, Puzzle, write_cells};

/// Solves one kind as a player would. It never guesses, so a puzzle that it can finish has
/// exactly one solution.
pub trait Solver {
    /// Draws a puzzle that aims at `difficulty`. [`generate`] draws again until one is graded so.
    fn draft(&self, difficulty: Difficulty, rng: &mut Rng) -> Generated;

    /// What it takes to solve `puzzle`. None, if the techniques up to its own difficulty cannot finish it.
    fn grade(&self, puzzle: &Puzzle) -> Option<Grade>;

    /// The level of technique that a puzzle of this difficulty must need.
    fn level_needed(&self, difficulty: Difficulty) -> Difficulty {
        difficulty
    }

    /// Whether `puzzle` can be solved, and is as hard as its difficulty says.
    fn accepts(&self, puzzle: &Puzzle) -> bool {
        self.grade(puzzle).is_some_and(|grade| {
            grade.hardest >= self.level_needed(puzzle.difficulty)
                && puzzle.difficulty.hard_steps().contains(&grade.hard_steps)
        })
    }

    /// Explains the simplest deduction about any of the `wanted` cells, from a grid that holds no mistake.
    fn deduce(&self, puzzle: &Puzzle, cells: &[Cell], wanted: &[usize]) -> Option<Hint>;
}

/// What it takes to solve a puzzle, always using the simplest technique that makes progress.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grade {
    /// The level of the hardest technique that it needs.
    pub hardest: Difficulty,
    /// How many times the easy and medium techniques run out, so that a harder one is needed.
    pub hard_steps: usize,
}

impl Difficulty {
    /// How many hard steps a puzzle of this difficulty has. It is the same for every kind, so that equal
    /// points mean about equal work.
    pub fn hard_steps(self) -> RangeInclusive<usize> {
        match self {
            Self::Easy | Self::Medium => 0..=0,
            Self::Hard => 2..=3,
            Self::Expert => 4..=6,
        }
    }
}

/// A puzzle and its only solution.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generated {
    /// What the player sees.
    pub puzzle: Puzzle,
    /// The answer, in canonical form.
    pub solution: String,
    /// What a nonogram shows. Its title is kept from the player until the puzzle is solved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

impl Generated {
    /// A puzzle with no clues but its givens.
    pub(super) fn new(kind: Kind, difficulty: Difficulty, givens: &[Cell], solution: &[Cell]) -> Self {
        let (size, givens) = (givens.len().isqrt(), write_cells(givens));
        let puzzle = Puzzle { kind, difficulty, size, givens, rows: vec![], columns: vec![] };
        Self { puzzle, solution: write_cells(solution), picture: None }
    }
}

/// Makes a puzzle. The same arguments give the same puzzle.
///
/// This computes for some milliseconds, so call it off the async threads.
pub fn generate(kind: Kind, difficulty: Difficulty, seed: u64) -> Generated {
    let (solver, mut rng) = (kind.rules().solver(), Rng::with_seed(seed));
    loop {
        let draft = solver.draft(difficulty, &mut rng);
        if solver.accepts(&draft.puzzle) {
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
