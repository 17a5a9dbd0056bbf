//! Which board a request means, and which come before and after it.

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use serde::Deserialize;

use super::{Period, Seasons};
use crate::api::ErrorCode;
use crate::api::leaderboard::Board;
use crate::server::league::calendar::monday;
use crate::server::league::keys::FINAL_BOARD;
use crate::server::store::{AppResult, Store};

/// The query of a leaderboard, or of its export.
#[derive(Deserialize, schemars::JsonSchema)]
pub(crate) struct BoardChoice {
    #[serde(default)]
    pub board: Board,
    /// A date in the week or month, or a season's id. Without it, the board is the present one.
    period: Option<String>,
}

pub(crate) struct ChosenBoard {
    /// The sorted set to read.
    pub key: String,
    pub title: String,
    earlier: Option<String>,
    /// The first day of a week or month.
    start: Option<Date>,
    /// Present if the board's time is over.
    pub later: Option<String>,
}

impl ChosenBoard {
    /// The period before this one. `began` is the date of the league's first points, before which none is offered.
    pub fn earlier(&self, began: Date) -> Option<String> {
        self.earlier.clone().filter(|_| self.start.is_none_or(|start| start > began))
    }
}

impl BoardChoice {
    pub async fn resolve(&self, store: &Store, today: Date) -> AppResult<ChosenBoard> {
        let of_calendar = |period: Period, start: Date, length: Span, title: String| {
            let (earlier, later) = (start.saturating_sub(length), start.saturating_add(length));
            ChosenBoard {
                key: period.board(),
                title,
                earlier: Some(earlier.to_string()),
                start: Some(start),
                later: (later <= today).then(|| later.to_string()),
            }
        };
        Ok(match self.board {
            Board::All | Board::Friends => ChosenBoard {
                key: Period::AllTime.board(),
                title: "All time".into(),
                earlier: None,
                start: None,
                later: None,
            },
            Board::Week => {
                let start = monday(self.date(today)?);
                let title = start.strftime("Week of %-d %B %Y").to_string();
                of_calendar(Period::Week(start), start, 1.week(), title)
            }
            Board::Month => {
                let start = self.date(today)?.first_of_month();
                of_calendar(Period::Month(start), start, 1.month(), start.strftime("%B %Y").to_string())
            }
            Board::Season => self.season(&Seasons::load(store).await?)?,
        })
    }

    fn date(&self, today: Date) -> AppResult<Date> {
        let date = self.period.as_deref().map_or(Ok(today), str::parse);
        Ok(date.map_err(|_| {
            ErrorCode::BadRequest.with("The period of a week or month is a date, YYYY-MM-DD.")
        })?)
    }

    fn season(&self, seasons: &Seasons) -> AppResult<ChosenBoard> {
        let present = seasons.present();
        let number = self.period.as_deref().map_or(Ok(present), str::parse).ok();
        let unknown = || ErrorCode::NotFound.with("The league has had no such season.");
        let number = number.filter(|number| (1..=present).contains(number)).ok_or_else(unknown)?;
        Ok(ChosenBoard {
            key: if number == present { Period::Season(number).board() } else { FINAL_BOARD.of(number) },
            title: seasons.name(number).to_owned(),
            earlier: (number > 1).then(|| (number - 1).to_string()),
            start: None,
            later: (number < present).then(|| (number + 1).to_string()),
        })
    }
}
