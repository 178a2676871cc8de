//! The boards of the built-in scenes.

use super::preset::Preset;
use super::request::Request;
use super::{framing, machines, piles, shelf};
use crate::error::{Error, Result};
use crate::format;
use crate::rule::find::from_the_shelf;
use crate::rule::{CENTRE, CellKind, Lattice, Neighbourhood, Rule, StateSet, Transition};
use crate::space::{
    Arena, Board, Cells, EdgeChoice, Edges, Pattern, Point, Region, Size, Soup, Source, Topology,
    World,
};

/// A feast, in which colonies spread, and a famine, which only a few spots in them outlast.
const BACTERIA_RULE: &str = "B246/S03456H*40|B5/S0156H*18";

/// Any faster cooling and the board dies down; any slower and it floods.
const DIVORCE_RULE: &str = "Entropy/C6/D3";

/// For the plane, a scene is made within its own edges, and the caller takes them away.
pub fn board(preset: Preset, request: &Request) -> Result<Board> {
    let arena = |[width, height]: [u32; 2], rule: Rule, edges: Edges| -> Result<Arena> {
        Ok(Arena {
            size: (request.bounds.and_then(Topology::size))
                .or(request.size)
                .unwrap_or(Size::new(width, height)),
            rule: request.tuned(request.rule.clone().unwrap_or(rule))?,
            edges: (request.bounds.and_then(Topology::rim))
                .or(request.edges.and_then(EdgeChoice::edges))
                .unwrap_or(edges),
        })
    };
    let soup = |arena: Arena| -> Result<Board> {
        let (density, states) = usual_soup(preset);
        let states = request.states.map_or(Ok(states), |mix| mix.under(&arena.rule))?;
        let soup = Soup::new(request.density.unwrap_or(density), request.seed).mixing(states);
        Ok(Board::soup(arena, soup))
    };
    let torus = |size: [u32; 2], name: &str| soup(arena(size, from_the_shelf(name), Edges::Wrap)?);
    let (entropy, sand) = (Rule::Entropy(Default::default()), Rule::sandpile(Lattice::Square));
    let mut board = match preset {
        Preset::Soup => soup(arena([4096; 2], Rule::life(), Edges::Dead)?)?,
        Preset::Bacteria => {
            inoculate(arena([160; 2], BACTERIA_RULE.parse()?, Edges::Dish)?, request.seed)?
        }
        Preset::Sample => {
            let text: &[u8] = include_bytes!("../../assets/input.txt");
            format::read(text, "the sample", request.rule.as_ref())?.board
        }
        Preset::Entropy => soup(arena([144, 96], entropy, Edges::Wrap)?)?,
        Preset::EntropyDivorce => soup(arena([256; 2], DIVORCE_RULE.parse()?, Edges::Wrap)?)?,
        Preset::EntropyBlinker => centred("3o!", arena([15, 11], entropy, Edges::Dead)?)?,
        Preset::EntropyGlider => centred("bo$2bo$3o!", arena([55, 25], entropy, Edges::Wrap)?)?,
        Preset::Wireworld => on_the_plane(&machines::clocks()?, "WireWorld", request)?,
        Preset::LangtonsAnt => on_the_plane(&machines::ant()?, "Langtons-Ant", request)?,
        Preset::Bugs => soup(arena([640, 480], "Bosco's Rule".parse()?, Edges::Wrap)?)?,
        Preset::Sandpile => {
            let fill = request.fill.unwrap_or(0);
            let grains = request.grains.unwrap_or(if request.fill.is_some() { 0 } else { 1 << 18 });
            let side =
                if grains == 0 { 256 } else { piles::side_for(grains) * (1 + 2 * fill.min(1)) };
            piles::central(arena([side; 2], sand, Edges::Dead)?, grains, fill)?
        }
        Preset::SandpileIdentity if request.edges == Some(EdgeChoice::Plane) => {
            let cause = "the plane has no rim, so its sandpiles have no identity element";
            return Err(Error::Usage(format!("{cause}; choose dead edges or the dish")));
        }
        Preset::SandpileIdentity => piles::towards_identity(arena([200; 2], sand, Edges::Dead)?)?,
        Preset::Sierpinski => one_cell(request.rule.clone().unwrap_or_else(pascal_rule))?,
        Preset::Crystal => one_cell(request.rule.clone().unwrap_or("B1/S01234V".parse()?))?,
        Preset::ForestFire => torus([480, 360], "ForestFireModel")?,
        Preset::Ising => torus([480, 360], "IsingModel")?,
        Preset::RockPaperScissors => torus([480, 360], "RockPaperScissors")?,
        Preset::Cyclic => torus([480, 360], "Cyclic")?,
        Preset::TwoSpecies => torus([240, 180], "Immigration")?,
        Preset::FourSpecies => torus([240, 180], "QuadLife")?,
        Preset::AsyncLife => torus([240, 180], "AsyncLife")?,
        Preset::FallingSand => {
            shelf::sand_falls(arena([240, 180], from_the_shelf("FallingSand"), Edges::Dead)?)?
        }
        Preset::HungryBacteria => shelf::fed_dish(
            arena([360; 2], from_the_shelf("HungryBacteria"), Edges::Dish)?,
            request.seed,
        )?,
    };
    board.header.notes.name = Some(preset.title().into());
    Ok(board)
}

