//! The boards of the built-in scenes.

use super::preset::Preset;
use super::request::Request;
use super::{framing, machines, piles};
use crate::error::{Error, Result};
use crate::format;
use crate::rule::{CENTRE, CellKind, Lattice, Neighbourhood, Rule, Transition};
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
    let arena = |[width, height]: [u32; 2], rule: Rule, edges: Edges| Arena {
        size: request
            .bounds
            .and_then(Topology::size)
            .or(request.size)
            .unwrap_or(Size::new(width, height)),
        rule: request.rule.clone().unwrap_or(rule),
        edges: (request.bounds.and_then(Topology::rim))
            .or(request.edges.and_then(EdgeChoice::edges))
            .unwrap_or(edges),
    };
    // In a thin soup the groups can be seen to grow, before they meet.
    let usual = match preset {
        Preset::Entropy => 0.15,
        Preset::Bugs => 0.5,
        _ => Preset::SOUP_DENSITY,
    };
    let soup = Soup { density: request.density.unwrap_or(usual), seed: request.seed };
    let (entropy, sand) = (Rule::Entropy(Default::default()), Rule::sandpile(Lattice::Square));
    let mut board = match preset {
        Preset::Soup => Board::soup(arena([4096; 2], Rule::life(), Edges::Dead), soup),
        Preset::Bacteria => {
            inoculate(arena([160; 2], BACTERIA_RULE.parse()?, Edges::Dish), request.seed)?
        }
        Preset::Sample => {
            let text: &[u8] = include_bytes!("../../assets/input.txt");
            format::read(text, "the sample", request.rule.as_ref())?.board
        }
        Preset::Entropy => Board::soup(arena([144, 96], entropy, Edges::Wrap), soup),
        Preset::EntropyDivorce => {
            Board::soup(arena([256; 2], DIVORCE_RULE.parse()?, Edges::Wrap), soup)
        }
        Preset::EntropyBlinker => centred("3o!", arena([15, 11], entropy, Edges::Dead))?,
        Preset::EntropyGlider => centred("bo$2bo$3o!", arena([55, 25], entropy, Edges::Wrap))?,
        Preset::Wireworld => on_the_plane(&machines::clocks()?, "WireWorld", request)?,
        Preset::LangtonsAnt => on_the_plane(&machines::ant()?, "Langtons-Ant", request)?,
        Preset::Bugs => Board::soup(arena([640, 480], "Bosco's Rule".parse()?, Edges::Wrap), soup),
        Preset::Sandpile => {
            let fill = request.fill.unwrap_or(0);
            let grains = request.grains.unwrap_or(if request.fill.is_some() { 0 } else { 1 << 18 });
            let side =
                if grains == 0 { 256 } else { piles::side_for(grains) * (1 + 2 * fill.min(1)) };
            piles::central(arena([side; 2], sand, Edges::Dead), grains, fill)?
        }
        Preset::SandpileIdentity if request.edges == Some(EdgeChoice::Plane) => {
            let cause = "the plane has no rim, so its sandpiles have no identity element";
            return Err(Error::Usage(format!("{cause}; choose dead edges or the dish")));
        }
        Preset::SandpileIdentity => piles::towards_identity(arena([200; 2], sand, Edges::Dead))?,
        Preset::Sierpinski => one_cell(request.rule.clone().unwrap_or_else(pascal_rule))?,
        Preset::Crystal => one_cell(request.rule.clone().unwrap_or("B1/S01234V".parse()?))?,
    };
    board.header.notes.name = Some(preset.title().into());
    Ok(board)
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
    let noise = Soup { density: 0.5, seed }.read(Region::new(0, 0, 128, SPOTS * side))?;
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
