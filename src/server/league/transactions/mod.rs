//! Movements of points that only their idempotency key tells apart, such as gifts and corrections.
//!
//! A key's request and outcome are kept for ever, a refusal too. So a retry that arrives after the
//! dedup record has expired, or when the balance would now allow it, still gets the first answer.

use serde::Serialize;

use super::ledger::{self, Draft, LedgerEntry, Posting};
use crate::api::{ErrorCode, UserId};
use crate::server::store::{AppResult, Store, script, secret};

#[derive(Serialize)]
struct Transact<'a> {
    actor: &'a UserId,
    key: &'a str,
    cause: String,
    request: &'a str,
    refusal: Option<ErrorCode>,
    drafts: Vec<Draft>,
}
script!(Transact<'_> => LedgerEntry, "transact.lua", [ledger::LUA]);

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
        let request = secret::digest(&self.request.to_string());
        let refusal = plan.as_ref().err().copied();
        let draft = |posting| Posting { request: request.clone(), ..posting }.draft();
        let drafts = plan.unwrap_or_default().into_iter().map(draft).collect::<AppResult<_>>()?;
        let (actor, key, cause) = (self.actor, self.key, self.cause());
        store.run(&Transact { actor, key, cause, request: &request, refusal, drafts }).await
    }
}
