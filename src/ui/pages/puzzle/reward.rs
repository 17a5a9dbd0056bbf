//! What follows a solve: the claim, and the way on.

use leptos::html;
use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use leptos::web_sys::HtmlElement;

use super::actions::Writes;
use super::round::return_link;
use crate::api::Points;
use crate::api::dailies::times_url;
use crate::api::puzzles::IssuedPuzzle;
use crate::api::rewards::{self, Reward};
use crate::puzzle::{Difficulty, Kind};
use crate::ui::components::flow_link::paid_link;
use crate::ui::components::icon::{CHECK, Icon};
use crate::ui::data::write::{WriteButton, WriteState};
use crate::ui::pages::next::{NextLink, Opener, puzzle_url};
use crate::ui::{format, testid};

const AT_THE_CAP: &str = "No points: you have reached today’s cap";

#[component]
pub(super) fn RewardCard(
    reward: Reward,
    /// Whether the server last said that it has been paid.
    paid: Signal<bool>,
    issued: Memo<IssuedPuzzle>,
    writes: Writes,
    opener: Opener,
    kind: Kind,
    difficulty: Difficulty,
) -> impl IntoView {
    let Reward { id, points, note: name } = reward;
    let id = StoredValue::new(id);
    let name = StoredValue::new(name);
    let claim = move || rewards::claim(&id.read_value()).named(&name.read_value());
    writes.claim.watch(claim);
    let send_claim = move || {
        let unsettled_answer = writes.solution.key().filter(|_| writes.solution.busy());
        writes.fresh().claim.send_after(claim(), unsettled_answer);
    };
    let claimed = Memo::new(move |_| {
        points == Points::ZERO || paid.get() || matches!(writes.claim.state(), WriteState::Saved(_))
    });

    // The button that was pressed is gone, so the focus moves to the next step.
    let card = NodeRef::<html::Div>::new();
    let focus_next_step = move || {
        // The page may have been left since the frame was asked for.
        let Some(card) = card.try_get_untracked().flatten() else { return };
        if let Ok(Some(step)) = card.query_selector(".primary") {
            _ = step.unchecked_into::<HtmlElement>().focus();
        }
    };
    Effect::new(move || {
        claimed.track();
        if untrack(|| writes.submit.key().or(writes.claim.key())).is_some() {
            request_animation_frame(focus_next_step);
        }
    });

    let picture = move || issued.get().solved.and_then(|solved| solved.picture);
    // It is one element whichever way it leads, so that it keeps the focus when the puzzle is read again.
    let next_daily = Signal::derive(move || Some(puzzle_url(&issued.get().solved?.next_daily?)));
    let times = issued.with_untracked(|issued| issued.date.as_ref().map(|_| times_url(&issued.id)));
    let trace = move || writes.claim.key().map(paid_link);
    let next = move || {
        if let Some(round) = &issued.read_untracked().round {
            return return_link(&round.id);
        }
        view! {
            <NextLink opener kind difficulty class="button primary" testid=testid::PUZZLE_NEXT instead=next_daily>
                {move || if next_daily.read().is_some() { "Next daily" } else { "Next puzzle" }.to_owned()}
            </NextLink>
        }
        .into_any()
    };
    let step = move || {
        match claimed.get() {
        false => view! {
            <WriteButton
                write=writes.claim
                on_click=send_claim
                testid=testid::REWARD_CLAIM
            >
                {format!("Claim {}", format::points(points))}
            </WriteButton>
        }
        .into_any(),
        true => view! {
            <p class="notice ok claimed" data-testid=testid::REWARD_CLAIMED>
                <Icon path=CHECK />
                {if points == Points::ZERO { AT_THE_CAP.to_owned() } else { format!("{} claimed", format::points(points)) }}
            </p>
            {next()}
            <p class="row spread small">
                <a href="/play">"All puzzles"</a>
                {times.clone().map(|href| view! { <a href=href>"Times"</a> })}
                {trace}
            </p>
        }
        .into_any(),
    }
    };

    view! {
        <div class="card reward" node_ref=card>
            <h2>"Solved!" <span data-testid=testid::PUZZLE_PICTURE>{picture}</span></h2>
            {step}
        </div>
    }
    .into_any()
}
