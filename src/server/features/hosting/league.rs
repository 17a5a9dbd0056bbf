//! The league's settings and its invitation.

use std::fmt::Write;

use axum::Extension;
use axum::extract::State;
use http::{HeaderMap, StatusCode};
use serde::Serialize;

use crate::api::auth::{JoinCode, Registration};
use crate::api::host::{HostedLeague, LeagueSettings, QrCode, Scoring, Switches};
use crate::api::{Done, ErrorCode};
use crate::dedup::Revision;
use crate::puzzle::Difficulty;
use crate::server::league::calendar::Calendar;
use crate::server::league::names::{self, Name};
use crate::server::store::AppResult;
use crate::server::store::{script, secret};
use crate::server::web::Peer;
use crate::server::web::address;
use crate::server::web::extract::Json;
use crate::server::web::sessions::Host;
use crate::server::web::state::App;

const MAX_JOIN_CODE_CHARS: usize = 40;
const MAX_PRACTICE_CAP: i64 = 1_000_000;

#[derive(Serialize)]
struct UpdateLeague {
    /// Names and values, as the league's record holds them.
    fields: Vec<(&'static str, String)>,
    version: Option<u64>,
}
script!(UpdateLeague => u64, "update_league.lua", []);

#[derive(Serialize)]
struct SetJoinCode {
    code: String,
    registration: &'static str,
}
script!(SetJoinCode => (), "set_join_code.lua", []);

pub(super) async fn show(
    State(app): State<App>,
    Host(host): Host,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> AppResult<Json<HostedLeague>> {
    let league = host.league.clone();
    let mut invitation = address::for_links(&app, peer, &headers) + "/";
    if league.join_code.is_empty() {
        invitation += "?join=1";
    } else {
        invitation += "?code=";
        invitation.extend(url::form_urlencoded::byte_serialize(league.join_code.as_bytes()));
    }

    Ok(Json(HostedLeague {
        settings: LeagueSettings {
            name: league.name,
            time_zone: league.calendar.name().to_owned(),
            gifts: league.gifts,
            version: league.version,
        },
        switches: Switches { names_locked: Some(league.names_locked), flow_hidden: Some(league.flow_hidden) },
        scoring: Scoring { daily_difficulty: league.daily_difficulty, practice_cap: league.practice_cap },
        registration: league.registration,
        join_code: league.join_code,
        qr_code: qr_code(&invitation)?,
        invitation,
        time_zones: Calendar::names(),
        storage: super::storage::describe(&app),
    }))
}

pub(crate) fn qr_code(text: &str) -> anyhow::Result<QrCode> {
    let code = fast_qr::QRBuilder::new(text).ecl(fast_qr::ECL::M).build()?;
    let mut path = String::new();
    for row in 0..code.size {
        let mut column = 0;
        for run in code[row].chunk_by(|left, right| left.value() == right.value()) {
            let (length, is_dark) = (run.len(), run[0].value());
            if is_dark {
                write!(path, "M{column} {row}h{length}v1h-{length}z")?;
            }
            column += length;
        }
    }
    Ok(QrCode { size: code.size, path })
}

pub(super) async fn update(
    State(app): State<App>,
    _: Host,
    Json(settings): Json<LeagueSettings>,
) -> AppResult<(Extension<Revision>, Json<Done>)> {
    let unknown = || ErrorCode::InvalidValue.with("That is not a time zone. Try one like Europe/Oslo.");
    let calendar = Calendar::named(settings.time_zone.trim()).ok_or_else(unknown)?;
    let fields = vec![
        ("name", Name::parse(&settings.name)?.as_str().to_owned()),
        ("time_zone", calendar.name().to_owned()),
        ("gifts", settings.gifts.to_string()),
    ];
    let version = app.store.run(&UpdateLeague { fields, version: Some(settings.version) }).await?;
    Ok((Extension(Revision(version)), Json(Done {})))
}

pub(super) async fn set_switches(
    State(app): State<App>,
    _: Host,
    Json(Switches { names_locked, flow_hidden }): Json<Switches>,
) -> AppResult<(Extension<Revision>, Json<Done>)> {
    let given = [("names_locked", names_locked), ("flow_hidden", flow_hidden)];
    let fields = given.into_iter().filter_map(|(name, is_on)| Some((name, is_on?.to_string()))).collect();
    let version = app.store.run(&UpdateLeague { fields, version: None }).await?;
    Ok((Extension(Revision(version)), Json(Done {})))
}

pub(super) async fn set_scoring(
    State(app): State<App>,
    _: Host,
    Json(Scoring { daily_difficulty, practice_cap }): Json<Scoring>,
) -> AppResult<(Extension<Revision>, Json<Done>)> {
    if practice_cap.is_some_and(|cap| !(0..=MAX_PRACTICE_CAP).contains(&cap.0)) {
        return Err(ErrorCode::InvalidValue.with("A cap is a whole number from 0 to 1,000,000.").into());
    }
    let fields = vec![
        ("daily_difficulty", daily_difficulty.map_or("", Difficulty::as_str).to_owned()),
        ("practice_cap", practice_cap.map(|cap| cap.0.to_string()).unwrap_or_default()),
    ];
    let version = app.store.run(&UpdateLeague { fields, version: None }).await?;
    Ok((Extension(Revision(version)), Json(Done {})))
}

pub(super) async fn set_join_code(
    State(app): State<App>,
    _: Host,
    Json(JoinCode { code, registration }): Json<JoinCode>,
) -> AppResult<StatusCode> {
    let invalid = || ErrorCode::InvalidValue.with("A join code is 40 printable characters at most.");
    let code = match code.trim() {
        "" => String::new(),
        code => names::printable(code, MAX_JOIN_CODE_CHARS).ok_or_else(invalid)?,
    };
    let implied = if code.is_empty() { Registration::Anyone } else { Registration::Invitation };
    let registration = registration.unwrap_or(implied);
    let code = match registration {
        Registration::Anyone => String::new(),
        Registration::Invitation if code.is_empty() => secret::short_id(),
        Registration::Invitation | Registration::Nobody => code,
    };
    app.store.run(&SetJoinCode { code, registration: registration.into() }).await?;
    Ok(StatusCode::NO_CONTENT)
}
