//! The HTML document around the app.

use leptos::nonce::use_nonce;
use leptos::prelude::*;
use leptos_meta::MetaTags;

use crate::ui::board::early_input_script;
use crate::ui::{App, testid};

const DESCRIPTION: &str =
    "A puzzle league: solve Binary, Sudoku and Nonogram puzzles, earn points and climb the leaderboard.";

/// The whole document. `assets` is the versioned root of its files, such as `/assets/3fa9`.
pub fn shell(options: LeptosOptions, assets: String) -> impl IntoView {
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <meta name="description" content=DESCRIPTION />
                <meta name="color-scheme" content="light dark" />
                // iOS would turn a name that looks like a phone number into a link, and hydration would fail.
                <meta name="format-detection" content="telephone=no, date=no, address=no, email=no" />
                <link rel="stylesheet" href=format!("{assets}/style/main.css") />
                // Paints nothing until then. A half-parsed grid has cells too wide, which would jump.
                <link rel="expect" href="#page-end" blocking="render" />
                <link rel="icon" type="image/svg+xml" href=format!("{assets}/favicon.svg") />
                <AutoReload options />
                <StartScript assets />
                <MetaTags />
            </head>
            <body>
                <noscript><p class="page-failed">"Turn on JavaScript to play."</p></noscript>
                <App />
                <FailureNotice />
                {early_input_script()}
                <div id="page-end" hidden></div>
            </body>
        </html>
    }
}

/// Takes the place of Leptos's `HydrationScripts`, which would download the wasm before the first paint, and
/// say nothing if it failed. The script is inline, so that no download stands between a failure and its notice.
#[component]
fn StartScript(assets: String) -> impl IntoView {
    view! {
        <script
            type="module"
            id="start"
            data-glue=format!("{assets}/pkg/solveonce.js")
            data-wasm=format!("{assets}/pkg/solveonce.wasm")
            nonce=use_nonce()
        >
            {concat!(include_str!("translation.js"), include_str!("start.js"))}
        </script>
    }
}

/// What `start.js` shows if the wasm cannot start, or panics.
#[component]
fn FailureNotice() -> impl IntoView {
    view! {
        <template id="page-failed">
            <div class="page-failed" role="alert" data-testid=testid::PAGE_FAILED>
                <p>
                    <strong>"This page is not working."</strong>
                    " Check your connection and reload it. If that does not help, try a newer browser."
                </p>
                <a class="button primary" href="" rel="external">"Reload"</a>
            </div>
        </template>
    }
}
