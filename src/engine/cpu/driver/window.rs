//! What a thread does at a time under a rule that reaches too far for a lane: the waking parts of
//! some blocks, one above the other, are copied out as one *window* with a halo all round.

use super::batch::Findings;
use super::job::PassJob;
use super::sleep::Changes;
use super::store::SheetStore;
use super::tiles::TileSet;
use crate::engine::cpu::ranged::{RunCounter, Window};
use crate::engine::cpu::vector::{Aligned, Path};
use crate::error::Result;
use crate::space::{Cells, Point, Rect, Region, Size};

/// Makes one generation of `jobs`. With `surveys`, it finds what has changed.
pub fn step_windows(
    store: &SheetStore,
    (counter, path): (&RunCounter, Path),
    surveys: bool,
    jobs: &mut [PassJob],
    scratch: &mut Aligned,
) -> Result<()> {
    let (grid, planes) = (store.grid, store.arena.rule.planes());
    // The cells of a job to step, from its block's corner and on the board.
    let part_of = |job: &PassJob| {
        let home = grid.region(job.block);
        let local = job.stepped.bounds()?.intersection(home.size.region())?;
        Some((local, Region { x: home.x + local.x, y: home.y + local.y, ..local }))
    };
    for stack in
        jobs.chunk_by_mut(|upper, lower| upper.block + grid.columns as usize == lower.block)
    {
        let core = stack.iter().filter_map(part_of).map(|(_, part)| part).reduce(Region::union);
        let stepped = core.map(|core| -> Result<(Region, Cells)> {
            let mut next = counter.step(path, &window(store, core)?, scratch)?;
            store.arena.clip(&mut next, core.x, core.y);
            Ok((core, next))
        });
        let stepped = stepped.transpose()?;
        for job in stack {
            let is_surveyed = surveys && job.awake.trusted == 0;
            job.target.open(grid.region(job.block).size, planes)?;
            if let (Some((local, part)), Some((core, next))) = (part_of(job), &stepped) {
                job.stepped = TileSet::covering(local);
                let corner = [part.x - core.x, part.y - core.y];
                let earlier = job.target.cells().filter(|_| is_surveyed).cloned();
                job.target.write(local, next, corner);
                let changed = earlier.map(|earlier| job.target.differences(&earlier, local));
                let changes = Changes::throughout(changed.unwrap_or_default());
                job.found = Findings { changes, occupied: job.target.occupied };
            }
            job.conclude(is_surveyed, 1);
        }
    }
    Ok(())
}

/// The cells of `core`, and of a halo that is a cell deeper than the rule's reach.
fn window(store: &SheetStore, core: Region) -> Result<Window> {
    let halo = store.arena.rule.reach() + 1;
    let left = halo.next_multiple_of(64);
    let size = Size::new(core.size.width + 2 * left, core.size.height + 2 * halo);
    let mut cells = Cells::new(size, store.arena.rule.planes())?;
    let origin =
        Point::new(i64::from(core.x) - i64::from(left), i64::from(core.y) - i64::from(halo));
    for (part, shift) in store.arena.topology().locate_rect(Rect::from(core).grown(halo)) {
        let source = (part + shift).region_from(Point::ORIGIN);
        store.read_into(source, &mut cells, part.region_from(origin).corner());
    }
    Ok(Window {
        cells,
        core: Region { x: left, y: halo, ..core },
        is_odd: (core.x + core.y) % 2 == 1,
    })
}
