//! The player's solves and times, by kind and difficulty.

use leptos::prelude::*;

use crate::api::dailies::OwnTimeRow;
use crate::ui::{format, testid};

pub(super) fn times_table(rows: Vec<OwnTimeRow>) -> Option<AnyView> {
    let clock =
        |seconds: Option<u32>| seconds.map_or("–".to_owned(), |seconds| format::clock(seconds.into()));
    let row = |OwnTimeRow { kind, difficulty, solves, best, median }| {
        view! {
            <tr data-testid=testid::PROFILE_TIMES>
                <td>{format!("{} {}", difficulty.title(), kind.title())}</td>
                <td class="number">{solves.to_string()}</td>
                <td class="number">{clock(best)}</td>
                <td class="number">{clock(median)}</td>
            </tr>
        }
        .into_any()
    };
    (!rows.is_empty()).then(|| {
        view! {
            <div class="card flush">
                <table class="table">
                    <thead>
                        <tr><th>"Puzzle"</th><th class="number">"Solved"</th><th class="number">"Best"</th><th class="number">"Median"</th></tr>
                    </thead>
                    <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    })
}
