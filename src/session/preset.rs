//! Built-in scenes.

use std::sync::Arc;

use super::scene::{Fill, Request, Scene};
use crate::board::{Cells, Edges, Header, Region, Size, Soup, Source, World};
use crate::error::Result;
use crate::format;
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// A 4096 × 4096 soup under Life
    Soup,
    /// Colonies on hexagons that grow, die back and regrow in a round dish
    Bacteria,
    /// The 10 × 10 sample board
    Sample,
}

/// A feast, in which colonies spread, and a famine, which only a few spots in them outlast.
const BACTERIA_RULE: &str = "B246/S03456H*40|B5/S0156H*18";

impl Preset {
    pub const ALL: [Self; 3] = [Self::Soup, Self::Bacteria, Self::Sample];

    pub const SOUP_DENSITY: f64 = 0.35;

    pub fn title(self) -> &'static str {
        match self {
            Self::Soup => "Soup",
            Self::Bacteria => "Bacteria",
            Self::Sample => "Sample",
        }
    }

    pub fn scene(self, request: &Request) -> Result<Scene> {
        let world = |side: u32, rule: Rule, edges: Edges| World {
            size: request.size.unwrap_or(Size::new(side, side)),
            rule: request.rule.clone().unwrap_or(rule),
            edges: request.edges.unwrap_or(edges),
        };
        let mut scene = match self {
            Self::Soup => {
                let soup = Soup {
                    density: request.density.unwrap_or(Self::SOUP_DENSITY),
                    seed: request.seed,
                };
                Scene::soup(world(4096, Rule::life(), Edges::Dead), soup)
            }
            Self::Bacteria => {
                inoculate(world(160, BACTERIA_RULE.parse()?, Edges::Dish), request.seed)?
            }
            Self::Sample => {
                let text: &[u8] = include_bytes!("../../assets/input.txt");
                format::read(text, "the sample", request.rule.as_ref())?.board.into()
            }
        };
        scene.header.notes.name = Some(self.title().into());
        Ok(scene)
    }
}

/// A few small round spots of soup, well inside the dish. The seed alone places them: they
/// are drawn from a soup, which never changes between releases.
fn inoculate(world: World, seed: u64) -> Result<Scene> {
    const SPOTS: u32 = 7;
    const RADIUS: i64 = 5;
    let side = 2 * RADIUS as u32 + 1;
    let noise = Soup { density: 0.5, seed }.read(Region::new(0, 0, 128, SPOTS * side))?;
    let mut cells = Cells::new(world.size, 1)?;
    for spot in 0..SPOTS {
        let random = noise.row(0, spot * side)[1];
        // Along the middle seven tenths of a range.
        let place = |start: u32, length: u32, bits: u64| {
            i64::from(start) + i64::from(length) * (150 + (bits % 700) as i64) / 1000
        };
        let across = world.size.width.min(world.size.height);
        let y = place((world.size.height - across) / 2, across, random >> 32);
        let span = world.span(y as u32);
        let x = place(span.start, span.len() as u32, random & 0xffff_ffff);
        for (dx, dy) in (-RADIUS..=RADIUS).flat_map(|dy| (-RADIUS..=RADIUS).map(move |dx| (dx, dy)))
        {
            let alive = noise.get((dx + RADIUS) as u32, spot * side + (dy + RADIUS) as u32) == 1;
            let round = dx * dx - dx * dy + dy * dy <= RADIUS * RADIUS * 3 / 4;
            if let (true, Some([x, y])) = (alive && round, world.size.cell([x + dx, y + dy])) {
                cells.set(x, y, 1);
            }
        }
    }
    world.clip(&mut cells, 0, 0);
    Ok(Scene { header: Header::new(world), fill: Fill::Cells(Arc::new(cells), [0, 0]) })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::Backend;
    use crate::session::scene::Origin;

    #[test]
    fn bacteria_grow_in_colonies_die_back_and_regrow() {
        for seed in 1..=5 {
            let (scene, _) =
                Request { seed, ..Request::new(Origin::Preset(Preset::Bacteria)) }.scene().unwrap();
            let (world, mut engine) =
                (&scene.header.world, scene.load(&Backend::reference()).unwrap());
            let mut peaks = Vec::new();
            for cycle in 0..20 {
                let [peak, trough] = [0, 1].map(|phase| {
                    engine
                        .advance(world.rule.phases()[phase].generations.into(), Duration::MAX)
                        .unwrap();
                    engine.read(world.size.region()).unwrap()
                });
                let (most, least) = (peak.population(), trough.population());
                assert!(
                    least > 0 && most >= 2 * least,
                    "seed {seed}, cycle {cycle}: {most} to {least}"
                );
                assert!(!peaks.contains(&peak), "seed {seed} repeats itself in cycle {cycle}");

                // In noise, a live cell's neighbour is alive no more often than any cell is.
                let dish: usize = (0..world.size.height).map(|y| world.span(y).len()).sum();
                let pairs =
                    peak.positions().filter(|&[x, y]| x >= 4 && peak.get(x - 4, y) == 1).count();
                let (together, cover) = (pairs as f64 / most as f64, most as f64 / dish as f64);
                assert!(
                    cover < 0.7 && together > cover + 0.15,
                    "seed {seed}, cycle {cycle}: {together} at {cover}"
                );
                peaks.push(peak);
            }
        }
    }
}
