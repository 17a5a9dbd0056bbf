//! Choosing the hint for a grid, for any kind.

use std::fmt::Display;

use super::line::Line;
use super::{Cell, Hint, HintLog, HintStep, Malformed, Puzzle, Technique, place};

impl Puzzle {
    /// Points to a mistake in `grid`, or else explains the next deduction.
    ///
    /// # Errors
    ///
    /// If `grid` is not a grid of this puzzle. It may have empty cells.
    pub fn hint(&self, solution: &str, grid: &str) -> Result<Hint, Malformed> {
        self.hint_after(&HintLog::default(), solution, grid)
    }

    /// Like [`Puzzle::hint`], but repeats what the player has already `taken` for as long as there is
    /// any of it left to follow.
    ///
    /// # Errors
    ///
    /// If `grid` is not a grid of this puzzle. It may have empty cells.
    pub fn hint_after(&self, taken: &HintLog, solution: &str, grid: &str) -> Result<Hint, Malformed> {
        let (cells, solution) = (self.read_cells(grid)?, self.read_cells(solution)?);
        let mistakes = mistakes(&cells, &solution);
        let known_mistake = mistakes.iter().find(|cell| taken.mistaken_cells().contains(cell));
        if let Some(&cell) = known_mistake.or(mistakes.first()) {
            return Ok(self.point_out(cell, &cells, mistakes.len()));
        }

        let answer = self.finish(&cells);
        let open: Vec<_> = (0..cells.len()).filter(|&cell| answer[cell] != solution[cell]).collect();
        let Some(&first_open) = open.first() else {
            return Ok(Hint { message: "The grid is solved. Submit it.".into(), ..Hint::default() });
        };
        let solver = self.kind.rules().solver();
        let hint =
            self.repeat(&taken.answered_cells(), &cells).or_else(|| solver.deduce(self, &cells, &open));
        // A stored puzzle may have been graded by a release that knew other techniques.
        Ok(hint.unwrap_or_else(|| self.give_away(first_open, &solution)))
    }

    /// The latest hint `taken`, if the player has yet to follow it on `grid`. It tells nothing new, not
    /// even whether the grid has other mistakes, so it can be shown again for free.
    pub fn standing_hint(&self, taken: &HintLog, solution: &str, grid: &str) -> Option<Hint> {
        let (mut cells, solution) = (self.read_cells(grid).ok()?, self.read_cells(solution).ok()?);
        let (technique, hinted) = taken.latest()?;
        let mistakes = mistakes(&cells, &solution);
        if technique == Technique::Mistake {
            let cell = *hinted.first().filter(|cell| mistakes.contains(cell))?;
            return Some(self.point_out(cell, &cells, 0));
        }
        // The solver reasons only from right entries.
        mistakes.into_iter().for_each(|cell| cells[cell] = None);
        self.repeat(hinted, &cells)
    }

    /// Explains again those of the `answered` cells that are still empty, if the grid allows.
    fn repeat(&self, answered: &[usize], cells: &[Cell]) -> Option<Hint> {
        let left: Vec<_> = answered.iter().copied().filter(|&cell| cells.get(cell) == Some(&None)).collect();
        if left.is_empty() { None } else { self.kind.rules().solver().deduce(self, cells, &left) }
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
