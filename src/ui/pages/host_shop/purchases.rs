//! What has been bought, for the host to hand over or refund.

use leptos::prelude::*;

use crate::api::shop::{self, Purchase, PurchaseState, Purchases};
use crate::ui::components::keyed_list::KeyedList;
use crate::ui::components::name::PlayerName;
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::pages::shop::state_badge;
use crate::ui::{format, testid};

#[component]
pub(super) fn PurchaseList(bought: Memo<Purchases>) -> impl IntoView {
    // A row keeps its place, and a new purchase comes last, so that no button slides under the host's finger.
    let rows = Memo::new(move |shown: Option<&Vec<Purchase>>| {
        let mut purchases = bought.get().purchases;
        let Some(shown) = shown else {
            purchases.sort_by_key(|purchase| purchase.state != PurchaseState::Waiting);
            return purchases;
        };
        let place = |purchase: &Purchase| shown.iter().position(|row| row.id == purchase.id);
        purchases.sort_by_key(|purchase| place(purchase).unwrap_or(usize::MAX));
        purchases
    });
    let row = move |purchase: Purchase| {
        let (id, first) = (purchase.id.clone(), purchase.state);
        let state =
            Memo::new(move |_| rows.read().iter().find(|row| row.id == id).map_or(first, |row| row.state));
        view! { <PurchaseRow purchase state /> }
    };
    let summary = move || match rows.read().iter().filter(|row| row.state == PurchaseState::Waiting).count() {
        0 => "Nothing is waiting to be handed over.".to_owned(),
        waiting => format!("{waiting} waiting to be handed over."),
    };
    view! {
        <section class="section">
            <h2>"Purchases"</h2>
            <p class="muted">{summary}</p>
            <ul class="card flush list" hidden=move || rows.read().is_empty()>
                <KeyedList each=move || rows.get() key=|purchase: &Purchase| purchase.id.as_str().to_owned() children=row />
            </ul>
        </section>
    }
    .into_any()
}

#[component]
fn PurchaseRow(purchase: Purchase, state: Memo<PurchaseState>) -> impl IntoView {
    let Purchase { id, prize, price, name, display_name, at, .. } = purchase;
    let (write, what) = (use_write(), format!("{prize} for {name}"));
    let hand_over = shop::hand_over(&id).named(&what).reports(format!("Handed {prize} over to {name}"));
    let refund =
        shop::refund(&id).named(&what).reports(format!("Refunded {} to {name}", format::points(price)));
    let (hand_over, refund) = (StoredValue::new(hand_over), StoredValue::new(refund));
    let actions = move || {
        match state.get() {
        PurchaseState::Waiting => view! {
            <WriteButton write on_click=move || write.send(refund.get_value()) testid=testid::PURCHASE_REFUND class="button">
                "Refund"
            </WriteButton>
            <WriteButton write on_click=move || write.send(hand_over.get_value()) testid=testid::PURCHASE_HAND_OVER>
                "Handed over"
            </WriteButton>
        }
        .into_any(),
        settled => state_badge(settled),
    }
    };
    view! {
        <li class="purchase" data-testid=testid::PURCHASE>
            <div>
                <p><strong><bdi>{prize}</bdi></strong>" for "<PlayerName name display_name /></p>
                <p class="small muted">{format!("{} · {}", format::points(price), format::date_and_time(&at))}</p>
                <RequestStatus write />
            </div>
            <div class="row">{actions}</div>
        </li>
    }
    .into_any()
}
