//! The API client, the request tracker and the session handler.
