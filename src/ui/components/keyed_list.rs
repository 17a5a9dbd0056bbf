//! A list whose rows keep their state while it changes.

use std::sync::Arc;

use leptos::prelude::*;

/// Leptos's `For`, compiled once for all lists. Each use of `For` itself would add 2 KB to the wasm as sent.
#[component]
pub fn KeyedList<T, Each, Child, V>(
    /// The items.
    each: Each,
    /// A row is built again only when this changes.
    key: fn(&T) -> String,
    /// The view of one item.
    children: Child,
) -> impl IntoView
where
    T: Send + 'static,
    Each: Fn() -> Vec<T> + Send + 'static,
    Child: Fn(T) -> V + Send + Sync + 'static,
    V: IntoView + 'static,
{
    let children = Arc::new(children);
    let row = move |item| {
        let children = children.clone();
        Row { key: key(&item), build: Box::new(move || children(item).into_any()) }
    };
    rows(Box::new(move || each().into_iter().map(&row).collect()))
}

struct Row {
    key: String,
    build: Box<dyn FnOnce() -> AnyView + Send>,
}

fn rows(each: Box<dyn Fn() -> Vec<Row> + Send>) -> AnyView {
    view! { <For each key=|row| row.key.clone() children=|row| (row.build)() /> }.into_any()
}
