//! Checks patches of a board that is too large for the reference engine.
//!
//! The reference steps each patch's [light cone](cone) alone, and must arrive at the same patch.

use crate::analysis::compare::{Difference, difference};
use crate::analysis::cone;
use crate::analysis::verify::{Verdict, strides};
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::tiles;
use crate::space::{
    Arena, BigPoint, Board, CellMap, Offset, Pattern, Point, Rect, TILE, Tree, World,
};
use crate::units;
use crate::universe::{Run, Universe};

const SIDE: u32 = 64;
/// The most generations of a light cone, under a rule that reaches one cell.
const CONE: u64 = 32;
/// The most times that a long run of the `hash` engine is checked.
const HASH_ROUNDS: u64 = 16;

/// A group acts as one however far it reaches, so under Entropy no patch has a light cone.
pub fn check_possible(world: &World) -> Result<()> {
    if world.rule.is_local() {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "a group may reach across the board, so {} is checked whole, not in patches",
        world.rule.family()
    )))
}

/// The cells that stepping a board is about: all of a bounded one, and what is occupied of an
/// endless one.
pub fn area(world: &World, cells: &dyn CellMap) -> Result<u128> {
    if !world.topology.is_endless() {
        return Ok(world.topology.rect().area());
    }
    cells.occupied_area()
}

/// Whether to check patches of a board of this [`area`], as the reference would make only a few
/// generations of it a second.
pub fn is_advisable(world: &World, area: u128) -> bool {
    area > 4096 * 4096 && check_possible(world).is_ok()
}

/// How much of a run the patches have covered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coverage {
    pub patches: u64,
    /// Cell updates within the patches, and on the whole board.
    pub checked: f64,
    pub total: f64,
}

impl Coverage {
    pub fn share(&self) -> f64 {
        if self.total > 0.0 { self.checked / self.total } else { 0.0 }
    }
}

impl std::fmt::Display for Coverage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} patches, {} of all cell updates",
            units::count(self.patches),
            units::percent(self.share())
        )
    }
}

/// A random cell of a bounded board, which half the time is on its rim. A row of a dish may have none.
fn any_cell(arena: &Arena, rng: &mut fastrand::Rng) -> Option<Point> {
    let y = match rng.u8(..8) {
        0 => 0,
        1 => arena.size.height - 1,
        _ => rng.u32(..arena.size.height),
    };
    let span = Some(arena.span(y)).filter(|span| !span.is_empty())?;
    let x = match rng.u8(..6) {
        0 => span.start,
        1 => span.end - 1,
        _ => rng.u32(span),
    };
    Some(Point::new(x.into(), y.into()))
}

/// Up to `count` random cells of the population, or the board's middle if there is none.
fn live_cells(universe: &Universe, count: u64, rng: &mut fastrand::Rng) -> Result<Vec<Point>> {
    let mut occupied = tiles(universe.occupied(Rect::EVERYWHERE)?, TILE);
    rng.shuffle(&mut occupied);
    let each = (count as usize).div_ceil(occupied.len().max(1));
    let mut found = Vec::new();
    for tile in occupied {
        if found.len() as u64 >= count {
            break;
        }
        let chosen = rng.choose_multiple(universe.read(tile)?.positions(), each);
        found.extend(
            chosen.into_iter().map(|[x, y]| tile.corner() + Offset::new(x.into(), y.into())),
        );
    }
    if found.is_empty() {
        found.push(universe.world().topology.middle());
    }
    rng.shuffle(&mut found);
    Ok(found)
}

/// The patch that holds `cell`. Their grid is half a patch out of step with the engines' words,
/// tiles and bands, so those seams run through them.
fn patch_at(cell: Point) -> Rect {
    let half = Offset::new((SIDE / 2).into(), (SIDE / 2).into());
    Rect::cell(cell + half).aligned(SIDE) - half
}

/// Up to `count` patches that do not overlap.
fn choose(universe: &Universe, count: u64, rng: &mut fastrand::Rng) -> Result<Vec<Rect>> {
    let (world, tries) = (universe.world(), count.min(4096) * 4);
    let cells: Box<dyn Iterator<Item = Point>> = match world.arena() {
        _ if count == 0 => return Ok(Vec::new()),
        // A narrow board may have few patches, and a dish in it few rows.
        Some(arena) => {
            let tries = 0..tries + u64::from(arena.size.height);
            Box::new(tries.filter_map(move |_| any_cell(&arena, rng)))
        }
        None => Box::new(live_cells(universe, tries, rng)?.into_iter()),
    };
    let mut patches: Vec<Rect> = Vec::new();
    for cell in cells {
        let patch = patch_at(cell).intersection(world.topology.rect());
        patches.extend(patch.filter(|patch| !patches.contains(patch)));
        if patches.len() as u64 == count {
            break;
        }
    }
    Ok(patches)
}

