//! A generation, in four passes over the tiles: count, heat, marry and settle.

use std::ops::Range;

use rayon::prelude::*;

use super::count::{Count, Thresholds, Window};
use super::lists::Lists;
use super::mask::Mask;
use super::table::{GroupTable, Id, Summary};
use super::tile::{Block, EntropyGrid, EntropyTile, Piece, add_piece, prefetch};
use super::window::Collector;
use crate::engine::cpu::Threads;
use crate::error::Result;
use crate::rule::Entropy;

/// The tiles that a thread takes at a time.
pub const BATCH: usize = 128;

/// Runs `job` with the newer instructions for a [`Mask`], if there are any. What it calls must be inlined.
#[inline(always)]
fn vectorised<T>(job: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "avx2,popcnt")]
        fn with_avx2<T>(job: impl FnOnce() -> T) -> T {
            job()
        }
        // SAFETY: the processor has both features.
        return unsafe { with_avx2(job) };
    }
    job()
}

/// The groups that marriages in some tiles have changed.
#[derive(Default)]
struct Weddings {
    /// Lone cells that join a group.
    newcomers: Vec<(Id, Summary)>,
    couples: Vec<[Id; 2]>,
}

pub struct EntropyBoard {
    /// `None` where the board is too small to be worth sharing.
    pub threads: Option<Threads>,
    pub rule: Entropy,
    pub grid: EntropyGrid,
    pub tiles: Vec<EntropyTile>,
    pub table: GroupTable,
    /// Goes up before each change to the board.
    pub clock: u64,
    /// For each tile, the cells that marry in this generation, by the group that they bring.
    suitors: Vec<Lists<Piece>>,
}

/// What a generation has changed.
pub struct Changes {
    pub lives: bool,
    pub groups: bool,
}

/// Gives each of `parts` and its index to `job`, on `threads` if there are any.
pub fn share<P: Send, T: Send>(
    threads: Option<&Threads>,
    parts: impl Iterator<Item = P>,
    job: impl Fn(usize, P) -> T + Sync,
) -> Result<Vec<T>> {
    let job = |(index, part)| {
        vectorised(
            #[inline(always)]
            || job(index, part),
        )
    };
    let Some(threads) = threads else { return Ok(parts.enumerate().map(job).collect()) };
    let parts: Vec<P> = parts.collect();
    threads.run(|| parts.into_par_iter().enumerate().map(job).collect())
}

impl EntropyBoard {
    pub fn new(threads: Threads, rule: Entropy, grid: EntropyGrid) -> Self {
        Self {
            threads: (threads.count() > 1 && grid.tiles() >= 4 * BATCH).then_some(threads),
            rule,
            grid,
            tiles: vec![EntropyTile::EMPTY; grid.tiles()],
            table: GroupTable::default(),
            clock: 0,
            suitors: vec![Lists::EMPTY; grid.tiles().div_ceil(BATCH)],
        }
    }

    /// Brings the counts of `batches` up to date. With `sleep`, what still holds is kept.
    pub fn count(&self, counts: &mut [Count], batches: Range<usize>, sleep: bool) -> Result<()> {
        let (first, thresholds) = (batches.start, Thresholds::new(&self.rule));
        share(
            self.threads.as_ref(),
            counts[batches].iter_mut(),
            #[inline(always)]
            |batch, old| {
                let start = (first + batch) * BATCH;
                let tiles = start..self.tiles.len().min(start + BATCH);
                let is_newer = |&tile: &usize| !sleep || self.tiles[tile].changed > old.made;
                let is_stale = |block: &Block<'_>| block.tiles.iter().flatten().any(is_newer);
                if !tiles.clone().any(|index| is_stale(&self.grid.block(index))) {
                    return;
                }
                // The rows above have mostly been seen by the batches before.
                let below = self.tiles.get(start + self.grid.x.tiles..).unwrap_or_default();
                prefetch(&below[..below.len().min(BATCH)]);
                let (mut count, mut collector) =
                    (Count::succeeding(old, self.clock), Collector::new());
                for index in tiles {
                    let block = self.grid.block(index);
                    if is_stale(&block) {
                        let window = Window::new(&block, &self.tiles, &mut collector);
                        let places = (self.tiles[index].inside, block.territory());
                        window.count(places, (self.rule.lattice, &thresholds), &mut count);
                    } else {
                        count.keep(old);
                    }
                }
                *old = count;
            },
        )?;
        Ok(())
    }

    /// Makes the next generation from counts that are up to date.
    pub fn step(&mut self, counts: &[Count], cools: bool) -> Result<Changes> {
        self.clock += 1;
        for rim in counts.iter().flat_map(|count| &count.rims.items) {
            self.table.get_mut(rim.group).count(rim.positions.into(), rim.live.into());
        }
        self.table.count_pairs(counts.iter().flat_map(|count| &count.pairs.items).copied());
        self.table.live_or_die(&self.rule);

        let Changes { lives, mut groups } = self.heat(counts)?;
        if groups {
            self.marry()?;
        }
        groups |= self.table.cool_and_divorce(cools, self.rule.divorce);
        if groups || cools {
            self.settle(cools)?;
        }
        Ok(Changes { lives, groups })
    }

