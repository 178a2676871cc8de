//! Writes a file's header, and the tree of a pattern on the plane.

use std::io::Write;
use std::path::Path;

use super::lines::{Leaf, Lines};
use super::{CENTRE, LEAF_LEVEL, QUADRANTS, bands};
use crate::format::fault::Outcome;
use crate::format::patterns::rule_field;
use crate::format::reading::notes;
use crate::format::writing::extract::Extract;
use crate::space::tree::{self, FastMap, Node, Plane, children_of, fold};
use crate::space::{BigPoint, CellMap, Header, Topology, Tree};

pub fn write(
    out: &mut dyn Write,
    header: &Header,
    cells: &dyn CellMap,
    path: Option<&Path>,
) -> Outcome {
    writeln!(out, "[M2] (agar {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", rule_field::print(header, path))?;
    if header.generation != 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    rule_field::write_literal_b0(out, header)?;
    notes::write(out, &header.notes, &notes::HASH)?;

    let mut lines = Lines::new(out, header.world.rule.states() == 2);
    let is_small = |tree: &Tree| tree.level() == tree::LEAF_LEVEL + 1;
    // Whichever engine has the cells, they give the same file.
    let shifted = || Tree::of(cells)?.shifted(&-&BigPoint::from(CENTRE));
    let tree = (header.world.topology == Topology::Plane).then(shifted).transpose()?;
    let Some(tree) = tree.filter(|tree: &Tree| !is_small(tree)) else {
        return bands::write(lines, &Extract::population(header, cells)?);
    };
    // The distinct nodes, each after its children, with its level and their places here.
    let mut nodes: Vec<(&Node, u32, Option<[usize; 4]>)> = Vec::new();
    fold(tree.root(), &mut FastMap::default(), children_of, |&node, children| {
        let below = children.into_iter().flatten().map(|child: usize| nodes[child].1).max();
        nodes.push((node, below.map_or(tree::LEAF_LEVEL, |below: u32| below + 1), children));
        Ok(nodes.len() - 1)
    })?;
    let mut numbers: Vec<u64> = Vec::with_capacity(nodes.len());
    for (node, level, children) in nodes {
        numbers.push(match children {
            Some(children) => lines.branch(level, children.map(|child: usize| numbers[child]))?,
            None => part_of_leaf(&mut lines, node.planes(), [0, 0], level)?,
        });
    }
    Ok(())
}

/// The number of the square of `level` at (`x`, `y`) in the `planes` of a tree's leaf.
fn part_of_leaf(
    lines: &mut Lines<'_>,
    planes: &[Plane],
    [x, y]: [usize; 2],
    level: u32,
) -> Outcome<u64> {
    if level == u32::from(LEAF_LEVEL) {
        let mut leaf = Leaf::default();
        for (bytes, rows) in leaf.iter_mut().zip(planes) {
            *bytes = std::array::from_fn(|row: usize| (rows[y + row] >> x) as u8);
        }
        return lines.leaf(&leaf);
    }
    let mut children = [0; 4];
    for (child, at) in children.iter_mut().zip(QUADRANTS) {
        let [dx, dy] = at.map(|at: usize| at << (level - 1));
        *child = part_of_leaf(lines, planes, [x + dx, y + dy], level - 1)?;
    }
    lines.branch(level, children)
}
