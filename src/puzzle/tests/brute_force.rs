//! Counts a puzzle's solutions by search. It shares no code with the rules or the solvers that it checks.

use crate::puzzle::{Kind, Puzzle};

/// Up to two solutions: enough to tell one from several.
pub fn solutions(puzzle: &Puzzle) -> Vec<String> {
    let mut found = vec![];
    let grid = puzzle.givens.clone().into_bytes();
    match puzzle.kind {
        Kind::Sudoku => sudoku(grid, &mut found),
        Kind::Binary | Kind::Nonogram => by_lines(puzzle, grid, line_options(puzzle), &mut found),
    }
    found.into_iter().map(|grid| String::from_utf8(grid).unwrap()).collect()
}

fn sudoku(mut grid: Vec<u8>, found: &mut Vec<Vec<u8>>) {
    let digit_bit = |cell: usize| if grid[cell] == b'.' { 0 } else { 1_u16 << (grid[cell] - b'0') };
    let houses = |cell: usize| [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
    let mut used = [0; 27];
    (0..81).for_each(|cell| houses(cell).into_iter().for_each(|house| used[house] |= digit_bit(cell)));
    let taken = |cell| houses(cell).into_iter().fold(0, |taken, house| taken | used[house]);
    let Some(cell) = (0..81).filter(|&cell| grid[cell] == b'.').max_by_key(|&cell| taken(cell).count_ones())
    else {
        return found.push(grid);
    };
    for digit in (1..=9).filter(|digit| taken(cell) >> digit & 1 == 0) {
        if found.len() < 2 {
            grid[cell] = b'0' + digit;
            sudoku(grid.clone(), found);
        }
    }
}

/// Every legal text of each row, then of each column.
fn line_options(puzzle: &Puzzle) -> Vec<Vec<String>> {
    let size = puzzle.size;
    if puzzle.kind == Kind::Nonogram {
        return puzzle.rows.iter().chain(&puzzle.columns).map(|clue| arrangements(clue, size)).collect();
    }
    let legal = |line: &String| {
        line.matches('1').count() == size / 2 && !line.contains("000") && !line.contains("111")
    };
    vec![(0..1 << size).map(|bits| format!("{bits:0size$b}")).filter(legal).collect(); 2 * size]
}

fn arrangements(clue: &[u8], room: usize) -> Vec<String> {
    let Some((&length, rest)) = clue.split_first() else { return vec!["0".repeat(room)] };
    let run = "1".repeat(length.into()) + if rest.is_empty() { "" } else { "0" };
    let starting_at = |gap| {
        let head = "0".repeat(gap) + &run;
        arrangements(rest, room - head.len()).into_iter().map(move |tail| format!("{head}{tail}"))
    };
    (0..(room + 1).saturating_sub(run.len())).flat_map(starting_at).collect()
}

fn by_lines(puzzle: &Puzzle, mut grid: Vec<u8>, mut options: Vec<Vec<String>>, found: &mut Vec<Vec<u8>>) {
    let size = puzzle.size;
    let cell = |line: usize, at: usize| if line < size { line * size + at } else { at * size + line - size };
    let mut before = vec![];
    while before != grid {
        before.clone_from(&grid);
        for (line, options) in options.iter_mut().enumerate() {
            for at in 0..size {
                let known = grid[cell(line, at)];
                options.retain(|option| known == b'.' || option.as_bytes()[at] == known);
            }
            let Some(first) = options.first() else { return };
            for (at, digit) in first.bytes().enumerate() {
                if options.iter().all(|option| option.as_bytes()[at] == digit) {
                    grid[cell(line, at)] = digit;
                }
            }
        }
    }
    let settled_twice = |lines: &[Vec<String>]| {
        (0..size).any(|line| lines[line].len() == 1 && lines[..line].contains(&lines[line]))
    };
    if puzzle.kind == Kind::Binary && options.chunks(size).any(settled_twice) {
        return;
    }
    let Some(open) = grid.iter().position(|&digit| digit == b'.') else { return found.push(grid) };
    for digit in *b"01" {
        if found.len() < 2 {
            grid[open] = digit;
            by_lines(puzzle, grid.clone(), options.clone(), found);
        }
    }
}
