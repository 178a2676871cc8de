//! Hashes of the tiles of a bounded board, by which two engines are compared without reading them.
//!
//! Each bit plane of a tile has a hash of its own. The plane is taken as words of 32 cells, numbered
//! from 1 in reading order, in which cell x is bit x % 32 and what lies off the board is 0. Modulo 2³²,
//!
//! ```text
//! hash[0] = Σ scramble(word)               × (scramble(number) | 1)
//! hash[1] = Σ scramble(word) rotated by 16 × (scramble(number) | 1)
//! ```
//!
//! Scrambling, rotating and multiplying by an odd number can all be undone, so a change to one word
//! always changes both sums. Empty words add nothing, and the order of adding does not matter.
//! `shaders/board/tile_hash.wgsl` is the twin of this file.

use super::{Cells, Point, Rect, Region, Size};

/// Tiles lie on multiples of this.
pub const SIDE: u32 = 256;
const WORDS: usize = SIDE as usize / 32;

/// They sort in the reading order of their tiles. Lists of them leave out the hashes that are 0, as
/// those of empty space are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileHash {
    /// The tile's top left.
    pub y: u32,
    pub x: u32,
    pub plane: u32,
    pub hash: [u32; 2],
}

impl TileHash {
    /// The tile, which may reach past the board.
    pub fn rect(&self) -> Rect {
        Rect::at(Point::new(self.x.into(), self.y.into()), Size::new(SIDE, SIDE))
    }
}

/// As much of the tiles that `region` reaches as lies on a board of `size`.
pub fn whole_tiles(region: Region, size: Size) -> Region {
    let tiles = Rect::from(region).aligned(SIDE).region_from(Point::ORIGIN);
    tiles.intersection(size.region()).expect("the region lies on the board")
}

#[inline(always)]
const fn scramble(mut word: u32) -> u32 {
    word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// The hashes of `cells`, which are the [`whole_tiles`] from `corner` on, in order.
#[inline(always)]
pub fn of_cells(cells: &Cells, [left, top]: [u32; 2]) -> Vec<TileHash> {
    const { assert!(cfg!(target_endian = "little"), "a row's words are split in halves") };
    let mut hashes = Vec::new();
    for band in cells.size().region().cut(SIDE) {
        for x in (0..band.size.width).step_by(SIDE as usize) {
            for plane in 0..cells.planes() {
                // A sum for each column of words, so that a row is one vector.
                let mut sums = [[0_u32; WORDS]; 2];
                for y in 0..band.size.height {
                    let row: &[u32] = bytemuck::cast_slice(cells.row(plane, band.y + y));
                    add_row(&mut sums, &row[x as usize / 32..], y);
                }
                let hash = sums.map(|columns| columns.into_iter().fold(0, u32::wrapping_add));
                if hash != [0; 2] {
                    hashes.push(TileHash { y: top + band.y, x: left + x, plane, hash });
                }
            }
        }
    }
    hashes
}

/// Adds row `y` of a tile, with which `rest` begins.
#[inline(always)]
fn add_row(sums: &mut [[u32; WORDS]; 2], rest: &[u32], y: u32) {
    let words: [u32; WORDS] = match rest.first_chunk() {
        Some(words) => *words,
        None => std::array::from_fn(|column| rest.get(column).copied().unwrap_or(0)),
    };
    if words == [0; WORDS] {
        return;
    }
    for (column, word) in words.into_iter().enumerate() {
        let key = scramble(y * WORDS as u32 + column as u32 + 1) | 1;
        let mixed = scramble(word);
        sums[0][column] = sums[0][column].wrapping_add(mixed.wrapping_mul(key));
        sums[1][column] = sums[1][column].wrapping_add(mixed.rotate_left(16).wrapping_mul(key));
    }
}

/// The tiles whose hashes are not the same in two lists that are in order.
pub fn differing([ours, theirs]: [&[TileHash]; 2]) -> Vec<Rect> {
    if ours == theirs {
        return Vec::new();
    }
    let only_ours = ours.iter().filter(|hash| theirs.binary_search(hash).is_err());
    let only_theirs = theirs.iter().filter(|hash| ours.binary_search(hash).is_err());
    let mut tiles: Vec<Rect> = only_ours.chain(only_theirs).map(TileHash::rect).collect();
    tiles.sort_unstable_by_key(|tile: &Rect| tile.corner());
    tiles.dedup();
    tiles
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::space::{Soup, Source};

    #[test]
    fn any_change_to_one_cell_shows_in_its_tile_and_no_other() {
        let soup = Soup::new(0.5, 1).read(Size::new(300, 270).region()).unwrap();
        let cells = soup.with_planes(2).unwrap();
        let (before, mut rng) = (of_cells(&cells, [512, 256]), fastrand::Rng::with_seed(0));
        let random = (0..60).map(|_| [rng.u32(..300), rng.u32(..270)]);
        for [x, y] in random.chain([[0, 0], [255, 255], [256, 255], [299, 269]]) {
            for change in 1..4 {
                let mut changed = cells.clone();
                changed.set(x, y, cells.get(x, y) ^ change);
                let cell = Point::new((512 + x).into(), (256 + y).into());
                let tiles = differing([&before, &of_cells(&changed, [512, 256])]);
                assert_eq!(tiles, [Rect::cell(cell).aligned(SIDE)]);
            }
        }
    }

    #[test]
    fn a_lone_cell_has_another_hash_in_each_place() {
        let mut seen: HashSet<[u32; 2]> = HashSet::from([[0; 2]]);
        for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE as usize).map(move |x| (x, y))) {
            let (mut sums, mut row) = ([[0; WORDS]; 2], [0; WORDS]);
            row[x / 32] = 1 << (x % 32);
            add_row(&mut sums, &row, y);
            assert!(seen.insert(sums.map(|columns| columns[x / 32])), "({x}, {y})");
        }
    }
}
