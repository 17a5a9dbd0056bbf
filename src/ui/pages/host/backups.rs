//! The newest backup's age, and any trouble with the disk.

use leptos::prelude::*;

use crate::api::host::HostedLeague;
use crate::ui::testid;

#[component]
pub(super) fn Backups(league: Memo<HostedLeague>) -> impl IntoView {
    let troubles = move || {
        let notice = |trouble: &String| view! { <p class="notice warn">{trouble.clone()}</p> };
        league.read().storage.troubles.iter().map(notice).collect_view()
    };
    view! {
        <section class="card stack backups" data-testid=testid::HOST_BACKUPS>
            <h2>"Backups"</h2>
            <p class="small muted">{move || league.read().storage.backup.clone()}</p>
            {troubles}
        </section>
    }
    .into_any()
}
