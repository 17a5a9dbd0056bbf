//! The real binary, driven over HTTP and from its command line, against real Redis servers.

mod support;

mod access;
mod accounts;
mod backups;
mod class;
mod durability;
mod events;
mod formats;
mod friends;
mod gifts;
mod guards;
mod hosting;
mod layers;
mod ledger;
mod limits;
mod names;
mod outages;
mod profile;
mod progress;
mod proxies;
mod puzzles;
mod registration;
mod rewards;
mod seasons;
mod sessions;
mod setup_script;
mod shop;
mod sign_in_limits;
mod standings;
mod starting;
mod storage;
mod storms;
mod telemetry;
mod time;
mod windows;
