//! Prints an HTML page of every nonogram picture at each of its difficulties.

use solveonce::puzzle::{Difficulty, Generated, Picture};

fn main() {
    println!(
        "<!doctype html><title>Pictures</title><style>figure {{ float: left; margin: 8px; width: 90px }}</style>"
    );
    for difficulty in Difficulty::ALL {
        let pictures = Picture::all_at(difficulty);
        println!("<h1 style='clear: both'>{}: {}</h1>", difficulty.title(), pictures.len());
        for picture in pictures {
            let drawing = picture.draw(difficulty, false).map_or("No grid fits".into(), |made| svg(&made));
            let title = picture.title().unwrap_or_default();
            println!(
                "<figure>{drawing}<figcaption style='white-space: nowrap'>{title}</figcaption></figure>"
            );
        }
    }
}

fn svg(made: &Generated) -> String {
    let size = made.puzzle.size;
    let filled = made.solution.match_indices('1');
    let squares: String =
        filled.map(|(cell, _)| format!("M{} {}h1v1h-1z", cell % size, cell / size)).collect();
    format!("<svg viewBox='0 0 {size} {size}'><path d='{squares}'/></svg>")
}
