//! The command line, start-up and shutdown, the list of features, and the pages and assets.

mod assets;
mod cli;
mod features;
mod listener;
mod logout;
mod openapi;
mod pages;
mod routes;
mod serve;
mod telemetry;
mod upkeep;

pub use cli::run;
