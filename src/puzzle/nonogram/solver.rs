//! Solving and making nonograms.

use fastrand::Rng;

use super::picture::{self, Style};
use super::{Nonogram, fits, lay_out, runs};
use crate::puzzle::line::{Line, Marks, span};
use crate::puzzle::sheet::{Forced, Sheet, Step, Technique};
use crate::puzzle::{Cell, Difficulty, Generated, Hint, Kind, Puzzle, Rules, Solver};

/// With more numbers than this beside a line, the largest grid would not fit a phone.
const MOST_RUNS: usize = 4;

#[derive(Clone, Copy)]
enum Reason {
    /// A line that has all its runs is otherwise blank.
    Finished,
    /// A run covers some cells wherever it lies between the edges and crosses.
    Overlap,
    /// Filled cells hold a run in place, so it covers more, or is whole and ends in blanks.
    Anchor,
    /// No run gets as far as a cell.
    Reach,
    /// Every arrangement of the runs agrees on a cell, though not on which run is where.
    Cases,
}

impl Technique for Reason {
    const ALL: &[(Difficulty, Self)] = &[
        (Difficulty::Easy, Self::Finished),
        (Difficulty::Easy, Self::Overlap),
        (Difficulty::Medium, Self::Anchor),
        (Difficulty::Hard, Self::Reach),
        (Difficulty::Expert, Self::Cases),
    ];
}

fn force(reason: Reason, clue: &[u8], marks: Marks) -> Forced {
    let [crossed, filled] = marks.of;
    match reason {
        Reason::Finished => {
            let finished = filled.count_ones() == clue.iter().map(|&length| u32::from(length)).sum::<u32>();
            [if finished { !0 } else { 0 }, 0]
        }
        Reason::Overlap => {
            let extremes = extremes(clue, Marks { of: [crossed, 0], ..marks });
            [0, extremes.fold(0, |covered, (first, last)| covered | first & last)]
        }
        Reason::Anchor => extremes(clue, marks).fold([0; 2], |[ends, covered], (first, last)| {
            let beside = if first == last { (first << 1 | first >> 1) & !first } else { 0 };
            [ends | beside, covered | first & last]
        }),
        Reason::Reach => {
            let between = |(first, last): (u32, u32)| (2 << last.ilog2()) - (1 << first.trailing_zeros());
            [!extremes(clue, marks).fold(0, |reached, run| reached | between(run)), 0]
        }
        Reason::Cases => {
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
        let size = self.size(difficulty);
        // A mirror halves the work, which suits the gentler puzzles.
        let style = match difficulty {
            Difficulty::Easy => Style { mirrored: true, ink: 62, smoothing: 1 },
            Difficulty::Medium => Style { mirrored: true, ink: 55, smoothing: 1 },
            Difficulty::Hard => Style { mirrored: true, ink: 52, smoothing: 1 },
            Difficulty::Expert => Style { mirrored: false, ink: 45, smoothing: 2 },
        };
        loop {
            let solution: Vec<_> =
                picture::draw(size, &style, rng).into_iter().map(|filled| Some(filled.into())).collect();
            let mut rows: Vec<_> = Line::all(size).map(|line| runs(line.marks(&solution).of[1])).collect();
            if rows.iter().all(|clue| (1..=MOST_RUNS).contains(&clue.len())) {
                let mut made =
                    Generated::new(Kind::Nonogram, difficulty, &vec![None; size * size], &solution);
                made.puzzle.columns = rows.split_off(size);
                made.puzzle.rows = rows;
                return made;
            }
        }
    }

    fn grade(&self, puzzle: &Puzzle) -> Option<Difficulty> {
        let sheet = Sheet::new(puzzle.size, &puzzle.given_cells());
        sheet.grade(puzzle.difficulty, |reason, _, line, marks| force(reason, puzzle.clue(line), marks))
    }

    fn deduce(&self, puzzle: &Puzzle, cells: &[Cell]) -> Option<Hint> {
        let Step { technique, line, digit, positions } = Sheet::new(puzzle.size, cells)
            .next_step(|reason, _, line, marks| force(reason, puzzle.clue(line), marks))?;
        let (these, them) = if positions.count_ones() == 1 {
            ("the marked cell", "it")
        } else {
            ("the marked cells", "them")
        };
        let why = match (technique, digit) {
            (Reason::Finished, _) => format!("Every run of {line} is complete, which leaves {these} blank."),
            (Reason::Overlap, _) => {
                format!(
                    "Slide the runs of {line} to one end, then to the other: a run covers {these} both times."
                )
            }
            (Reason::Anchor, 1) => {
                format!("To take in what is already filled in {line}, a run must cover {these}.")
            }
            (Reason::Anchor, _) => format!("A complete run in {line} must end at {these}."),
            (Reason::Reach, _) => format!("No run of {line} can reach {these}."),
            (Reason::Cases, 1) => format!("Every way to arrange the runs of {line} covers {these}."),
            (Reason::Cases, _) => format!("No way to arrange the runs of {line} covers {these}."),
        };
        let action = if digit == 1 { format!("Fill {them} in.") } else { format!("Cross {them} out.") };
        let message = format!("{why} {action}");
        Some(Hint { message, cells: line.cells_in(positions), digit: Some(digit), evidence: line.cells() })
    }
}
