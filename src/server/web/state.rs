//! What every handler shares. None of it is data: that is all in Redis.

use std::net::SocketAddr;
use std::sync::Arc;

use super::cookies::Cookies;
use super::hub::Hub;
use super::limits::Limits;
use super::settings::Settings;
use super::workers::Workers;
use crate::dedup::Dedup;
use crate::server::store::{DataSettings, Schema, Store};

pub(crate) type App = Arc<Shared>;

pub(crate) struct Shared {
    pub settings: Settings,
    pub data: DataSettings,
    pub store: Store,
    pub schema: Schema,
    pub dedup: Dedup,
    pub cookies: Cookies,
    pub limits: Limits,
    /// Passes announcements on to the open event streams.
    pub events: Hub,
    /// Hashes passwords.
    pub hashers: Workers,
    /// Generates puzzles and hints.
    pub solvers: Workers,
    /// The listener's own address, which may not be one that players can use.
    pub listens_at: SocketAddr,
    /// Tells this instance from the others.
    pub instance: String,
}
