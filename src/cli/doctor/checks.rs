//! The list of checks. If time runs out the last ones are left, so the broadest come first.

use super::check::{Check, Question};
use crate::engine::gpu::check::program_with_everything;
use crate::engine::gpu::{Options, Shape, TextureLimits, tune};
use crate::error::Result;
use crate::gpu;
use crate::rule::{Rule, RuleTable};
use crate::space::Edges::{Dead, Dish, Wrap};
use crate::space::{
    Arena, Axis, Board, EdgeChoice, Edges, Pattern, Point, Size, Soup, Topology, World,
};

/// What the names start with.
pub const GROUPS: [&str; 8] =
    ["edges", "rules", "counts", "sleep", "slabs", "drawing", "large", "shapes"];

/// Each family on each lattice. These Entropy rules cool and divorce, which takes every kernel.
const FAMILIES: [&str; 6] =
    ["B3/S23", "Sandpile", "Entropy/C6/D3", "B2/S34H", "SandpileH", "Entropy/C6/D3H"];

/// The other kinds of circuit and of schedule.
const RULES: [&str; 8] = [
    "B13/S012V",
    "B0247/S1368",
    "B2/S345/C4",
    "B2/S345/C256",
    "B3/S2-i34q",
    "B2o/S2m34H",
    "B24/S|B35/S",
    "B2/S345H*7|B2/S34H*4",
];

/// Under this rule every cell of the block counts every time, so no fault can die out.
const PARITY: &str = "B1357/S02468";

/// In strides of 1, 4 and 16, which take a kernel of each depth.
const SHORT: Question = Question::Cells(21);

/// It ends inside a word and a tile, and has more than one tile each way under every family.
const ODD: Size = Size::new(269, 101);
const SOUP: Soup = Soup::new(0.4, 1);

/// One for each kernel that Life has for edges: a torus that fills its tiles has its own.
const RIMS: [(Size, Edges); 4] =
    [(ODD, Wrap), (ODD, Dead), (ODD, Dish), (Size::new(256, 101), Wrap)];

fn soup(rule: &str, size: Size, edges: Edges) -> Result<Board> {
    Ok(Board::soup(Arena { size, rule: rule.parse()?, edges }, SOUP))
}

/// A little soup at the origin, which on a torus spreads over both seams.
fn patch(rule: &str, topology: Topology) -> Result<Board> {
    let patch = soup(rule, Size::new(40, 30), Dead)?.pattern;
    Board::new(World::new(rule.parse()?, topology), &patch)
}

/// The options that no tuning has touched, with every cell stepped.
fn awake() -> Options {
    Options { sleep: false, tuner: None, ..Options::default() }
}

fn check(group: &str, board: Board, options: Options, question: Question) -> Check {
    let World { rule, topology, .. } = &board.header.world;
    let place = match topology {
        Topology::Plane => "plane".into(),
        Topology::Tube { .. } => format!("tube, {}", topology.edges()),
        Topology::Bounded { size, edges } => format!("{size}, {edges}"),
    };
    Check { name: format!("{group}: {rule}, {place}"), board, options, question }
}

fn edges() -> Result<Vec<Check>> {
    let mut boards = Vec::new();
    for choice in [EdgeChoice::Plane, EdgeChoice::Dead, EdgeChoice::Wrap, EdgeChoice::Dish] {
        for rule in FAMILIES {
            boards.push(match choice.edges() {
                Some(edges) => soup(rule, ODD, edges)?,
                None => patch(rule, Topology::Plane)?,
            });
        }
    }
    boards
        .extend(EdgeChoice::Cross.edges().map(|edges| soup(FAMILIES[0], ODD, edges)).transpose()?);
    for (along, joined, rule) in [(Axis::X, true, FAMILIES[0]), (Axis::Y, false, FAMILIES[1])] {
        boards.push(patch(rule, Topology::Tube { along, across: 45, joined })?);
    }
    Ok(boards.into_iter().map(|board| check("edges", board, awake(), SHORT)).collect())
}

