//! What every handler shares. None of it is data: that is all in Redis.

use std::sync::Arc;

use super::accounts::Passwords;
use super::sessions::Cookies;
use super::settings::Settings;
use super::store::Store;
use super::workers::Workers;
use crate::dedup::Dedup;

pub(crate) type App = Arc<Shared>;

pub(crate) struct Shared {
    pub settings: Settings,
    pub store: Store,
    pub dedup: Dedup,
    pub cookies: Cookies,
    pub passwords: Passwords,
    /// Generates puzzles and hints.
    pub solvers: Workers,
    /// The address that players use.
    pub address: String,
    /// Tells this instance from the others.
    pub instance: String,
}
