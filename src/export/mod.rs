//! CSV that is safe to open in a spreadsheet.
