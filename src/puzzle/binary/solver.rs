//! Solving and making Binary puzzles.

use fastrand::Rng;

use super::{Binary, triples};
use crate::puzzle::line::{Line, Marks, span};
use crate::puzzle::sheet::{Forced, Sheet, Step, Technique};
use crate::puzzle::solver::dig;
use crate::puzzle::{Cell, Difficulty, Generated, Hint, Kind, Puzzle, Rules, Solver, place};

/// Leaves 14 of an easy grid's 36 cells to fill: about a minute for a first-timer.
const EASY_GIVENS: usize = 22;

#[derive(Clone, Copy)]
enum Reason {
    /// Beside two alike comes the other digit.
    Pair,
    /// Between two alike comes the other digit.
    Gap,
    /// A line that has all of one digit takes only the other.
    Count,
    /// A line's last two cells must not make it a copy.
    Twin,
    /// Every way to finish a line agrees on a cell.
    Room,
    /// Every way to finish a line that is not a copy agrees on a cell.
    RoomAndTwin,
}

impl Technique for Reason {
    const ALL: &[(Difficulty, Self)] = &[
        (Difficulty::Easy, Self::Pair),
        (Difficulty::Easy, Self::Gap),
        (Difficulty::Easy, Self::Count),
        (Difficulty::Medium, Self::Twin),
        (Difficulty::Hard, Self::Room),
        (Difficulty::Expert, Self::RoomAndTwin),
    ];
}

/// Every balanced line of one size that has no three alike, as the positions of its ones.
struct Patterns(Vec<u32>);

impl Patterns {
    fn new(size: usize) -> Self {
        let legal = |&ones: &u32| {
            ones.count_ones() as usize == size / 2 && triples(ones) | triples(!ones & span(size)) == 0
        };
        Self((0..=span(size)).filter(legal).collect())
    }

    fn force(&self, reason: Reason, sheet: &Sheet, line: Line, marks: Marks) -> Forced {
        let opposite = |rule: &dyn Fn(u32) -> u32| [rule(marks.of[1]), rule(marks.of[0])];
        match reason {
            Reason::Pair => opposite(&|mask| (mask << 1 & mask << 2) | (mask >> 1 & mask >> 2)),
            Reason::Gap => opposite(&|mask| mask << 1 & mask >> 1),
            Reason::Count => {
                opposite(&|mask| if mask.count_ones() as usize == line.size / 2 { !0 } else { 0 })
            }
            Reason::Twin if marks.empty().count_ones() != 2 => [0; 2],
            Reason::Room => self.agreement(marks, &[]),
            Reason::Twin | Reason::RoomAndTwin => {
                let taken: Vec<_> = twins(sheet, line, marks).map(|(_, twin)| twin.of[1]).collect();
                if taken.is_empty() { [0; 2] } else { self.agreement(marks, &taken) }
            }
        }
    }

    /// What all the ways to finish a line have in common, leaving out those that are `taken`.
    fn agreement(&self, marks: Marks, taken: &[u32]) -> Forced {
        let mut forced = [!0; 2];
        for &ones in &self.0 {
            if agrees(marks, ones) && !taken.contains(&ones) {
                forced = [forced[0] & !ones, forced[1] & ones];
            }
        }
        forced
    }

    fn grade(&self, cells: &[Cell], limit: Difficulty) -> Option<Difficulty> {
        let sheet = Sheet::new(cells.len().isqrt(), cells);
        sheet.grade(limit, |reason, sheet, line, marks| self.force(reason, sheet, line, marks))
    }

    /// Stacks random rows that keep every column legal. None, if that runs into a dead end.
    fn stack(&self, size: usize, rng: &mut Rng) -> Option<Vec<Cell>> {
        let (mut rows, mut columns) = (Vec::<u32>::new(), vec![0; size]);
        for depth in 0..size {
            // Each column must stay the beginning of some legal line.
            let may = |column: u32| self.0.iter().any(|ones| ones & span(depth + 1) == column);
            let barred = [0, 1].map(|digit| {
                (0..size).filter(|&at| !may(columns[at] | digit << depth)).map(|at| 1 << at).sum()
            });
            let marks = Marks { size, of: [barred[1], barred[0]] };
            let fitting = self.0.iter().filter(|&&row| agrees(marks, row) && !rows.contains(&row));
            let row = *rng.choice(fitting.collect::<Vec<_>>())?;
            columns.iter_mut().enumerate().for_each(|(at, column)| *column |= (row >> at & 1) << depth);
            rows.push(row);
        }
        let distinct = (0..size).all(|at| !columns[..at].contains(&columns[at]));
        let digits = |row: u32| (0..size).map(move |at| Some((row >> at & 1) as u8));
        distinct.then(|| rows.into_iter().flat_map(digits).collect())
    }
}

