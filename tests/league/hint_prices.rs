//! Random play with mistakes, Undo and Restart, in which every hint must cost what its button said.

use fastrand::Rng;
use solveonce::api::puzzles::{HintGiven, IssuedPuzzle, price_of_hint};
use solveonce::puzzle::{Cell, Difficulty, Generated, Hint, Kind, generate, write_cells};

use crate::support::*;

const MOVES: usize = 80;

/// A puzzle as its page has it.
struct Board {
    made: Generated,
    /// Every grid that Undo can go back to, and last the present one.
    grids: Vec<Vec<Cell>>,
}

impl Board {
    fn grid(&self) -> &[Cell] {
        self.grids.last().unwrap()
    }

    fn write(&mut self, cells: &[usize], digit: Cell) {
        let mut grid = self.grid().to_vec();
        cells.iter().for_each(|&cell| grid[cell] = digit);
        self.grids.push(grid);
    }

    /// Does something that a player might, after being given `hint`.
    fn make_a_move(&mut self, hint: &Hint, rng: &mut Rng) {
        let Generated { puzzle, solution, .. } = &self.made;
        let open_cells: Vec<usize> = puzzle.givens.match_indices('.').map(|(cell, _)| cell).collect();
        let any_cell = *rng.choice(&open_cells).unwrap();
        let hinted_cell = *rng.choice(&hint.cells).unwrap_or(&any_cell);
        let any_digit = Some(rng.u8(puzzle.kind.rules().digits()));
        match rng.u8(..16) {
            0..7 => self.write(&hint.cells, hint.digit),
            7 => self.write(&[hinted_cell], hint.digit),
            8 => self.write(&[hinted_cell], any_digit),
            9 => self.write(&[any_cell], any_digit),
            10 => self.write(&[any_cell], None),
            11..13 => self.write(&[any_cell], Some(solution.as_bytes()[any_cell] - b'0')),
            13..15 => self.grids.truncate(self.grids.len().saturating_sub(rng.usize(1..4)).max(1)),
            _ => self.grids.push(puzzle.given_cells()),
        }
    }
}

/// Makes `made` the player's open puzzle, with no hint taken, and returns its path.
async fn deal(app: &TestApp, player: &Player, made: &Generated) -> String {
    let next = format!("/api/puzzles/next?kind={}&difficulty=medium", made.puzzle.kind.as_str());
    let id = text(&player.read(&next).await["id"]).to_owned();
    let record = json!({ "puzzle": made.pack() }).to_string();
    app.query::<u32>(&["HSET", &format!("solveonce:plays:{}", player.id), &id, &record]).await;
    format!("/api/puzzles/{id}")
}

#[tokio::test]
async fn a_hint_costs_what_was_shown_and_nothing_is_paid_for_twice() {
    let app = TestApp::with().env("LIMIT_FACTOR", "4000").start().await;
    let ada = app.player("Ada").await;
    let seeds = std::env::var("PROPTEST_CASES").map_or(2, |cases| cases.parse().unwrap());

    for kind in Kind::ALL {
        let (mut free, mut charged) = (0, 0);
        for seed in 0..seeds {
            let made = generate(kind, Difficulty::Medium, seed);
            let path = deal(&app, &ada, &made).await;
            let mut board = Board { grids: vec![made.puzzle.given_cells()], made };
            let (mut rng, mut paid_for) = (Rng::with_seed(seed), Vec::new());

            for turn in 0..MOVES {
                if board.made.puzzle.is_solved_by(board.grid()) {
                    break;
                }
                let before: IssuedPuzzle = serde_json::from_value(ada.read(&path).await).unwrap();
                let shown = price_of_hint(before.hint_price, &before.findings, board.grid());
                let asking = ada.post(&format!("{path}/hints"), json!({ "grid": write_cells(board.grid()) }));
                let given: HintGiven = serde_json::from_value(asking.new_key().await.ok()).unwrap();
                let context = format!("{kind:?}, seed {seed}, turn {turn}: {:?}", given.hint);
                assert_eq!(before.points.0 - given.points.0, shown.0, "{context}");

                if given.hints > before.hints {
                    charged += 1;
                    for &cell in &given.hint.cells {
                        let news = (cell, given.hint.digit, board.grid()[cell]);
                        assert!(!paid_for.contains(&news), "{context}");
                        paid_for.push(news);
                    }
                } else {
                    free += 1;
                    let is_told = |cell| before.findings.iter().any(|finding| finding.cell == cell);
                    assert!(given.hint.cells.iter().copied().all(is_told), "{context}");
                }
                board.make_a_move(&given.hint, &mut rng);
            }
        }
        assert!(free >= 10 && charged >= 10, "{kind:?}: {free} free hints and {charged} charged");
    }
}
