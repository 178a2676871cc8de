//! A tree that has been read. It is measured first, and then only its occupied parts are expanded.

use std::collections::HashMap;

use super::{CENTRE, LEAF_LEVEL, QUADRANTS};
use crate::error::Error;
use crate::format::buffer::CellBuffer;
use crate::format::draft::Draft;
use crate::format::fault::{Fault, Outcome};
use crate::format::limits::{check_room, too_far};
use crate::space::{Axis, FAR, Point, Rect, memory};

#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Empty {
        level: u8,
    },
    /// A byte a row, with bit 0 on the left.
    Picture([u8; 8]),
    States([u8; 4]),
    /// A child that holds no cell is always 0.
    Branch {
        level: u8,
        children: [u32; 4],
    },
}

impl Node {
    pub fn level(self) -> u8 {
        match self {
            Self::Picture(_) => LEAF_LEVEL,
            Self::States(_) => 1,
            Self::Empty { level } | Self::Branch { level, .. } => level,
        }
    }

    pub fn is_empty(self) -> bool {
        matches!(self, Self::Empty { .. })
    }

    pub fn or_empty(self) -> Self {
        match self {
            Self::Picture([0, 0, 0, 0, 0, 0, 0, 0])
            | Self::States([0, 0, 0, 0])
            | Self::Branch { children: [0, 0, 0, 0], .. } => Self::Empty { level: self.level() },
            _ => self,
        }
    }
}

/// The cells of a small node: for each plane, a word a row.
type Block = [[u64; 64]; 8];
const BLOCK_LEVEL: u8 = 6;

/// The cells of a node of this level become pieces of the pattern together.
const PIECE_LEVEL: u8 = 11;

/// What a pattern spends on a piece, however few its cells.
const LEAST_BLOCK_BYTES: u64 = 150;

/// What a node comes to when it is expanded. The bytes are those of its occupied blocks; a
/// pattern that joins blocks also keeps the space between them.
#[derive(Clone, Copy, Default)]
struct Measure {
    bytes: u64,
    highest_state: u8,
}

/// The nodes by number.
pub struct Tree(Vec<Node>);

impl Tree {
    pub fn new() -> Self {
        Self(vec![Node::Empty { level: 0 }])
    }

    pub fn get(&self, number: u32) -> Option<Node> {
        self.0.get(number as usize).copied()
    }

    pub fn push(&mut self, node: Node) -> Outcome {
        let count = self.0.len();
        if count == self.0.capacity() {
            let what = || format!("a Macrocell tree of more than {count} nodes");
            let needed = (count * size_of::<Node>()) as u64;
            memory::check(needed, what)?;
            self.0.try_reserve(count).map_err(|_| Error::Allocation { what: what(), needed })?;
        }
        self.0.push(node);
        Ok(())
    }

    pub fn expand(&self, draft: &mut Draft) -> Outcome {
        let root = self.0.len() - 1;
        let level = self.0[root].level();
        if self.0[..root].iter().any(|node| node.level() >= level) {
            return Err(Fault::new("the file is cut short: its last node is not the tree's root"));
        }
        if self.0[root].is_empty() {
            return Ok(());
        }
        // Positions count from the root's centre, so that the buffer's tiles line up with the nodes.
        draft.shift = CENTRE.offset();
        let start = -(1_i128 << (level - 1));
        let edge = |axis: Axis, end: u8| {
            let at = start + self.edge(root, axis, end);
            i64::try_from(at)
                .ok()
                .filter(|at| at.unsigned_abs() <= 2 * FAR as u64)
                .ok_or_else(too_far)
        };
        let first = Point::new(edge(Axis::X, 0)?, edge(Axis::Y, 0)?);
        let extent = Rect::spanning(first, Point::new(edge(Axis::X, 1)?, edge(Axis::Y, 1)?));
        draft.check_extent(extent)?;
        let Measure { bytes, highest_state } =
            self.measure(root, &self.uses()?, &mut HashMap::new())?;
        check_room(bytes, || format!("a pattern of {extent} cells"))?;
        draft.buffer.note_state(highest_state);
        self.draw(root, [start; 2], &mut draft.buffer)
    }

    /// How many times each node is a child, up to 255.
    fn uses(&self) -> Outcome<Vec<u8>> {
        let count = self.0.len();
        let mut uses: Vec<u8> =
            memory::zeroed(count as u64, || format!("a Macrocell tree of {count} nodes"))?;
        for (child, _) in (0..count).flat_map(|node| self.children(node)) {
            uses[child] = uses[child].saturating_add(1);
        }
        Ok(uses)
    }

    /// A node that is shared is measured once, so the work follows the file's length.
    fn measure(
        &self,
        node: usize,
        uses: &[u8],
        known: &mut HashMap<usize, Measure>,
    ) -> Outcome<Measure> {
        if let Some(&measure) = known.get(&node) {
            return Ok(measure);
        }
        let mut measure = Measure::default();
        if self.0[node].level() > BLOCK_LEVEL {
            for (child, _) in self.children(node) {
                let Measure { bytes, highest_state } = self.measure(child, uses, known)?;
                measure.bytes = measure.bytes.saturating_add(bytes);
                measure.highest_state = measure.highest_state.max(highest_state);
            }
        } else {
            let mut rows = 0;
            self.survey(node, 0, &mut rows, &mut measure.highest_state);
            let height = rows.ilog2() + 1 - rows.trailing_zeros();
            let planes = measure.highest_state.ilog2() + 1;
            measure.bytes = LEAST_BLOCK_BYTES.max((8 * height * planes).into());
        }
        if uses[node] > 1 {
            known.try_reserve(1).map_err(|_| Error::Allocation {
                what: format!("a Macrocell tree of {} nodes", self.0.len()),
                needed: (self.0.len() * (size_of::<Node>() + size_of::<(usize, Measure)>())) as u64,
            })?;
            known.insert(node, measure);
        }
        Ok(measure)
    }

