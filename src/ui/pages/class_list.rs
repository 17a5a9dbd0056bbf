//! `/host/class-list`: from a pasted list of names to printed cards.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::api::class_list::{
    CLASS_LIST, Card, Cards, ClassList, PREVIEW, PastedList, Preview, PreviewedName, RefusedName,
};
use crate::api::{ErrorCode, host};
use crate::client::json;
use crate::ui::components::button::Button;
use crate::ui::components::form::Fields;
use crate::ui::components::page::Page;
use crate::ui::components::qr_code::QrImage;
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::data::read::{Live, use_read};
use crate::ui::data::viewer::use_league;
use crate::ui::testid;

#[component]
pub fn ClassListPage() -> impl IntoView {
    let league = use_read(host::league);
    let (preview, cards) = (RwSignal::new(None::<Preview>), RwSignal::new(None::<Cards>));
    view! {
        <Page title="Class list" aside=|| view! { <a class="button" href="/host">"Back to Host"</a> }>
            // The league's settings are for hosts only, so anyone else gets that refusal and no form.
            <Live read=league let:_league>
                <Paste preview cards />
                {move || preview.get().map(|shown| view! { <Confirm shown preview cards /> })}
                {move || cards.get().map(|cards| view! { <CardSheet cards /> })}
            </Live>
        </Page>
    }
}

#[component]
fn Paste(preview: RwSignal<Option<Preview>>, cards: RwSignal<Option<Cards>>) -> impl IntoView {
    let write = AuthWrite::new();
    let submit = move |event: SubmitEvent| {
        let list = PastedList { text: Fields::take(&event).text("text") };
        write.send(PREVIEW, &list, move |response| {
            cards.set(None);
            preview.set(json::parse(&response.body));
        });
    };
    view! {
        <section class="card form-card not-printed">
            <h2>"Paste the names"</h2>
            <p>"Straight from a spreadsheet or a document, up to 500. For a lost card, paste that name again."</p>
            <form class="stack" on:submit=submit on:input=move |_| preview.set(None)>
                <div class="field">
                    <label for=testid::CLASS_TEXT>"Names"</label>
                    <textarea id=testid::CLASS_TEXT data-testid=testid::CLASS_TEXT name="text" rows="6" spellcheck="false" required></textarea>
                </div>
                <div class="row">
                    <Button testid=testid::CLASS_PREVIEW busy=write.busy()>"Preview"</Button>
                    <AuthStatus write />
                </div>
            </form>
        </section>
    }
    .into_any()
}

fn why_no_card(code: ErrorCode) -> &'static str {
    match code {
        ErrorCode::NameTaken => {
            "No card: the name is taken. Add an initial, or if it is their own account, make them a reset link."
        }
        other => other.message(),
    }
}

#[component]
fn Confirm(
    shown: Preview,
    preview: RwSignal<Option<Preview>>,
    cards: RwSignal<Option<Cards>>,
) -> impl IntoView {
    let write = AuthWrite::new();
    let is_empty = shown.names.is_empty();
    let count = shown.names.iter().filter(|name| name.refusal.is_none()).count();
    let list = ClassList { names: shown.names.iter().map(|name| name.name.clone()).collect() };
    let make = move || {
        write.send(CLASS_LIST, &list, move |response| {
            cards.set(json::parse(&response.body));
            preview.set(None);
        });
    };
    let row = |PreviewedName { name, has_card, refusal }| {
        let outlook = match (refusal, has_card) {
            (Some(code), _) => why_no_card(code),
            (None, true) => "Has an account from an earlier list, and gets the same card again.",
            (None, false) => "New",
        };
        view! {
            <li data-testid=testid::CLASS_NAME>
                <div><strong><bdi>{name}</bdi></strong><p class="small muted">{outlook}</p></div>
            </li>
        }
    };
    view! {
        <section class="section not-printed">
            <h2>{if is_empty { "No names were found" } else { "Check the names" }}</h2>
            <ul class="card flush list" hidden=is_empty>{shown.names.into_iter().map(row).collect_view()}</ul>
            <div class="row">
                <Button testid=testid::CLASS_MAKE class="button primary" busy=write.busy() disabled=count == 0 on_click=make>
                    {format!("Make {count} {}", if count == 1 { "card" } else { "cards" })}
                </Button>
                <AuthStatus write />
            </div>
        </section>
    }
    .into_any()
}

#[component]
fn CardSheet(cards: Cards) -> impl IntoView {
    let Cards { players, refused, sign_in, qr_code } = cards;
    let (league, code) = (use_league().get_untracked().name, Signal::stored(qr_code));
    let card = move |Card { name, password }| {
        view! {
            <li data-testid=testid::CLASS_CARD translate="no">
                <dl>
                    <dt><bdi>{league.clone()}</bdi></dt>
                    <dd class="small">{sign_in.clone()}</dd>
                    <dt>"Name"</dt>
                    <dd><strong><bdi>{name}</bdi></strong></dd>
                    <dt>"Password, with its spaces"</dt>
                    <dd><code>{password}</code></dd>
                </dl>
                <QrImage code testid=testid::CLASS_QR_CODE />
            </li>
        }
    };
    let left_out = |RefusedName { name, code }| {
        view! { <p class="notice warn not-printed"><strong><bdi>{name}</bdi></strong>" "{why_no_card(code)}</p> }
    };
    view! {
        <section class="section">
            <div class="row spread not-printed">
                <h2>"The accounts are ready"</h2>
                <Button testid=testid::CLASS_PRINT class="button primary" on_click=|| _ = window().print()>"Print the cards"</Button>
            </div>
            {refused.into_iter().map(left_out).collect_view()}
            <ul class="class-cards">{players.into_iter().map(card).collect_view()}</ul>
        </section>
    }
    .into_any()
}