fn rules() -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for (rule, (size, edges)) in RULES.into_iter().zip(RIMS.into_iter().cycle()) {
        checks.push(check("rules", soup(rule, size, edges)?, awake(), Question::Cells(53)));
    }
    for rule in ["LifeHistory", "B36/S23Super", "R3,C3,S12-22,B13-17", "R2,C2,S4-9,B5-7,NC"] {
        checks.push(check("rules", soup(rule, ODD, Wrap)?, awake(), SHORT));
    }
    // These two have no circuit.
    checks.push(check("rules", soup("R9,C3,S100-190,B110-175", ODD, Dead)?, awake(), SHORT));
    let table = RuleTable::of(&"WireWorld".parse()?).expect("it is a table").by_diagram();
    let board = Board::soup(Arena { size: ODD, rule: Rule::Table(table), edges: Wrap }, SOUP);
    let mut looked_up = check("rules", board, awake(), SHORT);
    looked_up.name += ", by its diagram";
    checks.push(looked_up);
    for rule in ["QuadLife", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"] {
        checks.push(check("rules", soup(rule, Size::new(270, 102), Wrap)?, awake(), SHORT));
    }
    let by_chance =
        Arena { size: Size::new(150, 21), rule: program_with_everything(), edges: Wrap };
    checks.push(check("rules", Board::soup(by_chance, SOUP), awake(), SHORT));
    // A sandpile has a kernel for each of five heights, and a soup reaches only the lowest two.
    for rule in ["Sandpile", "SandpileH"] {
        let rule: Rule = rule.parse()?;
        for grains in [7, 60, 1000, 1 << 30] {
            let pile = Pattern::from_cells(rule.kind(), [(Point::new(95, 95), grains)])?;
            let world = Arena { size: Size::new(120, 120), rule: rule.clone(), edges: Dead }.into();
            let mut check = check("rules", Board::new(world, &pile)?, awake(), SHORT);
            check.name += &format!(", {grains} grains");
            checks.push(check);
        }
    }
    Ok(checks)
}

fn counts() -> Result<Vec<Check>> {
    let rules = FAMILIES[..3].iter().chain(&["B2/S345/C4"]);
    rules
        .map(|rule| Ok(check("counts", soup(rule, ODD, Dish)?, awake(), Question::Counts)))
        .collect()
}

fn sleep(kind: wgpu::DeviceType) -> Result<Vec<Check>> {
    let size = Size::new(520, 131);
    // With the usual grain so small a board would never be worth watching.
    let mut shape = Shape::untuned(kind, size);
    shape.grain.rows = 8;
    shape.grain.lease = 2 * shape.depth;
    shape.grain.watch_updates = 0;
    let options = Options { sleep: true, shape: Some(shape), ..awake() };
    let torus = Topology::Bounded { size, edges: Wrap };
    let worlds = [
        ("B3/S23", torus),
        ("B3/S23/C4", Topology::Bounded { size, edges: Dead }),
        ("Sandpile", torus),
        ("B3/S23", Topology::Plane),
    ];
    let asleep = |(rule, topology): (&str, Topology)| {
        Ok(check("sleep", patch(rule, topology)?, options, Question::Cells(85)))
    };
    worlds.into_iter().map(asleep).collect()
}

fn slabs() -> Result<Vec<Check>> {
    // These cut the board into three textures of many layers, as an adapter's cut a huge one.
    let limits = TextureLimits { layer: [1, 16], layers: 256, bytes: 1 };
    let (options, size) = (Options { limits: Some(limits), ..awake() }, Size::new(140, 528));
    let mut checks = Vec::new();
    for edges in [Dead, Wrap, Dish] {
        checks.push(check("slabs", soup(PARITY, size, edges)?, options, SHORT));
    }
    let mut counts = check("slabs", soup("B2/S345/C4", size, Wrap)?, options, Question::Counts);
    counts.name += ", counts";
    checks.push(counts);
    Ok(checks)
}

fn drawing() -> Result<Vec<Check>> {
    let drawn = |rule: &str| {
        Ok(check("drawing", soup(rule, Size::new(64, 64), Dead)?, awake(), Question::Drawing))
    };
    // Those on squares.
    FAMILIES.into_iter().take(3).map(drawn).collect()
}

/// A race between workgroups shows only when they fill the device.
fn large() -> Result<Vec<Check>> {
    let options = Options { sleep: true, ..awake() };
    let large = |(rule, side): (&str, u32)| {
        let board = soup(rule, Size::new(side, side), Wrap)?;
        Ok(check("large", board, options, Question::ManyCells(53)))
    };
    FAMILIES.into_iter().zip([8191, 2047, 511]).map(large).collect()
}

fn shapes(adapter: &wgpu::Adapter) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for (size, edges) in RIMS {
        for shape in tune::kernels(adapter) {
            let options = Options { shape: Some(shape), ..awake() };
            let name = format!("shapes: {}, {size}, {edges}", shape.name());
            checks.push(Check {
                name,
                board: soup(PARITY, size, edges)?,
                options,
                question: SHORT,
            });
        }
    }
    Ok(checks)
}

pub fn all(adapter: &wgpu::Adapter) -> Result<Vec<Check>> {
    let groups: [Vec<Check>; GROUPS.len()] = [
        edges()?,
        rules()?,
        counts()?,
        sleep(gpu::class(&adapter.get_info()))?,
        slabs()?,
        drawing()?,
        large()?,
        shapes(adapter)?,
    ];
    Ok(groups.into_iter().flatten().collect())
}
