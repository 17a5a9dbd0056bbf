//! Explaining a Sudoku's next digit.

use super::House;
use super::candidates::{BOXES, Candidates, Cells, Digits, HOUSES, LINES, ROWS, Single, members, peers};
use super::pattern::{ALL_DIGITS, Pattern, SEARCHES, Search, Shape};
use crate::puzzle::hinting::with_article;
use crate::puzzle::{Cell, Hint, HintStep, Technique, place};

/// One of the patterns that lead up to a digit, with the search that found it.
struct Link {
    technique: Technique,
    search: Search,
    pattern: Pattern,
}

/// Explains the simplest way to a digit in any of the `wanted` cells.
pub(super) fn next_digit(cells: &[Cell], wanted: &[usize]) -> Option<Hint> {
    let start = Candidates::new(cells);
    let (mut grid, mut chain) = (start.clone(), vec![]);
    while simplest_single(&grid, wanted).is_none() {
        let link = SEARCHES.iter().find_map(|&(technique, search)| {
            search(&grid).into_iter().next().map(|pattern| Link { technique, search, pattern })
        })?;
        grid.rule_out(link.pattern.digits, link.pattern.targets);
        chain.push(link);
    }
    // Most of what was found on the way has no bearing on the digit at the end.
    for index in (0..chain.len()).rev() {
        let link = chain.remove(index);
        if follow(&start, &chain, wanted).is_none() {
            chain.insert(index, link);
        }
    }
    Some(explain(cells, &chain, follow(&start, &chain, wanted)?))
}

fn simplest_single(grid: &Candidates, wanted: &[usize]) -> Option<Single> {
    let singles = [grid.hidden_singles(BOXES), grid.hidden_singles(LINES), grid.naked_singles()];
    singles.into_iter().flatten().find(|single| wanted.contains(&single.cell))
}

/// The digit that a chain of patterns leads to, if each link holds when its turn comes.
fn follow(start: &Candidates, chain: &[Link], wanted: &[usize]) -> Option<Single> {
    let mut grid = start.clone();
    for Link { search, pattern, .. } in chain {
        if !search(&grid).contains(pattern) {
            return None;
        }
        grid.rule_out(pattern.digits, pattern.targets);
    }
    simplest_single(&grid, wanted)
}

fn explain(cells: &[Cell], chain: &[Link], single: Single) -> Hint {
    let house = single.house.unwrap_or(House(ROWS.start + single.cell / 9));
    let look = chain.first().map_or_else(|| look_at_house(house), |link| look_for(&link.pattern));
    let (last_technique, last_reason) = explain_single(cells, single, !chain.is_empty());
    let mut reasons: Vec<_> = chain.iter().map(explain_link).collect();
    reasons.push(last_reason);

    let hardest = chain.iter().map(|link| link.technique).max_by_key(|technique| technique.level());
    let answer = format!("So {} is {}.", place(single.cell, 9), with_article(single.digit));
    Hint::deduction(
        hardest.unwrap_or(last_technique),
        look,
        reasons,
        answer,
        vec![single.cell],
        single.digit as u8,
    )
}

fn look_at_house(house: House) -> HintStep {
    HintStep::look_at(house, members(HOUSES[house.0]).collect())
}

fn look_for(pattern: &Pattern) -> HintStep {
    match pattern.shape {
        Shape::Locked { within: house, .. } | Shape::NakedSet(house) | Shape::HiddenSet(house) => {
            look_at_house(house)
        }
        Shape::XWing { lines: [first, second] } => HintStep::look_at(
            format!("{first} and {second}"),
            members(HOUSES[first.0] | HOUSES[second.0]).collect(),
        ),
        Shape::XyWing { pivot } => {
            HintStep::look_at(format!("{}, which has only two candidates", place(pivot, 9)), vec![pivot])
        }
    }
}

fn explain_link(Link { technique, pattern, .. }: &Link) -> HintStep {
    let digits = list(pattern.digits);
    let why = match pattern.shape {
        Shape::Locked { within, along } => {
            format!(
                "the {digits} of {within} is in a highlighted cell, so the rest of {along} has no {digits}."
            )
        }
        Shape::NakedSet(house) => {
            format!("the highlighted cells can hold only {digits}, so no other cell of {house} can.")
        }
        Shape::HiddenSet(house) => {
            let kept = list(ALL_DIGITS & !pattern.digits);
            format!("in {house}, {kept} fit only in the highlighted cells, so those hold nothing else.")
        }
        Shape::XWing { lines: [first, second] } => {
            let crossing = if ROWS.contains(&first.0) { "columns" } else { "rows" };
            format!(
                "the {digits}s of {first} and {second} are in highlighted cells, so their {crossing} have no other {digits}."
            )
        }
        Shape::XyWing { pivot } => format!(
            "either digit in {} makes another highlighted cell {digits}, so no cell that sees both is {digits}.",
            place(pivot, 9)
        ),
    };
    HintStep::naming(*technique, &why, members(pattern.evidence).collect())
}

/// The last reason of every hint. It marks the digits on the grid that rule the alternatives out.
fn explain_single(cells: &[Cell], single: Single, after_patterns: bool) -> (Technique, HintStep) {
    let Single { cell, digit, house } = single;
    let holding = |digit: usize| -> Cells {
        (0..81).filter(|&at| cells[at] == Some(digit as u8)).map(|at| 1 << at).sum()
    };
    let Some(house) = house else {
        let one_of_each = (1..10).filter_map(|other| members(holding(other) & peers(cell)).next());
        let why = match after_patterns {
            true => {
                format!("with that and the highlighted digits, only one digit fits in {}.", place(cell, 9))
            }
            false => format!(
                "one cell of row {} sees all the highlighted digits, which leaves it only one.",
                cell / 9 + 1
            ),
        };
        return (
            Technique::NakedSingle,
            HintStep::naming(Technique::NakedSingle, &why, one_of_each.collect()),
        );
    };

    let technique = if BOXES.contains(&house.0) { Technique::CrossHatching } else { Technique::HiddenSingle };
    let other_empty_cells: Cells =
        members(HOUSES[house.0]).filter(|&at| at != cell && cells[at].is_none()).map(|at| 1 << at).sum();
    let blockers: Vec<_> = members(holding(digit)).filter(|&at| peers(at) & other_empty_cells != 0).collect();
    let wanted = with_article(digit);
    let why = match blockers.len() {
        _ if after_patterns => format!("that leaves only one place for {wanted} in {house}."),
        0 => format!("{house} has one empty cell, and lacks one digit."),
        1 => format!("the highlighted {digit} leaves only one place for {wanted} in {house}."),
        _ => format!("the highlighted {digit}s leave only one place for {wanted} in {house}."),
    };
    let evidence = if after_patterns || blockers.is_empty() {
        members(HOUSES[house.0]).chain(blockers).collect()
    } else {
        blockers
    };
    (technique, HintStep::naming(technique, &why, evidence))
}

/// "1, 4 and 7".
fn list(digits: Digits) -> String {
    let names: Vec<_> = members(digits).map(|digit| digit.to_string()).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
