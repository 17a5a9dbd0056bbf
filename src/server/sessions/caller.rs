//! Who is making a request.

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, header};
use jiff::civil::Date;
use serde_json::json;

use super::Cookie;
use crate::api::auth::SessionInfo;
use crate::api::{ErrorCode, UserId};
use crate::protocol::header::{BACKGROUND, SESSION_EXPIRES_IN};
use crate::server::error::{AppError, AppResult};
use crate::server::league::League;
use crate::server::players::{Player, Totals};
use crate::server::secret;
use crate::server::state::App;
use crate::server::store::{Fields, Script};

static AUTHENTICATE: Script = Script::new(&[include_str!("authenticate.lua")]);

/// A signed-in player. As an extractor, it refuses a request that has none.
#[derive(Clone)]
pub(crate) struct Caller(Arc<Authenticated>);

/// The player and the league, as they were when the request arrived.
pub(crate) struct Authenticated {
    pub player: Player,
    pub league: League,
    /// The league date on which the request arrived.
    pub today: Date,
    /// The session's id.
    pub session: String,
    expires_in: u64,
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
        Ok(caller.map(|caller| (caller, token)))
    }

    async fn load(
        app: &App,
        headers: &HeaderMap,
        session: Option<String>,
        access: &str,
    ) -> AppResult<Option<Self>> {
        let args = json!({
            "session": session,
            "access": secret::digest(access),
            "access_secs": app.settings.session_access_secs,
            "active": !headers.contains_key(BACKGROUND),
        });
        let found: Option<(String, u64, String, Fields, Totals, Fields)> =
            AUTHENTICATE.run(&app.store, args).await?;
        let Some((session, left_ms, id, user, totals, league)) = found else { return Ok(None) };
        let league = League::from_fields(&league)?;
        Ok(Some(Self(Arc::new(Authenticated {
            player: Player::new(id.try_into()?, &user, totals),
            today: league.calendar.today(),
            league,
            session,
            expires_in: left_ms / 1000,
        }))))
    }

    pub fn id(&self) -> &UserId {
        &self.player.id
    }

    pub fn session_info(&self, app: &App) -> SessionInfo {
        SessionInfo {
            id: self.session.clone(),
            expires_in: self.expires_in,
            warning_secs: app.settings.session_warning_secs.into(),
            ended_cookie: app.cookies.name(Cookie::Ended),
        }
    }

    pub fn deadline_header(&self) -> (HeaderName, HeaderValue) {
        (SESSION_EXPIRES_IN, self.expires_in.into())
    }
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
