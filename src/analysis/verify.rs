//! Checks engines against each other, or against a saved board.

use std::time::{Duration, Instant};

use crate::analysis::compare::{Difference, difference};
use crate::analysis::trace::{Finding, Mismatch};
use crate::analysis::trail::Trail;
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::format::Loaded;
use crate::progress::Progress;
use crate::space::{Board, CellMap, Offset, Rect};
use crate::universe::{Run, Universe};

#[derive(Debug, Default)]
pub struct Verdict {
    /// The first difference, and the two sides that it is between. Sides are numbered as the
    /// backends are, and a saved board or the reference's patches come after them.
    pub difference: Option<(Difference, [usize; 2])>,
    /// The engine that each side ended on, which is not the one given if that gave way to another.
    pub engines: Vec<&'static str>,
    /// What came of tracing a difference between two engines.
    pub finding: Option<Finding>,
    /// Of the last generation compared, on the first engine.
    pub population: Big,
    pub warnings: Vec<String>,
    /// Between engines: the time that each took to step, and the time spent on comparing them.
    pub stepping: Vec<Duration>,
    pub checking: Duration,
}

impl Verdict {
    /// Takes down how the sides' `runs` stand.
    pub(super) fn note_end_of(&mut self, runs: &mut [Run]) -> Result<()> {
        self.population = runs[0].ask(Universe::exact_population)?;
        self.warnings.extend(runs.iter_mut().filter_map(Run::take_warning));
        self.engines = runs.iter().map(|run: &Run| run.backend().name()).collect();
        Ok(())
    }
}

/// The most generations between two comparisons of fast engines.
pub const LONGEST_STRIDE: u64 = 256;
/// The stride beside the reference, which takes far longer to step than to be compared.
const USUAL_STRIDE: u64 = 32;

/// Generations between comparisons. Stepping one at a time would never run the kernels that
/// make many generations a dispatch, so the strides grow until each kind has had its turn.
pub fn strides(generations: u64) -> impl Iterator<Item = u64> {
    strides_up_to(USUAL_STRIDE, generations)
}

fn strides_up_to(longest: u64, mut generations: u64) -> impl Iterator<Item = u64> {
    let doubling =
        std::iter::successors(Some(USUAL_STRIDE), move |last| Some(longest.min(2 * last)));
    [1, 4, 16].into_iter().chain(doubling).map_while(move |stride: u64| {
        let stride = stride.min(generations);
        generations -= stride;
        (stride > 0).then_some(stride)
    })
}

fn compare(universe: &Universe, other: &dyn CellMap) -> Result<Option<Difference>> {
    difference([universe, other], Rect::EVERYWHERE, universe.generation())
}

/// Steps `board` on every backend, and compares every cell with the first one's.
pub fn engines(
    backends: &[Backend],
    board: &Board,
    generations: u64,
    progress: &Progress,
) -> Result<Verdict> {
    in_strides(backends, board, generations, USUAL_STRIDE, progress)
}

/// As [`engines`], where none is the reference.
pub fn fast_engines(
    backends: &[Backend],
    board: &Board,
    generations: u64,
    progress: &Progress,
) -> Result<Verdict> {
    in_strides(backends, board, generations, LONGEST_STRIDE, progress)
}

