//! `/reset?token=`: choosing a new password. Until the page is live, the form is an ordinary post.

use leptos::prelude::*;

use super::entrance::Entrance;
use crate::api::HOME;
use crate::api::auth::{self, PasswordReset};
use crate::ui::components::form::{Field, Fields, Input};
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::data::query::use_param;
use crate::ui::testid;

#[component]
pub fn Reset() -> impl IntoView {
    let token = use_param("token").get_untracked();
    let lead = match token.as_str() {
        "" => "This link is incomplete. Copy the whole of it, or ask your host for another.",
        _ => "Choose a new password. It signs you in here, and out everywhere else.",
    };
    view! {
        <Entrance title="New password" lead>
            {(!token.is_empty()).then(|| view! { <ResetForm token /> })}
            <p class="small"><a href="/" rel="external">"Back to signing in"</a></p>
        </Entrance>
    }
}

#[component]
fn ResetForm(token: String) -> impl IntoView {
    let write = AuthWrite::after_form_post(&use_param("error").get_untracked());
    let submit = move |event| {
        let fields = Fields::take(&event);
        let reset = PasswordReset { token: fields.text("token"), password: fields.text("password") };
        write.send_and_leave(auth::RESET_PASSWORD, &reset, HOME.into());
    };
    view! {
        <form class="card stack" method="post" action=auth::RESET_PASSWORD on:submit=submit>
            <input type="hidden" name="token" value=token />
            <Field
                label="New password"
                name="password"
                testid=testid::RESET_PASSWORD
                input=Input::NewPassword
                hint="8 characters or more."
            />
            <button class="button primary" data-testid=testid::RESET_SUBMIT>"Set password"</button>
            <AuthStatus write />
        </form>
    }
}
