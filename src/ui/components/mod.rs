//! The small parts from which pages are built.

pub mod button;
pub mod copy_field;
pub mod dialog;
pub mod download;
pub mod empty;
pub mod flow_link;
pub mod form;
pub mod hydrated;
pub mod icon;
pub mod keyed_list;
pub mod name;
pub mod page;
pub mod pager;
pub mod player_field;
pub mod qr_code;
pub mod status_line;
