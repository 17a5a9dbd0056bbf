//! The API's description in OpenAPI 3.1, made from the routes and from the types of `api`.

use axum::body::Bytes;
use axum::routing::{MethodRouter, get};
use http::Method;
use http::header::CONTENT_TYPE;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::api::{ApiError, auth};
use crate::protocol::IdempotencyKey;
use crate::server::web::describe::Success;
use crate::server::web::state::App;
use crate::server::web::{Access, Route};

const KEY_PATTERN: &str =
    "^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9_.-]+_[0-9]+_[A-Za-z0-9-]+)$";

pub(super) fn serve(routes: &[Route]) -> MethodRouter<App> {
    let body = Bytes::from(document(routes).to_string());
    get(([(CONTENT_TYPE, "application/json")], body))
}

fn document(routes: &[Route]) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.definitions_path = "/components/schemas".into();
    });
    let mut schemas = settings.into_generator();
    let mut paths = json!({});
    for route in routes.iter().filter(|route| !matches!(route.access, Access::Link)) {
        paths[route.path][route.method.as_str().to_lowercase()] = operation(route, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "SolveOnce",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "A puzzle league in which every action takes effect exactly once. Answers may gain fields.",
        },
        "paths": paths,
        "security": [{ "accessToken": [] }],
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": { "accessToken": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn operation(route: &Route, schemas: &mut SchemaGenerator) -> Value {
    let Route { method, path, access, signature, .. } = route;
    let mut operation = json!({ "operationId": operation_id(method, path) });
    let mut parameters: Vec<Value> = path_parameters(path).collect();
    let mut notes = Vec::new();

    if let Some(query) = signature.query {
        parameters.extend(query_parameters(query(schemas).as_value()));
    }
    if let Some(body) = signature.body {
        let schema = body(schemas);
        let required = has_required_fields(&schema, schemas);
        operation["requestBody"] = json!({ "required": required, "content": json_content(schema) });
    }
    if signature.is_for_hosts {
        notes.push("For hosts only.".to_owned());
    }
    // It has no dedup record, but the key lets a player whose answer was lost send it again.
    if *path == auth::REGISTER {
        parameters.push(key_parameter(false));
    }
    match access {
        Access::Public => operation["security"] = json!([]),
        Access::Deduplicated(policy) => {
            let seconds = policy.window().as_secs();
            parameters.push(key_parameter(policy.requires_key()));
            notes.push(format!("A duplicate gets the first response for {seconds} seconds."));
            operation["x-dedup-window-seconds"] = seconds.into();
        }
        Access::SignedIn | Access::Link => (),
    }
    if !notes.is_empty() {
        operation["description"] = notes.join(" ").into();
    }
    operation["parameters"] = parameters.into();
    operation["responses"] = responses(&signature.success, schemas);
    operation
}

/// Such as `post_puzzles_id_submissions`.
fn operation_id(method: &Method, path: &str) -> String {
    let words = path.trim_start_matches("/api").split(|c: char| !c.is_ascii_alphanumeric());
    let words = [method.as_str()].into_iter().chain(words).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

fn path_parameters(path: &str) -> impl Iterator<Item = Value> {
    let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    names.map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }))
}

/// One parameter for each field of the query's type.
fn query_parameters(query: &Value) -> impl Iterator<Item = Value> {
    let fields = query["properties"].as_object().into_iter().flat_map(Map::iter);
    fields.map(|(name, schema)| {
        let required = query["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        json!({ "name": name, "in": "query", "required": required, "schema": schema })
    })
}

/// An absent body is read as `{}`, so only such a body has to be sent.
fn has_required_fields(reference: &schemars::Schema, schemas: &SchemaGenerator) -> bool {
    let name = reference.get("$ref").and_then(Value::as_str).and_then(|path| path.rsplit('/').next());
    name.and_then(|name| schemas.definitions().get(name))
        .is_none_or(|schema| schema.get("required").is_some())
}

fn key_parameter(is_required: bool) -> Value {
    json!({
        "name": "Idempotency-Key",
        "in": "header",
        "required": is_required,
        "description": "A UUID or {operation}_{timestamp}_{randomId}. Send the same one with every try of one action.",
        "schema": { "type": "string", "maxLength": IdempotencyKey::MAX_LEN, "pattern": KEY_PATTERN },
    })
}

fn responses(success: &Success, schemas: &mut SchemaGenerator) -> Value {
    let (status, content) = match success {
        Success::NoContent => ("204", json!({})),
        Success::Json(schema) => ("200", json_content(schema(schemas))),
        Success::Other(media_type) => ("200", json!({ *media_type: {} })),
    };
    let error = json_content(schemas.subschema_for::<ApiError>());
    json!({
        status: { "description": "It succeeded.", "content": content },
        "default": { "description": format!("An {}.", ApiError::schema_name()), "content": error },
    })
}

fn json_content(schema: schemars::Schema) -> Value {
    json!({ "application/json": { "schema": schema } })
}
