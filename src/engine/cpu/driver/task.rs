//! What a thread does at a time: the waking tiles of a few blocks, a batch after a batch.

use std::cmp::Reverse;

use super::batch::{Batch, Run};
use super::job::PassJob;
use super::sleep::Awake;
use super::store::SheetStore;
use super::tiles::{STRIPS, TILE, TileSet, runs};
use crate::engine::cpu::kernel::ColumnKernel;
use crate::engine::cpu::vector::{Aligned, Vector, Vectorised, apart};
use crate::error::Result;
use crate::rule::chance::Draw;
use crate::space::Cells;

/// What the batches need to know of a job.
struct Owner<'a> {
    surveyed: bool,
    /// [`PassJob::strips_abreast`].
    abreast: usize,
    worth_fetching: Option<&'a Cells>,
    /// The tiles that were occupied in the target.
    overwritten: TileSet,
}

pub struct Task<'a> {
    pub store: &'a SheetStore,
    /// One for each generation.
    pub kernels: &'a [&'a ColumnKernel],
    pub draws: &'a [Draw],
    /// Whether to find what has changed.
    pub surveys: bool,
    pub jobs: &'a mut [PassJob],
    pub scratch: &'a mut Aligned,
}

impl Task<'_> {
    /// First those that can be copied side by side. Then the rest from the tallest down, so that
    /// those of a batch are much alike.
    #[inline(always)]
    fn runs(&self, lanes: usize) -> Vec<Run> {
        let (mut abreast, mut rest) = (Vec::new(), Vec::with_capacity(2 * STRIPS));
        for (owner, job) in self.jobs.iter().enumerate() {
            let (home, tiles) = (self.store.grid.region(job.block), &job.stepped);
            let side_by_side = job.strips_abreast(lanes);
            for strip in runs(tiles.strips()).flatten() {
                let list = if (strip as usize) < side_by_side { &mut abreast } else { &mut rest };
                for run in runs(tiles.0[strip as usize]) {
                    list.push(Run {
                        owner,
                        strip: strip as usize,
                        x: home.x + strip * TILE.width,
                        y: home.y + run.start * TILE.height,
                        rows: run.len() * TILE.height as usize,
                    });
                }
            }
        }
        rest.sort_by_key(|run| Reverse(run.rows));
        rest.splice(..0, abreast);
        rest
    }
}

impl Vectorised for Task<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<()> {
        let runs = self.runs(V::LANES);
        let Self { store, kernels, draws, surveys, jobs, scratch } = self;
        let is_surveyed = |awake: &Awake| surveys && awake.trusted == 0;
        let mut owners = Vec::with_capacity(jobs.len());
        let mut targets = Vec::with_capacity(jobs.len());
        let mut findings = Vec::with_capacity(jobs.len());
        for job in jobs.iter_mut() {
            let abreast = job.strips_abreast(V::LANES);
            let PassJob { block, awake, whole, target, found, .. } = job;
            let worth_fetching = store.sheets[*block].cells().filter(|_| *whole);
            let (surveyed, overwritten) = (is_surveyed(awake), target.occupied);
            owners.push(Owner { surveyed, abreast, worth_fetching, overwritten });
            targets.push(target.open(store.grid.region(*block).size, store.arena.rule.planes())?);
            findings.push(found);
        }

        let mut batch = Batch::<V>::new(store, kernels, scratch);
        for runs in runs.chunks(V::LANES) {
            let (first, surveys) = (runs[0], runs.iter().any(|run| owners[run.owner].surveyed));
            // Each batch fetches the share of the next block that it has of its own.
            let (strips, next) = (owners[first.owner].abreast, first.owner + 1);
            let source = owners.get(next).and_then(|next| next.worth_fetching);
            let upcoming = source.filter(|_| first.strip < strips).map(|source| {
                [source, targets[next]].map(|cells| {
                    let share = cells.words().len() / strips;
                    &cells.words()[share * first.strip..][..share * V::LANES]
                })
            });
            apart!(V, batch.load(runs));
            if !draws.is_empty() {
                apart!(V, batch.draw(runs, draws));
            }
            apart!(V, batch.step(first.rows, surveys, upcoming));
            if surveys {
                if kernels.len() == 1 {
                    apart!(V, batch.remember(runs, &targets));
                }
                apart!(V, batch.survey(runs, &mut findings));
            }
            let wanted = |&Run { owner, strip, .. }: &Run| {
                if surveys {
                    findings[owner].occupied.0[strip] | owners[owner].overwritten.0[strip]
                } else {
                    u32::MAX
                }
            };
            apart!(V, batch.save(runs, &mut targets, wanted));
        }

        for job in jobs {
            job.conclude(is_surveyed(&job.awake), kernels.len());
        }
        Ok(())
    }
}
