//! A tower layer that runs a handler once per idempotency key.
