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
    assert!(log.record(&first));
    for (followed, &cell) in first.cells.iter().enumerate() {
        let grid = write_cells(&cells);
        let again = puzzle.hint_after(&log, &solution, &grid).unwrap();
        assert_eq!(again.cells, first.cells[followed..]);
        assert_eq!(puzzle.standing_hint(&log, &solution, &grid).as_ref(), Some(&again));
        assert!(!log.record(&again));
        cells[cell] = Some(1);
    }
    let grid = write_cells(&cells);
    assert_eq!(puzzle.standing_hint(&log, &solution, &grid), None);
    assert!(log.record(&puzzle.hint_after(&log, &solution, &grid).unwrap()));
}

#[test]
fn a_mistake_is_charged_once_whatever_else_changes() {
    let (Generated { puzzle, solution, .. }, _) = long_hint();
    let blanks: Vec<_> = solution.match_indices('0').map(|(cell, _)| cell).collect();
    let (mut log, mut cells) = (HintLog::default(), puzzle.given_cells());
    for (mistake, is_charged) in [(blanks[1], true), (blanks[0], false)] {
        cells[mistake] = Some(1);
        let hint = puzzle.hint_after(&log, &solution, &write_cells(&cells)).unwrap();
        assert_eq!((log.record(&hint), hint.cells), (is_charged, vec![blanks[1]]));
    }
    // Shown again for free, it does not tell of the mistake made since.
    let standing = puzzle.standing_hint(&log, &solution, &write_cells(&cells)).unwrap();
    assert!(!standing.message.contains("other"), "{}", standing.message);
}

#[test]
fn a_log_is_stored_as_a_short_string_and_keeps_its_techniques_for_good() {
    let mut log = HintLog::try_from("o12,13m4".to_owned()).unwrap();
    assert_eq!(serde_json::to_string(&log).unwrap(), r#""o12,13m4""#);
    log.forget_cells();
    assert_eq!(HintLog::try_from("om".to_owned()).as_ref(), Ok(&log));
    assert!(log.techniques().eq([Technique::Overlap, Technique::Mistake]));
    for damaged in ["1o", "z1", "o1;2", "o,"] {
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
