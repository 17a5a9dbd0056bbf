//! The wasm, JS, CSS and `public/`, under an address that changes whenever they do.

#[cfg_attr(feature = "embed", path = "embedded.rs")]
#[cfg_attr(not(feature = "embed"), path = "on_disk.rs")]
mod source;

pub(crate) use source::router;

/// What every asset's path starts with.
pub(crate) fn root() -> String {
    format!("/assets/{}", source::VERSION)
}
