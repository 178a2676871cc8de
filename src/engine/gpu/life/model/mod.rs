//! What Life costs in each shape, counted from the shader as naga has parsed it. It is a model:
//! a driver's own compiler has the last word.

mod graph;

use graph::{Graph, Id, Kind};
use serde::Serialize;

use super::circuit::circuit;
use super::shape::Shape;
use super::source::{Rim, source, unroll};
use crate::rule::Transition;

/// One round of an invocation's loop, on a torus.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    shape: Shape,
    rows: u32,
    operations: usize,
    /// With any logic of three inputs as one operation, and a shift across two words as one.
    instructions: usize,
    shuffles: usize,
    loads: usize,
    /// The most words that are live at once, in the order that the shader is written.
    pub registers: usize,
}

/// The work of a pass, for each 32 useful cell updates.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    pub invocations: u32,
    pub operations: f64,
    pub instructions: f64,
    pub shuffles: f64,
    /// Asked of the textures, whether or not a cache has them.
    pub bytes: f64,
}

impl Round {
    pub fn of(shape: Shape) -> Self {
        let stages = vec![circuit(&Transition::life(), 2); shape.depth as usize];
        let graph = Graph::of_march(&source(&stages, Rim::Wrap, shape));
        let users = users(&graph);
        let count = |kinds: &[Kind]| {
            let used = graph.nodes.iter().zip(&users).filter(|(_, users)| !users.is_empty());
            used.filter(|(node, _)| kinds.contains(&node.kind)).count()
        };
        Self {
            shape,
            rows: unroll(&stages, shape),
            operations: count(ALU),
            instructions: instructions(&graph, &users),
            shuffles: count(&[Kind::Shuffle]),
            loads: count(&[Kind::Load]),
            registers: registers(&graph, &users),
        }
    }

    /// On a square board, as one dispatch of about `invocations`. Halos, ghosts, idle invocations and the rows that warm
    /// a tile up are all counted as cost.
    pub fn cost(&self, side: u32, invocations: u32) -> Cost {
        let (shape, texels) = (Shape { invocations, ..self.shape }, side / 128);
        let tile_rows = shape.tile_rows(texels, side, shape.depth);
        let tiles = (texels / shape.texels() + 2 * shape.ghosts()) * side.div_ceil(tile_rows);
        let invocations = tiles.div_ceil(shape.workgroup_tiles()) * shape.workgroup;
        let rounds =
            f64::from(invocations) * f64::from((tile_rows + 2 * shape.depth).div_ceil(self.rows));
        let useful = f64::from(side / 32) * f64::from(side) * f64::from(shape.depth);
        let each = |count: usize| count as f64 * rounds / useful;
        // Only the board's own texels are stored, each once.
        let stored = 4.0 / f64::from(shape.depth);
        Cost {
            invocations,
            operations: each(self.operations),
            instructions: each(self.instructions),
            shuffles: each(self.shuffles),
            bytes: each(16 * self.loads) + stored,
        }
    }
}

const ALU: &[Kind] = &[Kind::Logic, Kind::Or, Kind::ShiftLeft, Kind::ShiftRight, Kind::Arithmetic];

/// For each node, the nodes that need it and are needed in turn. A root has the end of the round.
fn users(graph: &Graph) -> Vec<Vec<Id>> {
    let end = graph.nodes.len();
    let mut users = vec![Vec::new(); end];
    for &root in &graph.roots {
        users[root].push(end);
    }
    for (id, node) in graph.nodes.iter().enumerate().rev() {
        if !users[id].is_empty() {
            node.operands.iter().for_each(|&operand| users[operand].push(id));
        }
    }
    users
}

fn registers(graph: &Graph, users: &[Vec<Id>]) -> usize {
    let end = graph.nodes.len();
    let mut changes = vec![0_isize; end + 1];
    for (id, (node, users)) in graph.nodes.iter().zip(users).enumerate() {
        let Some(&last) = users.iter().max() else { continue };
        let (from, to) = match node.kind {
            Kind::Uniform | Kind::Load | Kind::Store | Kind::Branch => continue,
            Kind::Invariant => (0, end),
            Kind::Carried => (0, last),
            _ => (id, last),
        };
        changes[from] += 1;
        changes[to] -= 1;
    }
    let live = changes.iter().scan(0, |live, change| {
        *live += change;
        Some(*live as usize)
    });
    live.max().unwrap_or(0)
}

