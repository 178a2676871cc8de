//! Cuts a square out of a tree at any place, which is also how a tree is moved.

use num_bigint::BigInt;

use super::builder::Builder;
use super::fold::fold;
use super::node::{FastMap, LEAF_LEVEL, LEAF_SIDE, Node, Plane, QUADRANTS};
use crate::error::Result;
use crate::space::{Axis, BigPoint};

/// Four nodes of one level. A square of that level, at any place, lies within some such four.
type Four = [Node; 4];

/// Of the 4 × 4 children of `four`, the 2 × 2 from column `x` and row `y` on.
fn four_within(four: &Four, [x, y]: [usize; 2]) -> Four {
    QUADRANTS.map(|[dx, dy]| {
        let (x, y) = (x + dx, y + dy);
        four[y / 2 * 2 + x / 2].children()[y % 2 * 2 + x % 2].clone()
    })
}

/// The leaf whose top left is at column `x` and row `y` of the first of `four` leaves.
fn leaf_within(four: &Four, [x, y]: [usize; 2], builder: &mut Builder) -> Result<Node> {
    let count = four.iter().map(|leaf: &Node| leaf.planes().len()).max().unwrap_or(0);
    let plane = |plane: usize| -> Plane {
        std::array::from_fn(|row: usize| {
            let (half, row) = ((y + row) / LEAF_SIDE, (y + row) % LEAF_SIDE);
            let word =
                |leaf: &Node| leaf.planes().get(plane).map_or(0, |rows| u64::from(rows[row]));
            ((word(&four[2 * half]) | word(&four[2 * half + 1]) << LEAF_SIDE) >> x) as u32
        })
    };
    builder.leaf(&(0..count).map(plane).collect::<Vec<Plane>>())
}

/// The square of `level` about `middle`, from a `root` of `root_level` about the origin.
///
/// It costs the distinct nodes that are too large for the square to lie in line with them.
pub fn cut(root: &Node, root_level: u32, middle: &BigPoint, level: u32) -> Result<Node> {
    let top = root_level.max(middle.bits().max(level) + 2);
    let root = (root_level..top).fold(root.clone(), |root: Node, _| root.padded());
    let half = |level: u32| BigInt::ONE << (level - 1);
    // The square's top left, from the root's.
    let corner = Axis::BOTH.map(|axis: Axis| middle.on(axis) - half(level) + half(top));
    let bit = |level: u32| corner.each_ref().map(|at| usize::from(at.bit(level.into())));
    let aligned = corner.each_ref().map(|at| at.trailing_zeros().unwrap_or(u64::MAX));
    let is_aligned = |level: u32| aligned.map(|zeros: u64| zeros >= level.into());
    let in_leaf = [0, 1].map(|axis| (0..LEAF_LEVEL).map(|at| bit(at)[axis] << at).sum::<usize>());

    // Nodes that the square does not reach would only tell equal squares apart.
    let needed = |mut four: Four, level: u32| {
        let [is_in_column, is_in_row] = is_aligned(level);
        for (node, [x, y]) in four.iter_mut().zip(QUADRANTS) {
            if x == 1 && is_in_column || y == 1 && is_in_row {
                *node = Node::EMPTY;
            }
        }
        (four, level)
    };
    let is_plain = |(four, level): &(Four, u32)| {
        is_aligned(*level) == [true; 2] || four.iter().all(Node::is_empty)
    };
    let split = |key @ (four, level): &(Four, u32)| {
        (!is_plain(key) && *level > LEAF_LEVEL).then(|| {
            let [x, y] = bit(level - 1);
            QUADRANTS.map(|[dx, dy]| needed(four_within(four, [x + dx, y + dy]), level - 1))
        })
    };
    let whole: Four = [root, Node::EMPTY, Node::EMPTY, Node::EMPTY];
    let around = (level..top).rev().fold(whole, |four: Four, at: u32| four_within(&four, bit(at)));
    let mut builder = Builder::default();
    fold(needed(around, level), &mut FastMap::default(), split, |key, parts| match parts {
        Some(children) => builder.branch(children),
        None if is_plain(key) => Ok(key.0[0].clone()),
        None => leaf_within(&key.0, in_leaf, &mut builder),
    })
}
