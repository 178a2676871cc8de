//! A node at its place near the origin, where positions have 64 bits. What recurses here goes no
//! deeper than [`NEAR_LEVEL`].

use super::builder::Builder;
use super::fold::fold;
use super::node::{FastMap, LEAF_LEVEL, LEAF_SIDE, Node, Plane, QUADRANTS, row_of};
use crate::error::Result;
use crate::space::{Blocks, Cells, Offset, Point, Rect, Size, presence};

/// The square of this level about the origin holds every [`Point`], with room to spare.
pub const NEAR_LEVEL: u32 = 62;

#[derive(Clone, Copy)]
pub struct Square<'a> {
    node: &'a Node,
    level: u32,
    corner: Point,
}

/// The bits of a leaf's row that lie in `part`, which is counted from the leaf's top left.
fn columns_of(part: Rect) -> u32 {
    ((1_u64 << part.right) - (1 << part.left)) as u32
}

impl<'a> Square<'a> {
    /// `node` is of [`NEAR_LEVEL`].
    pub fn near(node: &'a Node) -> Self {
        let start = -1 << (NEAR_LEVEL - 1);
        Self { node, level: NEAR_LEVEL, corner: Point::new(start, start) }
    }

    fn rect(self) -> Rect {
        let (Point { x, y }, side) = (self.corner, 1_i64 << self.level);
        Rect { left: x, top: y, right: x + side, bottom: y + side }
    }

    fn children(self) -> [Self; 4] {
        let (level, children) = (self.level - 1, self.node.children());
        std::array::from_fn(|at: usize| {
            let [dx, dy] = QUADRANTS[at].map(|second: usize| (second as i64) << level);
            Self { node: &children[at], level, corner: self.corner + Offset::new(dx, dy) }
        })
    }

    /// Shows `visit` the squares with cells that reach `within`, and the children of those for
    /// which it says true.
    fn search(self, within: Rect, visit: &mut impl FnMut(Self) -> bool) {
        if !self.node.is_empty() && self.rect().intersection(within).is_some() && visit(self) {
            for child in self.children() {
                child.search(within, visit);
            }
        }
    }

    /// Adds the cells to `cells`, which are dead and lie in `rect`.
    pub fn read(self, rect: Rect, cells: &mut Cells) {
        self.search(rect, &mut |square: Self| {
            let Some(part) = square.rect().intersection(rect).filter(|_| square.is_leaf()) else {
                return true;
            };
            let (from, to) = (part - square.corner.offset(), part.region_from(rect.corner()));
            let (index, shift) = (to.x as usize / 64, to.x % 64);
            for (plane, rows) in (0..).zip(square.node.planes()) {
                for (y, &row) in (to.y..).zip(&rows[from.top as usize..from.bottom as usize]) {
                    let bits = u64::from((row & columns_of(from)) >> from.left);
                    let words = cells.row_mut(plane, y);
                    words[index] |= bits << shift;
                    if let rest @ 1.. = bits.unbounded_shr(64 - shift) {
                        words[index + 1] |= rest;
                    }
                }
            }
            false
        });
    }

    fn is_leaf(self) -> bool {
        self.level == LEAF_LEVEL
    }

    /// No fewer than the leaves that hold cells `within`, and not many more. It stops counting
    /// somewhere past `most`.
    pub fn count_leaves(self, within: Rect, most: u64) -> u64 {
        let mut count = 0;
        self.search(within, &mut |square: Self| {
            let is_counted = square.is_leaf() || within.holds(square.rect());
            if is_counted {
                count += u64::from(square.node.leaves());
            }
            !is_counted && count <= most
        });
        count
    }

    /// As [`CellMap::occupied`](crate::space::CellMap::occupied).
    pub fn occupied(self, within: Rect) -> Vec<Rect> {
        /// A square is not cut if at least half of its leaves hold cells, and it is no larger than this.
        const LARGEST: u32 = 12;
        let mut found = Vec::new();
        self.search(within, &mut |square: Self| {
            let is_full = square.level <= LARGEST
                && 2 * square.node.leaves() >= 1 << (2 * (square.level - LEAF_LEVEL));
            if is_full {
                found.extend(square.rect().intersection(within));
            }
            !is_full
        });
        found
    }

    /// Sets the share of each of `blocks` that has cells. A cell here stands for a block of
    /// level `scale` of the node, and that is 0 or above the leaves.
    pub fn density(self, blocks: Blocks, scale: u32, shares: &mut [u8]) {
        self.search(blocks.cells(), &mut |square: Self| {
            if square.level == blocks.level {
                shares[blocks.index_of(square.corner)] = share(square.node, square.level + scale);
                return false;
            }
            if square.is_leaf() && scale == 0 {
                square.leaf_density(blocks, shares);
                return false;
            }
            true
        });
    }

    fn leaf_density(self, blocks: Blocks, shares: &mut [u8]) {
        let part = self.rect().intersection(blocks.cells()).expect("the search came here");
        let (part, side) = (part - self.corner.offset(), 1_usize << blocks.level);
        let rows = self.node.silhouette();
        for top in (part.top..part.bottom).step_by(side) {
            let band = &rows[top as usize..][..side];
            let mut rest = band.iter().fold(0, |any, row| any | row) & columns_of(part);
            while rest != 0 {
                let left = rest.trailing_zeros() & !(side as u32 - 1);
                let block = ((1 << side) - 1) << left;
                let count: u32 = band.iter().map(|row: &u32| (row & block).count_ones()).sum();
                let index = blocks.index_of(self.corner + Offset::new(left.into(), top));
                shares[index] = (255 * count).div_ceil(1 << (2 * blocks.level)) as u8;
                rest &= !block;
            }
        }
    }