/// Covers the graph with instructions. A logic node takes the set of up to three inputs that costs
/// least, where a value that several nodes need is paid for in shares.
fn instructions(graph: &Graph, users: &[Vec<Id>]) -> usize {
    let nodes = &graph.nodes;
    let (mut cuts, mut inputs, mut flow) =
        (Vec::<Vec<Vec<Id>>>::new(), Vec::new(), Vec::<f64>::new());
    for (id, node) in nodes.iter().enumerate() {
        let has = |kind: Kind| node.operands.iter().any(|&operand| nodes[operand].kind == kind);
        let mut own = vec![node.operands.clone()];
        let is_funnel = node.kind == Kind::Or && has(Kind::ShiftLeft) && has(Kind::ShiftRight);
        let is_logic = !is_funnel && matches!(node.kind, Kind::Logic | Kind::Or);
        if is_funnel {
            own = vec![node.operands.iter().map(|&shift| nodes[shift].operands[0]).collect()];
        } else if is_logic {
            own = node
                .operands
                .iter()
                .fold(vec![Vec::new()], |so_far, &operand| merge(&so_far, &cuts[operand]));
        }
        let price = |cut: &Vec<Id>| cut.iter().map(|&leaf| flow[leaf]).sum::<f64>();
        let best =
            own.iter().min_by(|a, b| price(a).total_cmp(&price(b))).expect("its operands are one");
        // What anything but logic needs is there whichever inputs are chosen.
        let is_optional = users[id].iter().all(|&user| {
            nodes.get(user).is_some_and(|user| matches!(user.kind, Kind::Logic | Kind::Or))
        });
        let cost = if is_logic && is_optional { 1.0 + price(best) } else { 0.0 };
        inputs.push(best.clone());
        flow.push(cost / users[id].len().max(1) as f64);
        own.retain(|_| is_logic);
        own.push(vec![id]);
        cuts.push(own);
    }
    let mut needed = vec![false; nodes.len()];
    graph.roots.iter().for_each(|&root| needed[root] = true);
    for id in (0..nodes.len()).rev() {
        if needed[id] {
            inputs[id].iter().for_each(|&input| needed[input] = true);
        }
    }
    nodes.iter().zip(needed).filter(|(node, needed)| *needed && ALU.contains(&node.kind)).count()
}

/// Each union of one set from each side that has at most three nodes.
fn merge(left: &[Vec<Id>], right: &[Vec<Id>]) -> Vec<Vec<Id>> {
    let mut unions = Vec::new();
    for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
        let mut union = [&a[..], b].concat();
        union.sort_unstable();
        union.dedup();
        if union.len() <= 3 && !unions.contains(&union) {
            unions.push(union);
        }
    }
    unions
}

#[cfg(test)]
mod tests {
    use wgpu::DeviceType::{DiscreteGpu, IntegratedGpu};

    use super::*;
    use crate::space::Size;

    #[test]
    fn a_small_loop_is_counted_as_by_hand() {
        let graph = Graph::of_march(
            "fn sum(a: u32, b: u32, c: u32) -> u32 { return a ^ b ^ c; }
             fn march(fixed: u32) {
                 var a = 0u; var b = 0u;
                 loop {
                     let unused = a * 7u;
                     let shifted = (a << 1u) | (b >> 31u);
                     a = sum(shifted, b, fixed + 1u);
                     b = shifted;
                 }
             }",
        );
        let users = users(&graph);
        // A funnel shift and one three-input XOR. Live: `fixed + 1`, `b`, and both halves of the shift.
        assert_eq!(instructions(&graph, &users), 2);
        assert_eq!(registers(&graph, &users), 4);
    }

    #[test]
    fn a_word_of_life_takes_eleven_instructions_a_generation() {
        let shape = Shape::candidates(DiscreteGpu)[0];
        let [shallow, deep] = [2, 3].map(|depth| Round::of(Shape { depth, ..shape }));
        let words = (shape.words + 1) * shallow.rows;
        assert_eq!(deep.instructions - shallow.instructions, 11 * words as usize);
    }

    #[test]
    fn hardware_shapes_keep_to_their_registers_and_can_fill_a_device() {
        let untuned = |kind| Round::of(Shape::untuned(kind, Size::new(4096, 4096))).registers;
        assert!(untuned(IntegratedGpu) <= 128 && untuned(DiscreteGpu) <= 255);
        for shape in Shape::candidates(DiscreteGpu) {
            let round = Round::of(shape);
            let carried = (5 * shape.words * shape.depth) as usize;
            assert!((carried..=220).contains(&round.registers), "{shape}: {round:?}");
            for side in [4096, 65_536] {
                assert!(round.cost(side, 1 << 15).invocations >= 1 << 14, "{shape} on {side}");
            }
        }
    }
}
