//! The league's own record: the host's settings, and whether the data is ready to be served.

use anyhow::Context;
use jiff::Timestamp;
use jiff::civil::Date;
use redis::Cmd;
use serde::Serialize;

use super::calendar::Calendar;
use crate::api::auth::Registration;
use crate::api::{self, ErrorCode, Points};
use crate::puzzle::Difficulty;
use crate::server::store::migration::FORMAT;
use crate::server::store::own_keys::LEAGUE;
use crate::server::store::{AppError, AppResult, Fields, Moment, ROLLED_BACK, Store, script};

#[derive(Serialize)]
struct ReadLeague {}
script!(ReadLeague => (Fields, Moment), "read.lua", []);

/// The league as it was at one moment.
#[derive(Debug, Clone)]
pub(crate) struct League {
    /// That moment, by Redis's clock. An instance's own clock dates nothing.
    pub now: Timestamp,
    /// Keeps this league's cookies apart from those of another on the same host.
    pub id: String,
    /// Changes with a restore, after which no older session or dedup record counts.
    pub epoch: String,
    pub name: String,
    pub calendar: Calendar,
    /// Who may register. It is `None` until the host has chosen.
    pub registration: Option<Registration>,
    pub join_code: String,
    pub gifts: bool,
    pub names_locked: bool,
    pub flow_hidden: bool,
    /// It is `None` where the dailies get harder through the week.
    pub daily_difficulty: Option<Difficulty>,
    /// The most that practice pays a player in a day.
    pub practice_cap: Option<Points>,
    /// Whether anyone has been made a host.
    pub hosted: bool,
    /// Rises with each change to the settings.
    pub version: u64,
    /// Rises with each change that a host makes to a player.
    pub moderation: u64,
}

impl League {
    /// Reads the record. The league is unavailable if it is missing, closed, or in another release's format.
    pub fn from_fields(fields: &Fields, now: Timestamp) -> AppResult<Self> {
        if fields.is_empty() {
            return Err(lost("it has come back without the league"));
        }
        if fields.flag(ROLLED_BACK)? {
            return Err(lost("it has come back with an older league than was served"));
        }
        let is_closed = fields.flag("restoring")? || fields.0.contains_key("migration");
        if is_closed || fields.optional("format")? != Some(FORMAT) {
            return Err(ErrorCode::Unavailable.into());
        }
        let time_zone: String = fields.required("time_zone")?;
        // A setting that the host has cleared is empty.
        let setting = |name: &str| fields.0.get(name).map(String::as_str).filter(|value| !value.is_empty());
        let daily_level = setting("daily_difficulty");
        Ok(Self {
            now,
            id: fields.required("id")?,
            epoch: fields.required("epoch")?,
            name: fields.required("name")?,
            calendar: Calendar::named(&time_zone)
                .with_context(|| format!("{time_zone:?} is no time zone"))?,
            registration: fields.optional("registration")?,
            join_code: fields.optional("join_code")?.unwrap_or_default(),
            gifts: fields.required("gifts")?,
            names_locked: fields.flag("names_locked")?,
            flow_hidden: fields.flag("flow_hidden")?,
            daily_difficulty: Difficulty::ALL.into_iter().find(|level| Some(level.as_str()) == daily_level),
            practice_cap: setting("practice_cap").map(str::parse).transpose().context("the practice cap")?,
            hosted: fields.flag("hosted")?,
            version: fields.counter("version")?,
            moderation: fields.counter("moderation")?,
        })
    }

    /// Never creates a league: only `opening` does that, at start-up.
    pub async fn load(store: &Store) -> AppResult<Self> {
        let (fields, Moment(now)) = store.run_unmarked(&ReadLeague {}).await?;
        Self::from_fields(&fields, now)
    }

    /// What a visitor may know. None of it depends on the time, which takes a script to read.
    pub async fn load_public(store: &Store, is_local: bool) -> AppResult<api::League> {
        let fields = store.query(&Cmd::hgetall(LEAGUE.name())).await?;
        Ok(Self::from_fields(&fields, Timestamp::UNIX_EPOCH)?.public(is_local))
    }

    pub fn today(&self) -> Date {
        self.calendar.date_at(self.now)
    }

    /// Until the host has chosen, only a browser on the server's own machine needs no invitation.
    pub fn needs_join_code(&self, is_local: bool) -> bool {
        self.registration.map_or(!is_local, |registration| registration == Registration::Invitation)
    }

    pub fn public(&self, is_local: bool) -> api::League {
        api::League {
            name: self.name.clone(),
            needs_join_code: self.needs_join_code(is_local),
            takes_players: self.registration != Some(Registration::Nobody),
            gifts: self.gifts,
            flow: !self.flow_hidden,
            names_locked: self.names_locked,
        }
    }
}

/// A 503, whose cause goes to the log.
fn lost(how: &str) -> AppError {
    let message =
        format!("{how}. Give it back its data, or run `solveonce recover` with this app's settings");
    AppError::Unavailable(std::io::Error::other(message).into())
}
