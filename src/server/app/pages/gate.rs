//! Deciding who a page is for before Leptos runs, since headers leave with its first chunk.

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use http::header;
use http::request::Parts;

use crate::api::{Boot, Viewer};
use crate::client::sign_in_url;
use crate::server::app::assets;
use crate::server::features::hosting;
use crate::server::league::League;
use crate::server::store::{AppError, AppResult};
use crate::server::web::Peer;
use crate::server::web::cookies::{Cookie, SetCookies};
use crate::server::web::error;
use crate::server::web::limits::Cost;
use crate::server::web::onward::onward;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const SIGN_IN: &str = "/";
const OPEN_TO_ALL: [&str; 2] = [SIGN_IN, "/reset"];

/// Finds the viewer, renewing an expired access token unseen.
pub(super) async fn identify(
    State(app): State<App>,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let (mut parts, body) = request.into_parts();
    let admitted = async {
        let cookies = find_viewer(&app, peer, &mut parts).await?;
        let turn = match parts.extensions.get::<Caller>() {
            Some(caller) => app.limits.admit(caller.id().as_str(), Cost::HEAVY).await?,
            None => None,
        };
        AppResult::Ok((cookies, turn))
    };
    match admitted.await {
        Ok((cookies, _turn)) => (cookies, next.run(Request::from_parts(parts, body)).await).into_response(),
        Err(failure) => unavailable(failure),
    }
}

/// The page for when no other can be rendered.
pub(crate) fn unavailable(failure: AppError) -> Response {
    let policy = "default-src 'none'; style-src 'self'; img-src 'self'; frame-ancestors 'none'";
    let reason = match failure {
        AppError::Limited(..) => "This account has asked for a great many pages at once.",
        _ => "The league cannot reach its data just now.",
    };
    let page = format!(include_str!("unavailable.html"), assets = assets::root(), reason = reason);
    error::respond(failure, |_| ([(header::CONTENT_SECURITY_POLICY, policy)], Html(page)))
}

async fn find_viewer(app: &App, peer: Peer, request: &mut Parts) -> AppResult<Option<SetCookies>> {
    let (caller, token) = match Caller::authenticate(app, &request.headers).await? {
        Some(caller) => (Some(caller), None),
        None => Caller::refresh(app, &request.headers).await?.unzip(),
    };
    let boot = match caller {
        Some(caller) => {
            let viewer = Viewer { user_id: caller.id().clone(), session: caller.session_info(app) };
            let league = caller.league.public(peer.is_local);
            request.extensions.insert(caller);
            Boot { viewer: Some(viewer), league }
        }
        None => Boot { viewer: None, league: League::load(&app.store).await?.public(peer.is_local) },
    };
    request.extensions.insert(boot);
    Ok(token.map(|token| app.cookies.response(peer).set(Cookie::Access, &token)))
}

/// Sends visitors to the sign-in page, and players past it.
pub(super) async fn redirect(State(app): State<App>, request: Request, next: Next) -> Response {
    let (uri, signed_in) = (request.uri(), request.extensions().get::<Caller>().is_some());
    if signed_in && uri.path() == SIGN_IN {
        let mut query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        onward(query.find(|(name, _)| name == "next").map(|(_, next)| next).as_deref()).into_response()
    } else if signed_in || OPEN_TO_ALL.contains(&uri.path()) {
        next.run(request).await
    } else {
        let mut sign_in = sign_in_url(SIGN_IN, uri.path_and_query().map_or("", |wanted| wanted.as_str()));
        let mut query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        // Whoever has the link to the host role has nobody to invite them.
        if let Some((_, token)) = query.find(|(name, _)| name == "token")
            && let Ok(Some(code)) = hosting::role::join_code_for_link(&app.store, &token).await
        {
            sign_in.push_str("&code=");
            sign_in.extend(url::form_urlencoded::byte_serialize(code.as_bytes()));
        }
        Redirect::to(&sign_in).into_response()
    }
}
