//! Where each digit of a Sudoku can still go, and the digits that this leaves only one place for.

use std::ops::Range;

use super::House;
use crate::puzzle::Cell;

/// A set of cells: bit 0 is the top left one.
pub(super) type Cells = u128;

/// A set of digits: bit 1 is the digit 1.
pub(super) type Digits = u16;

pub(super) const BOXES: Range<usize> = 0..9;
pub(super) const ROWS: Range<usize> = 9..18;
pub(super) const COLUMNS: Range<usize> = 18..27;
pub(super) const LINES: Range<usize> = 9..27;

/// The cells of each house.
pub(super) static HOUSES: [Cells; 27] = {
    let (mut houses, mut index) = ([0; 27], 0);
    while index < 27 * 9 {
        houses[index / 9] |= 1 << House(index / 9).cell(index % 9);
        index += 1;
    }
    houses
};

/// The other cells that share a house with `cell`.
pub(super) fn peers(cell: usize) -> Cells {
    (HOUSES[cell / 27 * 3 + cell % 9 / 3] | HOUSES[9 + cell / 9] | HOUSES[18 + cell % 9]) & !(1 << cell)
}

/// The members of a set, lowest first.
pub(super) fn members(set: impl Into<u128>) -> impl Iterator<Item = usize> {
    let mut rest = set.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then_some(rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lowest)
    })
}

/// A digit that must go in a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Single {
    pub cell: usize,
    pub digit: usize,
    /// The house that has no other place for the digit. None, if the cell has no other digit.
    pub house: Option<House>,
}

#[derive(Clone)]
pub(super) struct Candidates {
    /// By digit, the empty cells that could take it. Index 0 is unused.
    pub places: [Cells; 10],
    pub empty: Cells,
}

impl Candidates {
    pub fn new(cells: &[Cell]) -> Self {
        let (mut places, mut empty) = ([Cells::MAX; 10], 0);
        for (cell, digit) in cells.iter().enumerate() {
            match digit {
                Some(digit) => places[usize::from(*digit)] &= !peers(cell),
                None => empty |= 1 << cell,
            }
        }
        places[0] = 0;
        Self { places: places.map(|cells| cells & empty), empty }
    }

    pub fn digits(&self, cell: usize) -> Digits {
        (1..10).fold(0, |digits, digit| digits | Digits::from(self.places[digit] >> cell & 1 == 1) << digit)
    }

    pub fn place(&mut self, cell: usize, digit: usize) {
        self.places[digit] &= !peers(cell);
        self.empty &= !(1 << cell);
        for places in &mut self.places {
            *places &= self.empty;
        }
    }

    pub fn rule_out(&mut self, digits: Digits, cells: Cells) {
        members(digits).for_each(|digit| self.places[digit] &= !cells);
    }

    /// The digits that have one place left in one of these houses.
    pub fn hidden_singles(&self, houses: Range<usize>) -> Vec<Single> {
        let mut singles = vec![];
        for digit in (1..10).filter(|&digit| self.places[digit] != 0) {
            for house in houses.clone() {
                let places = self.places[digit] & HOUSES[house];
                if places != 0 && places & (places - 1) == 0 {
                    let cell = places.trailing_zeros() as usize;
                    singles.push(Single { cell, digit, house: Some(House(house)) });
                }
            }
        }
        singles
    }

    /// The cells that have one digit left.
    pub fn naked_singles(&self) -> Vec<Single> {
        let (_, several) =
            self.places.iter().fold((0, 0), |(any, several), places| (any | places, several | any & places));
        let singles = |digit| {
            members(self.places[digit] & !several).map(move |cell| Single { cell, digit, house: None })
        };
        (1..10).flat_map(singles).collect()
    }
}
