//! Counting distinct neighbours, a tile at a time.

use std::ops::Range;

use super::lists::Lists;
use super::mask::{Mask, Numbers};
use super::table::Id;
use super::tile::{Block, EntropyTile, Piece};
use super::window::Collector;
use crate::rule::{Entropy, Lattice};

/// The lone positions in a tile's territory that touch a group.
#[derive(Clone, Copy)]
pub struct Rim {
    pub group: Id,
    pub positions: u16,
    pub live: u16,
}

/// All that a batch of tiles has to say about the next generation. A tile's part holds until its
/// block changes.
#[derive(Clone)]
pub struct Count {
    /// The clock when this was counted.
    pub made: u64,
    /// The lone cells that will be alive.
    pub next: Vec<Mask>,
    pub rims: Lists<Rim>,
    /// The groups that touch.
    pub pairs: Lists<[Id; 2]>,
}

impl Count {
    pub const NONE: Self =
        Self { made: 0, next: Vec::new(), rims: Lists::EMPTY, pairs: Lists::EMPTY };

    /// No tiles yet, to take the place of `old`.
    pub fn succeeding(old: &Self, made: u64) -> Self {
        Self {
            made,
            next: Vec::with_capacity(old.next.len()),
            rims: Lists::sized_like(&old.rims),
            pairs: Lists::sized_like(&old.pairs),
        }
    }

    /// Adds the next tile as `old` has it.
    #[inline(always)]
    pub fn keep(&mut self, old: &Self) {
        let tile = self.next.len();
        self.rims.items.extend_from_slice(old.rims.get(tile));
        self.pairs.items.extend_from_slice(old.pairs.get(tile));
        self.end_tile(old.next[tile]);
    }

    #[inline(always)]
    fn end_tile(&mut self, next: Mask) {
        self.next.push(next);
        self.rims.end_list();
        self.pairs.end_list();
    }
}

/// The rule for lone cells: for each number of neighbours, the live ones among them that let a
/// dead and a live cell live.
pub struct Thresholds([[Range<usize>; 2]; 9]);

impl Thresholds {
    pub fn new(rule: &Entropy) -> Self {
        Self(std::array::from_fn(|all| {
            let least = |percent: u8| (usize::from(percent) * all).div_ceil(100).min(9);
            [rule.birth, rule.survival].map(|shares| least(shares.low)..least(shares.high))
        }))
    }
}

/// A tile with its halo.
pub struct Window<'a> {
    alive: Mask,
    lone: Mask,
    pieces: &'a [Piece],
}

impl<'a> Window<'a> {
    #[inline(always)]
    pub fn new(block: &Block<'_>, tiles: &[EntropyTile], collector: &'a mut Collector) -> Self {
        let (mut alive, mut has_groups) = (Mask::NONE, false);
        block.each_view(
            #[inline(always)]
            |index, view| {
                alive |= view.of(&tiles[index].alive);
                has_groups |= !tiles[index].pieces.is_empty();
            },
        );
        let pieces = if has_groups { collector.collect(block, |i| &tiles[i].pieces) } else { &[] };
        let mut grouped = Mask::NONE;
        for piece in pieces {
            grouped |= piece.cells;
        }
        Self { alive, lone: !grouped, pieces }
    }

    /// For each lone cell, the distinct units around it, and the live ones among them.
    #[inline(always)]
    pub fn neighbours(&self, lattice: Lattice) -> [Numbers<4>; 2] {
        let mut all = self.lone.neighbour_counts(lattice);
        let mut live = (self.lone & self.alive).neighbour_counts(lattice);
        for piece in self.pieces {
            let touched = piece.cells.with_neighbours(lattice) & self.lone;
            all.raise(touched);
            live.raise(touched & Mask::when((piece.cells & self.alive).any()));
        }
        [all, live]
    }

    /// Which cells live if they are lone.
    #[inline(always)]
    fn next(&self, lattice: Lattice, thresholds: &Thresholds) -> Mask {
        if self.pieces.is_empty() {
            let live = self.alive.neighbour_counts(lattice);
            let [birth, survival] = &thresholds.0[lattice.neighbours().len()];
            let born = live.at_least(birth.start) & !live.at_least(birth.end);
            let survives = live.at_least(survival.start) & !live.at_least(survival.end);
            return born & !self.alive | survives & self.alive;
        }
        let [all, live] = self.neighbours(lattice);
        let mut at_least = [Mask::NONE; 10];
        for (least, cells) in at_least.iter_mut().enumerate() {
            *cells = live.at_least(least);
        }
        let mut next = Mask::NONE;
        for (count, [birth, survival]) in thresholds.0.iter().enumerate() {
            let born = at_least[birth.start] & !at_least[birth.end];
            let survives = at_least[survival.start] & !at_least[survival.end];
            let with_count = all.at_least(count) & !all.at_least(count + 1);
            next |= with_count & (born & !self.alive | survives & self.alive);
        }
        next
    }

    /// Adds the middle tile to `count`.
    #[inline(always)]
    pub fn count(
        &self,
        (inside, territory): (Mask, Mask),
        (lattice, thresholds): (Lattice, &Thresholds),
        count: &mut Count,
    ) {
        // Two cells that touch lie in a square of four. The tile with its top left reports them.
        let onward = Mask::rectangle(1..16, 1..16);
        let mut touching = [0; 256];
        for (index, &Piece { group, cells }) in self.pieces.iter().enumerate() {
            let rim = cells.with_neighbours(lattice) & self.lone & territory;
            if rim.any() {
                let (positions, live) = (rim.count() as u16, (rim & self.alive).count() as u16);
                count.rims.items.push(Rim { group, positions, live });
            }
            let (near, mut found) = ((cells & onward).with_neighbours(lattice) & onward, 0_u8);
            for other in &self.pieces[..index] {
                touching[usize::from(found)] = other.group;
                found += u8::from((other.cells & near).any());
            }
            count.pairs.items.extend(touching[..found.into()].iter().map(|&other| [group, other]));
        }
        let lone = self.lone & inside;
        count.end_tile(if lone.any() { self.next(lattice, thresholds) & lone } else { Mask::NONE });
    }
}
