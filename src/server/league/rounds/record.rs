//! A round's own record: reading it together with the time, and saving a change to it.

use std::collections::HashMap;

use jiff::Timestamp;
use redis::Cmd;
use serde::{Deserialize, Serialize};

use super::{KEYS, LUA, ROUND_ENTRIES, ROUNDS_BY_END, RoundEntry, UNSETTLED_ROUNDS};
use crate::api::rounds::RoundState;
use crate::api::{ErrorCode, Points, PuzzleId, RoundId, UserId};
use crate::puzzle::Generated;
use crate::server::league::calendar::Calendar;
use crate::server::store::{AppResult, IndexEntry, Moment, RecordField, Store, Stored, script};

/// A round as Redis holds it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RoundRecord {
    pub title: String,
    #[serde(with = "jiff::fmt::serde::timestamp::millisecond::required")]
    pub starts: Timestamp,
    #[serde(with = "jiff::fmt::serde::timestamp::millisecond::required")]
    pub ends: Timestamp,
    pub hints: bool,
    /// The points for each place, from the first.
    pub prizes: Vec<Points>,
    /// Packed. Each player gets a variant of each.
    pub puzzles: Vec<String>,
    /// Rises with each change that a host makes.
    pub version: u64,
    /// Whether its standings are final. This is the first step of settling it.
    pub frozen: bool,
    /// Whether its prizes have been granted, which is the second.
    pub settled: bool,
}

impl RoundRecord {
    pub fn state(&self, now: Timestamp) -> RoundState {
        if self.frozen || now >= self.ends {
            RoundState::Closed
        } else if now >= self.starts {
            RoundState::Open
        } else {
            RoundState::Scheduled
        }
    }

    /// When time alone will next change its state.
    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        match self.state(now) {
            RoundState::Scheduled => Some(self.starts),
            RoundState::Open => Some(self.ends),
            RoundState::Closed => None,
        }
    }

    /// Its state for a player to read, such as "Ends at 14:20".
    pub fn describe_state(&self, now: Timestamp, calendar: &Calendar) -> String {
        match self.state(now) {
            RoundState::Scheduled => format!("Starts {}", calendar.describe(self.starts, now)),
            RoundState::Open => format!("Ends {}", calendar.describe(self.ends, now)),
            RoundState::Closed => format!("Ended {}", calendar.describe(self.ends, now)),
        }
    }

    /// Its puzzles, before they are varied.
    pub fn unpack_puzzles(&self) -> anyhow::Result<Vec<Generated>> {
        self.puzzles.iter().map(|packed| Ok(Generated::unpack(packed)?)).collect()
    }
}

