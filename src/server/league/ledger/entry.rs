//! A movement of points, before and after it is in the ledger.

use anyhow::Context;
use jiff::Timestamp;
use jiff::civil::Date;
use redis::{FromRedisValue, ParsingError, Value};
use serde::{Deserialize, Serialize};

use super::reason::Reason;
use crate::api::history::EntryKind;
use crate::api::host::Corrected;
use crate::api::rewards::Paid;
use crate::api::{Points, Receipt, ReceiptId, UserId};
use crate::server::league::boards::{Period, Seasons};

/// One movement of one player's points.
#[derive(Debug, Clone)]
pub(crate) struct Posting {
    pub id: ReceiptId,
    pub user: UserId,
    pub kind: EntryKind,
    pub points: Points,
    /// Its league date, which a later change of time zone leaves alone.
    pub date: Date,
    /// What it pays for. Each cause moves a player's points at most once.
    pub cause: String,
    pub reason: Reason,
    /// The digest of the request, where the cause is an idempotency key. Otherwise it is empty.
    pub request: String,
}

/// A [`Posting`] as the Lua function `post` takes it, with what the rules make of it.
#[derive(Serialize)]
pub(crate) struct Draft {
    id: ReceiptId,
    user: UserId,
    kind: EntryKind,
    points: Points,
    date: Date,
    cause: String,
    reason: Option<Reason>,
    request: String,
    cause_owner: UserId,
    balance_change: Points,
    periods: Vec<Period>,
    #[serde(skip_serializing_if = "Option::is_none")]
    backdated_to: Option<Date>,
}

impl Posting {
    pub fn new(
        user: &UserId,
        kind: EntryKind,
        points: Points,
        date: Date,
        cause: String,
        reason: Reason,
    ) -> Self {
        let (id, user) = (ReceiptId::random(), user.clone());
        Self { id, user, kind, points, date, cause, reason, request: String::new() }
    }

    pub fn balance_change(&self) -> Points {
        match self.reason {
            Reason::Correction { changes: Corrected::Score, .. } => Points::ZERO,
            _ => self.points,
        }
    }

    /// The periods of the calendar for whose scores it counts.
    fn periods(&self) -> Vec<Period> {
        let changes_score = match &self.reason {
            Reason::Correction { changes, .. } => *changes != Corrected::Balance,
            _ => matches!(self.kind, EntryKind::Reward | EntryKind::DailyBonus),
        };
        if changes_score { Period::containing(self.date) } else { Vec::new() }
    }

    /// The date, if a host chose it. Any other posting is of the day on which it is made.
    fn backdated_to(&self) -> Option<Date> {
        matches!(self.reason, Reason::Correction { backdated: true, .. }).then_some(self.date)
    }

    /// Whose cause it is. A host's key makes one correction, whichever player that is for.
    pub fn cause_owner(&self) -> &UserId {
        match &self.reason {
            Reason::Correction { host, .. } => host,
            _ => &self.user,
        }
    }

    pub fn draft(self) -> Draft {
        let (cause_owner, periods) = (self.cause_owner().clone(), self.periods());
        let (balance_change, backdated_to) = (self.balance_change(), self.backdated_to());
        let Self { id, user, kind, points, date, cause, reason, request } = self;
        Draft {
            id,
            user,
            kind,
            points,
            date,
            cause,
            reason: Some(reason),
            request,
            cause_owner,
            balance_change,
            periods,
            backdated_to,
        }
    }
}

impl Draft {
    /// The payment of a reward. Its script fills in the points and the reason, which saves a round trip.
    pub fn for_reward(user: &UserId, date: Date, cause: String) -> Self {
        Self {
            id: ReceiptId::random(),
            user: user.clone(),
            kind: EntryKind::Reward,
            points: Points::ZERO,
            date,
            cause,
            reason: None,
            request: String::new(),
            cause_owner: user.clone(),
            balance_change: Points::ZERO,
            periods: Period::containing(date),
            backdated_to: None,
        }
    }
}

/// A [`Posting`] in the ledger.
#[derive(Debug, Clone)]
pub(crate) struct LedgerEntry {
    /// Its place in the ledger, from 1. This gives the order, since a clock can be set back.
    pub sequence: u64,
    pub at: Timestamp,
    pub posting: Posting,
    /// The player's balance after it.
    pub balance: Points,
}

impl LedgerEntry {
    pub fn paid(self) -> Paid {
        let receipt = Receipt { id: self.posting.id.to_string(), sequence: self.sequence };
        Paid { receipt, points: self.posting.points, balance: self.balance }
    }

    /// Every period for whose score it counts, its season included.
    pub fn periods(&self, seasons: &Seasons) -> Vec<Period> {
        let mut periods = self.posting.periods();
        if !periods.is_empty() {
            periods.extend(seasons.of_entry(self.sequence, self.posting.backdated_to()));
        }
        periods
    }

    /// Reads an entry from its id in the stream and the value of its one field.
    pub fn parse(stream_id: &str, stored: &str) -> anyhow::Result<Self> {
        let StoredEntry { id, user, kind, points, date, cause, reason, request, at, balance } =
            serde_json::from_str(stored)?;
        Ok(Self {
            sequence: stream_id.strip_prefix("0-").context("its id is no sequence number")?.parse()?,
            posting: Posting { id, user, kind, points, date, cause, reason, request },
            at: Timestamp::from_millisecond(at)?,
            balance,
        })
    }
}

/// An entry as `post` writes it: a JSON array with these values in this order. With a field of the stream for
/// each, reading the ledger would take three times as long.
#[derive(Deserialize)]
struct StoredEntry {
    id: ReceiptId,
    user: UserId,
    kind: EntryKind,
    points: Points,
    date: Date,
    cause: String,
    reason: Reason,
    request: String,
    /// In milliseconds.
    at: i64,
    balance: Points,
}

impl FromRedisValue for LedgerEntry {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        let (id, fields): (String, Vec<String>) = redis::from_redis_value(value)?;
        let stored = fields.last().map_or("", String::as_str);
        Ok(Self::parse(&id, stored).map_err(|error| format!("ledger entry {id}: {error}"))?)
    }
}
