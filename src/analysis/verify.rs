//! Checks engines against each other, or against a saved board.

use crate::analysis::compare::{Difference, difference};
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::format::Loaded;
use crate::progress::Progress;
use crate::scene::scene::Scene;
use crate::space::{Placed, Size};
use crate::universe::run::Run;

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

/// Compares a run's board with another on the same plane. Cells are named by their place on the
/// board, or on the plane along an endless axis.
pub fn compare(run: &Run, other: Placed<'_>) -> Result<Option<Difference>> {
    let (header, ours) = (run.header(), run.placed());
    let end =
        |board: Placed<'_>, axis: usize| board.origin[axis] + i64::from(board.size.sides()[axis]);
    let low = [0, 1].map(|axis| ours.origin[axis].min(other.origin[axis]));
    let [width, height] =
        [0, 1].map(|axis| end(ours, axis).max(end(other, axis)).abs_diff(low[axis]));
    let both = Size::checked(width, height).map_err(|_| {
        Error::Usage(format!(
            "the two patterns lie too far apart to compare: {width} × {height} cells"
        ))
    })?;
    let found = difference(
        [&ours.seen_from(low), &other.seen_from(low)],
        both.region(),
        header.generation,
    )?;
    let zero = [0, 1].map(|axis| header.endless[axis].map_or(ours.origin[axis], |_| 0));
    Ok(found.map(|found| found.moved([low[0] - zero[0], low[1] - zero[1]])))
}

/// Steps `scene` on every backend, and compares every cell with the first one's.
pub fn engines(
    backends: &[Backend],
    scene: &Scene,
    generations: u64,
    progress: &Progress,
) -> Result<Verdict> {
    progress.begin(generations.saturating_mul(backends.len() as u64));
    let mut runs: Vec<Run> =
        backends.iter().map(|b| Run::start(b, scene, generations)).collect::<Result<_>>()?;
    let (mut verdict, mut agreed) = (Verdict::default(), 0);
    for stride in std::iter::once(0).chain(strides(generations)) {
        runs.iter_mut().try_for_each(|run| run.step(stride, progress))?;
        verdict.warnings.extend(runs[0].take_warning());
        for other in 1..runs.len() {
            if let Some(seen) = compare(&runs[0], runs[other].placed())? {
                verdict.population = runs[0].engine().population()?;
                drop(runs);
                let first =
                    trace([&backends[0], &backends[other]], scene, agreed, stride, progress)?;
                verdict.difference = Some((first.unwrap_or(seen), [0, other]));
                return Ok(verdict);
            }
        }
        agreed += stride;
    }
    verdict.population = runs[0].engine().population()?;
    Ok(verdict)
}

/// The first difference within the `stride` that follows `agreed` generations. Each try starts
/// afresh, as a fault may lie in a kernel that only a long step uses.
fn trace(
    backends: [&Backend; 2],
    scene: &Scene,
    agreed: u64,
    stride: u64,
    progress: &Progress,
) -> Result<Option<Difference>> {
    progress.begin(agreed + stride * stride);
    let mut replay = Run::start(backends[0], scene, agreed)?;
    strides(agreed).try_for_each(|stride| replay.step(stride, progress))?;
    let last_agreed = replay.scene()?;
    drop(replay);
    for generations in 1..stride {
        let [a, b] = backends.map(|backend| -> Result<Run> {
            let mut run = Run::start(backend, &last_agreed, generations)?;
            run.step(generations, progress).map(|()| run)
        });
        if let Some(found) = compare(&a?, b?.placed())? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Steps `scene` on every backend, and compares the last generation with a saved board.
pub fn against(
    backends: &[Backend],
    scene: &Scene,
    generations: u64,
    saved: &Loaded,
    progress: &Progress,
) -> Result<Verdict> {
    let (ours, theirs) = (&scene.header, &saved.board.header);
    let bounded = !ours.is_endless() && !theirs.is_endless();
    if bounded && ours.world.size != theirs.world.size {
        let cause = format!(
            "the board is {}, but the one to compare it with is {}",
            ours.world.size, theirs.world.size
        );
        return Err(Error::Usage(cause));
    }
    let placed = saved.placed && (bounded || theirs.is_endless());
    let mut verdict = Verdict { warnings: saved.warnings.clone(), ..Verdict::default() };
    if !placed {
        verdict.warnings.push(
            "the file does not say where its pattern lies, so only the shapes are compared".into(),
        );
    }
    progress.begin(generations.saturating_mul(backends.len() as u64));
    for (side, backend) in backends.iter().enumerate() {
        let mut run = Run::start(backend, scene, generations)?;
        run.step(generations, progress)?;
        verdict.population = run.engine().population()?;
        verdict.warnings.extend(run.take_warning());

        let mut origin = theirs.origin();
        if !placed {
            let our_box = run.engine().bounding_box_in(run.header().world.size.region())?;
            let [to, from] = [our_box, saved.board.cells.bounding_box()]
                .map(|found| found.map_or([0; 2], |b| b.corner().map(i64::from)));
            origin = [0, 1].map(|axis| run.header().origin()[axis] + to[axis] - from[axis]);
        }
        if let Some(found) = compare(&run, saved.board.cells.placed(origin))? {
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
    use crate::space::{Edges, Soup, World};

    fn scene() -> Scene {
        // Under this rule a wrong cell is never forgotten.
        let world = World {
            size: Size::new(200, 90),
            rule: "B1357/S02468".parse().unwrap(),
            edges: Edges::Wrap,
        };
        Scene::soup(world, Soup { density: 0.5, seed: 1 })
    }

    #[test]
    fn a_single_wrong_cell_is_caught_and_named() {
        for generation in [1, 5, 6, 37, 53, 100] {
            let backends = [faulty(generation, [131, 77]), Backend::reference()];
            let verdict = engines(&backends, &scene(), 100, &Progress::default()).unwrap();
            let (found, engine) = verdict.difference.unwrap();
            assert_eq!(
                (found.generation, found.cell, found.cells, engine),
                (generation, [131, 77], 1, [0, 1])
            );
            assert_eq!(found.states[0], found.states[1] ^ 1);
        }
    }

    #[test]
    fn a_fault_past_the_last_generation_is_not_reached() {
        let backends = [faulty(101, [0, 0]), Backend::reference()];
        assert_eq!(
            engines(&backends, &scene(), 100, &Progress::default()).unwrap().difference,
            None
        );
    }
}
