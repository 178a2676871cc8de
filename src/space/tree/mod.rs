//! Cells at rest as a quadtree whose equal parts are shared. It costs what is distinct in it, and
//! its positions and its population have no limit.
//!
//! A tree may be thousands of levels deep, so all that goes over a whole one uses [`fold`] or
//! works a level at a time.

mod builder;
mod cut;
mod fold;
mod measure;
mod node;
mod square;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

pub use builder::Builder;
pub use fold::fold;
use node::FastSet;
pub use node::{FastMap, LEAF_LEVEL, LEAF_SIDE, Node, Plane, QUADRANTS};
use square::{NEAR_LEVEL, Square};

use super::{BigPoint, BigRect, Point, Rect};
use crate::big::Big;
use crate::error::{Error, Result};
use crate::rule::CellKind;
use crate::space::{Blocks, Cells, memory};

/// The lowest root has four leaves.
pub(super) const LEAST_LEVEL: u32 = LEAF_LEVEL + 1;

/// No file's tree is deeper. A run of the most generations that can be named makes half as many.
pub const MOST_LEVEL: u32 = 1 << 16;

/// More leaves than this are never gone over one by one. They are 8 GiB of cells of two states.
const MOST_FLAT_LEAVES: u64 = 1 << 26;

/// A quadtree of cells with at most 256 states. It never changes, and clones share it.
#[derive(Clone)]
pub struct Tree(Arc<Rooted>);

struct Rooted {
    kind: CellKind,
    /// The smallest square about the origin that holds all the cells, and its level.
    root: Node,
    level: u32,
    /// The square of [`NEAR_LEVEL`] about the origin.
    near: OnceLock<Node>,
    bounds: OnceLock<Option<BigRect>>,
    distinct: OnceLock<Distinct>,
    /// For cells with marks.
    live: OnceLock<Tree>,
}

/// A count of a tree's nodes, in which one that is shared counts once.
#[derive(Clone, Copy, Default)]
pub struct Distinct {
    pub branches: u64,
    pub leaves: u64,
    pub bytes: u64,
}

impl Tree {
    /// `root` is a square about the origin, of a `level` above the leaves'.
    pub fn new(kind: CellKind, mut root: Node, mut level: u32) -> Self {
        while level > LEAST_LEVEL && root.has_empty_rim() {
            root = root.middle();
            level -= 1;
        }
        let (near, bounds, distinct, live) = Default::default();
        Self(Arc::new(Rooted { kind, root, level, near, bounds, distinct, live }))
    }

    pub fn kind(&self) -> CellKind {
        self.0.kind
    }

    pub fn root(&self) -> &Node {
        &self.0.root
    }

    pub fn level(&self) -> u32 {
        self.0.level
    }

    pub fn population(&self) -> Big {
        measure::population(self.live().root())
    }

    /// The cells that count in the population, which leaves out marks.
    pub(super) fn live(&self) -> &Self {
        let kind = self.kind();
        if kind.counts_every_state() {
            return self;
        }
        self.0.live.get_or_init(|| {
            let strip = |planes: &[Plane]| {
                let row = |y: usize| {
                    kind.populated(planes.len() as u32, |plane| planes[plane as usize][y].into())
                };
                Node::leaf(&[std::array::from_fn(|y| row(y) as u32)])
            };
            let mut levels: Vec<FastSet<&Node>> = vec![FastSet::from_iter([self.root()])];
            for _ in LEAF_LEVEL..self.level() {
                let below =
                    levels[levels.len() - 1].iter().filter_map(|node| node.as_branch()).flatten();
                levels.push(below.collect());
            }
            let mut made: FastMap<&Node, Node> = FastMap::default();
            for node in levels.into_iter().rev().flatten().filter(|node| !node.is_empty()) {
                let child = |child: &Node| made.get(child).cloned().unwrap_or_default();
                let live = node.as_branch().map_or_else(
                    || strip(node.planes()),
                    |four| Node::branch(four.each_ref().map(child)),
                );
                made.insert(node, live);
            }
            Self::new(CellKind::BINARY, made.remove(self.root()).unwrap_or_default(), self.level())
        })
    }

    /// The smallest rectangle that holds every cell.
    pub fn bounds(&self) -> Option<&BigRect> {
        self.0.bounds.get_or_init(|| measure::bounds(self.root(), self.level())).as_ref()
    }

    /// Whether some cell lies further out than a [`Point`] can.
    pub fn reaches_far(&self) -> bool {
        self.level() > super::FAR.ilog2() && self.bounds().is_some_and(|all| all.near().is_none())
    }

