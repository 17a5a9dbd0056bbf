//! What a write is called, how it stands and how it ended, in a player's words.
//!
//! Everything here is worked out from the stored record alone, so that it can be said on any page and on a
//! later visit.

use leptos::prelude::window;

use super::{answer, refusal};
use crate::api::Operation;
use crate::api::friends::{Friend, Standing};
use crate::api::gifts::Gift;
use crate::api::puzzles::Verdict;
use crate::api::rewards::{ClaimsPaid, Paid};
use crate::client::json;
use crate::client::{Record, RequestState, Wait};
use crate::ui::format;

/// The words that a page gave to a write. They are kept in its record's context, one on each line.
#[derive(Default)]
pub(super) struct Wording<'a> {
    /// See [`crate::api::Write::named`].
    pub name: &'a str,
    /// See [`crate::api::Write::reports`].
    pub report: &'a str,
}

impl<'a> Wording<'a> {
    fn of(record: &'a Record) -> Self {
        let lines = record.intent.context.as_deref().and_then(|context| context.split_once('\n'));
        lines.map(|(name, report)| Self { name, report }).unwrap_or_default()
    }

    pub fn to_context(&self) -> String {
        [self.name, "\n", self.report].concat()
    }
}

/// What a write is, such as "Reward claim: Easy Binary".
pub fn title(record: &Record) -> String {
    // A gift is spelled out, since the player may be asked days later whether to send it.
    if let Some(gift) = gift(record) {
        return format!("Gift of {} to {}", gift.amount, gift.to);
    }
    let label = operation(record).map_or("Change", Operation::label);
    match Wording::of(record).name {
        "" => label.to_owned(),
        name => format!("{label}: {name}"),
    }
}

/// What a write is waiting for, or how it ended.
pub fn status_words(record: &Record) -> String {
    match record.state {
        RequestState::Completed => outcome(record),
        RequestState::Failed => refusal(record).message,
        _ => waiting_words(record).to_owned(),
    }
}

fn waiting_words(record: &Record) -> &str {
    if let Some(objection) = &record.objection {
        return &objection.message;
    }
    match record.wait {
        Some(Wait::Turn) if window().navigator().on_line() => "Waiting for the step before it",
        Some(Wait::Connection | Wait::Turn) => "Waiting for a connection",
        Some(Wait::Answer) => "Waiting for the league to answer",
        Some(Wait::Permission) => "The league does not allow this",
        Some(Wait::SignIn) => "Waiting for you to sign in",
        Some(Wait::Consent) => "Not sent yet",
        Some(Wait::Recovery) => "Still no answer. Nothing is lost.",
        None if record.state == RequestState::Unknown => "Checking…",
        None => "Saving…",
    }
}

fn outcome(record: &Record) -> String {
    let Wording { name, report } = Wording::of(record);
    if !report.is_empty() {
        return report.to_owned();
    }
    outcome_from_answer(record, name)
        .unwrap_or_else(|| operation(record).map_or("Your change was made", Operation::outcome).to_owned())
}

fn outcome_from_answer(record: &Record, name: &str) -> Option<String> {
    let paid = || answer::<Paid>(record).map(|paid| format::points(paid.points));
    let name_or = |fallback| if name.is_empty() { fallback } else { name };
    Some(match operation(record)? {
        Operation::Submit => match verdict(record)? {
            Verdict { reward: Some(reward), late: true, .. } => {
                format!("Solved after the round ended: {} to claim", format::points(reward.points))
            }
            Verdict { reward: Some(reward), .. } if reward.points.0 == 0 => {
                format!("{} solved, beyond today’s cap on points", name_or("Puzzle"))
            }
            Verdict { reward: Some(reward), .. } => {
                format!("{} solved: {} to claim", name_or("Puzzle"), format::points(reward.points))
            }
            Verdict { fault, .. } => format!("Not right: {}", mid_sentence(fault?.message)),
        },
        Operation::Claim => format!("Claimed {} for {}", paid()?, name_or("a puzzle")),
        Operation::ClaimAll => format!("Claimed {}", format::points(answer::<ClaimsPaid>(record)?.points)),
        Operation::DailyBonus => format!("Claimed the daily bonus of {}", paid()?),
        Operation::Gift => {
            let gift = gift(record)?;
            format!("Gave {} to {}", format::points(gift.amount), gift.to)
        }
        Operation::Befriend => match answer::<Friend>(record)? {
            Friend { standing: Standing::Friends, name, .. } => format!("You and {name} are now friends"),
            Friend { name, .. } => format!("Asked {name} to be friends"),
        },
        _ => return None,
    })
}

/// What the server made of an answer, if the record is of one.
pub fn verdict(record: &Record) -> Option<Verdict> {
    if operation(record)? == Operation::Submit { answer(record) } else { None }
}

/// What kind of write the record is of. A newer version of the app may have stored a kind that this one lacks.
fn operation(record: &Record) -> Option<Operation> {
    Operation::from_name(&record.intent.operation)
}

fn gift(record: &Record) -> Option<Gift> {
    let body = record.intent.body.as_deref().filter(|_| operation(record) == Some(Operation::Gift))?;
    json::parse(body)
}

/// Takes the capital off a sentence that is to follow a colon.
fn mid_sentence(mut sentence: String) -> String {
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    sentence
}
