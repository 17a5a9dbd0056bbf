//! Changing the password, and deleting the account.

use leptos::html;
use leptos::prelude::*;

use crate::api::auth::{self, AccountDeletion, PasswordChange};
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::components::form::{self, Field, Fields, Form, Input};
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::testid;

#[component]
pub(super) fn ChangePassword(name: String) -> impl IntoView {
    let (write, node_ref) = (AuthWrite::new(), NodeRef::<html::Form>::new());
    let change = move |fields: Fields| {
        let change = PasswordChange { current: fields.text("current"), password: fields.text("password") };
        write.send(auth::CHANGE_PASSWORD, &change, move |_| form::reset(node_ref));
    };
    view! {
        <section class="card form-card">
            <h2>"Password"</h2>
            <p>"8 characters or more. Changing it signs you out on every other device."</p>
            <Form node_ref on_submit=change>
                // Tells a password manager which entry to update.
                <input autocomplete="username" value=name hidden />
                <div class="inline-form">
                    <Field
                        label="Current password"
                        name="current"
                        testid=testid::PASSWORD_CURRENT
                        input=Input::Password
                    />
                    <Field
                        label="New password"
                        name="password"
                        testid=testid::PASSWORD_NEW
                        input=Input::NewPassword
                    />
                    <Button testid=testid::PASSWORD_SAVE busy=write.busy()>"Change"</Button>
                </div>
                <AuthStatus write done="Password changed" />
            </Form>
        </section>
    }
    .into_any()
}

#[component]
pub(super) fn DeleteAccount() -> impl IntoView {
    let is_open = RwSignal::new(false);
    let ask = move || is_open.set(true);
    view! {
        <section class="card row spread">
            <div class="stack tight">
                <h2>"Delete your account"</h2>
                <p class="small muted">"Your points, friends and place on the leaderboard go with it."</p>
            </div>
            <Button testid=testid::DELETE_ACCOUNT class="button danger" on_click=ask>"Delete…"</Button>
            <Dialog title="Delete your account?" open=is_open on_close=move || is_open.set(false)>
                <DeletionForm />
            </Dialog>
        </section>
    }
    .into_any()
}

#[component]
fn DeletionForm() -> impl IntoView {
    let write = AuthWrite::new();
    let delete = move |fields: Fields| {
        let deletion = AccountDeletion { password: fields.text("password") };
        write.send_and_leave(auth::DELETE_ACCOUNT, &deletion, "/".into());
    };
    view! {
        <Form on_submit=delete>
            <p class="muted">"This cannot be undone, and your name cannot be registered again."</p>
            <Field label="Your password" name="password" testid=testid::DELETE_PASSWORD input=Input::Password />
            <AuthStatus write />
            <DialogActions>
                <Button testid=testid::DELETE_CONFIRM class="button danger" busy=write.busy()>"Delete for good"</Button>
            </DialogActions>
        </Form>
    }
}
