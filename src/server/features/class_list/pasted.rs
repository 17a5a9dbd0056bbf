//! Finding the names in a class list as it comes from a spreadsheet or a document.

use crate::server::league::names::searchable;

/// Column headings, as `searchable` spells them.
const WHOLE_NAME: [&str; 12] = [
    "name",
    "names",
    "full name",
    "pupil",
    "pupils",
    "pupil name",
    "student",
    "students",
    "student name",
    "player",
    "players",
    "employee",
];
const FIRST_NAME: [&str; 6] =
    ["first", "first name", "firstname", "forename", "given name", "preferred name"];
const LAST_NAME: [&str; 5] = ["last", "last name", "lastname", "surname", "family name"];
/// Words that a school's system puts before a heading.
const QUALIFIERS: [&str; 4] = ["legal ", "preferred ", "pupil ", "student "];
/// How far down a row of headings may stand, under a title.
const HEADINGS_WITHIN: usize = 4;

type Row = Vec<String>;

pub(super) fn names_in(text: &str) -> Vec<String> {
    let rows = rows_in(text.trim_start_matches('\u{feff}'));
    let headings =
        rows.iter().take(HEADINGS_WITHIN).enumerate().find_map(|(at, row)| Some((at, name_columns(row)?)));
    let names: Vec<String> = match (headings, &rows[..]) {
        (Some((at, columns)), _) => {
            let name = |row: &Row| join(columns.iter().filter_map(|&column| row.get(column)));
            rows[at + 1..].iter().map(name).collect()
        }
        // One line with many cells is a list in a sentence: "Ada, Bo, Cy".
        (None, [line]) if line.len() > 2 && !text.contains('\t') => {
            line.iter().map(|cell| join([cell])).collect()
        }
        (None, _) => {
            rows.iter().map(|row| join(row.iter().filter(|cell| could_be_a_name(cell)).take(2))).collect()
        }
    };
    names.into_iter().filter(|name| name.chars().any(char::is_alphanumeric)).collect()
}

/// The rows that are not blank. A spreadsheet puts tabs between cells, and a CSV file semicolons or commas.
fn rows_in(text: &str) -> Vec<Row> {
    let separator =
        [b'\t', b';'].into_iter().find(|separator| text.as_bytes().contains(separator)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    // Each line is read by itself, so that a stray quotation mark cannot swallow those below it.
    let lines = text
        .split(['\n', '\r'])
        .filter_map(|line| reader.from_reader(line.as_bytes()).into_records().next()?.ok());
    let rows = lines.map(|record| record.iter().map(str::to_owned).collect::<Row>());
    rows.filter(|row| row.iter().any(|cell| !cell.is_empty())).collect()
}

/// If `row` is one of headings, the columns that make up a name, in the order in which it is said.
fn name_columns(row: &Row) -> Option<Vec<usize>> {
    let column = |headings: &[&str]| row.iter().position(|cell| is_heading(cell, headings));
    let last = column(&LAST_NAME);
    // Surnames alone would make one pupil of two siblings, so any other column of names goes before them.
    let other_names = || (0..row.len()).find(|&at| Some(at) != last && searchable(&row[at]).contains("name"));
    let first = column(&FIRST_NAME).or(column(&WHOLE_NAME)).or_else(|| last.and_then(|_| other_names()));
    let columns: Vec<usize> = first.into_iter().chain(last).collect();
    (!columns.is_empty()).then_some(columns)
}

fn is_heading(cell: &str, headings: &[&str]) -> bool {
    let cell = searchable(cell);
    let cell = cell.trim_end_matches(':');
    let plain = QUALIFIERS.iter().find_map(|word| cell.strip_prefix(word)).unwrap_or(cell);
    [cell, plain, plain.trim_end_matches('s')].iter().any(|spelling| headings.contains(spelling))
}

/// A row's number, a class such as "7B", a date or an email address is no part of a name.
fn could_be_a_name(cell: &str) -> bool {
    let cell = without_numbering(cell);
    cell.starts_with(|c: char| !c.is_numeric())
        && cell.chars().any(char::is_alphabetic)
        && !cell.contains('@')
}

fn join<'a>(cells: impl IntoIterator<Item = &'a String>) -> String {
    let words = cells.into_iter().flat_map(|cell| without_numbering(cell).split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

/// Takes off what a document puts before an item of a list: "12.", "3)", "4 -" or a bullet.
fn without_numbering(cell: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || ".):-–•*·".contains(c);
    let after_number = cell.trim_start_matches(['(', '#']).trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.starts_with(is_mark) { after_number.trim_start_matches(is_mark) } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_the_same_however_it_was_kept() {
        for text in [
            "Ada Lovelace\nZoë O'Brien",
            "\u{feff}\r\n  Ada   Lovelace \r\n\r\nZoë\u{a0}O'Brien\r\n",
            "1. Ada Lovelace\n2) Zoë O'Brien",
            "1.\tAda Lovelace\n2.\tZoë O'Brien",
            "• Ada Lovelace\n- Zoë O'Brien",
            "Name\nAda Lovelace\nZoë O'Brien",
            "Ada\tLovelace\nZoë\tO'Brien\n\t\n",
            "1\tAda\tLovelace\t7B\tada@example.org\n2\tZoë\tO'Brien\t7B\t",
            "Class 7B\n\nNo.\tSurname\tFirst name\tHouse\n1\tLovelace\tAda\tRed\n2\tO'Brien\tZoë\tBlue",
            "\"Last name\";\"First name\"\n\"Lovelace\";\"Ada\"\n\"O'Brien\";\"Zoë\"",
            "Surname\tForenames\nLovelace\tAda\nO'Brien\tZoë",
            "Legal Forename\tLegal Surname\nAda\tLovelace\nZoë\tO'Brien",
            "Surname\tChristian name\nLovelace\tAda\nO'Brien\tZoë",
            "first_name,last_name,email\nAda,Lovelace,ada@example.org\nZoë,O'Brien,",
        ] {
            assert_eq!(names_in(text), ["Ada Lovelace", "Zoë O'Brien"], "{text:?}");
        }
    }

    #[test]
    fn a_list_in_one_line_is_split_and_a_stray_quotation_mark_costs_no_name() {
        assert_eq!(names_in("Ada, Bo, Cy"), ["Ada", "Bo", "Cy"]);
        assert_eq!(names_in("1\tAda\tLovelace"), ["Ada Lovelace"]);
        assert_eq!(names_in("\"Ada\nBo\nPupil 3"), ["Ada", "Bo", "Pupil 3"]);
    }
}
