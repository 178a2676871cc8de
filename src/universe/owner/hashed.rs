//! A board in the `hash` engine, and how `auto` moves it between that and an arena's engine.

use std::time::{Duration, Instant};

use super::Universe;
use crate::big::Big;
use crate::engine::hash::{self, HashLife};
use crate::engine::{Backend, BackendKind};
use crate::error::{Error, Result};
use crate::space::{Board, CellMap, Pattern, Rect, Tree, World, memory};
use crate::universe::referee::{Referee, Stint};
use crate::universe::state::State;

/// `backend`, or its alternative if it cannot step `world`.
pub fn backend_for_world(backend: Backend, world: &World) -> Result<Backend> {
    match hash::check(world) {
        Err(_) if backend.is_hash() && backend.alternative.is_some() => backend.swapped(),
        Err(refusal) if backend.is_hash() => Err(refusal),
        Ok(()) | Err(_) => Ok(backend),
    }
}

/// Whether the process's memory limit leaves room to try the `hash` engine on so much `area` of a
/// board, with so many generations `left`. A trial must never cost a run that would have finished.
fn has_room_for_a_trial(world: &World, area: u128, left: u64) -> bool {
    /// The bytes that a plane of 8 cells comes to in a tree, in the store and in the copies between.
    const BYTES: u128 = 32;
    /// A run that is shorter than this can do without, and so takes no risk.
    const LONG: u64 = 1 << 16;
    let to_spare: u128 = if left < LONG { 256 << 20 } else { 0 };
    let needed = to_spare + area / 8 * u128::from(world.rule.planes()) * BYTES;
    memory::has_headroom(needed.try_into().unwrap_or(u64::MAX))
}

/// `backend`, or its alternative if `board` is better started on that.
pub fn backend_for_board(backend: Backend, board: &Board) -> Result<Backend> {
    /// More dense cells than this are likelier a soup than a machine.
    const LARGE: u128 = 1 << 28;
    let Board { header, pattern } = board;
    if backend.alternative.is_none() || hash::refusal(&header.world).is_some() {
        return backend_for_world(backend, &header.world);
    }
    let suits_hash = if pattern.unshifted_tree().is_some() {
        true
    } else if backend.is_hash() {
        let area = pattern.occupied_area()?;
        area <= LARGE && has_room_for_a_trial(&header.world, area, u64::MAX)
    } else {
        false
    };
    if suits_hash == backend.is_hash() { Ok(backend) } else { backend.swapped() }
}

/// Refuses a run that no engine at hand could come to the end of.
pub fn check_length(backend: &Backend, world: &World, generations: &Big) -> Result<()> {
    let remedy = match hash::refusal(world) {
        _ if *generations <= u64::MAX => return Ok(()),
        None if backend.is_hash() || backend.alternative.is_some() => return Ok(()),
        None => "use --engine hash".into(),
        Some(what) => format!("it cannot step {what}"),
    };
    Err(Error::Usage(format!("only the hash engine steps more than 2⁶⁴ − 1 generations; {remedy}")))
}

impl Universe {
    /// As [`check_length`], from here.
    pub fn check_length(&self, generations: &Big) -> Result<()> {
        check_length(self.backend(), self.world(), generations)
    }

    /// Puts `tree` in the `hash` engine that is parked, or in a new one.
    pub(super) fn load_tree(&mut self, tree: Tree) -> Result<()> {
        let engine = match self.parked.take() {
            Some(mut engine) => {
                engine.set_tree(tree);
                engine
            }
            None => {
                let BackendKind::Hash(options) = self.backend.kind else {
                    unreachable!("only the hash engine holds a tree")
                };
                Box::new(HashLife::new(options, &self.world().rule, tree)?)
            }
        };
        self.state = State::Hashed(engine);
        self.reserved.clear();
        Ok(())
    }

    /// Becomes `next`, which is resting and is for the `hash` engine. What that has learnt of the
    /// same rule still holds, which makes going back cheap.
    pub(super) fn give_way_to_hashed(&mut self, mut next: Self) -> Result<()> {
        let tree = Tree::of(next.state.cells()?)?;
        if next.world() == self.world() && self.backend.is_hash() {
            self.park(tree.clone().into());
            next.parked = self.parked.take();
        }
        next.load_tree(tree)?;
        self.become_next(next);
        Ok(())
    }

