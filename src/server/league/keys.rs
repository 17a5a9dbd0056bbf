//! The keys that features share. Each feature declares its own in its folder.
//!
//! A backup reads the features' records first and then these, in this order. So it has the reward of every
//! solved puzzle, the payment of every reward that is gone, and the player of every payment.

use std::collections::HashMap;

use serde::Deserialize;

use super::names;
use crate::server::store::{IndexEntry, Key, RecordField, Role, Shape, keys};

keys! {
    /// A player's refused transactions, by idempotency key.
    REFUSALS = Key::record("refusals:{player}").deleted_with_account();
    /// A player's unclaimed rewards, by id. Once one is paid, its ledger entry takes its place.
    REWARDS = Key::record("rewards:{player}").deleted_with_account();
    /// When each season after the first began, by its number.
    SEASONS = Key::record("seasons");
    /// The players and scores with which each season ended, by its number.
    FINAL_STANDINGS = Key::record("final-standings");
    /// Every movement of points. An entry's id is `0-{sequence}`.
    LEDGER = Key::new("ledger", Role::Record(Shape::Stream));
    /// A player's profile and credentials.
    USER = Key::record("user:{player}");

    /// The ids of a player's unclaimed rewards, by time.
    UNCLAIMED = Key::index("unclaimed:{player}", Shape::SortedSet, &REWARDS, unclaimed).deleted_with_account();
    /// The player of every name that was ever used, by the name's digest.
    NAMES = Key::index("names", Shape::Hash, &USER, name_owner);
    /// `{digest}:{player}` for each way in which one of those names can be read.
    LOOKALIKES = Key::index("lookalikes", Shape::SortedSet, &USER, lookalike);
    /// `{folded name}\0{player}`, for listing players.
    DIRECTORY = Key::index("directory", Shape::SortedSet, &USER, directory_entry);
    /// `{text}\0{player}\0{field}` for the rest of a player's name and display name from each word on.
    SEARCH = Key::index("search", Shape::SortedSet, &USER, search_entries);
    /// The players who are hosts.
    HOSTS = Key::index("hosts", Shape::Hash, &USER, host);
    /// A season's final standings, in the form of a board.
    FINAL_BOARD = Key::index("final-board:{season}", Shape::SortedSet, &FINAL_STANDINGS, final_board);

    /// A player's `balance`, and their `score:{period}`.
    ACCOUNT = Key::new("account:{player}", Role::LedgerIndex);
    /// A sorted set of dates, each with the points that it added to a player's score.
    DAYS = Key::new("days:{player}", Role::LedgerIndex);
    /// The sequence number of the entry that each of a player's causes has made.
    CAUSES = Key::new("causes:{player}", Role::LedgerIndex);
    /// A list of `{second}:{sequence}` for a player's entries, of one kind or of `all`.
    HISTORY = Key::new("history:{player}:{kind}", Role::LedgerIndex);
    /// The ranked players, by their score in one period.
    BOARD = Key::new("board:{period}", Role::LedgerIndex);
    /// The players who are kept off the boards. Deleted accounts are not listed.
    UNRANKED = Key::new("unranked", Role::LedgerIndex);

    /// Where players reach the league, for the links that the command line prints.
    ADDRESS = Key::new("address", Role::Local);
}

fn unclaimed(reward: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    #[derive(Deserialize)]
    struct Dated {
        at: i64,
    }
    let Dated { at } = serde_json::from_str(reward.value)?;
    Ok(vec![IndexEntry::new(UNCLAIMED.of(reward.owner), reward.name, at)])
}

fn final_board(standings: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let scores: HashMap<String, i64> = serde_json::from_str(standings.value)?;
    Ok(scores
        .iter()
        .map(|(user, score)| IndexEntry::new(FINAL_BOARD.of(standings.name), user, score))
        .collect())
}

fn search_entries(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let Some(which) = field.name.strip_prefix(names::SEARCH) else { return Ok(Vec::new()) };
    let starts = [0].into_iter().chain(field.value.match_indices(' ').map(|(space, _)| space + 1));
    let member = |start: usize| format!("{}\0{}\0{which}", &field.value[start..], field.owner);
    Ok(starts.map(|start| IndexEntry::new(SEARCH.name(), member(start), 0)).collect())
}

fn host(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let is_host = (field.name, field.value) == ("host", "true");
    Ok(is_host.then(|| IndexEntry::new(HOSTS.name(), field.owner, "true")).into_iter().collect())
}

fn name_owner(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let digest = field.name.strip_prefix(names::HAD);
    Ok(digest.map(|digest| IndexEntry::new(NAMES.name(), digest, field.owner)).into_iter().collect())
}

fn lookalike(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let member = field.name.strip_prefix(names::READ_AS).map(|digest| format!("{digest}:{}", field.owner));
    Ok(member.map(|member| IndexEntry::new(LOOKALIKES.name(), member, 0)).into_iter().collect())
}

fn directory_entry(field: RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>> {
    let member = (field.name == "folded").then(|| format!("{}\0{}", field.value, field.owner));
    Ok(member.map(|member| IndexEntry::new(DIRECTORY.name(), member, 0)).into_iter().collect())
}
