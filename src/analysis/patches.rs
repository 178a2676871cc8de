//! Checks patches of a board that is too large for the reference engine.
//!
//! A patch's future for n generations depends only on the cells within n of it, its light cone.
//! So the reference can step that much alone, and must arrive at the same patch.

use std::time::Duration;

use crate::analysis::compare::{Difference, difference};
use crate::analysis::verify::{Verdict, strides};
use crate::engine::{Backend, Engine};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::scene::scene::Scene;
use crate::space::{Cells, Edges, Region, Size, World};
use crate::units;
use crate::universe::run::Run;
use crate::universe::torus::read_anywhere;

const SIDE: u32 = 64;

/// A group acts as one however far it reaches, so under Entropy no patch has a light cone.
pub fn check_possible(world: &World) -> Result<()> {
    match world.rule {
        Rule::Entropy(_) => Err(Error::Usage(
            "a group may reach across the board, so Entropy is checked whole, not in patches"
                .into(),
        )),
        _ => Ok(()),
    }
}

/// Whether to check patches, as the reference makes only a few generations of the board a second.
pub fn is_advisable(world: &World) -> bool {
    world.size.area() > 4096 * 4096 && check_possible(world).is_ok()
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

/// Up to `count` patches that do not overlap. Half lie on the board's rim. Their grid is half a
/// patch out of step with the engines' words, tiles and bands, so those seams run through them.
fn choose(world: &World, count: u64, rng: &mut fastrand::Rng) -> Vec<Region> {
    let size = world.size;
    let around = |[x, y]: [u32; 2]| {
        let corner =
            [x, y].map(|at| i64::from((at + SIDE / 2) / SIDE * SIDE) - i64::from(SIDE / 2));
        Size::new(SIDE, SIDE).region().shifted_within(corner, size)
    };
    let mut patches: Vec<Region> = Vec::new();
    // A narrow board may have few patches, and a dish in it few rows.
    for _ in 0..count.min(4096) * 4 + u64::from(size.height) * u64::from(count > 0) {
        let y = match rng.u8(..8) {
            0 => 0,
            1 => size.height - 1,
            _ => rng.u32(..size.height),
        };
        let span = world.span(y);
        let x = match rng.u8(..6) {
            _ if span.is_empty() => continue,
            0 => span.start,
            1 => span.end - 1,
            _ => rng.u32(span),
        };
        patches.extend(around([x, y]).filter(|patch| !patches.contains(patch)));
        if patches.len() as u64 == count {
            break;
        }
    }
    patches
}

/// What the reference says a patch will be.
struct Forecast {
    patch: Region,
    cells: Cells,
}

impl Forecast {
    fn new(engine: &dyn Engine, patch: Region, generations: u32) -> Result<Self> {
        let world = engine.world();
        let size =
            Size::new(patch.size.width + 2 * generations, patch.size.height + 2 * generations);
        let mut corner = patch.corner().map(|at| i64::from(at) - i64::from(generations));
        let cone = match world.edges {
            Edges::Wrap => read_anywhere(engine, corner, size)?,
            // Where the board cuts the cone off, the cone's own dead edge is the board's.
            Edges::Dead | Edges::Dish => {
                let cone =
                    size.region().shifted_within(corner, world.size).expect("it holds the patch");
                corner = cone.corner().map(i64::from);
                engine.read(cone)?
            }
        };
        let whole = cone.size().region();
        let mut judge = Backend::reference().engine(World {
            size: whole.size,
            edges: Edges::Dead,
            ..world.clone()
        })?;
        judge.write(0, 0, &cone)?;
        judge.set_generation(engine.generation());
        for _ in 0..generations {
            judge.advance(1, Duration::MAX)?;
            if world.edges == Edges::Dish {
                let mut cells = judge.read(whole)?;
                world.clip(&mut cells, corner[0] as u32, corner[1] as u32);
                judge.write(0, 0, &cells)?;
            }
        }
        Ok(Self { patch, cells: judge.read(patch.shifted_back(corner))? })
    }
}

/// Forecasts for some patches of a board, to be checked once it has been stepped.
pub struct Round {
    forecasts: Vec<Forecast>,
    generations: u64,
}

impl Round {
    pub fn new(
        engine: &dyn Engine,
        patches: u64,
        generations: u64,
        rng: &mut fastrand::Rng,
    ) -> Result<Self> {
        check_possible(engine.world())?;
        let patches = choose(engine.world(), patches, rng).into_iter();
        let forecasts = patches.map(|patch| Forecast::new(engine, patch, generations as u32));
        Ok(Self { forecasts: forecasts.collect::<Result<_>>()?, generations })
    }

    pub fn patches(&self) -> impl Iterator<Item = Region> {
        self.forecasts.iter().map(|forecast| forecast.patch)
    }

    /// What the reference has done for this round, light cones included.
    pub fn cell_updates(&self) -> f64 {
        let cone =
            |patch: Region| patch.size.sides().map(|side| u64::from(side) + 2 * self.generations);
        self.patches()
            .map(cone)
            .map(|[width, height]| (width * height * self.generations) as f64)
            .sum()
    }

    /// The first difference between `engine` and the forecasts.
    pub fn check(self, engine: &dyn Engine, coverage: &mut Coverage) -> Result<Option<Difference>> {
        coverage.total += engine.world().size.area() as f64 * self.generations as f64;
        for Forecast { patch, cells } in self.forecasts {
            coverage.patches += 1;
            coverage.checked += patch.size.area() as f64 * self.generations as f64;
            let expected = cells.placed(patch.corner().map(i64::from));
            if let Some(found) = difference([engine, &expected], patch, engine.generation())? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// Steps a bounded `scene`, and checks about `patches` patches, spread evenly over the run.
pub fn verify(
    backend: &Backend,
    scene: &Scene,
    generations: u64,
    patches: u64,
    seed: u64,
    progress: &Progress,
) -> Result<(Verdict, Coverage)> {
    check_possible(&scene.header.world)?;
    progress.begin(generations);
    let mut run = Run::start(backend, scene, generations)?;
    let (mut verdict, mut coverage) = (Verdict::default(), Coverage::default());
    let (mut rng, mut stepped) = (fastrand::Rng::with_seed(seed), 0);
    for stride in strides(generations) {
        stepped += stride;
        let due = (u128::from(patches) * u128::from(stepped)).div_ceil(generations.into()) as u64;
        let round = Round::new(run.engine(), due - coverage.patches, stride, &mut rng)?;
        run.step(stride, progress)?;
        verdict.difference = round.check(run.engine(), &mut coverage)?.map(|found| (found, [0, 1]));
        if verdict.difference.is_some() {
            break;
        }
    }
    if coverage.patches == 0 {
        return Err(Error::Usage(
            "no patch was checked; step further, or verify without --sample".into(),
        ));
    }
    verdict.population = run.engine().population()?;
    Ok((verdict, coverage))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::rigged::faulty;
    use crate::rule::strategy::rule;
    use crate::space::{Soup, strategy::edges};

    const SOUP: Soup = Soup { density: 0.5, seed: 1 };

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn a_sound_engine_passes(rule in rule(), edges in edges(), width in 1..200_u32, height in 1..100_u32) {
            let scene = Scene::soup(World { size: Size::new(width, height), rule, edges }, SOUP);
            let (verdict, coverage) = verify(&Backend::reference(), &scene, 30, 8, 0, &Progress::default()).unwrap();
            prop_assert_eq!(verdict.difference, None);
            prop_assert!(coverage.share() > 0.0 && coverage.share() <= 1.0);
        }
    }

    #[test]
    fn a_wrong_cell_in_the_far_corner_is_found() {
        let world = World {
            size: Size::new(700, 500),
            rule: "B1357/S02468".parse().unwrap(),
            edges: Edges::Wrap,
        };
        let (verdict, coverage) = verify(
            &faulty(21, [699, 499]),
            &Scene::soup(world, SOUP),
            21,
            70,
            0,
            &Progress::default(),
        )
        .unwrap();
        let (found, _) = verdict.difference.unwrap();
        assert_eq!((found.generation, found.cell, found.cells), (21, [699, 499], 1));
        assert!(coverage.share() < 0.5);
    }
}
