//! How much room to leave around the parts of an endless board, and what to try when an engine
//! cannot give that much.

use super::atlas::Atlas;
use super::idle::IdleCells;
use super::layout::{Layout, Spacing};
use crate::engine::Backend;
use crate::error::Result;
use crate::space::{Pattern, Rect, World};

/// The margins that suit an engine, in cells. A wide one is laid out less often, and a
/// narrow one has less empty space to step.
const WHERE_SPACE_IS_FREE: u64 = 4096;
const ON_A_GPU: u64 = 256;
const OTHERWISE: u64 = 64;

/// Loads `pattern`, and the `idle` cells near it, in the first of the [`layouts`] that an engine
/// takes. The `old` engine is used again if it suits, and is otherwise freed before a new one is
/// made. `occupied` includes the places that are wanted for writing.
pub fn load(
    backend: &Backend,
    mut old: Option<Atlas>,
    world: &World,
    (pattern, idle): (&Pattern, &mut IdleCells),
    occupied: &[Rect],
    generations: u64,
) -> Result<Atlas> {
    let mut refusal = None;
    for layout in layouts(backend, world, occupied, generations) {
        let loaded = layout.and_then(|layout| {
            let old = old.take().filter(|old| old.takes(&layout, world.topology));
            tracing::debug!(
                arena = %layout.arena.size,
                plots = layout.plots.len(),
                margin = layout.margin,
                engine = backend.name(),
                is_new = old.is_none(),
                "loading the board"
            );
            let slots = layout.slots();
            let atlas =
                Atlas::load(backend, old, layout, world, &idle.joined_with(pattern, &slots)?)?;
            slots.into_iter().for_each(|slot| idle.forget(slot));
            Ok(atlas)
        });
        match loaded {
            Ok(atlas) => return Ok(atlas),
            Err(error) if backend.check().is_err() => return Err(error),
            Err(error) => refusal = Some(error),
        }
    }
    Err(refusal.expect("the narrowest layout is always tried"))
}

/// The layouts to try for up to `generations` more, the best first and then ever smaller ones.
/// The last has room for one generation, or for none if none is to come.
pub fn layouts<'a>(
    backend: &Backend,
    world: &'a World,
    occupied: &'a [Rect],
    generations: u64,
) -> impl Iterator<Item = Result<Layout>> + use<'a> {
    let is_free = backend.spares_empty_space(&world.stepping_rule());
    let usual = match (is_free, backend.device()) {
        (true, _) => WHERE_SPACE_IS_FREE,
        (false, Some(_)) => ON_A_GPU,
        (false, None) => OTHERWISE,
    };
    // Moving a large pattern takes long, and a margin in proportion to it adds little.
    let side = occupied.iter().map(|rect| rect.area()).sum::<u128>().isqrt();
    let cells = usual.max((side / 8).min(1 << 15) as u64);
    let roomy = (cells / u64::from(world.rule.reach())).max(2).min(generations) as u32;
    let narrower =
        |&room: &u32| (room > 1 && world.topology.is_endless()).then(|| room.div_ceil(4));
    let rooms = std::iter::successors(Some(roomy), narrower);
    rooms.filter_map(move |room| {
        let layout = |cuts_through: bool| {
            Layout::new(
                world,
                occupied,
                Spacing { margin: room * world.rule.reach(), cuts_through, is_space_free: is_free },
            )
        };
        if !is_free {
            return Some(layout(true));
        }
        match layout(false).or_else(|_| layout(true)) {
            Ok(layout) if u64::from(room) > OTHERWISE && is_sprawling(&layout) => None,
            outcome => Some(outcome),
        }
    })
}

/// Even where empty space is free, a plot that lies far from all others takes a block of memory
/// of its own. Many small plots are cheaper close together.
fn is_sprawling(layout: &Layout) -> bool {
    const FEW: usize = 64;
    let margins = layout.plots.len() as u64 * (2 * u64::from(layout.margin)).pow(2);
    layout.plots.len() > FEW && margins > FEW as u64 * WHERE_SPACE_IS_FREE.pow(2)
}
