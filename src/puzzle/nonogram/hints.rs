//! Explaining a nonogram's next deduction.
//!
//! A hint always ends in cells to fill, because crosses are optional and many players use none. Any
//! blank cells that the deduction rests on are explained on the way.

use super::solver::{TECHNIQUES, force};
use crate::puzzle::line::Marks;
use crate::puzzle::sheet::{Sheet, Step};
use crate::puzzle::{Cell, Hint, HintStep, Puzzle, Technique};

/// Explains the simplest way to fill any of the `wanted` cells.
pub(super) fn next_fill(puzzle: &Puzzle, cells: &[Cell], wanted: &[usize]) -> Option<Hint> {
    let mut sheet = Sheet::new(puzzle.size, cells);
    // The steps that found cells to be blank which the player has not crossed out.
    let mut blanks = vec![];
    loop {
        let step = sheet.next_step(TECHNIQUES, |technique, _, line, marks| {
            let [zeros, ones] = force(technique, puzzle.clue(line), marks);
            [zeros, if ones & marks.empty() == 0 { 0 } else { ones & line.positions_of(wanted) }]
        })?;
        if step.digit == 1 {
            return Some(explain(puzzle, &step, sheet.marks(step.line), &blanks));
        }
        sheet.write(step.line, 0, step.positions);
        blanks.push(step);
    }
}

fn explain(puzzle: &Puzzle, fill: &Step, marks: Marks, blanks: &[Step]) -> Hint {
    let &Step { technique, line, positions, .. } = fill;
    let needed = needed_blanks(puzzle, fill, marks, blanks);
    let mut hardest = technique;
    let mut reasons = vec![];
    for &blanking in TECHNIQUES {
        let steps = needed.iter().filter(|step| step.technique == blanking);
        let cells: Vec<_> = steps.flat_map(|step| line.cells_in(positions_in(step, fill))).collect();
        if !cells.is_empty() {
            reasons.push(HintStep::naming(blanking, &why_blank(blanking, cells.len()), cells));
            hardest = std::cmp::max_by_key(blanking, hardest, |technique| technique.level());
        }
    }

    let (why, evidence) = match technique {
        Technique::Overlap => (
            format!(
                "slide the runs of {line} as far as they go each way. Some cells are covered both times."
            ),
            line.cells_in(!marks.of[0]),
        ),
        Technique::Anchor => (
            format!(
                "the runs of {line} must take in the highlighted cells, which leaves them little room to move."
            ),
            line.cells_in(marks.of[1]),
        ),
        _ => (
            format!("try each way to fit the runs of {line}. Some cells are covered in all of them."),
            line.cells_in(!marks.of[0]),
        ),
    };
    reasons.push(HintStep::naming(technique, &why, evidence));
    let answer = match positions.count_ones() {
        1 => format!("So fill in the ringed cell of {line}."),
        count => format!("So fill in the {count} ringed cells of {line}."),
    };
    Hint::deduction(
        hardest,
        HintStep::look_at(line, line.cells()),
        reasons,
        answer,
        line.cells_in(positions),
        1,
    )
}

/// Those of `blanks` without which `fill` would not follow. The hardest ones are dropped first.
fn needed_blanks<'a>(puzzle: &Puzzle, fill: &Step, mut marks: Marks, blanks: &'a [Step]) -> Vec<&'a Step> {
    let mut needed: Vec<_> = blanks.iter().collect();
    needed.sort_by_key(|step| std::cmp::Reverse(step.technique.level()));
    needed.retain(|step| {
        let without = Marks { of: [marks.of[0] & !positions_in(step, fill), marks.of[1]], ..marks };
        let [_, ones] = force(fill.technique, puzzle.clue(fill.line), without);
        let still_follows = ones & fill.positions == fill.positions;
        if still_follows {
            marks = without;
        }
        !still_follows
    });
    needed
}

/// The positions in the line of `fill` that `step` decided.
fn positions_in(step: &Step, fill: &Step) -> u32 {
    fill.line.positions_of(&step.line.cells_in(step.positions))
}

fn why_blank(technique: Technique, count: usize) -> String {
    let (subject, it) = if count == 1 {
        ("the highlighted cell stays", "it")
    } else {
        ("the highlighted cells stay", "them")
    };
    match technique {
        Technique::FinishedLine => format!("{subject} blank, as a line through {it} has all of its runs."),
        Technique::Anchor => format!("{subject} blank, as a whole run ends next to {it}."),
        Technique::OutOfReach => format!("{subject} blank, as no run of a line through {it} gets that far."),
        _ => format!("{subject} blank, however the runs of a line through {it} are fitted."),
    }
}
