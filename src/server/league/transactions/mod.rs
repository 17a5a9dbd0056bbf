//! Movements of points that only their idempotency key tells apart, such as gifts, corrections and purchases.
//!
//! A key's request and outcome are kept for ever, a refusal too. So a retry that arrives after the
//! dedup record has expired, or when the balance would now allow it, still gets the first answer.

use serde::Serialize;

use super::ledger::{self, Draft, LedgerEntry, Posting};
use crate::api::{ErrorCode, UserId};
use crate::server::store::{AppResult, Lua, Store, script, secret};

/// The Lua function `transact`, for a feature whose transaction has conditions of its own, and the ledger's.
pub(crate) static LUA: Lua = Lua::new(include_str!("transactions.lua"), &[&ledger::LUA]);

/// A transaction as the Lua function `transact` takes it.
#[derive(Serialize)]
pub(crate) struct Prepared<'a> {
    actor: &'a UserId,
    key: &'a str,
    cause: String,
    request: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<ErrorCode>,
    drafts: Vec<Draft>,
}

#[derive(Serialize)]
struct Transact<'a> {
    transaction: Prepared<'a>,
}
script!(Transact<'_> => LedgerEntry, "transact.lua", [LUA]);

pub(crate) struct Transaction<'a> {
    pub actor: &'a UserId,
    pub key: &'a str,
    /// Equal for two requests that mean the same. Its digest is stored, so its form must never change.
    pub request: serde_json::Value,
}

impl Transaction<'_> {
    pub fn cause(&self) -> String {
        format!("key:{}:{}", self.actor, self.key)
    }

    /// Returns the key's first outcome. If this is the first, that is `plan`, balances permitting.
    pub async fn run(&self, store: &Store, plan: Result<Vec<Posting>, ErrorCode>) -> AppResult<LedgerEntry> {
        store.run(&Transact { transaction: self.prepare(plan) }).await
    }

    pub fn prepare(&self, plan: Result<Vec<Posting>, ErrorCode>) -> Prepared<'_> {
        let request = secret::digest(&self.request.to_string());
        let refusal = plan.as_ref().err().copied();
        let draft = |posting| Posting { request: request.clone(), ..posting }.draft();
        let drafts = plan.unwrap_or_default().into_iter().map(draft).collect();
        Prepared { actor: self.actor, key: self.key, cause: self.cause(), request, refusal, drafts }
    }
}
