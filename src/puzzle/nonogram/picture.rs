//! Random pictures that look like shapes.

use fastrand::Rng;

/// How a picture is drawn.
pub(super) struct Style {
    /// Whether the right half mirrors the left, which makes a figure of almost any blot.
    pub mirrored: bool,
    /// The share of its cells that are filled, in percent.
    pub ink: usize,
    /// How many times it is blurred. More gives fewer, rounder parts.
    pub smoothing: usize,
}

/// Smooths noise into hills, raises the middle, and fills the highest cells.
pub(super) fn draw(size: usize, style: &Style, rng: &mut Rng) -> Vec<bool> {
    let noise: Vec<_> = (0..size * size).map(|_| rng.usize(0..1000)).collect();
    let source =
        |row, column: usize| row * size + if style.mirrored { column.min(size - 1 - column) } else { column };
    let mut heights: Vec<_> = (0..size * size).map(|cell| noise[source(cell / size, cell % size)]).collect();
    for _ in 0..style.smoothing {
        heights = blur(&heights, size);
    }
    for (cell, height) in heights.iter_mut().enumerate() {
        let inwards = |at: usize| size * size - (2 * at).abs_diff(size - 1).pow(2);
        *height += SLOPE * (inwards(cell / size) + inwards(cell % size)) / (size * size);
    }
    let shore = *heights.clone().select_nth_unstable(size * size * (100 - style.ink) / 100).1;
    heights.into_iter().map(|height| height >= shore).collect()
}

/// Each cell becomes a weighted mean of itself and its neighbours.
fn blur(heights: &[usize], size: usize) -> Vec<usize> {
    const WEIGHTS: [usize; 9] = [1, 2, 1, 2, 3, 2, 1, 2, 1];
    let near = |at: usize, step: usize| (at + step).clamp(1, size) - 1;
    let mean = |cell: usize| {
        let weighted =
            |at: usize| WEIGHTS[at] * heights[near(cell / size, at / 3) * size + near(cell % size, at % 3)];
        (0..9).map(weighted).sum::<usize>() / WEIGHTS.iter().sum::<usize>()
    };
    (0..heights.len()).map(mean).collect()
}

/// How much lower the middle of an edge lies than the middle of the picture, where noise spans 1000.
const SLOPE: usize = 110;
