//! Rounds as players and a projector see them.

mod countdown;
mod links;
pub(in crate::ui) mod list;
pub(in crate::ui) mod round;
pub(in crate::ui) mod screen;

use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

pub(super) use self::countdown::Countdown;
pub(super) use self::links::CurrentRounds;
use super::not_found::NotFound;
use crate::api::RoundId;

/// Shows `page` for the round in the address, and builds it anew when that is another.
pub(super) fn for_round_in_address(page: fn(RoundId) -> AnyView) -> impl IntoView {
    let params = use_params_map();
    let id = Memo::new(move |_| params.read().get("id").unwrap_or_default());
    move || match RoundId::try_from(id.get()) {
        Ok(id) => untrack(|| page(id)),
        Err(_) => view! { <NotFound /> }.into_any(),
    }
}
