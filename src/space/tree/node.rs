//! A square of cells that never changes, and may be a part of many trees.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::RandomState;

use crate::space::presence;

/// A node of level n is 2ⁿ cells a side. Those of this level are leaves.
pub const LEAF_LEVEL: u32 = 5;
pub const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// One bit of the state of each cell of a leaf: a word a row, with bit 0 on the left.
pub type Plane = [u32; LEAF_SIDE];

/// The column and row of a node's children, in their order.
pub const QUADRANTS: [[usize; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

pub type FastMap<K, V> = std::collections::HashMap<K, V, RandomState>;
pub type FastSet<K> = std::collections::HashSet<K, RandomState>;

/// A node does not know its level. Nodes are equal only if they are one and the same, or empty.
#[derive(Clone, Default)]
pub struct Node(Option<Arc<Inner>>);

struct Inner {
    content: Content,
    population: u64,
    leaves: u32,
    share: f32,
    states: u32,
}

enum Content {
    /// The last plane is not empty.
    Leaf(Box<[Plane]>),
    Branch([Node; 4]),
}

static NO_CHILDREN: [Node; 4] = [Node::EMPTY; 4];

impl Node {
    pub const EMPTY: Self = Self(None);

    /// What a node takes, beside its planes, with the counts of its `Arc`.
    pub const BYTES: u64 = (size_of::<Inner>() + 2 * size_of::<usize>()) as u64;

    pub fn leaf(planes: &[Plane]) -> Self {
        let planes = used(planes);
        let in_row = |y: usize| planes.iter().fold(0, |any, plane| any | plane[y]).count_ones();
        let population: u32 = (0..LEAF_SIDE).map(in_row).sum();
        Self((population > 0).then(|| {
            Arc::new(Inner {
                content: Content::Leaf(planes.into()),
                population: population.into(),
                leaves: 1,
                share: population as f32 / (LEAF_SIDE * LEAF_SIDE) as f32,
                states: states_of(planes),
            })
        }))
    }

    pub fn branch(children: [Self; 4]) -> Self {
        let population = children.iter().map(Self::population).fold(0, u64::saturating_add);
        let leaves = children.iter().map(Self::leaves).fold(0, u32::saturating_add);
        let share = children.iter().map(Self::share).sum::<f32>() / 4.0;
        let states = children.iter().map(Self::states).fold(0, presence::join);
        let inner =
            || Inner { content: Content::Branch(children), population, leaves, share, states };
        Self((population > 0).then(|| Arc::new(inner())))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// `None` for a leaf, and for empty space.
    pub fn as_branch(&self) -> Option<&[Self; 4]> {
        match &self.0.as_ref()?.content {
            Content::Branch(children) => Some(children),
            Content::Leaf(_) => None,
        }
    }

    /// The children of an empty node are empty.
    pub fn children(&self) -> &[Self; 4] {
        self.as_branch().unwrap_or(&NO_CHILDREN)
    }

    /// A leaf's planes, up to the highest that it uses.
    pub fn planes(&self) -> &[Plane] {
        match self.0.as_ref().map(|inner| &inner.content) {
            Some(Content::Leaf(planes)) => planes,
            Some(Content::Branch(_)) | None => &[],
        }
    }

    /// Which cells of a leaf have a state other than 0.
    pub fn silhouette(&self) -> Plane {
        std::array::from_fn(|y| self.planes().iter().fold(0, |any, plane| any | plane[y]))
    }

    /// The count saturates at `u64::MAX`.
    pub fn population(&self) -> u64 {
        self.0.as_ref().map_or(0, |inner| inner.population)
    }

    /// The leaves that hold cells, each counted wherever it lies. It stops at `u32::MAX`.
    pub fn leaves(&self) -> u32 {
        self.0.as_ref().map_or(0, |inner| inner.leaves)
    }

    /// Roughly how much of it is populated, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.0.as_ref().map_or(0.0, |inner| inner.share)
    }

    /// Its word of [`presence`].
    pub fn states(&self) -> u32 {
        self.0.as_ref().map_or(0, |inner| inner.states)
    }

    /// The node of the next level that has this branch in its middle.
    pub fn padded(&self) -> Self {
        Self::branch(std::array::from_fn(|quadrant| {
            let mut children = NO_CHILDREN.clone();
            children[3 - quadrant] = self.children()[quadrant].clone();
            Self::branch(children)
        }))
    }

    /// The middle of a node whose children are branches, which is of the level below.
    pub fn middle(&self) -> Self {
        Self::branch(std::array::from_fn(|at| self.children()[at].children()[3 - at].clone()))
    }

    /// Whether all of its cells lie in its [`middle`](Self::middle).
    pub fn has_empty_rim(&self) -> bool {
        self.children().iter().enumerate().all(|(quadrant, child)| {
            (0..4).all(|at| at == 3 - quadrant || child.children()[at].is_empty())
        })
    }

    fn address(&self) -> usize {
        self.0.as_ref().map_or(0, |inner| Arc::as_ptr(inner).addr())
    }
}

/// A row of a leaf, with a word for each plane that a byte could need.
pub fn row_of(planes: &[Plane], y: usize) -> [u64; 8] {
    std::array::from_fn(|plane: usize| planes.get(plane).map_or(0, |rows| rows[y].into()))
}

/// For a leaf that is not empty.
fn states_of(planes: &[Plane]) -> u32 {
    if planes.len() == 1 {
        return presence::of(1);
    }
    let mut states = 0;
    for y in 0..LEAF_SIDE {
        let row = &row_of(planes, y)[..planes.len()];
        presence::each_state(row, |word, _| states = presence::join(states, word));
    }
    states
}

/// Without the empty planes at the top.
pub fn used(planes: &[Plane]) -> &[Plane] {
    &planes[..planes.iter().rposition(|plane| *plane != [0; _]).map_or(0, |last| last + 1)]
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.address().hash(hasher);
    }
}

impl Inner {
    /// Lets go of the children, and keeps in `orphans` those that nothing else holds.
    fn release(&mut self, orphans: &mut Vec<Self>) {
        if let Content::Branch(children) = &mut self.content {
            orphans
                .extend(children.iter_mut().filter_map(|child| Arc::into_inner(child.0.take()?)));
        }
    }
}

impl Drop for Inner {
    /// The compiler's own would recurse as deep as the tree is.
    fn drop(&mut self) {
        let mut orphans = Vec::new();
        self.release(&mut orphans);
        while let Some(mut orphan) = orphans.pop() {
            orphan.release(&mut orphans);
        }
    }
}
