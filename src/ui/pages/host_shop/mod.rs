//! `/host/shop`: listing prizes, and handing over or refunding what was bought.

mod prizes;
mod purchases;

use leptos::prelude::*;

use crate::api::shop;
use crate::ui::components::page::Page;
use crate::ui::data::read::{Live, use_read};

#[component]
pub fn HostShop() -> impl IntoView {
    let (offer, bought) = (use_read(shop::shop), use_read(shop::purchases));
    view! {
        <Page title="Prizes" aside=|| view! { <a class="button" href="/host">"Back to Host"</a> }>
            // The purchases are for hosts only, so anyone else gets that refusal and no forms.
            <Live read=bought let:bought>
                <purchases::PurchaseList bought />
                <Live read=offer let:offer>
                    <prizes::PrizeList offer />
                </Live>
            </Live>
        </Page>
    }
}
