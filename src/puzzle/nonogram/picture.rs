//! Making a nonogram from a picture in the catalogue.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::catalogue::CATALOGUE;
use super::raster::Drawing;
use super::{Nonogram, add_clues};
use crate::puzzle::{Cell, Difficulty, Generated, Kind, Rules, Solver};

/// With more numbers than this beside a line, the largest grid would not fit a phone.
const MOST_RUNS: usize = 4;

/// What a nonogram shows. It is stored as its place in the catalogue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Picture(pub u16);

impl Picture {
    /// Every picture that makes a puzzle of this difficulty.
    pub fn all_at(difficulty: Difficulty) -> Vec<Self> {
        let listed = (0..).zip(CATALOGUE).filter(|(_, (_, _, levels))| levels.contains(&difficulty));
        listed.map(|(number, _)| Self(number)).collect()
    }

    pub(in crate::puzzle) fn titled(title: &str) -> Option<Self> {
        (0..).zip(CATALOGUE).find(|(_, (own, _, _))| *own == title).map(|(number, _)| Self(number))
    }

    /// What it shows, such as "Cat". None, if it is from a later release's catalogue.
    pub fn title(self) -> Option<&'static str> {
        CATALOGUE.get(usize::from(self.0)).map(|(title, _, _)| *title)
    }

    /// Makes a nonogram of a picture that is not among those `seen`, or of any if all of them are. It
    /// prefers one that was not `seen_elsewhere`, at another difficulty.
    pub fn draw_unseen(
        difficulty: Difficulty,
        seen: &[Self],
        seen_elsewhere: &[Self],
        seed: u64,
    ) -> Generated {
        let mut rng = Rng::with_seed(seed);
        let mut pictures = Self::all_at(difficulty);
        rng.shuffle(&mut pictures);
        pictures.sort_by_cached_key(|picture| (seen.contains(picture), seen_elsewhere.contains(picture)));
        let made = pictures.into_iter().find_map(|picture| picture.draw(difficulty, rng.bool()));
        made.expect("a test draws every picture at each level that the catalogue lists")
    }

    /// The most faithful grid of this picture that the solver grades at `difficulty`. It is `mirrored`
    /// only if that keeps its grade.
    pub fn draw(self, difficulty: Difficulty, mirrored: bool) -> Option<Generated> {
        let (_, icon, _) = CATALOGUE.get(usize::from(self.0))?;
        let size = Nonogram.size(difficulty);
        let graded = |solution: &[Cell]| {
            let made = Generated::nonogram(difficulty, solution, Some(self));
            let mut clues = made.puzzle.rows.iter().chain(&made.puzzle.columns);
            let suits =
                clues.all(|clue| (1..=MOST_RUNS).contains(&clue.len())) && Nonogram.accepts(&made.puzzle);
            suits.then_some(made)
        };
        Drawing::of(icon)?.grids(size).find_map(|mut solution| {
            let made = graded(&solution)?;
            solution.chunks_mut(size).for_each(<[Cell]>::reverse);
            Some(if mirrored { graded(&solution).unwrap_or(made) } else { made })
        })
    }
}

impl Generated {
    /// The nonogram that has this solution.
    pub(in crate::puzzle) fn nonogram(
        difficulty: Difficulty,
        solution: &[Cell],
        picture: Option<Picture>,
    ) -> Self {
        let mut made = Self::new(Kind::Nonogram, difficulty, &vec![None; solution.len()], solution);
        add_clues(&mut made.puzzle, solution);
        Self { picture, ..made }
    }
}
