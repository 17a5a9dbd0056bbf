//! The HTML document around the app.

use leptos::nonce::use_nonce;
use leptos::prelude::*;
use leptos_meta::MetaTags;

use crate::ui::App;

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
                <link rel="stylesheet" href=format!("{assets}/style/main.css") />
                // Paints nothing until then. A half-parsed grid has cells too wide, which would jump.
                <link rel="expect" href="#page-end" blocking="render" />
                <link rel="icon" type="image/svg+xml" href=format!("{assets}/favicon.svg") />
                <AutoReload options />
                <Hydration assets />
                <MetaTags />
            </head>
            <body>
                <App />
                <div id="page-end" hidden></div>
            </body>
        </html>
    }
}

/// Starts the wasm once the page has been painted. Leptos's `HydrationScripts` would preload it, and on
/// a slow connection the stylesheet would have to share the line with it.
#[component]
fn Hydration(assets: String) -> impl IntoView {
    let script = format!(
        r#"import init, {{ hydrate }} from "{assets}/pkg/solveonce.js";
const start = () => init({{ module_or_path: "{assets}/pkg/solveonce.wasm" }}).then(hydrate);
window.requestIdleCallback ? requestIdleCallback(start, {{ timeout: 500 }}) : start();"#
    );
    view! { <script type="module" nonce=use_nonce()>{script}</script> }
}
