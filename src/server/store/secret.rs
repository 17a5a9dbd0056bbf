//! Random tokens, and the digests that Redis holds in their place.

/// A token of 244 random bits.
pub(crate) fn token() -> String {
    format!("{}{}", uuid::Uuid::new_v4().simple(), uuid::Uuid::new_v4().simple())
}

/// A random id of eight characters, for what only has to differ from a few others.
pub(crate) fn short_id() -> String {
    token()[..8].to_owned()
}

/// 128 bits of `text`'s hash, in hexadecimal.
pub(crate) fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}
