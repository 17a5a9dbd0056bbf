//! How safe the league's data is, in words for its host.

use std::fs;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use crate::api::host::Storage;
use crate::server::store::free_space;
use crate::server::web::state::App;

/// A disk with less room than this gets a warning.
const LOW_SPACE_BYTES: u64 = 200_000_000;
/// How long trouble that has passed is still shown.
const INCIDENT_SHOWN_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

pub(super) fn describe(app: &App) -> Storage {
    let (health, backups) = (app.store.health(), app.data.daily_backups());
    let saved_at = backups.as_ref().and_then(|backups| modified(backups.newest_first().first()?));
    let backup = match (&backups, saved_at) {
        (Some(backups), Some(at)) => {
            format!("The newest daily backup was made {}, in {}.", ago(age(at)), backups.folder().display())
        }
        (Some(_), None) => "There is no daily backup yet.".to_owned(),
        (None, _) => "This server makes no daily backups. Whoever runs it can turn them on.".to_owned(),
    };

    let mut troubles = vec![];
    troubles.extend(health.backup_failure().map(|failure| format!("At present {failure}.")));
    let data_folder = app.data.data_dir().ok().filter(|_| app.data.outside_url().is_none());
    let folders = [data_folder.as_deref(), backups.as_ref().map(|backups| backups.folder())];
    troubles.extend(folders.into_iter().flatten().find_map(low_space));
    if let Some(incident) = health.last_incident().filter(|incident| age(incident.at) < INCIDENT_SHOWN_FOR) {
        troubles.push(format!("Trouble {}: {}.", ago(age(incident.at)), incident.message));
    }
    Storage { backup, backed_up_at: saved_at.map(|at| format!("{at:.0}")), troubles }
}

fn modified(file: &Path) -> Option<Timestamp> {
    fs::metadata(file).ok()?.modified().ok()?.try_into().ok()
}

fn low_space(folder: &Path) -> Option<String> {
    let megabytes = free_space(folder).filter(|&free| free < LOW_SPACE_BYTES)? / 1_000_000;
    Some(format!(
        "The disk of {} has {megabytes} MB left. The league stops when it is full.",
        folder.display()
    ))
}

/// By this machine's clock, which also dated the files.
fn age(time: Timestamp) -> SignedDuration {
    Timestamp::now().duration_since(time)
}

fn ago(age: SignedDuration) -> String {
    let (count, unit) = match age.as_mins() {
        ..1 => return "just now".to_owned(),
        minutes @ ..60 => (minutes, "minute"),
        _ if age.as_hours() < 48 => (age.as_hours(), "hour"),
        _ => (age.as_hours() / 24, "day"),
    };
    format!("{count} {unit}{} ago", if count == 1 { "" } else { "s" })
}
