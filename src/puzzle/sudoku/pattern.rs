//! Patterns that rule Sudoku candidates out without placing a digit.

use super::House;
use super::candidates::{BOXES, COLUMNS, Candidates, Cells, Digits, HOUSES, LINES, ROWS, members, peers};
use crate::puzzle::{Difficulty, place};

/// Finds every instance of one pattern that rules something out.
pub(super) type Search = fn(&Candidates) -> Vec<Pattern>;

/// Every search with its level, simplest first.
pub(super) const SEARCHES: [(Difficulty, Search); 7] = [
    (Difficulty::Hard, locked),
    (Difficulty::Hard, |grid| naked_sets(grid, 2)),
    (Difficulty::Hard, |grid| hidden_sets(grid, 2)),
    (Difficulty::Expert, |grid| naked_sets(grid, 3)),
    (Difficulty::Expert, |grid| hidden_sets(grid, 3)),
    (Difficulty::Expert, x_wings),
    (Difficulty::Expert, xy_wings),
];

/// Because of the cells in `evidence`, none of `targets` holds any of `digits`.
#[derive(Clone, PartialEq)]
pub(super) struct Pattern {
    shape: Shape,
    pub evidence: Cells,
    pub digits: Digits,
    pub targets: Cells,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Locked { within: House, along: House },
    NakedSet(House),
    HiddenSet(House),
    XWing { lines: [House; 2], crossing: [House; 2] },
    XyWing { pivot: usize, wings: [usize; 2] },
}

impl Pattern {
    fn if_useful(self, grid: &Candidates) -> Option<Self> {
        members(self.digits).any(|digit| grid.places[digit] & self.targets != 0).then_some(self)
    }

    pub fn explain(&self) -> String {
        let (digits, count) = (list(self.digits), self.evidence.count_ones());
        match self.shape {
            Shape::Locked { within, along } => {
                format!(
                    "The {digits} of {within} must lie in {along}, so the rest of {along} has no {digits}."
                )
            }
            Shape::NakedSet(house) => {
                format!("In {house}, {count} cells can hold only {digits}, so no other cell there can.")
            }
            Shape::HiddenSet(house) => format!(
                "In {house}, {} fit only in the same {count} cells, so those hold nothing else.",
                list(ALL_DIGITS & !self.digits)
            ),
            Shape::XWing { lines: [a, b], crossing: [c, d] } => format!(
                "In {a} and {b}, the {digits} fits only in {c} and {d}, so those two have no {digits} elsewhere."
            ),
            Shape::XyWing { pivot, wings: [a, b] } => format!(
                "Whichever of its two digits goes in {}, it forces a {digits} into {} or {}, so no cell that \
                 shares a row, column or box with both is a {digits}.",
                place(pivot, 9),
                place(a, 9),
                place(b, 9)
            ),
        }
    }
}

const ALL_DIGITS: Digits = 0b11_1111_1110;

