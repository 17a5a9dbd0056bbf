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

/// For each cell, the other cells that share a house with it.
static PEERS: [Cells; 81] = {
    let (mut peers, mut cell) = ([0; 81], 0);
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        let block = row / 3 * 3 + column / 3;
        peers[cell] =
            (HOUSES[block] | HOUSES[ROWS.start + row] | HOUSES[COLUMNS.start + column]) & !(1 << cell);
        cell += 1;
    }
    peers
};

/// The other cells that share a house with `cell`.
pub(super) fn peers(cell: usize) -> Cells {
    PEERS[cell]
}

fn is_one_cell(cells: Cells) -> bool {
    cells != 0 && cells & (cells - 1) == 0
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

    /// The candidates of every cell.
    pub fn digits_by_cell(&self) -> [Digits; 81] {
        let mut digits = [0; 81];
        for digit in 1..10 {
            members(self.places[digit]).for_each(|cell| digits[cell] |= 1 << digit);
        }
        digits
    }

    /// Places every digit that has one place left in one of `houses`. False, if there was none.
    pub fn place_hidden_singles(&mut self, houses: Range<usize>) -> bool {
        let before = self.empty;
        for digit in 1..10 {
            let mut open = self.places[digit] & self.empty;
            if open == 0 {
                continue;
            }
            for house in &HOUSES[houses.clone()] {
                let places = open & house;
                if is_one_cell(places) {
                    self.empty &= !places;
                    open &= !(places | peers(places.trailing_zeros() as usize));
                }
            }
            self.places[digit] = open;
        }
        self.forget_filled_cells();
        self.empty != before
    }

    /// Fills every cell that has one digit left. False, if there was none.
    pub fn place_naked_singles(&mut self) -> bool {
        let singles = self.empty & !self.cells_with_a_choice();
        for places in &mut self.places {
            members(*places & singles).for_each(|cell| *places &= !peers(cell));
        }
        self.empty &= !singles;
        self.forget_filled_cells();
        singles != 0
    }

    /// The cells that have two candidates or more.
    fn cells_with_a_choice(&self) -> Cells {
        let (mut once, mut twice) = (0, 0);
        for places in self.places {
            twice |= once & places;
            once |= places;
        }
        twice
    }

    pub fn place(&mut self, cell: usize, digit: usize) {
        self.places[digit] &= !peers(cell);
        self.empty &= !(1 << cell);
        self.forget_filled_cells();
    }

    fn forget_filled_cells(&mut self) {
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
                if is_one_cell(places) {
                    let cell = places.trailing_zeros() as usize;
                    singles.push(Single { cell, digit, house: Some(House(house)) });
                }
            }
        }
        singles
    }

    /// The cells that have one digit left.
    pub fn naked_singles(&self) -> Vec<Single> {
        let several = self.cells_with_a_choice();
        let singles = |digit| {
            members(self.places[digit] & !several).map(move |cell| Single { cell, digit, house: None })
        };
        (1..10).flat_map(singles).collect()
    }
}
