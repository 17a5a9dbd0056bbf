//! CSV that reads back as it was written, and that a spreadsheet never runs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use solveonce::export::{Cell, Csv};

fn line(cells: impl IntoIterator<Item = Cell>) -> String {
    let mut csv = Csv::without_bom();
    csv.row(cells);
    String::from_utf8(csv.take()).unwrap()
}

#[test]
fn only_the_first_chunk_has_the_mark() {
    let mut csv = Csv::default();
    csv.row(["a".into()]);
    assert_eq!(csv.take(), b"\xEF\xBB\xBFa\r\n");
    csv.row(["b".into()]);
    assert_eq!(csv.take(), b"b\r\n");
    assert_eq!(csv.take(), b"");
}

#[test]
fn fields_are_quoted_where_they_must_be() {
    let cells = ["Zoë, \"李\"".into(), "two\nlines".into(), None::<i64>.into(), "a=b".into()];
    assert_eq!(line(cells), "\"Zoë, \"\"李\"\"\",\"two\nlines\",,a=b\r\n");
}

#[test]
fn a_row_of_one_empty_field_is_not_an_empty_line() {
    assert_eq!(line(["".into()]), "\"\"\r\n");
}

#[test]
fn text_that_would_run_stays_text() {
    for start in ["=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠", "  =", "\u{3000}＝"] {
        let field = line([format!("{start}1+1").into()]);
        assert!(field.trim_start_matches('"').starts_with(&format!("'{start}1+1")), "{field:?}");
    }
}

#[test]
fn text_stays_text_where_a_spreadsheet_splits_on_semicolons() {
    assert_eq!(line([1.into(), "a;=1+1;".into(), "b; c".into()]), "1,a;'=1+1;,b; c\r\n");
}

#[test]
fn a_number_stays_a_number() {
    let cells = [(-42).into(), (-0.5).into(), u64::MAX.into(), "-42".into(), f64::NEG_INFINITY.into()];
    assert_eq!(line(cells), "-42,-0.5,18446744073709551615,'-42,'-inf\r\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_reads_back_and_none_begins_a_formula(row in prop::collection::vec("[-=+@,;\"\r\n\t aé李]{0,6}", 1..5)) {
        let text = line(row.iter().map(|field| field.as_str().into()));
        let records: Vec<_> = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records().collect();
        prop_assert_eq!(records.len(), 1);
        let fields = records[0].as_ref().unwrap();
        prop_assert!(!fields.iter().any(|field| field.starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])));
        prop_assert_eq!(fields.iter().map(|field| field.replace('\'', "")).collect::<Vec<_>>(), row);
        for cell in text.split([';', '\t', '\r', '\n']) {
            prop_assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']), "{:?}", text);
        }
    }
}
