//! Changes that users make to a board. An edit is a value, so history can make it again.

mod blend;
pub mod brush;
pub mod symmetry;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use blend::Blend;
use symmetry::{Motion, Symmetry};

use crate::engine::{Backend, Engine};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::scene::scene::{centring, transfer};
use crate::space::{Cells, Edges, Region, Size, Soup, Source, World, groups};
use crate::universe::torus;

#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub cells: Arc<Cells>,
    pub corner: [i64; 2],
    pub blend: Blend,
    /// Whether what reaches off the board comes round on the other side.
    pub wraps: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Stamp(Stamp),
    Clear(Region),
    Soup(Region, Soup, Symmetry),
    Move(Region, Motion),
    Rule(Rule),
    Edges(Edges),
    /// The cells keep their place about the centre.
    Resize(Size),
}

/// What it takes to revert an edit while the board has not been stepped.
#[derive(Debug)]
pub enum Before {
    /// To be written back, last first.
    Cells(Vec<(Region, Cells)>),
    World(World),
    /// Too much to keep: only replaying brings it back.
    Forgotten,
}

impl Before {
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Cells(pieces) => pieces.iter().map(|(_, cells)| cells.bytes()).sum(),
            Self::World(_) | Self::Forgotten => 0,
        }
    }

    pub fn restore(&self, engine: &mut dyn Engine) -> Result<()> {
        match self {
            Self::Cells(pieces) => {
                pieces.iter().rev().try_for_each(|(at, cells)| engine.write(at.x, at.y, cells))?
            }
            Self::World(world) => engine.set_world(world.clone()),
            Self::Forgotten => unreachable!("history replays what it has forgotten"),
        }
        Ok(())
    }
}

/// Rewrites regions of a board a band at a time, and keeps what was there while that is small.
struct Rewriter<'a> {
    engine: &'a mut dyn Engine,
    before: Before,
    room: u64,
}

impl Rewriter<'_> {
    fn rewrite(
        &mut self,
        region: Region,
        change: impl Fn(Region, &Cells) -> Result<Cells>,
    ) -> Result<()> {
        let world = self.engine.world().clone();
        for band in region.intersection(world.size.region()).iter().flat_map(|part| part.bands()) {
            let old = self.engine.read(band)?;
            let new = world.adopt(change(band, &old)?, band.x, band.y)?;
            if new == old {
                continue;
            }
            self.engine.write(band.x, band.y, &new)?;
            match (&mut self.before, self.room.checked_sub(old.bytes())) {
                // The numbers of groups change with the write, so they cannot be written back.
                (Before::Cells(pieces), Some(room)) if !groups::any(&old) => {
                    pieces.push((band, old));
                    self.room = room;
                }
                _ => self.before = Before::Forgotten,
            }
        }
        Ok(())
    }

    fn clear(&mut self, region: Region) -> Result<()> {
        self.rewrite(region, |band, _| Cells::new(band.size, 1))
    }

    fn stamp(&mut self, stamp: &Stamp) -> Result<()> {
        let world = self.engine.world().clone();
        let (board, size) = (world.size, stamp.cells.size());
        let targets: Vec<([i64; 2], Region)> = match stamp.wraps {
            true => torus::pieces(stamp.corner, size, board)
                .map(|(from, region)| {
                    (
                        [0, 1].map(|axis| i64::from(region.corner()[axis]) - i64::from(from[axis])),
                        region,
                    )
                })
                .collect(),
            false => size
                .region()
                .shifted_within(stamp.corner, board)
                .map(|region| (stamp.corner, region))
                .into_iter()
                .collect(),
        };
        for (corner, region) in targets {
            self.rewrite(region, |band, old| {
                let top = stamp.cells.placed(corner).read(band)?;
                stamp.blend.apply(&world, old, top, band)
            })?;
        }
        Ok(())
    }

    /// Returns where the cells are now, unless they lie across the seam of a torus.
    fn carry(&mut self, region: Region, motion: Motion) -> Result<Option<Region>> {
        let world = self.engine.world().clone();
        let region = region
            .intersection(world.size.region())
            .ok_or_else(|| Error::Usage("the selection is off the board".into()))?;
        let (cells, offset) = motion.apply(self.engine.read(region)?, world.rule.lattice())?;
        let corner = [i64::from(region.x) + offset[0], i64::from(region.y) + offset[1]];
        let wraps = world.edges == Edges::Wrap && world.size.holds(cells.size());
        let landed = if wraps {
            torus::pieces(corner, cells.size(), world.size)
                .map(|(_, piece)| piece)
                .find(|piece| piece.size == cells.size())
        } else {
            let landed = cells.size().region().shifted_within(corner, world.size);
            let kept = landed
                .map(|part| world.adopt(cells.placed(corner).read(part)?, part.x, part.y))
                .transpose()?;
            if kept.is_none_or(|kept| kept.population() < cells.population()) {
                return Err(Error::Usage(
                    "that would take cells off the board, so nothing was moved".into(),
                ));
            }
            landed
        };
        self.clear(region)?;
        self.stamp(&Stamp { cells: Arc::new(cells), corner, blend: Blend::Over, wraps })?;
        Ok(landed)
    }
}

