//! Links to an action's diagram.

use leptos::prelude::*;

use crate::protocol::IdempotencyKey;
use crate::ui::testid;

/// Leads from a claim to its diagram.
pub(in crate::ui) fn paid_link(key: IdempotencyKey) -> AnyView {
    let href = address(key.as_str());
    view! { <a class="flow-link" href=href data-testid=testid::REWARD_FLOW>"See how it was paid"</a> }
        .into_any()
}

pub(in crate::ui) fn address(key: &str) -> String {
    format!("/flow?key={key}")
}
