//! Recomputing every score and balance from the ledger. It works while the league is in use.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;
use redis::Cmd;

use super::{Entry, Reader};
use crate::api::history::EntryKind;
use crate::api::{Points, UserId};
use crate::server::error::AppResult;
use crate::server::league::League;
use crate::server::league::calendar::monday;
use crate::server::players::{Player, Totals};
use crate::server::store::{Fields, Store, keys};
use crate::server::summary::Summary;

/// What a check found.
pub(crate) struct Report {
    pub summary: Summary,
    pub problems: Vec<String>,
}

#[derive(Default)]
struct Account {
    score: Points,
    balance: Points,
    weeks: BTreeMap<Date, Points>,
}

/// The accounts as the entries read so far leave them.
#[derive(Default)]
struct Replay {
    reader: Reader,
    sequence: u64,
    accounts: HashMap<UserId, Account>,
    /// Hashes of each player and cause, which take less room than the texts.
    causes: HashSet<blake3::Hash>,
    gifts_in_transit: Points,
    problems: Vec<String>,
}

pub(crate) async fn check(store: &Store, league: &League) -> AppResult<Report> {
    let mut replay = Replay::default();
    replay.advance(store, super::length(store).await?).await?;

    let registered: Vec<String> = store.query(&Cmd::hvals(keys::NAMES)).await?;
    let mut users = registered.into_iter().map(UserId::try_from).collect::<Result<HashSet<_>, _>>()?;
    users.extend(replay.accounts.keys().cloned());
    let week = monday(league.calendar.today());
    for user in &users {
        replay.compare(store, user, week).await?;
    }
    if replay.gifts_in_transit != 0 {
        replay.problems.push(format!("gifts sent and received differ by {}", replay.gifts_in_transit));
    }
    Ok(Report { summary: Summary::new(store, replay.sequence).await?, problems: replay.problems })
}

impl Replay {
    async fn advance(&mut self, store: &Store, end: u64) -> AppResult<()> {
        while let Some(entries) = self.reader.next(store, end).await? {
            entries.into_iter().for_each(|entry| self.apply(entry));
        }
        Ok(())
    }

    fn apply(&mut self, Entry { place, posting, balance }: Entry) {
        let account = self.accounts.entry(posting.user.clone()).or_default();
        account.balance += posting.points;
        if let Some(week) = posting.week() {
            account.score += posting.points;
            *account.weeks.entry(week).or_default() += posting.points;
        }
        if matches!(posting.kind, EntryKind::GiftSent | EntryKind::GiftReceived) {
            self.gifts_in_transit -= posting.points;
        }

        let cause = blake3::hash(format!("{}:{}", posting.user, posting.cause).as_bytes());
        let faults = [
            (place.sequence != self.sequence + 1, "does not follow the entry before it"),
            (!self.causes.insert(cause), "pays a second time"),
            (balance != account.balance, "states the wrong balance"),
            (account.balance < 0, "overdraws its account"),
        ];
        let found = faults.iter().filter(|(found, _)| *found);
        self.problems.extend(found.map(|(_, fault)| format!("entry {} {fault}", place.sequence)));
        self.sequence = place.sequence;
    }

    async fn compare(&mut self, store: &Store, user: &UserId, week: Date) -> AppResult<()> {
        // One transaction tells what is stored and how much of the ledger it stands for.
        let mut snapshot = redis::pipe();
        snapshot.atomic().xlen(keys::LEDGER).hgetall(keys::user(user));
        snapshot.hmget(keys::account(user), &["score", "balance"]);
        snapshot.zscore(keys::BOARD, user.as_str()).zscore(keys::week_board(week), user.as_str());
        let (end, fields, totals, board, week_board): (u64, Fields, Totals, Option<Points>, Option<Points>) =
            store.batch(&snapshot).await?;
        self.advance(store, end).await?;

        let player = Player::new(user.clone(), &fields, totals);
        let account = self.accounts.entry(user.clone()).or_default();
        let mut figures =
            vec![("score", player.score, account.score), ("balance", player.balance, account.balance)];
        if player.is_active() {
            figures.push(("all-time standing", board.unwrap_or(0), account.score));
            figures.push((
                "weekly standing",
                week_board.unwrap_or(0),
                account.weeks.get(&week).copied().unwrap_or(0),
            ));
        }
        for (what, stored, computed) in figures.into_iter().filter(|(_, stored, computed)| stored != computed)
        {
            self.problems.push(format!(
                "{} ({user}) has {what} {stored}, but the ledger gives {computed}",
                player.name
            ));
        }
        Ok(())
    }
}
