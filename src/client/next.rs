//! The `next` parameter, which leads back to a page after signing in.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const MAX_LEN: usize = 2048;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Returns `next` if it is a path on this site, fit for a `Location` header or `location.href`.
///
/// ```
/// use solveonce::client::safe_next;
///
/// assert_eq!(safe_next("/history?kind=gift").as_deref(), Some("/history?kind=gift"));
/// assert_eq!(safe_next("//elsewhere.example"), None);
/// ```
pub fn safe_next(next: &str) -> Option<String> {
    // Browsers drop tabs, read `\` as `/` and resolve dots, and a router may decode before they do.
    // Any of those can turn a path into `//host`.
    let path = percent_decode_str(next.split(['?', '#']).next()?).decode_utf8().ok()?;
    let safe = next.len() <= MAX_LEN
        && next.starts_with('/')
        && next.bytes().all(|byte| byte.is_ascii_graphic())
        && !path.bytes().any(|byte| byte == b'\\' || byte.is_ascii_control())
        && !path.contains("//")
        && !path.split('/').any(|segment| matches!(segment, "." | ".."));
    safe.then(|| next.to_owned())
}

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
