//! How a page gets its data from the server, and sends its changes back.

pub mod auth_write;
pub mod clock;
pub mod codec;
pub mod connection;
pub mod drafts;
pub mod events;
pub mod query;
pub mod read;
pub mod request_log;
mod stream;
pub mod viewer;
pub mod write;
