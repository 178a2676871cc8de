//! The nodes of a file as they have been read, and the tree that they make.

use super::{CENTRE, LEAF_LEVEL, QUADRANTS};
use crate::error::Error;
use crate::format::fault::{Fault, Outcome};
use crate::format::reading::draft::Draft;
use crate::rule::{CellKind, MAX_STATES};
use crate::space::tree::{self, Builder, FastMap, Plane, fold};
use crate::space::{Offset, memory};

#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Empty {
        level: u32,
    },
    /// A byte a row, with bit 0 on the left.
    Picture([u8; 8]),
    States([u8; 4]),
    /// A child that holds no cell is always 0.
    Branch {
        level: u32,
        children: [u32; 4],
    },
}

impl Node {
    pub fn level(self) -> u32 {
        match self {
            Self::Picture(_) => LEAF_LEVEL.into(),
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

    /// Gives `draft` the cells, as a tree that shares what the file does.
    pub fn finish(&self, draft: &mut Draft) -> Outcome {
        let last = self.0.len() - 1;
        let level = self.0[last].level();
        if self.0[..last].iter().any(|node| node.level() >= level) {
            return Err(Fault::new("the file is cut short: its last node is not the tree's root"));
        }
        if self.0[last].is_empty() {
            return Ok(());
        }
        let split = |&number: &u32| match self.0[number as usize] {
            Node::Branch { level, children } if level > tree::LEAF_LEVEL => Some(children),
            _ => None,
        };
        let mut builder = Builder::default();
        let mut root = fold(last as u32, &mut FastMap::default(), split, |&number, children| {
            if let Some(children) = children {
                return builder.branch(children);
            }
            let mut planes = [[0; _]; 8];
            self.paint(number, [0, 0], &mut planes);
            builder.leaf(&planes)
        })?;
        let mut centre = CENTRE;
        if level <= tree::LEAF_LEVEL {
            // So small a pattern is one leaf, which starts at the new root's centre.
            root =
                tree::Node::branch([tree::Node::EMPTY, tree::Node::EMPTY, tree::Node::EMPTY, root]);
            centre = centre - Offset::new(1 << (level - 1), 1 << (level - 1));
        }
        let tree =
            tree::Tree::new(CellKind::States(MAX_STATES), root, level.max(tree::LEAF_LEVEL + 1));
        draft.buffer.note_state(tree.highest_state());
        draft.pattern = Some(tree.shifted(&centre.into())?.into());
        Ok(())
    }

    /// Adds a node that is no larger than a leaf to its `planes`, from (`x`, `y`) on.
    fn paint(&self, number: u32, [x, y]: [usize; 2], planes: &mut [Plane; 8]) {
        match self.0[number as usize] {
            Node::Empty { .. } => {}
            Node::Picture(rows) => {
                for (word, row) in planes[0][y..].iter_mut().zip(rows) {
                    *word |= u32::from(row) << x;
                }
            }
            Node::States(states) => {
                for (state, [dx, dy]) in states.into_iter().zip(QUADRANTS) {
                    for (plane, rows) in (0..8 - state.leading_zeros()).zip(&mut *planes) {
                        rows[y + dy] |= u32::from(state >> plane & 1) << (x + dx);
                    }
                }
            }
            Node::Branch { level, children } => {
                for (child, at) in children.into_iter().zip(QUADRANTS) {
                    let [dx, dy] = at.map(|at: usize| at << (level - 1));
                    self.paint(child, [x + dx, y + dy], planes);
                }
            }
        }
    }
}
