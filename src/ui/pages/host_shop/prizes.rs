//! The host's list of prizes, and the forms that add and change one.

use leptos::html;
use leptos::prelude::*;

use crate::api::shop::{self, Prize, PrizeDetails, Shop};
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::components::form::{self, Field, Fields, Form, Input};
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::pages::shop::price_and_stock;
use crate::ui::testid;

#[component]
pub(super) fn PrizeList(offer: Memo<Shop>) -> impl IntoView {
    let edited = RwSignal::new(None::<Prize>);
    let row = move |prize: Prize| {
        let (name, details) = (prize.name.clone(), price_and_stock(&prize));
        view! {
            <li data-testid=testid::PRIZE>
                <div>
                    <strong><bdi>{name}</bdi></strong>
                    <p class="small muted">{details}</p>
                </div>
                <Button testid=testid::PRIZE_EDIT on_click=move || edited.set(Some(prize.clone()))>"Change"</Button>
            </li>
        }
    };
    view! {
        <section class="section">
            <h2>"For sale"</h2>
            <ul class="card flush list" hidden=move || offer.read().prizes.is_empty()>
                {move || offer.get().prizes.into_iter().map(row).collect_view()}
            </ul>
            <AddPrize />
        </section>
        <Dialog title="Change a prize" open=Signal::derive(move || edited.read().is_some()) on_close=move || edited.set(None)>
            {edited.get_untracked().map(|prize| view! { <ChangePrize prize on_done=move || edited.set(None) /> })}
        </Dialog>
    }
    .into_any()
}

/// What is no number becomes one that the server refuses, with the rule as its reason.
fn read_details(fields: &Fields) -> PrizeDetails {
    let stock = fields.text("stock");
    PrizeDetails {
        name: fields.text("name"),
        price: fields.text("price").parse().unwrap_or_default(),
        stock: (!stock.trim().is_empty()).then(|| stock.trim().parse().unwrap_or(u32::MAX)),
        version: None,
        stock_seen: None,
    }
}

/// `testids` and `values` are those of the name, the price and the stock.
#[component]
fn PrizeFields(testids: [&'static str; 3], #[prop(optional)] values: [String; 3]) -> impl IntoView {
    let [name, price, stock] = values;
    view! {
        <Field label="Prize" name="name" testid=testids[0] value=name />
        <div class="prize-numbers">
            <Field label="Price" name="price" testid=testids[1] input=Input::Number value=price />
            <Field label="Stock" name="stock" testid=testids[2] input=Input::Number value=stock optional=true hint="Empty for no limit." />
        </div>
    }
}

#[component]
fn AddPrize() -> impl IntoView {
    let (write, node_ref) = (use_write(), NodeRef::<html::Form>::new());
    write.on_saved(move |_| form::reset(node_ref));
    let add = move |fields: Fields| {
        let details = read_details(&fields);
        write.send(shop::add(&details).named(&details.name).reports(format!("{} is for sale", details.name)));
    };
    view! {
        <div class="card form-card">
            <h3>"Add a prize"</h3>
            <p>"Players pay from their balance, so buying never costs them a place."</p>
            <Form node_ref on_submit=add>
                <PrizeFields testids=[testid::PRIZE_NAME, testid::PRIZE_PRICE, testid::PRIZE_STOCK] />
                <div class="row">
                    <WriteButton write testid=testid::PRIZE_ADD>"Add"</WriteButton>
                    <RequestStatus write />
                </div>
            </Form>
        </div>
    }
}

#[component]
fn ChangePrize(prize: Prize, #[prop(into)] on_done: Callback<()>) -> impl IntoView {
    let write = use_write();
    write.on_saved(move |_| on_done.run(()));
    let stock = prize.stock.map(|stock| stock.to_string()).unwrap_or_default();
    let values = [prize.name.clone(), prize.price.to_string(), stock];
    let prize = StoredValue::new(prize);
    let change = move |fields: Fields| {
        let Prize { id, name, version, stock, .. } = prize.get_value();
        let details = PrizeDetails { version: Some(version), stock_seen: stock, ..read_details(&fields) };
        write.send(shop::change(&id, &details).named(&name).reports(format!("Changed {}", details.name)));
    };
    let withdraw = move || {
        let Prize { id, name, .. } = prize.get_value();
        write.send(shop::withdraw(&id).named(&name).reports(format!("{name} is no longer for sale")));
    };
    view! {
        <Form on_submit=change>
            <PrizeFields testids=[testid::PRIZE_NEW_NAME, testid::PRIZE_NEW_PRICE, testid::PRIZE_NEW_STOCK] values />
            <RequestStatus write />
            <DialogActions>
                <WriteButton write on_click=withdraw testid=testid::PRIZE_WITHDRAW class="button danger">"Remove"</WriteButton>
                <WriteButton write testid=testid::PRIZE_SAVE>"Save"</WriteButton>
            </DialogActions>
        </Form>
    }
}
