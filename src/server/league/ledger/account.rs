//! What the ledger makes of one player. The scripts keep this in Redis as they go; a restore writes it anew
//! from here, and `check` compares the two.

use std::collections::BTreeMap;

use jiff::civil::Date;
use strum::VariantArray;

use super::entry::LedgerEntry;
use crate::api::Points;
use crate::api::history::EntryKind;
use crate::server::league::boards::{Period, Seasons};

#[derive(Default)]
pub(super) struct Account {
    pub balance: Points,
    pub scores: BTreeMap<Period, Points>,
    /// What each day has added to the score.
    pub days: BTreeMap<Date, Points>,
    history: Vec<HistoryItem>,
}

struct HistoryItem {
    second: i64,
    sequence: u64,
    kind: EntryKind,
}

impl Account {
    /// Takes in the player's next entry.
    pub fn apply(&mut self, entry: &LedgerEntry, seasons: &Seasons) {
        let (posting, periods) = (&entry.posting, entry.periods(seasons));
        self.balance += posting.balance_change();
        if !periods.is_empty() {
            *self.days.entry(posting.date).or_default() += posting.points;
        }
        for period in periods {
            *self.scores.entry(period).or_default() += posting.points;
        }
        let second = entry.at.as_second();
        self.history.push(HistoryItem { second, sequence: entry.sequence, kind: posting.kind });
    }

    /// The fields of the player's `ACCOUNT`, which has none before their first entry.
    pub fn fields(&self) -> BTreeMap<String, Points> {
        let balance = (!self.history.is_empty()).then(|| ("balance".to_owned(), self.balance));
        self.scores.iter().map(|(period, &score)| (period.score_field(), score)).chain(balance).collect()
    }

    /// The items of each `HISTORY`, in the order of [`history_names`].
    pub fn histories(&self) -> impl Iterator<Item = Vec<String>> {
        history_filters().map(|kind| self.history(kind))
    }

    /// The times are lowered as `add_to_history` lowers them.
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

/// A player has a history of all their entries, and one of each kind.
pub(super) fn history_names() -> impl Iterator<Item = &'static str> {
    history_filters().map(|kind| kind.map_or("all", EntryKind::as_str))
}

fn history_filters() -> impl Iterator<Item = Option<EntryKind>> {
    [None].into_iter().chain(EntryKind::VARIANTS.iter().copied().map(Some))
}
