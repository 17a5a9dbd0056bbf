//! The league's settings and its invitation.

use std::fmt::Write;

use axum::Extension;
use axum::extract::State;
use http::{HeaderMap, StatusCode};
use redis::Cmd;
use serde_json::json;

use crate::api::auth::JoinCode;
use crate::api::host::{HostedLeague, LeagueSettings, QrCode};
use crate::api::{Done, ErrorCode};
use crate::dedup::Revision;
use crate::server::address;
use crate::server::error::AppResult;
use crate::server::extract::Json;
use crate::server::guards::Peer;
use crate::server::league::calendar::Calendar;
use crate::server::name::{self, Name};
use crate::server::sessions::Host;
use crate::server::state::App;
use crate::server::store::{Script, keys};

const MAX_JOIN_CODE_CHARS: usize = 40;

static UPDATE: Script = Script::new(&[include_str!("update_league.lua")]);

pub(super) async fn show(
    State(app): State<App>,
    Host(host): Host,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> AppResult<Json<HostedLeague>> {
    let league = host.league.clone();
    let mut invitation = address::for_links(&app, peer, &headers) + "/";
    if !league.join_code.is_empty() {
        invitation += "?code=";
        invitation.extend(url::form_urlencoded::byte_serialize(league.join_code.as_bytes()));
    }
    let mut time_zones: Vec<String> = jiff::tz::db().available().map(|name| name.to_string()).collect();
    time_zones.sort_unstable();
    Ok(Json(HostedLeague {
        settings: LeagueSettings {
            name: league.name,
            time_zone: league.calendar.name().to_owned(),
            gifts: league.gifts,
            version: league.version,
        },
        join_code: league.join_code,
        qr_code: qr_code(&invitation)?,
        invitation,
        time_zones,
    }))
}

fn qr_code(text: &str) -> anyhow::Result<QrCode> {
    let code = qrcode::QrCode::new(text)?;
    let size = code.width();
    let mut path = String::new();
    for (index, _) in
        code.into_colors().iter().enumerate().filter(|(_, color)| **color == qrcode::Color::Dark)
    {
        write!(path, "M{} {}h1v1h-1z", index % size, index / size)?;
    }
    Ok(QrCode { size, path })
}

pub(super) async fn update(
    State(app): State<App>,
    _: Host,
    Json(settings): Json<LeagueSettings>,
) -> AppResult<(Extension<Revision>, Json<Done>)> {
    let unknown = || ErrorCode::InvalidValue.with("That is not a time zone. Try one like Europe/Oslo.");
    let calendar = Calendar::named(settings.time_zone.trim()).ok_or_else(unknown)?;
    let args = json!({
        "fields": {
            "name": Name::parse(&settings.name)?.as_str(),
            "time_zone": calendar.name(),
            "gifts": settings.gifts.to_string(),
        },
        "version": settings.version,
    });
    Ok((Extension(Revision(UPDATE.run(&app.store, args).await?)), Json(Done {})))
}

pub(super) async fn set_join_code(
    State(app): State<App>,
    _: Host,
    Json(JoinCode { code }): Json<JoinCode>,
) -> AppResult<StatusCode> {
    let invalid = || ErrorCode::InvalidValue.with("A join code is 40 printable characters at most.");
    let code = match code.trim() {
        "" => String::new(),
        code => name::printable(code, MAX_JOIN_CODE_CHARS).ok_or_else(invalid)?,
    };
    app.store.query::<()>(&Cmd::hset(keys::LEAGUE, "join_code", code)).await?;
    Ok(StatusCode::NO_CONTENT)
}
