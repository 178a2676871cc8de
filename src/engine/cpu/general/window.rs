//! A thread's copy of a part of the board, with a halo of the cells around it.

use super::lines::Lines;
use super::store::Store;
use crate::error::Result;
use crate::space::{Cells, Point, Rect, Region};

/// Each plane is row after row of `stride` words, so a cell's neighbours are at fixed distances.
#[derive(Default)]
pub struct Window {
    pub stride: usize,
    pub rows: usize,
    /// The part that is wanted, which starts at a word.
    pub core: Bounds,
    /// Whether x + y is odd on the board for the core's first cell.
    pub is_odd: bool,
    pub planes: Vec<Lines>,
    /// The cells that can hold life.
    pub inside: Lines,
    /// Whether some cell of the core or the halo cannot.
    pub has_outside: bool,
    /// For the kernel to fill in: the cells of the core that changed in the last generation.
    pub changed: Lines,
    /// Room for the kernel, with any content.
    pub spare: Lines,
}

/// A rectangle of the window's cells.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

/// The lowest `count` bits, from 1 to 64.
fn lowest(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// Sets in `target`, from bit `to` on, the `count` bits of `source` from bit `from` on.
#[inline(always)]
fn merge(target: &mut [u64], mut to: usize, source: &[u64], mut from: usize, mut count: usize) {
    if (to | from).is_multiple_of(64) && count >= 64 {
        let words = count / 64;
        target[to / 64..][..words].copy_from_slice(&source[from / 64..][..words]);
        to += 64 * words;
        from += 64 * words;
        count %= 64;
    }
    while count > 0 {
        let piece = count.min(64 - to % 64).min(64 - from % 64);
        target[to / 64] |= (source[from / 64] >> (from % 64) & lowest(piece)) << (to % 64);
        to += piece;
        from += piece;
        count -= piece;
    }
}

impl Window {
    /// Copies in `core`, which starts at a word, and `halo` cells on each side of it.
    pub fn load(&mut self, store: &Store, core: Region, halo: u32) {
        let arena = &store.arena;
        let (left, top) = (halo.next_multiple_of(64) as usize, halo as usize);
        let [width, height] = core.size.sides().map(|side| side as usize);
        self.core = Bounds { left, top, right: left + width, bottom: top + height };
        self.stride = (2 * left + width).div_ceil(64);
        self.rows = 2 * top + height;
        self.is_odd = (core.x + core.y) % 2 == 1;
        self.planes.resize(arena.rule.planes() as usize, Lines::default());
        for plane in self.planes.iter_mut().chain([&mut self.inside, &mut self.changed]) {
            plane.reset(self.stride * self.rows);
        }

        let origin = Point::new(i64::from(core.x) - left as i64, i64::from(core.y) - top as i64);
        let (stride, ones) = (self.stride, vec![u64::MAX; self.stride]);
        let mut inside: u128 = 0;
        for (part, shift) in arena.topology().locate_rect(Rect::from(core).grown(halo)) {
            let source = (part + shift).region_from(Point::ORIGIN);
            let target = part.region_from(origin);
            // The window's bit for a cell of `source`.
            let bit_of = |x: u32, y: u32| {
                (y - source.y + target.y) as usize * stride * 64
                    + (x - source.x + target.x) as usize
            };
            for (place, tile) in store.tiles_in(source) {
                let shared = place.intersection(source).expect("the tile reaches into it");
                let (from, count) = ((shared.x - place.x) as usize, shared.size.width as usize);
                for y in shared.y..shared.bottom() {
                    for (index, plane) in (0..).zip(&mut self.planes) {
                        merge(
                            plane,
                            bit_of(shared.x, y),
                            tile.row(index, y - place.y),
                            from,
                            count,
                        );
                    }
                }
            }
            for y in source.y..source.bottom() {
                let span = arena.span(y);
                let (start, end) = (span.start.max(source.x), span.end.min(source.right()));
                if start < end {
                    let to = bit_of(start, y);
                    merge(&mut self.inside, to, &ones, to % 64, (end - start) as usize);
                    inside += u128::from(end - start);
                }
            }
        }
        self.has_outside = inside < Rect::from(core).grown(halo).area();
    }

    /// The words of the core in row `y` of the window.
    pub fn core_words(&self, y: usize) -> std::ops::Range<usize> {
        y * self.stride + self.core.left / 64..y * self.stride + self.core.right.div_ceil(64)
    }

    /// The cells of the core, which lies at `place`, and the bounding box of those that changed.
    pub fn unload(&mut self, place: Region) -> Result<(Cells, Option<Region>)> {
        let mut cells = Cells::new(place.size, self.planes.len() as u32)?;
        let (words, tail) = (cells.stride(), lowest((place.size.width as usize - 1) % 64 + 1));
        let mut columns: Vec<u64> = vec![0; words];
        let mut rows: Option<[u32; 2]> = None;
        for y in 0..place.size.height {
            let range = self.core_words(self.core.top + y as usize);
            for (index, plane) in (0..).zip(&self.planes) {
                let row = cells.row_mut(index, y);
                row.copy_from_slice(&plane[range.clone()]);
                row[words - 1] &= tail;
            }
            let changed = &mut self.changed[range];
            changed[words - 1] &= tail;
            if changed.iter().any(|&word| word != 0) {
                columns.iter_mut().zip(changed).for_each(|(column, word)| *column |= *word);
                rows = Some([rows.map_or(y, |[first, _]| first), y]);
            }
        }
        let changed = rows.map(|[top, last]| {
            let used = || (0..).step_by(64).zip(&columns).filter(|&(_, &word)| word != 0);
            let left = used().next().map_or(0, |(x, word)| x + word.trailing_zeros());
            let right = used().last().map_or(0, |(x, word)| x + word.ilog2());
            Region::new(place.x + left, place.y + top, right + 1 - left, last + 1 - top)
        });
        Ok((cells, changed))
    }
}
