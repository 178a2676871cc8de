//! Where the parts of a board lie in an engine's arena.
//!
//! An engine steps one dense rectangle. A bounded board is that rectangle. Of an endless one, only
//! the populated parts are laid out in it, each with a margin to grow into:
//!
//! ```text
//!   the plane                                      the arena
//!   ┌───────┐                                      ┌───────┬─────┐
//!   │  ###  │        10⁹ cells       ┌─────┐       │  ###  │  #  │
//!   │  ###  │                        │  #  │  -->  │  ###  ├─────┘
//!   └───────┘                        └─────┘       └───────┘
//! ```
//!
//! Nothing spreads faster than the rule's reach. So until it could have crossed the margin, each
//! part is stepped exactly as it would be on the plane.

mod cut;
mod plot;
mod shelves;
mod squeeze;
#[cfg(test)]
mod tests;

pub use plot::Plot;

use crate::error::{Error, Result};
use crate::space::{Arena, Axis, Edges, MAX_SIDE, Offset, Rect, Size};
use crate::space::{Topology, World, tile_hulls};

/// How much room a layout leaves, and what it does about empty space within a pattern.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    /// The least cells around each part.
    pub margin: u32,
    /// Whether to cut through a pattern that is mostly empty space, such as a diagonal stream of
    /// gliders. The parts then need halos.
    pub cuts_through: bool,
    /// Whether the engine pays nothing for empty space, so that a tube's arena may be very long.
    pub is_space_free: bool,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub arena: Arena,
    pub plots: Vec<Plot>,
    /// The margin that the plots have.
    pub margin: u32,
    /// Blocks of up to this level are blocks of the arena too, and lie in one core at most.
    pub level: u32,
}

/// The parts of a tube lie in one row. If that were no longer than a board's side, many parts
/// would leave each other no margin, and be laid out again every few generations.
fn longest_tube(across: u32) -> u32 {
    (u64::from(MAX_SIDE).pow(2) / u64::from(across)).min(1 << 28) as u32
}

impl Layout {
    /// For a board whose cells all lie in `occupied`. Refused if no arena is large enough.
    pub fn new(world: &World, occupied: &[Rect], spacing: Spacing) -> Result<Self> {
        if let Some(arena) = world.stepping_arena() {
            let plots = vec![Plot::whole(world.topology.rect(), Offset::ZERO)];
            return Ok(Self { arena, plots, margin: 0, level: u32::MAX });
        }
        let level = (spacing.margin / 4).clamp(2, 256).ilog2();
        let margin = spacing.margin.next_multiple_of(1 << level);
        // Detail finer than a gap that is worth closing would only take time.
        let page = (2 * margin).max(256).next_power_of_two();
        let mut boxes = tile_hulls(occupied.iter().copied(), Size::new(page, page));
        if boxes.is_empty() {
            boxes.push(Rect::cell(world.topology.middle()));
        }
        for each in &mut boxes {
            *each = each.aligned(1 << level);
        }

        let (plots, edges) = match world.topology {
            Topology::Plane if world.rule.is_local() => {
                let grid = cut::Cutting { margin, grain: 1 << level, page };
                (shelves::pack(grid.parts(boxes, spacing.cuts_through)), Edges::Dead)
            }
            Topology::Plane | Topology::Tube { joined: false, .. } => {
                (squeeze::plots(world.topology, boxes, margin), Edges::Dead)
            }
            // Nothing reaches the ends of the arena, so it does no harm that they are joined too.
            Topology::Tube { joined: true, .. } => {
                (squeeze::plots(world.topology, boxes, margin), Edges::Wrap)
            }
            Topology::Bounded { .. } => unreachable!("a bounded board is its own arena"),
        };
        let used = Rect::hull(plots.iter().map(|plot| plot.slot + plot.shift));
        let has_halos = plots.iter().any(Plot::has_halo);
        let side = |axis: Axis| {
            let end = used.map_or(1, |used| used.range(axis).end.unsigned_abs());
            // Halos are laid out again and again, and with some slack one engine serves many times.
            let step = if has_halos { (end.next_power_of_two() / 16).max(1) } else { 1 };
            end.next_multiple_of(step).max(world.rule.least_side().into())
        };
        let (width, height) = (side(Axis::X), side(Axis::Y));
        let limit = match world.topology {
            Topology::Tube { across, .. } if spacing.is_space_free => longest_tube(across),
            Topology::Tube { .. } | Topology::Plane | Topology::Bounded { .. } => MAX_SIDE,
        };
        if width.max(height) > limit.into() {
            return Err(Error::Spread { width, height, limit });
        }
        let size = Size::new(width as u32, height as u32);
        let arena = Arena { size, rule: world.stepping_rule(), edges };
        Ok(Self { arena, plots, margin, level })
    }

    pub fn slots(&self) -> Vec<Rect> {
        self.plots.iter().map(|plot| plot.slot).collect()
    }

    /// A layout with halos lasts only as long as its margin, however little the pattern spreads.
    pub fn has_halos(&self) -> bool {
        self.plots.iter().any(Plot::has_halo)
    }
}
