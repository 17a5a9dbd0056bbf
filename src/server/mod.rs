//! The server: one module per feature, each with its routes and its Redis access.
//!
//! `routes` lists the routes and `windows` their dedup policies. `store::keys` lists the data.

// Starting and stopping.
mod address;
mod cli;
mod listener;
mod serve;
mod settings;
mod state;
mod telemetry;

// What requests pass through.
mod assets;
mod error;
mod extract;
mod guards;
mod pages;
mod routes;
mod sessions;
mod windows;

// Features.
mod accounts;
mod backup;
mod flow;
mod friends;
mod history;
mod host;
mod leaderboard;
mod profile;
mod puzzles;
mod rewards;
mod transactions;

// What features stand on.
mod league;
mod ledger;
mod name;
mod players;
mod secret;
mod store;
mod summary;
mod workers;

pub use cli::run;
