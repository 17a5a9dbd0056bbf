//! Where a player goes once they are signed in.

use axum::response::Redirect;

use crate::api::HOME;
// The server and the browser must agree on which addresses are safe, so both use the client's rule.
use crate::client::safe_next;

/// To `next` if that is on this site, and otherwise to the home page.
pub(crate) fn onward(next: Option<&str>) -> Redirect {
    Redirect::to(next.and_then(safe_next).as_deref().unwrap_or(HOME))
}
