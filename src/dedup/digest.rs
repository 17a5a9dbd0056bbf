//! The hash that names records and tells requests apart.

use std::fmt;

/// The first 128 bits of a BLAKE3 hash.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Digest(pub [u8; 16]);

impl Digest {
    /// Hashes `fields` and `last` so that no two lists run together into the same bytes.
    pub fn of(fields: &[&[u8]], last: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for field in fields {
            hasher.update(&(field.len() as u32).to_le_bytes()).update(field);
        }
        let hash = hasher.update(last).finalize();
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }

    pub fn hex(self) -> [u8; 32] {
        let digits =
            self.0.map(|byte| [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
        std::array::from_fn(|index| digits[index / 2][index % 2])
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hex().escape_ascii().fmt(formatter)
    }
}
