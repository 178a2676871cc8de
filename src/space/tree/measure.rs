//! Measures a tree a level at a time, at the cost of its distinct nodes.

use num_bigint::BigInt;

use super::node::{FastMap, FastSet, LEAF_LEVEL, Node, Plane, QUADRANTS};
use crate::big::Big;
use crate::space::{Axis, BigPoint, BigRect};

/// Shows `visit` each node under `root` that holds cells, once.
pub fn each_node(root: &Node, mut visit: impl FnMut(&Node)) {
    let mut nodes: FastSet<&Node> = FastSet::from_iter([root]);
    while !nodes.is_empty() {
        nodes.remove(&Node::EMPTY);
        nodes.iter().for_each(|node| visit(node));
        nodes = nodes.into_iter().filter_map(Node::as_branch).flatten().collect();
    }
}

/// Only nodes whose own count has overflowed are opened.
pub fn population(root: &Node) -> Big {
    let mut total = Big::ZERO;
    // Each node of a level, and at how many places it lies.
    let mut nodes: FastMap<&Node, Big> = FastMap::from_iter([(root, Big::from(1))]);
    while !nodes.is_empty() {
        for (node, places) in std::mem::take(&mut nodes) {
            if node.population() < u64::MAX {
                total += places * node.population();
                continue;
            }
            for child in node.children() {
                *nodes.entry(child).or_default() += &places;
            }
        }
    }
    total
}

/// The first or the last coordinate on `axis` that has a cell. The root is not empty.
fn edge(root: &Node, level: u32, axis: Axis, is_last: bool) -> BigInt {
    // The distinct nodes that touch that edge, and how far into the root they lie.
    let (mut front, mut offset) = (FastSet::from_iter([root]), BigInt::ZERO);
    for below in (LEAF_LEVEL..level).rev() {
        let half = |is_second: bool| -> FastSet<&Node> {
            let children = front.iter().flat_map(|node| node.children().iter().zip(QUADRANTS));
            children
                .filter(|&(child, [x, y])| !child.is_empty() && is_second == (axis.pick(x, y) == 1))
                .map(|(child, _)| child)
                .collect()
        };
        let outer = half(is_last);
        offset.set_bit(below.into(), is_last != outer.is_empty());
        front = if outer.is_empty() { half(!is_last) } else { outer };
    }
    let rows = front.into_iter().flat_map(|leaf| leaf.silhouette().into_iter().enumerate());
    let used = rows.fold(0, |used, (y, row)| used | axis.pick(row, u32::from(row != 0) << y));
    let within = if is_last { used.ilog2() } else { used.trailing_zeros() };
    offset + within - (BigInt::ONE << (level - 1))
}

/// The bounding box of a `root` of `level` about the origin.
pub fn bounds(root: &Node, level: u32) -> Option<BigRect> {
    let corner = |is_last: bool| BigPoint::from_fn(|axis: Axis| edge(root, level, axis, is_last));
    (!root.is_empty()).then(|| BigRect { first: corner(false), last: corner(true) })
}

/// The least x of a cell in row `y`, which is the first that has any.
pub fn first_in_row(root: &Node, level: u32, y: &BigInt) -> BigInt {
    let half = BigInt::ONE << (level - 1);
    let row = y + &half;
    // From the left, the distinct nodes that the row runs through, each with its first x.
    let mut front: Vec<(&Node, BigInt)> = vec![(root, -half)];
    for below in (LEAF_LEVEL..level).rev() {
        let (first, mut seen) = (2 * usize::from(row.bit(below.into())), FastSet::default());
        for (node, x) in std::mem::take(&mut front) {
            let [west, east] = [first, first + 1].map(|at: usize| &node.children()[at]);
            let children = [(west, x.clone()), (east, x + (BigInt::ONE << below))];
            front.extend(children.into_iter().filter(|(child, _)| seen.insert(*child)));
        }
    }
    let in_leaf = (0..LEAF_LEVEL).map(|at| usize::from(row.bit(at.into())) << at).sum::<usize>();
    let rows = front.into_iter().map(|(leaf, x)| (leaf.silhouette()[in_leaf], x));
    let (bits, x) = rows.into_iter().find(|(bits, _)| *bits != 0).expect("the row has a cell");
    x + bits.trailing_zeros()
}

/// A random live cell, unless there is none. Each child that holds cells is as likely as any
/// other, so the rare parts of a pattern come up as well as the common ones.
pub fn any_cell(root: &Node, level: u32, rng: &mut fastrand::Rng) -> Option<BigPoint> {
    let (mut node, mut cell) = (root, BigPoint::ORIGIN);
    for below in (LEAF_LEVEL..level).rev() {
        let children = node.children().iter().zip(QUADRANTS);
        let (child, [x, y]) =
            rng.choice(children.filter(|(child, _)| !child.is_empty()).collect::<Vec<_>>())?;
        cell.x.set_bit(below.into(), x == 1);
        cell.y.set_bit(below.into(), y == 1);
        node = child;
    }
    let rows: Plane = node.silhouette();
    let places = (0..rows.len() * rows.len()).map(|at| (at % rows.len(), at / rows.len()));
    let (x, y) = rng.choice(places.filter(|&(x, y)| rows[y] >> x & 1 == 1).collect::<Vec<_>>())?;
    let half = BigInt::ONE << (level - 1);
    Some(BigPoint { x: cell.x + x - &half, y: cell.y + y - half })
}
