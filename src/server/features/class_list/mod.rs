//! Making the accounts of a whole class at once, each with a pass phrase for a printed card.

mod pass_phrase;
mod pasted;

use std::collections::HashSet;

use axum::Extension;
use axum::extract::State;
use http::{HeaderMap, Method};

use crate::api::class_list::{
    CLASS_LIST, Card, Cards, ClassList, MAX_NAMES, PREVIEW, PastedList, Preview, PreviewedName, RefusedName,
};
use crate::api::{ErrorCode, UserId};
use crate::server::features::accounts::{Register, passwords};
use crate::server::features::hosting::qr_code;
use crate::server::league::names::{self, Name};
use crate::server::league::players;
use crate::server::store::{AppError, AppResult, Store};
use crate::server::web::extract::Json;
use crate::server::web::limits::Cost;
use crate::server::web::sessions::Host;
use crate::server::web::state::App;
use crate::server::web::{Feature, Peer, Routes, address};

pub(crate) static FEATURE: Feature = Feature::new(routes);

fn routes() -> Routes {
    Routes::default().unrecorded(Method::POST, PREVIEW, preview).costing(Cost::HEAVY).unrecorded(
        Method::POST,
        CLASS_LIST,
        make_cards,
    )
}

/// What a list can do for one of its names.
enum Prospect {
    NewAccount(Name),
    /// An earlier list has made the account, and its player still has the pass phrase from that.
    SameCard(Card),
    Refused(ErrorCode),
}

async fn prospects(store: &Store, list: &[String]) -> AppResult<Vec<Prospect>> {
    if list.len() > MAX_NAMES {
        return Err(ErrorCode::InvalidValue.with("A class list has 500 names at most.").into());
    }
    let (mut readings, mut prospects) = (HashSet::new(), Vec::new());
    for text in list {
        let Ok(name) = Name::parse(text) else {
            prospects.push(Prospect::Refused(ErrorCode::InvalidName));
            continue;
        };
        let is_repeat =
            names::readings(name.as_str()).map(|reading| readings.insert(reading)).contains(&false);
        prospects.push(match players::find_even_if_deleted(store, name.as_str()).await? {
            _ if is_repeat => Prospect::Refused(ErrorCode::NameTaken),
            None => Prospect::NewAccount(name),
            Some(player) => match player.card.filter(|_| !player.banned) {
                Some(password) => Prospect::SameCard(Card { name: player.name, password }),
                None => Prospect::Refused(ErrorCode::NameTaken),
            },
        });
    }
    Ok(prospects)
}

async fn preview(State(app): State<App>, _: Host, Json(list): Json<PastedList>) -> AppResult<Json<Preview>> {
    let list = pasted::names_in(&list.text);
    let prospects = prospects(&app.store, &list).await?;
    let names = list.into_iter().zip(prospects).map(|(name, prospect)| PreviewedName {
        name,
        has_card: matches!(prospect, Prospect::SameCard(_)),
        refusal: if let Prospect::Refused(code) = prospect { Some(code) } else { None },
    });
    Ok(Json(Preview { names: names.collect() }))
}

async fn make_cards(
    State(app): State<App>,
    Host(host): Host,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    Json(list): Json<ClassList>,
) -> AppResult<Json<Cards>> {
    // A repeat waits for the first try, and then finds its accounts made.
    let lists = format!("class lists of {}", host.id());
    let _turn = app.limits.admit(&lists, Cost::RARE).await?;
    let prospects = prospects(&app.store, &list.names).await?;
    let new_accounts =
        prospects.iter().filter(|prospect| matches!(prospect, Prospect::NewAccount(_))).count();
    app.limits.keep(&lists, new_accounts as u32 * players::ACCOUNT_BYTES)?;

    let (mut players, mut refused) = (Vec::new(), Vec::new());
    for (text, prospect) in list.names.into_iter().zip(prospects) {
        let outcome = match prospect {
            Prospect::NewAccount(name) => make_account(&app, name).await?,
            Prospect::SameCard(card) => Ok(card),
            Prospect::Refused(code) => Err(code),
        };
        match outcome {
            Ok(card) => players.push(card),
            Err(code) => refused.push(RefusedName { name: text, code }),
        }
    }
    let sign_in = address::for_links(&app, peer, &headers) + "/";
    Ok(Json(Cards { players, refused, qr_code: qr_code(&sign_in)?, sign_in }))
}

async fn make_account(app: &App, name: Name) -> AppResult<Result<Card, ErrorCode>> {
    let card = Card { name: name.as_str().to_owned(), password: pass_phrase::new() };
    let (user, password) = (UserId::random(), passwords::hash(app, &card.password).await?);
    match app
        .store
        .run(&Register { user: &user, name, password, attempt: None, card: Some(&card.password) })
        .await
    {
        Ok(()) => Ok(Ok(card)),
        // The same list may have reached another instance too, which has just made this account.
        Err(AppError::Refused(error)) => {
            let theirs = players::find(&app.store, &card.name).await?.and_then(|player| player.card);
            Ok(theirs.map(|password| Card { password, ..card }).ok_or(error.code))
        }
        Err(failure) => Err(failure),
    }
}