/// The density and the states of a scene's soup.
pub fn usual_soup(preset: Preset) -> (f64, StateSet) {
    match preset {
        // In a thin soup the groups can be seen to grow, before they meet.
        Preset::Entropy => (0.15, StateSet::NONE),
        Preset::Bugs => (0.5, StateSet::NONE),
        // From an even start, a cold magnet often ends in stripes, and not in one direction.
        Preset::Ising => (0.6, StateSet::NONE),
        Preset::RockPaperScissors => (1.0, (0..3).collect()),
        Preset::Cyclic => (1.0, (0..14).collect()),
        Preset::TwoSpecies => (Preset::SOUP_DENSITY, (1..3).collect()),
        Preset::FourSpecies => (Preset::SOUP_DENSITY, (1..5).collect()),
        _ => (Preset::SOUP_DENSITY, StateSet::NONE),
    }
}

fn on_the_plane(pattern: &Pattern, rule: &str, request: &Request) -> Result<Board> {
    Board::new(World::plane(request.rule.clone().map_or_else(|| rule.parse(), Ok)?), pattern)
}

/// Pascal's triangle modulo 2: a cell is born under exactly one of its upper corners, and stays.
fn pascal_rule() -> Rule {
    let is_alive = |block: u16| block & CENTRE != 0 || (block >> 8 ^ block >> 6) & 1 == 1;
    Rule::plain(Transition::from_fn(Neighbourhood::Moore, is_alive), 2)
}

fn one_cell(rule: Rule) -> Result<Board> {
    Board::new(World::plane(rule), &Pattern::from_cells(CellKind::BINARY, [(Point::ORIGIN, 1)])?)
}

fn centred(rle: &str, arena: Arena) -> Result<Board> {
    let board = format::read(rle.as_bytes(), "the scene", Some(&arena.rule))?.board;
    framing::centred(board, arena.size, arena.edges)
}

/// A few small round spots of soup, well inside the dish. The seed alone places them: they
/// are drawn from a soup, which never changes between releases.
fn inoculate(arena: Arena, seed: u64) -> Result<Board> {
    const SPOTS: u32 = 7;
    const RADIUS: i64 = 5;
    let side = 2 * RADIUS as u32 + 1;
    let noise = Soup::new(0.5, seed).read(Region::new(0, 0, 128, SPOTS * side))?;
    let mut cells = Cells::new(arena.size, 1)?;
    for spot in 0..SPOTS {
        let random = noise.row(0, spot * side)[1];
        // Along the middle seven tenths of a range.
        let place = |start: u32, length: u32, bits: u64| {
            i64::from(start) + i64::from(length) * (150 + (bits % 700) as i64) / 1000
        };
        let across = arena.size.width.min(arena.size.height);
        let y = place((arena.size.height - across) / 2, across, random >> 32);
        let span = arena.span(y as u32);
        let x = place(span.start, span.len() as u32, random & 0xffff_ffff);
        for (dx, dy) in (-RADIUS..=RADIUS).flat_map(|dy| (-RADIUS..=RADIUS).map(move |dx| (dx, dy)))
        {
            let alive = noise.get((dx + RADIUS) as u32, spot * side + (dy + RADIUS) as u32) == 1;
            let round = dx * dx - dx * dy + dy * dy <= RADIUS * RADIUS * 3 / 4;
            if let (true, Some([x, y])) = (alive && round, arena.size.cell([x + dx, y + dy])) {
                cells.set(x, y, 1);
            }
        }
    }
    Board::new(arena.into(), &Pattern::dense(CellKind::BINARY, Point::ORIGIN, cells)?)
}

/// What a phase of the bacteria's schedule does to them, if `transition` is one of those.
#[cfg(feature = "window")]
pub fn phase_name(transition: &crate::rule::Transition) -> Option<&'static str> {
    let rule: Rule = BACTERIA_RULE.parse().ok()?;
    let mut phases = crate::rule::Schedule::of(&rule).phases().iter().zip(["Growth", "Die-back"]);
    phases.find(|(phase, _)| phase.transition == *transition).map(|(_, name)| name)
}
