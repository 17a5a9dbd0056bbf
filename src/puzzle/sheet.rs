//! A solver's working copy of a grid of zeros and ones, for kinds that are solved a line at a time.

use super::line::{Line, Marks};
use super::{Cell, Difficulty};

/// A way to reason about one line.
pub(super) trait Technique: Copy + 'static {
    /// Every technique with its level, simplest first.
    const ALL: &[(Difficulty, Self)];
}

/// The positions in a line that must be zeros, and those that must be ones.
pub(super) type Forced = [u32; 2];

/// One technique's finding about the empty cells of one line.
pub(super) struct Step<T> {
    pub technique: T,
    pub line: Line,
    pub digit: u8,
    pub positions: u32,
}

/// Holds each cell twice, in its row and in its column, so that any line is read in one go.
pub(super) struct Sheet {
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

    /// The simplest step that there is.
    pub fn next_step<T: Technique>(
        &self,
        force: impl Fn(T, &Self, Line, Marks) -> Forced,
    ) -> Option<Step<T>> {
        T::ALL.iter().find_map(|&(_, technique)| {
            self.lines.iter().filter(|(_, marks)| marks.empty() != 0).find_map(|&(line, marks)| {
                let forced = force(technique, self, line, marks).map(|mask| mask & marks.empty());
                let digit = u8::from(forced[1] != 0);
                let positions = forced[usize::from(digit)];
                (positions != 0).then_some(Step { technique, line, digit, positions })
            })
        })
    }

    /// Solves with techniques up to `limit`, using a harder one only when the simpler ones are stuck.
    /// Gives the hardest level used, or None if the grid stays unfinished.
    pub fn grade<T: Technique>(
        mut self,
        limit: Difficulty,
        force: impl Fn(T, &Self, Line, Marks) -> Forced,
    ) -> Option<Difficulty> {
        let mut hardest = Difficulty::Easy;
        while self.lines.iter().any(|(_, marks)| marks.empty() != 0) {
            let mut allowed = T::ALL.iter().take_while(|(level, _)| *level <= limit);
            let (level, _) = allowed.find(|&&(_, technique)| self.sweep(technique, &force))?;
            hardest = hardest.max(*level);
        }
        Some(hardest)
    }

    /// Applies a technique to every line. False, if it found nothing.
    fn sweep<T: Technique>(&mut self, technique: T, force: impl Fn(T, &Self, Line, Marks) -> Forced) -> bool {
        let mut found = false;
        for index in 0..self.lines.len() {
            let (line, marks) = self.lines[index];
            let empty = marks.empty();
            if empty == 0 {
                continue;
            }
            let [zeros, ones] = force(technique, self, line, marks);
            let mut new = (zeros | ones) & empty;
            found |= new != 0;
            while new != 0 {
                let position = new.trailing_zeros() as usize;
                let digit = (ones >> position & 1) as usize;
                let crossing = if line.across { line.size + position } else { position };
                self.lines[index].1.of[digit] |= 1 << position;
                self.lines[crossing].1.of[digit] |= 1 << line.number;
                new &= new - 1;
            }
        }
        found
    }
}
