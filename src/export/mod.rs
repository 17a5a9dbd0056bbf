//! CSV that a spreadsheet opens correctly and never runs.
//!
//! ```
//! use solveonce::export::Csv;
//!
//! let mut csv = Csv::new();
//! csv.row(["name".into(), "points".into()]);
//! csv.row(["=1+1".into(), (-42).into()]);
//! assert_eq!(csv.take(), "\u{feff}name,points\r\n'=1+1,-42\r\n".as_bytes());
//! ```

use std::mem;

/// The mark by which Excel knows that a file is UTF-8.
pub const UTF8_BOM: &str = "\u{feff}";

/// The `Content-Type` of a CSV file.
pub const MEDIA_TYPE: &str = "text/csv; charset=utf-8";

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Where a new cell begins if a spreadsheet does not split on commas, as in much of Europe. Quoting
/// is no protection then, because a quote counts only at the start of a cell.
const OTHER_SEPARATORS: [char; 4] = [';', '\t', '\r', '\n'];

/// One field. Make it with `.into()` from text, a number, or an `Option` of either.
///
/// Text that a spreadsheet would take for a formula gets a leading apostrophe, and so does any part of
/// it that would become one where the spreadsheet splits on semicolons or tabs. A number never does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cell(String);

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        let mut safe = String::with_capacity(text.len());
        for (index, part) in text.split_inclusive(OTHER_SEPARATORS).enumerate() {
            let starts_with_control = index == 0 && part.starts_with(['\t', '\r', '\n']);
            if starts_with_control || is_formula(part) {
                safe.push('\'');
            }
            safe.push_str(part);
        }
        Self(safe)
    }
}

/// A spreadsheet may drop spaces and quotes before it looks at a field.
fn is_formula(text: &str) -> bool {
    let is_dropped = |character: char| character.is_whitespace() || character == '"';
    text.trim_start_matches(is_dropped).starts_with(FORMULA_STARTS)
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self(number.to_string()) } else { number.to_string().into() }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

macro_rules! integer_cells {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Cell {
            fn from(number: $integer) -> Self {
                Self(number.to_string())
            }
        }
    )*};
}
integer_cells!(i32, i64, u32, u64, usize);

/// Writes RFC 4180 rows, ended by CRLF, to be taken whole or chunk by chunk.
// Not the `csv` crate: its writer brings a float parser along, which is 14 KB of the wasm as sent.
#[derive(Debug)]
pub struct Csv(String);

impl Csv {
    /// Starts a file with the [`UTF8_BOM`].
    pub fn new() -> Self {
        Self(UTF8_BOM.into())
    }

    /// Starts a file with no mark, for programs that would read it as text.
    pub fn without_bom() -> Self {
        Self(String::new())
    }

    /// Adds a row. The header is a row like any other.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let start = self.0.len();
        for (column, Cell(text)) in cells.into_iter().enumerate() {
            if column > 0 {
                self.0.push(',');
            }
            if text.contains([',', '"', '\r', '\n']) {
                self.0.extend(["\"", &text.replace('"', "\"\""), "\""]);
            } else {
                self.0.push_str(&text);
            }
        }
        // Readers skip an empty line, so a row of one empty field needs quotes.
        if self.0.len() == start {
            self.0.push_str("\"\"");
        }
        self.0.push_str("\r\n");
    }

    /// Returns what was written since the last call. The chunks, joined, are the file.
    pub fn take(&mut self) -> Vec<u8> {
        mem::take(&mut self.0).into_bytes()
    }
}

impl Default for Csv {
    fn default() -> Self {
        Self::new()
    }
}
