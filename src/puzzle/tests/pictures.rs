//! The catalogue of pictures.

use std::collections::HashSet;

use crate::puzzle::{Difficulty, Picture};

#[test]
fn every_picture_makes_a_puzzle_at_each_of_its_levels() {
    let mut titles = HashSet::new();
    for difficulty in Difficulty::ALL {
        for picture in Picture::all_at(difficulty) {
            assert!(picture.draw(difficulty, false).is_some(), "{:?} at {difficulty:?}", picture.title());
            titles.insert(picture.title());
        }
    }
    assert!(titles.len() >= 200, "{} different things", titles.len());
}

#[test]
fn the_last_unseen_picture_of_a_level_comes_before_any_comes_again() {
    let mut seen = Picture::all_at(Difficulty::Easy);
    let last = seen.swap_remove(7);
    assert_eq!(Picture::draw_unseen(Difficulty::Easy, &seen, &[last], 1).picture, Some(last));
    assert_eq!(Picture::draw_unseen(Difficulty::Easy, &[], &seen, 1).picture, Some(last));
    seen.push(last);
    assert!(Picture::draw_unseen(Difficulty::Easy, &seen, &[], 1).picture.is_some());
}
