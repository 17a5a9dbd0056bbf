//! What features share: the ledger, rewards, boards, players, the calendar and the host's settings.

pub(crate) mod boards;
pub(crate) mod calendar;
pub(crate) mod check;
pub(crate) mod keys;
pub(crate) mod ledger;
pub(crate) mod names;
pub(crate) mod opening;
pub(crate) mod players;
mod record;
pub(crate) mod rewards;
pub(crate) mod rounds;
pub(crate) mod streak;
mod summary;
pub(crate) mod transactions;

pub(crate) use record::League;
