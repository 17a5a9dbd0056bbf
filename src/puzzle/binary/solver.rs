//! Solving and making Binary puzzles.

use fastrand::Rng;

use super::{Binary, triples};
use crate::puzzle::line::{Line, Marks, span};
use crate::puzzle::sheet::{Forced, Sheet, Step};
use crate::puzzle::solver::dig;
use crate::puzzle::{
    Cell, Difficulty, Generated, Grade, Hint, HintStep, Kind, Puzzle, Rules, Solver, Technique, place,
};

/// Leaves 14 of an easy grid's 36 cells to fill: about a minute for a first-timer.
const EASY_GIVENS: usize = 22;

/// The techniques for Binary, simplest first.
const TECHNIQUES: &[Technique] = &[
    Technique::Pair,
    Technique::Sandwich,
    Technique::Counting,
    Technique::NoCopies,
    Technique::LookAhead,
    Technique::HiddenCopy,
];

/// Every balanced line of one size that has no three alike, as the positions of its ones.
struct Patterns(Vec<u32>);

impl Patterns {
    fn new(size: usize) -> Self {
        let legal = |&ones: &u32| {
            ones.count_ones() as usize == size / 2 && triples(ones) | triples(!ones & span(size)) == 0
        };
        Self((0..=span(size)).filter(legal).collect())
    }

    fn force(&self, technique: Technique, sheet: &Sheet, line: Line, marks: Marks) -> Forced {
        // Where a rule about the ones forces zeros, the same rule about the zeros forces ones.
        let opposite = |rule: &dyn Fn(u32) -> u32| [rule(marks.of[1]), rule(marks.of[0])];
        match technique {
            Technique::Pair => opposite(&|mask| (mask << 1 & mask << 2) | (mask >> 1 & mask >> 2)),
            Technique::Sandwich => opposite(&|mask| mask << 1 & mask >> 1),
            Technique::Counting => {
                opposite(&|mask| if mask.count_ones() as usize == line.size / 2 { !0 } else { 0 })
            }
            Technique::NoCopies if marks.empty().count_ones() != 2 => [0; 2],
            Technique::LookAhead => self.agreement(marks, &[]),
            _ => {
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

    fn grade(&self, cells: &[Cell], limit: Difficulty) -> Option<Grade> {
        let sheet = Sheet::new(cells.len().isqrt(), cells);
        sheet.grade(TECHNIQUES, limit, |technique, sheet, line, marks| {
            self.force(technique, sheet, line, marks)
        })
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
        let most_hard_steps = *difficulty.hard_steps().end();
        let solvable = |cells: &[Cell]| {
            patterns.grade(cells, difficulty).is_some_and(|grade| grade.hard_steps <= most_hard_steps)
        };
        let givens = dig(&solution, fewest, rng, |cell| cell, solvable);
        Generated::new(Kind::Binary, difficulty, &givens, &solution)
    }

    fn grade(&self, puzzle: &Puzzle) -> Option<Grade> {
        Patterns::new(puzzle.size).grade(&puzzle.given_cells(), puzzle.difficulty)
    }

    fn deduce(&self, puzzle: &Puzzle, cells: &[Cell], wanted: &[usize]) -> Option<Hint> {
        let (patterns, sheet) = (Patterns::new(puzzle.size), Sheet::new(puzzle.size, cells));
        let step = sheet.next_step(TECHNIQUES, |technique, sheet, line, marks| {
            patterns.force(technique, sheet, line, marks).map(|mask| mask & line.positions_of(wanted))
        })?;
        Some(explain(&step, &sheet))
    }
}

fn explain(step: &Step, sheet: &Sheet) -> Hint {
    let &Step { technique, line, digit, positions } = step;
    let marks = sheet.marks(line);
    let position = positions.trailing_zeros() as usize;
    let (here, cell) = (1 << position, line.cell(position));
    let (other, half) = (1 - digit, line.size / 2);
    let others = marks.of[usize::from(other)];
    let copied: Vec<_> = twins(sheet, line, marks).map(|&(twin, _)| twin).collect();
    let copied_name = match copied[..] {
        [twin] => twin.to_string(),
        _ => "another highlighted line".to_owned(),
    };
    let with_copied = || copied.iter().chain([&line]).flat_map(|line| line.cells()).collect();
    let crossing = Line { across: !line.across, number: position, ..line };
    let (why, evidence) = match technique {
        Technique::Pair => {
            let start = triples(others | here);
            let why = format!("two {other}s stand side by side in {line}, and a third is not allowed.");
            (why, line.cells_in(others & (start | start << 1 | start << 2)))
        }
        Technique::Sandwich => (
            format!("a {other} between the two {other}s in {line} would make three alike."),
            line.cells_in(here << 1 | here >> 1),
        ),
        Technique::Counting => {
            (format!("{line} already has all {half} of its {other}s."), line.cells_in(others))
        }
        Technique::NoCopies => (
            format!("one way to fill the last two cells would make {line} a copy of {copied_name}."),
            with_copied(),
        ),
        Technique::LookAhead => (
            format!(
                "try a {other} in {crossing}. Then {line} cannot get {half} of each without three alike."
            ),
            line.cells_in(marks.of[0] | marks.of[1]),
        ),
        _ => (
            format!(
                "try a {other} in {crossing}. Then {line} can only be finished as a copy of {copied_name}."
            ),
            with_copied(),
        ),
    };
    let answer = format!("So {} is a {digit}.", place(cell, line.size));
    let reason = HintStep::naming(technique, &why, evidence);
    Hint::deduction(technique, HintStep::look_at(line, line.cells()), vec![reason], answer, vec![cell], digit)
}