/// Whether the full line with these `ones` is a way to finish `marks`.
fn agrees(marks: Marks, ones: u32) -> bool {
    marks.of[0] & ones == 0 && marks.of[1] & !ones == 0
}

/// The finished lines that `line` could still turn into a copy of.
fn twins(sheet: &Sheet, line: Line, marks: Marks) -> impl Iterator<Item = &(Line, Marks)> {
    sheet.lines(line.across).iter().filter(move |(_, other)| other.empty() == 0 && agrees(marks, other.of[1]))
}

impl Solver for Binary {
    fn draft(&self, difficulty: Difficulty, rng: &mut Rng) -> Generated {
        let size = self.size(difficulty);
        let patterns = Patterns::new(size);
        let solution = loop {
            if let Some(solution) = patterns.stack(size, rng) {
                break solution;
            }
        };
        let fewest = if difficulty == Difficulty::Easy { EASY_GIVENS } else { 0 };
        let solvable = |cells: &[Cell]| patterns.grade(cells, difficulty).is_some();
        let givens = dig(&solution, fewest, rng, |cell| cell, solvable);
        Generated::new(Kind::Binary, difficulty, &givens, &solution)
    }

    fn grade(&self, puzzle: &Puzzle) -> Option<Difficulty> {
        Patterns::new(puzzle.size).grade(&puzzle.given_cells(), puzzle.difficulty)
    }

    fn deduce(&self, puzzle: &Puzzle, cells: &[Cell]) -> Option<Hint> {
        let (patterns, sheet) = (Patterns::new(puzzle.size), Sheet::new(puzzle.size, cells));
        let step =
            sheet.next_step(|reason, sheet, line, marks| patterns.force(reason, sheet, line, marks))?;
        Some(explain(&step, &sheet, step.line.marks(cells)))
    }
}

fn explain(step: &Step<Reason>, sheet: &Sheet, marks: Marks) -> Hint {
    let &Step { technique, line, digit, positions } = step;
    let position = positions.trailing_zeros() as usize;
    let (here, cell, other) = (1 << position, line.cell(position), 1 - digit);
    let others = marks.of[usize::from(other)];
    let copied: Vec<_> = twins(sheet, line, marks).map(|&(twin, _)| twin).collect();
    let names = copied.iter().map(Line::to_string).collect::<Vec<_>>().join(" or ");
    let with_copied = || copied.iter().chain([&line]).flat_map(|line| line.cells()).collect();
    let (why, evidence) = match technique {
        Reason::Pair => {
            let start = triples(others | here);
            let why = format!("Two {other}s stand side by side in {line}, and a third is not allowed.");
            (why, line.cells_in(others & (start | start << 1 | start << 2)))
        }
        Reason::Gap => (
            format!("A {other} between the two {other}s in {line} would make three alike."),
            line.cells_in(here << 1 | here >> 1),
        ),
        Reason::Count => {
            (format!("All {} of the {other}s in {line} are placed.", line.size / 2), line.cells_in(others))
        }
        Reason::Twin => (format!("A {other} here would make {line} a copy of {names}."), with_copied()),
        Reason::Room => (
            format!(
                "With a {other} here, {line} could not get {} of each without three alike.",
                line.size / 2
            ),
            line.cells(),
        ),
        Reason::RoomAndTwin => (
            format!("With a {other} here, {line} could only be finished as a copy of {names}."),
            with_copied(),
        ),
    };
    let message = format!("{why} So {} is a {digit}.", place(cell, line.size));
    Hint { message, cells: vec![cell], digit: Some(digit), evidence }
}
