//! `/shop`: spending the balance on the host's prizes.

use leptos::prelude::*;

use crate::api::shop::{self, Prize, Purchase, PurchaseState, Shop as Offer};
use crate::api::{Points, PrizeId};
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::components::empty::Empty;
use crate::ui::components::icon;
use crate::ui::components::keyed_list::KeyedList;
use crate::ui::components::page::Page;
use crate::ui::data::read::{Live, use_read};
use crate::ui::data::viewer::use_me;
use crate::ui::data::write::{RequestStatus, use_write};
use crate::ui::{format, testid};

#[component]
pub fn Shop() -> impl IntoView {
    let (read, me) = (use_read(shop::shop), use_me());
    view! {
        <Page title="Shop">
            <Live read=me let:me>
                <p class="muted">
                    {move || format!("You have {} to spend. Buying does not lower your score.", format::points(me.read().balance))}
                </p>
                <Live read let:offer>
                    <Prizes offer balance=Signal::derive(move || me.read().balance) />
                    {move || own_purchases(offer.get().purchases)}
                </Live>
            </Live>
        </Page>
    }
}

#[component]
fn Prizes(offer: Memo<Offer>, balance: Signal<Points>) -> impl IntoView {
    let ids = move || offer.read().prizes.iter().map(|prize| prize.id.clone()).collect::<Vec<_>>();
    let row = move |id: PrizeId| {
        let find = move || offer.read().prizes.iter().find(|prize| prize.id == id).cloned();
        let first = untrack(&find)?;
        let prize = Memo::new(move |last| find().unwrap_or_else(|| last.unwrap_or(&first).clone()));
        Some(view! { <PrizeRow prize balance /> })
    };
    let empty = move || {
        let advice = "Your host can list prizes here, which you buy with your points.";
        offer
            .read()
            .prizes
            .is_empty()
            .then(|| view! { <Empty icon=icon::STAR title="Nothing for sale yet" advice /> })
    };
    view! {
        <div class="card flush">
            {empty}
            <ul class="list">
                <KeyedList each=ids key=|id: &PrizeId| id.as_str().to_owned() children=row />
            </ul>
        </div>
    }
    .into_any()
}

#[component]
fn PrizeRow(prize: Memo<Prize>, balance: Signal<Points>) -> impl IntoView {
    // The player confirms the prize as they saw it, so a price that changes meanwhile is refused and not paid.
    let (write, chosen) = (use_write(), RwSignal::new(None::<Prize>));
    write.watch(move || shop::buy(&prize.get_untracked()));
    let buy = move || {
        if let Some(prize) = chosen.try_update(Option::take).flatten() {
            let report = format!("Bought {} for {}", prize.name, format::points(prize.price));
            write.send(shop::buy(&prize).named(&prize.name).reports(report));
        }
    };
    let lacking = move || Points(prize.read().price.0 - balance.get().0).max(Points::ZERO);
    let details = move || match (prize.read().stock, lacking()) {
        (Some(0), _) | (_, Points::ZERO) => price_and_stock(&prize.read()),
        (_, lacking) => format!("{} · you need {lacking} more", price_and_stock(&prize.read())),
    };
    let disabled = Signal::derive(move || prize.read().stock == Some(0) || lacking() > Points::ZERO);
    let summary = move || {
        chosen.get_untracked().map(|Prize { name, price, .. }| {
            view! {
                <div class="gift-summary">
                    <p class="figure">{format::points(price)}</p>
                    <p>"for "<bdi>{name}</bdi></p>
                </div>
            }
        })
    };
    view! {
        <li data-testid=testid::PRIZE>
            <div>
                <strong><bdi>{move || prize.get().name}</bdi></strong>
                <p class="small muted">{details}</p>
                <RequestStatus write />
            </div>
            <Button
                testid=testid::PRIZE_BUY
                class="button primary"
                busy=Signal::derive(move || write.busy())
                disabled
                on_click=move || chosen.set(Some(prize.get_untracked()))
            >
                "Buy"
            </Button>
            <Dialog title="Buy this?" open=Signal::derive(move || chosen.read().is_some()) on_close=move || chosen.set(None)>
                {summary()}
                <DialogActions>
                    <Button testid=testid::PRIZE_CONFIRM class="button primary" on_click=buy>"Buy"</Button>
                </DialogActions>
            </Dialog>
        </li>
    }
    .into_any()
}

/// Such as "25 points · 3 left".
pub(super) fn price_and_stock(prize: &Prize) -> String {
    let price = format::points(prize.price);
    match prize.stock {
        None => price,
        Some(0) => format!("{price} · sold out"),
        Some(left) => format!("{price} · {left} left"),
    }
}

pub(super) fn state_badge(state: PurchaseState) -> AnyView {
    let (class, words) = match state {
        PurchaseState::Waiting => ("badge", "To collect from your host"),
        PurchaseState::HandedOver => ("badge ok", "Handed over"),
        PurchaseState::Refunded => ("badge", "Refunded"),
    };
    view! { <span class=class>{words}</span> }.into_any()
}

fn own_purchases(purchases: Vec<Purchase>) -> Option<AnyView> {
    let row = |Purchase { prize, price, at, state, .. }| {
        view! {
            <li data-testid=testid::PURCHASE>
                <div>
                    <strong><bdi>{prize}</bdi></strong>
                    <p class="small muted">{format!("{} · {}", format::points(price), format::date_and_time(&at))}</p>
                </div>
                {state_badge(state)}
            </li>
        }
    };
    (!purchases.is_empty()).then(|| {
        view! {
            <section class="section">
                <h2>"Your purchases"</h2>
                <ul class="card flush list">{purchases.into_iter().map(row).collect_view()}</ul>
            </section>
        }
        .into_any()
    })
}
