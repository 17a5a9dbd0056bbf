//! Deciding who a page is for before Leptos runs, since headers leave with its first chunk.

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use http::request::Parts;
use http::{Uri, header};

use super::visitor;
use crate::api::{Boot, SIGN_IN, Viewer};
use crate::client::sign_in_url;
use crate::server::app::assets;
use crate::server::features::hosting;
use crate::server::league::League;
use crate::server::store::{AppError, AppResult};
use crate::server::web::Peer;
use crate::server::web::cookies::{Cookie, SetCookies};
use crate::server::web::error;
use crate::server::web::limits::Cost;
use crate::server::web::onward::Onward;
use crate::server::web::sessions::Caller;
use crate::server::web::state::App;

const FLOW: &str = "/flow";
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

async fn find_viewer(app: &App, peer: Peer, request: &mut Parts) -> AppResult<SetCookies> {
    let (caller, token) = match Caller::authenticate(app, &request.headers).await? {
        Some(caller) => (Some(caller), None),
        None => Caller::refresh(app, &request.headers).await?.unzip(),
    };
    let mut cookies = app.cookies.response(peer);
    if let Some(token) = token {
        cookies = cookies.set(Cookie::Access, &token);
    }
    let boot = match caller {
        Some(caller) => {
            let viewer = Viewer {
                user_id: caller.id().clone(),
                session: caller.session_info(app),
                rendered_at: caller.now.as_millisecond().unsigned_abs(),
            };
            let league = caller.league.public(peer.is_local);
            request.extensions.insert(caller);
            if app.cookies.read(&request.headers, Cookie::Attempt).is_some() {
                cookies = cookies.clear(Cookie::Attempt);
            }
            Boot { viewer: Some(viewer), league, sign_in_notice: None }
        }
        None => {
            let sign_in_notice;
            (sign_in_notice, cookies) = visitor::receive(app, request, cookies).await?;
            Boot {
                viewer: None,
                league: League::load_public(&app.store, peer.is_local).await?,
                sign_in_notice,
            }
        }
    };
    request.extensions.insert(boot);
    Ok(cookies)
}

/// Sends visitors to the sign-in page, and players past it.
pub(super) async fn redirect(State(app): State<App>, request: Request, next: Next) -> Response {
    let uri = &request.uri().clone();
    match request.extensions().get::<Caller>().cloned() {
        Some(caller) if uri.path() == SIGN_IN => {
            let onward = Onward::of(&app.cookies, request.headers());
            onward.redirect(caller.id(), parameter(uri, "next").as_deref()).into_response()
        }
        Some(caller) if uri.path() == FLOW && caller.league.flow_hidden && !caller.player.host => {
            Redirect::to(crate::api::HOME).into_response()
        }
        None if !OPEN_TO_ALL.contains(&uri.path()) => to_sign_in(&app, uri).await.into_response(),
        _ => next.run(request).await,
    }
}

async fn to_sign_in(app: &App, wanted: &Uri) -> Redirect {
    let mut sign_in = sign_in_url(SIGN_IN, wanted.path_and_query().map_or("", |wanted| wanted.as_str()));
    // Whoever has the link to the host role has nobody to invite them.
    if let Some(token) = parameter(wanted, "token")
        && let Ok(Some(code)) = hosting::role::join_code_for_link(&app.store, &token).await
    {
        sign_in.push_str("&code=");
        sign_in.extend(url::form_urlencoded::byte_serialize(code.as_bytes()));
    }
    Redirect::to(&sign_in)
}

fn parameter(uri: &Uri, name: &str) -> Option<String> {
    let mut query = url::form_urlencoded::parse(uri.query()?.as_bytes());
    query.find(|(own, _)| own == name).map(|(_, value)| value.into_owned())
}
