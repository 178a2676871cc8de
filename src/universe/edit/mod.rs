//! Changes that users make to a board. An edit is a value, so history can make it again.

pub mod advance;
pub mod brush;
mod rewriter;
mod stamp;
pub mod symmetry;
#[cfg(test)]
mod tests;

use advance::Part;
pub use rewriter::Before;
use rewriter::Rewriter;
pub use stamp::{Blend, Stamp};
use symmetry::{Motion, Symmetry};

use super::Universe;
use crate::engine::{Backend, hash};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::{Axis, B0Reading, Board, CellMap, Lens, Notes, Offset, Rect, Soup};
use crate::space::{Pattern, Topology, Tree, World};

/// The most cells that a tool takes on at once, where it goes over each of them or the user waits
/// for it. Messages give it as 16384 × 16384.
pub const MOST_CELLS_AT_ONCE: u128 = 16384 * 16384;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Stamp(Stamp),
    Clear(Rect),
    ClearOutside(Rect),
    /// Steps one side of a selection by a generation, as if the other were empty, and leaves that be.
    Advance(Rect, Part),
    Notes(Notes),
    Soup(Rect, Soup, Symmetry),
    Move(Rect, Motion),
    Rule(Rule),
    /// The cells keep their place about the middle, and a smaller board cuts off what is outside.
    /// An endless axis that gets bounds loses no cell: the pattern is centred, or must fit.
    Topology(Topology),
    /// The cells stay, and are read in this way from now on.
    B0(B0Reading),
    /// All three at once, so that no world in between takes cells away.
    World(World),
    /// Drawing at the places that are seen through a lens.
    Through(Lens, Box<Edit>),
}

/// The result of an edit.
pub struct Applied {
    pub before: Before,
    /// Where a move put the selection.
    pub moved_to: Option<Rect>,
}

impl Edit {
    /// A stamp that does not come round a seam.
    pub fn stamp(pattern: Pattern, blend: Blend) -> Self {
        Self::Stamp(Stamp { pattern, blend, wraps: false })
    }

    /// Whether it is the user's own work on the board, and leaves the world as it is.
    pub fn is_drawing(&self) -> bool {
        match self {
            Self::Stamp(_) | Self::Clear(_) | Self::Soup(..) | Self::Move(..) => true,
            Self::ClearOutside(_) | Self::Advance(..) | Self::Notes(_) | Self::Through(..) => true,
            Self::Rule(_) | Self::Topology(_) | Self::B0(_) | Self::World(_) => false,
        }
    }

    /// This at the places that are seen through `lens`.
    pub fn through(self, lens: &Lens) -> Self {
        if lens.is_plain() || !self.is_drawing() || matches!(self, Self::Notes(_)) {
            self
        } else {
            Self::Through(lens.clone(), Box::new(self))
        }
    }

    /// Makes the change, keeping at most `room` bytes to revert it with. A change of world that
    /// fails leaves the board as it was.
    pub fn apply(&self, universe: &mut Universe, room: u64) -> Result<Applied> {
        if let Self::Through(lens, edit) = self {
            return apply_through(lens, edit, universe);
        }
        if let Self::Clear(rect) = self
            && universe.backend().is_hash()
        {
            let old = Tree::of(universe)?;
            return Ok(Applied {
                before: replace(universe, &old, old.without(*rect)?)?,
                moved_to: None,
            });
        }
        if let Self::ClearOutside(rect) = self
            && universe.backend().is_hash()
        {
            let old = Tree::of(universe)?;
            return Ok(Applied {
                before: replace(universe, &old, old.within(*rect)?)?,
                moved_to: None,
            });
        }
        let old = universe.world().clone();
        let mut rewriter = Rewriter::new(universe, room);
        let mut moved_to = None;
        let mut new = old.clone();
        match self {
            Self::Stamp(stamp) => rewriter.stamp(stamp)?,
            Self::Clear(rect) => rewriter.clear(*rect)?,
            Self::ClearOutside(rect) => rewriter.clear_all(&Part::Outside.rects(*rect))?,
            Self::Advance(rect, part) => rewriter.advance(&part.rects(*rect))?,
            Self::Notes(notes) => rewriter.annotate(notes),
            Self::Soup(rect, soup, symmetry) => rewriter.fill(*rect, *soup, *symmetry)?,
            Self::Move(rect, motion) => moved_to = rewriter.carry(*rect, *motion)?,
            Self::Rule(rule) => new = new.with_rule(rule.clone()),
            Self::Topology(topology) => new = new.with_topology(*topology),
            Self::B0(reading) => new = new.asking_b0(*reading)?,
            Self::World(world) => new = world.clone(),
            Self::Through(..) => unreachable!("it has been applied"),
        }
        let before = rewriter.before;
        let is_same = new == old && new.b0() == old.b0();
        let before = if is_same { before } else { change_world(universe, new)? };
        Ok(Applied { before, moved_to })
    }
}

