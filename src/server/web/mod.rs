//! What every request meets: the guards, the signed-in caller, the extractors, the error response and the
//! event stream.

pub(crate) mod address;
pub(crate) mod cookies;
pub(crate) mod describe;
pub(crate) mod download;
pub(crate) mod error;
pub(crate) mod events;
pub(crate) mod extract;
mod feature;
pub(crate) mod guards;
mod hub;
pub(crate) mod limits;
pub(crate) mod onward;
mod peer;
pub(crate) mod sessions;
pub(crate) mod settings;
pub(crate) mod state;
pub(crate) mod workers;

pub(crate) use feature::{Access, Feature, Route, Routes};
pub(crate) use peer::Peer;
