//! Leptos components and pages.
//!
//! The server renders `shell` and the browser hydrates [`App`]. A page is one file, or one folder,
//! in `pages`.

mod app;
mod auth_write;
mod board;
mod button;
pub mod connection;
pub mod dialog;
pub mod download;
mod empty;
mod flow;
mod form;
mod format;
#[cfg(feature = "hydrate")]
mod hydrate;
pub mod icon;
mod layout;
mod live;
mod name;
pub mod page;
mod pager;
mod pages;
mod query;
pub mod read;
pub mod session;
#[cfg(feature = "ssr")]
mod shell;
mod status_line;
pub mod testid;
pub mod tray;
mod viewer;
pub mod write;

pub use app::App;
#[cfg(feature = "ssr")]
pub use shell::shell;
