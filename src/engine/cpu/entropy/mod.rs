//! Entropy of Life on bit masks: a tile lists the groups in it, each with a mask of its cells, so
//! a generation costs the pieces of groups and not their cells.

mod count;
mod half;
mod lists;
mod mask;
mod step;
mod table;
mod tile;
mod transfer;
mod window;

use std::cell::{OnceCell, RefCell, RefMut};
use std::collections::HashSet;
use std::time::{Duration, Instant};

use count::{Count, Window};
use step::{BATCH, EntropyBoard};
use table::{Id, Numbering};
use tile::EntropyGrid;
use window::Collector;

use super::Threads;
use crate::engine::{Engine, Groups, Tally, Unit, debug_assert_alike};
use crate::error::{Error, Result};
use crate::gpu::Later;
use crate::rule::Entropy;
use crate::space::{Arena, Cells, Region, Source, groups, memory};

/// Tiles take 2. The rest is room for the groups of a soup while it floods.
const BYTES_A_CELL: u64 = 24;

/// The batches that are counted between looks at the time.
const STRETCH: usize = 64;

/// The count for the next generation. It leaves the board as it is, so it can stop anywhere.
struct Counting {
    counts: Vec<Count>,
    /// How many of the first batches are known to be up to date.
    done: usize,
}

impl Counting {
    /// Counts a stretch of batches, and says whether all are counted.
    fn proceed(&mut self, board: &EntropyBoard, sleep: bool) -> Result<bool> {
        let end = self.counts.len().min(self.done + STRETCH);
        board.count(&mut self.counts, self.done..end, sleep)?;
        self.done = end;
        Ok(end == self.counts.len())
    }
}

struct State {
    board: EntropyBoard,
    /// Whether a write has left the groups' summaries behind. Many writes then cost one recount.
    is_edited: bool,
    counting: Counting,
}

pub struct EntropyEngine {
    arena: Arena,
    generation: u64,
    sleep: bool,
    /// Whether the last generation changed nothing, so that only cooling can change the next.
    is_still: bool,
    state: RefCell<State>,
    numbering: OnceCell<Numbering>,
}

impl EntropyEngine {
    pub fn new(threads: Threads, sleep: bool, arena: Arena) -> Result<Self> {
        let (size, grid) = (arena.size, EntropyGrid::new(&arena));
        if size.area() > u32::MAX.into() {
            return Err(Error::Usage(format!(
                "a {size} board has {} cells, but Entropy can number {}; use a smaller board",
                size.area(),
                u32::MAX
            )));
        }
        let needed = BYTES_A_CELL * (grid.tiles() * tile::SIDE.pow(2)) as u64;
        // The tiles' own allocations cannot fail gently, so ask for as much beforehand.
        memory::check(needed, || format!("a {size} board"))?;
        let state = State {
            board: EntropyBoard::new(threads, Entropy::of(&arena.rule), grid),
            is_edited: false,
            counting: Counting { counts: vec![Count::NONE; grid.tiles().div_ceil(BATCH)], done: 0 },
        };
        let mut engine = Self {
            arena: arena.clone(),
            generation: 0,
            sleep,
            is_still: false,
            state: state.into(),
            numbering: OnceCell::new(),
        };
        engine.set_arena(arena);
        Ok(engine)
    }

    /// The state, with summaries that are up to date.
    fn state(&self) -> RefMut<'_, State> {
        let mut state = self.state.borrow_mut();
        if std::mem::take(&mut state.is_edited) {
            state.board.summarise();
        }
        state
    }

    fn numbering(&self) -> &Numbering {
        self.numbering.get_or_init(|| self.state().board.table.numbering())
    }

    /// Does a part of the next generation: at least a stretch of its count.
    fn proceed(&mut self) -> Result<()> {
        let State { board, counting, .. } = self.state.get_mut();
        let cools = board.rule.cools(self.generation + 1);
        if cools || !self.is_still {
            if !counting.proceed(board, self.sleep)? {
                return Ok(());
            }
            counting.done = 0;
            let changes = board.step(&counting.counts, cools)?;
            self.is_still = self.sleep && !changes.lives && !changes.groups;
            if changes.groups {
                self.numbering.take();
            }
        }
        self.generation += 1;
        Ok(())
    }
}

