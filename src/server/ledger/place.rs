//! Where an entry is in the ledger.

use jiff::Timestamp;

/// An entry's time and sequence number. Neither ever falls, so both give the same order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub millisecond: u64,
    pub sequence: u64,
}

impl Place {
    /// The place before every entry made at `time` or later.
    pub fn before(time: Timestamp) -> Self {
        // Clamped to the width of `sortable`.
        Self { millisecond: time.as_millisecond().clamp(0, 9_999_999_999_999).unsigned_abs(), sequence: 0 }
    }

    /// Reads either of the two forms below.
    pub fn parse(text: &str) -> Option<Self> {
        let (millisecond, sequence) = text.split_once('-')?;
        Some(Self { millisecond: millisecond.parse().ok()?, sequence: sequence.parse().ok()? })
    }

    pub fn stream_id(self) -> String {
        format!("{}-{}", self.millisecond, self.sequence)
    }

    /// Padded so that text order is ledger order, as in the history indexes.
    pub fn sortable(self) -> String {
        format!("{:013}-{:012}", self.millisecond, self.sequence)
    }

    pub fn time(self) -> Timestamp {
        Timestamp::from_millisecond(self.millisecond.cast_signed()).unwrap_or_default()
    }
}
