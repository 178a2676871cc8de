//! Writes out the stepping kernel for one run of circuits, one kind of edge and one shape.

mod chance;
mod code;
mod lookup;
mod rows;
mod stage;

use std::sync::Arc;

use code::{Code, Value};
pub use rows::Rim;
use rows::{Row, Rows};

use super::bindings::with_tiles;
use super::shape::{Halo, Shape};
use crate::rule::circuit::Circuit;
use crate::rule::diagram::Diagram;
use crate::rule::kernel::Kernel;
use crate::rule::{CellKind, Lattice, Rule};

const EDGES: &str = include_str!("../../../../../shaders/step/edges.wgsl");
const MARCH: &str = include_str!("../../../../../shaders/step/march.wgsl");
const OVERLAP: &str = include_str!("../../../../../shaders/step/overlap.wgsl");
const PILES: &str = include_str!("../../../../../shaders/step/piles.wgsl");
const SHUFFLE: &str = include_str!("../../../../../shaders/step/shuffle.wgsl");
const STACK: &str = include_str!("../../../../../shaders/step/stack.wgsl");

/// A kernel that applies `stages` in turn, one generation of `rule` each: circuits, or one diagram.
pub fn source(stages: &[Arc<Kernel>], rule: &Rule, rim: Rim, shape: Shape) -> String {
    let diagram = if let Kernel::Diagram(diagram) = &*stages[0] { Some(&**diagram) } else { None };
    let gathering = diagram.map(|diagram| lookup::gathering(diagram, rule.states()));
    let circuits = stages.iter().filter_map(|stage| match &**stage {
        Kernel::Circuit(circuit) => Some(circuit),
        Kernel::Diagram(_) | Kernel::Runs(..) | Kernel::Piles(_) => gathering.as_ref(),
    });
    let circuits: Vec<&Circuit> = circuits.collect();
    let stored_planes = rule.planes() as usize;
    let planes = stored_planes + 2 * usize::from(circuits[0].reads_parities);
    let rows = Rows { rim, shape, planes, stored_planes };
    let main = match shape.halo {
        Halo::Overlap => march(&circuits, diagram, rows) + OVERLAP,
        Halo::Shuffle { .. } => march(&circuits, diagram, rows) + SHUFFLE,
        Halo::Stack => stack(&circuits, rows),
    };
    let constants = format!(
        "const SPREAD: i32 = {};\nconst WORKGROUP_TILES: u32 = {}u;\n",
        stages.len() * circuits[0].reach,
        shape.workgroup_tiles(),
    );
    let functions = diagram.map_or_else(|| chance::functions(circuits[0]), lookup::functions);
    with_tiles(
        rule.planes(),
        shape.texels(),
        shape.workgroup,
        &(constants + EDGES + &functions + &main),
    )
}

/// A kernel for one generation of a sandpile, whatever its planes.
pub fn for_piles(lattice: Lattice, wraps: bool, shape: Shape) -> String {
    let is_hex = lattice == Lattice::Hex;
    let constants =
        format!("const SPREAD: i32 = 1;\nconst IS_HEX = {is_hex};\nconst WRAPS = {wraps};\n");
    let main = constants + EDGES + PILES + OVERLAP;
    with_tiles(CellKind::Grains.planes(), shape.texels(), shape.workgroup, &main)
}

/// Rounds in each turn of the loop. Unrolling saves carrying values round it, which is little beside
/// long circuits. A single stage gains nothing either, and is the kernel that the window waits for.
fn unrolled_rounds(stages: &[&Circuit], shape: Shape) -> usize {
    const MOST_OPERATIONS: usize = 2000;
    let operations: usize = stages.iter().map(|circuit| circuit.operations()).sum();
    let most = if stages.len() == 1 { 1 } else { MOST_OPERATIONS / operations.max(1) };
    most.clamp(1, shape.unroll as usize / 2)
}

