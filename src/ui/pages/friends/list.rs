//! The lists of requests and of friends.

use leptos::prelude::*;

use super::gift::GiftInputs;
use crate::api::friends::{self, Friend, Friends, Standing};
use crate::api::{self, Done, FriendshipId};
use crate::ui::components::button::Button;
use crate::ui::components::dialog::{Dialog, DialogActions};
use crate::ui::components::empty::Empty;
use crate::ui::components::icon;
use crate::ui::components::keyed_list::KeyedList;
use crate::ui::components::name::PlayerName;
use crate::ui::data::write::{WriteButton, use_write};
use crate::ui::format;
use crate::ui::testid;

#[component]
pub(super) fn FriendLists(all: Memo<Friends>, gift: Option<GiftInputs>) -> impl IntoView {
    let those = move |standings: &'static [Standing]| {
        Memo::new(move |_| {
            let with =
                |standing| all.get().friends.into_iter().filter(move |friend| friend.standing == standing);
            standings.iter().copied().flat_map(with).collect::<Vec<_>>()
        })
    };
    let (requests, friends) = (those(&[Standing::Received, Standing::Sent]), those(&[Standing::Friends]));
    let list = move |rows: Memo<Vec<Friend>>| {
        let key = |friend: &Friend| {
            format!("{} {} {} {}", friend.id, friend.score, friend.name, friend.display_name)
        };
        view! {
            <ul class="list">
                <KeyedList each=move || rows.get() key let:friend>
                    <FriendRow friend gift />
                </KeyedList>
            </ul>
        }
    };
    let empty = || {
        let advice = "Send a request by name. Once they accept, you will find them here.";
        view! { <Empty icon=icon::PEOPLE title="No friends yet" advice /> }
    };
    view! {
        <Show when=move || !requests.read().is_empty()>
            <section class="section">
                <h2>"Requests"</h2>
                <div class="card flush">{list(requests)}</div>
            </section>
        </Show>
        <section class="section">
            <h2>"Your friends"</h2>
            <div class="card flush">
                <Show when=move || !friends.read().is_empty() fallback=empty>{list(friends)}</Show>
            </div>
        </section>
    }
    .into_any()
}

/// What a row's buttons can do.
#[derive(Clone, Copy)]
enum Change {
    Accept,
    Decline,
    Cancel,
    Remove,
}

impl Change {
    fn write(self, id: &FriendshipId, name: &str) -> api::Write<Done> {
        let (write, report) = match self {
            Self::Accept => (friends::accept(id), format!("You and {name} are now friends")),
            Self::Decline => (friends::decline(id), format!("Declined the request from {name}")),
            Self::Cancel => (friends::cancel(id), format!("Took back your request to {name}")),
            Self::Remove => (friends::remove(id), format!("You and {name} are no longer friends")),
        };
        write.named(name).reports(report)
    }
}

#[component]
fn FriendRow(friend: Friend, gift: Option<GiftInputs>) -> impl IntoView {
    let Friend { id, standing, name, display_name, score } = friend;
    let (write, id, own_name) = (use_write(), StoredValue::new(id), StoredValue::new(name.clone()));
    let is_removing = RwSignal::new(false);
    // Every change takes this row away, so it is the tray that reports how one ended.
    let button = move |label: &'static str, testid, class, change: Change| {
        let send = move || {
            is_removing.set(false);
            write.send(change.write(&id.read_value(), &own_name.read_value()));
        };
        view! { <WriteButton write on_click=send testid class>{label}</WriteButton> }.into_any()
    };
    let (detail, actions) = match standing {
        Standing::Received => (
            "Has asked you".into(),
            vec![
                button("Decline", testid::FRIEND_DECLINE, "button small quiet", Change::Decline),
                button("Accept", testid::FRIEND_ACCEPT, "button small primary", Change::Accept),
            ],
        ),
        Standing::Sent => (
            "Has not answered yet".into(),
            vec![button("Cancel", testid::FRIEND_CANCEL, "button small", Change::Cancel)],
        ),
        Standing::Friends => {
            let give = gift.map(|gift| {
                let choose = move || gift.address_to(&own_name.read_value());
                view! { <Button testid=testid::FRIEND_GIFT class="button small" on_click=choose>"Gift"</Button> }
            });
            let ask = move || is_removing.set(true);
            let actions = view! {
                <Button testid=testid::FRIEND_REMOVE class="button small quiet" on_click=ask>"Remove"</Button>
                {give}
                <Dialog title="Remove this friend?" open=is_removing on_close=move || is_removing.set(false)>
                    <p>"You and "<strong><bdi>{own_name.get_value()}</bdi></strong>" will no longer be friends."</p>
                    <DialogActions>
                        {button("Remove", testid::FRIEND_REMOVE_CONFIRM, "button danger", Change::Remove)}
                    </DialogActions>
                </Dialog>
            };
            (format::points(score), vec![actions.into_any()])
        }
    };
    view! {
        <li data-testid=testid::FRIEND_ROW>
            <div>
                <PlayerName name display_name />
                <p class="small muted">{detail}</p>
            </div>
            <div class="row">{actions}</div>
        </li>
    }
    .into_any()
}
