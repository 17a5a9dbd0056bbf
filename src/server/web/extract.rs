//! axum's extractors, refusing in the API's own error shape.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::response::{IntoResponse, Response};
use http::request::Parts;
use http::{HeaderMap, header};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api::ErrorCode;
use crate::server::store::{AppError, AppResult};

/// Whether the body is a form's, as from a page whose wasm has not loaded.
pub(crate) fn is_form(headers: &HeaderMap) -> bool {
    let content_type = headers.get(header::CONTENT_TYPE).map(|value| value.as_bytes());
    content_type.is_some_and(|value| value.starts_with(b"application/x-www-form-urlencoded"))
}

/// A JSON body, in either direction.
pub(crate) struct Json<T>(pub T);

/// Reads a JSON body. No body at all stands for `{}`.
pub(crate) fn parse_json<T: DeserializeOwned>(body: &[u8]) -> AppResult<T> {
    let parsed = axum::Json::from_bytes(if body.is_empty() { b"{}" } else { body });
    Ok(parsed.map_err(|rejection| ErrorCode::BadRequest.with(rejection.body_text()))?.0)
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = AppError;

    async fn from_request(request: Request, state: &S) -> AppResult<Self> {
        let body = Bytes::from_request(request, state).await.map_err(|_| ErrorCode::BadRequest)?;
        parse_json(&body).map(Self)
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// The query string. A parameter with no value counts as absent, as a form's empty field means.
pub(crate) struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> AppResult<Self> {
        let pairs = parts.uri.query().unwrap_or_default().split('&');
        let given: Vec<&str> =
            pairs.filter(|pair| pair.split_once('=').is_some_and(|(_, value)| !value.is_empty())).collect();
        let query = given.join("&");
        let parameters = serde_urlencoded::Deserializer::new(url::form_urlencoded::parse(query.as_bytes()));
        // A page shows this message to its player, so it names the parameter and leaves the parser's words out.
        let parsed =
            serde_path_to_error::deserialize(parameters).map_err(|error| match error.path().iter().next() {
                Some(name) => format!("The value of “{name}” in the address is not valid."),
                None => format!("The address cannot be read: {error}."),
            });
        Ok(Self(parsed.map_err(|message| ErrorCode::BadRequest.with(message))?))
    }
}

/// The id in the path. What is not an id names nothing, so it is 404.
pub(crate) struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> AppResult<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        Ok(Self(path.map_err(|_| ErrorCode::NotFound)?.0))
    }
}
