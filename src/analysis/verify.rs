//! Checks engines against each other, or against a saved board.

use crate::analysis::compare::{Difference, difference};
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::format::Loaded;
use crate::progress::Progress;
use crate::space::{Board, CellMap, Offset, Rect};
use crate::universe::Universe;

#[derive(Debug, Default)]
pub struct Verdict {
    /// The first difference, and the two sides that it is between. Sides are numbered as the
    /// backends are, and a saved board or the reference's patches come after them.
    pub difference: Option<(Difference, [usize; 2])>,
    /// Of the last generation compared, on the first engine.
    pub population: u64,
    pub warnings: Vec<String>,
}

/// Generations between comparisons. Stepping one at a time would never run the kernels that
/// make many generations a dispatch, so the strides grow until each kind has had its turn.
pub fn strides(mut generations: u64) -> impl Iterator<Item = u64> {
    [1, 4, 16].into_iter().chain(std::iter::repeat(32)).map_while(move |stride: u64| {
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
    progress.begin(generations.saturating_mul(backends.len() as u64));
    let mut runs: Vec<Universe> =
        backends.iter().map(|b| Universe::for_run(b, board, generations)).collect::<Result<_>>()?;
    let (mut verdict, mut agreed) = (Verdict::default(), 0);
    for stride in std::iter::once(0).chain(strides(generations)) {
        runs.iter_mut().try_for_each(|run| run.step(stride, progress))?;
        verdict.warnings.extend(runs.iter_mut().filter_map(Universe::take_warning));
        for other in 1..runs.len() {
            if let Some(seen) = compare(&runs[0], &runs[other])? {
                verdict.population = runs[0].population()?;
                drop(runs);
                let first =
                    trace([&backends[0], &backends[other]], board, agreed, stride, progress)?;
                verdict.difference = Some((first.unwrap_or(seen), [0, other]));
                return Ok(verdict);
            }
        }
        agreed += stride;
    }
    verdict.population = runs[0].population()?;
    Ok(verdict)
}

/// The first difference within the `stride` that follows `agreed` generations. Each try starts
/// afresh, as a fault may lie in a kernel that only a long step uses.
fn trace(
    backends: [&Backend; 2],
    board: &Board,
    agreed: u64,
    stride: u64,
    progress: &Progress,
) -> Result<Option<Difference>> {
    progress.begin(agreed + stride * stride);
    let mut replay = Universe::for_run(backends[0], board, agreed)?;
    strides(agreed).try_for_each(|stride| replay.step(stride, progress))?;
    let last_agreed = replay.board()?;
    drop(replay);
    for generations in 1..stride {
        let [a, b] = backends.map(|backend| -> Result<Universe> {
            let mut run = Universe::for_run(backend, &last_agreed, generations)?;
            run.step(generations, progress).map(|()| run)
        });
        if let Some(found) = compare(&a?, &b?)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Steps `board` on every backend, and compares the last generation with a saved board.
pub fn against(
    backends: &[Backend],
    board: &Board,
    generations: u64,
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
    if !placed {
        verdict.warnings.push(
            "the file does not say where its pattern lies, so only the shapes are compared".into(),
        );
    }
    progress.begin(generations.saturating_mul(backends.len() as u64));
    for (side, backend) in backends.iter().enumerate() {
        let mut run = Universe::for_run(backend, board, generations)?;
        run.step(generations, progress)?;
        verdict.population = run.population()?;
        verdict.warnings.extend(run.take_warning());

        let shift = if placed {
            ours.middle() - theirs.middle()
        } else {
            let boxes = run.bounding_box()?.zip(saved.board.pattern.extent());
            boxes.map_or(Offset::ZERO, |(ours, theirs)| ours.corner() - theirs.corner())
        };
        if let Some(found) = compare(&run, &saved.board.pattern.shifted(shift))? {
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
        Board::soup(arena, Soup { density: 0.5, seed: 1 })
    }

    #[test]
    fn a_single_wrong_cell_is_caught_and_named() {
        for generation in [1, 5, 6, 37, 53, 100] {
            let backends = [faulty(generation, [131, 77]), Backend::reference()];
            let verdict = engines(&backends, &board(), 100, &Progress::default()).unwrap();
            let (found, engine) = verdict.difference.unwrap();
            assert_eq!(
                (found.generation, found.cell, found.cells, engine),
                (generation, Point::new(131, 77), 1, [0, 1])
            );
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
