//! One folder for each thing that a user does. Each has a `FEATURE`, which names its routes and its keys.

pub(crate) mod accounts;
pub(crate) mod boards;
pub(crate) mod class_list;
pub(crate) mod dailies;
pub(crate) mod flow;
pub(crate) mod friends;
pub(crate) mod gifts;
pub(crate) mod history;
pub(crate) mod hosting;
pub(crate) mod menu;
pub(crate) mod profile;
pub(crate) mod puzzles;
pub(crate) mod rewards;
pub(crate) mod rounds;
pub(crate) mod seasons;
pub(crate) mod shop;
