//! The league's own record: its format version and the host's settings.

pub(crate) mod calendar;

use anyhow::{Context, bail, ensure};
use jiff::tz::TimeZone;
use redis::{Cmd, InfoDict};
use serde_json::json;

use self::calendar::Calendar;
use super::error::AppResult;
use super::secret;
use super::store::{Fields, Script, Store, keys};
use crate::api::{self, ErrorCode};

/// The version of the data's layout, in Redis and in backups.
pub(crate) const FORMAT: u32 = 1;

static CREATE: Script = Script::new(&[include_str!("create.lua")]);

#[derive(Debug, Clone)]
pub(crate) struct League {
    /// Keeps this league's cookies apart from those of another on the same host.
    pub id: String,
    /// Changes with a restore, which thereby disowns all older sessions and dedup records.
    pub epoch: String,
    pub name: String,
    pub calendar: Calendar,
    pub join_code: String,
    pub gifts: bool,
    /// Whether anyone has been made a host.
    pub hosted: bool,
    /// Rises with each change to the settings.
    pub version: u64,
    /// Rises with each change that a host makes to a player.
    pub moderation: u64,
}

impl League {
    /// Reads the record, unless it is being restored or a newer release has taken it over.
    pub fn from_fields(fields: &Fields) -> AppResult<Self> {
        if fields.get::<bool>("restoring") || fields.get::<u32>("format") != FORMAT {
            return Err(ErrorCode::Unavailable.into());
        }
        Ok(Self {
            id: fields.get("id"),
            epoch: fields.get("epoch"),
            name: fields.get("name"),
            calendar: Calendar::named(&fields.get::<String>("time_zone")).unwrap_or(Calendar::UTC),
            join_code: fields.get("join_code"),
            gifts: fields.get("gifts"),
            hosted: fields.get("hosted"),
            version: fields.get("version"),
            moderation: fields.get("moderation"),
        })
    }

    pub async fn load(store: &Store) -> AppResult<Self> {
        let mut fields: Fields = store.query(&Cmd::hgetall(keys::LEAGUE)).await?;
        if fields.is_empty() {
            let system = TimeZone::system();
            let args = json!({
                "format": FORMAT,
                "id": secret::token()[..8],
                "epoch": secret::token()[..8],
                "time_zone": system.iana_name().unwrap_or("UTC"),
            });
            tracing::info!("Redis holds no league; starting a new one");
            fields = CREATE.run(store, args).await?;
        }
        Self::from_fields(&fields)
    }

    /// Loads the league for the first time, saying what is wrong if it is unfit for use.
    pub async fn open(store: &Store) -> anyhow::Result<Self> {
        Self::open_inspected(store, &inspect(store).await?).await
    }

    /// Like [`Self::open`], for a command that would only mislead if it ran on a new, empty league.
    pub async fn open_existing(store: &Store) -> anyhow::Result<Self> {
        let fields = inspect(store).await?;
        ensure!(!fields.is_empty(), "there is no league here: use the server's DATA_DIR or REDIS_URL");
        Self::open_inspected(store, &fields).await
    }

    async fn open_inspected(store: &Store, fields: &Fields) -> anyhow::Result<Self> {
        ensure!(
            !fields.get::<bool>("restoring"),
            "a restore has not finished: run `solveonce restore` again"
        );
        Ok(Self::load(store).await?)
    }

    pub fn public(&self) -> api::League {
        api::League {
            name: self.name.clone(),
            needs_join_code: !self.join_code.is_empty(),
            gifts: self.gifts,
        }
    }
}

/// Checks, writing nothing, that this Redis and its data are fit for use. Returns the league's record.
pub(crate) async fn inspect(store: &Store) -> anyhow::Result<Fields> {
    let info: InfoDict = store.query(&redis::cmd("INFO")).await.context("cannot reach Redis")?;
    let setting = |name: &str| info.get::<String>(name).unwrap_or_default();

    let version = setting("redis_version");
    if version.split('.').next().and_then(|major| major.parse::<u32>().ok()).is_some_and(|major| major < 7) {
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

    let fields: Fields = store.query(&Cmd::hgetall(keys::LEAGUE)).await?;
    if !fields.is_empty() {
        check_format(fields.get("format"))?;
    }
    if setting("aof_enabled") == "0" {
        tracing::warn!(
            "this Redis loses recent writes if it crashes: set appendonly yes and appendfsync always"
        );
    }
    Ok(fields)
}

pub(crate) fn check_format(format: u32) -> anyhow::Result<()> {
    ensure!(format <= FORMAT, "this data has format {format}, from a newer SolveOnce: upgrade to open it");
    ensure!(format == FORMAT, "this data has no format that SolveOnce knows");
    Ok(())
}
