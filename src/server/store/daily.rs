//! The folder of daily backups: their names, the newest one, and which to delete.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

const PREFIX: &str = "daily-";
const SUFFIX: &str = ".backup";

const DAYS_KEPT: usize = 7;
const WEEKS_KEPT: usize = 5;
const MONTHS_KEPT: usize = 12;

/// Only files named like `daily-2027-01-31.backup` count. No other file in the folder is ever touched.
#[derive(Debug, Clone)]
pub(crate) struct DailyBackups {
    folder: PathBuf,
}

impl DailyBackups {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file for the present day in UTC, whether or not it exists.
    pub fn todays(&self) -> PathBuf {
        self.path(today())
    }

    /// The backups. Those that a wrong clock has dated in the future come last.
    pub fn newest_first(&self) -> Vec<PathBuf> {
        let (mut dates, today) = (self.dates().unwrap_or_default(), today());
        dates.sort_by_key(|&date| date > today);
        dates.into_iter().map(|date| self.path(date)).collect()
    }

    /// Deletes the backups that are no longer worth their space.
    pub fn thin_out(&self) -> io::Result<()> {
        let mut dates = self.dates()?;
        dates.retain(|&date| date <= today());
        let kept = dates_to_keep(&dates);
        dates.retain(|date| !kept.contains(date));
        dates.into_iter().try_for_each(|date| fs::remove_file(self.path(date)))
    }

    fn path(&self, date: Date) -> PathBuf {
        self.folder.join(format!("{PREFIX}{date}{SUFFIX}"))
    }

    /// Newest first.
    fn dates(&self) -> io::Result<Vec<Date>> {
        let mut dates = vec![];
        for file in fs::read_dir(&self.folder)? {
            let path = file?.path();
            dates.extend(date_in_name(&path).filter(|&date| self.path(date) == path));
        }
        dates.sort_by(|one, other| other.cmp(one));
        Ok(dates)
    }
}

fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

fn date_in_name(path: &Path) -> Option<Date> {
    path.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.parse().ok()
}

/// The last backup of each recent day, week and month, and of every year. Only periods that have a
/// backup are counted, so neither a holiday nor a wrong clock makes them all look old.
fn dates_to_keep(newest_first: &[Date]) -> Vec<Date> {
    let last_of_each = |period: fn(Date) -> Date, count: usize| {
        let mut dates = newest_first.to_vec();
        dates.dedup_by_key(|date| period(*date));
        dates.truncate(count);
        dates
    };
    let monday = |date: Date| date.saturating_sub(date.weekday().to_monday_zero_offset().days());
    [
        last_of_each(|date| date, DAYS_KEPT),
        last_of_each(monday, WEEKS_KEPT),
        last_of_each(Date::first_of_month, MONTHS_KEPT),
        last_of_each(Date::first_of_year, usize::MAX),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn three_years_of_backups_thin_out_to_days_weeks_months_and_years() {
        let mut dates = vec![];
        for day in date(2024, 6, 1).series(1.day()).take_while(|&day| day <= date(2027, 6, 16)) {
            dates.insert(0, day);
            let kept = dates_to_keep(&dates);
            dates.retain(|date| kept.contains(date));
        }
        let days = (10..=16).rev().map(|day| date(2027, 6, day));
        let weeks_and_months = "2027-06-06 2027-05-31 2027-05-30 2027-05-23 2027-04-30 2027-03-31 2027-02-28 \
            2027-01-31 2026-12-31 2026-11-30 2026-10-31 2026-09-30 2026-08-31 2026-07-31 2025-12-31 2024-12-31";
        let older = weeks_and_months.split(' ').map(|text| text.parse().unwrap());
        assert_eq!(dates, days.chain(older).collect::<Vec<Date>>());
    }
}
