//! The cookies' names and attributes.

use std::convert::Infallible;

use axum::response::{IntoResponseParts, ResponseParts};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie as HttpCookie, SameSite};
use http::HeaderMap;
use http::header::{COOKIE, SET_COOKIE};

use crate::api::auth::LOGGED_OUT_COOKIE;
use crate::server::web::Peer;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Cookie {
    Access,
    Refresh,
    /// Written by a page whose logout may not have arrived; holds the session's id.
    Ended,
    /// Recognises a browser in which a player has signed in before.
    Device,
    /// Holds the id of the player whose sign-in last expired in this browser.
    Expired,
    /// Lasts from the sign-in page to the first page after it, so that a repeated registration is recognised.
    Attempt,
}

/// One league's cookies. Browsers ignore the port, so the names tell leagues on one host apart.
#[derive(Clone)]
pub(crate) struct Cookies {
    league_id: String,
}

impl Cookies {
    pub fn new(league_id: String) -> Self {
        Self { league_id }
    }

    pub fn name(&self, cookie: Cookie) -> String {
        let purpose = match cookie {
            Cookie::Access => "access",
            Cookie::Refresh => "refresh",
            Cookie::Ended => "ended",
            Cookie::Device => "device",
            Cookie::Expired => "expired",
            Cookie::Attempt => "attempt",
        };
        format!("solveonce_{}_{purpose}", self.league_id)
    }

    pub fn read(&self, headers: &HeaderMap, cookie: Cookie) -> Option<String> {
        let name = self.name(cookie);
        let lists = headers.get_all(COOKIE).into_iter().filter_map(|list| list.to_str().ok());
        let cookies = lists.flat_map(HttpCookie::split_parse).flatten();
        cookies.filter(|found| found.name() == name).last().map(|found| found.value().to_owned())
    }

    /// Whether a response with these headers sets or clears `cookie`.
    pub fn is_set_by(&self, headers: &HeaderMap, cookie: Cookie) -> bool {
        let start = format!("{}=", self.name(cookie));
        headers.get_all(SET_COOKIE).iter().any(|value| value.as_bytes().starts_with(start.as_bytes()))
    }

    pub fn response(&self, peer: Peer) -> SetCookies {
        SetCookies { names: self.clone(), secure: peer.secure, jar: CookieJar::new() }
    }
}

/// The cookies that a response sets.
pub(crate) struct SetCookies {
    names: Cookies,
    secure: bool,
    jar: CookieJar,
}

impl SetCookies {
    /// Sets a cookie that lasts until the browser closes.
    pub fn set(self, cookie: Cookie, value: &str) -> Self {
        self.add(cookie, value, |_| ())
    }

    /// Sets a cookie that lasts as long as the browser allows; Redis decides how long it counts.
    pub fn keep(self, cookie: Cookie, value: &str) -> Self {
        self.add(cookie, value, HttpCookie::make_permanent)
    }

    pub fn clear(self, cookie: Cookie) -> Self {
        self.add(cookie, "", HttpCookie::make_removal)
    }

    pub fn sign_out(self) -> Self {
        self.clear(Cookie::Access).clear(Cookie::Refresh).clear(Cookie::Expired)
    }

    /// Tells the browser's other tabs that `session` is over. Their scripts watch this cookie.
    pub fn tell_tabs_of_logout(mut self, session: &str) -> Self {
        let cookie = HttpCookie::build((LOGGED_OUT_COOKIE, session.to_owned()))
            .path("/")
            .same_site(SameSite::Lax)
            .secure(self.secure);
        self.jar = self.jar.add(cookie);
        self
    }

    fn add(mut self, cookie: Cookie, value: &str, lifetime: fn(&mut HttpCookie<'static>)) -> Self {
        let mut cookie = HttpCookie::build((self.names.name(cookie), value.to_owned()))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.secure)
            .build();
        lifetime(&mut cookie);
        self.jar = self.jar.add(cookie);
        self
    }
}

impl IntoResponseParts for SetCookies {
    type Error = Infallible;

    fn into_response_parts(self, parts: ResponseParts) -> Result<ResponseParts, Infallible> {
        self.jar.into_response_parts(parts)
    }
}
