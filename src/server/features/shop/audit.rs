//! What `solveonce check` asks of the shop.

use std::collections::{BTreeSet, HashMap};

use redis::Cmd;

use super::prizes::{PrizeRecord, count_sales};
use super::{HANDED_OVER, PRIZE_LIST, SALES};
use crate::server::store::{AppResult, Store, Stored};

/// Finds prizes of which more were sold than there were, and purchases that were settled twice.
pub(super) async fn audit(store: &Store) -> AppResult<Vec<String>> {
    let mut problems = Vec::new();
    let ids: Vec<String> = store.query(&Cmd::hkeys(PRIZE_LIST.name())).await?;
    for id in ids {
        // One transaction, so that a sale or a change of stock meanwhile cannot look like a fault.
        let mut read = redis::pipe();
        read.atomic().hget(PRIZE_LIST.name(), &id);
        count_sales(&mut read, &id);
        let (Stored(prize), made, refunded): (Stored<PrizeRecord>, u32, u32) = store.batch(&read).await?;
        if prize.left(made, refunded).is_some_and(i64::is_negative) {
            problems.push(format!("more of the prize {:?} were sold than there were", prize.name));
        }
    }

    let handed_over: HashMap<u64, i64> = store.query(&Cmd::hgetall(HANDED_OVER.name())).await?;
    let refunded: BTreeSet<u64> = store.query(&Cmd::zrange(SALES.of("refunded:all"), 0, -1)).await?;
    let twice = refunded.iter().filter(|purchase| handed_over.contains_key(purchase));
    problems.extend(twice.map(|purchase| format!("purchase {purchase} was both handed over and refunded")));
    Ok(problems)
}
