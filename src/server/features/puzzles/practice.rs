//! The daily cap on what practice pays. Practice is every puzzle but a round's and a daily begun on its day.

use jiff::civil::Date;
use redis::Cmd;
use serde::{Deserialize, Serialize};

use super::TALLIES;
use crate::api::{Points, UserId};
use crate::server::store::{AppResult, Store};
use crate::server::web::sessions::Caller;

/// The field of a player's `TALLIES` that holds a [`Practised`].
pub(super) const FIELD: &str = "practice";

/// What practice has earned a player on the last day on which they practised.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Practised {
    date: Option<Date>,
    points: Points,
    /// The JSON that this was read from. It is empty if there was none.
    #[serde(skip)]
    stored: String,
}

/// What `save.lua` takes. The solve is saved only if no other has changed the tally since it was read.
#[derive(Serialize)]
pub(super) struct PracticeChange {
    old: String,
    new: String,
}

pub(crate) async fn load(store: &Store, user: &UserId) -> AppResult<Practised> {
    Practised::parse(store.query(&Cmd::hget(TALLIES.of(user), FIELD)).await?)
}

impl Practised {
    pub(super) fn parse(stored: Option<String>) -> AppResult<Self> {
        let Some(stored) = stored else { return Ok(Self::default()) };
        let practised: Self = serde_json::from_str(&stored)?;
        Ok(Self { stored, ..practised })
    }

    fn on(&self, today: Date) -> Points {
        if self.date == Some(today) { self.points } else { Points::ZERO }
    }

    /// What practice can still earn the caller today, if their league has a cap.
    pub fn left(&self, caller: &Caller) -> Option<Points> {
        caller.league.practice_cap.map(|cap| Points(cap.0 - self.on(caller.today).0).max(Points::ZERO))
    }

    pub(super) fn adding(&self, earned: Points, today: Date) -> AppResult<PracticeChange> {
        let new =
            Self { date: Some(today), points: Points(self.on(today).0 + earned.0), stored: String::new() };
        Ok(PracticeChange { old: self.stored.clone(), new: serde_json::to_string(&new)? })
    }
}
