//! A thread's room to step a tile in: copying it in with its halo, and out again.

use std::ops::Range;

use super::kernel::{HALO, STRIDE, Sheet, Task, pile_planes};
use super::tile::{HEIGHT, PileTile, PileTiles, planes_in_use, share_bits};
use crate::engine::cpu::vector::Path;
use crate::error::Result;
use crate::space::{Arena, Region};

/// The bits of word `index` of a row that stand for `columns`.
fn mask(columns: &Range<i64>, index: usize) -> u64 {
    let below = |x: i64| !u64::MAX.unbounded_shl((x - 64 * index as i64).clamp(0, 64) as u32);
    below(columns.end) & !below(columns.start)
}

/// The first `count` of `sheets`, which grow as needed.
fn first(sheets: &mut Vec<Sheet>, count: usize) -> &mut [Sheet] {
    sheets.resize_with(count.max(sheets.len()), Sheet::default);
    &mut sheets[..count]
}

#[derive(Default)]
pub struct Scratch {
    piles: Vec<Sheet>,
    shares: [Vec<Sheet>; 2],
    inside: Box<Sheet>,
}

impl Scratch {
    /// Makes `next` what tile `index` will be after `generations`, and says so. If `sleep` is on
    /// and nothing within reach topples, it leaves `next` alone instead.
    pub fn step(
        &mut self,
        path: Path,
        board: &PileTiles,
        index: usize,
        generations: u32,
        sleep: bool,
        next: &mut PileTile,
    ) -> Result<bool> {
        let (region, lattice) = (board.region(index), board.arena.rule.lattice());
        let (size, origin) = (region.size, region.corner().map(|at| i64::from(at) - HALO as i64));
        let (start, margin) = (HALO - generations, 2 * generations);
        let needed = Region::new(start, start, size.width + margin, size.height + margin);

        let depth = board.depth_near(region, generations);
        let piles = first(&mut self.piles, depth);
        piles.iter_mut().for_each(|sheet| sheet.as_mut().fill(0));
        board.gather(origin, needed, piles, STRIDE as u32);
        let bits = match share_bits(lattice, piles) {
            0 if sleep => return Ok(false),
            bits => bits.max(1),
        };
        let piles = first(&mut self.piles, pile_planes(lattice, bits));
        piles.iter_mut().skip(depth).for_each(|sheet| sheet.as_mut().fill(0));

        mark_inside(&mut self.inside, &board.arena, origin);
        path.run(Task {
            lattice,
            generations: generations as usize,
            columns: needed.right().div_ceil(64) as usize,
            rows: size.height as usize,
            piles,
            shares: self.shares.each_mut().map(|shares| first(shares, bits)),
            inside: &self.inside,
        });

        let rows = size.height as usize;
        for (plane, sheet) in next.open(planes_in_use(piles))?.iter_mut().zip(piles) {
            for (column, words) in plane.chunks_mut(HEIGHT as usize).enumerate() {
                let on_board = mask(&(0..size.width.into()), column);
                let [left, right] = [column, column + 1]
                    .map(|column| &sheet.as_ref()[column * STRIDE + HALO as usize..][..rows]);
                for ((word, left), right) in words.iter_mut().zip(left).zip(right) {
                    *word = (left >> HALO | right << (64 - HALO)) & on_board;
                }
                words[rows..].fill(0);
            }
        }
        next.seal(lattice);
        Ok(true)
    }
}

/// Sets the cells that can hold grains, in a sheet whose corner is at `origin`.
fn mark_inside(inside: &mut Sheet, arena: &Arena, [left, top]: [i64; 2]) {
    let inside = inside.as_mut();
    if arena.edges.wraps() {
        return inside.fill(u64::MAX);
    }
    let span = |row: usize| {
        let span = arena.span((top + row as i64) as u32);
        i64::from(span.start) - left..i64::from(span.end) - left
    };
    let row_of = |y: i64| (y - top).clamp(0, STRIDE as i64) as usize;
    let rows = row_of(0)..row_of(arena.size.height.into());
    let ends = [span(rows.start), span(rows.end - 1)];
    inside.fill(0);
    // The dish is convex, so it holds whatever lies between two full rows.
    let width = (64 * inside.len() / STRIDE) as i64;
    if !arena.edges.is_masked() || ends.iter().all(|span| span.start <= 0 && span.end >= width) {
        for (column, words) in inside.chunks_mut(STRIDE).enumerate() {
            words[rows.clone()].fill(mask(&ends[0], column));
        }
        return;
    }
    for row in rows {
        let span = span(row);
        for (column, words) in inside.chunks_mut(STRIDE).enumerate() {
            words[row] = mask(&span, column);
        }
    }
}
