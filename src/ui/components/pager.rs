//! Paging by cursor.

use leptos::prelude::*;

use crate::ui::testid;

/// Links to the first and the next page, each a label and an address, where there is such a page.
#[component]
pub fn Pager(first: Option<(&'static str, String)>, next: Option<(&'static str, String)>) -> impl IntoView {
    let link =
        |(label, href), testid| view! { <a class="button small" href=href data-testid=testid>{label}</a> };
    view! {
        <div class="row">
            {first.map(|first| link(first, testid::PAGE_FIRST))}
            {next.map(|next| link(next, testid::PAGE_NEXT))}
        </div>
    }
    .into_any()
}
