//! Leptos components and pages.
//!
//! The server renders `shell` and the browser hydrates [`App`]. A page is one file, or one folder,
//! in `pages`.

mod app;
mod board;
mod components;
mod data;
mod flow;
mod format;
mod pages;
mod session;
mod testid;

pub use app::App;
#[cfg(feature = "ssr")]
pub use app::shell::shell;
