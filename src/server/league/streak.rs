//! Days in a row with a solved puzzle, and what a solve is worth.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::api::Points;
use crate::puzzle::Difficulty;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Streak {
    pub days: u32,
    /// The league date of the last solve.
    pub last: Option<Date>,
}

impl Streak {
    /// Its days, if it can still be continued `today`.
    pub fn length(self, today: Date) -> u32 {
        if self.last >= today.yesterday().ok() { self.days } else { 0 }
    }

    /// The streak once a puzzle is solved `today`.
    pub fn extended(self, today: Date) -> Self {
        // A host who moves the time zone west can put the last date up to two days ahead. One that is further
        // ahead came from a wrong clock, and must not hold the streak still until that day comes.
        let latest_believable = today.saturating_add(2.days());
        match self.last {
            Some(last) if last > latest_believable => Self { last: Some(today), ..self },
            Some(last) if last >= today => self,
            _ => Self { days: self.length(today) + 1, last: Some(today) },
        }
    }

    pub fn extra_percent(self) -> u32 {
        match self.days {
            7.. => 25,
            3.. => 10,
            _ => 0,
        }
    }

    /// What a puzzle pays with this streak, after `hints`. Rounded down, but never to nothing.
    pub fn reward(self, difficulty: Difficulty, hints: u32) -> Points {
        let tenths = 10_u32.saturating_sub(hints).max(1);
        Points(i64::from(difficulty.points() * tenths * (100 + self.extra_percent()) / 1000))
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::server::league::calendar::Calendar;

    #[test]
    fn a_streak_adds_a_tenth_from_three_days_and_a_quarter_from_seven() {
        let mut streak = Streak::default();
        let rewards = date(2026, 12, 28).series(1.day()).take(8).map(|today| {
            streak = streak.extended(today).extended(today);
            streak.reward(Difficulty::Expert, 0).0
        });
        assert_eq!(rewards.collect::<Vec<_>>(), [100, 100, 110, 110, 110, 110, 125, 125]);
    }

    #[test]
    fn a_missed_day_ends_it() {
        let streak = Streak { days: 5, last: Some(date(2027, 2, 28)) };
        assert_eq!([streak.length(date(2027, 3, 1)), streak.length(date(2027, 3, 2))], [5, 0]);
        assert_eq!(streak.extended(date(2027, 3, 2)).days, 1);
    }

    #[test]
    fn it_counts_league_days_across_midnight_and_clock_changes() {
        let oslo = Calendar::named("Europe/Oslo").unwrap();
        let days_after = |times: &[&str]| {
            let dates = times.iter().map(|time| oslo.date_at(time.parse().unwrap()));
            dates.fold(Streak::default(), Streak::extended).days
        };
        // Two seconds apart, either side of midnight.
        assert_eq!(days_after(&["2027-01-01T22:59:59Z", "2027-01-01T23:00:01Z"]), 2);
        // Nearly 25 hours apart, on the day that the clocks go back.
        assert_eq!(days_after(&["2027-10-30T22:00:01Z", "2027-10-31T22:59:59Z"]), 1);
        // Little more than 23 hours apart, but the short day between them was missed.
        assert_eq!(days_after(&["2027-03-27T22:59:59Z", "2027-03-28T22:00:01Z"]), 1);
    }

    #[test]
    fn each_hint_costs_a_tenth_down_to_a_tenth() {
        let reward = |hints| Streak::default().reward(Difficulty::Easy, hints).0;
        assert_eq!([0, 1, 2, 9, 500].map(reward), [10, 9, 8, 1, 1]);
    }
}
