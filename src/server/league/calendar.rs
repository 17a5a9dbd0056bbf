//! League days and weeks, which follow the league's time zone.

use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use jiff::{Timestamp, ToSpan};

/// The zones that the binary carries. The system's are not used, since machines differ in which they have.
static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);
/// The database's placeholder, which is nobody's time.
const NO_ZONE: &str = "Factory";

#[derive(Debug, Clone)]
pub(crate) struct Calendar(TimeZone);

impl Calendar {
    pub fn named(time_zone: &str) -> Option<Self> {
        let zone = ZONES.get(time_zone).ok()?;
        (!zone.is_unknown() && zone.iana_name() != Some(NO_ZONE)).then_some(Self(zone))
    }

    /// The machine's own zone, or UTC if that has no name.
    pub fn of_this_machine() -> Self {
        let by_variable = std::env::var("TZ").ok().and_then(|name| Self::named(&name));
        let by_system = || Self::named(TimeZone::system().iana_name()?);
        by_variable.or_else(by_system).unwrap_or(Self(TimeZone::UTC))
    }

    /// Every name that [`Self::named`] takes, in order.
    pub fn names() -> Vec<String> {
        static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
            let mut names: Vec<String> = ZONES.available().map(|name| name.to_string()).collect();
            names.retain(|name| name != NO_ZONE);
            names.sort_unstable();
            names
        });
        NAMES.clone()
    }

    /// The time zone's name, in its proper case.
    pub fn name(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    pub fn date_at(&self, time: Timestamp) -> Date {
        self.0.to_datetime(time).date()
    }

    /// The first moment of `date`, or the nearest that timestamps reach.
    pub fn start_of(&self, date: Date) -> Timestamp {
        let nearest = if date.year() < 0 { Timestamp::MIN } else { Timestamp::MAX };
        self.0.to_timestamp(date.into()).unwrap_or(nearest)
    }

    /// `time` in RFC 3339, to the second, as the league's clocks showed it.
    pub fn format(&self, time: Timestamp) -> String {
        format!("{:.0}", time.display_with_offset(self.0.to_offset(time)))
    }

    /// Reads RFC 3339. A date and time without an offset are taken to be the league's.
    pub fn parse(&self, text: &str) -> Option<Timestamp> {
        text.parse().ok().or_else(|| self.0.to_timestamp(text.parse().ok()?).ok())
    }

    /// `time` for a player to read at `now`: "at 14:20" on the same day, or else "on Mon 4 Mar at 14:20".
    pub fn describe(&self, time: Timestamp, now: Timestamp) -> String {
        let (time, today) = (self.0.to_datetime(time), self.date_at(now));
        let pattern = if time.date() == today {
            "at %H:%M"
        } else if time.year() == today.year() {
            "on %a %-d %b at %H:%M"
        } else {
            "on %-d %b %Y at %H:%M"
        };
        time.strftime(pattern).to_string()
    }
}

/// The day on which `date`'s week starts.
pub(crate) fn monday(date: Date) -> Date {
    date.saturating_sub(date.weekday().to_monday_zero_offset().days())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_day_ends_at_the_leagues_midnight() {
        let auckland = Calendar::named("Pacific/Auckland").unwrap();
        assert_eq!(auckland.date_at("2027-01-01T10:59:59Z".parse().unwrap()), date(2027, 1, 1));
        assert_eq!(auckland.date_at("2027-01-01T11:00:00Z".parse().unwrap()), date(2027, 1, 2));
    }

    #[test]
    fn days_around_a_clock_change_have_23_and_25_hours() {
        let oslo = Calendar::named("Europe/Oslo").unwrap();
        let hours = |day: Date| {
            let (start, end) = (oslo.start_of(day), oslo.start_of(day.tomorrow().unwrap()));
            end.duration_since(start).as_hours()
        };
        assert_eq!([hours(date(2027, 3, 28)), hours(date(2027, 10, 31))], [23, 25]);
    }

    #[test]
    fn a_day_without_a_midnight_starts_when_its_clocks_do() {
        let santiago = Calendar::named("America/Santiago").unwrap();
        assert_eq!(santiago.format(santiago.start_of(date(2024, 9, 8))), "2024-09-08T01:00:00-03:00");
    }

    #[test]
    fn a_week_runs_from_monday_to_sunday() {
        assert_eq!(monday(date(2027, 1, 3)), date(2026, 12, 28));
        assert_eq!(monday(date(2027, 1, 4)), date(2027, 1, 4));
    }
}
