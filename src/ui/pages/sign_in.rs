//! `/`: signing in and registering. Until the page is live, the form is an ordinary post.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::entrance::Entrance;
use crate::api::auth::{self, Credentials};
use crate::api::{Boot, ErrorCode, SIGN_IN};
use crate::client::sign_in_url;
use crate::ui::components::form::{Check, Field, Fields, Input};
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::data::query::use_param;
use crate::ui::testid;

const LEAD: &str = "SolveOnce is a puzzle league: solve Binary, Sudoku and Nonograms for points.";
const INVITED_LEAD: &str = "You are invited to a puzzle league. Choose a name and a password to join.";
const HOST_LEAD: &str =
    "This link makes you the league's host. Register first, or sign in if you have an account.";

/// One of the form's two buttons.
#[derive(Clone, Copy)]
struct Action {
    path: &'static str,
    label: &'static str,
    testid: &'static str,
}

const SIGNING_IN: Action = Action { path: auth::LOGIN, label: "Sign in", testid: testid::AUTH_SIGN_IN };
const REGISTERING: Action = Action { path: auth::REGISTER, label: "Register", testid: testid::AUTH_REGISTER };

#[component]
pub fn SignIn() -> impl IntoView {
    let [name, code, join, next, error] =
        ["name", "code", "join", "next", "error"].map(|name| use_param(name).get_untracked());
    let Boot { league, sign_in_notice, .. } = expect_context();
    let is_for_host = next.starts_with("/host?token=");
    let is_joining = league.takes_players && (is_for_host || !code.is_empty() || !join.is_empty());
    // Enter presses the first button, so that must be what the visitor came for.
    let [first, second] = if is_joining { [REGISTERING, SIGNING_IN] } else { [SIGNING_IN, REGISTERING] };
    let (title, lead) = match (is_joining, is_for_host) {
        (_, true) => ("Become the host", HOST_LEAD),
        (true, false) => ("Join", INVITED_LEAD),
        (false, false) => ("Sign in", LEAD),
    };

    let write = AuthWrite::after_form_post(&error);
    let busy = move || write.busy().get().then_some("true");
    let submit = move |event: SubmitEvent| {
        let fields = Fields::take(&event);
        let is_second = event.submitter().is_some_and(|button| button.has_attribute("formaction"));
        let credentials = Credentials {
            name: fields.text("name"),
            password: fields.text("password"),
            remember: fields.is_checked("remember"),
            join_code: fields.text("join_code"),
        };
        // The server forwards a signed-in player from this page, by the same rules as after a form post.
        let onward = sign_in_url(SIGN_IN, &fields.text("next"));
        write.send_and_leave(if is_second { second.path } else { first.path }, &credentials, onward);
    };
    // The host may have set a code since this page was loaded.
    let needs_code = Memo::new(move |needed: Option<&bool>| {
        write.is_refused_with(ErrorCode::WrongJoinCode) || *needed.unwrap_or(&league.needs_join_code)
    });
    // An invitation's code is sent along even then, though its field stays hidden until it is asked for.
    let is_code_hidden = move || !needs_code.get();
    let notice = sign_in_notice.map(|notice| {
        view! { <p class="notice" role="status" data-testid=testid::AUTH_NOTICE>{notice}</p> }.into_any()
    });

    view! {
        <Entrance title lead>
            {notice}
            <form class="card stack" method="post" action=first.path on:submit=submit>
                <input type="hidden" name="next" value=next />
                <input type="hidden" name="join" value=join />
                <Field label="Name" name="name" testid=testid::AUTH_NAME input=Input::OwnName value=name />
                <Field
                    label="Password"
                    name="password"
                    testid=testid::AUTH_PASSWORD
                    input=if is_joining { Input::NewPassword } else { Input::Password }
                    hint="New here? Use 8 characters or more."
                />
                <div hidden=is_code_hidden>
                    <Field
                        label="Join code"
                        name="join_code"
                        testid=testid::AUTH_JOIN_CODE
                        input=Input::Exact
                        value=code
                        hint="Only to register. Your host has it."
                        optional=true
                    />
                </div>
                <Check label="Keep me signed in" name="remember" testid=testid::AUTH_REMEMBER />
                <div class="row">
                    <button class="button primary" data-testid=first.testid aria-disabled=busy>{first.label}</button>
                    <button
                        class="button"
                        hidden=!league.takes_players
                        formaction=second.path
                        data-testid=second.testid
                        aria-disabled=busy
                    >
                        {second.label}
                    </button>
                </div>
                <AuthStatus write />
            </form>
            <p class="small muted">"Forgot your password? Ask your host for a reset link."</p>
        </Entrance>
    }
}