    /// Notes the `rows` of a block that a node in it uses from row `y` on, and its `highest` state.
    fn survey(&self, node: usize, y: u32, rows: &mut u64, highest: &mut u8) {
        match self.0[node] {
            Node::Empty { .. } => {}
            Node::Picture(picture) => {
                for (y, row) in (y..).zip(picture) {
                    *rows |= u64::from(row != 0) << y;
                }
                *highest = (*highest).max(1);
            }
            Node::States(states) => {
                for (state, [_, dy]) in states.into_iter().zip(QUADRANTS) {
                    *rows |= u64::from(state != 0) << (y + u32::from(dy));
                    *highest = (*highest).max(state);
                }
            }
            Node::Branch { level, .. } => {
                for (child, [_, dy]) in self.children(node) {
                    self.survey(child, y + (u32::from(dy) << (level - 1)), rows, highest);
                }
            }
        }
    }

    /// How far into `root` the first (`end` 0) or last (`end` 1) cell on `axis` lies.
    ///
    /// It follows the distinct nodes that touch that edge down the tree, so the work depends on
    /// the file's length and not on the pattern's size.
    fn edge(&self, root: usize, axis: Axis, end: u8) -> i128 {
        let (mut front, mut offset) = (vec![root], 0);
        for level in (BLOCK_LEVEL..self.0[root].level()).rev() {
            let half = |side: u8| -> Vec<usize> {
                let children = front.iter().flat_map(|&node| self.children(node));
                children
                    .filter(|&(_, [x, y])| axis.pick(x, y) == side)
                    .map(|(child, _)| child)
                    .collect()
            };
            let (side, nodes) = match half(end) {
                outer if outer.is_empty() => (1 - end, half(1 - end)),
                outer => (end, outer),
            };
            offset += i128::from(side) << level;
            front = nodes;
            front.sort_unstable();
            front.dedup();
        }
        let mut block = [[0; _]; _];
        for node in front {
            self.paint(node, [0, 0], &mut block);
        }
        let rows = block.iter().flat_map(|plane| plane.iter().enumerate());
        let used = rows.fold(0, |used, (y, &row)| used | axis.pick(row, u64::from(row != 0) << y));
        offset + i128::from(if end == 0 { used.trailing_zeros() } else { used.ilog2() })
    }

    /// The children that hold cells, with their column and row.
    fn children(&self, node: usize) -> impl Iterator<Item = (usize, [u8; 2])> {
        let children = match self.0[node] {
            Node::Branch { children, .. } => children,
            _ => [0; 4],
        };
        children.map(|child| child as usize).into_iter().zip(QUADRANTS).filter(|(c, _)| *c != 0)
    }

    /// Adds a node that is no larger than a block to `block`, from (`x`, `y`) on.
    fn paint(&self, node: usize, [x, y]: [usize; 2], block: &mut Block) {
        match self.0[node] {
            Node::Empty { .. } => {}
            Node::Picture(rows) => {
                for (word, row) in block[0][y..].iter_mut().zip(rows) {
                    *word |= u64::from(row) << x;
                }
            }
            Node::States(states) => {
                for (state, [dx, dy]) in states.into_iter().zip(QUADRANTS) {
                    for (plane, rows) in (0..8 - state.leading_zeros()).zip(&mut *block) {
                        let bit = u64::from(state >> plane & 1);
                        rows[y + usize::from(dy)] |= bit << (x + usize::from(dx));
                    }
                }
            }
            Node::Branch { level, .. } => {
                for (child, at) in self.children(node) {
                    let [dx, dy] = at.map(|at| usize::from(at) << (level - 1));
                    self.paint(child, [x + dx, y + dy], block);
                }
            }
        }
    }

    fn draw(&self, node: usize, corner: [i128; 2], buffer: &mut CellBuffer) -> Outcome {
        let level = self.0[node].level();
        if level > BLOCK_LEVEL {
            for (child, at) in self.children(node) {
                let corner = [0, 1].map(|i| corner[i] + (i128::from(at[i]) << (level - 1)));
                self.draw(child, corner, buffer)?;
            }
            return if level == PIECE_LEVEL { buffer.flush() } else { Ok(()) };
        }
        let [x, top] = corner.map(|at| at as i64);
        let mut block = [[0; _]; _];
        self.paint(node, [0, 0], &mut block);
        for (plane, rows) in block.iter().enumerate().filter(|(_, rows)| **rows != [0; _]) {
            (top..)
                .zip(rows)
                .try_for_each(|(y, &row)| buffer.stamp(Point::new(x, y), plane, row))?;
        }
        Ok(())
    }
}
