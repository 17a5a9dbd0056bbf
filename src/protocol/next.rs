//! Which addresses a sign-in may lead on to. The server and the browser both do the leading, so they share the rule.

use percent_encoding::percent_decode_str;

const MAX_LEN: usize = 2048;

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
