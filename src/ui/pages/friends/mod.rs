//! `/friends`: friend requests, friends, and gifts to any player.

mod gift;
mod list;

use leptos::html;
use leptos::prelude::*;

use crate::api::friends;
use crate::ui::components::form::{self, Fields, Form};
use crate::ui::components::page::Page;
use crate::ui::components::player_field::PlayerField;
use crate::ui::data::read::{Live, use_read};
use crate::ui::data::viewer::use_league;
use crate::ui::data::write::{RequestStatus, WriteButton, use_write};
use crate::ui::testid;
use gift::{GiftCard, GiftInputs};
use list::FriendLists;

#[component]
pub fn Friends() -> impl IntoView {
    let read = use_read(friends::list);
    let gift = use_league().read_untracked().gifts.then(GiftInputs::default);
    view! {
        <Page title="Friends">
            <div class="columns">
                <AddFriend />
                {gift.map(|inputs| view! { <GiftCard inputs /> })}
            </div>
            <Live read let:all>
                <FriendLists all gift />
            </Live>
        </Page>
    }
}

#[component]
fn AddFriend() -> impl IntoView {
    let (write, node_ref) = (use_write(), NodeRef::<html::Form>::new());
    write.on_saved(move |_| form::reset(node_ref));
    let send = move |fields: Fields| write.send(friends::request(fields.text("to")));
    view! {
        <section class="card form-card">
            <h2>"Add a friend"</h2>
            <p>"Friends have a leaderboard of their own."</p>
            <Form node_ref on_submit=send>
                <PlayerField label="Their name" testid=testid::FRIEND_NAME />
                <div class="row">
                    <WriteButton write testid=testid::FRIEND_ADD class="button">"Send request"</WriteButton>
                    <RequestStatus write />
                </div>
            </Form>
        </section>
    }
    .into_any()
}