fn in_strides(
    backends: &[Backend],
    board: &Board,
    generations: u64,
    longest: u64,
    progress: &Progress,
) -> Result<Verdict> {
    progress.begin(generations.saturating_mul(backends.len() as u64));
    let mut runs: Vec<Run> =
        backends.iter().map(|b| Run::new(b, board, generations)).collect::<Result<_>>()?;
    let mut verdict = Verdict { stepping: vec![Duration::ZERO; runs.len()], ..Verdict::default() };
    let mut trail = Trail::new(board.clone());
    for stride in std::iter::once(0).chain(strides_up_to(longest, generations)) {
        for (run, time) in runs.iter_mut().zip(&mut verdict.stepping) {
            let started = Instant::now();
            run.step(stride, progress)?;
            *time += started.elapsed();
        }
        let started = Instant::now();
        for other in 1..runs.len() {
            let [ours, theirs] = runs.get_disjoint_mut([0, other]).expect("they are two sides");
            if let Some(seen) = ours.ask(|ours| theirs.ask(|theirs| compare(ours, theirs)))? {
                verdict.checking += started.elapsed();
                verdict.note_end_of(&mut runs)?;
                let sides = [0, other].map(|side: usize| runs[side].universe());
                let mismatch = Mismatch::new(sides, trail, seen);
                // Tracing needs their memory.
                drop(runs);
                let finding = mismatch.trace(progress)?;
                verdict.difference = Some((finding.difference.clone(), [0, other]));
                verdict.finding = Some(finding);
                return Ok(verdict);
            }
        }
        trail.agreed([0, runs.len() - 1].map(|side: usize| runs[side].universe()));
        verdict.checking += started.elapsed();
    }
    verdict.note_end_of(&mut runs)?;
    Ok(verdict)
}

/// Steps `board` on every backend, and compares the last generation with a saved board.
pub fn against(
    backends: &[Backend],
    board: &Board,
    generations: &Big,
    saved: &Loaded,
    progress: &Progress,
) -> Result<Verdict> {
    let (ours, theirs) = (board.header.world.topology, saved.board.header.world.topology);
    let sizes = ours.size().zip(theirs.size());
    if sizes.is_some_and(|(ours, theirs)| ours != theirs) {
        let cause = format!("the board is {ours}, but the one to compare it with is {theirs}");
        return Err(Error::Usage(cause));
    }
    let placed = saved.placed && (sizes.is_some() || theirs.is_endless());
    let mut verdict = Verdict { warnings: saved.warnings.clone(), ..Verdict::default() };
    verdict.engines = backends.iter().map(|backend: &Backend| backend.name()).collect();
    if !placed {
        verdict.warnings.push(
            "the file does not say where its pattern lies, so only the shapes are compared".into(),
        );
    }
    progress.begin(generations * backends.len() as u64);
    for (side, backend) in backends.iter().enumerate() {
        let mut run = Run::new(backend, board, generations)?;
        run.step(generations, progress)?;
        verdict.population = run.ask(Universe::exact_population)?;
        let shift = if placed {
            ours.middle() - theirs.middle()
        } else {
            let boxes = run.ask(Universe::bounding_box)?.zip(saved.board.pattern.extent());
            boxes.map_or(Offset::ZERO, |(ours, theirs)| ours.corner() - theirs.corner())
        };
        let found = run.ask(|cells| compare(cells, &saved.board.pattern.shifted(shift)))?;
        verdict.warnings.extend(run.take_warning());
        verdict.engines[side] = run.backend().name();
        if let Some(found) = found {
            verdict.difference = Some((found, [side, backends.len()]));
            break;
        }
    }
    Ok(verdict)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rigged::faulty;
    use crate::space::{Arena, Edges, Point, Size, Soup};

    fn board() -> Board {
        // Under this rule a wrong cell is never forgotten.
        let arena = Arena {
            size: Size::new(200, 90),
            rule: "B1357/S02468".parse().unwrap(),
            edges: Edges::Wrap,
        };
        Board::soup(arena, Soup::new(0.5, 1))
    }

    #[test]
    fn a_single_wrong_cell_is_caught_and_named() {
        for generation in [1, 5, 6, 37, 53, 100] {
            let backends = [faulty(generation, [131, 77]), Backend::reference()];
            let verdict = engines(&backends, &board(), 100, &Progress::default()).unwrap();
            let (found, engine) = verdict.difference.unwrap();
            assert_eq!((found.in_brief(), engine), ((generation, Point::new(131, 77), 1), [0, 1]));
            assert_eq!(found.states[0], found.states[1] ^ 1);
        }
    }

    #[test]
    fn a_fault_past_the_last_generation_is_not_reached() {
        let backends = [faulty(101, [0, 0]), Backend::reference()];
        assert_eq!(
            engines(&backends, &board(), 100, &Progress::default()).unwrap().difference,
            None
        );
    }
}
