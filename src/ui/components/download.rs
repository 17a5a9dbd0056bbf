//! The player's history as a CSV file.

use futures_util::future::abortable;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use crate::api::history::{self, Filter};
use crate::api::{ApiError, me};
use crate::client::AbortHandle;
use crate::export::{self, Csv};
use crate::ui::components::button::Button;
use crate::ui::data::read::fetch;
use crate::ui::testid;

const COLUMNS: [&str; 8] = ["sequence", "at", "player", "kind", "points", "balance", "note", "receipt"];

#[derive(Clone, Default, PartialEq)]
enum Progress {
    #[default]
    Idle,
    Reading {
        done: u64,
        total: u64,
    },
    Saved(u64),
    Failed(String),
}

/// Saves every entry that matches `filter`, on all pages, and shows how far it has got.
#[component]
pub fn ExportButton(
    /// Asked at each click which entries to export. Without an answer, nothing is exported.
    filter: Callback<(), Option<Filter>>,
) -> impl IntoView {
    let progress = RwSignal::new(Progress::Idle);
    let running = StoredValue::new(None::<AbortHandle>);
    on_cleanup(move || running.try_get_value().flatten().iter().for_each(AbortHandle::abort));
    let busy = Signal::derive(move || matches!(*progress.read(), Progress::Reading { .. }));
    let start = move || {
        let Some(filter) = filter.run(()) else { return };
        progress.set(Progress::Reading { done: 0, total: 0 });
        let (export, handle) = abortable(export(filter, progress));
        running.set_value(Some(handle));
        spawn_local(async move {
            if let Ok(end) = export.await {
                progress.set(end);
            }
        });
    };
    let words = move || match progress.get() {
        Progress::Idle => String::new(),
        Progress::Reading { total: 0, .. } => "Exporting…".into(),
        Progress::Reading { done, total } => format!("Exporting… {done} of {total}"),
        Progress::Saved(1) => "Exported 1 row".into(),
        Progress::Saved(rows) => format!("Exported {rows} rows"),
        Progress::Failed(reason) => format!("Nothing was exported. {reason}"),
    };
    view! {
        <div class="export">
            <p class="small muted number" role="status" data-testid=testid::EXPORT_PROGRESS>{words}</p>
            <Button testid=testid::HISTORY_EXPORT busy on_click=start>"Export CSV"</Button>
        </div>
    }
}

async fn export(filter: Filter, progress: RwSignal<Progress>) -> Progress {
    match read_all(&filter, progress).await.map(|(csv, rows)| save(&csv).map(|()| rows)) {
        Ok(Ok(rows)) => Progress::Saved(rows),
        Ok(Err(_)) => Progress::Failed("This browser would not save the file.".into()),
        Err(error) => Progress::Failed(error.message),
    }
}

/// The file and its number of rows. A failure on any page fails the whole, so no file is ever partial.
async fn read_all(filter: &Filter, progress: RwSignal<Progress>) -> Result<(Vec<u8>, u64), ApiError> {
    let player = fetch(me::get()).await?.name;
    let mut csv = Csv::new();
    csv.row(COLUMNS.map(Into::into));
    let (mut cursor, mut done) = (Some(String::new()), 0);
    while let Some(from) = cursor {
        let page = fetch(history::page(filter, &from, history::MAX_LIMIT)).await?;
        for entry in page.entries {
            done += 1;
            csv.row([
                entry.sequence.into(),
                entry.at.into(),
                player.as_str().into(),
                entry.kind.as_str().into(),
                entry.points.0.into(),
                entry.balance.0.into(),
                entry.note.into(),
                entry.id.to_string().into(),
            ]);
        }
        progress.set(Progress::Reading { done, total: page.total });
        cursor = page.next;
    }
    Ok((csv.take(), done))
}

fn save(csv: &[u8]) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(export::MEDIA_TYPE);
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(csv));
    let url =
        Url::create_object_url_with_blob(&Blob::new_with_u8_array_sequence_and_options(&parts, &options)?)?;
    let today = js_sys::Date::new_0();
    let (year, month, day) = (today.get_full_year(), today.get_month() + 1, today.get_date());
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(&format!("solveonce-history-{year}-{month:02}-{day:02}.csv"));
    link.click();
    // Safari reads the blob only after it has asked the player.
    set_timeout(move || Url::revoke_object_url(&url).unwrap_or(()), std::time::Duration::from_secs(60));
    Ok(())
}
