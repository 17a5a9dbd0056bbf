//! Giving points: the player names a recipient and an amount, sees who that is, and confirms.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::api::gifts::{self, Gift, Recipient};
use crate::api::{ApiError, ErrorCode, Points, me};
use crate::client::RequestState;
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::components::form::{self, Field, Fields, Form, Input};
use crate::ui::components::name::PlayerName;
use crate::ui::components::player_field::PlayerField;
use crate::ui::components::status_line::StatusLine;
use crate::ui::data::read::fetch;
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::{format, testid};

/// The form's inputs, which a friend's row can fill in.
#[derive(Clone, Copy, Default)]
pub(super) struct GiftInputs {
    to: NodeRef<html::Input>,
    amount: NodeRef<html::Input>,
}

impl GiftInputs {
    pub(super) fn address_to(self, name: &str) {
        if let (Some(to), Some(amount)) = (self.to.get_untracked(), self.amount.get_untracked()) {
            to.set_value(name);
            _ = amount.focus();
        }
    }
}

/// A gift that awaits its giver's word.
#[derive(Clone)]
struct Draft {
    recipient: Recipient,
    amount: Points,
}

#[component]
pub(super) fn GiftCard(inputs: GiftInputs) -> impl IntoView {
    let (write, node_ref) = (use_write(), NodeRef::<html::Form>::new());
    let (draft, refusal) = (RwSignal::new(None::<Draft>), RwSignal::new(None::<String>));
    let is_reviewing = RwSignal::new(false);
    write.on_saved(move |_| form::reset(node_ref));

    let review = move |fields: Fields| {
        if is_reviewing.get_untracked() || write.busy() {
            return;
        }
        write.reset();
        refusal.set(None);
        is_reviewing.set(true);
        spawn_local(async move {
            match prepare(&fields).await {
                Ok(prepared) => _ = draft.try_set(Some(prepared)),
                Err(error) => _ = refusal.try_set(Some(error.message)),
            }
            is_reviewing.try_set(false);
        });
    };
    let confirm = move || {
        if let Some(Draft { recipient, amount }) = draft.try_update(Option::take).flatten() {
            write.send(gifts::send(&Gift { to: recipient.name, amount }));
        }
    };
    let summary = move || {
        draft.get_untracked().map(|Draft { recipient: Recipient { name, display_name, friend }, amount }| {
            view! {
                <div class="gift-summary">
                    <p class="figure">{format::points(amount)}</p>
                    <p>"to "<PlayerName name display_name /></p>
                    <p class="small">{if friend { "Your friend" } else { "Not one of your friends" }}</p>
                </div>
            }
        })
    };
    let refused = Signal::derive(move || refusal.get().map(|reason| (RequestState::Failed, reason)));
    let is_open = Signal::derive(move || draft.read().is_some());
    let busy = Signal::derive(move || is_reviewing.get() || write.busy());

    view! {
        <section class="card form-card">
            <h2>"Send a gift"</h2>
            <p>"From your balance, to any player."</p>
            <Form node_ref on_submit=review>
                <PlayerField label="To" testid=testid::GIFT_TO node_ref=inputs.to>
                    <Field
                        label="Points"
                        name="amount"
                        testid=testid::GIFT_AMOUNT
                        input=Input::Number
                        node_ref=inputs.amount
                    />
                </PlayerField>
                <div class="row">
                    <Button testid=testid::GIFT_REVIEW busy>"Review gift"</Button>
                    <RequestStatus write />
                    <StatusLine testid=testid::GIFT_NOTICE standing=refused />
                </div>
            </Form>
            <Dialog title="Send this gift?" open=is_open on_close=move || draft.set(None)>
                {summary()}
                <p class="small muted">"A gift cannot be taken back. It lowers your balance, but not your score."</p>
                <DialogActions>
                    <WriteButton write on_click=confirm testid=testid::GIFT_CONFIRM>"Send gift"</WriteButton>
                </DialogActions>
            </Dialog>
        </section>
    }
    .into_any()
}

/// Refuses early what the server would refuse, so that nobody confirms a gift in vain.
async fn prepare(fields: &Fields) -> Result<Draft, ApiError> {
    let amount = fields
        .text("amount")
        .parse()
        .ok()
        .filter(|amount| *amount > Points::ZERO)
        .ok_or(ErrorCode::InvalidAmount)?;
    let recipient = fetch(gifts::recipient(&fields.text("to"))).await?;
    // Read afresh, since a gift may have arrived while the page was open.
    let me::Me { name, balance, .. } = fetch(me::get()).await?;
    if name == recipient.name {
        return Err(ErrorCode::Yourself.into());
    }
    if amount > balance {
        return Err(ErrorCode::InsufficientBalance
            .with(format!("You have only {} to give.", format::points(balance))));
    }
    Ok(Draft { recipient, amount })
}
