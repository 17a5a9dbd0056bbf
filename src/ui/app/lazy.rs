//! Pages whose code is downloaded when they are first opened, so that the main wasm stays small.
//!
//! `build.rs` moves whatever only these pages use into files of their own. That happens in a release
//! build alone (the `split` feature). In every other build their code is simply there.

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::wasm_split::SplitLoaderError;
use leptos_meta::Title;

use crate::ui::{pages, testid};

/// Builds a page's view.
type PageView = fn() -> AnyView;

/// Downloads a page's code. Once that has succeeded, it is ready at once.
type Download = fn() -> LocalBoxFuture<'static, Result<PageView, SplitLoaderError>>;

/// For each `name => Component`, defines a function `name` to give to a route as its `view`.
macro_rules! lazy_pages {
    ($($name:ident => $component:path,)*) => {
        $(
            mod $name {
                use super::*;

                #[cfg(feature = "split")]
                #[leptos::wasm_split::wasm_split($name, fallible, wasm_split_path = leptos::wasm_split)]
                pub fn download() -> Result<PageView, SplitLoaderError> {
                    Ok(|| $component().into_any())
                }

                #[cfg(not(feature = "split"))]
                pub async fn download() -> Result<PageView, SplitLoaderError> {
                    Ok(|| $component().into_any())
                }
            }

            pub(super) fn $name() -> AnyView {
                lazy_page(stringify!($name), || $name::download().boxed_local())
            }
        )*

        /// Downloads the code of the page that the server has rendered, if that is a lazy one.
        #[cfg(feature = "hydrate")]
        pub(super) async fn download_current_page() -> Result<(), SplitLoaderError> {
            let marker = document().get_element_by_id(MARKER_ID);
            match marker.and_then(|marker| marker.get_attribute("data-name")).as_deref() {
                $(Some(stringify!($name)) => $name::download().await.map(drop),)*
                _ => Ok(()),
            }
        }
    };
}

// Only Flow and the host's pages. A player whose connection has gone must be able to reach each of theirs.
lazy_pages! {
    flow => pages::flow::Flow,
    class_list => pages::class_list::ClassListPage,
    host => pages::host::Host,
    host_seasons => pages::host_seasons::HostSeasons,
    host_shop => pages::host_shop::HostShop,
    host_round => pages::host::rounds::round::HostRound,
    host_rounds => pages::host::rounds::HostRounds,
    round_screen => pages::rounds::screen::ScreenPage,
}

/// The element by which the server's HTML names its lazy page.
const MARKER_ID: &str = "lazy-page";

#[derive(Clone, Copy)]
enum Code {
    Downloading,
    Ready(PageView),
    Failed,
}

/// Shows the page, a note while its code is on the way, or a button to try the download again.
fn lazy_page(name: &'static str, download: Download) -> AnyView {
    let code = RwSignal::new(Code::Downloading);
    let finish =
        move |result: Result<PageView, _>| _ = code.try_set(result.map_or(Code::Failed, Code::Ready));
    let start = move || {
        let mut downloading = download();
        match downloading.as_mut().now_or_never() {
            Some(result) => finish(result),
            None => {
                code.set(Code::Downloading);
                spawn_local(async move { finish(downloading.await) });
            }
        }
    };
    start();

    let content = move || {
        match code.get() {
        Code::Ready(page) => untrack(page),
        Code::Downloading => view! { <p class="loading" role="status">"Loading…"</p> }.into_any(),
        Code::Failed => view! {
            <Title text="Not loaded" />
            <div class="empty" role="alert" data-testid=testid::PAGE_NOT_LOADED>
                <h1>"This page could not be loaded"</h1>
                // After an upgrade the server no longer has this version's files.
                <p>"Check your connection. If it is fine, reload to get the league's latest version."</p>
                <div class="row">
                    <button type="button" class="button primary" on:click=move |_| start()>"Try again"</button>
                    <a class="button" href="" rel="external">"Reload"</a>
                </div>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        {content}
        <span id=MARKER_ID data-name=name hidden></span>
    }
    .into_any()
}