impl Source for EntropyEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        let numbering = self.numbering();
        self.state().board.read(region, numbering)
    }
}

impl Engine for EntropyEngine {
    fn arena(&self) -> &Arena {
        &self.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        let State { board, counting, .. } = self.state.get_mut();
        board.rule = Entropy::of(&arena.rule);
        board.grid = EntropyGrid::new(&arena);
        board.grid.fence(&arena, &mut board.tiles);
        board.clock += 1;
        board.tiles.iter_mut().for_each(|tile| tile.changed = board.clock);
        self.arena = arena;
        self.is_still = false;
        counting.done = 0;
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        let region = Region { x, y, size: cells.size() };
        let known = if groups::any(cells) { &self.numbering().ids[..] } else { &[] };
        let regroups = self.state.borrow_mut().board.write(region, cells, known);
        let state = self.state.get_mut();
        self.is_still = false;
        state.counting.done = 0;
        if regroups {
            state.is_edited = true;
            self.numbering.take();
        }
        Ok(())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, first) = (Instant::now(), self.generation);
        let threads = self.state().board.threads.clone();
        let mut run = move || {
            while self.generation - first < limit {
                self.proceed()?;
                if start.elapsed() >= budget {
                    break;
                }
            }
            Ok(self.generation - first)
        };
        // Inside the pool, a pass starts without waking this thread in between.
        match threads {
            Some(threads) => threads.run(run)?,
            None => run(),
        }
    }

    fn population(&self) -> Result<u64> {
        Ok(self.state.borrow().board.tiles.iter().map(|tile| u64::from(tile.alive.count())).sum())
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        let numbering = self.numbering();
        self.state().board.sample(blocks, level, numbering)
    }

    fn groups(&self) -> Option<&dyn Groups> {
        Some(self)
    }
}

impl Groups for EntropyEngine {
    fn tally(&self) -> Result<Later<Tally>> {
        let table = &self.state().board.table;
        let largest = table.used.iter().map(|&id| table.get(id).summary.cells).max();
        Ok(Later::known(Tally {
            groups: table.used.len() as u64,
            largest: largest.unwrap_or(0).into(),
        }))
    }

    fn unit(&self, x: u32, y: u32) -> Result<Unit> {
        let State { board, counting, .. } = &mut *self.state();
        let (tile, at) = board.grid.locate(x, y);
        let Some(group) = board.tiles[tile].group_at(at) else {
            let mut collector = Collector::new();
            let window = Window::new(&board.grid.block(tile), &board.tiles, &mut collector);
            // A position outside the dish is no unit that anything is counted for.
            let counts = window.neighbours(board.rule.lattice);
            let is_inside = board.tiles[tile].inside.holds(at);
            let [neighbours, live_neighbours] =
                counts.map(|counts| if is_inside { counts.get(at).into() } else { 0 });
            return Ok(Unit { cells: 1, neighbours, live_neighbours });
        };

        while !counting.proceed(board, self.sleep)? {}
        let cells = board.table.get(group).summary.cells.into();
        let mut unit = Unit { cells, neighbours: 0, live_neighbours: 0 };
        let mut others: HashSet<&Id> = HashSet::new();
        for count in &counting.counts {
            for rim in count.rims.items.iter().filter(|rim| rim.group == group) {
                unit.neighbours += u64::from(rim.positions);
                unit.live_neighbours += u64::from(rim.live);
            }
            let pairs = count.pairs.items.iter().filter(|pair| pair.contains(&group));
            others.extend(pairs.flatten().filter(|&&other| other != group));
        }
        for &other in others {
            unit.neighbours += 1;
            unit.live_neighbours += u64::from(board.table.get(other).alive);
        }
        Ok(unit)
    }
}
