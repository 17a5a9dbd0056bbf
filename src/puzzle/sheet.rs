//! A solver's working copy of a grid of zeros and ones, for kinds that are solved a line at a time.

use super::line::{Line, Marks};
use super::{Cell, Difficulty, Grade, Technique};

/// The positions in a line that must be zeros, and those that must be ones.
pub(super) type Forced = [u32; 2];

/// One technique's finding about the empty cells of one line.
pub(super) struct Step {
    pub technique: Technique,
    pub line: Line,
    pub digit: u8,
    pub positions: u32,
}

/// Holds each cell twice, in its row and in its column, so that any line is read in one go.
pub(super) struct Sheet {
    /// The rows, then the columns.
    lines: Vec<(Line, Marks)>,
}

impl Sheet {
    pub fn new(size: usize, cells: &[Cell]) -> Self {
        Self { lines: Line::all(size).map(|line| (line, line.marks(cells))).collect() }
    }

    /// The rows, or the columns.
    pub fn lines(&self, across: bool) -> &[(Line, Marks)] {
        let (rows, columns) = self.lines.split_at(self.lines.len() / 2);
        if across { rows } else { columns }
    }

    pub fn marks(&self, line: Line) -> Marks {
        self.lines(line.across)[line.number].1
    }

    /// Writes `digit` at the `positions` of a line.
    pub fn write(&mut self, line: Line, digit: u8, mut positions: u32) {
        let (own_start, crossing_start) = if line.across { (0, line.size) } else { (line.size, 0) };
        self.lines[own_start + line.number].1.of[usize::from(digit)] |= positions;
        while positions != 0 {
            let crossing = crossing_start + positions.trailing_zeros() as usize;
            self.lines[crossing].1.of[usize::from(digit)] |= 1 << line.number;
            positions &= positions - 1;
        }
    }

    /// The first finding of the first of `techniques` that has one. `force` applies a technique to a line.
    pub fn next_step(
        &self,
        techniques: &[Technique],
        force: impl Fn(Technique, &Self, Line, Marks) -> Forced,
    ) -> Option<Step> {
        techniques.iter().find_map(|&technique| {
            self.lines.iter().filter(|(_, marks)| marks.empty() != 0).find_map(|&(line, marks)| {
                let forced = force(technique, self, line, marks).map(|mask| mask & marks.empty());
                let digit = u8::from(forced[1] != 0);
                let positions = forced[usize::from(digit)];
                (positions != 0).then_some(Step { technique, line, digit, positions })
            })
        })
    }

    /// Solves with those `techniques` that are no harder than `limit`, using a harder one only when the
    /// simpler ones are stuck. None, if the grid stays unfinished.
    pub fn grade(
        mut self,
        techniques: &[Technique],
        limit: Difficulty,
        force: impl Fn(Technique, &Self, Line, Marks) -> Forced,
    ) -> Option<Grade> {
        let mut grade = Grade { hardest: Difficulty::Easy, hard_steps: 0 };
        while self.lines.iter().any(|(_, marks)| marks.empty() != 0) {
            let mut allowed = techniques.iter().take_while(|technique| technique.level() <= limit);
            let level = allowed.find(|&&technique| self.sweep(technique, &force))?.level();
            grade.hardest = grade.hardest.max(level);
            grade.hard_steps += usize::from(level >= Difficulty::Hard);
        }
        Some(grade)
    }

    /// Applies a technique to every line. A hard one stops at its first finding, as a player would go back
    /// to the simpler ones then. False, if it found nothing.
    fn sweep(
        &mut self,
        technique: Technique,
        force: impl Fn(Technique, &Self, Line, Marks) -> Forced,
    ) -> bool {
        let mut found = false;
        for index in 0..self.lines.len() {
            let (line, marks) = self.lines[index];
            if marks.empty() == 0 {
                continue;
            }
            let [zeros, ones] = force(technique, self, line, marks).map(|mask| mask & marks.empty());
            self.write(line, 0, zeros & !ones);
            self.write(line, 1, ones);
            found |= zeros | ones != 0;
            if found && technique.level() >= Difficulty::Hard {
                break;
            }
        }
        found
    }
}
