//! `/`: signing in and registering. Until the page is live, the form is an ordinary post.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::entrance::Entrance;
use crate::api::auth::{self, Credentials};
use crate::api::{Boot, League, SIGN_IN};
use crate::client::sign_in_url;
use crate::ui::components::form::{Check, Field, Fields, Input};
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::data::query::use_param;
use crate::ui::testid;

const LEAD: &str = "SolveOnce is a puzzle league: solve Binary, Sudoku and Nonograms for points.";

#[component]
pub fn SignIn() -> impl IntoView {
    let [name, code, next, error] =
        ["name", "code", "next", "error"].map(|name| use_param(name).get_untracked());
    let write = AuthWrite::after_form_post(&error);
    let busy = move || write.busy().get().then_some("true");
    let submit = move |event: SubmitEvent| {
        let fields = Fields::take(&event);
        let is_registering = event.submitter().is_some_and(|button| button.has_attribute("formaction"));
        let path = if is_registering { auth::REGISTER } else { auth::LOGIN };
        let credentials = Credentials {
            name: fields.text("name"),
            password: fields.text("password"),
            remember: fields.is_checked("remember"),
            join_code: fields.text("join_code"),
        };
        // The server forwards a signed-in player from this page, by the same rules as after a form post.
        write.send_and_leave(path, &credentials, sign_in_url(SIGN_IN, &fields.text("next")));
    };
    let League { needs_join_code, takes_players, .. } = expect_context::<Boot>().league;
    let join_code = needs_join_code.then(|| {
        view! {
            <Field
                label="Join code"
                name="join_code"
                testid=testid::AUTH_JOIN_CODE
                input=Input::Exact
                value=code
                hint="Only to register. Your host has it."
                optional=true
            />
        }
    });
    let notice = expect_context::<Boot>().sign_in_notice.map(|notice| {
        view! { <p class="notice" role="status" data-testid=testid::AUTH_NOTICE>{notice}</p> }.into_any()
    });

    view! {
        <Entrance title="Sign in" lead=LEAD>
            {notice}
            <form class="card stack" method="post" action=auth::LOGIN on:submit=submit>
                <input type="hidden" name="next" value=next />
                <Field label="Name" name="name" testid=testid::AUTH_NAME input=Input::OwnName value=name />
                <Field
                    label="Password"
                    name="password"
                    testid=testid::AUTH_PASSWORD
                    input=Input::Password
                    hint="New here? Use 8 characters or more."
                />
                {join_code}
                <Check label="Keep me signed in" name="remember" testid=testid::AUTH_REMEMBER />
                <div class="row">
                    <button class="button primary" data-testid=testid::AUTH_SIGN_IN aria-disabled=busy>
                        "Sign in"
                    </button>
                    <button
                        class="button"
                        hidden=!takes_players
                        formaction=auth::REGISTER
                        data-testid=testid::AUTH_REGISTER
                        aria-disabled=busy
                    >
                        "Register"
                    </button>
                </div>
                <AuthStatus write />
            </form>
            <p class="small muted">"Forgot your password? Ask your host for a reset link."</p>
        </Entrance>
    }
}
