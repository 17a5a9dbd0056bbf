//! Leptos components and pages.
//!
//! The server renders [`shell`] and the browser hydrates [`App`]. A page is one file, or one folder,
//! in `pages`.

mod app;
pub mod connection;
pub mod download;
#[cfg(feature = "hydrate")]
mod hydrate;
pub mod icon;
mod layout;
pub mod page;
pub mod read;
pub mod session;
mod shell;
pub mod testid;
pub mod tray;
pub mod write;

pub use app::App;
pub use shell::shell;
