//! Making Sudokus.
//!
//! An easy or medium one is dug out of a random solution. Few such puzzles have several hard steps, and
//! searching for one takes too long to keep a player waiting. So a hard or expert one begins as a stock
//! puzzle that the search found earlier, which is then shuffled and has some of its givens moved.

use fastrand::Rng;

use super::candidates::{Candidates, members};
use super::solver::grade;
use crate::puzzle::solver::dig;
use crate::puzzle::{Cell, Difficulty, Generated, Grade, Kind};

/// One puzzle on each line. A digit is a given, and the letters `a` to `i` are the rest of the solution.
const HARD_STOCK: &str = include_str!("stock/hard.txt");
const EXPERT_STOCK: &str = include_str!("stock/expert.txt");

/// How many moves of givens are tried on a stock puzzle.
const VARIATION_MOVES: usize = 24;

/// How many pairs of givens may take the place of one.
const MOST_PAIRS_ADDED: usize = 2;

/// Givens come and go in opposite pairs, so that they look the same upside down.
fn opposite(cell: usize) -> usize {
    80 - cell
}

pub(super) fn draft(difficulty: Difficulty, rng: &mut Rng) -> Generated {
    let (mut givens, solution) = match difficulty {
        Difficulty::Easy => dig_random(difficulty, 38, rng),
        Difficulty::Medium => dig_random(difficulty, 30, rng),
        Difficulty::Hard => shuffle_stock(HARD_STOCK, rng),
        Difficulty::Expert => shuffle_stock(EXPERT_STOCK, rng),
    };
    if difficulty >= Difficulty::Hard {
        climb(&mut givens, &solution, difficulty, VARIATION_MOVES, rng);
    }
    Generated::new(Kind::Sudoku, difficulty, &givens, &solution)
}

/// The givens and the solution of a random puzzle that is no harder than `limit`.
fn dig_random(limit: Difficulty, fewest_givens: usize, rng: &mut Rng) -> (Vec<Cell>, Vec<Cell>) {
    let mut solution = vec![None; 81];
    fill(&Candidates::new(&solution), &mut solution, rng);
    (dig(&solution, fewest_givens, rng, opposite, |cells| grade(cells, limit).is_ok()), solution)
}

/// Completes a grid at random, by backtracking from its most constrained cell.
fn fill(grid: &Candidates, cells: &mut [Cell], rng: &mut Rng) -> bool {
    let Some(cell) = members(grid.empty).take(9).min_by_key(|&cell| grid.digits(cell).count_ones()) else {
        return true;
    };
    let mut digits: Vec<_> = members(grid.digits(cell)).collect();
    rng.shuffle(&mut digits);
    digits.into_iter().any(|digit| {
        let mut next = grid.clone();
        next.place(cell, digit);
        cells[cell] = Some(digit as u8);
        fill(&next, cells, rng)
    })
}

/// The givens and the solution of a stock puzzle, with its digits renamed and its lines reordered. Neither
/// changes its grade.
fn shuffle_stock(stock: &str, rng: &mut Rng) -> (Vec<Cell>, Vec<Cell>) {
    let puzzles: Vec<_> = stock.lines().collect();
    let puzzle = puzzles[rng.usize(..puzzles.len())].as_bytes();
    let mut names = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    rng.shuffle(&mut names);
    let (rows, columns, transposed) = (line_order(rng), line_order(rng), rng.bool());

    let read = |cell: usize| {
        let (row, column) = (rows[cell / 9], columns[cell % 9]);
        let letter = puzzle[if transposed { column * 9 + row } else { row * 9 + column }];
        let is_given = letter.is_ascii_digit();
        let digit = names[usize::from(letter - if is_given { b'1' } else { b'a' })];
        (is_given.then_some(digit), Some(digit))
    };
    (0..81).map(read).unzip()
}

/// A random order of the nine rows or columns that keeps the boxes together and opposite lines opposite.
fn line_order(rng: &mut Rng) -> [usize; 9] {
    let mut outer = if rng.bool() { [0, 1, 2] } else { [6, 7, 8] };
    rng.shuffle(&mut outer);
    let [first, second, third] = outer;
    let fourth = if rng.bool() { 3 } else { 5 };
    [first, second, third, fourth, 4, 8 - fourth, 8 - third, 8 - second, 8 - first]
}

/// Tries some `moves` of givens, and keeps each one that leads no further from the wanted grade. Returns
/// whether the puzzle has that grade in the end.
fn climb(
    givens: &mut Vec<Cell>,
    solution: &[Cell],
    difficulty: Difficulty,
    moves: usize,
    rng: &mut Rng,
) -> bool {
    let wanted_steps = difficulty.hard_steps();
    let distance = |Grade { hardest, hard_steps }| {
        let nearest = usize::clamp(hard_steps, *wanted_steps.start(), *wanted_steps.end());
        nearest.abs_diff(hard_steps) + usize::from(hardest != difficulty)
    };
    let mut best = grade(givens, difficulty).map_or(usize::MAX, distance);
    for _ in 0..moves {
        if let Some((moved, grade)) = move_a_pair(givens, solution, difficulty, rng)
            && distance(grade) <= best
        {
            (*givens, best) = (moved, distance(grade));
        }
    }
    best == 0
}

/// Takes a random pair of givens away. If the solver is then stuck, it gets another pair where it is stuck.
fn move_a_pair(
    givens: &[Cell],
    solution: &[Cell],
    limit: Difficulty,
    rng: &mut Rng,
) -> Option<(Vec<Cell>, Grade)> {
    let mut givens = givens.to_vec();
    let removed = rng.choice((0..81).filter(|&cell| givens[cell].is_some()).collect::<Vec<_>>())?;
    (givens[removed], givens[opposite(removed)]) = (None, None);
    for _ in 0..MOST_PAIRS_ADDED {
        let stuck = match grade(&givens, limit) {
            Ok(grade) => return Some((givens, grade)),
            Err(stuck) => stuck & !(1 << removed | 1 << opposite(removed)),
        };
        let added = rng.choice(members(stuck).collect::<Vec<_>>())?;
        (givens[added], givens[opposite(added)]) = (solution[added], solution[opposite(added)]);
    }
    let grade = grade(&givens, limit).ok()?;
    Some((givens, grade))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stock_puzzle_has_its_grade_however_it_is_shuffled() {
        let mut rng = Rng::with_seed(1);
        for (difficulty, stock) in [(Difficulty::Hard, HARD_STOCK), (Difficulty::Expert, EXPERT_STOCK)] {
            for line in stock.lines() {
                let (mut givens, solution) = shuffle_stock(line, &mut rng);
                assert!(climb(&mut givens, &solution, difficulty, 0, &mut rng), "{line}");
            }
        }
    }

    /// Finds stock puzzles from nothing, and prints each after its difficulty.
    #[test]
    #[ignore = "takes about a minute in a release build"]
    fn find_stock() {
        let mut rng = Rng::with_seed(1);
        for difficulty in [Difficulty::Hard, Difficulty::Expert].repeat(100) {
            let (givens, solution) = loop {
                let (mut givens, solution) = dig_random(difficulty, 0, &mut rng);
                if climb(&mut givens, &solution, difficulty, 100, &mut rng) {
                    break (givens, solution);
                }
            };
            let letter = |(given, digit): (&Cell, &Cell)| {
                char::from(digit.unwrap() - 1 + if given.is_some() { b'1' } else { b'a' })
            };
            println!(
                "{} {}",
                difficulty.as_str(),
                givens.iter().zip(&solution).map(letter).collect::<String>()
            );
        }
    }
}