/// What the reference says a patch will be.
struct Forecast {
    /// Where the patch is counted from, which is the origin unless the board is a tree.
    origin: BigPoint,
    patch: Rect,
    pattern: Pattern,
}

impl Forecast {
    fn new(universe: &Universe, origin: BigPoint, patch: Rect, generations: u32) -> Result<Self> {
        let near = seen_from(universe, &origin)?;
        let cells: &dyn CellMap = near.as_ref().map_or(universe, |tree: &Tree| tree);
        let cells = cone::forecast(universe.header(), cells, patch, generations)?;
        Ok(Self { origin, patch, pattern: Pattern::dense(universe.kind(), patch.corner(), cells)? })
    }

    fn check(&self, universe: &Universe) -> Result<Option<Difference>> {
        let near = seen_from(universe, &self.origin)?;
        let cells: &dyn CellMap = near.as_ref().map_or(universe, |tree: &Tree| tree);
        let mut found = difference([cells, &self.pattern], self.patch, universe.generation())?;
        if let Some(found) = &mut found {
            found.cell = &found.cell + &self.origin;
        }
        Ok(found)
    }
}

/// The cells about `origin`, unless that is the board's own.
fn seen_from(universe: &Universe, origin: &BigPoint) -> Result<Option<Tree>> {
    if *origin == BigPoint::ORIGIN {
        return Ok(None);
    }
    Tree::of(universe)?.about(origin).map(Some)
}

/// Up to `count` patches of a tree that do not overlap, each with the place that it is counted from.
fn choose_in_tree(tree: &Tree, count: u64, rng: &mut fastrand::Rng) -> Vec<(BigPoint, Rect)> {
    let mut patches: Vec<(BigPoint, Rect)> = Vec::new();
    for _ in 0..count.min(4096) * 4 {
        let cell = tree.any_cell(rng).unwrap_or_default();
        let origin = cell.landmark();
        let patch = patch_at((&cell - &origin).clamped());
        if (patches.len() as u64) < count && !patches.contains(&(origin.clone(), patch)) {
            patches.push((origin, patch));
        }
    }
    patches
}

/// Forecasts for some patches of a board, to be checked once it has been stepped.
pub struct Round {
    forecasts: Vec<Forecast>,
    generations: u64,
    reach: u32,
}

impl Round {
    pub fn new(
        universe: &Universe,
        patches: u64,
        generations: u64,
        rng: &mut fastrand::Rng,
    ) -> Result<Self> {
        check_possible(universe.world())?;
        let patches = match universe.tree()?.filter(|_| universe.backend().is_hash()) {
            Some(tree) => choose_in_tree(&tree, patches, rng),
            None => choose(universe, patches, rng)?
                .into_iter()
                .map(|patch| (BigPoint::ORIGIN, patch))
                .collect(),
        };
        let forecasts = (patches.into_iter())
            .map(|(origin, patch)| Forecast::new(universe, origin, patch, generations as u32));
        let reach = universe.world().rule.reach();
        Ok(Self { forecasts: forecasts.collect::<Result<_>>()?, generations, reach })
    }

    /// The patches that lie about the origin.
    pub fn patches(&self) -> impl Iterator<Item = Rect> {
        self.forecasts
            .iter()
            .filter(|forecast| forecast.origin == BigPoint::ORIGIN)
            .map(|forecast| forecast.patch)
    }

    /// What the reference has done for this round, light cones included.
    pub fn cell_updates(&self) -> f64 {
        let cones = self
            .patches()
            .map(|patch| patch.grown(self.generations as u32 * self.reach).area() as f64);
        cones.sum::<f64>() * self.generations as f64
    }

