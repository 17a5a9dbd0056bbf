//! Turning an icon into a small grid of filled and blank cells.
//!
//! The icon is drawn large once, stretched to a square. Each cell is then filled if enough of it is ink.
//! Cropping a little off the edges moves the cells against the drawing, and so gives many grids of one icon.

use icondata_core::Icon;
use zeno::{Fill, Mask, Transform};

use crate::puzzle::Cell;

/// The pixels along the longer side of the large drawing.
const RESOLUTION: f32 = 120.0;

/// How much may be cropped off each edge, in quarters of a cell.
const CROPS: [usize; 3] = [0, 1, 2];

/// How much of a cell must be ink for it to be filled, in percent.
const THRESHOLDS: [u32; 3] = [50, 58, 42];

/// An icon, drawn large.
pub(super) struct Drawing {
    width: usize,
    height: usize,
    /// A summed-area table: for each corner between pixels, the ink above it and to its left.
    ink_before: Vec<u32>,
    /// Whether its right half mirrors its left.
    symmetric: bool,
}

impl Drawing {
    /// None, if the icon has no path or no ink.
    pub fn of(icon: Icon) -> Option<Self> {
        let (_, from_path) = icon.data.split_once(" d=\"")?;
        let (path, _) = from_path.split_once('"')?;
        let bounds = zeno::bounds(path, Fill::NonZero, None);
        let scale = RESOLUTION / bounds.width().max(bounds.height());
        let (pixels, placement) = Mask::new(path).transform(Some(Transform::scale(scale, scale))).render();
        let rows: Vec<_> = pixels.chunks(placement.width as usize).collect();

        // The bounds take in the curves' control points, so there can be a margin to trim.
        let is_ink = |pixel: &u8| *pixel >= 128;
        let top = rows.iter().position(|row| row.iter().any(is_ink))?;
        let bottom = rows.iter().rposition(|row| row.iter().any(is_ink))?;
        let left = rows.iter().filter_map(|row| row.iter().position(is_ink)).min()?;
        let right = rows.iter().filter_map(|row| row.iter().rposition(is_ink)).max()?;
        let rows: Vec<_> = rows[top..=bottom].iter().map(|row| &row[left..=right]).collect();

        let (width, height) = (right - left + 1, rows.len());
        let mut ink_before = vec![0; (width + 1) * (height + 1)];
        let mut lopsided_pixels = 0;
        for (y, row) in rows.iter().enumerate() {
            let mut ink_in_row = 0;
            for x in 0..width {
                ink_in_row += u32::from(row[x]);
                ink_before[(y + 1) * (width + 1) + x + 1] = ink_before[y * (width + 1) + x + 1] + ink_in_row;
                lopsided_pixels += usize::from(row[x].abs_diff(row[width - 1 - x]) > 200);
            }
        }
        Some(Self { width, height, ink_before, symmetric: lopsided_pixels * 100 < width * height })
    }

    /// Grids of `size` by `size` cells, the most faithful first.
    pub fn grids(&self, size: usize) -> impl Iterator<Item = Vec<Cell>> {
        let crops = || CROPS.into_iter().flat_map(|before| CROPS.map(|after| (before, after)));
        let mut samples = vec![];
        for (left, right) in crops().filter(|(left, right)| left == right || !self.symmetric) {
            let columns = edges(self.width, size, left, right);
            samples.extend(
                crops().map(|(top, bottom)| self.coverage(&edges(self.height, size, top, bottom), &columns)),
            );
        }
        let mut choices: Vec<_> =
            (0..samples.len()).flat_map(|sample| THRESHOLDS.map(|threshold| (sample, threshold))).collect();
        // What a grid gets wrong is the blank part of each filled cell, and the ink in each blank one.
        choices.sort_by_cached_key(|&(sample, threshold)| {
            samples[sample].iter().map(|&ink| if ink >= threshold { 100 - ink } else { ink }).sum::<u32>()
        });
        choices.into_iter().map(move |(sample, threshold)| {
            samples[sample].iter().map(|&ink| Some(u8::from(ink >= threshold))).collect()
        })
    }

    /// How much of each cell is ink, in percent, given the edges of the `rows` and `columns` in pixels.
    fn coverage(&self, rows: &[usize], columns: &[usize]) -> Vec<u32> {
        let size = columns.len() - 1;
        let before = |y: usize, x: usize| self.ink_before[y * (self.width + 1) + x];
        let mut coverage = Vec::with_capacity(size * size);
        for row in 0..size {
            for column in 0..size {
                // Rounding must not make the two halves of a symmetric icon differ.
                let column = if self.symmetric { column.min(size - 1 - column) } else { column };
                let (top, bottom, left, right) =
                    (rows[row], rows[row + 1], columns[column], columns[column + 1]);
                let ink =
                    before(bottom, right) + before(top, left) - before(top, right) - before(bottom, left);
                let area = ((bottom - top) * (right - left)).max(1) as u32;
                coverage.push(ink * 100 / (255 * area));
            }
        }
        coverage
    }
}

/// The edges of `size` cells along `pixels`, with some quarters of a cell cropped `before` and `after`.
fn edges(pixels: usize, size: usize, before: usize, after: usize) -> Vec<usize> {
    let quarters = before + 4 * size + after;
    (0..=size).map(|cell| ((before + 4 * cell) * pixels + quarters / 2) / quarters).collect()
}
