//! The hints that a player has taken on one puzzle, as facts and not as words.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Hint, Technique};

/// The hints charged for so far, in order: each one's technique, and the cells that it was about.
///
/// It is stored as one short string. Each hint is its technique's letter and then its cells, so
/// `o12,13m4` is an overlap that filled cells 12 and 13, and then a mistake in cell 4.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct HintLog(Vec<(Technique, Vec<usize>)>);

impl HintLog {
    /// Adds a hint, unless earlier ones have told the player all that it tells. Returns whether it was
    /// added, which is whether it is charged for.
    pub fn record(&mut self, hint: &Hint) -> bool {
        let Some(technique) = hint.technique else { return false };
        let known =
            if technique == Technique::Mistake { self.mistaken_cells() } else { self.answered_cells() };
        let is_new = hint.cells.iter().any(|cell| !known.contains(cell));
        if is_new {
            self.0.push((technique, hint.cells.clone()));
        }
        is_new
    }

    /// The technique of each hint.
    pub fn techniques(&self) -> impl ExactSizeIterator<Item = Technique> {
        self.0.iter().map(|(technique, _)| *technique)
    }

    /// Whether no hint has been taken.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps only the techniques, which is all that matters once the puzzle is solved.
    pub fn forget_cells(&mut self) {
        self.0.iter_mut().for_each(|(_, cells)| cells.clear());
    }

    pub(super) fn latest(&self) -> Option<(Technique, &[usize])> {
        self.0.last().map(|(technique, cells)| (*technique, cells.as_slice()))
    }

    /// The cells in which a hint has found a mistake.
    pub(super) fn mistaken_cells(&self) -> Vec<usize> {
        self.cells_of(|technique| technique == Technique::Mistake)
    }

    /// The cells whose digit a hint has given.
    pub(super) fn answered_cells(&self) -> Vec<usize> {
        self.cells_of(|technique| technique != Technique::Mistake)
    }

    fn cells_of(&self, counts: impl Fn(Technique) -> bool) -> Vec<usize> {
        self.0
            .iter()
            .filter(|(technique, _)| counts(*technique))
            .flat_map(|(_, cells)| cells.clone())
            .collect()
    }
}

impl fmt::Display for HintLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (technique, cells) in &self.0 {
            let cells: Vec<_> = cells.iter().map(usize::to_string).collect();
            write!(f, "{}{}", char::from(*technique as u8), cells.join(","))?;
        }
        Ok(())
    }
}

impl From<HintLog> for String {
    fn from(log: HintLog) -> Self {
        log.to_string()
    }
}

impl TryFrom<String> for HintLog {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        parse(&text).ok_or_else(|| format!("{text:?} is not a list of hints"))
    }
}

fn parse(text: &str) -> Option<HintLog> {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic);
    let mut cell_lists = text.split(|character: char| character.is_ascii_alphabetic());
    // Nothing may come before the first letter.
    if cell_lists.next() != Some("") {
        return None;
    }
    let mut hints = vec![];
    for (letter, list) in letters.zip(cell_lists) {
        let cells: Result<Vec<usize>, _> = list.split_terminator(',').map(str::parse).collect();
        hints.push((Technique::from_repr(letter)?, cells.ok()?));
    }
    Some(HintLog(hints))
}
