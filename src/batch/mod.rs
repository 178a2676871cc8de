//! Steps many boards of one size, each on its own. An engine takes longer to start than a small
//! board takes to step, so boards go together wherever their rule allows.
//!
//! | Way | For | The boards lie |
//! | --- | --- | --- |
//! | `lanes` | The processor, and a kernel that reads nothing but cells | In the lanes of its vectors |
//! | `mosaic` | A GPU, and a local rule without chance | Side by side in one arena |
//! | `singly` | All else | In one engine, one after another |

mod lanes;
mod member;
mod mosaic;
mod singly;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::num::NonZeroUsize;

use rayon::prelude::*;

use lanes::LaneStepper;
pub use member::Course;
use member::Member;

use crate::engine::cpu::{self, Threads};
use crate::engine::{Backend, BackendKind};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::{Arena, Cells, Dense, Edges, Size};

/// A thread takes boards of about so many cells at a time.
const SHARE: u64 = 1 << 16;

pub struct Batch<'a> {
    pub size: Size,
    pub edges: Edges,
    /// One for all the boards, or one for each.
    pub rules: &'a [Rule],
    pub backend: &'a Backend,
    pub course: Course<'a>,
}

impl Batch<'_> {
    /// Steps `boards` into `frames`. Returns how many of their cells lay outside a dish.
    pub fn run<T: Dense>(&self, boards: &[T], frames: &mut [T]) -> Result<u64> {
        let (area, count) = (self.size.area() as usize, self.count(boards, frames)?);
        let mut groups: Vec<(Arena, Vec<Member<T>>)> = Vec::new();
        #[expect(
            clippy::mutable_key_type,
            reason = "what a rule works out later is not in its hash"
        )]
        let mut places: HashMap<&Rule, usize> = HashMap::new();
        let mut place = 0;
        let each = frames.len().checked_div(count).unwrap_or(1);
        for (number, (start, frames)) in
            boards.chunks(area).zip(frames.chunks_mut(each)).enumerate()
        {
            if let Some(rule) = self.rules.get(number) {
                place = *places.entry(rule).or_insert(groups.len());
                if place == groups.len() {
                    let arena = Arena { size: self.size, rule: rule.clone(), edges: self.edges };
                    arena.check()?;
                    arena.rule.check_room(T::BITS)?;
                    groups.push((arena, Vec::new()));
                }
            }
            groups[place].1.push(Member { number, start, frames });
        }
        match &self.backend.kind {
            BackendKind::Cpu(threads, _) => self.run_on_threads(threads, &mut groups, count)?,
            BackendKind::Gpu(..) | BackendKind::Reference | BackendKind::Hash(_) => {
                for (arena, members) in &mut groups {
                    if self.backend.device().is_some() && mosaic::suits(&arena.rule) {
                        mosaic::step(self.backend, arena, members, self.course)?;
                    } else {
                        singly::step(self.backend, arena, members, self.course)?;
                    }
                }
            }
        }
        groups.iter().map(|(arena, members)| spilt(arena, members)).sum()
    }

    /// How many boards there are, if the lengths all agree.
    fn count<T>(&self, boards: &[T], frames: &[T]) -> Result<usize> {
        let (size, count) = (self.size, boards.len() / self.size.area() as usize);
        let needed = boards.len() as u128 * self.course.frames();
        let cause = if count as u64 * size.area() != boards.len() as u64 {
            format!("{} cells are no whole number of boards of {size}", boards.len())
        } else if self.rules.len() != 1 && self.rules.len() != count {
            format!("there are {} rules for {count} boards", self.rules.len())
        } else if frames.len() as u128 != needed {
            format!("the results take {needed} cells, but there is room for {}", frames.len())
        } else {
            return Ok(count);
        };
        Err(Error::Usage(cause))
    }

    fn run_on_threads<T: Dense>(
        &self,
        threads: &Threads,
        groups: &mut [(Arena, Vec<Member<T>>)],
        count: usize,
    ) -> Result<()> {
        // A few large boards each need all the threads, and many need one each.
        let on_one_thread =
            Backend::cpu(cpu::Options { threads: Some(NonZeroUsize::MIN), sleep: true });
        let backend = if count < 2 * threads.count() { self.backend } else { &on_one_thread };
        let at_a_time = (SHARE / self.size.area()).max(1) as usize;
        let step_group = |(arena, members): &mut (Arena, Vec<Member<T>>)| {
            let updates =
                (members.len() as u64 * self.size.area()).saturating_mul(self.course.generations);
            match LaneStepper::new(arena, updates) {
                Some(stepper) => members
                    .par_chunks_mut(at_a_time.next_multiple_of(stepper.lanes()))
                    .try_for_each(|some| stepper.step(some, self.course)),
                None => members
                    .par_chunks_mut(at_a_time)
                    .try_for_each(|some| singly::step(backend, arena, some, self.course)),
            }
        };
        threads.run(|| groups.par_iter_mut().try_for_each(step_group))?
    }
}

fn spilt<T: Dense>(arena: &Arena, members: &[Member<T>]) -> Result<u64> {
    let mut spilt = 0;
    for member in members.iter().filter(|_| arena.edges.is_masked()) {
        let all = Cells::from_dense(arena.size, member.start)?.population();
        spilt += all - member.cells(arena)?.population();
    }
    Ok(spilt)
}
