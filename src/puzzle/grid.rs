//! A grid as text and as cells.

use super::{Malformed, Puzzle};

/// A digit, or nothing yet. In a nonogram 1 is filled and 0 is crossed out.
pub type Cell = Option<u8>;

/// A grid as text: row by row, with `.` for an empty cell.
pub fn write_cells(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.map_or('.', |digit| char::from(b'0' + digit))).collect()
}

/// Where a cell is, as a player counts: `row 1, column 1` for index 0.
pub fn place(index: usize, size: usize) -> String {
    format!("row {}, column {}", index / size + 1, index % size + 1)
}

impl Puzzle {
    /// The starting grid.
    pub fn given_cells(&self) -> Vec<Cell> {
        self.givens.bytes().map(|byte| byte.is_ascii_digit().then(|| byte - b'0')).collect()
    }

    /// Reads a grid of this puzzle, finished or not. White space is ignored, so each row may have its
    /// own line.
    ///
    /// # Errors
    ///
    /// If it has the wrong length, holds something that is not one of the kind's digits, or changes a given.
    pub fn read_cells(&self, grid: &str) -> Result<Vec<Cell>, Malformed> {
        let characters = grid.chars().filter(|character| !character.is_ascii_whitespace());
        let (expected, found) = (self.givens.len(), characters.clone().count());
        if found != expected {
            return Err(Malformed::Length { expected, found });
        }
        let digits = self.kind.rules().digits();
        let read = |(index, (found, given)): (usize, (char, Cell))| {
            let cell = found.to_digit(10).map(|digit| digit as u8).filter(|digit| digits.contains(digit));
            if cell.is_none() && found != '.' {
                let (lowest, highest) = (*digits.start(), *digits.end());
                return Err(Malformed::Character { found, place: place(index, self.size), lowest, highest });
            }
            match given {
                Some(given) if cell != Some(given) => {
                    Err(Malformed::ChangedGiven { given, place: place(index, self.size) })
                }
                _ => Ok(cell),
            }
        };
        characters.zip(self.given_cells()).enumerate().map(read).collect()
    }
}
