//! Replaying the ledger in Rust, and comparing the result with the indexes that the scripts have kept.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::pin::pin;

use futures_util::TryStreamExt;

use super::account::{Account, history_names};
use super::entry::LedgerEntry;
use super::snapshot::{self, Figures, Found};
use super::{length, read};
use crate::api::history::EntryKind;
use crate::api::{Points, UserId};
use crate::server::league::boards::{Period, Seasons};
use crate::server::league::keys::{BOARD, USER};
use crate::server::store::{AppResult, KeyNames, Store};

/// What the entries read so far make of one player.
#[derive(Default)]
struct Expected {
    account: Account,
    /// By a hash of the cause, which takes less room than its text.
    causes: HashMap<u64, u64>,
}

#[derive(Default)]
struct Replay {
    sequence: u64,
    players: HashMap<UserId, Expected>,
    hasher: RandomState,
    gifts_in_transit: Points,
    problems: Vec<String>,
}

/// Returns the number of entries, and a sentence for each thing that does not follow from them.
pub(crate) async fn audit(store: &Store, names: &KeyNames) -> AppResult<(u64, Vec<String>)> {
    let mut replay = Replay::default();
    replay.advance(store, length(store).await?).await?;

    let mut users: BTreeSet<UserId> = replay.players.keys().cloned().collect();
    for owner in names.owners(&USER) {
        users.insert(owner.to_owned().try_into()?);
    }
    // The ledger's own periods are asked for too, in case a whole board is missing.
    let scored: BTreeSet<&Period> =
        replay.players.values().flat_map(|own| own.account.scores.keys()).collect();
    let mut periods: BTreeSet<String> = names.owners(&BOARD).map(str::to_owned).collect();
    periods.extend(scored.into_iter().chain([&Period::AllTime]).map(Period::to_string));

    let users = Vec::from_iter(users);
    let mut snapshots = snapshot::take_all(store, &users, &periods);
    while let Some(snapshot) = snapshots.try_next().await? {
        replay.advance(store, snapshot.end).await?;
        for found in snapshot.players {
            match found {
                Ok(found) => replay.compare(&found, &periods),
                Err(unreadable) => replay.problems.push(format!("{unreadable:#}")),
            }
        }
    }
    if replay.gifts_in_transit != Points::ZERO {
        replay.problems.push(format!("gifts sent and received differ by {}", replay.gifts_in_transit));
    }
    Ok((replay.sequence, replay.problems))
}

impl Replay {
    async fn advance(&mut self, store: &Store, end: u64) -> AppResult<()> {
        if end <= self.sequence {
            return Ok(());
        }
        // They are read after the ledger's end, so they include any season that has begun during the check.
        let seasons = Seasons::load(store).await?;
        let mut batches = pin!(read(store, self.sequence + 1..=end));
        while let Some(entries) = batches.try_next().await? {
            entries.iter().for_each(|entry| self.apply(entry, &seasons));
        }
        Ok(())
    }

    fn apply(&mut self, entry: &LedgerEntry, seasons: &Seasons) {
        let (sequence, posting) = (entry.sequence, &entry.posting);
        let causes = &mut self.players.entry(posting.cause_owner().clone()).or_default().causes;
        let is_repeat = causes.insert(self.hasher.hash_one(&posting.cause), sequence).is_some();
        if matches!(posting.kind, EntryKind::GiftSent | EntryKind::GiftReceived) {
            self.gifts_in_transit -= posting.points;
        }
        let account = &mut self.players.entry(posting.user.clone()).or_default().account;
        account.apply(entry, seasons);

        let faults = [
            (sequence != self.sequence + 1, "does not follow the entry before it"),
            (is_repeat, "pays a second time"),
            (entry.balance != account.balance, "states the wrong balance"),
            (account.balance < Points::ZERO, "overdraws its account"),
        ];
        let found = faults.iter().filter(|(found, _)| *found);
        self.problems.extend(found.map(|(_, fault)| format!("entry {sequence} {fault}")));
        self.sequence = sequence;
    }

    fn compare(&mut self, found: &Found, periods: &BTreeSet<String>) {
        let (player, user) = (&found.player, &found.player.id);
        let Expected { account, causes } = self.players.entry(user.clone()).or_default();
        let mut standings = if player.is_ranked() { standings_of(account) } else { Figures::new() };
        standings.retain(|period, _| periods.contains(period));
        let days = account.days.iter().map(|(date, &points)| (date.to_string(), points)).collect();

        let mut faults = differences(&found.account, &account.fields(), account_label);
        faults.extend(differences(&found.standings, &standings, standing_label));
        faults.extend(differences(&found.days, &days, |date| format!("a score on {date} of")));
        if found.is_listed_as_unranked != (!player.deleted && !player.is_ranked()) {
            faults.push("is wrongly on or off the list of unranked players".into());
        }
        for ((name, expected), stored) in history_names().zip(account.histories()).zip(&found.histories) {
            if *stored != expected {
                faults.push(format!("has the wrong history of {name} entries"));
            }
        }
        let sequence_of = |cause: &str| causes.get(&self.hasher.hash_one(cause));
        let all_match = found.causes.iter().all(|(cause, sequence)| sequence_of(cause) == Some(sequence));
        if !all_match || found.causes.len() != causes.len() {
            faults.push("has the wrong list of what has been paid".into());
        }
        let paid = found.unclaimed.iter().filter(|reward| sequence_of(reward).is_some());
        faults.extend(paid.map(|reward| format!("has the paid reward {reward} as unclaimed")));

        let name = if player.deleted { "A deleted account" } else { &player.name };
        self.problems.extend(faults.iter().map(|fault| format!("{name} ({user}) {fault}")));
    }
}

/// A ranked player's score on each board. Everyone has one for all time.
fn standings_of(account: &Account) -> Figures {
    let mut standings = Figures::from([(Period::AllTime.to_string(), Points::ZERO)]);
    standings.extend(account.scores.iter().map(|(period, &score)| (period.to_string(), score)));
    standings
}

fn differences(stored: &Figures, computed: &Figures, label: fn(&str) -> String) -> Vec<String> {
    if stored == computed {
        return Vec::new();
    }
    let names: BTreeSet<&String> = stored.keys().chain(computed.keys()).collect();
    let figure = |figures: &Figures, name: &str| figures.get(name).map_or("none".into(), Points::to_string);
    let differing = names.into_iter().filter(|name| stored.get(*name) != computed.get(*name));
    let describe = |name: &String| {
        format!(
            "has {} {}, but the ledger gives {}",
            label(name),
            figure(stored, name),
            figure(computed, name)
        )
    };
    differing.map(describe).collect()
}

fn account_label(field: &str) -> String {
    if field == Period::AllTime.score_field() { "score".into() } else { field.into() }
}

fn standing_label(period: &str) -> String {
    if period == Period::AllTime.to_string() {
        "all-time standing".into()
    } else {
        format!("{period} standing")
    }
}
