//! Solving and making Sudokus.

use fastrand::Rng;

use super::Sudoku;
use super::candidates::{BOXES, Candidates, HOUSES, LINES, Single, members, peers};
use super::pattern::{Pattern, SEARCHES, Search};
use crate::puzzle::solver::dig;
use crate::puzzle::{Cell, Difficulty, Generated, Hint, Kind, Puzzle, Solver, place};

impl Solver for Sudoku {
    fn draft(&self, difficulty: Difficulty, rng: &mut Rng) -> Generated {
        let mut solution = [None; 81];
        fill(&Candidates::new(&solution), &mut solution, rng);
        let fewest = match difficulty {
            Difficulty::Easy => 38,
            Difficulty::Medium => 30,
            Difficulty::Hard | Difficulty::Expert => 0,
        };
        // Opposite cells go together, so the givens look the same upside down.
        let givens =
            dig(&solution, fewest, rng, |cell| 80 - cell, |cells| grade(cells, difficulty).is_some());
        Generated::new(Kind::Sudoku, difficulty, &givens, &solution)
    }

    fn grade(&self, puzzle: &Puzzle) -> Option<Difficulty> {
        grade(&puzzle.given_cells(), puzzle.difficulty)
    }

    fn deduce(&self, _: &Puzzle, cells: &[Cell]) -> Option<Hint> {
        let start = Candidates::new(cells);
        let (mut grid, mut chain) = (start.clone(), vec![]);
        while singles(&grid).is_none() {
            let (search, pattern) =
                SEARCHES.iter().find_map(|&(_, search)| Some((search, search(&grid).into_iter().next()?)))?;
            grid.rule_out(pattern.digits, pattern.targets);
            chain.push((search, pattern));
        }
        // Most of what was found on the way has no bearing on the digit at the end.
        for index in (0..chain.len()).rev() {
            let link = chain.remove(index);
            if follow(&start, &chain).is_none() {
                chain.insert(index, link);
            }
        }
        Some(explain(&chain, follow(&start, &chain)?))
    }
}

/// Completes a grid at random, by backtracking from its most constrained cell.
fn fill(grid: &Candidates, cells: &mut [Cell], rng: &mut Rng) -> bool {
    let Some(cell) = members(grid.empty).take(9).min_by_key(|&cell| grid.digits(cell).count_ones()) else {
        return true;
    };
    let mut digits: Vec<_> = members(grid.digits(cell)).collect();
    rng.shuffle(&mut digits);
    digits.into_iter().any(|digit| {
        let mut next = grid.clone();
        next.place(cell, digit);
        cells[cell] = Some(digit as u8);
        fill(&next, cells, rng)
    })
}

/// The digits that can be placed at once in the simplest way, and that way's level.
fn singles(grid: &Candidates) -> Option<(Difficulty, Vec<Single>)> {
    let some = |level, singles: Vec<Single>| (!singles.is_empty()).then_some((level, singles));
    some(Difficulty::Easy, grid.hidden_singles(BOXES))
        .or_else(|| some(Difficulty::Medium, grid.hidden_singles(LINES)))
        .or_else(|| some(Difficulty::Medium, grid.naked_singles()))
}

fn grade(cells: &[Cell], limit: Difficulty) -> Option<Difficulty> {
    let (mut grid, mut hardest) = (Candidates::new(cells), Difficulty::Easy);
    while grid.empty != 0 && hardest <= limit {
        if let Some((level, singles)) = singles(&grid) {
            singles.iter().for_each(|single| grid.place(single.cell, single.digit));
            hardest = hardest.max(level);
        } else {
            let allowed = SEARCHES.iter().take_while(|(level, _)| *level <= limit);
            let (level, patterns) = allowed
                .map(|(level, search)| (*level, search(&grid)))
                .find(|(_, found)| !found.is_empty())?;
            patterns.iter().for_each(|pattern| grid.rule_out(pattern.digits, pattern.targets));
            hardest = hardest.max(level);
        }
    }
    (hardest <= limit).then_some(hardest)
}

/// The digit that a chain of patterns leads to, if each link holds when its turn comes.
fn follow(start: &Candidates, chain: &[(Search, Pattern)]) -> Option<Single> {
    let mut grid = start.clone();
    for (search, pattern) in chain {
        search(&grid).contains(pattern).then(|| grid.rule_out(pattern.digits, pattern.targets))?;
    }
    singles(&grid)?.1.first().copied()
}

fn explain(chain: &[(Search, Pattern)], Single { cell, digit, house }: Single) -> Hint {
    let mut sentences: Vec<_> = chain.iter().map(|(_, pattern)| pattern.explain()).collect();
    let (lead, place) = (if chain.is_empty() { "There is" } else { "That leaves" }, place(cell, 9));
    sentences.push(match house {
        Some(house) => format!("{lead} only one place for the {digit} in {house}: {place}."),
        None => format!("{lead} only one digit that fits in {place}: the {digit}."),
    });
    let evidence = match chain {
        [] => house.map_or(peers(cell), |house| HOUSES[house.0]),
        _ => chain.iter().fold(0, |cells, (_, pattern)| cells | pattern.evidence),
    };
    let (message, evidence) = (sentences.join(" "), members(evidence).collect());
    Hint { message, cells: vec![cell], digit: Some(digit as u8), evidence }
}
