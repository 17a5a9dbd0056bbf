//! The query of the page's address.

use leptos::prelude::*;
use leptos_router::hooks::use_location;

/// Follows one parameter of the query; empty while it is absent.
///
/// The router's own map decodes twice, which would change a value that holds a `%`.
pub fn use_param(name: &'static str) -> Memo<String> {
    let search = use_location().search;
    Memo::new(move |_| {
        let pairs: Vec<(String, String)> =
            serde_urlencoded::from_str(search.read().trim_start_matches('?')).unwrap_or_default();
        pairs.into_iter().find(|(own, _)| own == name).map(|(_, value)| value).unwrap_or_default()
    })
}
