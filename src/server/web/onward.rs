//! Where a player goes once they are signed in.

use axum::response::Redirect;
use http::HeaderMap;

use super::cookies::{Cookie, Cookies};
use crate::api::{HOME, UserId, host};
use crate::protocol::next::safe_next;

/// What the browser knows about whom the address in `?next=` was meant for.
pub(crate) struct Onward {
    /// The player whose expired sign-in has led this browser to the sign-in page.
    expired_player: Option<String>,
}

impl Onward {
    pub fn of(cookies: &Cookies, headers: &HeaderMap) -> Self {
        Self { expired_player: cookies.read(headers, Cookie::Expired) }
    }

    /// Leads `player` to `next` if that is on this site and was not another player's page, and otherwise home.
    pub fn redirect(&self, player: &UserId, next: Option<&str>) -> Redirect {
        let is_theirs = self.expired_player.as_ref().is_none_or(|expired| expired == player.as_str());
        match next.filter(|_| is_theirs).and_then(safe_next) {
            // A browser that is sent to a file stays where it is, and that would be the sign-in form.
            Some(file) if host::is_export(&file) => Redirect::to(&host::page_that_saves(&file)),
            Some(page) => Redirect::to(&page),
            None => Redirect::to(HOME),
        }
    }
}