    /// Leaves the board at rest as `pattern`, and keeps a `hash` engine aside.
    fn park(&mut self, pattern: Pattern) {
        if let State::Hashed(engine) = std::mem::replace(&mut self.state, State::Resting(pattern)) {
            self.parked = Some(engine);
        }
    }

    fn has_choice(&self) -> bool {
        self.backend.alternative.is_some()
            && !self.referee.is_settled()
            && hash::refusal(self.world()).is_none()
    }

    /// After the engine has failed: moves the board to the alternative for good, if that takes it.
    pub(super) fn give_up_engine(&mut self) -> bool {
        if !self.has_choice() {
            return false;
        }
        self.referee.settle();
        let has_moved = self.change_engine().is_ok();
        self.parked = None;
        has_moved
    }

    /// Frees a parked `hash` engine, if that may make room under a memory limit. Says whether it did.
    fn drop_parked_under_a_limit(&mut self) -> bool {
        self.parked.take_if(|_| memory::headroom().is_some()).is_some()
    }

    /// Moves the board to the backend's alternative. If that fails, it stays where it was.
    fn change_engine(&mut self) -> Result<()> {
        let tree = Tree::of(self.state.cells()?)?;
        if self.backend.is_hash() {
            tree.check_flat(Rect::EVERYWHERE)?;
        }
        let other = self.backend.clone().swapped()?;
        tracing::debug!(to = other.name(), generation = %self.header.generation, "changing engines");
        let old = std::mem::replace(&mut self.backend, other);
        self.park(tree.clone().into());
        if self.backend.is_hash() {
            return self.load_tree(tree);
        }
        let mut loaded = self.load_atlas(None, tree.clone().into(), &[], 1);
        if loaded.is_err() && self.drop_parked_under_a_limit() {
            loaded = self.load_atlas(None, tree.clone().into(), &[], 1);
        }
        if loaded.is_err() {
            self.backend = old;
            self.load_tree(tree)?;
        }
        loaded
    }

    /// As [`advance_engine`](Self::advance_engine), and then changes engines if that is due.
    pub(super) fn advance_in_turns(&mut self, end: &Big, budget: Duration) -> Result<()> {
        if !self.has_choice() {
            return self.advance_engine(end, budget);
        }
        let (started, start, was_hashed) =
            (Instant::now(), self.generation(), self.backend.is_hash());
        match self.advance_engine(end, budget.min(self.referee.slice())) {
            Err(Error::Stuck { .. }) if self.drop_parked_under_a_limit() => return Ok(()),
            Err(Error::Stuck { .. }) if self.give_up_engine() => return Ok(()),
            outcome => outcome?,
        }
        if !self.has_choice() || was_hashed != self.backend.is_hash() {
            return Ok(());
        }
        let mut stint = Stint {
            time: started.elapsed(),
            done: (self.generation() - start).to_f64(),
            under_way: 0.0,
            left: (end - self.generation()).to_f64(),
            cost: self.world().rule.cost(),
        };
        let state = &self.state;
        let area = || Ok(state.cells()?.occupied_area()? as f64);
        let is_due = match state {
            State::Hashed(engine) => {
                stint.time += engine.take_copying_time();
                stint.under_way = engine.under_way().to_f64();
                self.referee.after_hash(stint, area)?
            }
            State::Loaded(_) | State::Resting(_) => self.referee.after_arena(stint, area)?,
        };
        if !is_due {
            self.parked.take_if(|_| !self.referee.is_on_trial());
            return Ok(());
        }
        let left = self.generations_left(1);
        if !was_hashed && !has_room_for_a_trial(self.world(), self.occupied_area()?, left) {
            self.parked = None;
            self.referee = Referee::after_refusal(&self.referee);
            return Ok(());
        }
        match self.change_engine() {
            Err(error @ Error::Device(_)) if !was_hashed => return Err(error),
            Err(error) => {
                tracing::debug!(%error, "the other engine does not take the board");
                self.referee = Referee::after_refusal(&self.referee);
            }
            Ok(()) => {}
        }
        Ok(())
    }
}
