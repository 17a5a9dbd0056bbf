//! How a page gets its data from the server, and sends its changes back.

pub mod auth_write;
pub mod connection;
pub mod events;
pub mod query;
pub mod read;
pub mod request_log;
pub mod viewer;
pub mod write;
