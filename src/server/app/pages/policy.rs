//! The Content Security Policy of a page.

use http::{HeaderMap, header};

/// The policy for the browser that sent `request`. Only inline scripts that carry `nonce` may run.
pub(super) fn for_page(request: &HeaderMap, nonce: &str) -> String {
    let user_agent = request.get(header::USER_AGENT).and_then(|value| value.to_str().ok());
    // Safari 15 does not know the keyword for wasm alone, and runs wasm only where it may also run `eval`.
    let wasm = if user_agent.is_some_and(is_safari_15) { "'unsafe-eval'" } else { "'wasm-unsafe-eval'" };
    // `cargo leptos watch` announces a new build over a WebSocket.
    let reload = if std::env::var_os("LEPTOS_WATCH").is_some() { " ws:" } else { "" };
    format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' {wasm}; style-src 'self'; \
         img-src 'self' data:; manifest-src 'self'; connect-src 'self'{reload}; form-action 'self'; \
         base-uri 'none'; frame-ancestors 'none'"
    )
}

/// Every browser on iOS 15 has Safari 15's engine, and names the system. Safari on an iPad poses as a Mac,
/// and names only its own version.
fn is_safari_15(user_agent: &str) -> bool {
    user_agent.contains("AppleWebKit/605.")
        && (user_agent.contains(" OS 15_") || user_agent.contains(" Version/15."))
}
