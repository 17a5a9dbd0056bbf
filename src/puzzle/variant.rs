//! One puzzle in several disguises, so that players who sit side by side cannot copy an answer.
//!
//! A variant is the puzzle turned or mirrored, with its digits swapped where the rules treat them alike.
//! Every deduction has its counterpart in each variant, so all are equally hard.

use super::{Cell, Generated, Kind, nonogram, write_cells};

/// The ways to turn and mirror a square.
const SYMMETRIES: usize = 8;
/// A prime, so that stepping by it meets every order of the digits before it repeats one.
const RELABELLING_STEP: usize = 104_729;

impl Generated {
    /// The variant with this number. The same number always gives the same variant, and numbers below
    /// [`variant_count`](Self::variant_count) all give different solutions.
    pub fn variant(&self, number: usize) -> Self {
        match self.puzzle.kind {
            Kind::Sudoku => self.transformed(number % self.transformation_count()),
            Kind::Binary | Kind::Nonogram => {
                let mut variants = self.distinct_variants();
                variants.swap_remove(number % variants.len())
            }
        }
    }

    /// How many variants there are. A symmetric picture has fewer than others.
    pub fn variant_count(&self) -> usize {
        match self.puzzle.kind {
            Kind::Sudoku => relabelling_count(Kind::Sudoku),
            Kind::Binary | Kind::Nonogram => self.distinct_variants().len(),
        }
    }

    fn transformation_count(&self) -> usize {
        SYMMETRIES * relabelling_count(self.puzzle.kind)
    }

    fn distinct_variants(&self) -> Vec<Self> {
        let mut variants: Vec<Self> = Vec::new();
        for number in 0..self.transformation_count() {
            let variant = self.transformed(number);
            if variants.iter().all(|earlier| earlier.solution != variant.solution) {
                variants.push(variant);
            }
        }
        variants
    }

    fn transformed(&self, number: usize) -> Self {
        let (kind, size) = (self.puzzle.kind, self.puzzle.size);
        let lowest = *kind.rules().digits().start();
        // Consecutive numbers differ in their digits as well as in their symmetry.
        let labels = relabelling(kind, number + number / SYMMETRIES);
        let transform = |grid: &str| -> Vec<Cell> {
            let cell_at = |index| {
                let byte = grid.as_bytes()[source_of(index, size, number % SYMMETRIES)];
                byte.is_ascii_digit().then(|| labels[usize::from(byte - b'0' - lowest)])
            };
            (0..size * size).map(cell_at).collect()
        };

        let solution = transform(&self.solution);
        let mut variant = self.clone();
        variant.puzzle.givens = write_cells(&transform(&self.puzzle.givens));
        variant.solution = write_cells(&solution);
        if kind == Kind::Nonogram {
            nonogram::add_clues(&mut variant.puzzle, &solution);
        }
        variant
    }
}

/// The cell that `symmetry` moves to `index`. Each of its three bits stands for one reflection.
fn source_of(index: usize, size: usize, symmetry: usize) -> usize {
    let (mut row, mut column) = (index / size, index % size);
    if symmetry & 1 != 0 {
        column = size - 1 - column;
    }
    if symmetry & 2 != 0 {
        row = size - 1 - row;
    }
    if symmetry & 4 != 0 {
        (row, column) = (column, row);
    }
    row * size + column
}

/// In how many orders the digits of `kind` can be put. A nonogram's filled and blank cells are not alike.
fn relabelling_count(kind: Kind) -> usize {
    if kind == Kind::Nonogram { 1 } else { (1..=kind.rules().digits().len()).product() }
}

/// What each digit becomes, from the lowest. This uses no random numbers, because a saved grid must still
/// fit its variant after an upgrade.
fn relabelling(kind: Kind, number: usize) -> Vec<u8> {
    let count = relabelling_count(kind) as u64;
    let mut choices = (number as u64 * RELABELLING_STEP as u64 % count) as usize;
    let mut unused: Vec<u8> = kind.rules().digits().collect();
    let mut labels = Vec::new();
    while !unused.is_empty() {
        let options = unused.len();
        labels.push(unused.remove(choices % options));
        choices /= options;
    }
    labels
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::puzzle::{Difficulty, generate};

    #[test]
    fn a_variant_is_equally_hard_and_takes_no_other_variants_answer() {
        for kind in Kind::ALL {
            for difficulty in Difficulty::ALL {
                let made = generate(kind, difficulty, 3);
                let variants: Vec<_> = (0..made.variant_count().min(16)).map(|n| made.variant(n)).collect();
                let hardest = |made: &Generated| kind.rules().solver().grade(&made.puzzle).unwrap().hardest;
                for variant in &variants {
                    assert_eq!(hardest(variant), hardest(&made));
                    for other in &variants {
                        let judgement = variant.puzzle.judge(&other.solution);
                        let is_right = judgement.is_ok_and(|judgement| judgement.fault.is_none());
                        assert_eq!(is_right, variant == other, "{kind:?} {difficulty:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_thousand_players_get_a_thousand_sudokus() {
        let made = generate(Kind::Sudoku, Difficulty::Easy, 1);
        let solutions: BTreeSet<_> = (0..1000).map(|number| made.variant(number).solution).collect();
        assert_eq!(solutions.len(), 1000);
    }

    #[test]
    fn variants_repeat_once_each_has_been_used() {
        let made = generate(Kind::Binary, Difficulty::Medium, 1);
        assert_eq!(made.variant_count(), 16);
        assert_eq!(made.variant(21), made.variant(5));
    }

    #[test]
    fn a_number_stands_for_the_same_change_in_every_release() {
        assert_eq!([0, 1, 2].map(|index| source_of(index, 3, 5)), [6, 3, 0]);
        assert_eq!(relabelling(Kind::Sudoku, 1), [6, 5, 8, 4, 9, 3, 2, 1, 7]);
    }
}
