//! Who is making a request.

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, header};
use jiff::Timestamp;
use jiff::civil::Date;
use redis::Cmd;
use serde::Serialize;

use super::{ACCESS, LUA};
use crate::api::auth::SessionInfo;
use crate::api::{ErrorCode, RoundId, UserId};
use crate::dedup::Revision;
use crate::protocol::header::{BACKGROUND, SESSION_EXPIRES_IN};
use crate::server::league::players::{PLAYER_FIELDS, Player, Totals};
use crate::server::league::{League, rounds};
use crate::server::store::secret;
use crate::server::store::{AppError, AppResult};
use crate::server::store::{Fields, Moment, script};
use crate::server::web::cookies::Cookie;
use crate::server::web::limits::Cost;
use crate::server::web::state::App;

#[derive(Serialize)]
struct Authenticate {
    /// Given to renew a session, which then gets `access` as a new token.
    session: Option<String>,
    access: String,
    access_secs: u32,
    active: bool,
}
script!(Authenticate => (Fields, Moment, Option<FoundSession>), "authenticate.lua", [LUA, PLAYER_FIELDS, rounds::KEYS]);

/// The session's id, milliseconds left and idle seconds; the player's id, fields and totals; and the rounds that
/// have ended and are not settled.
type FoundSession = (String, u64, u32, UserId, Vec<Option<String>>, Totals, Vec<RoundId>);

/// A signed-in player. As an extractor, it refuses a request that has none.
#[derive(Clone)]
pub(crate) struct Caller(Arc<Authenticated>);

/// The player and the league, as they were when the request arrived.
pub(crate) struct Authenticated {
    pub player: Player,
    pub league: League,
    /// When the request arrived, by the league's clock.
    pub now: Timestamp,
    /// The league date on which the request arrived.
    pub today: Date,
    /// The session's id.
    pub session: String,
    /// How long before the session's end a page warns.
    pub warning_secs: u32,
    /// The whole seconds until the session ends, unless the player is active.
    pub expires_in: u64,
}

impl Caller {
    /// The owner of the request's access token, which is a bearer token or else a cookie.
    pub async fn authenticate(app: &App, headers: &HeaderMap) -> AppResult<Option<Self>> {
        match access_token(app, headers) {
            Some(token) => Self::load(app, headers, None, &token).await,
            None => Ok(None),
        }
    }

    /// The owner of the request's refresh cookie, and a new access token for them.
    pub async fn refresh(app: &App, headers: &HeaderMap) -> AppResult<Option<(Self, String)>> {
        let Some(refresh) = app.cookies.read(headers, Cookie::Refresh) else { return Ok(None) };
        let token = secret::token();
        let caller = Self::load(app, headers, Some(secret::digest(&refresh)), &token).await?;
        let Some(caller) = caller else { return Ok(None) };
        // Only now is it known whose token that is, so one past the limit has to be taken back.
        if let Err(limited) = app.limits.charge(&format!("refreshes of {}", caller.id()), Cost::RARE) {
            app.store.query::<()>(&Cmd::del(ACCESS.of(secret::digest(&token)))).await?;
            return Err(limited);
        }
        Ok(Some((caller, token)))
    }

    async fn load(
        app: &App,
        headers: &HeaderMap,
        session: Option<String>,
        access: &str,
    ) -> AppResult<Option<Self>> {
        let authenticate = Authenticate {
            session,
            access: secret::digest(access),
            access_secs: app.settings.session_access_secs,
            active: !headers.contains_key(BACKGROUND),
        };
        let (league, Moment(now), found) = app.store.run_unmarked(&authenticate).await?;
        // This comes first. A Redis that has lost the league has lost the session too, but that signs nobody out.
        let league = League::from_fields(&league, now)?;
        let Some((session, left_ms, idle_secs, id, user, totals, due)) = found else { return Ok(None) };
        rounds::settle_all(&app.store, due).await;
        Ok(Some(Self(Arc::new(Authenticated {
            player: Player::new(id, user, totals)?,
            now,
            today: league.today(),
            league,
            session,
            // A warning as long as the idle time would come back the moment that it was closed.
            warning_secs: app.settings.session_warning_secs.min(idle_secs - idle_secs.div_ceil(3)),
            expires_in: left_ms / 1000,
        }))))
    }

    pub fn id(&self) -> &UserId {
        &self.player.id
    }

    /// Whose dedup records theirs are. With the epoch in it, no record outlives a restore.
    pub fn dedup_scope(&self) -> String {
        format!("{}.{}", self.id(), self.league.epoch)
    }

    pub fn session_info(&self, app: &App) -> SessionInfo {
        SessionInfo {
            id: self.session.clone(),
            expires_in: self.expires_in,
            warning_secs: self.warning_secs.into(),
            ended_cookie: app.cookies.name(Cookie::Ended),
        }
    }

    pub fn deadline_header(&self) -> (HeaderName, HeaderValue) {
        (SESSION_EXPIRES_IN, self.expires_in.into())
    }
}

/// For `Policy::until_revised`: a version of the caller or their league, as the request found it.
pub(crate) fn revision(version: fn(&Caller) -> u64) -> impl Fn(&Parts) -> Option<Revision> {
    move |parts| parts.extensions.get().map(version).map(Revision)
}

pub(crate) fn access_token(app: &App, headers: &HeaderMap) -> Option<String> {
    // A proxy in front may use the header for Basic authentication of its own.
    let bearer = || {
        let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
    };
    bearer().or_else(|| app.cookies.read(headers, Cookie::Access))
}

impl Deref for Caller {
    type Target = Authenticated;

    fn deref(&self) -> &Authenticated {
        &self.0
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Caller {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> AppResult<Self> {
        Ok(parts.extensions.get::<Self>().ok_or(ErrorCode::SessionExpired)?.clone())
    }
}

/// A [`Caller`] who runs the league. As an extractor, it refuses any other.
pub(crate) struct Host(pub Caller);

impl<S: Send + Sync> FromRequestParts<S> for Host {
    type Rejection = AppError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> AppResult<Self> {
        let caller = Caller::from_request_parts(parts, state).await?;
        if caller.player.host { Ok(Self(caller)) } else { Err(ErrorCode::HostOnly.into()) }
    }
}