    /// As [`CellMap::states`](crate::space::CellMap::states), with a `scale` as for densities.
    pub fn states(self, blocks: Blocks, scale: u32) -> Vec<u32> {
        let mut words = vec![0; blocks.size.area() as usize];
        self.search(blocks.cells(), &mut |square: Self| {
            if square.level == blocks.level {
                words[blocks.index_of(square.corner)] = square.node.states();
                return false;
            }
            if !square.is_leaf() || scale > 0 {
                return true;
            }
            let part = square.rect().intersection(blocks.cells()).expect("the search came here");
            let (part, planes) = (part - square.corner.offset(), square.node.planes());
            for y in part.top..part.bottom {
                let row = row_of(planes, y as usize).map(|bits| bits & u64::from(columns_of(part)));
                let start = square.corner + Offset::new(0, y);
                presence::add_run(&mut words, blocks, start, &row[..planes.len()]);
            }
            false
        });
        words
    }

    /// Sets the state of the first cell of each of `blocks`, where that is not 0.
    pub fn sample(self, blocks: Blocks, samples: &mut [u64]) {
        let (within, side) = (blocks.cells(), 1_i64 << blocks.level);
        self.search(within, &mut |square: Self| {
            if (square.corner.x | square.corner.y) & (side - 1) != 0 {
                return false;
            }
            let Some(part) = square.rect().intersection(within).filter(|_| square.is_leaf()) else {
                return true;
            };
            for y in (part.top..part.bottom).step_by(side as usize) {
                for x in (part.left..part.right).step_by(side as usize) {
                    let Offset { dx, dy } = Point::new(x, y) - square.corner;
                    let bit = |rows: &Plane| u64::from(rows[dy as usize] >> dx & 1);
                    samples[blocks.index_of(Point::new(x, y))] =
                        square.node.planes().iter().rfold(0, |state, rows| state << 1 | bit(rows));
                }
            }
            false
        });
    }

    /// The node with the cells of `rect` replaced by `cells`.
    pub fn written(self, rect: Rect, cells: &Cells, builder: &mut Builder) -> Result<Node> {
        let Some(part) = self.rect().intersection(rect) else { return Ok(self.node.clone()) };
        if !self.is_leaf() {
            let [a, b, c, d] = self.children().map(|child| child.written(rect, cells, builder));
            return builder.branch([a?, b?, c?, d?]);
        }
        let side = LEAF_SIDE as u32;
        let mut new = Cells::new(Size::new(side, side), cells.planes())?;
        new.paste(rect.corner() - self.corner, cells);
        let mut planes = masked(self.node, part - self.corner.offset(), false);
        planes.resize(planes.len().max(new.planes() as usize), [0; _]);
        for (plane, rows) in (0..new.planes()).zip(&mut planes) {
            for (y, row) in (0..).zip(rows) {
                *row |= new.row(plane, y)[0] as u32;
            }
        }
        builder.leaf(&planes)
    }

    /// The node with only the cells in `rect`, or with only the others. It costs the distinct
    /// nodes that the rectangle's sides run through.
    pub fn clipped(self, rect: Rect, keeps_inside: bool) -> Result<Node> {
        // A node, its level, and its part that is in the rectangle, counted from its top left.
        type Key<'a> = (&'a Node, u32, Option<Rect>);
        let key = |square: Self, rect: Option<Rect>| -> Key<'a> {
            let part = rect.and_then(|rect: Rect| square.rect().intersection(rect));
            (square.node, square.level, part.map(|part: Rect| part - square.corner.offset()))
        };
        let square = |&(node, level, _): &Key<'a>| Self { node, level, corner: Point::ORIGIN };
        let is_crossed = |at: &Key<'a>| {
            !at.0.is_empty() && at.2.is_some_and(|part: Rect| part != square(at).rect())
        };
        let split = |at: &Key<'a>| {
            let is_split = is_crossed(at) && !square(at).is_leaf();
            is_split.then(|| square(at).children().map(|child: Self| key(child, at.2)))
        };
        let mut builder = Builder::default();
        fold(key(self, Some(rect)), &mut FastMap::default(), split, |at, parts| {
            match (parts, at.2) {
                (Some(children), _) => builder.branch(children),
                (_, Some(part)) if is_crossed(at) => {
                    builder.leaf(&masked(at.0, part, keeps_inside))
                }
                (_, part) if part.is_some() == keeps_inside => Ok(at.0.clone()),
                _ => Ok(Node::EMPTY),
            }
        })
    }
}

/// The planes of `leaf`, with only the cells in `part` or with only the others.
fn masked(leaf: &Node, part: Rect, keeps_inside: bool) -> Vec<Plane> {
    let mut planes = leaf.planes().to_vec();
    for rows in &mut planes {
        for (y, row) in (0..).zip(rows) {
            let inside = if (part.top..part.bottom).contains(&y) { columns_of(part) } else { 0 };
            *row &= if keeps_inside { inside } else { !inside };
        }
    }
    planes
}

/// As [`Blocks::share`], for a node of `level` that is not empty.
fn share(node: &Node, level: u32) -> u8 {
    match node.population() {
        u64::MAX => (255.0 * node.share()).ceil().clamp(1.0, 255.0) as u8,
        count => (255 * u128::from(count) - 1).unbounded_shr(2 * level) as u8 + 1,
    }
}
