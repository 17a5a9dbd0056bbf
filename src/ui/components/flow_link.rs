//! The link from a claim to its diagram on the Flow page.

use leptos::prelude::*;

use crate::api::League;
use crate::api::flow::diagram_url;
use crate::protocol::IdempotencyKey;
use crate::ui::testid;

pub fn paid_link(key: IdempotencyKey) -> AnyView {
    if use_context::<RwSignal<League>>().is_some_and(|league| !league.read().flow) {
        return ().into_any();
    }
    let href = diagram_url(key.as_str());
    view! { <a class="flow-link" href=href data-testid=testid::REWARD_FLOW>"See how it was paid"</a> }
        .into_any()
}
