//! Finding out, without a write, whether a Redis and its data are fit for use.

use anyhow::{anyhow, bail, ensure};
use redis::{Cmd, InfoDict, RedisError, RedisResult};

use super::migration::check_format;
use super::own_keys::{LEAGUE, NEVER_SET};
use super::{Fields, Store};

/// Returns the league's record, which is empty if Redis holds no league.
pub(crate) async fn inspect(store: &Store) -> anyhow::Result<Fields> {
    let info: InfoDict = store.query(&redis::cmd("INFO")).await.map_err(|error| explain(error, store))?;
    let setting = |name: &str| info.get::<String>(name).unwrap_or_default();

    let version = setting("redis_version");
    let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    if major.is_some_and(|major| major < 7) {
        bail!("Redis {version} is too old: 7.0 or later is needed");
    }
    let policy = setting("maxmemory_policy");
    if policy.starts_with("allkeys") {
        bail!("this Redis may evict the ledger: change its maxmemory-policy from {policy} to noeviction");
    }
    ensure!(
        setting("cluster_enabled") != "1",
        "REDIS_URL needs one primary; only DEDUP_REDIS_URL can be a Cluster"
    );

    let league: Fields = store.query(&Cmd::hgetall(LEAGUE.name())).await?;
    if !league.is_empty() {
        check_format(league.required("format")?)?;
    }
    if setting("aof_enabled") == "0" {
        tracing::warn!(
            "this Redis loses recent writes if it crashes: set appendonly yes and appendfsync always"
        );
    }
    Ok(league)
}

fn explain(error: RedisError, store: &Store) -> anyhow::Error {
    match error.code() {
        Some("NOPERM") => anyhow!(
            "Redis does not let this user run INFO, which shows whether it is fit to hold a league. \
             As its administrator, run `ACL SETUSER {} +info`",
            store.user()
        ),
        Some("NOAUTH") => {
            anyhow!("Redis needs a password: put it in REDIS_URL, as in redis://:PASSWORD@HOST")
        }
        Some(_) if error.to_string().contains("unknown command") => {
            anyhow!("Redis refuses INFO, which shows whether it is fit to hold a league: {error}")
        }
        _ => anyhow!("cannot reach Redis: {error}"),
    }
}

/// Fails if Redis would refuse a write: because it is full, is a replica, or cannot write to its disk.
pub(crate) async fn check_writable(store: &Store) -> RedisResult<()> {
    // Redis refuses this as it would any write. Otherwise nothing comes of it, since the key does not exist.
    store.marking().query(redis::cmd("SET").arg((NEVER_SET.name(), "", "XX"))).await
}
