//! Choosing the hint for a grid, for any kind.

use std::fmt::Display;

use super::hint_log::TakenHint;
use super::line::Line;
use super::{Cell, Entry, Hint, HintLog, HintStep, Malformed, Puzzle, Technique, place};

impl Puzzle {
    /// Points to a mistake in `grid`, or else explains the next deduction.
    ///
    /// # Errors
    ///
    /// If `grid` is not a grid of this puzzle. It may have empty cells.
    pub fn hint(&self, solution: &str, grid: &str) -> Result<Hint, Malformed> {
        self.hint_after(&HintLog::default(), solution, grid)
    }

    /// Like [`Puzzle::hint`], but gives the [standing hint](Puzzle::standing_hint) if there is one.
    /// Any other hint tells the player something that those `taken` have not.
    ///
    /// # Errors
    ///
    /// If `grid` is not a grid of this puzzle. It may have empty cells.
    pub fn hint_after(&self, taken: &HintLog, solution: &str, grid: &str) -> Result<Hint, Malformed> {
        let (cells, solution) = (self.read_cells(grid)?, self.read_cells(solution)?);
        if let Some(hint) = self.standing_hint(taken, &cells) {
            return Ok(hint);
        }
        let mistakes = mistakes(&cells, &solution);
        if let Some(&cell) = mistakes.first() {
            return Ok(self.point_out(cell, &cells, mistakes.len()));
        }

        let answer = self.finish(&cells);
        let open: Vec<_> = (0..cells.len()).filter(|&cell| answer[cell] != solution[cell]).collect();
        let Some(&first_open) = open.first() else {
            return Ok(Hint { message: "The grid is solved. Submit it.".into(), ..Hint::default() });
        };
        let hint = self.kind.rules().solver().deduce(self, &cells, &open);
        // A stored puzzle may have been graded by a release that knew other techniques.
        Ok(hint.unwrap_or_else(|| self.give_away(first_open, &solution)))
    }

    /// One of the hints `taken` again, if `cells` does not follow them all.
    ///
    /// It is free, so it is worked out without the solution. Neither its words nor its being there can then
    /// tell the player whether another entry is right.
    pub fn standing_hint(&self, taken: &HintLog, cells: &[Cell]) -> Option<Hint> {
        let unfollowed = taken.unfollowed(cells);
        let earliest = unfollowed.first()?;
        if let Some(mistake) = unfollowed.iter().find(|hint| hint.technique == Technique::Mistake) {
            return Some(self.point_out(mistake.cells[0], cells, 0));
        }
        let wanted: Vec<_> = unfollowed.iter().flat_map(|hint| hint.cells.clone()).collect();
        let explained = self.kind.rules().solver().deduce(self, &taken.confirmed_part(cells), &wanted);
        Some(explained.unwrap_or_else(|| self.recall(earliest)))
    }

    /// The answer of an earlier deduction alone, for a grid that has lost the entries that it rested on.
    fn recall(&self, TakenHint { technique, cells, digit }: &TakenHint) -> Hint {
        let answer = match (self.kind.rules().entry(), cells.len()) {
            (Entry::Paint, 1) => "the ringed cell is filled".to_owned(),
            (Entry::Paint, count) => format!("the {count} ringed cells are filled"),
            _ => {
                let digit = with_article(digit.unwrap_or_default().into());
                format!("{} is {digit}", place(cells[0], self.size))
            }
        };
        let message = format!("An earlier hint found that {answer}.");
        Hint {
            steps: vec![HintStep { text: message.clone(), cells: vec![] }],
            message,
            cells: cells.clone(),
            digit: *digit,
            evidence: vec![],
            technique: Some(*technique),
        }
    }

    /// The hint about a wrong `cell`. `found` counts the grid's mistakes, or is 0 to keep that back.
    fn point_out(&self, cell: usize, cells: &[Cell], found: usize) -> Hint {
        // In the past tense, since it stays on screen while other cells are filled.
        let others = match found {
            0 => "",
            1 => " The hint found no other.",
            _ => " The hint found others too.",
        };
        let message = format!("There is a mistake in {}.{others}", place(cell, self.size));
        let row = Line { size: self.size, across: true, number: cell / self.size };
        let mut steps =
            vec![HintStep { text: format!("Something in {row} is not right."), cells: row.cells() }];
        if let Some(fault) = self.faults(cells).into_iter().find(|fault| fault.cells.contains(&cell)) {
            steps.push(HintStep { text: format!("A broken rule: {}", fault.message), cells: fault.cells });
        }
        steps.push(HintStep { text: message.clone(), cells: vec![] });
        Hint { message, cells: vec![cell], technique: Some(Technique::Mistake), steps, ..Hint::default() }
    }

    fn give_away(&self, cell: usize, solution: &[Cell]) -> Hint {
        let digit = solution[cell].unwrap_or_default();
        let row = Line { size: self.size, across: true, number: cell / self.size };
        let answer = format!("The cell in {} is {}.", place(cell, self.size), with_article(digit.into()));
        Hint::deduction(
            Technique::Reveal,
            HintStep::look_at(row, row.cells()),
            vec![],
            answer,
            vec![cell],
            digit,
        )
    }
}

/// The cells that hold something other than the solution.
fn mistakes(cells: &[Cell], solution: &[Cell]) -> Vec<usize> {
    (0..cells.len()).filter(|&cell| cells[cell].is_some() && cells[cell] != solution[cell]).collect()
}

/// "a 7", or "an 8".
pub(super) fn with_article(digit: usize) -> String {
    format!("{} {digit}", if digit == 8 { "an" } else { "a" })
}

impl Hint {
    /// A hint that says where to `look`, gives its `reasons`, and ends in the `answer` that `digit`
    /// belongs in `cells`.
    pub(super) fn deduction(
        technique: Technique,
        look: HintStep,
        reasons: Vec<HintStep>,
        answer: String,
        cells: Vec<usize>,
        digit: u8,
    ) -> Self {
        let mut evidence: Vec<_> = reasons.iter().flat_map(|reason| reason.cells.clone()).collect();
        evidence.sort_unstable();
        evidence.dedup();
        let last_marked = reasons.last().map(|reason| reason.cells.clone()).unwrap_or_default();

        let mut steps = vec![look];
        steps.extend(reasons);
        steps.push(HintStep { text: answer, cells: last_marked });
        let sentences: Vec<_> = steps[1..].iter().map(|step| step.text.as_str()).collect();
        Self {
            message: sentences.join(" "),
            cells,
            digit: Some(digit),
            evidence,
            technique: Some(technique),
            steps,
        }
    }
}

impl HintStep {
    /// The first step of a deduction.
    pub(super) fn look_at(place: impl Display, cells: Vec<usize>) -> Self {
        Self { text: format!("Look at {place}."), cells }
    }

    /// A step that names its technique, and marks the cells that prove it.
    pub(super) fn naming(technique: Technique, reasoning: &str, cells: Vec<usize>) -> Self {
        Self { text: format!("{}: {reasoning}", technique.title()), cells }
    }
}
