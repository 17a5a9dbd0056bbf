//! How much of a file of Redis commands is well formed.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

/// More than Redis writes at once. What follows a fault is not read any further than this.
const MAX_TAIL_BYTES: u64 = 16 << 20;
/// Room for `*` or `$`, a number and the line's end.
const MAX_HEADER_BYTES: u64 = 24;

#[derive(Debug, PartialEq)]
pub(super) struct Scan {
    /// The length of the leading commands that are whole, and not in an unfinished transaction.
    pub whole: u64,
    pub rest: Rest,
}

/// What follows the whole commands.
#[derive(Debug, PartialEq)]
pub(super) enum Rest {
    Nothing,
    /// The beginning of a write, or zeros, or both: what a crash or a power cut leaves.
    TornWrite,
    /// Other bytes, with no command among them.
    Noise,
    /// A fault with commands after it.
    MoreCommands,
}

enum Step {
    Command { name: Vec<u8> },
    EndOfFile,
    Malformed,
}

pub(super) fn scan(file: impl Read + Seek) -> io::Result<Scan> {
    let mut reader = Counting { input: BufReader::with_capacity(1 << 16, file), position: 0 };
    let (mut whole, mut last_start, mut in_transaction) = (0, 0, false);
    while let Step::Command { name } = reader.command()? {
        if name.eq_ignore_ascii_case(b"MULTI") {
            in_transaction = true;
        } else if name.eq_ignore_ascii_case(b"EXEC") {
            in_transaction = false;
        }
        last_start = reader.position;
        if !in_transaction {
            whole = reader.position;
        }
    }

    let mut tail = vec![];
    reader.input.seek(SeekFrom::Start(last_start))?;
    reader.input.take(MAX_TAIL_BYTES).read_to_end(&mut tail)?;
    let rest = if tail.is_empty() && !in_transaction { Rest::Nothing } else { classify(&tail)? };
    Ok(Scan { whole, rest })
}

/// `tail` starts with the first command that is not whole.
fn classify(tail: &[u8]) -> io::Result<Rest> {
    let mut later_stars = (1..tail.len()).filter(|&index| tail[index] == b'*');
    if tail.len() as u64 == MAX_TAIL_BYTES || later_stars.any(|index| starts_command(&tail[index..])) {
        return Ok(Rest::MoreCommands);
    }
    let before_zeros = tail.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok(match (Counting { input: &tail[..before_zeros], position: 0 }).command()? {
        Step::EndOfFile => Rest::TornWrite,
        Step::Command { .. } | Step::Malformed => Rest::Noise,
    })
}

/// Whether `bytes`, which start with a star, go on like `*3\r\n$`.
fn starts_command(bytes: &[u8]) -> bool {
    let digits = bytes[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && bytes[1 + digits..].starts_with(b"\r\n$")
}

/// Reads commands, and counts their bytes.
struct Counting<R> {
    input: R,
    position: u64,
}

impl<R: BufRead> Counting<R> {
    /// Reads `*N\r\n`, and then N arguments of the form `$LENGTH\r\nBYTES\r\n`.
    fn command(&mut self) -> io::Result<Step> {
        let Some(arguments @ 1..) = self.header(b'*')? else { return self.fault() };
        let mut name = vec![];
        for index in 0..arguments {
            let Some(length) = self.header(b'$')? else { return self.fault() };
            let mut argument = (&mut self.input).take(length);
            if index == 0 {
                self.position += (&mut argument).take(MAX_HEADER_BYTES).read_to_end(&mut name)? as u64;
            }
            self.position += io::copy(&mut argument, &mut io::sink())?;
            if self.line()? != b"\r\n" {
                return self.fault();
            }
        }
        Ok(Step::Command { name })
    }

    fn header(&mut self, mark: u8) -> io::Result<Option<u64>> {
        let line = self.line()?;
        let digits = line.strip_prefix(&[mark]).and_then(|rest| rest.strip_suffix(b"\r\n"));
        Ok(digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()))
    }

    fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = vec![];
        self.position += (&mut self.input).take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? as u64;
        Ok(line)
    }

    fn fault(&mut self) -> io::Result<Step> {
        Ok(if self.input.fill_buf()?.is_empty() { Step::EndOfFile } else { Step::Malformed })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    const SET: &str = "*3\r\n$3\r\nSET\r\n$1\r\na\r\n$4\r\n*\r\n$\r\n";
    const MULTI: &str = "*1\r\n$5\r\nMULTI\r\n";
    const EXEC: &str = "*1\r\n$4\r\nEXEC\r\n";

    fn scanned(text: &str) -> (usize, Rest) {
        let Scan { whole, rest } = scan(Cursor::new(text)).unwrap();
        (whole as usize, rest)
    }

    #[test]
    fn a_write_that_is_torn_at_any_byte_leaves_the_commands_before_it() {
        let transaction = [MULTI, SET, SET, EXEC].concat();
        assert_eq!(scanned(&[SET, &transaction].concat()), (SET.len() + transaction.len(), Rest::Nothing));
        for length in 1..transaction.len() {
            for zeros in [0, 1, 4096] {
                let log = [SET, &transaction[..length], &"\0".repeat(zeros)].concat();
                assert_eq!(scanned(&log), (SET.len(), Rest::TornWrite), "{length} bytes and {zeros} zeros");
            }
        }
    }

    #[test]
    fn a_fault_before_other_commands_is_no_torn_write() {
        for fault in ["\0\0\0", "*3\r\n$3\r\nSE\0\0\0", "*1\r\n$999999\r\nPING\r\n"] {
            assert_eq!(scanned(&[SET, fault, SET].concat()), (SET.len(), Rest::MoreCommands), "{fault:?}");
        }
        assert_eq!(scanned(&[SET, "some other\r\nfile's text"].concat()), (SET.len(), Rest::Noise));
    }
}
