//! What a browser that is not signed in is told, and what it is given to remember.

use http::request::Parts;

use crate::api::{ErrorCode, SIGN_IN};
use crate::server::league::players;
use crate::server::store::{AppResult, secret};
use crate::server::web::cookies::{Cookie, SetCookies};
use crate::server::web::sessions;
use crate::server::web::state::App;

const EXPIRED: &str = "Your session has expired. Sign in again to carry on where you were.";
const DELETED: &str = "Your account has been deleted.";

/// Returns why the visitor's last sign-in is over, unless they logged out or never had one, and their cookies.
pub(super) async fn receive(
    app: &App,
    request: &Parts,
    mut cookies: SetCookies,
) -> AppResult<(Option<String>, SetCookies)> {
    let cookie = |cookie| app.cookies.read(&request.headers, cookie);
    if request.uri.path() == SIGN_IN && cookie(Cookie::Attempt).is_none() {
        cookies = cookies.set(Cookie::Attempt, &secret::token());
    }
    // A logout clears the refresh token, so one that is still here has outlived its session.
    let is_logging_out = cookie(Cookie::Ended).is_some();
    let Some(token) = cookie(Cookie::Refresh).filter(|_| !is_logging_out) else { return Ok((None, cookies)) };
    let Some(id) = sessions::claimed_player(&token) else { return Ok((Some(EXPIRED.into()), cookies)) };

    let cookies = cookies.set(Cookie::Expired, id.as_str());
    let notice = match players::load_all(&app.store, vec![id]).await?.first() {
        Some(player) if player.deleted => DELETED,
        Some(player) if player.banned => ErrorCode::Banned.message(),
        _ => EXPIRED,
    };
    Ok((Some(notice.into()), cookies))
}