    /// The first difference between `universe` and the forecasts.
    pub fn check(
        &self,
        universe: &Universe,
        coverage: &mut Coverage,
    ) -> Result<Option<Difference>> {
        // On an endless board, patches may reach out of what is occupied.
        let area = area(universe.world(), universe)?.max(self.patches().map(Rect::area).sum());
        coverage.total += area as f64 * self.generations as f64;
        for forecast in &self.forecasts {
            coverage.patches += 1;
            coverage.checked += forecast.patch.area() as f64 * self.generations as f64;
            if let Some(found) = forecast.check(universe)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// Forecasts for the board after `stride`, which it is left before. They start from a [`CONE`]
/// short of that, which is reached by other steps than the stride will take, so a fault in a long
/// step shows too.
fn round_at_end_of(
    run: &mut Run,
    stride: &Big,
    patches: u64,
    rng: &mut fastrand::Rng,
    progress: &Progress,
) -> Result<Round> {
    let cone = (CONE / u64::from(run.header().world.rule.reach())).max(1);
    if *stride <= cone || patches == 0 {
        return run.ask(|board| Round::new(board, patches, stride.saturating_u64(), rng));
    }
    let (start, (done, total)) = (run.ask(Universe::board)?, progress.exactly());
    run.step(stride - cone, progress)?;
    let round = run.ask(|board| Round::new(board, patches, cone, rng))?;
    run.restore(&start)?;
    progress.begin(total);
    progress.add(done);
    Ok(round)
}

/// Steps `board`, and checks about `patches` patches, spread evenly over the run.
pub fn verify(
    backend: &Backend,
    board: &Board,
    generations: impl Into<Big>,
    patches: u64,
    seed: u64,
    progress: &Progress,
) -> Result<(Verdict, Coverage)> {
    check_possible(&board.header.world)?;
    let generations: Big = generations.into();
    progress.begin(&generations);
    let mut run = Run::new(backend, board, &generations)?;
    let (mut verdict, mut coverage) = (Verdict::default(), Coverage::default());
    let (mut rng, mut stepped) = (fastrand::Rng::with_seed(seed), Big::ZERO);
    // The hash engine is checked in strides of its own, as it could not take short ones all the way.
    let rounds = patches.min(HASH_ROUNDS);
    let is_long = run.backend().is_hash() && generations > rounds * CONE;
    let strides: Box<dyn Iterator<Item = Big>> = if is_long {
        let stop = |round: u64| &generations * round / rounds;
        Box::new((0..rounds).map(move |round: u64| stop(round + 1) - stop(round)))
    } else {
        Box::new(strides(generations.saturating_u64()).map(Big::from))
    };
    for stride in strides {
        stepped += &stride;
        let due = ((&stepped * patches + &generations - 1) / &generations).saturating_u64();
        let round = round_at_end_of(&mut run, &stride, due - coverage.patches, &mut rng, progress)?;
        run.step(&stride, progress)?;
        let unseen = stride.saturating_sub(round.generations).to_f64();
        coverage.total += run.ask(|board| area(board.world(), board))? as f64 * unseen;
        let checked = |board: &Universe| {
            let mut so_far = coverage;
            Ok((round.check(board, &mut so_far)?, so_far))
        };
        let (found, so_far) = run.ask(checked)?;
        (verdict.difference, coverage) = (found.map(|found| (found, [0, 1])), so_far);
        if verdict.difference.is_some() {
            break;
        }
    }
    if coverage.patches == 0 {
        return Err(Error::Usage(
            "no patch was checked; step further, or verify without --sample".into(),
        ));
    }
    verdict.note_end_of(&mut [run])?;
    verdict.engines.push(Backend::reference().name());
    Ok((verdict, coverage))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::rigged::faulty;
    use crate::rule::strategy::rule;
    use crate::space::{Edges, Size, Soup, strategy::edges};

    const SOUP: Soup = Soup::new(0.5, 1);

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn a_sound_engine_passes(rule in rule(), edges in edges(), width in 1..200_u32, height in 1..100_u32) {
            let board = Board::soup(Arena { size: Size::new(width, height), rule, edges }, SOUP);
            let (verdict, coverage) = verify(&Backend::reference(), &board, 30, 8, 0, &Progress::default()).unwrap();
            prop_assert_eq!(verdict.difference, None);
            prop_assert!(coverage.share() > 0.0 && coverage.share() <= 1.0);
        }
    }

    #[test]
    fn on_the_plane_the_patches_go_where_the_cells_are() {
        let glider = crate::library::find("glider").unwrap().board().unwrap();
        let far = Offset::new(-1 << 50, 1 << 40);
        let board = Board { pattern: glider.pattern.shifted(far), ..glider };
        let universe = Universe::new(Backend::reference(), &board).unwrap();
        let round = Round::new(&universe, 3, 4, &mut fastrand::Rng::with_seed(0)).unwrap();
        assert!(round.patches().count() > 0);
        assert!(round.patches().all(|patch| universe.read(patch).unwrap().population() > 0));
        // The board has not been stepped, so it is four generations behind the forecast.
        assert!(round.check(&universe, &mut Coverage::default()).unwrap().is_some());
        let (verdict, _) =
            verify(&Backend::reference(), &board, 300, 20, 0, &Progress::default()).unwrap();
        assert_eq!((verdict.difference, verdict.population), (None, 5.into()));
    }

    #[test]
    fn a_wrong_cell_in_the_far_corner_is_found() {
        let arena = Arena {
            size: Size::new(700, 500),
            rule: "B1357/S02468".parse().unwrap(),
            edges: Edges::Wrap,
        };
        let (verdict, coverage) = verify(
            &faulty(21, [699, 499]),
            &Board::soup(arena, SOUP),
            21,
            70,
            0,
            &Progress::default(),
        )
        .unwrap();
        let (found, _) = verdict.difference.unwrap();
        assert_eq!(found.in_brief(), (21, Point::new(699, 499), 1));
        assert!(coverage.share() < 0.5);
    }
}
