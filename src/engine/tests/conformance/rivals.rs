//! The reference and some other engines, to which everything is done alike.

use std::fmt::Debug;
use std::time::Duration;

use super::patches::{some_cells, some_region};
use crate::engine::{Backend, Engine};
use crate::space::{Arena, Cells, Region};

/// An engine of any type, so that its own tests can still look inside it.
pub trait Rival {
    fn engine(&self) -> &dyn Engine;
    fn engine_mut(&mut self) -> &mut dyn Engine;
}

impl<E: Engine> Rival for E {
    fn engine(&self) -> &dyn Engine {
        self
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        self
    }
}

impl Rival for Box<dyn Engine> {
    fn engine(&self) -> &dyn Engine {
        self.as_ref()
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        self.as_mut()
    }
}

pub fn board(engine: &dyn Engine) -> Cells {
    engine.read(engine.arena().size.region()).unwrap()
}

/// With no limit on time, one call must make all the generations.
pub fn step(engine: &mut dyn Engine, generations: u64) {
    assert_eq!(engine.advance(generations, Duration::MAX).unwrap(), generations);
}

pub struct Rivals<E = Box<dyn Engine>> {
    pub reference: Box<dyn Engine>,
    /// A failure names an engine by its place here.
    pub engines: Vec<E>,
    pub rng: fastrand::Rng,
}

impl Rivals {
    pub fn on(backends: &[Backend], arena: &Arena, seed: u64) -> Self {
        Self::new(backends.iter().map(|backend| backend.engine(arena.clone()).unwrap()), seed)
    }
}

impl<E: Rival> Rivals<E> {
    /// `engines` are new, and have one arena.
    pub fn new(engines: impl IntoIterator<Item = E>, seed: u64) -> Self {
        let engines: Vec<E> = engines.into_iter().collect();
        let reference = Backend::reference().engine(engines[0].engine().arena().clone()).unwrap();
        Self { reference, engines, rng: fastrand::Rng::with_seed(seed) }
    }

    pub fn arena(&self) -> &Arena {
        self.reference.arena()
    }

    pub fn each(&mut self, act: impl Fn(&mut dyn Engine)) {
        act(self.reference.as_mut());
        self.engines.iter_mut().for_each(|rival| act(rival.engine_mut()));
    }

    #[track_caller]
    pub fn agree_on<T: PartialEq + Debug>(&self, what: &str, ask: impl Fn(&dyn Engine) -> T) {
        let (expected, generation) = (ask(self.reference.as_ref()), self.reference.generation());
        for (place, rival) in self.engines.iter().enumerate() {
            let found = ask(rival.engine());
            assert_eq!(found, expected, "{what}, on engine {place} at generation {generation}");
        }
    }

    #[track_caller]
    pub fn agree_on_cells(&self) {
        self.agree_on("the generation", |engine| engine.generation());
        self.agree_on("the board", board);
    }

    /// Writes as much of `cells` as fits on the board and in the dish.
    pub fn write(&mut self, x: u32, y: u32, cells: &Cells) {
        let part = Region { x, y, size: cells.size() }.intersection(self.arena().size.region());
        let mut cells = cells.crop(part.unwrap().size.region()).unwrap();
        self.arena().clip(&mut cells, x, y);
        self.each(|engine| engine.write(x, y, &cells).unwrap());
    }

    /// Writes random cells at `region`.
    pub fn paint_in(&mut self, region: Region) {
        let (arena, board) = (self.reference.arena(), board(self.reference.as_ref()));
        let cells = some_cells(&mut self.rng, arena, &board, region.size);
        self.write(region.x, region.y, &cells);
    }

    /// Writes random cells in a region of at most `most` a side, which it returns.
    pub fn paint(&mut self, most: u32) -> Region {
        let region = some_region(&mut self.rng, self.reference.arena().size, most);
        self.paint_in(region);
        region
    }

    /// Changes the rule or the edges, once the cells outside a new dish are dead.
    pub fn set_arena(&mut self, arena: Arena) {
        let before = board(self.reference.as_ref());
        let mut clipped = before.clone();
        arena.clip(&mut clipped, 0, 0);
        if clipped != before {
            self.write(0, 0, &clipped);
        }
        self.each(|engine| engine.set_arena(arena.clone()));
    }

    pub fn step(&mut self, generations: u64) {
        self.each(|engine| step(engine, generations));
    }

    /// Steps in the smallest slices of time, so that every pass is resumed wherever it can be.
    pub fn step_in_slices(&mut self, generations: u64) {
        self.agree_on("the generation", |engine| engine.generation());
        let end = self.reference.generation() + generations;
        self.each(|engine| {
            while engine.generation() < end {
                let (before, left) = (engine.generation(), end - engine.generation());
                let done = engine.advance(left, Duration::ZERO).unwrap();
                assert!(done <= left && engine.generation() == before + done);
            }
        });
    }

    /// Gives each engine some `slices` of time towards `limit` generations. That may leave a pass
    /// half done, of which nothing must show. Those that are behind then catch up.
    pub fn interrupt(&mut self, limit: u64, slices: u32) {
        self.agree_on("the generation", |engine| engine.generation());
        let end = self.reference.generation() + limit;
        for engine in self.engines.iter_mut().map(E::engine_mut) {
            for _ in 0..slices {
                engine.advance(end - engine.generation(), Duration::ZERO).unwrap();
            }
        }
        let mut engines: Vec<&dyn Engine> = self.engines.iter().map(E::engine).collect();
        engines.sort_by_key(|engine| engine.generation());
        for engine in engines {
            let ahead = engine.generation() - self.reference.generation();
            step(self.reference.as_mut(), ahead);
            assert_eq!(board(engine), board(self.reference.as_ref()), "after an interruption");
        }
        let furthest = self.reference.generation();
        self.each(|engine| {
            let behind = furthest - engine.generation();
            if behind > 0 {
                step(engine, behind);
            }
        });
    }
}
