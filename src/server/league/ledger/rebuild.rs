//! Rebuilding the indexes that follow from the ledger.

use std::collections::{HashMap, HashSet};
use std::pin::pin;

use futures_util::TryStreamExt;
use redis::Cmd;
use serde::Serialize;

use super::account::{Account, history_names};
use super::{length, read};
use crate::api::UserId;
use crate::api::history::EntryKind;
use crate::server::league::boards::{self, Seasons};
use crate::server::league::keys::{ACCOUNT, CAUSES, DAYS, HISTORY, REWARDS, USER};
use crate::server::store::{AppResult, BulkWriter, KeyNames, Store, script};

const PLAYERS_PER_SCRIPT: usize = 200;

#[derive(Serialize)]
struct UpdateBoards<'a> {
    users: &'a [&'a str],
}
script!(UpdateBoards<'_> => (), "update_boards.lua", [boards::LUA]);

/// What the ledger adds up to for each player.
pub(crate) struct Accounts(HashMap<UserId, Account>);

/// The first step, which notes each entry's cause as paid and removes the rewards that have been.
/// The indexes must have been deleted first, and the league must be closed.
pub(crate) async fn rebuild_causes(store: &Store, names: &KeyNames) -> AppResult<Accounts> {
    let mut writer = BulkWriter::new(&store.with_own_connection());
    let seasons = Seasons::load(store).await?;
    let with_rewards: HashSet<&str> = names.owners(&REWARDS).collect();
    let mut accounts = HashMap::<UserId, Account>::new();
    let mut batches = pin!(read(store, 1..=length(store).await?));
    while let Some(entries) = batches.try_next().await? {
        for entry in entries {
            let posting = &entry.posting;
            accounts.entry(posting.user.clone()).or_default().apply(&entry, &seasons);
            writer.merge("HSET", CAUSES.of(posting.cause_owner()), (&posting.cause, entry.sequence)).await?;
            // A backup has both the reward and its payment if the claim came while it was taken.
            if posting.kind == EntryKind::Reward && with_rewards.contains(posting.user.as_str()) {
                writer.merge("HDEL", REWARDS.of(&posting.user), &posting.cause).await?;
            }
        }
    }
    writer.finish().await?;
    Ok(Accounts(accounts))
}

/// The second step. It reads no index of a record, so those can be rebuilt meanwhile.
pub(crate) async fn rebuild_accounts(store: &Store, names: &KeyNames, accounts: Accounts) -> AppResult<()> {
    let mut writer = BulkWriter::new(store);
    for (user, account) in accounts.0 {
        write_account(&mut writer, &user, &account).await?;
    }
    writer.finish().await?;

    // A player with no points is on the all-time board too.
    let users = Vec::from_iter(names.owners(&USER));
    for users in users.chunks(PLAYERS_PER_SCRIPT) {
        store.run(&UpdateBoards { users }).await?;
    }
    Ok(())
}

async fn write_account(writer: &mut BulkWriter, user: &UserId, account: &Account) -> AppResult<()> {
    let fields: Vec<_> = account.fields().into_iter().map(|(name, points)| (name, points.0)).collect();
    let mut commands = vec![Cmd::hset_multiple(ACCOUNT.of(user), &fields)];

    let days: Vec<_> = account.days.iter().map(|(date, points)| (points.0, date.to_string())).collect();
    if !days.is_empty() {
        commands.push(Cmd::zadd_multiple(DAYS.of(user), &days));
    }
    for (name, items) in history_names().zip(account.histories()).filter(|(_, items)| !items.is_empty()) {
        // Deleting it first makes the batch safe to send twice.
        let history = HISTORY.of(format_args!("{user}:{name}"));
        commands.extend([Cmd::del(&history), Cmd::rpush(&history, items)]);
    }
    writer.run(commands).await
}
