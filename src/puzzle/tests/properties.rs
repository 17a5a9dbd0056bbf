//! What holds for every generated puzzle.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::brute_force;
use crate::puzzle::{Difficulty, Generated, Kind, Puzzle, generate, write_cells};

/// The characters that fit three lines on a phone, which an end-to-end test checks.
pub const LONGEST_STEP: usize = 125;

/// Checks every property at every difficulty. `PROPTEST_CASES` asks for a longer run.
fn check(kind: Kind, particular: fn(&Generated)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(6, |cases| cases.parse().unwrap());
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&any::<u64>().no_shrink(), |seed| {
        for difficulty in Difficulty::ALL {
            let made = generate(kind, difficulty, seed);
            assert_eq!((made.puzzle.kind, made.puzzle.difficulty), (kind, difficulty));
            assert_eq!(brute_force::solutions(&made.puzzle), [made.solution.as_str()]);
            let grade = kind.rules().solver().grade(&made.puzzle).unwrap();
            assert!(difficulty.hard_steps().contains(&grade.hard_steps));
            simpler_techniques_do_not_finish_it(&made.puzzle);
            hints_lead_to_the_solution(&made);
            any_changed_cell_is_found(&made);
            particular(&made);
        }
        Ok(())
    });
    outcome.unwrap();
}

fn simpler_techniques_do_not_finish_it(puzzle: &Puzzle) {
    let needed = puzzle.kind.rules().solver().level_needed(puzzle.difficulty);
    for difficulty in Difficulty::ALL.into_iter().filter(|&level| level < needed) {
        assert_eq!(puzzle.kind.rules().solver().grade(&Puzzle { difficulty, ..puzzle.clone() }), None);
    }
}

fn hints_lead_to_the_solution(Generated { puzzle, solution, .. }: &Generated) {
    let mut cells = puzzle.given_cells();
    while !puzzle.is_solved_by(&cells) {
        assert_eq!(puzzle.faults(&cells), []);
        let hint = puzzle.hint(solution, &write_cells(&cells)).unwrap();
        assert!(!hint.cells.is_empty() && !hint.evidence.is_empty(), "not a deduction: {hint:?}");
        let [look, .., reason, _answer] = &hint.steps[..] else { panic!("too few steps: {hint:?}") };
        assert!(look.text.starts_with("Look at") && !reason.cells.is_empty(), "{hint:?}");
        assert!(hint.message.contains(hint.technique.unwrap().title()), "{hint:?}");
        assert!(hint.steps.iter().all(|step| step.text.len() <= LONGEST_STEP), "{hint:?}");
        // Crosses are optional, so nobody is charged to be told to make one.
        assert!(puzzle.kind != Kind::Nonogram || hint.digit == Some(1));
        for cell in hint.cells {
            assert_eq!(cells[cell], None);
            assert_eq!(hint.digit, Some(solution.as_bytes()[cell] - b'0'), "{}", hint.message);
            cells[cell] = hint.digit;
        }
    }
    let grid = write_cells(&cells);
    assert_eq!(&puzzle.judge(&grid).unwrap().answer, solution);
    assert_eq!(puzzle.hint(solution, &grid).unwrap().message, "The grid is solved. Submit it.");
}

fn any_changed_cell_is_found(Generated { puzzle, solution, .. }: &Generated) {
    assert_eq!(puzzle.judge(solution).unwrap().fault, None);
    for (cell, _) in puzzle.givens.match_indices('.') {
        let mut cells = puzzle.read_cells(solution).unwrap();
        cells[cell] = puzzle.kind.rules().digits().find(|&digit| Some(digit) != cells[cell]);
        let wrong = write_cells(&cells);
        assert!(puzzle.judge(&wrong).unwrap().fault.unwrap().cells.contains(&cell));
        let hint = puzzle.hint(solution, &wrong).unwrap();
        assert_eq!((hint.cells, hint.digit), (vec![cell], None));
    }
}

#[test]
fn binaries_have_one_solution_that_reasoning_finds_and_easy_ones_are_short() {
    check(Kind::Binary, |Generated { puzzle, .. }| {
        assert!(puzzle.difficulty > Difficulty::Easy || puzzle.givens.matches('.').count() <= 14);
    });
}

#[test]
fn sudokus_have_one_solution_that_reasoning_finds_and_are_symmetric() {
    check(Kind::Sudoku, |Generated { puzzle, .. }| {
        let empty = || puzzle.givens.chars().map(|given| given == '.');
        assert!(empty().eq(empty().rev()));
    });
}

#[test]
fn nonograms_have_one_solution_that_reasoning_finds_and_short_clues() {
    check(Kind::Nonogram, |Generated { puzzle, .. }| {
        assert_eq!(puzzle.givens, ".".repeat(puzzle.size * puzzle.size));
        assert!(puzzle.rows.iter().chain(&puzzle.columns).all(|clue| (1..=4).contains(&clue.len())));
    });
}

#[test]
fn a_seed_decides_the_puzzle() {
    for kind in Kind::ALL {
        let [first, again, other] = [1, 1, 2].map(|seed| generate(kind, Difficulty::Medium, seed));
        assert_eq!(first, again);
        assert_ne!(first, other);
    }
}

#[test]
fn the_search_notices_a_second_solution() {
    for kind in Kind::ALL {
        let mut puzzle = generate(kind, Difficulty::Easy, 1).puzzle;
        puzzle.givens = ".".repeat(puzzle.givens.len());
        puzzle.rows.iter_mut().chain(&mut puzzle.columns).for_each(|clue| *clue = vec![1]);
        assert_eq!(brute_force::solutions(&puzzle).len(), 2);
    }
}
