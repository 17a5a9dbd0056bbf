//! `/history`: the player's entries in the ledger. The filter and the page are in the address.

use leptos::html;
use leptos::prelude::*;
use leptos_router::hooks::use_navigate;
use strum::VariantArray;

use crate::api::history::{self, EntryKind, Filter, HistoryEntry};
use crate::api::with_query;
use crate::ui::components::download::ExportButton;
use crate::ui::components::empty::Empty;
use crate::ui::components::form::{self, Field, Fields, Form, Input, Select};
use crate::ui::components::icon;
use crate::ui::components::page::Page;
use crate::ui::components::pager::Pager;
use crate::ui::data::query::use_param;
use crate::ui::data::read::{Loaded, use_read};
use crate::ui::format;
use crate::ui::testid;

const PATH: &str = "/history";
const PAGE_SIZE: usize = 25;

#[component]
pub fn History() -> impl IntoView {
    let [kind, from, to, cursor] = ["kind", "from", "to", "cursor"].map(use_param);
    let filter = Memo::new(move |_| Filter { kind: kind.get(), from: from.get(), to: to.get() });
    let read = use_read(move || history::page(&filter.read(), &cursor.read(), PAGE_SIZE));
    let (form, navigate) = (NodeRef::<html::Form>::new(), use_navigate());
    // Exporting applies the form too, so that the file holds what the form and the list both show.
    let apply = Callback::new(move |()| {
        let fields = Fields::of(form)?;
        let [kind, from, to] = ["kind", "from", "to"].map(|name| fields.text(name));
        let chosen = Filter { kind, from, to };
        if chosen != filter.get_untracked() || !cursor.read_untracked().is_empty() {
            navigate(&href(&chosen, ""), Default::default());
        }
        Some(chosen)
    });
    view! {
        <Page title="History" aside=move || view! { <ExportButton filter=apply /> }>
            <Filters filter node_ref=form apply />
            <Loaded read let:page>
                <Entries page filter=filter.get() is_first=cursor.read().is_empty() />
            </Loaded>
        </Page>
    }
}

fn href(Filter { kind, from, to }: &Filter, cursor: &str) -> String {
    with_query(PATH, &[("kind", kind), ("from", from), ("to", to), ("cursor", cursor)])
}

/// Until the page is live, the browser submits this form to the same address.
#[component]
fn Filters(
    filter: Memo<Filter>,
    node_ref: NodeRef<html::Form>,
    apply: Callback<(), Option<Filter>>,
) -> impl IntoView {
    // The inputs follow the back button too.
    Effect::watch(move || filter.track(), move |_, _, _| form::reset(node_ref), false);
    let kinds = EntryKind::VARIANTS.iter().map(|kind| (kind.as_str(), kind.label()));
    let options = [("", "Everything")].into_iter().chain(kinds);
    let options: Vec<_> = options.map(|(kind, label)| (kind.to_owned(), label.to_owned())).collect();
    let part = move |read: fn(Filter) -> String| Signal::derive(move || read(filter.get()));
    let (kind, from, to) = (part(|all| all.kind), part(|all| all.from), part(|all| all.to));
    view! {
        <Form class="history-filters" node_ref on_submit=move |_: Fields| _ = apply.run(())>
            <Field label="From" name="from" testid=testid::HISTORY_FROM input=Input::Date value=from optional=true />
            <Field label="To" name="to" testid=testid::HISTORY_TO input=Input::Date value=to optional=true />
            <Select label="Show" name="kind" testid=testid::HISTORY_KIND options value=kind />
            <button class="button" data-testid=testid::HISTORY_FILTER>"Filter"</button>
        </Form>
    }
}

#[component]
fn Entries(page: history::Page, filter: Filter, is_first: bool) -> impl IntoView {
    let is_filtered = filter != Filter::default();
    let clear = is_filtered.then(|| view! { " · "<a href=PATH>"Clear the filter"</a> });
    let table = match page.entries.as_slice() {
        [] if is_filtered || !is_first => view! {
            <Empty icon=icon::CLOCK title="Nothing matches" advice="Try another kind, or other dates." />
        }
        .into_any(),
        [] => {
            let advice = "Every point that you earn, give or get is listed here.";
            return view! {
                <div class="card flush"><Empty icon=icon::CLOCK title="No points yet" advice play=true /></div>
            }
            .into_any();
        }
        _ => table(page.entries),
    };
    view! {
        <div class="card flush">{table}</div>
        <div class="row spread">
            <p class="small muted">{page.total}{if page.total == 1 { " entry" } else { " entries" }}{clear}</p>
            <Pager
                first=(!is_first).then(|| ("Newest", href(&filter, "")))
                next=page.next.map(|cursor| ("Older", href(&filter, &cursor)))
            />
        </div>
    }
    .into_any()
}

fn table(entries: Vec<HistoryEntry>) -> AnyView {
    let row = |entry: HistoryEntry| {
        let what = match entry.kind {
            EntryKind::Reward => "",
            EntryKind::DailyBonus => "Daily bonus for ",
            EntryKind::GiftSent => "Gift to ",
            EntryKind::GiftReceived => "Gift from ",
            EntryKind::Correction => "Correction: ",
            EntryKind::Purchase => "Bought ",
            EntryKind::Refund => "Refund for ",
        };
        let note = if entry.kind == EntryKind::DailyBonus { format::date(&entry.note) } else { entry.note };
        let when = format::date_and_time(&entry.at);
        view! {
            <tr data-testid=testid::HISTORY_ROW>
                <td>
                    {(!what.is_empty()).then_some(what)}
                    <bdi>{note}</bdi>
                    <time datetime=entry.at>{when}</time>
                </td>
                <td class="number change" data-gain={entry.points.0 > 0}>{format::change(entry.points)}</td>
                <td class="number muted">{entry.balance.0}</td>
            </tr>
        }
    };
    view! {
        <table class="table history">
            <thead>
                <tr>
                    <th>"Entry"</th>
                    <th class="number">"Points"</th>
                    <th class="number">"Balance"</th>
                </tr>
            </thead>
            <tbody>{entries.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
