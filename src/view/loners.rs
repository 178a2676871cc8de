//! From afar a lone object is a fraction of a pixel, so it is drawn as a spot of 3 × 3 samples.

use crate::space::Size;

/// Nearer than this, an object shows by itself.
pub const FIRST_LEVEL: u32 = 3;

/// The indices of the samples within `reach` of one, in a picture of `size`.
pub fn around(index: usize, reach: usize, size: Size) -> impl Iterator<Item = usize> {
    let (width, height) = (size.width as usize, size.height as usize);
    let (x, y) = (index % width, index / width);
    let columns = x.saturating_sub(reach)..(x + reach + 1).min(width);
    let rows = y.saturating_sub(reach)..(y + reach + 1).min(height);
    rows.flat_map(move |y: usize| columns.clone().map(move |x: usize| y * width + x))
}

/// The occupied samples that have few others near them.
pub fn find(size: Size, is_occupied: impl Fn(&usize) -> bool + Copy) -> Vec<usize> {
    let samples = size.area() as usize;
    // An object may straddle four blocks.
    let is_alone = |&index: &usize| around(index, 3, size).filter(is_occupied).nth(4).is_none();
    // Many loners are a thin soup, which must not look like a thick one.
    let most = 8 + samples / 1000;
    let loners: Vec<usize> =
        (0..samples).filter(is_occupied).filter(is_alone).take(most + 1).collect();
    if loners.len() <= most { loners } else { Vec::new() }
}
