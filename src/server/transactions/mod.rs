//! Movements of points that only their idempotency key tells apart: gifts and corrections.
//!
//! A key's request and outcome are kept for ever, a refusal too. So a retry that arrives after the
//! dedup record has expired, or when the balance would now allow it, still gets the first answer.

pub(crate) mod corrections;
pub(crate) mod gifts;

use serde_json::json;

use super::error::AppResult;
use super::ledger::{Draft, Entry, LEDGER_LUA, Posting};
use super::secret;
use super::store::{Script, Store};
use crate::api::{ErrorCode, UserId};

static TRANSACT: Script = Script::new(&[LEDGER_LUA, include_str!("transact.lua")]);

struct Transaction<'a> {
    actor: &'a UserId,
    key: &'a str,
    /// Equal for two requests that mean the same.
    request: serde_json::Value,
}

impl Transaction<'_> {
    fn cause(&self) -> String {
        format!("key:{}:{}", self.actor, self.key)
    }

    /// Returns the key's first outcome. If this is the first, that is `plan`, balances permitting.
    async fn run(&self, store: &Store, plan: Result<Vec<Posting>, ErrorCode>) -> AppResult<Entry> {
        let request = secret::digest(&self.request.to_string());
        let refusal = plan.as_ref().err().copied();
        let draft = |posting| Posting { request: Some(request.clone()), ..posting }.draft();
        let drafts: Vec<Draft> = plan.unwrap_or_default().into_iter().map(draft).collect();
        let args = json!({
            "actor": self.actor,
            "key": self.key,
            "cause": self.cause(),
            "request": request,
            "refusal": refusal,
            "drafts": drafts,
        });
        Ok(TRANSACT.run(store, args).await?)
    }
}