    pub fn distinct(&self) -> Distinct {
        *self.0.distinct.get_or_init(|| {
            let mut found = Distinct::default();
            measure::each_node(self.root(), |node: &Node| {
                found.bytes += Node::BYTES + size_of_val(node.planes()) as u64;
                found.branches += u64::from(node.planes().is_empty());
                found.leaves += u64::from(!node.planes().is_empty());
            });
            found
        })
    }

    /// A random live cell, unless there is none.
    pub fn any_cell(&self, rng: &mut fastrand::Rng) -> Option<BigPoint> {
        measure::any_cell(self.root(), self.level(), rng)
    }

    /// The first live cell in reading order.
    pub fn first_cell(&self) -> Option<BigPoint> {
        let y = self.bounds()?.first.y.clone();
        Some(BigPoint { x: measure::first_in_row(self.root(), self.level(), &y), y })
    }

    /// The same cells, moved.
    pub fn shifted(&self, by: &BigPoint) -> Result<Self> {
        if *by == BigPoint::ORIGIN {
            return Ok(self.clone());
        }
        let level = self.level().max(by.bits() + 1) + 1;
        Ok(Self::new(self.kind(), cut::cut(self.root(), self.level(), &-by, level)?, level))
    }

    /// The cells that lie about `middle`, moved so that it is the origin. Those that are then
    /// further out than a [`Point`] may be left out.
    pub fn about(&self, middle: &BigPoint) -> Result<Self> {
        let root = cut::cut(self.root(), self.level(), middle, NEAR_LEVEL)?;
        Ok(Self::new(self.kind(), root, NEAR_LEVEL))
    }

    /// As cells of so many `states`. Those in any higher one die.
    pub fn with_states(&self, states: u16) -> Result<Self> {
        let kind = CellKind::States(states);
        if u16::from(self.highest_state()) < states {
            return Ok(Self::new(kind, self.root().clone(), self.level()));
        }
        self.converted(kind, |planes: &mut Vec<Plane>| {
            for (x, y) in (0..LEAF_SIDE * LEAF_SIDE).map(|at| (at % LEAF_SIDE, at / LEAF_SIDE)) {
                let state = planes.iter().rfold(0, |state, rows| state << 1 | rows[y] >> x & 1);
                if state >= u32::from(states) {
                    planes.iter_mut().for_each(|rows: &mut Plane| rows[y] &= !(1 << x));
                }
            }
        })
    }

    /// The same cells, with all equal nodes shared. Its shape depends on the cells alone.
    pub fn canonical(&self) -> Result<Self> {
        self.converted(self.kind(), |_| {})
    }

    /// With each distinct leaf's planes changed, so that they are of `kind`. Dead cells stay so.
    fn converted(&self, kind: CellKind, change: impl Fn(&mut Vec<Plane>)) -> Result<Self> {
        let mut builder = Builder::default();
        let root = fold(self.root(), &mut FastMap::default(), children_of, |node, parts| {
            if let Some(children) = parts {
                return builder.branch(children);
            }
            let mut planes = node.planes().to_vec();
            change(&mut planes);
            builder.leaf(&planes)
        })?;
        Ok(Self::new(kind, root, self.level()))
    }

    /// The highest state of any cell.
    pub fn highest_state(&self) -> u8 {
        let mut highest = 0;
        measure::each_node(self.root(), |node: &Node| {
            // The cells that have had the highest bits so far.
            let (mut leaders, mut state): (Plane, u8) = ([u32::MAX; _], 0);
            for rows in node.planes().iter().rev() {
                let ahead: Plane = std::array::from_fn(|y: usize| leaders[y] & rows[y]);
                state = state << 1 | u8::from(ahead != [0; _]);
                leaders = if ahead == [0; _] { leaders } else { ahead };
            }
            highest = highest.max(state);
        });
        highest
    }