/// `shaders/step/march.wgsl`, in which each pair of rows goes through every stage. A `diagram`
/// looks up what the only stage gathers.
fn march(stages: &[&Circuit], diagram: Option<&Diagram>, rows: Rows) -> String {
    let mut code = Code::default();
    rows.declare_columns(&mut code);
    let mut pair = [rows.load(&mut code), rows.load(&mut code)];
    let mut handover = String::new();
    if rows.shape.prefetch {
        code.move_before_loop();
        let next = [rows.load(&mut code), rows.load(&mut code)];
        for (value, next) in
            pair.iter_mut().flatten().flatten().zip(next.iter().flatten().flatten())
        {
            let variable = code.variable(value);
            handover += &format!("{variable} = {next};\n");
            *value = code.define(variable);
        }
    }
    // Cells beyond the edge must be killed after every stage, or their offspring would leak back.
    let mut masks = [0, 1].map(|below| rows.masks(&mut code, below));
    pair = masked(&mut code, pair, &masks);
    let (reach, mut lag) = (stages[0].reach as i32, 0);
    for (made, &circuit) in (1..).zip(stages) {
        // Nothing reads the last stage's halo.
        let words = if made == stages.len() { rows.shape.words as usize } else { pair[0].len() };
        for (below, row) in (-1..).zip(&mut pair) {
            chance::add_draws(&mut code, circuit, row, below);
        }
        pair = stage::round(&mut code, (circuit, rows.shape.halo), &pair, words, &mut Code::delay);
        if let Some(diagram) = diagram {
            for word in pair.iter_mut().flatten() {
                *word = lookup::next_planes(&mut code, diagram, word);
            }
        }
        lag += reach;
        // With a reach of 1, a stage has one row of the stage before, and one of its last round.
        let [upper, lower] = masks;
        masks = match (reach, rows.rim) {
            (1, Rim::Dish) => [lower.iter().map(|mask| code.delay(mask)).collect(), upper],
            (1, _) => [rows.masks(&mut code, -lag), upper],
            _ => [0, 1].map(|below| rows.masks(&mut code, below - lag)),
        };
        pair = masked(&mut code, pair, &masks);
    }
    for (below, row) in (0..).zip(&pair) {
        rows.store(&mut code, row, below - lag);
    }
    let rounds = unrolled_rounds(stages, rows.shape);
    let round = format!("{{\n{}{handover}y += 2;\n}}\n", code.body);
    format!("const ROWS: u32 = {}u;\n", 2 * rounds)
        + &MARCH.replace("//@ STATE", &code.before_loop).replace("//@ ROWS", &round.repeat(rounds))
}

/// `shaders/step/stack.wgsl`, in which an invocation's rows stay where they are.
fn stack(stages: &[&Circuit], rows: Rows) -> String {
    let mut code = Code::default();
    rows.declare_columns(&mut code);
    let (mut held, mut masks): (Vec<Row>, Vec<Vec<Value>>) = Default::default();
    for below in 0..rows.shape.unroll as i32 {
        let (loaded, mask) = (rows.load(&mut code), rows.masks(&mut code, below));
        let [row] = masked(&mut code, [loaded], std::slice::from_ref(&mask));
        code.move_before_loop();
        held.push(each_value(&row, |value| code.variable(value)));
        masks.push(mask);
    }

    let (first, last) = (&held[0], &held[held.len() - 1]);
    for (slot, value) in first.iter().chain(last).flatten().enumerate() {
        code.body += &format!("ends[local][{slot}] = {value};\n");
    }
    code.body += "workgroupBarrier();\n";
    let mut slot = 0;
    let [below, above] = ["below", "above"].map(|neighbour| {
        each_value(first, |_| {
            slot += 1;
            code.define(format!("ends[{neighbour}][{}]", slot - 1))
        })
    });
    code.body += "workgroupBarrier();\n";
    let own = held.iter().map(|row| each_value(row, |variable| code.define(variable.clone())));
    let column: Vec<Row> = [above].into_iter().chain(own).chain([below]).collect();

    // Each circuit is written once, however many generations it makes.
    let mut generations_left = (1_u32 << stages.len()) - 1;
    while generations_left != 0 {
        let circuit = stages[generations_left.trailing_zeros() as usize];
        let is_its = |generation: &usize| std::ptr::eq(stages[*generation], circuit);
        let generations: u32 = (0..stages.len()).filter(is_its).map(|its| 1 << its).sum();
        generations_left &= !generations;
        if generations.count_ones() as usize != stages.len() {
            code.body += &format!("if (({generations}u >> generation) & 1u) != 0u ");
        }
        code.begin_block();
        let next = stage::column(&mut code, circuit, &column);
        for ((row, mask), variables) in next.into_iter().zip(&masks).zip(&held) {
            let [row] = masked(&mut code, [row], std::slice::from_ref(mask));
            for (variable, value) in variables.iter().flatten().zip(row.iter().flatten()) {
                code.body += &format!("{variable} = {value};\n");
            }
        }
        code.body += "}\n";
    }
    let generation = std::mem::take(&mut code.body);

    code.begin_block();
    for (below, row) in (0..).zip(&held) {
        rows.store(&mut code, row, below);
    }
    let row_words = held[0].len() * rows.planes;
    format!("const ROWS: u32 = {}u;\nconst ROW_WORDS: u32 = {row_words}u;\n", held.len())
        + &(STACK.replace("//@ LOAD", &code.before_loop))
            .replace("//@ GENERATION", &generation)
            .replace("//@ STORE", &(code.body + "}"))
}

fn each_value(row: &Row, mut make: impl FnMut(&Value) -> Value) -> Row {
    row.iter().map(|planes| planes.iter().map(&mut make).collect()).collect()
}

/// Each row, with only the cells of its masks. A row without masks keeps all.
fn masked<const N: usize>(code: &mut Code, mut rows: [Row; N], masks: &[Vec<Value>]) -> [Row; N] {
    for (row, masks) in rows.iter_mut().zip(masks) {
        for (planes, mask) in row.iter_mut().zip(masks) {
            for bits in planes {
                *bits = code.either_way(bits, "&", mask);
            }
        }
    }
    rows
}
