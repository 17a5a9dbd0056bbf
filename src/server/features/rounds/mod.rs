//! Rounds: a host sets them and watches over them, players enter them, and a projector shows them.
//!
//! A round's puzzles are played through the puzzles feature. What the two share is in `league::rounds`.

mod export;
mod listing;
mod plan;
mod playing;
mod report;
mod running;
mod screen;

use std::time::Duration;

use http::Method;

use crate::api::rounds::hosting::{END, EXTEND, HOSTED_ROUND, HOSTED_ROUNDS, REPORT_CSV, START, STRIKES};
use crate::api::rounds::screen::SCREEN;
use crate::api::rounds::{ROUND, ROUNDS};
use crate::dedup::Policy;
use crate::server::league::rounds::KEYS;
use crate::server::web::limits::Cost;
use crate::server::web::{Feature, Routes};

pub(crate) static FEATURE: Feature = Feature::new(routes).storing(&KEYS);

/// About what Redis needs for a round of twenty puzzles.
const ROUND_BYTES: u32 = 2500;

fn routes() -> Routes {
    let key_required = Policy::client_key(Duration::from_hours(24));
    Routes::default()
        .read(ROUNDS, listing::list)
        .read(ROUND, playing::show)
        .read(SCREEN, screen::show)
        .read(HOSTED_ROUND, report::show)
        .link(REPORT_CSV, export::download)
        .costing(Cost::HEAVY)
        .write(Method::POST, HOSTED_ROUNDS, plan::create, key_required)
        .costing(Cost::HEAVY)
        .keeping(ROUND_BYTES)
        .write(Method::PUT, HOSTED_ROUND, plan::edit, Policy::default())
        .costing(Cost::HEAVY)
        .write(Method::DELETE, HOSTED_ROUND, plan::delete, Policy::default())
        .write(Method::POST, START, running::start, Policy::default())
        .write(Method::POST, EXTEND, running::extend, Policy::default())
        .write(Method::POST, END, running::end, Policy::default())
        .write(Method::POST, STRIKES, running::strike, Policy::default())
}
