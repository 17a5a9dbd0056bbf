//! `/rewards`: the daily bonus, the streak, and what solved puzzles have earned.

use leptos::prelude::*;

use crate::api::rewards::{self, Claims, DailyBonus, Paid, Reward, Unclaimed};
use crate::api::{self, RewardId};
use crate::ui::components::empty::Empty;
use crate::ui::components::flow_link::paid_link;
use crate::ui::components::icon::{self, Icon};
use crate::ui::components::keyed_list::KeyedList;
use crate::ui::components::page::Page;
use crate::ui::data::read::{self, Live, Loaded, use_read};
use crate::ui::data::viewer::use_me;
use crate::ui::data::write::{RequestStatus, WriteButton, WriteState, use_write};
use crate::ui::{format, testid};

#[component]
pub fn Rewards() -> impl IntoView {
    let (read, me) = (use_read(rewards::unclaimed), use_me());
    let claimed_together = RwSignal::new(Vec::new());
    view! {
        <Page title="Rewards" aside=move || view! { <div class="row"><a class="button" href="/shop">"Shop"</a><ClaimAll read claimed_together /></div> }>
            <Live read let:unclaimed>
                <div class="columns">
                    <Bonus bonus=Memo::new(move |_| unclaimed.read().bonus.clone()) />
                    <Loaded read=me let:me>
                        <Streak days=me.streak />
                    </Loaded>
                </div>
                <Earned unclaimed claimed_together />
            </Live>
        </Page>
    }
}

/// Claims everything on the page. The tray reports the sum.
#[component]
fn ClaimAll(
    read: read::Read<Unclaimed>,
    /// The rewards that it has claimed.
    claimed_together: RwSignal<Vec<RewardId>>,
) -> impl IntoView {
    let write = use_write();
    let claims = move || {
        let Some(Unclaimed { rewards, bonus, .. }) = read.value() else { return Claims::default() };
        let oldest_first = rewards.into_iter().rev().map(|reward| reward.id);
        Claims { rewards: oldest_first.collect(), bonus: (!bonus.claimed).then_some(bonus.date) }
    };
    write.watch(move || rewards::claim_all(&claims()));
    let sent = StoredValue::new(Vec::new());
    let send = move || {
        let claims = claims();
        write.send(rewards::claim_all(&claims));
        sent.set_value(claims.rewards);
    };
    write.on_saved(move |_| claimed_together.write().extend(sent.get_value()));
    let disabled = Signal::derive(move || claims() == Claims::default());
    view! {
        <WriteButton write on_click=send testid=testid::REWARD_CLAIM_ALL class="button" disabled>
            "Claim all"
        </WriteButton>
    }
    .into_any()
}

#[component]
fn Bonus(bonus: Memo<DailyBonus>) -> impl IntoView {
    // A page that stays open over midnight gets a new button for the new day.
    let date = Memo::new(move |_| bonus.read().date.clone());
    let is_claimed = Signal::derive(move || bonus.read().claimed);
    let claim = move || {
        view! { <Claim request=rewards::claim_bonus(date.get()) is_claimed testid=testid::BONUS_CLAIM /> }
    };
    view! {
        <section class="card stack tight">
            <h2 class="eyebrow">"Daily bonus"</h2>
            <div class="row spread claim">
                <p class="figure">{move || format::points(bonus.read().points)}</p>
                {claim}
            </div>
            <p class="small muted">
                {move || if is_claimed.get() { "There is another tomorrow." } else { "Yours for dropping by today." }}
            </p>
        </section>
    }
    .into_any()
}

#[component]
fn Streak(days: u32) -> impl IntoView {
    let outlook = match days {
        0 => "Solve a puzzle today to start one.",
        1..3 => "From 3 days, puzzles earn 10% more.",
        3..7 => "Puzzles earn 10% more; 25% from 7 days.",
        _ => "Puzzles earn 25% more. Keep it going.",
    };
    let day = |day| view! { <span data-reached=day <= days /> };
    view! {
        <section class="card stack tight">
            <h2 class="eyebrow">"Streak"</h2>
            <div class="row spread claim">
                <p class="figure" data-testid=testid::STREAK>{format::days(days)}</p>
                <div class="streak-days">{(1..=7).map(day).collect_view()}</div>
            </div>
            <p class="small muted">{outlook}</p>
        </section>
    }
    .into_any()
}

#[component]
fn Earned(unclaimed: Memo<Unclaimed>, claimed_together: RwSignal<Vec<RewardId>>) -> impl IntoView {
    // A claimed reward keeps its row, so that the next one does not slide under the finger.
    let rows = Memo::new(move |shown: Option<&Vec<Reward>>| {
        let mut rows = shown.cloned().unwrap_or_default();
        for reward in &unclaimed.read().rewards {
            if !rows.contains(reward) {
                rows.push(reward.clone());
            }
        }
        rows
    });
    let row = move |reward: Reward| {
        let (request, points) =
            (rewards::claim(&reward.id).named(&reward.note), format::points(reward.points));
        // A reward that has left a partial list may only have been pushed off it by a newer one.
        let is_claimed = Signal::derive(move || {
            let Unclaimed { rewards, total, .. } = &*unclaimed.read();
            let is_whole_list = *total == rewards.len() as u64;
            let is_listed = rewards.iter().any(|open| open.id == reward.id);
            (is_whole_list && !is_listed) || claimed_together.read().contains(&reward.id)
        });
        view! {
            <li class="claim" data-testid=testid::REWARD_ROW>
                <div>
                    <strong>{reward.note}</strong>
                    <p class="small muted">{points}</p>
                </div>
                <Claim request is_claimed testid=testid::REWARD_CLAIM />
            </li>
        }
    };
    let more = move || {
        let total = unclaimed.with(|all| (all.total > all.rewards.len() as u64).then_some(all.total))?;
        Some(
            view! { <p class="small muted">{total}" are waiting in all. The list fills up as you claim them."</p> },
        )
    };
    let empty = || {
        view! {
            <Empty
                icon=icon::STAR
                title="Nothing to claim"
                advice="Each puzzle that you solve earns a reward, which waits here until you claim it."
                play=true
            />
        }
    };
    view! {
        <section class="section">
            <h2>"From your puzzles"</h2>
            <div class="card flush">
                <Show when=move || !rows.read().is_empty() fallback=empty>
                    <ul class="list">
                        <KeyedList each=move || rows.get() key=|reward: &Reward| reward.id.as_str().to_owned() children=row />
                    </ul>
                </Show>
            </div>
            {more}
        </section>
    }
    .into_any()
}

/// A claim's status and its button, which gives way to "Claimed".
#[component]
fn Claim(request: api::Write<Paid>, is_claimed: Signal<bool>, testid: &'static str) -> impl IntoView {
    let (write, request) = (use_write(), StoredValue::new(request));
    write.watch(move || request.get_value());
    let is_open = move || !is_claimed.get() && !matches!(write.state(), WriteState::Saved(_));
    let claimed = move || {
        view! {
            // Not where the button was, or a double click would follow it.
            {move || write.key().map(paid_link)}
            <span class="badge ok"><Icon path=icon::CHECK />"Claimed"</span>
        }
    };
    view! {
        <RequestStatus write />
        <Show when=is_open fallback=claimed>
            <WriteButton write on_click=move || write.send(request.get_value()) testid>"Claim"</WriteButton>
        </Show>
    }
    .into_any()
}
