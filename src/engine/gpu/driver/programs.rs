//! Compiles the programs of passes when they are first needed, and keeps them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::fit::fitted;
use super::layout::Layout;
use super::program::{Compiled, Program, Recipe};
use super::shape::Shape;
use super::store::BoardTextures;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::rule::kernel::Turns;
use crate::space::Arena;

/// Held while a kernel compiles in the background: one at a time leaves cores for the board.
static BACKGROUND: Mutex<()> = Mutex::new(());

/// Waits for the background compiler. A process that exits under it can crash in the driver.
pub fn finish_compiling() {
    drop(BACKGROUND.lock());
}

/// Mesa's software driver compiles on the queue, which would hold up the board or the frames.
/// Running the program on a device of its own leaves the result in the driver's disk cache.
struct Rehearsal {
    arena: Arena,
    layout: Layout,
    shape: Shape,
}

impl Rehearsal {
    fn new(store: &BoardTextures, shape: Shape) -> Self {
        let layout = store.layout.miniature();
        Self { arena: Arena { size: layout.size, ..store.arena.clone() }, layout, shape }
    }

    fn run(self, gpu: &Gpu, recipe: &Recipe) -> Result<()> {
        let store = BoardTextures::new(Gpu::open(&gpu.adapter)?, self.arena, self.layout)?;
        Program::new(recipe.compile(&store.gpu)?, &store, self.shape)?.warm_up(&store)
    }
}

/// Where a background compilation leaves its result, or `None` if it failed.
type Slot = Arc<OnceLock<Option<Compiled>>>;

/// A program, and its place among those of its rule.
pub type Numbered = (usize, Arc<Program>);

/// The programs for one rule and kind of edges. A pass is named by its turns.
pub struct Programs {
    pub turns: Turns,
    /// The shape that Life would have, and the same as it suits the rule.
    pub shape_for_life: Shape,
    pub shape: Shape,
    ready: HashMap<Vec<usize>, Numbered>,
    compiling: Option<(Vec<usize>, Slot)>,
}

impl Programs {
    pub fn new(rule: &Rule, shape_for_life: Shape) -> Self {
        let turns = Turns::of(rule);
        let shape = fitted(shape_for_life, &turns.distinct, rule.planes());
        Self { turns, shape_for_life, shape, ready: HashMap::new(), compiling: None }
    }

    pub fn recipe(&self, arena: &Arena, pass: &[usize]) -> Recipe {
        let turns = pass.iter().map(|&turn| self.turns.distinct[turn].clone());
        Recipe::new(arena, self.shape, turns.collect())
    }

    fn keep(
        &mut self,
        store: &BoardTextures,
        pass: &[usize],
        compiled: Compiled,
    ) -> Result<Numbered> {
        let program = (self.ready.len(), Arc::new(Program::new(compiled, store, self.shape)?));
        Ok(self.ready.entry(pass.to_vec()).or_insert(program).clone())
    }

    /// The program for `pass`, compiled now if need be.
    pub fn get(&mut self, store: &BoardTextures, pass: &[usize]) -> Result<Numbered> {
        if let Some(program) = self.ready.get(pass) {
            return Ok(program.clone());
        }
        let recipe = self.recipe(&store.arena, pass);
        if store.gpu.is_software() && store.gpu.is_for_window {
            Rehearsal::new(store, self.shape).run(&store.gpu, &recipe)?;
        }
        self.keep(store, pass, recipe.compile(&store.gpu)?)
    }

    /// The program for `pass` if it is ready. Otherwise it compiles in the background, and this
    /// gives the program for the pass's first generation, which compiles in a moment.
    pub fn get_or_stand_in(&mut self, store: &BoardTextures, pass: &[usize]) -> Result<Numbered> {
        if let Some((done, slot)) = self.compiling.take_if(|(_, slot)| slot.get().is_some()) {
            match slot.get().cloned().flatten() {
                Some(compiled) => self.keep(store, &done, compiled)?,
                // Trying again here brings the error to the caller.
                None => self.get(store, &done)?,
            };
        }
        if pass.len() == 1 || self.ready.contains_key(pass) {
            return self.get(store, pass);
        }
        if self.compiling.is_none() {
            let (recipe, gpu) = (self.recipe(&store.arena, pass), store.gpu.clone());
            let rehearsal = gpu.is_software().then(|| Rehearsal::new(store, self.shape));
            let slot = Slot::default();
            let wanted = Arc::downgrade(&slot);
            std::thread::spawn(move || {
                let _turn = BACKGROUND.lock();
                if let Some(slot) = wanted.upgrade() {
                    let rehearsed = rehearsal.map_or(Ok(()), |it| it.run(&gpu, &recipe));
                    slot.get_or_init(|| rehearsed.and_then(|()| recipe.compile(&gpu)).ok());
                }
                drop(gpu);
            });
            self.compiling = Some((pass.to_vec(), slot));
        }
        self.get(store, &pass[..1])
    }
}