#[derive(Serialize)]
struct ReadRound<'a> {
    id: &'a RoundId,
    entrant: Option<&'a UserId>,
}
script!(ReadRound<'_> => Option<(String, Moment, Option<Stored<RoundEntry>>)>, "read.lua", [LUA]);

#[derive(Serialize)]
struct SaveRound<'a> {
    id: &'a RoundId,
    old: &'a str,
    /// Empty to delete the round.
    new: &'a str,
    /// The time, in milliseconds, from which the round is no longer in the state that the change was made for.
    deadline: Option<i64>,
}
script!(SaveRound<'_> => bool, "save.lua", [KEYS]);

/// A round as it was at one moment.
#[derive(Clone)]
pub(crate) struct Round {
    pub id: RoundId,
    pub record: RoundRecord,
    /// That moment, by the league's clock.
    pub now: Timestamp,
    /// The record's JSON as it was read.
    pub(super) stored: String,
}

impl Round {
    pub async fn load(store: &Store, id: &RoundId) -> AppResult<Option<Self>> {
        Ok(Self::read(store, id, None).await?.map(|(round, _)| round))
    }

    /// Reads a round and a player's entry in it. A player who has none is given one.
    pub async fn enter(store: &Store, id: &RoundId, user: &UserId) -> AppResult<Option<(Self, RoundEntry)>> {
        let found = Self::read(store, id, Some(user)).await?;
        Ok(found.and_then(|(round, entry)| Some((round, entry?))))
    }

    async fn read(
        store: &Store,
        id: &RoundId,
        entrant: Option<&UserId>,
    ) -> AppResult<Option<(Self, Option<RoundEntry>)>> {
        let Some((stored, Moment(now), entry)) = store.run(&ReadRound { id, entrant }).await? else {
            return Ok(None);
        };
        let round = Self { id: id.clone(), record: serde_json::from_str(&stored)?, now, stored };
        Ok(Some((round, entry.map(|entry| entry.0))))
    }

    /// Stores a new round, unless there is one with this id already.
    pub async fn create(store: &Store, id: &RoundId, record: &RoundRecord) -> AppResult<()> {
        let new = serde_json::to_string(record)?;
        store.run(&SaveRound { id, old: "", new: &new, deadline: None }).await?;
        Ok(())
    }

    /// Saves the record that `change` returns, or deletes the round if that is `None`. If the round is changed,
    /// starts or ends meanwhile, `change` is asked again. So its checks still hold when its result is saved.
    pub async fn update(
        store: &Store,
        id: &RoundId,
        change: impl Fn(&Self) -> AppResult<Option<RoundRecord>>,
    ) -> AppResult<()> {
        loop {
            let round = Self::load(store, id).await?.ok_or(ErrorCode::NotFound)?;
            let new = match change(&round)? {
                Some(record) if record == round.record => return Ok(()),
                Some(record) => {
                    serde_json::to_string(&RoundRecord { version: record.version + 1, ..record })?
                }
                None => String::new(),
            };
            let deadline = round.record.next_change(round.now).map(Timestamp::as_millisecond);
            if store.run(&SaveRound { id, old: &round.stored, new: &new, deadline }).await? {
                return Ok(());
            }
        }
    }

    /// A player's entry, if they have come to the round.
    pub async fn entry_of(&self, store: &Store, user: &UserId) -> AppResult<Option<RoundEntry>> {
        let entry: Option<Stored<RoundEntry>> =
            store.query(&Cmd::hget(ROUND_ENTRIES.of(&self.id), user.as_str())).await?;
        Ok(entry.map(|entry| entry.0))
    }

    /// Every player's entry, in the order of their arrival.
    pub async fn entries(&self, store: &Store) -> AppResult<Vec<(UserId, RoundEntry)>> {
        let stored: HashMap<UserId, Stored<RoundEntry>> =
            store.query(&Cmd::hgetall(ROUND_ENTRIES.of(&self.id))).await?;
        let mut entries: Vec<_> = stored.into_iter().map(|(user, Stored(entry))| (user, entry)).collect();
        entries.sort_by_key(|(_, entry)| entry.seat);
        Ok(entries)
    }

    pub fn state(&self) -> RoundState {
        self.record.state(self.now)
    }

    /// The milliseconds until it starts or, once it is open, until it ends.
    pub fn left_ms(&self) -> Option<u64> {
        let change = self.record.next_change(self.now)?;
        u64::try_from(change.duration_since(self.now).as_millis()).ok()
    }

    /// The ids of its puzzles, which are numbered from 1.
    pub fn puzzle_ids(&self) -> AppResult<Vec<PuzzleId>> {
        let id_of = |number| Ok(format!("round-{}-{number}", self.id).try_into()?);
        (1..=self.record.puzzles.len()).map(id_of).collect()
    }

    /// The round and the number in a puzzle's id, if it is one that [`Self::puzzle_ids`] could give.
    pub fn of_puzzle(puzzle: &PuzzleId) -> Option<(RoundId, usize)> {
        let (round, number) = puzzle.as_str().strip_prefix("round-")?.rsplit_once('-')?;
        // With leading zeros, one puzzle would have many ids and would pay for each.
        let number = number.parse().ok().filter(|_| !number.starts_with('0'))?;
        Some((round.to_owned().try_into().ok()?, number))
    }
}

pub(super) fn index_by_end(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let record: RoundRecord = serde_json::from_str(field.value)?;
    Ok(vec![IndexEntry::new(ROUNDS_BY_END.name(), field.name, record.ends.as_millisecond())])
}

pub(super) fn index_unsettled(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let record: RoundRecord = serde_json::from_str(field.value)?;
    let entry = IndexEntry::new(UNSETTLED_ROUNDS.name(), field.name, record.ends.as_millisecond());
    Ok(if record.settled { Vec::new() } else { vec![entry] })
}
