//! The server, in five layers. Each imports only those below it.
//!
//! | Layer | Holds |
//! |---|---|
//! | `app` | The command line, start-up and shutdown, the list of features, pages and assets |
//! | `features` | One folder for each thing that a user does, with its routes, scripts and keys |
//! | `web` | What every request meets: guards, limits, extractors, the signed-in caller |
//! | `league` | What features share: the ledger, rewards, boards, players and the calendar |
//! | `store` | Redis: the connection, keys, scripts, backups, migrations and the private server |

mod app;
mod features;
mod league;
mod store;
mod web;

pub use app::run;
