//! The trait through which requests reach the network.

use std::sync::Arc;

use super::{BoxFuture, Request, Response};

/// Sends one attempt. To log attempts or to inject faults, wrap one transport in another.
pub trait Transport: Send + Sync + 'static {
    /// Sends `request` and reads the whole response. Dropping the future aborts it.
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>>;

    /// Whether the device believes that it has a network.
    ///
    /// Only a hint: a browser without one can still reach a server on the same machine.
    fn is_online(&self) -> bool {
        true
    }
}

impl<T: Transport + ?Sized> Transport for Arc<T> {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        T::send(self, request)
    }

    fn is_online(&self) -> bool {
        T::is_online(self)
    }
}

/// No response came. Unless the error is `Invalid`, the server may still have acted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransportError {
    /// The connection failed or broke.
    #[error("the server could not be reached: {0}")]
    Network(String),
    /// The response, body included, did not arrive in time.
    #[error("the server did not answer in time")]
    Timeout,
    /// The caller aborted the request.
    #[error("the request was aborted")]
    Aborted,
    /// The URL, a header or the body cannot be sent.
    #[error("the request cannot be sent: {0}")]
    Invalid(String),
}