/// "1, 4 and 7".
fn list(digits: Digits) -> String {
    let names: Vec<_> = members(digits).map(|digit| digit.to_string()).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// All of a digit's places in one house lie in another too.
fn locked(grid: &Candidates) -> Vec<Pattern> {
    let mut found = vec![];
    for digit in 1..10 {
        for within in House::all() {
            let evidence = grid.places[digit] & HOUSES[within.0];
            if !(2..=3).contains(&evidence.count_ones()) {
                continue;
            }
            let mut others = if BOXES.contains(&within.0) { LINES } else { BOXES };
            if let Some(along) = others.find(|&house| evidence & !HOUSES[house] == 0).map(House) {
                let (shape, targets) = (Shape::Locked { within, along }, HOUSES[along.0] & !HOUSES[within.0]);
                found.extend(Pattern { shape, evidence, digits: 1 << digit, targets }.if_useful(grid));
            }
        }
    }
    found
}

/// Some cells of a house have only as many digits between them.
fn naked_sets(grid: &Candidates, count: u32) -> Vec<Pattern> {
    let mut found = vec![];
    for house in House::all() {
        let cells = members(HOUSES[house.0] & grid.empty).map(|cell| (cell, grid.digits(cell).into()));
        for (evidence, digits) in tight_sets(cells, count) {
            let (shape, targets) = (Shape::NakedSet(house), HOUSES[house.0] & !evidence);
            found.extend(Pattern { shape, evidence, digits: digits as Digits, targets }.if_useful(grid));
        }
    }
    found
}

/// Some digits have only as many places in a house between them.
fn hidden_sets(grid: &Candidates, count: u32) -> Vec<Pattern> {
    let mut found = vec![];
    for house in House::all() {
        let places = (1..10).map(|digit| (digit, grid.places[digit] & HOUSES[house.0]));
        for (kept, evidence) in tight_sets(places, count) {
            let (shape, digits) = (Shape::HiddenSet(house), ALL_DIGITS & !(kept as Digits));
            found.extend(Pattern { shape, evidence, digits, targets: evidence }.if_useful(grid));
        }
    }
    found
}

/// Every choice of `count` items that have only `count` options between them, with those options.
fn tight_sets(items: impl Iterator<Item = (usize, u128)>, count: u32) -> Vec<(u128, u128)> {
    let mut sets = vec![(0_u128, 0_u128)];
    for (item, options) in items.filter(|(_, options)| (2..=count).contains(&options.count_ones())) {
        for index in 0..sets.len() {
            let grown = (sets[index].0 | 1 << item, sets[index].1 | options);
            if grown.1.count_ones() <= count {
                sets.push(grown);
            }
        }
    }
    sets.retain(|(chosen, _)| chosen.count_ones() == count);
    sets
}

/// In two parallel lines, a digit fits only in the same two crossing lines.
fn x_wings(grid: &Candidates) -> Vec<Pattern> {
    let pair = |houses| {
        let mut houses = members(houses).map(House);
        Some([houses.next()?, houses.next()?])
    };
    let cells = |[a, b]: [House; 2]| HOUSES[a.0] | HOUSES[b.0];
    let mut found = vec![];
    for digit in 1..10 {
        for (parallel, across) in [(ROWS, COLUMNS), (COLUMNS, ROWS)] {
            let crossed = |places: Cells| -> u128 {
                across.clone().filter(|&house| HOUSES[house] & places != 0).map(|house| 1 << house).sum()
            };
            let options = parallel.map(|line| (line, crossed(grid.places[digit] & HOUSES[line])));
            found.extend(tight_sets(options, 2).into_iter().filter_map(|(lines, crossing)| {
                let (lines, crossing) = (pair(lines)?, pair(crossing)?);
                let (evidence, targets) = (cells(crossing) & cells(lines), cells(crossing) & !cells(lines));
                let shape = Shape::XWing { lines, crossing };
                Pattern { shape, evidence, digits: 1 << digit, targets }.if_useful(grid)
            }));
        }
    }
    found
}

/// A cell that is x or y sees one that is x or z, and one that is y or z.
fn xy_wings(grid: &Candidates) -> Vec<Pattern> {
    let with_digits = members(grid.empty).map(|cell| (cell, grid.digits(cell)));
    let twos: Vec<_> = with_digits.filter(|(_, digits)| digits.count_ones() == 2).collect();
    let mut found = vec![];
    for &(pivot, xy) in &twos {
        let seen: Vec<_> = twos.iter().filter(|(cell, _)| peers(pivot) >> cell & 1 == 1).collect();
        for &&(a, xz) in &seen {
            for &&(b, yz) in seen.iter().filter(|&&&(b, yz)| a < b && xz ^ yz == xy) {
                let shape = Shape::XyWing { pivot, wings: [a, b] };
                let (evidence, targets) = (1 << pivot | 1 << a | 1 << b, peers(a) & peers(b));
                found.extend(Pattern { shape, evidence, digits: xz & yz, targets }.if_useful(grid));
            }
        }
    }
    found
}
