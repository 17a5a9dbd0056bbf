//! What a handler's signature says about its route, for the API's description.
//!
//! A handler can be routed only if its extractors and its answer can describe themselves, so no route is missing.

use axum::Extension;
use axum::extract::State;
use axum::handler::Handler;
use axum::response::Response;
use http::{HeaderMap, StatusCode};
use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::extract::{Json, Path, Query};
use super::sessions::{Caller, Host};
use super::state::App;
use crate::dedup::RequestKey;

/// Gives a type's JSON Schema, and leaves the schemas that it refers to with the generator.
pub(crate) type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

/// What a route takes and what it answers when it succeeds.
#[derive(Default)]
pub(crate) struct Signature {
    pub query: Option<SchemaOf>,
    pub body: Option<SchemaOf>,
    pub is_for_hosts: bool,
    pub success: Success,
}

#[derive(Default)]
pub(crate) enum Success {
    #[default]
    NoContent,
    Json(SchemaOf),
    /// Anything else, by its media type.
    Other(&'static str),
}

impl Success {
    pub fn json<T: JsonSchema>() -> Self {
        Self::Json(SchemaGenerator::subschema_for::<T>)
    }
}

/// An extractor or an answer. One that tells the API's user nothing needs only an empty `impl`.
pub(crate) trait Describe {
    fn as_input(_: &mut Signature) {}
    fn as_output(_: &mut Signature) {}
}

impl<T: JsonSchema> Describe for Json<T> {
    fn as_input(signature: &mut Signature) {
        signature.body = Some(SchemaGenerator::subschema_for::<T>);
    }

    fn as_output(signature: &mut Signature) {
        signature.success = Success::json::<T>();
    }
}

impl<T: JsonSchema> Describe for Query<T> {
    fn as_input(signature: &mut Signature) {
        signature.query = Some(T::json_schema);
    }
}

impl Describe for Host {
    fn as_input(signature: &mut Signature) {
        signature.is_for_hosts = true;
    }
}

impl<T: Describe, Error> Describe for Result<T, Error> {
    fn as_output(signature: &mut Signature) {
        T::as_output(signature);
    }
}

impl<Headers, Body: Describe> Describe for (Headers, Body) {
    fn as_output(signature: &mut Signature) {
        Body::as_output(signature);
    }
}

impl Describe for Caller {}
impl Describe for HeaderMap {}
impl Describe for RequestKey {}
impl Describe for State<App> {}
impl Describe for StatusCode {}
impl<T> Describe for Extension<T> {}
impl<T> Describe for Path<T> {}
/// A handler that builds its own response names the body with `Routes::answering`.
impl Describe for Response {}

/// An axum handler whose [`Signature`] is known.
pub(crate) trait ApiHandler<T>: Handler<T, App> {
    fn signature() -> Signature;
}

macro_rules! api_handler {
    ($($input:ident),*) => {
        impl<F, Answer, Marker, $($input: Describe),*> ApiHandler<(Marker, $($input,)*)> for F
        where
            F: Handler<(Marker, $($input,)*), App> + FnOnce($($input),*) -> Answer,
            Answer: Future<Output: Describe>,
        {
            fn signature() -> Signature {
                let mut signature = Signature::default();
                $($input::as_input(&mut signature);)*
                Answer::Output::as_output(&mut signature);
                signature
            }
        }
    };
}

api_handler!(A);
api_handler!(A, B);
api_handler!(A, B, C);
api_handler!(A, B, C, D);
api_handler!(A, B, C, D, E);
api_handler!(A, B, C, D, E, G);
