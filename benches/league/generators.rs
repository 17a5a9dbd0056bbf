//! The puzzle generators, on seeds that differ in every run.

use std::time::Instant;

use solveonce::puzzle::{Difficulty, Kind, generate};

use crate::percentile;

const SAMPLES: u64 = 200;

pub fn report() {
    let first_seed = jiff::Timestamp::now().as_microsecond().unsigned_abs();
    println!("| Generator, ms (median / p99) | Easy | Medium | Hard | Expert |\n|---|---|---|---|---|");
    for kind in Kind::ALL {
        let cells = Difficulty::ALL.map(|difficulty| {
            let time = |seed| {
                let started = Instant::now();
                std::hint::black_box(generate(kind, difficulty, seed));
                started.elapsed()
            };
            let mut times: Vec<_> = (first_seed..first_seed + SAMPLES).map(time).collect();
            format!("{:.2} / {:.1}", percentile(&mut times, 50), percentile(&mut times, 99))
        });
        println!("| {} | {} |", kind.title(), cells.join(" | "));
    }
    report_hard_steps(first_seed);
}

/// How many of the samples have each number of hard steps.
fn report_hard_steps(first_seed: u64) {
    println!("\n| Hard steps: puzzles | Hard | Expert |\n|---|---|---|");
    for kind in Kind::ALL {
        let cells = [Difficulty::Hard, Difficulty::Expert].map(|difficulty| {
            let grade = |seed| kind.rules().solver().grade(&generate(kind, difficulty, seed).puzzle).unwrap();
            let steps: Vec<_> =
                (first_seed..first_seed + SAMPLES).map(|seed| grade(seed).hard_steps).collect();
            let share = |count| format!("{count}: {}", steps.iter().filter(|&&own| own == count).count());
            difficulty.hard_steps().map(share).collect::<Vec<_>>().join(", ")
        });
        println!("| {} | {} |", kind.title(), cells.join(" | "));
    }
}
