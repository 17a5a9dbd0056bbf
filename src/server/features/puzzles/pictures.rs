//! Which nonogram pictures have been met, so that none comes twice until all of its level have come.

use std::collections::HashMap;

use redis::Cmd;
use serde::Serialize;

use super::{DAILY_PICTURES, KEYS, PICTURES};
use crate::api::UserId;
use crate::puzzle::{Difficulty, Generated, Picture};
use crate::server::store::{AppResult, Store, script};

#[derive(Serialize)]
struct MeetPicture<'a> {
    user: Option<&'a UserId>,
    difficulty: Difficulty,
    picture: String,
    pictures_at_level: usize,
}
script!(MeetPicture<'_> => (), "meet_picture.lua", [KEYS]);

/// The pictures that a `user` has met at this difficulty, and those met at any other. Without a user, they
/// are the pictures of the league's dailies.
pub(super) async fn seen(
    store: &Store,
    user: Option<&UserId>,
    difficulty: Difficulty,
) -> AppResult<(Vec<Picture>, Vec<Picture>)> {
    let key = user.map_or_else(|| DAILY_PICTURES.name(), |user| PICTURES.of(user));
    let lists: HashMap<String, String> = store.query(&Cmd::hgetall(key)).await?;
    let (mut here, mut elsewhere) = (Vec::new(), Vec::new());
    for (level, list) in lists {
        let pictures = if level == difficulty.as_str() { &mut here } else { &mut elsewhere };
        for number in list.split_whitespace() {
            pictures.push(Picture(number.parse().map_err(anyhow::Error::from)?));
        }
    }
    Ok((here, elsewhere))
}

/// Notes the picture of a puzzle, if it has one.
pub(super) async fn meet(store: &Store, user: Option<&UserId>, made: &Generated) -> AppResult<()> {
    let Some(Picture(number)) = made.picture else { return Ok(()) };
    let difficulty = made.puzzle.difficulty;
    let pictures_at_level = Picture::all_at(difficulty).len();
    store.run(&MeetPicture { user, difficulty, picture: number.to_string(), pictures_at_level }).await
}
