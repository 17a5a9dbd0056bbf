//! The hints that a player has taken on one puzzle, as facts and not as words.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cell, Finding, Hint, Technique, write_cells};

/// The hints charged for so far, and what the player knows from them.
///
/// It is stored as one short string. Each hint is its technique's letter, its cells and their digit, so
/// `o12,13=1m4=0` is an overlap that filled cells 12 and 13, and then a wrong 0 in cell 4. The confirmed
/// grid follows after a `/`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct HintLog {
    hints: Vec<TakenHint>,
    /// The entries that the player knows to be right: those that a deduction gave, and those that were on
    /// the grid at the time, since a mistake would have been pointed out first.
    confirmed: Vec<Cell>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct TakenHint {
    pub technique: Technique,
    pub cells: Vec<usize>,
    /// The digit that belongs in the cells or, for a mistake, the one that does not.
    pub digit: Cell,
}

impl TakenHint {
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let belongs = self.technique != Technique::Mistake;
        self.cells.iter().filter_map(move |&cell| Some(Finding { cell, digit: self.digit?, belongs }))
    }
}

impl HintLog {
    /// Adds a hint that was given about `grid`, unless earlier ones have told the player all that it tells.
    /// Returns whether it was added, which is whether it is charged for.
    pub fn record(&mut self, hint: &Hint, grid: &[Cell]) -> bool {
        let (Some(technique), Some(&first_cell)) = (hint.technique, hint.cells.first()) else { return false };
        let taken =
            TakenHint { technique, cells: hint.cells.clone(), digit: hint.digit.or(grid[first_cell]) };
        let known = self.findings();
        if taken.findings().all(|finding| known.contains(&finding)) {
            return false;
        }
        if technique != Technique::Mistake {
            self.confirm(grid, &taken);
        }
        self.hints.push(taken);
        true
    }

    fn confirm(&mut self, grid: &[Cell], deduction: &TakenHint) {
        self.confirmed.resize(grid.len(), None);
        for (cell, confirmed) in self.confirmed.iter_mut().enumerate() {
            let entry = if deduction.cells.contains(&cell) { deduction.digit } else { grid[cell] };
            *confirmed = confirmed.or(entry);
        }
    }

    /// What the hints have said about single cells, in order.
    pub fn findings(&self) -> Vec<Finding> {
        self.hints.iter().flat_map(TakenHint::findings).collect()
    }

    /// The technique of each hint.
    pub fn techniques(&self) -> impl ExactSizeIterator<Item = Technique> {
        self.hints.iter().map(|hint| hint.technique)
    }

    /// Whether no hint has been taken.
    pub fn is_empty(&self) -> bool {
        self.hints.is_empty()
    }

    /// Keeps only the techniques, which is all that matters once the puzzle is solved.
    pub fn forget_cells(&mut self) {
        for hint in &mut self.hints {
            (hint.cells, hint.digit) = (vec![], None);
        }
        self.confirmed.clear();
    }

    /// The hints that `grid` does not follow, in order, each with only the cells that it has yet to change.
    pub(super) fn unfollowed(&self, grid: &[Cell]) -> Vec<TakenHint> {
        let what_is_left = |hint: &TakenHint| {
            let left = hint.findings().filter(|finding| !finding.is_followed_in(grid));
            TakenHint { cells: left.map(|finding| finding.cell).collect(), ..*hint }
        };
        self.hints.iter().map(what_is_left).filter(|hint| !hint.cells.is_empty()).collect()
    }

    /// `grid` with only those entries that the player knows to be right.
    pub(super) fn confirmed_part(&self, grid: &[Cell]) -> Vec<Cell> {
        let is_confirmed = |cell: usize| self.confirmed.get(cell) == Some(&grid[cell]);
        (0..grid.len()).map(|cell| if is_confirmed(cell) { grid[cell] } else { None }).collect()
    }
}

impl fmt::Display for HintLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for TakenHint { technique, cells, digit } in &self.hints {
            write!(f, "{}", char::from(*technique as u8))?;
            if let Some(digit) = digit {
                let cells: Vec<_> = cells.iter().map(usize::to_string).collect();
                write!(f, "{}={digit}", cells.join(","))?;
            }
        }
        if !self.confirmed.is_empty() {
            write!(f, "/{}", write_cells(&self.confirmed))?;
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
    let (hints, confirmed) = text.split_once('/').unwrap_or((text, ""));
    let letters = hints.bytes().filter(u8::is_ascii_alphabetic);
    let mut details = hints.split(|character: char| character.is_ascii_alphabetic());
    // Nothing may come before the first letter.
    if details.next() != Some("") {
        return None;
    }
    Some(HintLog {
        hints: letters.zip(details).map(parse_hint).collect::<Option<_>>()?,
        confirmed: confirmed.bytes().map(parse_cell).collect::<Option<_>>()?,
    })
}

fn parse_hint((letter, details): (u8, &str)) -> Option<TakenHint> {
    let technique = Technique::from_repr(letter)?;
    if details.is_empty() {
        return Some(TakenHint { technique, cells: vec![], digit: None });
    }
    let (cells, digit) = details.split_once('=')?;
    let cells = cells.split(',').map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
    Some(TakenHint { technique, cells, digit: Some(digit.parse().ok()?) })
}

fn parse_cell(character: u8) -> Option<Cell> {
    match character {
        b'.' => Some(None),
        b'0'..=b'9' => Some(Some(character - b'0')),
        _ => None,
    }
}
