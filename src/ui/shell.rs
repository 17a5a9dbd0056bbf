//! The HTML document around the app.

use leptos::prelude::*;
use leptos_meta::MetaTags;

use super::App;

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
                <link rel="icon" type="image/svg+xml" href=format!("{assets}/favicon.svg") />
                <AutoReload options=options.clone() />
                <HydrationScripts options root=assets />
                <MetaTags />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}
