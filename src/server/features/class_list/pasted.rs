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
/// What stands between cells: commas or semicolons in a CSV file, and tabs from a spreadsheet. The later ones are
/// rarer inside a cell, and so the better evidence.
const SEPARATORS: [u8; 3] = *b",;\t";

type Row = Vec<String>;

pub(super) fn names_in(text: &str) -> Vec<String> {
    let text = text.trim_start_matches('\u{feff}');
    let separator = separator_in(text);
    let rows = rows_in(text, separator);
    let headings =
        rows.iter().take(HEADINGS_WITHIN).enumerate().find_map(|(at, row)| Some((at, name_columns(row)?)));
    let names: Vec<String> = match (headings, &rows[..]) {
        (Some((at, columns)), _) => {
            let name =
                |row: &Row| join(columns.iter().filter_map(|&column| row.get(column)).map(String::as_str));
            rows[at + 1..].iter().map(name).collect()
        }
        // One line with many cells is a list in a sentence: "Ada, Bo, Cy".
        (None, [line]) if line.len() > 2 && separator != b'\t' => {
            line.iter().flat_map(|cell| cell.split(';')).map(|name| join([name.trim()])).collect()
        }
        (None, _) => {
            let name = |row: &Row| {
                let cells = row.iter().map(String::as_str);
                join(cells.filter(|cell| could_be_a_name(cell)).take(2))
            };
            rows.iter().map(name).collect()
        }
    };
    names.into_iter().filter(|name| name.chars().any(char::is_alphanumeric)).collect()
}

/// The separator that the most lines have. One that nowhere stands between two cells is only a stray.
fn separator_in(text: &str) -> u8 {
    let evidence = |separator: u8| {
        let rows = rows_in(text, separator);
        let widest = rows.iter().map(|row| filled_cells(row).count()).max().unwrap_or(0);
        let cuts_a_quotation = |row: &Row| row.iter().any(|cell| cell.matches('"').count() % 2 == 1);
        let lines_with_it = rows.iter().filter(|row| row.len() > 1 && !cuts_a_quotation(row)).count();
        // A single line has no other lines to go by, so a separator that it repeats comes first.
        let is_repeated = rows.len() == 1 && widest > 2;
        (widest > 1).then_some((lines_with_it, is_repeated))
    };
    let present = SEPARATORS.into_iter().filter(|separator| text.as_bytes().contains(separator));
    let candidates = present.filter_map(|separator| Some((separator, evidence(separator)?)));
    // Of several equal ones, this takes the last.
    candidates.max_by_key(|&(_, evidence)| evidence).map_or(b',', |(separator, _)| separator)
}

/// The rows that are not blank.
fn rows_in(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    // Each line is read by itself, so that a stray quotation mark cannot swallow those below it.
    let lines = text
        .split(['\n', '\r'])
        .filter_map(|line| reader.from_reader(line.as_bytes()).into_records().next()?.ok());
    let without_strays = |cell: &str| cell.trim_matches(is_gap).to_owned();
    let rows = lines.map(|record| record.iter().map(without_strays).collect::<Row>());
    rows.filter(|row| filled_cells(row).next().is_some()).collect()
}

fn filled_cells(row: &Row) -> impl Iterator<Item = &String> {
    row.iter().filter(|cell| !cell.is_empty())
}

/// No name has a semicolon, so a stray one counts as white space.
fn is_gap(character: char) -> bool {
    character.is_whitespace() || character == ';'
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

fn join<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    let words = cells.into_iter().flat_map(|cell| without_numbering(cell).split(is_gap));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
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
    fn a_stray_tab_or_semicolon_is_not_taken_for_the_separator() {
        for text in [
            "First name,Last name\nAda,Lovelace\t\nZoë,O'Brien",
            "First name,Last name;\nAda,Lovelace;\nZoë,O'Brien;",
            "Name,Notes\nAda Lovelace,front row; glasses\nZoë O'Brien,",
            "Ada,\tLovelace\nZoë,O'Brien",
            "Ada,Lovelace\t\nZoë,O'Brien\t",
            "Ada,Lovelace,\"a;b\"\nZoë,O'Brien,\"c;d\"",
            "Ada;Lovelace\t\nZoë;O'Brien",
            "Ada Lovelace;\nZoë O'Brien;",
            "Ada\tLovelace\t1 High St, Leeds, UK\nZoë\tO'Brien\t2 Low St, York, UK",
        ] {
            assert_eq!(names_in(text), ["Ada Lovelace", "Zoë O'Brien"], "{text:?}");
        }
        for text in ["Ada, Bo, Cy, Dee\t", "Ada,\tBo, Cy, Dee", "Ada, Bo; Cy, Dee;", "Ada; Bo; Cy; Dee"] {
            assert_eq!(names_in(text), ["Ada", "Bo", "Cy", "Dee"], "{text:?}");
        }
    }

    #[test]
    fn a_list_in_one_line_is_split_and_a_stray_quotation_mark_costs_no_name() {
        assert_eq!(names_in("Ada, Bo, Cy"), ["Ada", "Bo", "Cy"]);
        assert_eq!(names_in("1\tAda\tLovelace"), ["Ada Lovelace"]);
        assert_eq!(names_in("\"Ada\nBo\nPupil 3"), ["Ada", "Bo", "Pupil 3"]);
    }
}
