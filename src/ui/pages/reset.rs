//! `/reset?token=`: choosing a new password. Until the page is live, the form is an ordinary post.

use leptos::prelude::*;

use super::entrance::Entrance;
use crate::api::auth::{self, PasswordReset, ResetLinkState};
use crate::api::{ErrorCode, HOME};
use crate::ui::components::form::{Field, Fields, Input};
use crate::ui::components::name::PlayerName;
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Loaded, use_read};
use crate::ui::testid;

#[component]
pub fn Reset() -> impl IntoView {
    let token = use_param("token").get_untracked();
    let read = use_read({
        let token = token.clone();
        move || auth::reset_link_state(&token)
    });
    let content = move |link: ResetLinkState| match (link.name.zip(link.display_name), link.refusal) {
        (Some((name, display_name)), _) => {
            view! { <ResetForm token=token.clone() name display_name /> }.into_any()
        }
        (None, refusal) => {
            let problem = match refusal {
                _ if token.is_empty() => {
                    "This link is incomplete. Copy the whole of it, or ask your host for another."
                }
                Some(ErrorCode::Banned) => ErrorCode::Banned.message(),
                _ => {
                    "This link has expired, was already used, or has been replaced. Ask your host for another."
                }
            };
            view! { <p class="notice warn" role="alert" data-testid=testid::RESET_PROBLEM>{problem}</p> }
                .into_any()
        }
    };
    view! {
        <Entrance title="New password" lead="A new password signs you in here, and out everywhere else.">
            <Loaded read children=content />
            <p class="small"><a href="/" rel="external">"Back to signing in"</a></p>
        </Entrance>
    }
}

#[component]
fn ResetForm(token: String, name: String, display_name: String) -> impl IntoView {
    let write = AuthWrite::after_form_post(&use_param("error").get_untracked());
    let submit = move |event| {
        let fields = Fields::take(&event);
        let reset = PasswordReset { token: fields.text("token"), password: fields.text("password") };
        write.send_and_leave(auth::RESET_PASSWORD, &reset, HOME.into());
    };
    view! {
        <form class="card stack" method="post" action=auth::RESET_PASSWORD on:submit=submit>
            <p data-testid=testid::RESET_OWNER>
                "This link is for "<PlayerName name display_name />". If that is not you, give it back to your host."
            </p>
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
