//! The ledger and the rewards, whose sentences become facts.

use std::collections::HashMap;

use anyhow::{Context, bail};
use redis::Cmd;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::REWARDS;
use crate::server::store::Store;
use crate::server::store::backup::{Line, Loader};
use crate::server::store::key::{Key, Shape};
use crate::server::store::scan::StreamEntry;

/// The ledger's key in both formats, as a backup names it.
pub(crate) const LEDGER_NAME: &str = "ledger";
pub(super) static LEDGER: Key = Key::record(LEDGER_NAME);
const NEW_LEDGER_NAME: &str = "converted-ledger";

#[derive(Deserialize)]
struct OldPosting {
    id: String,
    user: String,
    kind: String,
    points: i64,
    date: String,
    cause: String,
    #[serde(default)]
    note: String,
    other: Option<String>,
    request: Option<String>,
}

/// Turns the entries of format 1, from the first on, into those of format 2.
#[derive(Default)]
pub(crate) struct EntryConverter {
    sequence: u64,
    balances: HashMap<String, i64>,
}

impl EntryConverter {
    pub fn convert(&mut self, at: u64, posting: &RawValue) -> anyhow::Result<StreamEntry> {
        let old: OldPosting = serde_json::from_str(posting.get())?;
        let reason = match old.kind.as_str() {
            "reward" => solve_in(&old.note)?,
            "daily_bonus" => json!({ "bonus": old.note }),
            "gift_sent" | "gift_received" => json!({ "gift": old.other }),
            "correction" => json!({ "correction": { "host": old.other, "text": old.note } }),
            other => bail!("a ledger entry has the unknown kind {other:?}"),
        };
        self.sequence += 1;
        let balance = self.balances.entry(old.user.clone()).or_default();
        *balance += old.points;

        let request = old.request.unwrap_or_default();
        let entry =
            (old.id, old.user, old.kind, old.points, old.date, old.cause, reason, request, at, balance);
        Ok((format!("0-{}", self.sequence), vec!["entry".to_owned(), serde_json::to_string(&entry)?]))
    }
}

/// The facts in a note such as "Daily Sudoku, 2 hints, streak +10%".
fn solve_in(note: &str) -> anyhow::Result<Value> {
    let unreadable = || format!("a reward has the unknown note {note:?}");
    let lowercase = note.to_lowercase();
    let mut parts = lowercase.split(", ");
    let (level, kind) = parts.next().and_then(|title| title.split_once(' ')).with_context(unreadable)?;

    let mut solve = json!({ "kind": kind });
    if level != "daily" {
        solve["difficulty"] = level.into();
    }
    for part in parts {
        let digits = part.trim_matches(|c: char| !c.is_ascii_digit());
        let name = if part.starts_with("streak") { "streak_percent" } else { "hints" };
        solve[name] = digits.parse::<u32>().with_context(unreadable)?.into();
    }
    Ok(json!({ "solve": solve }))
}

/// The time and the posting of an entry in Redis.
fn parse((id, fields): StreamEntry) -> anyhow::Result<(u64, Box<RawValue>)> {
    let unreadable = || format!("ledger entry {id} is not valid");
    let (at, _) = id.split_once('-').with_context(unreadable)?;
    let posting = fields.into_iter().nth(1).with_context(unreadable)?;
    Ok((at.parse()?, RawValue::from_string(posting).with_context(unreadable)?))
}

pub(super) fn backup_line(entry: StreamEntry) -> anyhow::Result<Line> {
    let (at, posting) = parse(entry)?;
    Ok(Line::Entry { at, posting })
}

/// Writes the new ledger beside the old one, and then puts it in its place in one step.
pub(super) async fn convert(store: &Store) -> anyhow::Result<()> {
    let first: Vec<StreamEntry> = store.query(&Cmd::xrange_count(LEDGER.name(), "-", "+", 1)).await?;
    let is_converted = first.first().is_none_or(|(id, _)| id == "0-1");
    if is_converted {
        return Ok(());
    }
    let new_ledger = Key::record(NEW_LEDGER_NAME).name();
    store.query::<()>(&Cmd::unlink(&new_ledger)).await?;

    let (mut converter, mut loader) = (EntryConverter::default(), Loader::new(store));
    let mut old_ledger = store.read_stream(&LEDGER).await?;
    while let Some(entries) = old_ledger.next().await? {
        for entry in entries {
            let (at, posting) = parse(entry)?;
            loader.append(NEW_LEDGER_NAME, vec![converter.convert(at, &posting)?]).await?;
        }
    }
    loader.finish().await?;
    Ok(store.query(&Cmd::rename(new_ledger, LEDGER.name())).await?)
}

pub(super) async fn convert_rewards(store: &Store) -> anyhow::Result<()> {
    let mut rewards = store.walk(&REWARDS, Shape::Hash);
    while let Some(pieces) = rewards.next().await? {
        let mut pipeline = redis::pipe();
        for (key, fields) in pieces {
            for (id, reward) in fields {
                let old: Value = serde_json::from_str(&reward)?;
                // A reward that has been converted has no note.
                if let Some(note) = old["note"].as_str() {
                    let new = json!({ "points": old["points"], "at": old["at"], "reason": solve_in(note)? });
                    pipeline.hset(&key, id, new.to_string());
                }
            }
        }
        store.batch::<()>(&pipeline).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_a_note_becomes_a_fact() {
        let solve = |note| solve_in(note).unwrap()["solve"].take();
        assert_eq!(
            solve("Easy Binary, 1 hint"),
            json!({ "kind": "binary", "difficulty": "easy", "hints": 1 })
        );
        assert_eq!(
            solve("Daily Sudoku, 12 hints, streak +25%"),
            json!({ "kind": "sudoku", "hints": 12, "streak_percent": 25 })
        );
    }
}
