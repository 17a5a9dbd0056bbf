//! A puzzle and a player's progress with it, which become one play record.

use std::collections::HashMap;

use redis::{Cmd, Value};
use serde::Deserialize;
use serde_json::json;

use super::{OPEN, PLAY, PUZZLES, REWARDS};
use crate::puzzle::{Generated, Puzzle};
use crate::server::store::key::{Key, Shape};
use crate::server::store::{Fields, Store, Stored, secret};

static PLAYS: Key = Key::record("plays:{player}");
static SHARED_PUZZLES: Key = Key::record("shared-puzzles");
static TALLIES: Key = Key::record("tallies:{player}");

#[derive(Deserialize)]
struct OldPuzzle {
    puzzle: Puzzle,
    solution: String,
    audience: OldAudience,
}

#[derive(Deserialize)]
struct OldAudience {
    /// Absent for a daily.
    player: Option<String>,
}

#[derive(Deserialize)]
struct OldReward {
    at: i64,
}

#[derive(Deserialize)]
struct NewRecord {
    puzzle: Option<String>,
    solved: Option<i64>,
}

/// One player and one puzzle.
struct Pairing {
    user: String,
    id: String,
    /// The packed puzzle, if it is the player's own.
    puzzle: Option<String>,
}

pub(super) async fn convert(store: &Store) -> anyhow::Result<()> {
    let mut puzzles = store.walk(&PUZZLES, Shape::Hash);
    while let Some(pieces) = puzzles.next().await? {
        let (mut dailies, mut pairings) = (redis::pipe(), Vec::new());
        for (id, stored) in pieces.into_iter().flat_map(|(_, fields)| fields) {
            let old: OldPuzzle = serde_json::from_str(&stored)?;
            let packed = Generated { puzzle: old.puzzle, solution: old.solution, picture: None }.pack();
            match old.audience.player {
                Some(user) => pairings.push(Pairing { user, id, puzzle: Some(packed) }),
                None => _ = dailies.hset(SHARED_PUZZLES.name(), id, packed),
            }
        }
        store.batch::<()>(&dailies).await?;
        write_records(store, pairings).await?;
    }

    let mut daily_plays = store.scan(&PLAY.of("*:daily-*"));
    while let Some(names) = daily_plays.next().await? {
        let owners = names.iter().filter_map(|name| PLAY.owner_in(name)?.split_once(':'));
        let pairings = owners.map(|(user, id)| Pairing { user: user.into(), id: id.into(), puzzle: None });
        write_records(store, pairings.collect()).await?;
    }
    count_solves(store).await
}

/// Gives each player their number of solves of each kind and difficulty.
async fn count_solves(store: &Store) -> anyhow::Result<()> {
    let dailies: HashMap<String, String> = store.query(&Cmd::hgetall(SHARED_PUZZLES.name())).await?;
    let mut players = store.scan(&PLAYS.of("*"));
    while let Some(names) = players.next().await? {
        let mut writes = redis::pipe();
        for (name, user) in names.iter().filter_map(|name| Some((name, PLAYS.owner_in(name)?))) {
            let records: HashMap<String, Stored<NewRecord>> = store.query(&Cmd::hgetall(name)).await?;
            let mut solves = HashMap::<String, u32>::new();
            for (id, Stored(record)) in records.iter().filter(|(_, record)| record.0.solved.is_some()) {
                let Some(packed) = record.puzzle.as_ref().or(dailies.get(id)) else { continue };
                let Puzzle { kind, difficulty, .. } = Generated::unpack(packed)?.puzzle;
                *solves.entry(format!("solves:{}:{}", kind.as_str(), difficulty.as_str())).or_default() += 1;
            }
            for (field, count) in solves {
                writes.hset(TALLIES.of(user), field, count);
            }
        }
        store.batch::<()>(&writes).await?;
    }
    Ok(())
}

async fn write_records(store: &Store, pairings: Vec<Pairing>) -> anyhow::Result<()> {
    let reward_id = |pairing: &Pairing| secret::digest(&format!("{}:{}", pairing.user, pairing.id));
    let mut reads = redis::pipe();
    for pairing in &pairings {
        reads.hgetall(PLAY.of(format_args!("{}:{}", pairing.user, pairing.id)));
        reads.hget(REWARDS.of(&pairing.user), reward_id(pairing)).hgetall(OPEN.of(&pairing.user));
    }
    let replies: Vec<Value> = store.batch(&reads).await?;

    let mut writes = redis::pipe();
    for (pairing, replies) in pairings.iter().zip(replies.chunks(3)) {
        let (progress, reward, open): (Fields, Option<Stored<OldReward>>, HashMap<String, String>) =
            redis::from_redis_value(Value::Array(replies.to_vec()))?;
        let mut record =
            json!({ "answers": progress.counter("answers")?, "hints": progress.counter("hints")? });
        if let Some(puzzle) = &pairing.puzzle {
            record["puzzle"] = puzzle.as_str().into();
        }
        if let Some(Stored(reward)) = reward {
            record["solved"] = reward.at.into();
            record["reward"] = reward_id(pairing).into();
        } else {
            let answers = progress.0.iter().filter(|(_, counted_as)| *counted_as == "answers");
            record["wrong"] = answers.filter_map(|(digest, _)| digest.get(..8)).collect();
            // Format 1 did not keep when a puzzle was skipped.
            if pairing.puzzle.is_some() && !open.values().any(|id| *id == pairing.id) {
                record["skipped"] = 0.into();
            }
        }
        writes.hset(PLAYS.of(&pairing.user), &pairing.id, record.to_string());
    }
    Ok(store.batch(&writes).await?)
}
