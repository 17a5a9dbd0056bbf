//! The hash that names records and tells requests apart.

use std::fmt;
use std::hash::{Hash, Hasher};

use uuid::Uuid;

/// The first 128 bits of a BLAKE3 hash.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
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
        let mut digits = [0; 32];
        Uuid::from_bytes(self.0).simple().encode_lower(&mut digits);
        digits
    }
}

/// A digest is evenly spread already, so a table need hash only half of it.
impl Hash for Digest {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u128::from_le_bytes(self.0) as u64);
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Uuid::from_bytes(self.0).simple().fmt(formatter)
    }
}
