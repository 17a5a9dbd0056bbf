//! The browser's network.

use send_wrapper::SendWrapper;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortController, RequestInit};

use crate::client::{BoxFuture, Request, Response, Transport, TransportError};

/// A [`Transport`] on `fetch`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Fetch;

impl Transport for Fetch {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        Box::pin(SendWrapper::new(fetch(request)))
    }

    fn is_online(&self) -> bool {
        web_sys::window().is_none_or(|window| window.navigator().on_line())
    }
}

/// Aborts the fetch if its future is dropped before the body has been read.
struct AbortOnDrop(Option<AbortController>);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

async fn fetch(request: Request) -> Result<Response, TransportError> {
    let mut guard = AbortOnDrop(AbortController::new().ok());
    let request = build(&request, guard.0.as_ref()).map_err(|thrown| {
        let message = thrown.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
        TransportError::Invalid(message.unwrap_or_default())
    })?;
    let network = |error: gloo_net::Error| TransportError::Network(error.to_string());
    let response = request.send().await.map_err(network)?;
    let body = response.text().await.map_err(network)?;
    guard.0 = None;
    Ok(Response { status: response.status(), headers: response.headers().entries().collect(), body })
}

/// This does without gloo-net's builder, which throws on a bad header and appends `&` to a query.
fn build(request: &Request, abort: Option<&AbortController>) -> Result<gloo_net::http::Request, JsValue> {
    let headers = web_sys::Headers::new()?;
    for (name, value) in request.headers.iter() {
        headers.append(name, value)?;
    }
    let init = RequestInit::new();
    init.set_method(request.method.as_str());
    init.set_headers(&headers);
    init.set_signal(abort.map(AbortController::signal).as_ref());
    if let Some(body) = &request.body {
        init.set_body(&JsValue::from_str(body));
    }
    Ok(web_sys::Request::new_with_str_and_init(&request.url, &init)?.into())
}
