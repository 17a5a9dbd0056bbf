//! What hints say, and which of them are charged for.

use crate::puzzle::{Difficulty, Generated, Hint, HintLog, Kind, Technique, generate, write_cells};

/// The first hint of some nonogram that fills several cells.
fn long_hint() -> (Generated, Hint) {
    let made = generate(Kind::Nonogram, Difficulty::Easy, 1);
    let hint = made.puzzle.hint(&made.solution, &made.puzzle.givens).unwrap();
    assert!(hint.cells.len() > 1);
    (made, hint)
}

#[test]
fn a_hint_that_is_followed_a_cell_at_a_time_is_charged_once() {
    let (Generated { puzzle, solution, .. }, first) = long_hint();
    let (mut log, mut cells) = (HintLog::default(), puzzle.given_cells());
    assert!(log.record(&first, &cells));
    for (followed, &cell) in first.cells.iter().enumerate() {
        let grid = write_cells(&cells);
        let again = puzzle.hint_after(&log, &solution, &grid).unwrap();
        assert_eq!(again.cells, first.cells[followed..]);
        assert_eq!(puzzle.standing_hint(&log, &cells).as_ref(), Some(&again));
        assert!(!log.record(&again, &cells));
        cells[cell] = Some(1);
    }
    let grid = write_cells(&cells);
    assert_eq!(puzzle.standing_hint(&log, &cells), None);
    assert!(log.record(&puzzle.hint_after(&log, &solution, &grid).unwrap(), &cells));
}

#[test]
fn a_mistake_is_charged_once_whatever_else_changes() {
    let (Generated { puzzle, solution, .. }, _) = long_hint();
    let blanks: Vec<_> = solution.match_indices('0').map(|(cell, _)| cell).collect();
    let (mut log, mut cells) = (HintLog::default(), puzzle.given_cells());
    for (mistake, is_charged) in [(blanks[1], true), (blanks[0], false)] {
        cells[mistake] = Some(1);
        let hint = puzzle.hint_after(&log, &solution, &write_cells(&cells)).unwrap();
        assert_eq!((log.record(&hint, &cells), hint.cells), (is_charged, vec![blanks[1]]));
    }
    // Shown again for free, it does not tell of the mistake made since.
    let standing = puzzle.standing_hint(&log, &cells).unwrap();
    assert!(!standing.message.contains("other"), "{}", standing.message);
}

#[test]
fn another_wrong_digit_in_the_same_cell_is_another_mistake() {
    let Generated { puzzle, solution, .. } = generate(Kind::Sudoku, Difficulty::Easy, 1);
    let cell = puzzle.givens.find('.').unwrap();
    let wrong: Vec<u8> = (1..=9).filter(|digit| b'0' + digit != solution.as_bytes()[cell]).collect();
    let (mut log, mut cells) = (HintLog::default(), puzzle.given_cells());
    // Were the second free, the price would tell which of the nine digits is the right one.
    for (digit, is_charged) in [(wrong[0], true), (wrong[1], true), (wrong[0], false)] {
        cells[cell] = Some(digit);
        let hint = puzzle.hint_after(&log, &solution, &write_cells(&cells)).unwrap();
        assert_eq!(log.record(&hint, &cells), is_charged);
    }
}

#[test]
fn a_free_hint_is_the_same_whether_another_entry_is_right_or_wrong() {
    for kind in Kind::ALL {
        let Generated { puzzle, solution, .. } = generate(kind, Difficulty::Medium, 1);
        let (mut log, restarted) = (HintLog::default(), puzzle.given_cells());
        let first = puzzle.hint(&solution, &puzzle.givens).unwrap();
        log.record(&first, &restarted);
        for (cell, _) in puzzle.givens.match_indices('.').filter(|(cell, _)| !first.cells.contains(cell)) {
            for digit in kind.rules().digits() {
                let mut cells = restarted.clone();
                cells[cell] = Some(digit);
                assert_eq!(puzzle.hint_after(&log, &solution, &write_cells(&cells)).as_ref(), Ok(&first));
            }
        }
    }
}

#[test]
fn a_deduction_keeps_its_reasons_for_as_long_as_the_grid_has_what_they_rest_on() {
    for kind in Kind::ALL {
        let Generated { puzzle, solution, .. } = generate(kind, Difficulty::Medium, 1);
        let (mut cells, mut recalled) = (puzzle.given_cells(), 0);
        while !puzzle.is_solved_by(&cells) {
            let (mut log, hint) = (HintLog::default(), puzzle.hint(&solution, &write_cells(&cells)).unwrap());
            log.record(&hint, &cells);
            let again = puzzle.standing_hint(&log, &cells).unwrap();
            assert_eq!((&again.cells, again.digit), (&hint.cells, hint.digit));
            assert!(again.steps.len() >= 3, "{again:?}");

            let after_restart = puzzle.standing_hint(&log, &puzzle.given_cells()).unwrap();
            assert!(after_restart.cells.iter().all(|cell| hint.cells.contains(cell)));
            assert_eq!(after_restart.digit, hint.digit);
            recalled += usize::from(after_restart.message.starts_with("An earlier hint found that"));
            hint.cells.iter().for_each(|&cell| cells[cell] = hint.digit);
        }
        assert!(recalled > 0, "{kind:?}");
    }
}

#[test]
fn a_log_is_stored_as_a_short_string_and_keeps_its_techniques_for_good() {
    let mut log = HintLog::try_from("o1,2=1m3=0/011.".to_owned()).unwrap();
    assert_eq!(serde_json::to_string(&log).unwrap(), r#""o1,2=1m3=0/011.""#);
    log.forget_cells();
    assert_eq!(HintLog::try_from("om".to_owned()).as_ref(), Ok(&log));
    assert!(log.techniques().eq([Technique::Overlap, Technique::Mistake]));
    for damaged in ["1o", "z1=1", "o1;2=1", "o,=1", "o1", "o1=", "o1=1/?"] {
        assert!(HintLog::try_from(damaged.to_owned()).is_err(), "{damaged}");
    }
}

#[test]
fn each_lesson_has_one_solution_and_its_moves_reach_it() {
    for kind in Kind::ALL {
        let lesson = kind.lesson();
        let Generated { puzzle, solution, .. } = &lesson.made;
        assert_eq!(super::brute_force::solutions(puzzle), [solution.as_str()]);
        let mut cells = puzzle.given_cells();
        for hint in &lesson.moves {
            assert!(hint.message.len() <= super::properties::LONGEST_STEP, "{}", hint.message);
            hint.cells.iter().for_each(|&cell| cells[cell] = hint.digit);
        }
        assert!(puzzle.is_solved_by(&cells) && lesson.moves.len() <= 5);
    }
}