/// Makes `edit` on a copy of the board that has been moved to where `lens` looks. Trees share all
/// but the few nodes that this changes.
fn apply_through(lens: &Lens, edit: &Edit, universe: &mut Universe) -> Result<Applied> {
    lens.check_close()?;
    let old = Tree::of(universe)?;
    let moved =
        Board { header: universe.header().clone(), pattern: old.shifted(&-&lens.origin)?.into() };
    let mut copy =
        Universe::new(Backend::hash(hash::Options { threads: 1, memory: Some(0) }), &moved)?;
    let moved_to = edit.apply(&mut copy, 0)?.moved_to;
    let new = Tree::of(&copy)?.shifted(&lens.origin)?;
    Ok(Applied { before: replace(universe, &old, new)?, moved_to })
}

/// Gives the board, which has the `old` cells, the `new` ones.
fn replace(universe: &mut Universe, old: &Tree, new: Tree) -> Result<Before> {
    if old.differences(&new)?.root().is_empty() {
        return Ok(Before::Cells(Vec::new()));
    }
    universe.restore(&Board { header: universe.header().clone(), pattern: new.into() })?;
    Ok(Before::Tree(old.clone().into()))
}

fn change_world(universe: &mut Universe, new: World) -> Result<Before> {
    if new.overflows() {
        return Err(Error::Usage(format!(
            "{}; give the board bounds first",
            new.need_for_bounds()
        )));
    }
    let old = universe.world().clone();
    let shift = new.upright(shift_to(universe, new.topology)?, || universe.bounding_box())?;
    let is_in_place = universe.set_world(new, shift)?;
    Ok(if is_in_place { Before::World(old) } else { Before::Forgotten })
}

/// How far the cells move when the board becomes `new`.
fn shift_to(universe: &Universe, new: Topology) -> Result<Offset> {
    let old = universe.world().topology;
    let about_middle = new.middle() - old.middle();
    let gets_bounds = |axis: Axis| old.side(axis).is_none() && new.side(axis).is_some();
    if !Axis::BOTH.into_iter().any(gets_bounds) {
        return Ok(about_middle);
    }
    let Some(extent) = universe.bounding_box()? else { return Ok(about_middle) };
    let fits = |shift: Offset, axis: Axis| {
        let (cells, board) = ((extent + shift).range(axis), new.rect().range(axis));
        !gets_bounds(axis) || board.start <= cells.start && cells.end <= board.end
    };
    let centring = new.middle() - extent.middle();
    let shift =
        Offset::from_fn(
            |axis| {
                if fits(about_middle, axis) { about_middle[axis] } else { centring[axis] }
            },
        );
    if Axis::BOTH.into_iter().all(|axis| fits(shift, axis)) {
        return Ok(shift);
    }
    Err(Error::Usage(format!(
        "the pattern is {extent}, and does not fit on a {new} board; choose a larger size"
    )))
}
