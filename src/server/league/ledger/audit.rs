//! Replaying the ledger in Rust, and comparing the result with the indexes that the scripts have kept.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

use serde::Serialize;
use strum::VariantArray;

use super::entry::LedgerEntry;
use super::{LUA, LedgerReader, length};
use crate::api::history::EntryKind;
use crate::api::{Points, UserId};
use crate::server::league::boards::{Period, Seasons};
use crate::server::league::keys::{BOARD, USER};
use crate::server::store::{AppResult, Key, Store, script};

type Figures = BTreeMap<String, Points>;

#[derive(Serialize)]
struct Snapshot<'a> {
    user: &'a UserId,
    kinds: Vec<&'static str>,
    periods: &'a BTreeSet<String>,
}
script!(Snapshot<'_> => SnapshotReply, "snapshot.lua", [LUA]);

/// The ledger's length, whether the player is ranked, and their name, account, standings, histories, causes
/// and unclaimed rewards.
type SnapshotReply =
    (u64, bool, Option<String>, Figures, Figures, Vec<Vec<String>>, HashMap<String, u64>, Vec<String>);

/// What the entries read so far make of one player.
#[derive(Default)]
struct Expected {
    account: Figures,
    history: Vec<HistoryItem>,
    /// By a hash of the cause, which takes less room than its text.
    causes: HashMap<u64, u64>,
}

struct HistoryItem {
    second: i64,
    sequence: u64,
    kind: EntryKind,
}

#[derive(Default)]
struct Replay {
    reader: LedgerReader,
    sequence: u64,
    players: HashMap<UserId, Expected>,
    hasher: RandomState,
    gifts_in_transit: Points,
    problems: Vec<String>,
}

/// Returns the number of entries, and a sentence for each thing that does not follow from them.
pub(crate) async fn audit(store: &Store) -> AppResult<(u64, Vec<String>)> {
    let mut replay = Replay::default();
    replay.advance(store, length(store).await?).await?;

    let mut users: BTreeSet<UserId> = replay.players.keys().cloned().collect();
    for owner in owners(store, &USER).await? {
        users.insert(owner.try_into()?);
    }
    let periods = owners(store, &BOARD).await?;
    for user in &users {
        replay.compare(store, user, &periods).await?;
    }
    if replay.gifts_in_transit != Points::ZERO {
        replay.problems.push(format!("gifts sent and received differ by {}", replay.gifts_in_transit));
    }
    Ok((replay.sequence, replay.problems))
}

async fn owners(store: &Store, family: &Key) -> AppResult<BTreeSet<String>> {
    let (mut scan, mut owners) = (store.scan(&family.of("*")), BTreeSet::new());
    while let Some(names) = scan.next().await? {
        owners.extend(names.iter().filter_map(|name| family.owner_in(name)).map(str::to_owned));
    }
    Ok(owners)
}

impl Replay {
    async fn advance(&mut self, store: &Store, end: u64) -> AppResult<()> {
        while let Some(entries) = self.reader.next(store, end).await? {
            // They are read after the entries, since a season may begin during the check.
            let seasons = Seasons::load(store).await?;
            entries.into_iter().for_each(|entry| self.apply(entry, &seasons));
        }
        Ok(())
    }

    fn apply(&mut self, entry: LedgerEntry, seasons: &Seasons) {
        let periods = entry.periods(seasons);
        let LedgerEntry { sequence, at, posting, balance } = entry;
        let causes = &mut self.players.entry(posting.cause_owner().clone()).or_default().causes;
        let is_repeat = causes.insert(self.hasher.hash_one(&posting.cause), sequence).is_some();
        if matches!(posting.kind, EntryKind::GiftSent | EntryKind::GiftReceived) {
            self.gifts_in_transit -= posting.points;
        }

        let player = self.players.entry(posting.user.clone()).or_default();
        player.history.push(HistoryItem { second: at.as_second(), sequence, kind: posting.kind });
        let mut scores: Vec<String> = periods.iter().map(Period::score_field).collect();
        if !scores.is_empty() {
            scores.push(format!("day:{}", posting.date));
        }
        for field in scores {
            *player.account.entry(field).or_default() += posting.points;
        }
        let running_balance = player.account.entry("balance".into()).or_default();
        *running_balance += posting.balance_change();

        let faults = [
            (sequence != self.sequence + 1, "does not follow the entry before it"),
            (is_repeat, "pays a second time"),
            (balance != *running_balance, "states the wrong balance"),
            (*running_balance < Points::ZERO, "overdraws its account"),
        ];
        let found = faults.iter().filter(|(found, _)| *found);
        self.problems.extend(found.map(|(_, fault)| format!("entry {sequence} {fault}")));
        self.sequence = sequence;
    }

    async fn compare(&mut self, store: &Store, user: &UserId, boards: &BTreeSet<String>) -> AppResult<()> {
        // The player's own periods are asked for too, in case a whole board is missing.
        let mut periods = boards.clone();
        periods.extend(self.players.entry(user.clone()).or_default().scores().into_keys());
        let filters = || [None].into_iter().chain(EntryKind::VARIANTS.iter().copied().map(Some));
        let kinds = filters().map(|kind| kind.map_or("all", EntryKind::as_str)).collect();
        let (end, is_ranked, name, account, standings, histories, causes, unclaimed) =
            store.run(&Snapshot { user, kinds, periods: &periods }).await?;
        self.advance(store, end).await?;

        let expected = self.players.entry(user.clone()).or_default();
        let mut scores = if is_ranked { expected.scores() } else { Figures::new() };
        scores.retain(|period, _| periods.contains(period));
        let mut faults = differences(&account, &expected.account, account_label);
        faults.extend(differences(&standings, &scores, standing_label));

        for (kind, history) in filters().zip(histories) {
            if history != expected.history(kind) {
                faults.push(format!(
                    "has the wrong history of {} entries",
                    kind.map_or("all", EntryKind::as_str)
                ));
            }
        }
        let sequence_of = |cause: &String| expected.causes.get(&self.hasher.hash_one(cause));
        let all_match = causes.iter().all(|(cause, sequence)| sequence_of(cause) == Some(sequence));
        if !all_match || causes.len() != expected.causes.len() {
            faults.push("has the wrong list of what has been paid".into());
        }
        let paid = unclaimed.iter().filter(|reward| sequence_of(reward).is_some());
        faults.extend(paid.map(|reward| format!("has the paid reward {reward} as unclaimed")));

        let name = name.unwrap_or_else(|| "A deleted account".into());
        self.problems.extend(faults.iter().map(|fault| format!("{name} ({user}) {fault}")));
        Ok(())
    }
}

impl Expected {
    /// The player's score in each period. Everyone has one for all time.
    fn scores(&self) -> Figures {
        let mut scores = Figures::from([(Period::AllTime.to_string(), Points::ZERO)]);
        for (field, &points) in &self.account {
            scores.extend(field.strip_prefix("score:").map(|period| (period.to_owned(), points)));
        }
        scores
    }

    /// The items of one history, with their times lowered as `add_to_history` lowers them.
    fn history(&self, kind: Option<EntryKind>) -> Vec<String> {
        let (mut items, mut earliest) = (Vec::new(), i64::MAX);
        for item in self.history.iter().rev().filter(|item| kind.is_none_or(|kind| kind == item.kind)) {
            earliest = earliest.min(item.second);
            items.push(format!("{earliest}:{}", item.sequence));
        }
        items.reverse();
        items
    }
}

fn differences(stored: &Figures, computed: &Figures, label: fn(&str) -> String) -> Vec<String> {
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
