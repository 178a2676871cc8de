//! Steps runs of tiles through a whole pass in the first-level cache, one run in each lane.
//!
//! A run is copied out with a halo all round, which shrinks by the reach each generation. Lanes
//! share nothing, so the runs of a batch may come from anywhere on the board.

use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};

use super::sleep::Changes;
use super::store::{Rows, SheetStore};
use super::tiles::{BLOCK, HALO, STRIP_BYTES, TILE, TileSet, bits, spanned};
use crate::engine::cpu::kernel::{
    Column, ColumnKernel, Corners, Extra, MOST_SPREAD, Upcoming, columns_and_slots, scratch_for,
};
use crate::engine::cpu::vector::{Aligned, Vector};
use crate::rule::chance::Draw;
use crate::space::{Cells, Edges, Size};

/// Tiles one below the other.
#[derive(Clone, Copy)]
pub struct Run {
    /// Which of a task's blocks it is in.
    pub owner: usize,
    pub strip: usize,
    /// The first cell, on the board.
    pub x: u32,
    pub y: u32,
    /// Its rows, with those of a last tile that hang over the board's edge.
    pub rows: usize,
}

impl Run {
    fn first_tile(self) -> u32 {
        self.y % BLOCK.height / TILE.height
    }

    /// Where its lane begins in a row of a sheet.
    fn byte(self) -> usize {
        STRIP_BYTES * self.strip
    }

    /// How many of its rows are on a board of this height.
    fn rows_within(self, height: u32) -> usize {
        self.rows.min((height - self.y) as usize)
    }

    /// The board's columns, as bits of a lane.
    fn mask(self, columns: Range<u32>) -> u64 {
        let bit = |column: u32| (column + HALO).saturating_sub(self.x);
        bits(bit(columns.start)..bit(columns.end))
    }
}

/// Whether the runs fill the lanes and lie side by side, so that they can be copied as one.
#[inline(always)]
fn abreast<V: Vector>(runs: &[Run]) -> bool {
    let follows = |pair: &[Run]| {
        let place = |run: Run| (run.owner, run.y, run.rows);
        place(pair[0]) == place(pair[1]) && pair[0].strip + 1 == pair[1].strip
    };
    runs.len() == V::LANES && runs.windows(2).all(follows)
}

pub struct Batch<'a, V> {
    store: &'a SheetStore,
    /// One for each generation.
    kernels: &'a [&'a ColumnKernel],
    /// The rows of halo that they use up, above a run and below it.
    spread: usize,
    /// A column for each plane, and then the kernels' [extra](Extra) ones.
    state: &'a mut [Column<V>],
    /// The planes two generations before the last.
    earlier: &'a mut [Column<V>],
    /// The cells that can hold life, except in the rows of `open`, where all can.
    inside: &'a mut Column<V>,
    open: Range<usize>,
    slots: &'a mut [V],
}

