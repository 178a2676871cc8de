//! One check: a board, and what the `gpu` engine must get right about it.

use std::fmt::Debug;

use super::frames;
use crate::analysis::compare::difference;
use crate::analysis::verify;
use crate::engine::gpu::Options;
use crate::engine::{Backend, MAX_LEVEL};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::space::{Blocks, Board, CellMap, Rect};
use crate::universe::Universe;

#[derive(Clone, Copy)]
pub enum Question {
    /// Every cell, as loaded and along so many generations.
    Cells(u64),
    /// The same, judged by the `cpu` engine, where the reference would take minutes.
    ManyCells(u64),
    /// The population, bounding box, groups, densities and samples.
    Counts,
    /// The pixels that show it.
    Drawing,
}

pub struct Check {
    pub name: String,
    pub board: Board,
    pub options: Options,
    pub question: Question,
}

impl Check {
    /// Returns what is wrong, if anything is.
    pub fn run(&self, gpu: &Gpu) -> Result<Option<String>> {
        self.run_on(Backend::gpu(gpu.clone(), self.options), gpu)
    }

    pub fn run_on(&self, backend: Backend, gpu: &Gpu) -> Result<Option<String>> {
        match self.question {
            Question::Cells(generations) => {
                cells([backend, Backend::reference()], &self.board, generations)
            }
            Question::ManyCells(generations) => {
                cells([backend, Backend::cpu(Default::default())], &self.board, generations)
            }
            Question::Counts => counts([backend, Backend::reference()], &self.board),
            Question::Drawing => frames::check_pixels(gpu, backend, &self.board),
        }
    }
}

fn cells(sides: [Backend; 2], board: &Board, generations: u64) -> Result<Option<String>> {
    let verdict = verify::engines(&sides, board, generations, &Progress::default())?;
    Ok(verdict.difference.map(|(found, _)| found.describe(sides.map(|side| side.name()))))
}

fn counts(backends: [Backend; 2], board: &Board) -> Result<Option<String>> {
    // Enough for cells to age and for groups to form.
    const GENERATIONS: u64 = 3;
    let [ours, theirs] = backends.each_ref().map(|backend| -> Result<Universe> {
        let mut universe = Universe::for_run(backend, board, GENERATIONS)?;
        universe.step(GENERATIONS, &Progress::default()).map(|()| universe)
    });
    let sides = [&ours?, &theirs?];
    if let Some(found) = difference([sides[0], sides[1]], Rect::EVERYWHERE, GENERATIONS)? {
        return Ok(Some(found.describe(backends.map(|backend| backend.name()))));
    }
    let mut faults = vec![
        compare(sides, "the population", |side| Ok(vec![side.population()?]))?,
        compare(sides, "the bounding box", |side| Ok(vec![side.bounding_box()?]))?,
        compare(sides, "the tally of groups", |side| Ok(vec![side.tally()?]))?,
    ];
    for level in 1..=MAX_LEVEL {
        let blocks = Blocks::covering(board.frame(), level)?;
        let of = |what: &str| format!("a {what} at level {level}");
        faults.push(compare(sides, &of("density"), |side| side.density(blocks))?);
        faults.push(compare(sides, &of("sample"), |side| side.sample(blocks))?);
    }
    Ok(faults.into_iter().flatten().next())
}

/// Describes the first of the answers that is not the reference's.
fn compare<T: PartialEq + Debug>(
    [ours, reference]: [&Universe; 2],
    what: &str,
    ask: impl Fn(&Universe) -> Result<Vec<T>>,
) -> Result<Option<String>> {
    let (found, expected) = (ask(ours)?, ask(reference)?);
    if found.len() != expected.len() {
        return Ok(Some(format!("{what} has {} values, not {}", found.len(), expected.len())));
    }
    let wrong = found.iter().zip(&expected).find(|(found, expected)| found != expected);
    Ok(wrong.map(|(found, expected)| {
        format!("{what} is {found:?}, but the reference has {expected:?}")
    }))
}
