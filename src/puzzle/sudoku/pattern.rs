//! Patterns that rule Sudoku candidates out without placing a digit.

use super::House;
use super::candidates::{BOXES, COLUMNS, Candidates, Cells, Digits, HOUSES, LINES, ROWS, members, peers};
use crate::puzzle::Technique;

/// Finds every instance of one pattern that rules something out.
pub(super) type Search = fn(&Candidates) -> Vec<Pattern>;

/// Every search with the technique that it stands for, simplest first.
pub(super) const SEARCHES: [(Technique, Search); 7] = [
    (Technique::LockedCandidates, locked),
    (Technique::NakedPair, |grid| naked_sets(grid, 2)),
    (Technique::HiddenPair, |grid| hidden_sets(grid, 2)),
    (Technique::NakedTriple, |grid| naked_sets(grid, 3)),
    (Technique::HiddenTriple, |grid| hidden_sets(grid, 3)),
    (Technique::XWing, x_wings),
    (Technique::XyWing, xy_wings),
];

/// Because of the cells in `evidence`, none of `targets` holds any of `digits`.
#[derive(Clone, PartialEq)]
pub(super) struct Pattern {
    pub shape: Shape,
    pub evidence: Cells,
    pub digits: Digits,
    pub targets: Cells,
}

/// Where a pattern lies.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Locked { within: House, along: House },
    NakedSet(House),
    HiddenSet(House),
    XWing { lines: [House; 2] },
    XyWing { pivot: usize },
}

impl Pattern {
    fn if_useful(self, grid: &Candidates) -> Option<Self> {
        members(self.digits).any(|digit| grid.places[digit] & self.targets != 0).then_some(self)
    }
}

pub(super) const ALL_DIGITS: Digits = 0b11_1111_1110;

/// All of a digit's places in one house lie in another too.
fn locked(grid: &Candidates) -> Vec<Pattern> {
    let mut found = vec![];
    for digit in (1..10).filter(|&digit| grid.places[digit] != 0) {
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
    let digits_in = grid.digits_by_cell();
    for house in houses_with_room(grid, count) {
        let cells = members(HOUSES[house.0] & grid.empty).map(|cell| (cell, digits_in[cell].into()));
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
    for house in houses_with_room(grid, count) {
        let places = (1..10).map(|digit| (digit, grid.places[digit] & HOUSES[house.0]));
        for (kept, evidence) in tight_sets(places, count) {
            let (shape, digits) = (Shape::HiddenSet(house), ALL_DIGITS & !(kept as Digits));
            found.extend(Pattern { shape, evidence, digits, targets: evidence }.if_useful(grid));
        }
    }
    found
}

/// The houses worth searching for a set of `count`. In a fuller house the cells outside such a set would
/// form a smaller one, which an earlier search finds.
fn houses_with_room(grid: &Candidates, count: u32) -> impl Iterator<Item = House> {
    House::all().filter(move |house| (HOUSES[house.0] & grid.empty).count_ones() >= 2 * count)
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
    for digit in (1..10).filter(|&digit| grid.places[digit].count_ones() > 4) {
        for (parallel, across) in [(ROWS, COLUMNS), (COLUMNS, ROWS)] {
            let crossed = |places: Cells| -> u128 {
                across.clone().filter(|&house| HOUSES[house] & places != 0).map(|house| 1 << house).sum()
            };
            let options = parallel.map(|line| (line, crossed(grid.places[digit] & HOUSES[line])));
            found.extend(tight_sets(options, 2).into_iter().filter_map(|(lines, crossing)| {
                let (lines, crossing) = (pair(lines)?, pair(crossing)?);
                let (evidence, targets) = (cells(crossing) & cells(lines), cells(crossing) & !cells(lines));
                let shape = Shape::XWing { lines };
                Pattern { shape, evidence, digits: 1 << digit, targets }.if_useful(grid)
            }));
        }
    }
    found
}

/// A cell that is x or y sees one that is x or z, and one that is y or z.
fn xy_wings(grid: &Candidates) -> Vec<Pattern> {
    let with_digits = grid.digits_by_cell().into_iter().enumerate();
    let twos: Vec<_> = with_digits.filter(|(_, digits)| digits.count_ones() == 2).collect();
    let mut found = vec![];
    for &(pivot, xy) in &twos {
        let seen: Vec<_> = twos.iter().filter(|(cell, _)| peers(pivot) >> cell & 1 == 1).collect();
        for &&(a, xz) in &seen {
            for &&(b, yz) in seen.iter().filter(|&&&(b, yz)| a < b && xz ^ yz == xy) {
                let shape = Shape::XyWing { pivot };
                let (evidence, targets) = (1 << pivot | 1 << a | 1 << b, peers(a) & peers(b));
                found.extend(Pattern { shape, evidence, digits: xz & yz, targets }.if_useful(grid));
            }
        }
    }
    found
}
