//! What a player is told about particular grids.

use serde_json::json;

use crate::puzzle::{ClueState, Difficulty, Kind, Puzzle};

fn puzzle(kind: Kind, givens: &str) -> Puzzle {
    let (size, givens) = (givens.len().isqrt(), givens.into());
    Puzzle { kind, difficulty: Difficulty::Easy, size, givens, rows: vec![], columns: vec![] }
}

/// The letter T.
fn nonogram() -> Puzzle {
    let (rows, columns) = (vec![vec![3], vec![1], vec![1]], vec![vec![1], vec![3], vec![1]]);
    Puzzle { rows, columns, ..puzzle(Kind::Nonogram, ".........") }
}

fn first_fault(kind: Kind, size: usize, start: &str) -> (String, Vec<usize>) {
    let puzzle = puzzle(kind, &format!("{start:.<0$}", size * size));
    let fault = puzzle.faults(&puzzle.given_cells()).remove(0);
    (fault.message, fault.cells)
}

#[test]
fn a_malformed_answer_is_told_what_is_wrong_with_it() {
    let puzzle = puzzle(Kind::Binary, "0...............");
    for (answer, message) in [
        ("", "The grid needs 16 characters, one for each cell, but has 0."),
        ("01011010011010011", "The grid needs 16 characters, one for each cell, but has 17."),
        ("0101102001101001", "The '2' in row 2, column 3 is not a digit from 0 to 1."),
        ("010110100110100é", "The 'é' in row 4, column 4 is not a digit from 0 to 1."),
        ("0101.01001101001", "The cell in row 2, column 1 is still empty."),
        ("1101101001101001", "The 0 in row 1, column 1 is part of the puzzle and cannot be changed."),
        (".101101001101001", "The 0 in row 1, column 1 is part of the puzzle and cannot be changed."),
    ] {
        assert_eq!(puzzle.judge(answer).unwrap_err().to_string(), message);
    }
}

#[test]
fn each_broken_rule_names_its_cells_before_the_grid_is_full() {
    for (kind, size, start, message, cells) in [
        (Kind::Binary, 6, ".111", "There are three 1s side by side in row 1.", vec![1, 2, 3]),
        (Kind::Binary, 6, "00.0.0", "There are too many 0s in row 1: it needs 3 of each.", vec![0, 1, 3, 5]),
        (
            Kind::Binary,
            4,
            "01010101",
            "The digits of row 2 are the same as those of row 1.",
            (0..8).collect(),
        ),
        (Kind::Sudoku, 9, "5.......5", "There is more than one 5 in row 1.", vec![0, 8]),
        (Kind::Sudoku, 9, "5.........5", "There is more than one 5 in the top left box.", vec![0, 10]),
    ] {
        assert_eq!(first_fault(kind, size, start), (message.into(), cells));
    }
}

#[test]
fn crossed_and_empty_cells_spell_the_same_nonogram_answer() {
    let judgement = nonogram().judge("111.1.01.").unwrap();
    assert_eq!((judgement.answer.as_str(), judgement.fault), ("111010010", None));
}

#[test]
fn white_space_in_an_answer_is_ignored() {
    for answer in ["111010010 ", "111010010\n", "111\r\n010\r\n010\r\n", " 1 1 1\t010 010"] {
        assert_eq!(nonogram().judge(answer), nonogram().judge("111010010"));
    }
    assert!(nonogram().judge("111 010 01 ").is_err());
}

#[test]
fn a_clue_is_open_until_it_is_met_or_cannot_be() {
    use ClueState::{Broken, Met, Open};
    let cells = nonogram().read_cells("0..1.1.1.").unwrap();
    assert_eq!(nonogram().clue_states(&cells), [Broken, Broken, Met, Met, Open, Met]);
}

#[test]
fn a_hint_explains_the_simplest_deduction() {
    let hint = puzzle(Kind::Binary, ".....11.........").hint("1001011010100101", ".....11.........").unwrap();
    assert_eq!(
        hint.message,
        "Pair: two 1s stand side by side in row 2, and a third is not allowed. So row 2, column 1 is a 0."
    );
    assert_eq!((hint.cells, hint.evidence), (vec![4], vec![5, 6]));
}

#[test]
fn a_hint_points_to_one_mistake_before_anything_else() {
    let hint = nonogram().hint("111010010", ".0.1.....").unwrap();
    assert_eq!(hint.message, "There is a mistake in row 1, column 2. The hint found others too.");
}

#[test]
fn a_hint_gives_a_digit_away_when_no_technique_applies() {
    let empty = ".".repeat(16);
    let hint = puzzle(Kind::Binary, &empty).hint("1001011010100101", &empty).unwrap();
    assert_eq!(hint.message, "The cell in row 1, column 1 is a 1.");
}

#[test]
fn only_a_nonogram_has_clues_in_its_json() {
    let binary = json!({"kind": "binary", "difficulty": "easy", "size": 2, "givens": "0..."});
    assert_eq!(serde_json::to_value(puzzle(Kind::Binary, "0...")).unwrap(), binary);
    assert_eq!(serde_json::from_value::<Puzzle>(binary).unwrap(), puzzle(Kind::Binary, "0..."));
    assert_eq!(serde_json::to_value(nonogram()).unwrap()["rows"], json!([[3], [1], [1]]));
}
