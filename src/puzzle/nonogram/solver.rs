//! Solving nonograms, a line at a time.

use fastrand::Rng;

use super::{Nonogram, Picture, fits, hints, lay_out};
use crate::puzzle::line::{Marks, span};
use crate::puzzle::sheet::{Forced, Sheet};
use crate::puzzle::{Cell, Difficulty, Generated, Grade, Hint, Puzzle, Solver, Technique};

/// The techniques for nonograms, simplest first.
pub(super) const TECHNIQUES: &[Technique] = &[
    Technique::FinishedLine,
    Technique::Overlap,
    Technique::Anchor,
    Technique::OutOfReach,
    Technique::EveryArrangement,
];

/// What one technique can tell about a line.
pub(super) fn force(technique: Technique, clue: &[u8], marks: Marks) -> Forced {
    let [crossed, filled] = marks.of;
    match technique {
        Technique::FinishedLine => {
            let finished = filled.count_ones() == clue.iter().map(|&length| u32::from(length)).sum::<u32>();
            [if finished { !0 } else { 0 }, 0]
        }
        Technique::Overlap => {
            let extremes = extremes(clue, Marks { of: [crossed, 0], ..marks });
            [0, extremes.fold(0, |covered, (first, last)| covered | first & last)]
        }
        Technique::Anchor => extremes(clue, marks).fold([0; 2], |[ends, covered], (first, last)| {
            let beside = if first == last { (first << 1 | first >> 1) & !first } else { 0 };
            [ends | beside, covered | first & last]
        }),
        Technique::OutOfReach => {
            let between = |(first, last): (u32, u32)| (2 << last.ilog2()) - (1 << first.trailing_zeros());
            [!extremes(clue, marks).fold(0, |reached, run| reached | between(run)), 0]
        }
        _ => {
            let open = (0..marks.size).map(|at| 1 << at).filter(|cell| marks.empty() & cell != 0);
            let fails = |of| !fits(clue, Marks { of, ..marks });
            [
                open.clone().filter(|cell| fails([crossed, filled | cell])).sum(),
                open.filter(|cell| fails([crossed | cell, filled])).sum(),
            ]
        }
    }
}

/// The cells of each run when it lies as early as it can, and as late.
fn extremes(clue: &[u8], marks: Marks) -> impl Iterator<Item = (u32, u32)> {
    let mirror = move |mask: u32| mask.reverse_bits() >> (32 - marks.size);
    let (mut forward, mut backward) = (vec![], vec![]);
    lay_out(clue.iter().copied(), marks, |starts| forward.push(starts));
    let mirrored = Marks { of: marks.of.map(mirror), ..marks };
    lay_out(clue.iter().rev().copied(), mirrored, |ends| backward.push(mirror(ends)));
    clue.iter().zip(forward).zip(backward.into_iter().rev()).filter_map(|((&length, starts), ends)| {
        let (starts, run) = (starts & ends >> (length - 1), span(length.into()));
        (starts != 0).then(|| (run << starts.trailing_zeros(), run << starts.ilog2()))
    })
}

impl Solver for Nonogram {
    fn draft(&self, difficulty: Difficulty, rng: &mut Rng) -> Generated {
        Picture::draw_unseen(difficulty, &[], &[], rng.u64(..))
    }

    fn grade(&self, puzzle: &Puzzle) -> Option<Grade> {
        let sheet = Sheet::new(puzzle.size, &puzzle.given_cells());
        sheet.grade(TECHNIQUES, puzzle.difficulty, |technique, _, line, marks| {
            force(technique, puzzle.clue(line), marks)
        })
    }

    /// Hardly any picture needs the expert technique, so an expert one is known by its hard steps alone.
    fn level_needed(&self, difficulty: Difficulty) -> Difficulty {
        difficulty.min(Difficulty::Hard)
    }

    fn deduce(&self, puzzle: &Puzzle, cells: &[Cell], wanted: &[usize]) -> Option<Hint> {
        hints::next_fill(puzzle, cells, wanted)
    }
}
