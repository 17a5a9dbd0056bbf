//! A read on the screen: loading, failed or loaded.

use std::sync::Arc;

use leptos::prelude::*;

use super::answer::unreadable;
use super::text::TextRead;
use super::waiting::WhenRead;
use crate::api::{ApiError, ErrorCode};
use crate::ui::components::page::{GoToPuzzles, set_status};
use crate::ui::testid;

/// Builds the view of an answer's JSON, unless that is not of the expected type.
pub(super) type Render = Arc<dyn Fn(&str) -> Option<AnyView> + Send + Sync>;

/// How often the view of a loaded value is built.
#[derive(Clone, Copy)]
pub(super) enum Rebuild {
    ForEachAnswer,
    Once,
}

pub(super) fn show(read: TextRead, rebuild: Rebuild, render: Render) -> AnyView {
    let build = move || match read.result() {
        Some(Ok(body)) => render(&body).unwrap_or_else(|| failure(read, unreadable())),
        Some(Err(error)) => failure(read, error),
        None => loading(),
    };
    // This leaves the value out, so it changes only between loading, failed and loaded.
    let stage = Memo::new(move |_| read.result().map(Result::err));
    let content = move || match rebuild {
        Rebuild::ForEachAnswer => build(),
        Rebuild::Once => {
            stage.with(|_| ());
            untrack(&build)
        }
    };
    view! { <WhenRead fallback=loading>{content}</WhenRead> }.into_any()
}

fn loading() -> AnyView {
    view! { <p class="loading" role="status">"Loading…"</p> }.into_any()
}

fn failure(read: TextRead, error: ApiError) -> AnyView {
    set_status(error.code.status());
    let retry = move |_| {
        read.is_retrying.set(true);
        read.refetch();
    };
    let button = error.code.status().is_server_error().then(|| {
        view! {
            <button type="button" class="button" data-testid=testid::READ_RETRY on:click=retry>
                {move || if read.is_retrying.get() { "Trying…" } else { "Try again" }}
            </button>
        }
    });
    view! {
        <div class="empty" role="alert" data-testid=testid::READ_ERROR>
            <p>{error.message}</p>
            {button}
            {(error.code == ErrorCode::NotFound).then(GoToPuzzles)}
        </div>
    }
    .into_any()
}