    /// A live cell wherever the two trees have different states.
    pub fn differences(&self, other: &Self) -> Result<Self> {
        let level = self.level().max(other.level());
        let roots = [self, other].map(|tree: &Self| tree.root_at(level));
        let mut builder = Builder::default();
        fn split<'a>(&[a, b]: &[&'a Node; 2]) -> Option<[[&'a Node; 2]; 4]> {
            let is_split = a != b && a.as_branch().or(b.as_branch()).is_some();
            is_split.then(|| std::array::from_fn(|at| [&a.children()[at], &b.children()[at]]))
        }
        let root = fold(roots.each_ref(), &mut FastMap::default(), split, |[a, b], parts| {
            if let Some(children) = parts {
                return builder.branch(children);
            }
            let row = |leaf: &Node, at: usize, y: usize| leaf.planes().get(at).map_or(0, |p| p[y]);
            let planes = 0..a.planes().len().max(b.planes().len());
            let marks = |y| planes.clone().fold(0, |any, at| any | row(a, at, y) ^ row(b, at, y));
            builder.leaf(&[std::array::from_fn(marks)])
        })?;
        Ok(Self::new(CellKind::BINARY, root, level))
    }

    /// The square of `level` about the origin.
    fn root_at(&self, level: u32) -> Node {
        let padded = (self.level()..level).fold(self.root().clone(), |node, _| node.padded());
        (level..self.level()).fold(padded, |node: Node, _| node.middle())
    }

    pub(super) fn near(&self) -> Square<'_> {
        Square::near(self.0.near.get_or_init(|| self.root_at(NEAR_LEVEL)))
    }

    /// With `near` in place of the square of [`NEAR_LEVEL`] about the origin.
    fn with_near(&self, near: Node) -> Self {
        let quarters = std::array::from_fn(|quadrant: usize| {
            // From the root's child down to the node next to the origin, and then up again.
            let inner = 3 - quadrant;
            let path: Vec<&Node> =
                std::iter::successors(Some(&self.root().children()[quadrant]), |node| {
                    Some(&node.children()[inner])
                })
                .take(self.level().saturating_sub(NEAR_LEVEL) as usize)
                .collect();
            path.into_iter().rfold(near.children()[quadrant].clone(), |child, parent| {
                let mut children = parent.children().clone();
                children[inner] = child;
                Node::branch(children)
            })
        });
        Self::new(self.kind(), Node::branch(quarters), self.level().max(NEAR_LEVEL))
    }

    /// With the cells from `corner` on replaced. It shares all else with this tree.
    pub fn written(&self, corner: Point, cells: &Cells) -> Result<Self> {
        let rect = Rect::at(corner, cells.size());
        Ok(self.with_near(self.near().written(rect, cells, &mut Builder::default())?))
    }

    pub fn without(&self, rect: Rect) -> Result<Self> {
        Ok(self.with_near(self.near().clipped(rect, false)?))
    }

    pub fn within(&self, rect: Rect) -> Result<Self> {
        Ok(Self::new(self.kind(), self.near().clipped(rect, true)?, NEAR_LEVEL))
    }

    /// As [`CellMap::density`](super::CellMap::density) about `middle`, with a cell standing for a block of level `scale`,
    /// which is above the leaves'.
    pub fn density_about(&self, middle: &BigPoint, scale: u32, blocks: Blocks) -> Result<Vec<u8>> {
        let node = cut::cut(self.root(), self.level(), middle, NEAR_LEVEL + scale)?;
        let mut shares = vec![0; blocks.size.area() as usize];
        Square::near(&node).density(blocks, scale, &mut shares);
        Ok(shares)
    }

    /// As [`CellMap::states`](super::CellMap::states).
    pub(super) fn states_in(&self, blocks: Blocks) -> Vec<u32> {
        self.near().states(blocks, 0)
    }

    /// The same for the blocks of [`density_about`](Self::density_about).
    pub fn states_about(&self, middle: &BigPoint, scale: u32, blocks: Blocks) -> Result<Vec<u32>> {
        let node = cut::cut(self.root(), self.level(), middle, NEAR_LEVEL + scale)?;
        Ok(Square::near(&node).states(blocks, scale))
    }

    /// Refuses to go over the cells `within` one by one, if they are too many. To ask for
    /// everywhere is to ask for all of them, so that is also refused if some lie further out.
    pub fn check_flat(&self, within: Rect) -> Result<()> {
        /// What a leaf takes among the rectangles of a list, and of the lists made from that.
        const LISTED_BYTES: u64 = 3 * size_of::<Rect>() as u64;
        if within.holds(Rect::EVERYWHERE) && self.reaches_far() {
            return Err(Error::far());
        }
        let leaves = self.near().count_leaves(within, MOST_FLAT_LEAVES);
        if leaves > MOST_FLAT_LEAVES {
            return Err(Error::Vast("is too large to go over cell by cell".into()));
        }
        let what = || String::from("going over the pattern cell by cell");
        std::hint::black_box(memory::zeroed::<u8>(leaves * LISTED_BYTES, what)?);
        Ok(())
    }
}

/// For a [`fold`] over nodes.
pub fn children_of<'a>(node: &&'a Node) -> Option<[&'a Node; 4]> {
    node.as_branch().map(<[Node; 4]>::each_ref)
}
