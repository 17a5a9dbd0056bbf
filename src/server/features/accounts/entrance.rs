//! A request that signs a player in: JSON from a program, or a form from a page without its wasm.

use axum::RequestExt;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::response::{IntoResponse, Redirect, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::throttle::Origin;
use crate::api::ErrorCode;
use crate::api::auth::SignedIn;
use crate::server::league::League;
use crate::server::league::players::Player;
use crate::server::store::{AppError, AppResult};
use crate::server::web::describe::{Describe, Signature};
use crate::server::web::extract::{Json, is_form, parse_json};
use crate::server::web::onward::Onward;
use crate::server::web::sessions;
use crate::server::web::state::App;

/// A proxy would refuse a `Location` much longer than this.
const MAX_TYPED_BYTES: usize = 3000;

/// The request's fields, and what is needed to answer it in kind.
pub(super) struct Entrance<T> {
    pub fields: T,
    pub origin: Origin,
    form: Option<Form>,
    onward: Onward,
}

/// What a refused form gets back, so that only the password has to be typed again.
#[derive(Serialize, Deserialize)]
struct Form {
    name: Option<String>,
    next: Option<String>,
    token: Option<String>,
    #[serde(skip_serializing_if = "is_blank")]
    join: Option<String>,
    #[serde(rename(serialize = "code"), skip_serializing_if = "is_blank")]
    join_code: Option<String>,
}

fn is_blank(field: &Option<String>) -> bool {
    field.as_deref().is_none_or(str::is_empty)
}

/// A player who has proved who they are.
pub(super) struct Admitted {
    pub league: League,
    pub player: Player,
    pub remember: bool,
}

impl<T: DeserializeOwned> FromRequest<App> for Entrance<T> {
    type Rejection = AppError;

    async fn from_request(mut request: Request, app: &App) -> AppResult<Self> {
        let origin = request.extract_parts_with_state(app).await?;
        let onward = Onward::of(&app.cookies, request.headers());
        let is_form = is_form(request.headers());
        let body = Bytes::from_request(request, app).await.map_err(|_| ErrorCode::BadRequest)?;
        if !is_form {
            return Ok(Self { fields: parse_json(&body)?, origin, form: None, onward });
        }
        let unreadable = |error| ErrorCode::BadRequest.with(format!("The form could not be read: {error}"));
        let fields = serde_urlencoded::from_bytes(&body).map_err(unreadable)?;
        let form = serde_urlencoded::from_bytes(&body).map_err(unreadable)?;
        Ok(Self { fields, origin, form: Some(form), onward })
    }
}

impl<T: schemars::JsonSchema> Describe for Entrance<T> {
    fn as_input(signature: &mut Signature) {
        Json::<T>::as_input(signature);
    }
}

impl<T: Sync> Entrance<T> {
    /// Starts a session for an admitted player. A refused form goes back to `page`.
    pub async fn answer(self, app: &App, page: &str, admitted: AppResult<Admitted>) -> Response {
        match (self.admit(app, admitted).await, self.form) {
            (Ok(response), _) => response,
            (Err(error), None) => error.into_response(),
            (Err(error), Some(form)) => {
                let mut back = format!("{page}?error={}", error.report().code.name());
                let typed = serde_urlencoded::to_string(form).unwrap_or_default();
                if (1..=MAX_TYPED_BYTES).contains(&typed.len()) {
                    back.extend(["&", &typed]);
                }
                Redirect::to(&back).into_response()
            }
        }
    }

    async fn admit(&self, app: &App, admitted: AppResult<Admitted>) -> AppResult<Response> {
        let Admitted { league, player, remember } = admitted?;
        let (token, cookies) = sessions::start(app, self.origin.peer, &league, &player, remember).await?;
        let cookies = self.origin.recognise(app, &player.id, cookies).await?;
        Ok(match &self.form {
            Some(form) => (cookies, self.onward.redirect(&player.id, form.next.as_deref())).into_response(),
            None => (cookies, Json(SignedIn { token, user: player.me(league.today()) })).into_response(),
        })
    }
}
