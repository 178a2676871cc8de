//! Gives a running board other cells, another world or another engine. If that fails, it stays.

use super::Universe;
use super::hashed::{backend_for_board, backend_for_world};
use crate::engine::Backend;
use crate::error::Result;
use crate::space::{Arena, Board, Header, Offset, World};
use crate::universe::atlas::Atlas;
use crate::universe::idle::IdleCells;
use crate::universe::spacing;
use crate::universe::state::State;

impl Universe {
    /// Becomes `board`. If that needs a new engine and none can be had, the old board stays.
    pub fn restore(&mut self, board: &Board) -> Result<()> {
        let backend = backend_for_board(self.backend.clone(), board)?;
        let next = Self::resting(backend, board, self.horizon.clone());
        if next.backend.is_hash() {
            return self.give_way_to_hashed(next);
        }
        let occupied = next.occupied_if_endless()?;
        let best =
            spacing::layouts(&self.backend, next.world(), &occupied, next.generations_left(0))
                .next()
                .and_then(Result::ok);
        let takes =
            |layout| self.state.atlas().is_some_and(|old| old.takes(layout, next.world().topology));
        if best.as_ref().is_some_and(takes) {
            let old = self.become_next(next);
            return self.load(old.state.into_atlas(), board.pattern.clone(), &[], 0);
        }
        self.give_way_to(next)
    }

    /// Loads `next`, which is resting, and becomes it. If that fails, the old board stays.
    fn give_way_to(&mut self, mut next: Self) -> Result<()> {
        let is_on_device = |universe: &Self| universe.backend.device().is_some();
        if is_on_device(self) && is_on_device(&next) {
            let fallback = next.backend.fallback.take();
            let beside = next.lay_out(&[], 0);
            next.backend.fallback = fallback;
            // A device may have room for either board, and not for both.
            if beside.is_err_and(|error| error.is_refusal()) {
                self.rest();
            }
        }
        if next.state.is_resting()
            && let Err(error) = next.lay_out(&[], 0)
        {
            if is_on_device(self) && self.state.is_resting() {
                // At rest the board is whole too, and the next step tries again.
                let _ = self.lay_out(&[], 0);
            }
            return Err(error);
        }
        self.become_next(next);
        Ok(())
    }

    /// A warning that the user has yet to hear outlasts the board.
    pub(super) fn become_next(&mut self, next: Self) -> Self {
        let mut old = std::mem::replace(self, next);
        self.warning = old.warning.take().or(self.warning.take());
        old
    }

    /// Frees the engine, if the cells can be copied out of it.
    fn rest(&mut self) {
        let Ok(Some(pattern)) = self.state.pattern(u64::MAX) else { return };
        self.state = State::Resting(pattern);
        self.clearance = 0;
        self.reserved.clear();
        // A device frees memory when it is next polled. Any fault shows again in the next load.
        let _ = self.backend.check();
    }

    /// Becomes `board` in a new engine of `backend`. The old engine is given up first, and is not
    /// asked anything, so this serves after it has failed.
    pub fn restart(&mut self, backend: Backend, board: &Board) -> Result<()> {
        *self = Self::resting(backend_for_board(backend, board)?, board, self.horizon.clone());
        self.lay_out(&[], 0)
    }

    /// Moves the board to another engine. If that cannot hold it, the old one stays.
    pub fn switch_to(&mut self, backend: Backend) -> Result<()> {
        self.move_to(backend, self.world().clone(), Offset::ZERO)
    }

    /// Changes the rule or the topology, and moves the cells by `shift`. They become what the new
    /// world can [hold of them](World::adopt). If that fails, the old board stays.
    /// Says whether it was done in place, in which case no cell has changed.
    pub fn set_world(&mut self, world: World, shift: Offset) -> Result<bool> {
        world.check()?;
        if shift != Offset::ZERO || !world.keeps_cells_of(self.world()) {
            return self.move_to(self.backend.clone(), world, shift).map(|()| false);
        }
        if self.backend.is_hash() {
            return self.move_to(self.backend.clone(), world, shift).map(|()| true);
        }
        self.parked = None;
        if let Some(atlas) = self.state.atlas_mut() {
            let same = Arena { rule: world.stepping_rule(), ..atlas.arena().clone() };
            atlas.set_arena(world.stepping_arena().unwrap_or(same));
        }
        self.header.world = world;
        self.clearance = 0;
        Ok(true)
    }

    fn move_to(&mut self, backend: Backend, world: World, shift: Offset) -> Result<()> {
        let header = Header { world: world.clone(), ..self.header.clone() };
        if !world.topology.is_endless() {
            let backend = backend_for_world(backend.clone(), &world)?;
            let has_other_ways = backend.device().is_some() && self.backend.device().is_some()
                || backend.fallback.is_some();
            match self.move_directly(backend.clone(), header.clone(), shift) {
                Err(error) if error.is_refusal() && has_other_ways => {}
                moved => return moved,
            }
        }
        let pattern = world.adopt(&self.board()?.pattern.shifted(shift))?;
        let board = Board { header, pattern };
        let backend = backend_for_board(backend, &board)?;
        self.give_way_to(Self::resting(backend, &board, self.horizon.clone()))
    }

    /// A bounded board can go from engine to engine, with no copy in between.
    fn move_directly(&mut self, backend: Backend, header: Header, shift: Offset) -> Result<()> {
        let world = &header.world;
        let layout = spacing::layouts(&backend, world, &[], 0).next().expect("there is one")?;
        let mut atlas = Atlas::new(&backend, layout, world, self, shift)?;
        atlas.set_generation(header.clock());
        self.state = State::Loaded(Box::new(atlas));
        self.idle = IdleCells::default();
        self.backend = backend;
        self.header = header;
        self.clearance = 0;
        self.reserved.clear();
        Ok(())
    }
}
