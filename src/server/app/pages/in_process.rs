//! The API client's transport on the server: a call to the API's router, as the page's viewer.

use axum::Router;
use axum::body::Body;
use http::header::HOST;
use http::request::Parts;
use tower::ServiceExt;

use crate::client::{BoxFuture, Request, Response, Transport, TransportError};
use crate::server::web::Peer;
use crate::server::web::sessions::Caller;

pub(super) struct InProcess {
    pub api: Router,
    /// The request for the page.
    pub page: Parts,
}

impl InProcess {
    async fn call(&self, request: Request) -> anyhow::Result<Response> {
        let mut inner = http::Request::builder().method(request.method).uri(request.url);
        if let Some(host) = self.page.headers.get(HOST) {
            inner = inner.header(HOST, host);
        }
        if let Some(caller) = self.page.extensions.get::<Caller>() {
            inner = inner.extension(caller.clone());
        }
        if let Some(peer) = self.page.extensions.get::<Peer>() {
            inner = inner.extension(*peer);
        }
        let (parts, body) = self.api.clone().oneshot(inner.body(Body::empty())?).await?.into_parts();
        let body = String::from_utf8(axum::body::to_bytes(body, usize::MAX).await?.into())?;
        let headers = parts
            .headers
            .iter()
            .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())));
        Ok(Response { status: parts.status.as_u16(), headers: headers.collect(), body })
    }
}

impl Transport for InProcess {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        Box::pin(async {
            self.call(request).await.map_err(|error| TransportError::Network(error.to_string()))
        })
    }
}