impl<'a, V: Vector> Batch<'a, V> {
    #[inline(always)]
    pub fn new(
        store: &'a SheetStore,
        kernels: &'a [&'a ColumnKernel],
        scratch: &'a mut Aligned,
    ) -> Self {
        let planes = store.arena.rule.planes() as usize;
        let columns = 1 + planes + kernels[0].columns(planes);
        let slots = kernels.iter().map(|kernel| kernel.slots).max().unwrap_or(0);
        scratch_for(scratch, V::LANES, columns, slots);
        let ([inside, columns @ ..], slots) = columns_and_slots(scratch, columns) else {
            unreachable!()
        };
        let (earlier, state) = columns.split_at_mut(planes);
        let spread = kernels.iter().map(|kernel| kernel.reach).sum();
        Self { store, kernels, spread, state, earlier, inside, open: 0..0, slots }
    }

    #[inline(always)]
    fn planes(&self) -> usize {
        self.earlier.len()
    }

    /// Copies `runs` in, of which the first is the tallest.
    #[inline(always)]
    pub fn load(&mut self, runs: &[Run]) {
        let abreast = abreast::<V>(runs);
        for plane in 0..self.planes() {
            if abreast {
                self.load_abreast(runs[0], plane);
            } else {
                let height = self.window(runs[0]).1;
                self.state[plane][..height].fill(V::zeroed());
            }
            for (lane, &run) in runs.iter().enumerate() {
                if !abreast {
                    self.load_lane(run, lane, plane);
                }
                self.load_beyond_block(run, lane, plane);
            }
        }
        let (planes, height) = (self.planes(), self.window(runs[0]).1);
        match self.kernels[0].extra {
            Extra::Nothing => {}
            Extra::Parities => {
                (0..runs.len()).for_each(|lane| self.load_parities(runs[lane], lane))
            }
            Extra::Changes => self.state[planes][..height].fill(!V::zeroed()),
        }
        self.find_edges(runs);
    }

    /// Fills the last columns, for a pass of one generation. That needs no draws for its halos.
    #[inline(always)]
    pub fn draw(&mut self, runs: &[Run], draws: &[Draw]) {
        let corners = Corners::new(runs.iter().map(|run| [run.x, run.y]));
        let mut first = self.state.len() - self.kernels[0].drawn;
        for draw in draws {
            corners.fill(draw, &mut self.state[first..][..draw.drawn.planes()], runs[0].rows);
            first += draw.drawn.planes();
        }
    }

    /// A torus with an odd side has two even columns or rows side by side at its seam.
    fn load_parities(&mut self, run: Run, lane: usize) {
        const ODD_BITS: u64 = !(u64::MAX / 3);
        let (top, height) = self.window(run);
        let mut odd_columns = 0;
        for xs in self.store.stretches(0, run.x as i32 - HALO as i32, 64) {
            let (first, end) = (xs.within.start as u32, xs.within.end as u32);
            odd_columns |= ODD_BITS >> ((xs.start.unwrap_or(0) + first) % 2) & bits(first..end);
        }
        let [x_is_odd, y_is_odd, ..] = &mut self.state[self.earlier.len()..] else {
            unreachable!("the kernel has asked")
        };
        for ys in self.store.stretches(1, top, height) {
            for (row, y) in ys.within.zip(ys.start.unwrap_or(0)..) {
                *word_of(&mut x_is_odd[row], lane) = odd_columns;
                *word_of(&mut y_is_odd[row], lane) = u64::from(y % 2).wrapping_neg();
            }
        }
    }

    /// The run's first row and its height, with the halos.
    #[inline(always)]
    fn window(&self, run: Run) -> (i32, usize) {
        (run.y as i32 - self.spread as i32, run.rows + 2 * self.spread)
    }

    #[inline(always)]
    fn load_abreast(&mut self, first: Run, plane: usize) {
        let (top, height) = self.window(first);
        for ys in self.store.stretches(1, top, height) {
            let column = &mut self.state[plane][ys.within];
            match ys.start.and_then(|y| self.store.rows_at(first.x, y, plane)) {
                None => column.fill(V::zeroed()),
                Some((rows, _)) => {
                    for (vector, at) in column.iter_mut().zip(rows.offsets(first.byte())) {
                        *vector = V::spread(&rows.bytes[at..at + STRIP_BYTES * V::LANES + 4]);
                    }
                }
            }
        }
    }

    /// Into a lane that is all dead, so the empty rows around a lone glider need no copying.
    #[inline(always)]
    fn load_lane(&mut self, run: Run, lane: usize, plane: usize) {
        let (top, height) = self.window(run);
        for ys in self.store.stretches(1, top, height) {
            let inhabited = |y: u32| self.store.inhabited_at([run.x, y], ys.within.len(), plane);
            if let Some((part, rows)) = ys.start.and_then(inhabited) {
                let column = &mut self.state[plane][ys.within][part];
                each_word(column, lane, rows, run.byte(), |to, word| *to = word);
            }
        }
    }

    /// Adds the cells that are in another column of blocks, or over a torus's seam.
    #[inline(always)]
    fn load_beyond_block(&mut self, run: Run, lane: usize, plane: usize) {
        let left = run.x as i32 - HALO as i32;
        let block_end = self.store.arena.size.width.min((run.x + 1).next_multiple_of(BLOCK.width));
        if run.strip > 0 && left + 64 <= block_end as i32 {
            return;
        }
        let (top, height) = self.window(run);
        for xs in self.store.stretches(0, left, 64) {
            let is_loaded = xs.within.contains(&(HALO as usize));
            let Some(x) = xs.start.filter(|_| !is_loaded) else { continue };
            let mask = bits(0..xs.within.len() as u32);
            for ys in self.store.stretches(1, top, height) {
                if let Some((rows, bit)) = ys.start.and_then(|y| self.store.rows_at(x, y, plane)) {
                    each_word(
                        &mut self.state[plane][ys.within],
                        lane,
                        rows,
                        bit / 8,
                        |to, word| {
                            *to |= (word >> (bit % 8) & mask) << xs.within.start;
                        },
                    );
                }
            }
        }
    }

    /// Sets `open` and `inside`.
    #[inline(always)]
    fn find_edges(&mut self, runs: &[Run]) {
        let (SheetStore { arena, spans, .. }, height) = (self.store, self.window(runs[0]).1);
        self.open = 0..height;
        if arena.edges.wraps() {
            return;
        }
        let on_board = |top: i32, height: usize| {
            let row = |y: i32| (y - top).clamp(0, height as i32) as usize;
            row(0)..row(arena.size.height as i32)
        };
        let in_dish = |run: Run, y: i32| {
            spans.get(y as usize).map_or(0, |span: &Range<u32>| run.mask(span.clone()))
        };
        let mut columns = !V::zeroed();
        for (&run, columns) in runs.iter().zip(columns.lanes_mut()) {
            let (top, own_height) = self.window(run);
            *columns = run.mask(0..arena.size.width);
            // A dish is convex, so it holds all that lies between four corners that it holds.
            let corners = match arena.edges {
                Edges::Dish => in_dish(run, top) & in_dish(run, top + own_height as i32 - 1),
                Edges::Dead | Edges::Wrap | Edges::Twisted(_) => *columns,
            };
            let open = if corners == u64::MAX { on_board(top, height) } else { 0..0 };
            self.open = self.open.start.max(open.start)..self.open.end.min(open.end);
        }
        self.open.end = self.open.end.max(self.open.start);
        for closed in [0..self.open.start, self.open.end..height] {
            self.inside[closed.clone()].fill(columns);
            for (lane, &run) in runs.iter().enumerate() {
                let top = self.window(run).0;
                if arena.edges.is_masked() {
                    for row in closed.clone() {
                        *word_of(&mut self.inside[row], lane) = in_dish(run, top + row as i32);
                    }
                }
                let rows = on_board(top, height);
                for row in (0..rows.start).chain(rows.end..height) {
                    *word_of(&mut self.inside[row], lane) = 0;
                }
            }
        }
    }

    /// Steps the loaded runs, which leaves their `rows` at the top of the columns.
    /// With `remember`, keeps those of two generations before the end, if the pass is that long.
    /// Meanwhile `upcoming` is fetched: a third of each in turn, over six generations.
    #[inline(always)]
    pub fn step(&mut self, rows: usize, remember: bool, upcoming: Option<[&[u64]; 2]>) {
        let (planes, mut spread) = (self.planes(), 0);
        for (done, kernel) in self.kernels.iter().enumerate() {
            if remember && self.kernels.len() - done == 2 {
                for (earlier, state) in self.earlier.iter_mut().zip(&*self.state) {
                    earlier[..rows].copy_from_slice(&state[self.spread - spread..][..rows]);
                }
            }
            spread += kernel.reach;
            let height = rows + 2 * (self.spread - spread);
            // Each of the first six generations fetches a third of one of the next block's copies.
            let (copy, third) = (done % 2, done / 2);
            let upcoming = match upcoming {
                Some(copies) if third < 3 => {
                    let length = copies[copy].len() / 3;
                    Upcoming::new(&copies[copy][third * length..][..length])
                }
                _ => Upcoming::nothing(),
            };
            kernel.step(self.state, height, self.slots, upcoming);

            // Cells born beyond an edge would leak back, so they go after every generation.
            let inside = &self.inside[spread..];
            let moved = |row: usize| row.saturating_sub(spread).min(height);
            for closed in [0..moved(self.open.start), moved(self.open.end)..height] {
                for column in &mut self.state[..planes] {
                    for (cells, &inside) in
                        column[closed.clone()].iter_mut().zip(&inside[closed.clone()])
                    {
                        *cells = *cells & inside;
                    }
                }
            }
        }
    }

    /// In a pass of one generation, what is about to be overwritten is the earlier state.
    #[inline(always)]
    pub fn remember(&mut self, runs: &[Run], targets: &[&mut Cells]) {
        for (lane, run) in runs.iter().enumerate() {
            let on_board = run.rows_within(self.store.arena.size.height);
            for (plane, (earlier, state)) in self.earlier.iter_mut().zip(&*self.state).enumerate() {
                let rows = Rows::of(targets[run.owner], plane, run.y % BLOCK.height);
                let column = &mut earlier[..run.rows];
                each_word(&mut column[..on_board], lane, rows, run.byte(), |to, word| *to = word);
                for (earlier, now) in column.iter_mut().zip(state).skip(on_board) {
                    *word_of(earlier, lane) = now.lanes()[lane];
                }
            }
        }
    }

    /// Copies the stepped runs out, each to its owner's target. `wanted` gives the tiles of a
    /// run's strip that are not known to be empty both here and there.
    #[inline(always)]
    pub fn save(&mut self, runs: &[Run], targets: &mut [&mut Cells], wanted: impl Fn(&Run) -> u32) {
        let (Size { width, height }, planes) = (self.store.arena.size, self.planes());
        for (lane, run) in runs.iter().enumerate().filter(|(_, run)| run.x + TILE.width > width) {
            let on_board = run.mask(0..width);
            for vector in self.state[..planes].iter_mut().flat_map(|column| &mut column[..run.rows])
            {
                *word_of(vector, lane) &= on_board;
            }
        }
        let abreast = abreast::<V>(runs);
        for (lane, run) in runs.iter().enumerate().take(if abreast { 1 } else { V::LANES }) {
            let (target, top) = (&mut *targets[run.owner], run.y % BLOCK.height);
            let tiles = if abreast { u32::MAX } else { wanted(run) };
            let Some(part) = spanned(tiles, top, run.rows_within(height)) else { continue };
            for (plane, column) in self.state[..planes].iter().enumerate() {
                let rows = Rows::of(target, plane, top + part.start as u32);
                let rows = column[part.clone()].iter().zip(rows.offsets(run.byte() + 1));
                let bytes = bytemuck::cast_slice_mut::<_, u8>(target.words_mut());
                if abreast {
                    for (vector, at) in rows {
                        vector.pack(&mut bytes[at..at + STRIP_BYTES * V::LANES]);
                    }
                } else {
                    for (vector, at) in rows {
                        let cells = &bytemuck::bytes_of(&vector.lanes()[lane])[1..][..STRIP_BYTES];
                        bytes[at..at + STRIP_BYTES].copy_from_slice(cells);
                    }
                }
            }
        }
    }

    /// Compares the stepped runs with the earlier state, and tells each run's owner.
    #[inline(always)]
    pub fn survey(&mut self, runs: &[Run], findings: &mut [&mut Findings]) {
        const HEIGHT: usize = TILE.height as usize;
        // The column for edges is free now, and takes a summary of each tile.
        for tile in 0..runs[0].rows / HEIGHT {
            let (mut changed, mut occupied) = (V::zeroed(), V::zeroed());
            for (state, earlier) in self.state.iter().zip(&*self.earlier) {
                for row in tile * HEIGHT..(tile + 1) * HEIGHT {
                    changed = changed | (state[row] ^ earlier[row]);
                    occupied = occupied | state[row];
                }
            }
            self.inside[2 * tile] = changed;
            self.inside[2 * tile + 1] = occupied;
        }
        for (lane, &run) in runs.iter().enumerate() {
            let own = run.mask(run.x..self.store.arena.size.width.min(run.x + TILE.width));
            let (left, right) = (bits(0..HALO + MOST_SPREAD), bits(64 - HALO - MOST_SPREAD..64));
            let mut found = [0; 4];
            for tile in (0..run.rows / HEIGHT).rev() {
                let changed = self.inside[2 * tile].lanes()[lane];
                let occupied = self.inside[2 * tile + 1].lanes()[lane];
                let cells = [changed, changed & left, changed & right, occupied];
                for (found, cells) in found.iter_mut().zip(cells) {
                    *found = *found << 1 | u32::from(cells & own != 0);
                }
            }
            let Findings { changes: Changes { anywhere, left, right }, occupied } =
                &mut *findings[run.owner];
            for (tiles, found) in [anywhere, left, right, occupied].into_iter().zip(found) {
                tiles.0[run.strip] |= found << run.first_tile();
            }
        }
    }
}

/// What a survey finds in the tiles of a block that were stepped.
#[derive(Clone, Copy, Default)]
pub struct Findings {
    pub changes: Changes,
    pub occupied: TileSet,
}

/// For loops down a lane. The fence costs nothing, and keeps the compiler from turning them into
/// AVX-512's gathers and scatters, which are slower than plain moves.
#[inline(always)]
fn word_of<V: Vector>(vector: &mut V, lane: usize) -> &mut u64 {
    compiler_fence(Ordering::SeqCst);
    &mut vector.lanes_mut()[lane]
}

/// Shows `visit` one lane of each vector, and the 8 bytes from `byte` on of the matching row.
#[inline(always)]
fn each_word<V: Vector>(
    column: &mut [V],
    lane: usize,
    rows: Rows,
    byte: usize,
    visit: impl Fn(&mut u64, u64),
) {
    for (vector, at) in column.iter_mut().zip(rows.offsets(byte)) {
        visit(word_of(vector, lane), bytemuck::pod_read_unaligned(&rows.bytes[at..at + 8]));
    }
}