    /// Lets cells live or die, heats those that are born, and finds the suitors among them.
    fn heat(&mut self, counts: &[Count]) -> Result<Changes> {
        let (rule, table, clock) = (&self.rule, &self.table, self.clock);
        let changes = share(
            self.threads.as_ref(),
            self.tiles.chunks_mut(BATCH).zip(&mut self.suitors),
            #[inline(always)]
            |batch, (tiles, suitors)| {
                prefetch(tiles);
                *suitors = Lists::sized_like(suitors);
                let mut lives = false;
                for (tile, &(mut next)) in tiles.iter_mut().zip(&counts[batch].next) {
                    for piece in &tile.pieces {
                        next |= piece.cells & Mask::when(table.get(piece.group).alive);
                    }
                    let born = next & !tile.alive;
                    tile.set_alive(next, clock);
                    if born.any() {
                        tile.entropy.raise(born & !tile.entropy.at_least(255));
                        let marrying = born & tile.entropy.at_least(rule.marriage.into());
                        find_suitors(tile, marrying, rule, table, &mut suitors.items);
                    }
                    suitors.end_list();
                    lives |= tile.changed == clock;
                }
                Changes { lives, groups: !suitors.items.is_empty() }
            },
        )?;
        self.table.found_reserved();
        Ok(Changes {
            lives: changes.iter().any(|changes| changes.lives),
            groups: changes.iter().any(|changes| changes.groups),
        })
    }

    /// Each suitor takes the lone cells that it reaches, and marries the groups that it reaches.
    fn marry(&mut self) -> Result<()> {
        let (grid, lattice, clock) = (&self.grid, self.rule.lattice, self.clock);
        let suitors = |tile: usize| self.suitors[tile / BATCH].get(tile % BATCH);
        let weddings = share(
            self.threads.as_ref(),
            self.tiles.chunks_mut(BATCH),
            #[inline(always)]
            |batch, tiles| {
                prefetch(tiles);
                let (mut weddings, mut collector) = (Weddings::default(), Collector::new());
                for (index, tile) in (batch * BATCH..).zip(tiles) {
                    let block = grid.block(index);
                    if block.tiles.iter().flatten().all(|&tile| suitors(tile).is_empty()) {
                        continue;
                    }
                    for &Piece { group, cells } in collector.collect(&block, suitors) {
                        let mut reached = cells.with_sides(lattice) & tile.inside;
                        for piece in &tile.pieces {
                            if piece.group != group && (piece.cells & reached).any() {
                                weddings.couples.push([group, piece.group]);
                            }
                            reached = reached & !piece.cells;
                        }
                        if reached.any() {
                            weddings.newcomers.push((group, grid.summary(index, tile, reached)));
                            add_piece(&mut tile.pieces, group, reached);
                            tile.changed = clock;
                        }
                    }
                }
                weddings
            },
        )?;
        for &(group, summary) in weddings.iter().flat_map(|weddings| &weddings.newcomers) {
            self.table.get_mut(group).summary.add(summary);
        }
        for &couple in weddings.iter().flat_map(|weddings| &weddings.couples) {
            self.table.marry(couple);
        }
        Ok(())
    }

    /// Cools the cells, and gives each piece the fate of the group that it now belongs to.
    fn settle(&mut self, cools: bool) -> Result<()> {
        let (table, clock) = (&self.table, self.clock);
        share(
            self.threads.as_ref(),
            self.tiles.chunks_mut(BATCH),
            #[inline(always)]
            |_, tiles| {
                prefetch(tiles);
                let mut kept = Vec::new();
                for tile in tiles {
                    if cools {
                        tile.entropy.lower();
                    }
                    let (mut alive, mut regroups) = (tile.alive, false);
                    for piece in &tile.pieces {
                        let head = table.get(table.get(piece.group).head);
                        regroups |= head.head != piece.group || head.is_divorced;
                        let lives = if head.is_divorced {
                            tile.entropy.at_least(1)
                        } else {
                            Mask::when(head.alive)
                        };
                        alive = alive & !piece.cells | lives & piece.cells;
                    }
                    tile.set_alive(alive, clock);
                    if regroups {
                        for piece in tile.pieces.drain(..) {
                            let head = table.get(piece.group).head;
                            if !table.get(head).is_divorced {
                                add_piece(&mut kept, head, piece.cells);
                            }
                        }
                        // A tile that was crowded during a flood gives its memory back.
                        if tile.pieces.capacity() > 4 * kept.len().max(1) {
                            tile.pieces = Vec::new();
                        }
                        tile.pieces.append(&mut kept);
                        tile.changed = clock;
                    }
                }
            },
        )?;
        Ok(())
    }
}

/// Sorts the `marrying` cells of a tile by their groups. Lone ones found a group, together with
/// those that they are sure to share it with.
#[inline(always)]
fn find_suitors(
    tile: &EntropyTile,
    mut marrying: Mask,
    rule: &Entropy,
    table: &GroupTable,
    suitors: &mut Vec<Piece>,
) {
    for piece in &tile.pieces {
        let cells = piece.cells & marrying;
        if cells.any() {
            suitors.push(Piece { group: piece.group, cells });
            marrying = marrying & !cells;
        }
    }
    while marrying.any() {
        let [x, y] = marrying.first();
        let (mut cells, mut found) = (Mask::NONE, Mask::rectangle(x..x + 1, y..y + 1));
        while found.any() {
            cells |= found;
            marrying = marrying & !found;
            let spouses = found.with_sides(rule.lattice) & tile.inside;
            found = spouses.with_sides(rule.lattice) & marrying;
        }
        suitors.push(Piece { group: table.reserve(), cells });
    }
}
