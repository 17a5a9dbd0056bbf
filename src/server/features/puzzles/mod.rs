//! Issuing puzzles, keeping each player's work on them, and taking answers.

pub(crate) mod daily;
mod issuing;
mod lessons;
mod merge;
mod overview;
mod own_times;
pub(crate) mod pace;
mod payout;
mod pictures;
mod play;
mod playing;
pub(crate) mod practice;
mod progress;
mod record;
mod techniques;

use http::Method;

pub(crate) use self::issuing::generate_for_league;
pub(crate) use self::record::{PlayRecord, records_of};
use crate::api::dailies::OWN_TIMES;
use crate::api::progress::PROGRESS;
use crate::api::puzzles::{DAILY, HINTS, NEXT, NEXT_PAGE, OVERVIEW, PUZZLE, SKIP, SUBMISSIONS, TECHNIQUES};
use crate::dedup::Policy;
use crate::server::store::{Key, Lua, Shape, keys};
use crate::server::web::limits::Cost;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes).storing(&KEYS).on_account_deletion(&FORGET);

static FORGET: Lua = Lua::new(include_str!("forget.lua"), &[&KEYS]);

keys! {
    /// A player's play records, by puzzle.
    PLAYS = Key::record("plays:{player}").deleted_with_account();
    /// The packed puzzles that many players get, such as the dailies, by id.
    SHARED_PUZZLES = Key::record("shared-puzzles");
    /// The numbers of the nonogram pictures that a player has met, by difficulty.
    PICTURES = Key::record("pictures:{player}").deleted_with_account();
    /// The same for the league's dailies.
    DAILY_PICTURES = Key::record("daily-pictures");
    /// How many hints a player has been charged for, by technique.
    HINTED = Key::record("hinted:{player}").deleted_with_account();
    /// A player's solves and times by kind and difficulty, and what practice has earned them today.
    TALLIES = Key::record("tallies:{player}").deleted_with_account();
    /// Who has solved a daily that they began on its day, by time and then by hints.
    DAILY_TIMES = Key::index("daily-times:{puzzle}", Shape::SortedSet, &PLAYS, daily::index_time);
    /// The players who have a time for any daily of one date.
    DAILY_FINISHERS = Key::index("daily-finishers:{date}", Shape::Hash, &PLAYS, daily::index_finisher);
    /// The id of a player's open puzzle of each kind and difficulty.
    OPEN = Key::index("open:{player}", Shape::Hash, &PLAYS, record::index_open).deleted_with_account();
    /// The ids of the other puzzles on which a player has an unfinished grid, such as dailies, by its version.
    UNFINISHED =
        Key::index("unfinished:{player}", Shape::SortedSet, &PLAYS, record::index_unfinished).deleted_with_account();
    /// The ids of a player's skipped puzzles, by time.
    SKIPPED = Key::index("skipped:{player}", Shape::SortedSet, &PLAYS, record::index_skipped).deleted_with_account();
}

fn routes() -> Routes {
    Routes::default()
        .read(OVERVIEW, overview::overview)
        .read(NEXT, issuing::next)
        .costing(Cost::HEAVY)
        .read(DAILY, issuing::daily)
        .read(PUZZLE, issuing::by_id)
        .read(TECHNIQUES, techniques::list)
        .read(OWN_TIMES, own_times::read)
        .link(NEXT_PAGE, issuing::next_page)
        .write(Method::POST, SUBMISSIONS, playing::submit, Policy::default())
        .keeping(600)
        .write(Method::POST, SKIP, progress::skip, Policy::default())
        // The play record counts a hint once by itself, and the answer quotes a price that later hints change.
        .write(Method::POST, HINTS, playing::hint, Policy::read_only())
        .costing(Cost::HEAVY)
        // A save is ordered by its version, so a repeated one changes nothing without any record.
        .unrecorded(Method::PUT, PROGRESS, progress::save)
}
