//! A puzzle and its solution as one short string, for storing.
//!
//! The string is `{kind}:{difficulty}:{size}:{solution}:{givens}`. The last two are bits in base64: those of
//! each cell's digit, and one for each cell that is given. A nonogram's clues follow from its solution,
//! and it ends in `:{picture}`, its number in the catalogue.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;

use super::{Cell, Difficulty, Generated, Kind, Picture, nonogram};

/// The text did not come from [`Generated::pack`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a packed puzzle is not valid")]
pub struct NotPacked;

impl Generated {
    /// The puzzle and its solution in under a hundred characters.
    pub fn pack(&self) -> String {
        let (puzzle, width) = (&self.puzzle, bits_per_digit(self.puzzle.kind));
        let digits = self.solution.bytes().map(|digit| digit - b'0');
        let given = puzzle.givens.bytes().map(|cell| u8::from(cell != b'.'));
        let (kind, difficulty) = (puzzle.kind.as_str(), puzzle.difficulty.as_str());
        let picture = self.picture.map_or_else(String::new, |Picture(number)| format!(":{number}"));
        format!("{kind}:{difficulty}:{}:{}:{}{picture}", puzzle.size, encode(digits, width), encode(given, 1))
    }

    /// Reads what [`Self::pack`] wrote.
    ///
    /// # Errors
    ///
    /// If `packed` is anything else.
    pub fn unpack(packed: &str) -> Result<Self, NotPacked> {
        let parts: Vec<&str> = packed.splitn(6, ':').collect();
        let [kind, difficulty, size, digits, given, ref picture @ ..] = parts[..] else {
            return Err(NotPacked);
        };
        let kind = Kind::ALL.into_iter().find(|known| known.as_str() == kind).ok_or(NotPacked)?;
        let difficulty =
            Difficulty::ALL.into_iter().find(|known| known.as_str() == difficulty).ok_or(NotPacked)?;
        let count = usize::from(size.parse::<u8>().map_err(|_| NotPacked)?).pow(2);

        let solution: Vec<Cell> =
            decode(digits, bits_per_digit(kind), count)?.into_iter().map(Some).collect();
        let shown = solution.iter().zip(decode(given, 1, count)?);
        let givens: Vec<Cell> = shown.map(|(cell, given)| cell.filter(|_| given == 1)).collect();
        let mut made = Self::new(kind, difficulty, &givens, &solution);
        if let [number] = picture {
            made.picture = Some(Picture(number.parse().map_err(|_| NotPacked)?));
        }
        if kind == Kind::Nonogram {
            nonogram::add_clues(&mut made.puzzle, &solution);
        }
        Ok(made)
    }
}

/// 1, 2, 4 or 8, so that no digit lies across two bytes.
fn bits_per_digit(kind: Kind) -> usize {
    let highest = *kind.rules().digits().end();
    (highest.ilog2() as usize + 1).next_power_of_two()
}

/// Zeros at the end are left out, so a puzzle without givens spends nothing on them.
fn encode(values: impl Iterator<Item = u8>, width: usize) -> String {
    let mut bytes = Vec::new();
    for (index, value) in values.enumerate().filter(|(_, value)| *value != 0) {
        let bit = index * width;
        bytes.resize(bit / 8 + 1, 0);
        bytes[bit / 8] |= value << (bit % 8);
    }
    BASE64.encode(bytes)
}

fn decode(text: &str, width: usize, count: usize) -> Result<Vec<u8>, NotPacked> {
    let bytes = BASE64.decode(text).map_err(|_| NotPacked)?;
    let value_at =
        |bit: usize| bytes.get(bit / 8).map_or(0, |byte| (byte >> (bit % 8)) & (u8::MAX >> (8 - width)));
    Ok((0..count).map(|index| value_at(index * width)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::generate;

    #[test]
    fn every_sort_of_puzzle_comes_back_as_it_was() {
        for kind in Kind::ALL {
            for difficulty in Difficulty::ALL {
                let made = generate(kind, difficulty, 1);
                assert!(made.pack().len() < 100, "{}", made.pack());
                assert_eq!(Generated::unpack(&made.pack()), Ok(made));
            }
        }
        assert_eq!(Generated::unpack("sudoku:easy:9:{:"), Err(NotPacked));
    }
}
