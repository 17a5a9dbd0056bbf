//! The `next` parameter, which leads back to a page after signing in.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::protocol::next::safe_next;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The address of the sign-in page that leads back to `here`.
///
/// ```
/// use solveonce::client::sign_in_url;
///
/// assert_eq!(sign_in_url("/", "/history?kind=gift"), "/?next=%2Fhistory%3Fkind%3Dgift");
/// assert_eq!(sign_in_url("/", "/"), "/");
/// ```
pub fn sign_in_url(sign_in_path: &str, here: &str) -> String {
    match way_back(sign_in_path, here) {
        Some(next) => format!("{sign_in_path}?next={}", utf8_percent_encode(&next, RESERVED)),
        None => sign_in_path.to_owned(),
    }
}

/// `here`, if it is safe and is not the sign-in page itself.
pub(super) fn way_back(sign_in_path: &str, here: &str) -> Option<String> {
    safe_next(here).filter(|next| next.split(['?', '#']).next() != Some(sign_in_path))
}
