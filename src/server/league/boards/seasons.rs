//! Seasons. The first begins with the league, and each later one at a place in the ledger.

use std::collections::BTreeMap;

use jiff::civil::Date;
use redis::Cmd;
use serde::Deserialize;

use super::Period;
use crate::server::league::keys::SEASONS;
use crate::server::store::{AppResult, Store, Stored};

const FIRST_NAME: &str = "First season";

/// The start of a season, as Redis holds it.
#[derive(Deserialize)]
struct Beginning {
    name: String,
    date: Date,
    /// The sequence number of its first ledger entry.
    sequence: u64,
}

/// Holds the beginnings of the second season and those after it.
pub(crate) struct Seasons(Vec<Beginning>);

impl Seasons {
    pub async fn load(store: &Store) -> AppResult<Self> {
        let by_number: BTreeMap<usize, Stored<Beginning>> =
            store.query(&Cmd::hgetall(SEASONS.name())).await?;
        Ok(Self(by_number.into_values().map(|stored| stored.0).collect()))
    }

    /// The present season's number.
    pub fn present(&self) -> usize {
        self.0.len() + 1
    }

    pub fn name(&self, number: usize) -> &str {
        self.beginning(number).map_or(FIRST_NAME, |beginning| &beginning.name)
    }

    /// The date on which a season ended, if it has.
    pub fn end(&self, number: usize) -> Option<Date> {
        self.beginning(number + 1).map(|next| next.date)
    }

    /// The season for which an entry counts, as `season_for` in `boards.lua` decided when it was posted.
    pub fn of_entry(&self, sequence: u64, backdated_to: Option<Date>) -> Option<Period> {
        let number = self.0.partition_point(|beginning| beginning.sequence <= sequence) + 1;
        let began = self.beginning(number).map(|beginning| beginning.date);
        let is_of_an_earlier_season = backdated_to.zip(began).is_some_and(|(date, began)| date < began);
        (!is_of_an_earlier_season).then_some(Period::Season(number))
    }

    fn beginning(&self, number: usize) -> Option<&Beginning> {
        self.0.get(number.checked_sub(2)?)
    }
}