/// The result of an edit.
pub struct Applied {
    pub before: Before,
    /// Where a move put the selection.
    pub moved_to: Option<Region>,
}

impl Edit {
    /// Whether it changes cells only, and not the world.
    pub fn is_drawing(&self) -> bool {
        !matches!(self, Self::Rule(_) | Self::Edges(_) | Self::Resize(_))
    }

    /// Makes the change, keeping at most `room` bytes to revert it with. A change of size or of
    /// planes replaces the engine, and leaves the old one as it was if that fails.
    pub fn apply(
        &self,
        engine: &mut Box<dyn Engine>,
        backend: &Backend,
        room: u64,
    ) -> Result<Applied> {
        let old = engine.world().clone();
        let mut board =
            Rewriter { engine: engine.as_mut(), before: Before::Cells(Vec::new()), room };
        let mut moved_to = None;
        let mut new = old.clone();
        match self {
            Self::Stamp(stamp) => board.stamp(stamp)?,
            Self::Clear(region) => board.clear(*region)?,
            Self::Move(region, motion) => moved_to = board.carry(*region, *motion)?,
            Self::Soup(region, soup, Symmetry::C1) => {
                board.rewrite(*region, |band, _| old.soup(*soup, band))?
            }
            Self::Soup(region, soup, symmetry) => {
                let cells = symmetry.soup(*soup, region.size, old.rule.lattice())?;
                board.rewrite(*region, |band, _| {
                    cells.placed(region.corner().map(i64::from)).read(band)
                })?;
            }
            Self::Rule(rule) => new.rule = rule.clone(),
            Self::Edges(edges) => new.edges = *edges,
            Self::Resize(size) => new.size = *size,
        }
        let before = board.before;
        let before = if new == old { before } else { change_world(engine, backend, old, new)? };
        Ok(Applied { before, moved_to })
    }
}

fn change_world(
    engine: &mut Box<dyn Engine>,
    backend: &Backend,
    old: World,
    new: World,
) -> Result<Before> {
    if new.size != old.size || new.rule.planes() != old.rule.planes() {
        let mut replacement = backend.engine(new.clone())?;
        transfer(
            engine.as_ref(),
            old.size.region(),
            centring(old.size, new.size),
            replacement.as_mut(),
        )?;
        replacement.set_generation(engine.generation());
        *engine = replacement;
        return Ok(Before::Forgotten);
    }
    let new_rim = new.edges == Edges::Dish
        && (old.edges, old.rule.lattice()) != (new.edges, new.rule.lattice());
    let drops_cells = new_rim || new.rule.states() < old.rule.states();
    for band in new.size.region().bands().filter(|_| drops_cells) {
        let cells = new.adopt(engine.read(band)?, band.x, band.y)?;
        engine.write(band.x, band.y, &cells)?;
    }
    engine.set_world(new);
    Ok(if drops_cells { Before::Forgotten } else { Before::World(old) })
}
