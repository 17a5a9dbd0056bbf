//! Random pictures that look like shapes.

use fastrand::Rng;

/// How a picture is drawn.
pub(super) struct Style {
    /// Whether the right half mirrors the left, which makes a figure of almost any blot.
    pub mirrored: bool,
    /// The share of its cells that are filled, in percent.
    pub ink: usize,
}

/// Smooths noise into hills, raises the middle, and fills the highest cells.
pub(super) fn draw(size: usize, style: &Style, rng: &mut Rng) -> Vec<bool> {
    let noise: Vec<_> = (0..size * size).map(|_| rng.i32(0..100)).collect();
    let sample = |row: usize, column: usize| {
        let (row, column) = (row.saturating_sub(1).min(size - 1), column.saturating_sub(1).min(size - 1));
        noise[row * size + if style.mirrored { column.min(size - 1 - column) } else { column }]
    };
    let height = |cell: usize| {
        let (row, column) = (cell / size, cell % size);
        let smooth: i32 = (0..9).map(|at| BLUR[at] * sample(row + at / 3, column + at % 3)).sum();
        let from_middle = |at: usize| (2 * at).abs_diff(size - 1).pow(2);
        smooth - (SLOPE * (from_middle(row) + from_middle(column)) / (size * size)) as i32
    };
    let heights: Vec<_> = (0..size * size).map(height).collect();
    let mut sorted = heights.clone();
    let (_, &mut shore, _) = sorted.select_nth_unstable(size * size * (100 - style.ink) / 100);
    heights.into_iter().map(|height| height >= shore).collect()
}

const BLUR: [i32; 9] = [1, 2, 1, 2, 3, 2, 1, 2, 1];

/// How much lower the middle of an edge lies than the middle of the picture.
const SLOPE: usize = 170;
