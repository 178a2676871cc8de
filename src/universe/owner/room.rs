//! Loading a board into an engine, with room for what is to come.

use std::time::Instant;

use super::Universe;
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::space::{Pattern, Rect, Tree, World};
use crate::universe::atlas::{Atlas, room_around};
use crate::universe::spacing;
use crate::universe::state::State;

impl Universe {
    /// How many generations to make room for, which is at least `least`.
    pub fn generations_left(&self, least: u64) -> u64 {
        let left = self.horizon.as_ref().map(|end: &Big| end.saturating_sub(self.generation()));
        let left = left.map_or(u64::MAX, |left: Big| left.saturating_u64());
        if self.world().overflows() { 0 } else { left.max(least) }
    }

    pub(super) fn occupied_if_endless(&self) -> Result<Vec<Rect>> {
        if self.world().topology.is_endless() {
            return self.state.cells()?.occupied(Rect::EVERYWHERE);
        }
        Ok(Vec::new())
    }

    /// Leaves a clearance of at least one generation.
    pub(super) fn make_room(&mut self) -> Result<()> {
        if let State::Hashed(_) = self.state {
            return Ok(());
        }
        let World { rule, topology, .. } = self.world();
        if let Some(atlas) = self.state.atlas() {
            let reach = u64::from(rule.reach());
            let room = if topology.is_endless() { atlas.room(*topology)? } else { u64::MAX };
            // With less, looking at the room again and again would cost more than making new.
            let enough = (u64::from(atlas.margin()) / reach / 4).clamp(1, self.generations_left(1));
            if room / reach >= enough {
                self.clearance = room / reach;
                return Ok(());
            }
        }
        self.lay_out(&[], 1)?;
        if self.clearance == 0 && !self.backend.is_hash() {
            let cause = "the pattern has come 10¹⁸ cells from the origin, which is the limit of \
                         all engines but hash"
                .into();
            return Err(Error::Stuck { generation: self.generation(), cause });
        }
        Ok(())
    }

    /// Loads the cells afresh, with a place for `wanted` and room for at `least` so many generations.
    pub(super) fn lay_out(&mut self, wanted: &[Rect], least: u64) -> Result<()> {
        let pattern = self.state.pattern(u64::MAX)?.expect("there is no limit");
        let old = std::mem::replace(&mut self.state, State::Resting(pattern.clone())).into_atlas();
        self.load(old, pattern, wanted, least)
    }

    /// Loads `pattern`, which is resting, in the `old` engine or a new one. Under `auto`, what no
    /// arena can hold goes to the `hash` engine.
    pub(super) fn load(
        &mut self,
        old: Option<Atlas>,
        pattern: Pattern,
        wanted: &[Rect],
        least: u64,
    ) -> Result<()> {
        if self.backend.is_hash() {
            return self.load_tree(Tree::of(&pattern)?);
        }
        let loaded = self.load_atlas(old, pattern, wanted, least);
        if loaded.is_err() && self.backend.check().is_ok() && self.give_up_engine() {
            return Ok(());
        }
        loaded
    }

    /// The same in an arena, of this backend or else of the first of its successors that takes it.
    pub(super) fn load_atlas(
        &mut self,
        old: Option<Atlas>,
        pattern: Pattern,
        wanted: &[Rect],
        least: u64,
    ) -> Result<()> {
        self.clearance = 0;
        self.reserved.clear();
        let started = Instant::now();
        let (world, generations) = (self.world().clone(), self.generations_left(least));
        world.check()?;
        let pattern = self.idle.take_from(&world, pattern)?;
        self.state = State::Resting(pattern.clone());
        let mut occupied = self.occupied_if_endless()?;
        occupied.extend(wanted);
        let mut load = |backend: &Backend, old: Option<Atlas>| {
            spacing::load(backend, old, &world, (&pattern, &mut self.idle), &occupied, generations)
        };
        let mut atlas = match load(&self.backend, old) {
            Ok(atlas) => atlas,
            Err(refusal) => {
                let Some(mut successor) = self.backend.successor() else { return Err(refusal) };
                let atlas = loop {
                    match load(&successor, None) {
                        Ok(atlas) => break atlas,
                        Err(error) => successor = successor.successor().ok_or(error)?,
                    }
                };
                let failed = std::mem::replace(&mut self.backend, successor);
                self.warn_of_fallback(&failed, &self.generation(), &refusal);
                atlas
            }
        };
        atlas.set_generation(self.header.clock());
        self.clearance = if world.topology.is_endless() {
            let to_limit = |cells: Rect| room_around(cells, Rect::EVERYWHERE, world.topology);
            let room = Rect::hull(occupied).map_or(u64::MAX, to_limit).min(atlas.margin().into());
            room / u64::from(world.rule.reach())
        } else {
            u64::MAX
        };
        self.reserved.extend(wanted);
        self.referee.note_loading(started.elapsed());
        self.state = State::Loaded(Box::new(atlas));
        Ok(())
    }
}
