//! A puzzle league in which every action takes effect exactly once.
//!
//! Two parts are libraries in their own right, and build without Leptos:
//!
//! - `dedup`, a tower layer that runs an axum handler once per idempotency key, across instances.
//! - `client`, the browser's side: an API client, a request tracker and a session handler.

#![recursion_limit = "256"]

pub mod protocol;

#[cfg(feature = "dedup")]
pub mod dedup;
#[cfg(feature = "dedup")]
mod resp;

#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "client")]
pub mod export;

#[cfg(feature = "puzzle")]
pub mod puzzle;

#[cfg(feature = "ui")]
pub mod api;
#[cfg(feature = "ui")]
pub mod ui;

#[cfg(feature = "ssr")]
pub mod server;
