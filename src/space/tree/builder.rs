//! Makes nodes, and each only once.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

use super::fold::make_room;
use super::node::{FastMap, LEAF_SIDE, Node, Plane, used};
use crate::error::Result;
use crate::space::{Cells, Point, Rect, Size};

/// A leaf that is looked up by its cells.
struct ByCells(Node);

impl Borrow<[Plane]> for ByCells {
    fn borrow(&self) -> &[Plane] {
        self.0.planes()
    }
}

impl Hash for ByCells {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.planes().hash(hasher);
    }
}

impl PartialEq for ByCells {
    fn eq(&self, other: &Self) -> bool {
        self.0.planes() == other.0.planes()
    }
}

impl Eq for ByCells {}

/// Of the nodes that one builder makes, those with the same cells are the same node.
#[derive(Default)]
pub struct Builder {
    leaves: FastMap<ByCells, ()>,
    branches: FastMap<[Node; 4], Node>,
}

impl Builder {
    /// How many distinct nodes it has made.
    pub fn len(&self) -> usize {
        self.leaves.len() + self.branches.len()
    }

    pub fn leaf(&mut self, planes: &[Plane]) -> Result<Node> {
        if let Some((ByCells(known), ())) = self.leaves.get_key_value(used(planes)) {
            return Ok(known.clone());
        }
        make_room(&mut self.leaves)?;
        let leaf = Node::leaf(planes);
        self.leaves.insert(ByCells(leaf.clone()), ());
        Ok(leaf)
    }

    pub fn branch(&mut self, children: [Node; 4]) -> Result<Node> {
        make_room(&mut self.branches)?;
        let entry = self.branches.entry(children);
        Ok(entry.or_insert_with_key(|children| Node::branch(children.clone())).clone())
    }

    /// Puts the leaves of `cells` in `found`, under their columns and rows. The cells lie in
    /// `rect`, whose sides are those of leaves.
    pub fn cut_leaves(
        &mut self,
        cells: &Cells,
        rect: Rect,
        found: &mut FastMap<Point, Node>,
    ) -> Result<()> {
        const SIDE: u32 = LEAF_SIDE as u32;
        let Size { width, height } = cells.size();
        let mut planes: Vec<Plane> = vec![[0; _]; cells.planes() as usize];
        for top in (0..height).step_by(LEAF_SIDE) {
            for left in (0..width).step_by(LEAF_SIDE) {
                for (plane, rows) in (0..).zip(&mut planes) {
                    for (y, row) in (top..).zip(rows) {
                        *row = (cells.row(plane, y)[left as usize / 64] >> (left % 64)) as u32;
                    }
                }
                if !used(&planes).is_empty() {
                    let number = |first: i64, at: u32| (first + i64::from(at)) / i64::from(SIDE);
                    let place = Point::new(number(rect.left, left), number(rect.top, top));
                    make_room(found)?;
                    found.insert(place, self.leaf(&planes)?);
                }
            }
        }
        Ok(())
    }

    /// The parents of `nodes`, which are under their columns and rows, under theirs.
    pub fn parents(&mut self, nodes: FastMap<Point, Node>) -> Result<FastMap<Point, Node>> {
        let mut families: FastMap<Point, [Node; 4]> = FastMap::default();
        for (Point { x, y }, node) in nodes {
            make_room(&mut families)?;
            let family = families.entry(Point::new(x >> 1, y >> 1)).or_default();
            family[(2 * (y & 1) + (x & 1)) as usize] = node;
        }
        families.into_iter().map(|(place, children)| Ok((place, self.branch(children)?))).collect()
    }
}
