//! What the page of a round's puzzle says about that round.

use leptos::prelude::*;

use crate::api::RoundId;
use crate::api::puzzles::IssuedPuzzle;
use crate::ui::testid;

pub(super) fn round_url(id: &RoundId) -> String {
    ["/rounds/", id.as_str()].concat()
}

/// The round's title and when it ends, as a link back to it. Nothing for any other puzzle.
pub(super) fn round_line(issued: Memo<IssuedPuzzle>) -> Option<AnyView> {
    let round = issued.read_untracked().round.clone()?;
    let when = move || issued.read().round.as_ref().map(|round| round.when.clone()).unwrap_or_default();
    let line = view! {
        " · "
        <a href=round_url(&round.id) data-testid=testid::PUZZLE_ROUND>{when} " · " <bdi>{round.title}</bdi></a>
    };
    Some(line.into_any())
}

/// Tells a player whose right answer arrived after the end what that means, in place of the board's message.
pub(super) fn late_notice(issued: Memo<IssuedPuzzle>) -> Option<AnyView> {
    issued.read().round.as_ref().filter(|round| round.late)?;
    let notice = view! {
        <div class="board-message late" role="status" data-testid=testid::ROUND_LATE>
            <p data-tone="hint">"Your answer arrived after the round had ended, so it has no rank. The points are still yours."</p>
        </div>
    };
    Some(notice.into_any())
}

/// Takes the place of "Next puzzle".
pub(super) fn return_link(id: &RoundId) -> AnyView {
    view! { <a class="button primary" href=round_url(id) data-testid=testid::ROUND_RETURN>"Back to the round"</a> }
        .into_any()
}
