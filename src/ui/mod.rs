//! Leptos components and pages.
//!
//! The server renders [`shell`] and the browser hydrates [`App`]. A page is one file, or one folder,
//! in `pages`.

mod app;
#[cfg(feature = "hydrate")]
mod hydrate;
pub mod icon;
mod layout;
pub mod page;
mod shell;
pub mod testid;

pub use app::App;
pub use shell::shell;
