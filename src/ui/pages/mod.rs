//! One page to a file, or to a folder.

pub(super) mod class_list;
pub(super) mod dailies;
mod entrance;
pub(super) mod flow;
pub(super) mod friends;
pub(super) mod history;
pub(super) mod host;
pub(super) mod host_seasons;
pub(super) mod host_shop;
pub(super) mod leaderboard;
mod next;
pub(super) mod not_found;
pub(super) mod play;
pub(super) mod profile;
pub(super) mod puzzle;
pub(super) mod reset;
pub(super) mod rewards;
pub(super) mod rounds;
pub(super) mod shop;
pub(super) mod sign_in;
mod today;
