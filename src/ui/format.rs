//! Dates, times and amounts in a player's words.

use crate::api::Points;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// `31 Jan 2027` for text that starts with `2027-01-31`. The server has applied the league's time zone.
pub(super) fn date(iso: &str) -> String {
    let parts = || {
        let month = iso.get(5..7)?.parse::<usize>().ok()?.checked_sub(1)?;
        Some((iso.get(8..10)?.trim_start_matches('0'), MONTHS.get(month)?, iso.get(..4)?))
    };
    parts().map_or_else(|| iso.to_owned(), |(day, month, year)| format!("{day} {month} {year}"))
}

/// `31 Jan 2027, 18:05` for an RFC 3339 time.
pub(super) fn date_and_time(iso: &str) -> String {
    iso.get(11..16).map_or_else(|| date(iso), |time| format!("{}, {time}", date(iso)))
}

/// `1:05`, or `1:01:05` from an hour up.
pub(super) fn clock(seconds: u64) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// `1 point`, `25 points`.
pub(super) fn points(points: Points) -> String {
    format!("{points} {}", if points.0.unsigned_abs() == 1 { "point" } else { "points" })
}

/// `1 day`, `3 days`.
pub(super) fn days(days: u32) -> String {
    format!("{days} {}", if days == 1 { "day" } else { "days" })
}

/// `+25`, or `−25` with a true minus sign.
pub(super) fn change(points: Points) -> String {
    format!("{}{}", if points < Points::ZERO { '−' } else { '+' }, points.0.unsigned_abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_keeps_the_leagues_zone() {
        assert_eq!(date_and_time("2027-01-01T00:05:09+13:00"), "1 Jan 2027, 00:05");
        assert_eq!(date("2026-12-30"), "30 Dec 2026");
    }

    #[test]
    fn what_is_no_date_is_shown_as_it_is() {
        for text in ["", "2027-00-01", "2027-13-01", "二〇二七年一月"] {
            assert_eq!(date(text), text);
        }
    }

    #[test]
    fn a_clock_shows_hours_only_when_there_are_some() {
        assert_eq!([0, 65, 3599, 3661].map(clock), ["0:00", "1:05", "59:59", "1:01:01"]);
    }

    #[test]
    fn amounts_have_their_sign_and_number() {
        assert_eq!([1, 0].map(Points).map(points), ["1 point", "0 points"]);
        assert_eq!([25, -3].map(Points).map(change), ["+25", "−3"]);
    }
}
