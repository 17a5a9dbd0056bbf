//! Reading JSON where the reason for a failure is of no use.
//!
//! In the browser this goes through `JSON.parse`, and elsewhere through `serde_json`. Code that runs in the
//! browser should read JSON only here: one call of `serde_json::from_str` brings its whole parser into the wasm.

#[cfg(target_arch = "wasm32")]
mod js_value;

use serde::de::{DeserializeOwned, IgnoredAny};

/// The value, if `text` is JSON of that type.
#[cfg(target_arch = "wasm32")]
pub fn parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(js_value::Parsed::from_text(text)?).ok()
}

/// The value, if `text` is JSON of that type.
#[cfg(not(target_arch = "wasm32"))]
pub fn parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    serde_json::from_str(text).ok()
}

/// Whether `text` is JSON at all.
pub fn is_valid(text: &str) -> bool {
    parse::<IgnoredAny>(text).is_some()
}
