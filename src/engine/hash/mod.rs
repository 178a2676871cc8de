//! The `hash` engine: HashLife on the endless plane. `docs/internals/hash.md` has the design.

mod collect;
mod crew;
mod leaf;
mod marks;
mod mirror;
mod pages;
mod store;
mod stride;
mod table;
#[cfg(test)]
mod tests;
mod upkeep;
mod walker;

use std::cell::{Cell, OnceCell, RefCell};
use std::time::{Duration, Instant};

use collect::Kept;
use crew::{Crew, Outcome};
use leaf::LeafRule;
use mirror::Mirror;
use store::{EMPTY, NodeStore};
use stride::Stride;
use upkeep::{Pending, Upkeep};
use walker::Root;

use super::cpu::vector::Path;
use crate::big::Big;
use crate::error::{Error, Result};
use crate::rule::{CellKind, Lattice, Moves, Rule};
use crate::space::{Topology, Tree, World, memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub threads: usize,
    /// The most bytes for nodes and results. `None` is a quarter of what is free.
    pub memory: Option<u64>,
}

/// Why the engine cannot step `world`, to follow "the hash engine cannot step".
pub fn refusal(world: &World) -> Option<String> {
    let (named, rule) = (&world.rule, world.stepping_rule());
    let what = match rule {
        Rule::Sandpile(_) | Rule::Entropy(_) => format!("the {} family", rule.family()),
        _ if rule.has_chance() => format!("a rule with chance, as {named} is"),
        Rule::Program(_) if rule.period() > 1 || rule.moves() != Moves::Any => {
            format!("a rule that goes by parity, as {named} does")
        }
        _ if named.period() > 1 => format!("a schedule of rules, as {named} is"),
        _ if rule.fills_empty_space() || rule.period() > 1 => {
            format!("a rule with B0, as {named} is")
        }
        _ if rule.reach() > 1 || rule.lattice() == Lattice::Triangle => {
            format!("a range above 1 or triangles, as {named} has")
        }
        Rule::Life(_) | Rule::Table(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Program(_) => {
            match world.topology {
                Topology::Plane => return None,
                bounds => format!("a board with edges ({bounds}, {})", bounds.edges()),
            }
        }
    };
    Some(what)
}

/// Refuses by name what the engine cannot step.
pub fn check(world: &World) -> Result<()> {
    let Some(what) = refusal(world) else { return Ok(()) };
    let on_plane = refusal(&World::plane(world.rule.clone())).is_none();
    let advice = if on_plane { "--edges plane or another engine" } else { "another engine" };
    Err(Error::Usage(format!("the hash engine cannot step {what}; use {advice}")))
}

/// A board, and all that has been learnt of its rule. The board is in the store, or at rest as a
/// tree, or both; each is made from the other when it is needed.
pub struct HashLife {
    rule: LeafRule,
    kind: CellKind,
    budget: u64,
    /// It is away while its upkeep is pending, and is made when it is first needed.
    store: Option<NodeStore>,
    pending: Option<Pending>,
    root: Option<Root>,
    tree: OnceCell<Tree>,
    mirror: RefCell<Mirror>,
    crew: Crew,
    stride: Stride,
    /// The exponent of the step under way.
    step: Option<u32>,
    copying: Cell<Duration>,
}

impl HashLife {
    pub fn new(options: Options, rule: &Rule, tree: Tree) -> Result<Self> {
        Self::on_path(options, rule, tree, Path::fastest())
    }

    fn on_path(options: Options, rule: &Rule, tree: Tree, path: Path) -> Result<Self> {
        /// What is taken to be free where the system does not say.
        const USUAL: u64 = 4 << 30;
        let world = World::plane(rule.clone());
        check(&world)?;
        let leaves = LeafRule::new(&world.stepping_rule(), path);
        Ok(Self {
            kind: rule.kind(),
            budget: options.memory.unwrap_or_else(|| memory::available().unwrap_or(USUAL) / 4),
            store: None,
            pending: None,
            root: None,
            tree: tree.into(),
            mirror: RefCell::default(),
            crew: Crew::new(&leaves, options.threads),
            stride: Stride::default(),
            step: None,
            copying: Cell::default(),
            rule: leaves,
        })
    }

    /// The board as it stands.
    pub fn tree(&self) -> Result<&Tree> {
        if let Some(tree) = self.tree.get() {
            return Ok(tree);
        }
        let started = Instant::now();
        let (store, root) = self.store.as_ref().zip(self.root).expect("the board is somewhere");
        let node = self.mirror.borrow_mut().node(root.id, store, &self.rule)?;
        self.copying.set(self.copying.get() + started.elapsed());
        Ok(self.tree.get_or_init(|| Tree::new(self.kind, node, root.level)))
    }

    /// Becomes another board of the same rule, and keeps what it has learnt.
    pub fn set_tree(&mut self, tree: Tree) {
        self.tree = tree.into();
        self.root = None;
        self.stride = Stride::starting_at(self.crew.work());
        self.step = None;
    }

    /// The time that making [trees](Self::tree) has taken since the last call.
    pub fn take_copying_time(&self) -> Duration {
        self.copying.take()
    }

    /// The generations of the step that has been begun and not finished.
    pub fn under_way(&self) -> Big {
        self.step.map_or(Big::ZERO, Big::power_of_two)
    }

    /// Works towards generation `end` for about `budget`, and keeps `generation` up with the board.
    /// A step that is not finished goes on in the next call with the same `end`. After an error
    /// the board is whole.
    pub fn advance(&mut self, generation: &mut Big, end: &Big, budget: Duration) -> Result<()> {
        let deadline = Instant::now().checked_add(budget);
        while *generation < *end && self.wait_for_upkeep(deadline)? {
            let root = self.loaded_root()?;
            let exponent = self.stride.next(&(end - &*generation));
            self.step = Some(exponent);
            let store = self.store.as_ref().expect("the board has been loaded");
            match self.crew.step(store, &self.rule, root, exponent, deadline)? {
                Outcome::Done(next) => {
                    self.root = Some(next);
                    self.tree.take();
                    self.step = None;
                    self.stride.finish(exponent, self.crew.work());
                    *generation += Big::power_of_two(exponent);
                }
                Outcome::OutOfTime => break,
                Outcome::OutOfRoom => self.start_upkeep()?,
            }
            if deadline.is_some_and(|deadline: Instant| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(())
    }

    fn loaded_root(&mut self) -> Result<Root> {
        if let Some(root) = self.root {
            return Ok(root);
        }
        let tree = self.tree()?.clone();
        let mut id = self.load(&tree)?;
        if id.is_none() {
            // With nothing else in it, and its tables in proportion, a store may yet hold the board.
            let distinct = tree.distinct();
            self.forget();
            let mut store = self.new_store()?;
            let needed = store.make_room_for(distinct.branches, distinct.leaves);
            self.store = Some(store);
            id = Some(self.load(&tree)?.ok_or_else(|| self.too_small(needed))?);
        }
        let root = Root { id: id.unwrap_or(EMPTY), level: tree.level() };
        Ok(*self.root.insert(root))
    }

    fn new_store(&self) -> Result<NodeStore> {
        NodeStore::new(self.rule.words(), self.budget).map_err(|_| self.too_small(0))
    }

    fn load(&mut self, tree: &Tree) -> Result<Option<store::Id>> {
        let store = match self.store.take() {
            Some(store) => store,
            None => self.new_store()?,
        };
        let store = self.store.insert(store);
        self.mirror.get_mut().id(tree.root(), store, &self.rule, self.crew.runs())
    }

    /// Frees the store. The board must be at rest.
    fn forget(&mut self) {
        self.store = None;
        self.root = None;
        self.mirror.take();
        self.crew.clear();
    }

    /// The error for a board that takes `bytes` by itself.
    fn too_small(&self, bytes: u64) -> Error {
        let available = self.store.as_ref().map_or(self.budget, |store: &NodeStore| store.budget);
        Error::Budget { needed: (2 * bytes).max(available + available / 2), available }
    }

    fn start_upkeep(&mut self) -> Result<()> {
        let is_slow = self.store.as_ref().is_some_and(upkeep::is_slow);
        if is_slow {
            // The board must stay in reach.
            self.tree()?;
        }
        let (store, root) = self.store.take().zip(self.root).expect("the board has been stepped");
        let upkeep =
            Upkeep { store, board: root.id, unfinished: self.crew.unfinished(), kept: None };
        if !is_slow {
            return self.end_upkeep(upkeep.run());
        }
        self.pending = Some(upkeep.start().inspect_err(|_| self.forget())?);
        Ok(())
    }

    /// Says whether the store is at hand by the `deadline`.
    fn wait_for_upkeep(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let Some(pending) = &self.pending else { return Ok(true) };
        let Some(upkeep) = pending.wait(deadline) else { return Ok(false) };
        self.pending = None;
        self.end_upkeep(upkeep).map(|()| true)
    }

    fn end_upkeep(&mut self, Upkeep { store, board, kept, .. }: Upkeep) -> Result<()> {
        let budget = store.budget;
        self.store = Some(store);
        let Some(kept) = kept else { return Ok(()) };
        self.mirror.take();
        self.crew.clear();
        // The board may have been replaced meanwhile.
        let (Some(root), Some(exponent)) = (&mut self.root, self.step) else { return Ok(()) };
        root.id = board;
        let work = self.crew.work();
        match (kept, exponent) {
            (Kept::TooMuch(bytes), _) => return Err(self.too_small(bytes)),
            (Kept::Board, 0) => return Err(self.too_small(budget / 2)),
            (Kept::Step, 0) if self.stride.is_stalled(work) => {
                return Err(self.too_small(budget / 2));
            }
            (Kept::Step, 0) => {}
            (Kept::Step, _) if !self.stride.is_thrashing(work) => {}
            (Kept::Step | Kept::Board, _) => self.stride.shorten(exponent, work),
        }
        Ok(())
    }
}
