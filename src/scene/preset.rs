//! Built-in scenes.

use std::sync::Arc;

use crate::error::Result;
use crate::format;
use crate::rule::{Lattice, Rule};
use crate::scene::piles;
use crate::scene::request::Request;
use crate::scene::scene::{Fill, Scene};
use crate::space::{Cells, Edges, Header, Region, Size, Soup, Source, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// A 4096 × 4096 soup under Life
    Soup,
    /// Colonies on hexagons that grow, die back and regrow in a round dish
    Bacteria,
    /// The 10 × 10 sample board
    Sample,
    /// Entropy of Life: a soup floods around still islands
    Entropy,
    /// Entropy of Life in which groups part again, so the board stays lively
    EntropyDivorce,
    /// A blinker that marries into a group of 9 at generation 5
    EntropyBlinker,
    /// A glider that crosses its own trail until it marries, at generation 1101
    EntropyGlider,
    /// One tall pile that topples into a fractal
    Sandpile,
    /// Grains on the rim that topple into the identity element of the board's sandpile group
    SandpileIdentity,
}

/// A feast, in which colonies spread, and a famine, which only a few spots in them outlast.
const BACTERIA_RULE: &str = "B246/S03456H*40|B5/S0156H*18";

/// Any faster cooling and the board dies down; any slower and it floods.
const DIVORCE_RULE: &str = "Entropy/C6/D3";

impl Preset {
    pub const SOUP_DENSITY: f64 = 0.35;

    pub fn title(self) -> &'static str {
        match self {
            Self::Soup => "Soup",
            Self::Bacteria => "Bacteria",
            Self::Sample => "Sample",
            Self::Entropy => "Entropy flood",
            Self::EntropyDivorce => "Entropy with divorce",
            Self::EntropyBlinker => "Entropy blinker",
            Self::EntropyGlider => "Entropy glider",
            Self::Sandpile => "Sandpile",
            Self::SandpileIdentity => "Sandpile identity",
        }
    }

    pub fn is_soup(self) -> bool {
        matches!(self, Self::Soup | Self::Entropy | Self::EntropyDivorce)
    }

    pub fn is_random(self) -> bool {
        self.is_soup() || self == Self::Bacteria
    }

    pub fn scene(self, request: &Request) -> Result<Scene> {
        let world = |[width, height]: [u32; 2], rule: Rule, edges: Edges| World {
            size: request.size.unwrap_or(Size::new(width, height)),
            rule: request.rule.clone().unwrap_or(rule),
            edges: request.edges.unwrap_or(edges),
        };
        // In a thin soup the groups can be seen to grow, before they meet.
        let usual = if self == Self::Entropy { 0.15 } else { Self::SOUP_DENSITY };
        let soup = Soup { density: request.density.unwrap_or(usual), seed: request.seed };
        let (entropy, sand) = (Rule::Entropy(Default::default()), Rule::Sandpile(Lattice::Square));
        let mut scene = match self {
            Self::Soup => Scene::soup(world([4096; 2], Rule::life(), Edges::Dead), soup),
            Self::Bacteria => {
                inoculate(world([160; 2], BACTERIA_RULE.parse()?, Edges::Dish), request.seed)?
            }
            Self::Sample => {
                let text: &[u8] = include_bytes!("../../assets/input.txt");
                format::read(text, "the sample", request.rule.as_ref())?.board.into()
            }
            Self::Entropy => Scene::soup(world([144, 96], entropy, Edges::Wrap), soup),
            Self::EntropyDivorce => {
                Scene::soup(world([256; 2], DIVORCE_RULE.parse()?, Edges::Wrap), soup)
            }
            Self::EntropyBlinker => centred("3o!", world([15, 11], entropy, Edges::Dead))?,
            Self::EntropyGlider => centred("bo$2bo$3o!", world([55, 25], entropy, Edges::Wrap))?,
            Self::Sandpile => {
                let fill = request.fill.unwrap_or(0);
                let grains =
                    request.grains.unwrap_or(if request.fill.is_some() { 0 } else { 1 << 18 });
                let side =
                    if grains == 0 { 256 } else { piles::side_for(grains) * (1 + 2 * fill.min(1)) };
                piles::central(world([side; 2], sand, Edges::Dead), grains, fill)?
            }
            Self::SandpileIdentity => piles::towards_identity(world([200; 2], sand, Edges::Dead))?,
        };
        scene.header.notes.name = Some(self.title().into());
        Ok(scene)
    }
}

fn centred(rle: &str, world: World) -> Result<Scene> {
    let pattern: Scene = format::read(rle.as_bytes(), "the scene", Some(&world.rule))?.board.into();
    let mut scene = pattern.centred_on(world.size)?;
    scene.header.world = world;
    Ok(scene)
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
    use crate::rule::entropy::Cell;
    use crate::scene::request::Origin;

    #[test]
    fn with_divorce_the_board_is_still_lively_after_5000_generations() {
        for seed in 1..=5 {
            let request = Request { seed, ..Request::new(Origin::Preset(Preset::EntropyDivorce)) };
            let mut engine =
                request.scene().unwrap().0.load(&Backend::cpu(Default::default())).unwrap();
            let mut cells_after = |generations: u64| -> (Vec<Cell>, u64) {
                engine.advance(generations, Duration::MAX).unwrap();
                let states = engine.sample(Region::new(0, 0, 256, 256), 0).unwrap();
                (
                    states.into_iter().map(Cell::from).collect(),
                    engine.groups().unwrap().tally().unwrap().largest,
                )
            };
            let (mut before, mut married, mut divorced) = (cells_after(5000).0, 0, 0);
            for _ in 0..100 {
                let (after, largest) = cells_after(1);
                let count = |test: fn(&Cell, &Cell) -> bool| {
                    before.iter().zip(&after).filter(|(a, b)| test(a, b)).count()
                };
                assert!(
                    100 * count(|a, b| a.alive != b.alive) >= 65_536 && largest < 32_768,
                    "seed {seed}"
                );
                married += count(|a, b| a.group == 0 && b.group != 0);
                divorced += count(|a, b| a.group != 0 && b.group == 0);
                before = after;
            }
            assert!(married > 0 && divorced > 0, "seed {seed}");
        }
    }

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
