//! Settling a round that has ended: freezing its standings, and then granting its prizes.
//!
//! Each step is atomic and can be repeated. So any number of instances may settle a round at once, and one
//! that dies halfway leaves the rest to the next request.

use serde::Serialize;

use super::{LUA, Round, RoundRecord, standings};
use crate::api::rounds::RoundState;
use crate::api::{Points, RoundId};
use crate::server::league::ledger::Reason;
use crate::server::league::rewards::{self, Earned, Grant};
use crate::server::store::{AppResult, Store, script};

#[derive(Serialize)]
struct FreezeRound<'a> {
    id: &'a RoundId,
    old: &'a str,
    new: String,
}
script!(FreezeRound<'_> => (), "freeze.lua", [LUA]);

#[derive(Serialize)]
struct GrantPrizes<'a> {
    id: &'a RoundId,
    old: &'a str,
    new: String,
    prizes: Vec<Grant>,
}
script!(GrantPrizes<'_> => (), "grant_prizes.lua", [LUA, rewards::LUA]);

/// Settles the rounds that a request has found to be due, before that request is handled. So nothing that
/// anyone does after a round's end, such as a ban, can change its result.
///
/// A failure is only logged. The request may have nothing to do with rounds, and the next one tries again.
pub(crate) async fn settle_all(store: &Store, due: Vec<RoundId>) {
    for id in due {
        if let Err(error) = settle(store, &id).await {
            tracing::warn!(round = %id, %error, "cannot settle a round");
        }
    }
}

/// Reads a round, and settles it first if it has ended.
pub(crate) async fn settle(store: &Store, id: &RoundId) -> AppResult<Option<Round>> {
    loop {
        match Round::load(store, id).await? {
            Some(round) if round.state() == RoundState::Closed && !round.record.frozen => {
                let new = serde_json::to_string(&RoundRecord { frozen: true, ..round.record })?;
                store.run(&FreezeRound { id, old: &round.stored, new }).await?;
            }
            Some(round) if round.record.frozen && !round.record.settled => {
                let prizes = prizes_of(store, &round).await?;
                let new = serde_json::to_string(&RoundRecord { settled: true, ..round.record })?;
                store.run(&GrantPrizes { id, old: &round.stored, new, prizes }).await?;
            }
            round => return Ok(round),
        }
    }
}

/// Players who share a rank each get that rank's prize.
async fn prizes_of(store: &Store, round: &Round) -> AppResult<Vec<Grant>> {
    let RoundRecord { title, ends, prizes, .. } = &round.record;
    let reward_id = rewards::id_for(&format!("prize:{}", round.id))?;
    let mut grants = Vec::new();
    let (winners, _) = standings::read(store, &round.id, prizes.len() as u32, None).await?;
    for winner in winners {
        let prize = prizes.get(winner.rank as usize - 1).filter(|&&points| points > Points::ZERO);
        if let Some(&points) = prize {
            let reason = Reason::Placing { round: title.clone(), rank: winner.rank };
            grants.push(Earned::new(points, reason, *ends).grant(&winner.user, &reward_id)?);
        }
    }
    Ok(grants)
}
