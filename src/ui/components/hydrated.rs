//! Whether the page has been hydrated.

use leptos::prelude::*;

/// False on the server and while hydrating; true once the page can act on a click.
pub fn use_live() -> ReadSignal<bool> {
    let is_hydrating = Owner::current_shared_context().is_some_and(|context| context.during_hydration());
    let (is_live, set_live) = signal(cfg!(feature = "hydrate") && !is_hydrating);
    Effect::new(move || set_live.set(true));
    is_live
}
