//! Each kind's guided first puzzle: a few moves, each of which teaches one rule.

use super::{Cell, Difficulty, Generated, Hint, HintStep, Kind};

/// A very small puzzle, with what to say about each move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lesson {
    /// The puzzle and its solution.
    pub made: Generated,
    /// The moves in order, each as a hint of one step.
    pub moves: Vec<Hint>,
}

/// What to say, the cells to fill, and the cells that show why.
type Move = (&'static str, &'static [usize], &'static [usize]);

const BINARY: &str = "1100 0101 1010 0011";
const BINARY_MOVES: &[Move] = &[
    (
        "Three alike may never stand side by side, so a 0 follows these two 1s. Press the ringed cell once.",
        &[2],
        &[0, 1],
    ),
    ("A 0 between these two 0s would make three alike. Press the ringed cell twice for a 1.", &[5], &[4, 6]),
    (
        "Every row has as many 0s as 1s. This one has both of its 1s, so the ringed cell is a 0.",
        &[11],
        &[8, 10],
    ),
    ("The same goes for columns. This one has both of its 0s, so the ringed cell is a 1.", &[15], &[3, 11]),
    ("Your turn: count the 0s and the 1s in the last row. Which digit is missing?", &[12], &[13, 14, 15]),
];

const SUDOKU: &str =
    "416782953 829435167 735196482 293864715 681527394 547319628 952643871 174958236 368271549";
const SUDOKU_MOVES: &[Move] = &[
    (
        "Every row holds 1 to 9 once. This one lacks only a 3. Choose the ringed cell, then press 3.",
        &[8],
        &[0, 1, 2, 3, 4, 5, 6, 7],
    ),
    ("Every column holds 1 to 9 once too. This one lacks only a 5.", &[45], &[0, 9, 18, 27, 36, 54, 63, 72]),
    (
        "So does every box of nine cells. Which digit is missing from this one?",
        &[40],
        &[30, 31, 32, 39, 41, 48, 49, 50],
    ),
    (
        "The last box needs a 7 and a 4. The bottom row has its 7 already, so the ringed cell is the 4.",
        &[79],
        &[76],
    ),
    ("One cell is left. Which digit does its box still need?", &[61], &[60, 62, 69, 70, 71, 78, 79, 80]),
];

const NONOGRAM: &str = "01010 11111 11111 01110 00100";
const NONOGRAM_MOVES: &[Move] = &[
    (
        "A number is the length of a run of filled cells. A 5 fills a whole row: drag across row 2.",
        &[5, 6, 7, 8, 9],
        &[],
    ),
    ("Row 3 has a 5 too. Fill it in.", &[10, 11, 12, 13, 14], &[]),
    (
        "The outer columns have their runs of 2, so the rest of them is blank. That leaves three cells for row 4.",
        &[16, 17, 18],
        &[5, 10, 9, 14],
    ),
    (
        "Row 1 says 1 1: two single cells with a gap between. Only the middle three are free, so fill these two.",
        &[1, 3],
        &[],
    ),
    ("The middle column needs a run of 4. Add its last cell.", &[22], &[7, 12, 17]),
];

impl Kind {
    /// The guided first puzzle of this kind.
    pub fn lesson(self) -> Lesson {
        let (rows, moves) = match self {
            Self::Binary => (BINARY, BINARY_MOVES),
            Self::Sudoku => (SUDOKU, SUDOKU_MOVES),
            Self::Nonogram => (NONOGRAM, NONOGRAM_MOVES),
        };
        let solution: Vec<Cell> =
            rows.bytes().filter(u8::is_ascii_digit).map(|digit| Some(digit - b'0')).collect();
        let mut givens = solution.clone();
        for &cell in moves.iter().flat_map(|(_, cells, _)| *cells) {
            givens[cell] = None;
        }
        let made = match self {
            Self::Nonogram => {
                Generated::nonogram(Difficulty::Easy, &solution, super::Picture::titled("Heart"))
            }
            _ => Generated::new(self, Difficulty::Easy, &givens, &solution),
        };
        let hint = |&(text, cells, evidence): &Move| Hint {
            message: text.into(),
            cells: cells.into(),
            digit: solution[cells[0]],
            evidence: evidence.into(),
            technique: None,
            steps: vec![HintStep { text: text.into(), cells: evidence.into() }],
        };
        Lesson { made, moves: moves.iter().map(hint).collect() }
    }
}
