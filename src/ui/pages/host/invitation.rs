//! How players get in: the link, its QR code and the join code.

use leptos::prelude::*;

use crate::api::auth::{self, JoinCode, Registration};
use crate::api::host::HostedLeague;
use crate::ui::components::button::Button;
use crate::ui::components::copy_field::CopyField;
use crate::ui::components::form::{Field, Fields, Form, Input, Select};
use crate::ui::components::qr_code::QrImage;
use crate::ui::data::auth_write::{AuthStatus, AuthWrite};
use crate::ui::testid;

const CHOICES: [(Registration, &str); 3] = [
    (Registration::Invitation, "Those who have the invitation"),
    (Registration::Anyone, "Anyone who can reach the league"),
    (Registration::Nobody, "Nobody"),
];

#[component]
pub(super) fn Invitation(league: Memo<HostedLeague>, #[prop(into)] on_change: Callback<()>) -> impl IntoView {
    let write = AuthWrite::new();
    let save = move |fields: Fields| {
        let choice =
            JoinCode { code: fields.text("code"), registration: fields.text("registration").parse().ok() };
        write.send(auth::JOIN_CODE, &choice, move |_| on_change.run(()));
    };
    let options = CHOICES.map(|(choice, label)| (<&str>::from(choice).to_owned(), label.to_owned())).to_vec();
    let chosen = Signal::derive(move || {
        <&str>::from(league.read().registration.unwrap_or(Registration::Invitation)).to_owned()
    });
    let link = Signal::derive(move || league.read().invitation.clone());
    let code = Signal::derive(move || league.read().join_code.clone());
    view! {
        <section class="card invitation">
            <div class="form-card">
                <h2>"Invite players"</h2>
                <p>
                    {move || match league.read().registration {
                        Some(Registration::Anyone) => "Anyone who can reach the league may register, and then read the players' names.",
                        Some(Registration::Invitation) => "Registering takes the join code. The link includes it.",
                        Some(Registration::Nobody) => "Nobody new can register. Players can still sign in.",
                        None => "Registering takes the join code, except on the server itself. The link includes it.",
                    }}
                </p>
                <div class="stack">
                    <CopyField label="Invitation link" testid=testid::HOST_INVITATION value=link />
                    <Form on_submit=save>
                        <Select label="Who may register" name="registration" testid=testid::HOST_REGISTRATION options value=chosen />
                        <Field
                            label="Join code"
                            hint="Leave it empty to get a new one."
                            name="code"
                            testid=testid::HOST_JOIN_CODE
                            input=Input::Exact
                            value=code
                            optional=true
                        />
                        <Button testid=testid::HOST_JOIN_CODE_SAVE busy=write.busy()>"Save"</Button>
                        <AuthStatus write done="Changed who may register" />
                    </Form>
                </div>
            </div>
            <QrImage code=Signal::derive(move || league.read().qr_code.clone()) testid=testid::HOST_QR_CODE />
            {is_local(&link.read_untracked()).then(|| {
                view! {
                    <p class="notice warn">
                        "This link works on this computer only. For other devices, start the league with "
                        <code>"--bind 0.0.0.0"</code>
                        ". If it runs as a service, put "
                        <code>"BIND=0.0.0.0"</code>
                        " in "
                        <code>"/etc/solveonce.env"</code>
                        " and restart it."
                    </p>
                }
            })}
        </section>
    }
    .into_any()
}

fn is_local(link: &str) -> bool {
    let host = link.split('/').nth(2).unwrap_or_default();
    ["127.0.0.1:", "localhost:", "[::1]:"].iter().any(|local| host.starts_with(local))
}
