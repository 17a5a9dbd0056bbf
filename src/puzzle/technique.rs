//! The named ways of reasoning, which grade a puzzle and which its hints teach.

use serde::{Deserialize, Serialize};
use strum::{FromRepr, IntoStaticStr};

use super::Difficulty;

/// What a hint was about. Each variant's value is the letter that stands for it in stored records, so
/// a value never changes.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, FromRepr, IntoStaticStr,
)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum Technique {
    /// A wrong entry was pointed out.
    #[strum(to_string = "Finding a mistake")]
    Mistake = b'm',
    /// No technique applied, so a cell was given away.
    #[strum(to_string = "A cell given away")]
    Reveal = b'r',

    /// Binary: beside two alike comes the other digit.
    Pair = b'p',
    /// Binary: between two alike comes the other digit.
    Sandwich = b's',
    /// Binary: a line that has all of one digit takes only the other.
    Counting = b'c',
    /// Binary: a line's last two cells must not make it a copy.
    #[strum(to_string = "No copies")]
    NoCopies = b'n',
    /// Binary: a digit would leave no legal way to finish its line.
    #[strum(to_string = "Look ahead")]
    LookAhead = b'l',
    /// Binary: a digit would leave only ways that copy another line.
    #[strum(to_string = "Hidden copy")]
    HiddenCopy = b'h',

    /// Sudoku: a digit has one place left in a box.
    #[strum(to_string = "Cross-hatching")]
    CrossHatching = b'B',
    /// Sudoku: a digit has one place left in a row or column.
    #[strum(to_string = "Hidden single")]
    HiddenSingle = b'H',
    /// Sudoku: a cell has one digit left.
    #[strum(to_string = "Naked single")]
    NakedSingle = b'N',
    /// Sudoku: all of a digit's places in one house lie in another house too.
    #[strum(to_string = "Locked candidates")]
    LockedCandidates = b'L',
    /// Sudoku: two cells of a house have only two digits between them.
    #[strum(to_string = "Naked pair")]
    NakedPair = b'P',
    /// Sudoku: two digits have only two places in a house between them.
    #[strum(to_string = "Hidden pair")]
    HiddenPair = b'Q',
    /// Sudoku: three cells of a house have only three digits between them.
    #[strum(to_string = "Naked triple")]
    NakedTriple = b'T',
    /// Sudoku: three digits have only three places in a house between them.
    #[strum(to_string = "Hidden triple")]
    HiddenTriple = b'U',
    /// Sudoku: in two parallel lines, a digit fits only in the same two crossing lines.
    #[strum(to_string = "X-wing")]
    XWing = b'X',
    /// Sudoku: a cell that is x or y sees one that is x or z, and one that is y or z.
    #[strum(to_string = "XY-wing")]
    XyWing = b'Y',

    /// Nonogram: a line that has all its runs is otherwise blank.
    #[strum(to_string = "Finished line")]
    FinishedLine = b'f',
    /// Nonogram: a run covers some cells wherever it lies between the edges and crosses.
    Overlap = b'o',
    /// Nonogram: filled cells hold a run in place, so it covers more, or is whole and ends in blanks.
    #[strum(to_string = "Anchoring")]
    Anchor = b'a',
    /// Nonogram: no run gets as far as a cell.
    #[strum(to_string = "Out of reach")]
    OutOfReach = b'u',
    /// Nonogram: every arrangement of the runs agrees on a cell, though not on which run is where.
    #[strum(to_string = "Every arrangement")]
    EveryArrangement = b'e',
}

impl Technique {
    /// Its name for a player.
    pub fn title(self) -> &'static str {
        self.into()
    }

    /// The lowest difficulty of a puzzle that needs it.
    pub fn level(self) -> Difficulty {
        use Technique::*;
        match self {
            Mistake | Reveal | Pair | Sandwich | Counting | CrossHatching | FinishedLine | Overlap => {
                Difficulty::Easy
            }
            NoCopies | HiddenSingle | NakedSingle | Anchor => Difficulty::Medium,
            LookAhead | LockedCandidates | NakedPair | HiddenPair | OutOfReach => Difficulty::Hard,
            HiddenCopy | NakedTriple | HiddenTriple | XWing | XyWing | EveryArrangement => Difficulty::Expert,
        }
    }
}
