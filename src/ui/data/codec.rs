//! How a value travels from the server to the browser inside a page.

use leptos::server::codee::{Decoder, Encoder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::client::json;

/// JSON, as with Leptos's default codec, but read without bringing `serde_json`'s parser into the wasm.
pub struct JsonCodec;

impl<T: Serialize> Encoder<T> for JsonCodec {
    type Error = serde_json::Error;
    type Encoded = String;

    fn encode(value: &T) -> Result<String, Self::Error> {
        serde_json::to_string(value)
    }
}

impl<T: DeserializeOwned> Decoder<T> for JsonCodec {
    type Error = ();
    type Encoded = str;

    fn decode(text: &str) -> Result<T, ()> {
        json::parse(text).ok_or(())
    }
}
