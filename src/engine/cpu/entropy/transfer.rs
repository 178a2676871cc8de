//! Moving cells between bit planes and tiles.

use std::collections::HashMap;
use std::ops::Range;

use super::mask::{Mask, run};
use super::step::{EntropyBoard, share};
use super::table::{Id, Numbering, Summary};
use super::tile::{Axis, SIDE, add_piece};
use crate::error::Result;
use crate::rule::entropy::{Cell, LONE_PLANES, PLANES};
use crate::space::{Cells, Region};

/// The part of a region that lies in one row of one tile.
struct Stretch {
    tile: usize,
    /// Where it is in the tile.
    row: usize,
    places: Range<usize>,
    /// Where it starts in the region.
    x: usize,
    y: u32,
}

impl Stretch {
    /// Its bits in a plane of the region's cells, placed as in the tile.
    fn get(&self, cells: &Cells, plane: u32) -> u16 {
        if plane >= cells.planes() {
            return 0;
        }
        let (words, shift) = (&cells.row(plane, self.y)[self.x / 64..], self.x as u32 % 64);
        let bits = words[0] >> shift | words.get(1).map_or(0, |w| w.unbounded_shl(64 - shift));
        (bits << self.places.start) as u16 & run(self.places.clone())
    }

    fn put(&self, cells: &mut Cells, plane: u32, mask: &Mask) {
        let bits =
            u64::from((mask.rows()[self.row] & run(self.places.clone())) >> self.places.start);
        let (words, shift) = (&mut cells.row_mut(plane, self.y)[self.x / 64..], self.x as u32 % 64);
        words[0] |= bits << shift;
        if let Some(word) = words.get_mut(1) {
            *word |= bits.unbounded_shr(64 - shift);
        }
    }
}

impl EntropyBoard {
    fn stretches(&self, region: Region) -> impl Iterator<Item = Stretch> + use<> {
        let grid = self.grid;
        (0..region.size.height).flat_map(move |y| {
            let (first, [_, row]) = grid.locate(0, region.y + y);
            let columns = region.x..region.right();
            Axis::covering(&columns).map(move |column| {
                let places = grid.x.places(column, &columns);
                let x = column * SIDE + places.start - 1 - region.x as usize;
                Stretch { tile: first + column, row, places, x, y }
            })
        })
    }

    pub fn read(&self, region: Region, numbering: &Numbering) -> Result<Cells> {
        let mut cells = Cells::new(region.size, PLANES)?;
        for stretch in self.stretches(region) {
            let tile = &self.tiles[stretch.tile];
            for (plane, mask) in (0..).zip([&tile.alive].into_iter().chain(&tile.entropy.0)) {
                stretch.put(&mut cells, plane, mask);
            }
            for piece in tile.pieces.iter().filter(|piece| piece.cells.rows()[stretch.row] != 0) {
                let mut digits = numbering.numbers[piece.group as usize];
                while digits != 0 {
                    stretch.put(&mut cells, LONE_PLANES + digits.trailing_zeros(), &piece.cells);
                    digits &= digits - 1;
                }
            }
        }
        Ok(cells)
    }

    pub fn sample(&self, blocks: Region, level: u32, numbering: &Numbering) -> Result<Vec<u64>> {
        const WORTH_SHARING: usize = 1 << 14;
        let mut samples = vec![0; blocks.size.area() as usize];
        let threads = self.threads.as_ref().filter(|_| samples.len() >= WORTH_SHARING);
        share(threads, samples.chunks_mut(blocks.size.width as usize), |y, samples| {
            for (x, sample) in (blocks.x..).zip(samples) {
                let (tile, at) = self.grid.locate(x << level, (blocks.y + y as u32) << level);
                let tile = &self.tiles[tile];
                let (alive, entropy) = (tile.alive.holds(at), tile.entropy.get(at));
                let group = tile.group_at(at).map_or(0, |id| numbering.numbers[id as usize]);
                *sample = Cell { alive, entropy, group }.into();
            }
        })?;
        Ok(samples)
    }

    /// Replaces `region` with `cells`, whose first group numbers stand for the groups in `known`.
    /// Says whether any group changed.
    pub fn write(&mut self, region: Region, cells: &Cells, known: &[Id]) -> bool {
        self.clock += 1;
        let mut founded: HashMap<u32, Id> = HashMap::new();
        let mut regroups = false;
        for stretch in self.stretches(region) {
            let (tile, row) = (&mut self.tiles[stretch.tile], stretch.row);
            let kept = !run(stretch.places.clone());
            tile.changed = self.clock;
            for (plane, mask) in (0..).zip([&mut tile.alive].into_iter().chain(&mut tile.entropy.0))
            {
                mask.rows_mut()[row] = mask.rows()[row] & kept | stretch.get(cells, plane);
            }
            tile.pieces.retain_mut(|piece| {
                regroups |= piece.cells.rows()[row] & !kept != 0;
                piece.cells.rows_mut()[row] &= kept;
                piece.cells.any()
            });

            let digits: [u16; 32] =
                std::array::from_fn(|digit| stretch.get(cells, LONE_PLANES + digit as u32));
            let mut rest = digits.iter().fold(0, |any, digit| any | digit);
            regroups |= rest != 0;
            while rest != 0 {
                let (x, mut number, mut alike) = (rest.trailing_zeros(), 0, rest);
                for &digit in digits.iter().rev() {
                    number = number << 1 | u32::from(digit >> x & 1);
                    alike &= if digit >> x & 1 == 1 { digit } else { !digit };
                }
                let group = match known.get(number as usize - 1) {
                    Some(&group) => group,
                    None => *founded.entry(number).or_insert_with(|| self.table.found()),
                };
                self.table.get_mut(group).alive = tile.alive.rows()[row] & alike != 0;
                let mut piece = Mask::NONE;
                piece.rows_mut()[row] = alike;
                add_piece(&mut tile.pieces, group, piece);
                rest &= !alike;
            }
        }
        regroups
    }

    /// Sums up every group afresh, and frees those that writes have left without cells.
    pub fn summarise(&mut self) {
        self.table.groups.iter_mut().for_each(|group| group.summary = Summary::NONE);
        for (index, tile) in self.tiles.iter().enumerate() {
            for piece in &tile.pieces {
                let summary = self.grid.summary(index, tile, piece.cells);
                self.table.get_mut(piece.group).summary.add(summary);
            }
        }
        self.table.free_where(|_, group| group.summary.cells == 0);
    }
}
