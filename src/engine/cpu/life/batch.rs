//! Steps runs of tiles through a whole pass in the first-level cache, one run in each lane.
//!
//! A run is copied out with a halo all round, which shrinks by a cell each generation. Lanes
//! share nothing, so the runs of a batch may come from anywhere on the board.

use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};

use bytemuck::{Pod, Zeroable};

use super::kernel::{Kernel, Upcoming, age};
use super::program::CHUNK;
use super::sleep::Changes;
use super::store::{Rows, Store};
use super::tiles::{BLOCK, DEPTH, HALO, STRIP_BYTES, TILE, TileSet, bits, spanned};
use crate::engine::cpu::vector::{Vector, apart};
use crate::space::{Cells, Edges, Size};

/// The rows of a column: the tallest run, its halos, and what a program may spoil.
const ROWS: usize = (BLOCK.height + 2 * DEPTH) as usize + CHUNK + 2;

/// Memory for [`Batch`]es, aligned for any vector.
#[derive(Default)]
pub struct Scratch(Vec<Line>);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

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
    store: &'a Store,
    /// One for each generation.
    kernels: &'a [&'a Kernel],
    /// A column for each plane.
    state: &'a mut [[V; ROWS]],
    /// The state two generations before the last.
    earlier: &'a mut [[V; ROWS]],
    /// Unused with two states, when the only plane says what is alive.
    alive: &'a mut [V; ROWS],
    /// The cells that can hold life, except in the rows of `open`, where all can.
    inside: &'a mut [V; ROWS],
    open: Range<usize>,
    slots: &'a mut [V],
}

impl<'a, V: Vector> Batch<'a, V> {
    #[inline(always)]
    pub fn new(store: &'a Store, kernels: &'a [&'a Kernel], scratch: &'a mut Scratch) -> Self {
        let planes = store.arena.rule.planes() as usize;
        let slots = kernels.iter().map(|kernel| kernel.slots()).max().unwrap_or(0);
        let lines = (((2 * planes + 2) * ROWS + slots) * V::LANES).div_ceil(8);
        scratch.0.resize(lines.max(scratch.0.len()), Line::zeroed());
        let vectors = bytemuck::cast_slice_mut::<_, V>(&mut scratch.0);
        let (columns, slots) = vectors.split_at_mut((2 * planes + 2) * ROWS);
        let [alive, inside, planes @ ..] = columns.as_chunks_mut().0 else { unreachable!() };
        let (state, earlier) = planes.split_at_mut(planes.len() / 2);
        Self { store, kernels, state, earlier, alive, inside, open: 0..0, slots }
    }

    /// Copies `runs` in, of which the first is the tallest.
    #[inline(always)]
    pub fn load(&mut self, runs: &[Run]) {
        let abreast = abreast::<V>(runs);
        for plane in 0..self.state.len() {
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
        self.find_edges(runs);
    }

    /// The run's first row and its height, with the halos.
    #[inline(always)]
    fn window(&self, run: Run) -> (i32, usize) {
        (run.y as i32 - self.kernels.len() as i32, run.rows + 2 * self.kernels.len())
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
        let (Store { arena, spans, .. }, height) = (self.store, self.window(runs[0]).1);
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
        let (depth, planes) = (self.kernels.len(), self.state.len());
        if planes > 1 {
            let height = rows + 2 * depth;
            self.alive[..height].copy_from_slice(&self.state[0][..height]);
            for plane in &self.state[1..] {
                for (alive, &bit) in self.alive[..height].iter_mut().zip(plane) {
                    *alive = *alive & !bit;
                }
            }
        }
        for (done, kernel) in self.kernels.iter().enumerate() {
            if remember && depth - done == 2 {
                for (earlier, state) in self.earlier.iter_mut().zip(&*self.state) {
                    earlier[..rows].copy_from_slice(&state[2..][..rows]);
                }
            }
            let height = rows + 2 * (depth - done - 1);
            let alive = if planes == 1 { &mut self.state[0] } else { &mut *self.alive };
            let upcoming = match upcoming.map(|both| both[done % 2]) {
                Some(words) => Upcoming::new(&words[done / 2 * words.len() / 3..], words.len() / 3),
                None => Upcoming::new(alive[0].lanes(), 0),
            };
            kernel.step(alive, height, self.slots, upcoming);

            // Cells born beyond an edge would leak back, so they go after every generation.
            let inside = &self.inside[done + 1..];
            let moved = |row: usize| row.saturating_sub(done + 1).min(height);
            for closed in [0..moved(self.open.start), moved(self.open.end)..height] {
                for (alive, &inside) in alive[closed.clone()].iter_mut().zip(&inside[closed]) {
                    *alive = *alive & inside;
                }
            }

            let (alive, states) = (&mut self.alive[..height], self.store.arena.rule.states());
            match planes {
                1 => {}
                2 => apart!(V, age::<V, 2, ROWS>(self.state, alive, states)),
                3 => apart!(V, age::<V, 3, ROWS>(self.state, alive, states)),
                4 => apart!(V, age::<V, 4, ROWS>(self.state, alive, states)),
                5 => apart!(V, age::<V, 5, ROWS>(self.state, alive, states)),
                6 => apart!(V, age::<V, 6, ROWS>(self.state, alive, states)),
                7 => apart!(V, age::<V, 7, ROWS>(self.state, alive, states)),
                _ => apart!(V, age::<V, 8, ROWS>(self.state, alive, states)),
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
        let Size { width, height } = self.store.arena.size;
        for (lane, run) in runs.iter().enumerate().filter(|(_, run)| run.x + TILE.width > width) {
            let on_board = run.mask(0..width);
            for vector in self.state.iter_mut().flat_map(|column| &mut column[..run.rows]) {
                *word_of(vector, lane) &= on_board;
            }
        }
        let abreast = abreast::<V>(runs);
        for (lane, run) in runs.iter().enumerate().take(if abreast { 1 } else { V::LANES }) {
            let (target, top) = (&mut *targets[run.owner], run.y % BLOCK.height);
            let tiles = if abreast { u32::MAX } else { wanted(run) };
            let Some(part) = spanned(tiles, top, run.rows_within(height)) else { continue };
            for (plane, column) in self.state.iter().enumerate() {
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
        // The columns for edges and live cells are free now, and take a summary of each tile.
        for tile in 0..runs[0].rows / HEIGHT {
            let (mut changed, mut occupied) = (V::zeroed(), V::zeroed());
            for (state, earlier) in self.state.iter().zip(&*self.earlier) {
                for row in tile * HEIGHT..(tile + 1) * HEIGHT {
                    changed = changed | (state[row] ^ earlier[row]);
                    occupied = occupied | state[row];
                }
            }
            self.inside[tile] = changed;
            self.alive[tile] = occupied;
        }
        for (lane, &run) in runs.iter().enumerate() {
            let own = run.mask(run.x..self.store.arena.size.width.min(run.x + TILE.width));
            let (left, right) = (bits(0..HALO + DEPTH), bits(64 - HALO - DEPTH..64));
            let mut found = [0; 4];
            for tile in (0..run.rows / HEIGHT).rev() {
                let changed = self.inside[tile].lanes()[lane];
                let cells =
                    [changed, changed & left, changed & right, self.alive[tile].lanes()[lane]];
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
