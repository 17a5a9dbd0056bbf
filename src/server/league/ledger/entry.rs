//! A movement of points, before and after it is in the ledger.

use std::str::FromStr;

use anyhow::{Context, anyhow, ensure};
use jiff::Timestamp;
use jiff::civil::Date;
use redis::{FromRedisValue, ParsingError, Value};
use serde::Serialize;

use super::reason::Reason;
use crate::api::history::EntryKind;
use crate::api::host::Corrected;
use crate::api::rewards::Paid;
use crate::api::{Points, Receipt, ReceiptId, UserId};
use crate::server::league::boards::{Period, Seasons};
use crate::server::store::AppResult;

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
    /// As JSON.
    reason: String,
    request: String,
    cause_owner: UserId,
    balance_change: Points,
    pub(super) periods: Vec<Period>,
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

    pub fn draft(self) -> AppResult<Draft> {
        let (cause_owner, periods) = (self.cause_owner().clone(), self.periods());
        let (balance_change, backdated_to) = (self.balance_change(), self.backdated_to());
        let Self { id, user, kind, points, date, cause, reason, request } = self;
        let reason = serde_json::to_string(&reason)?;
        Ok(Draft {
            id,
            user,
            kind,
            points,
            date,
            cause,
            reason,
            request,
            cause_owner,
            balance_change,
            periods,
            backdated_to,
        })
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
            reason: String::new(),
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

    fn parse(stream_id: &str, fields: Vec<String>) -> anyhow::Result<Self> {
        let mut fields = OrderedFields(fields.into_iter());
        let posting = Posting {
            id: fields.text("id")?.try_into()?,
            user: fields.text("user")?.try_into()?,
            kind: fields.parse("kind")?,
            points: fields.parse("points")?,
            date: fields.parse("date")?,
            cause: fields.text("cause")?,
            reason: serde_json::from_str(&fields.text("reason")?)?,
            request: fields.text("request")?,
        };
        Ok(Self {
            sequence: stream_id.strip_prefix("0-").context("its id is no sequence number")?.parse()?,
            posting,
            at: Timestamp::from_millisecond(fields.parse("at")?)?,
            balance: fields.parse("balance")?,
        })
    }
}

/// An entry's field names and values, in the order in which `post` writes them.
struct OrderedFields(std::vec::IntoIter<String>);

impl OrderedFields {
    fn text(&mut self, name: &str) -> anyhow::Result<String> {
        ensure!(self.0.next().is_some_and(|found| found == name), "`{name}` is missing");
        self.0.next().with_context(|| format!("`{name}` has no value"))
    }

    fn parse<T: FromStr>(&mut self, name: &str) -> anyhow::Result<T> {
        self.text(name)?.parse().map_err(|_| anyhow!("`{name}` is not valid"))
    }
}

impl FromRedisValue for LedgerEntry {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        let (id, fields): (String, Vec<String>) = redis::from_redis_value(value)?;
        Ok(Self::parse(&id, fields).map_err(|error| format!("ledger entry {id}: {error}"))?)
    }
}
