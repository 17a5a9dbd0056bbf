//! The rows that a daily's table shows: its top, and those around the caller's. The work grows with those
//! rows, and not with how many have finished.

use redis::Cmd;

use crate::api::UserId;
use crate::server::league::boards::Ranker;
use crate::server::league::players;
use crate::server::store::{AppResult, Store};

/// The last rank that everyone sees. All who share it are shown.
const TOP: usize = 50;
/// How many rows are shown on either side of a player's own.
const NEIGHBOURS: usize = 2;

/// A player, and their score in `DAILY_TIMES`. A lower one is better.
type Time = (UserId, i64);

pub(super) struct Ranking {
    pub rows: Vec<Place>,
    /// How many ranked players have a time.
    pub total: u64,
}

pub(super) struct Place {
    pub user: UserId,
    pub score: i64,
    pub rank: u64,
}

/// Ranks `circle` by the times in the sorted set `key`.
pub(super) async fn among(
    store: &Store,
    key: &str,
    caller: &UserId,
    mut circle: Vec<UserId>,
) -> AppResult<Ranking> {
    let unranked = players::unranked(store).await?;
    circle.retain(|user| !unranked.contains(user));
    let mut times = times_of(store, key, circle).await?;
    times.sort_by_key(|(user, score)| (*score, user.clone()));

    let total = times.len() as u64;
    let is_near_own = near(&times, caller);
    let shown = rank(times).enumerate().filter(|(place, row)| row.rank <= TOP as u64 || is_near_own(*place));
    Ok(Ranking { rows: shown.map(|(_, row)| row).collect(), total })
}

/// Ranks everyone in the sorted set `key`. It holds unranked players too, so each read takes as many more rows.
pub(super) async fn of_everyone(store: &Store, key: &str, caller: &UserId) -> AppResult<Ranking> {
    let hidden = times_of(store, key, players::unranked(store).await?).await?;
    let is_shown = |(user, _): &Time| hidden.iter().all(|(other, _)| other != user);

    let mut read = redis::pipe();
    read.zrange_withscores(key, 0, (TOP + hidden.len()) as isize - 1).zcard(key).zrank(key, caller.as_str());
    let (top, count, own_place): (Vec<Time>, u64, Option<usize>) = store.batch(&read).await?;
    let mut top: Vec<Time> = top.into_iter().filter(is_shown).collect();
    if let Some(&(_, last_score)) = top.get(TOP - 1) {
        let tied: Vec<Time> =
            store.query(&Cmd::zrangebyscore_withscores(key, last_score, last_score)).await?;
        top.retain(|(_, score)| *score < last_score);
        top.extend(tied.into_iter().filter(is_shown));
    }
    let mut rows: Vec<Place> = rank(top).collect();

    if let Some(own_place) = own_place.filter(|place| place + NEIGHBOURS >= TOP) {
        let reach = (NEIGHBOURS + hidden.len()) as isize;
        let (first, last) = ((own_place as isize - reach).max(0), own_place as isize + reach);
        let mut around: Vec<Time> = store.query(&Cmd::zrange_withscores(key, first, last)).await?;
        around.retain(is_shown);
        let is_near_own = near(&around, caller);
        let is_new = |(user, _): &Time| rows.iter().all(|row| row.user != *user);
        let wanted =
            around.into_iter().enumerate().filter(|(place, time)| is_near_own(*place) && is_new(time));
        let neighbours = wanted.map(|(_, time)| time).collect();
        rows.extend(rank_by_counting(store, key, neighbours, &hidden).await?);
    }
    Ok(Ranking { rows, total: count.saturating_sub(hidden.len() as u64) })
}

/// The times of those of `users` who have one.
async fn times_of(store: &Store, key: &str, users: Vec<UserId>) -> AppResult<Vec<Time>> {
    if users.is_empty() {
        return Ok(Vec::new());
    }
    let members: Vec<&str> = users.iter().map(UserId::as_str).collect();
    let scores: Vec<Option<i64>> = store.query(&Cmd::zscore_multiple(key, &members)).await?;
    Ok(users.into_iter().zip(scores).filter_map(|(user, score)| Some((user, score?))).collect())
}

/// A test for whether a place in `times` is the caller's, or one of its neighbours.
fn near(times: &[Time], caller: &UserId) -> impl Fn(usize) -> bool + use<> {
    let own = times.iter().position(|(user, _)| user == caller);
    move |place| own.is_some_and(|own| own.abs_diff(place) <= NEIGHBOURS)
}

/// Ranks times that are given from the best down.
fn rank(times: impl IntoIterator<Item = Time>) -> impl Iterator<Item = Place> {
    let mut ranker = Ranker::default();
    times.into_iter().map(move |(user, score)| Place { user, score, rank: ranker.rank(score) })
}

/// Ranks times from the middle of the table, by how many ranked players are ahead of each.
async fn rank_by_counting(
    store: &Store,
    key: &str,
    times: Vec<Time>,
    hidden: &[Time],
) -> AppResult<Vec<Place>> {
    let mut count = redis::pipe();
    for (_, score) in &times {
        count.zcount(key, "-inf", format!("({score}"));
    }
    let ahead: Vec<u64> = store.batch(&count).await?;
    let place = |((user, score), ahead): (Time, u64)| {
        let hidden_ahead = hidden.iter().filter(|(_, other)| *other < score).count();
        Place { user, score, rank: ahead.saturating_sub(hidden_ahead as u64) + 1 }
    };
    Ok(times.into_iter().zip(ahead).map(place).collect())
}
