//! The page for an address that leads nowhere.

use http::StatusCode;
use leptos::prelude::*;
use leptos_meta::Title;

use crate::ui::components::icon::{self, Icon};
use crate::ui::components::page::{GoToPuzzles, set_status};

#[component]
pub fn NotFound() -> impl IntoView {
    set_status(StatusCode::NOT_FOUND);
    view! {
        <Title text="Not found" />
        <div class="empty">
            <Icon path=icon::GRID />
            <h1>"There is no page here"</h1>
            <p>"The link may be mistyped, or out of date."</p>
            <GoToPuzzles />
        </div>
    }
}
