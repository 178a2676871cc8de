//! Writes nodes, each as a line, and gives them their numbers.

use std::io::Write;

use super::{LEAF_LEVEL, QUADRANTS};
use crate::format::fault::Outcome;
use crate::space::tree::FastMap;

/// A node that has been forgotten is written again, which readers accept. That bounds the memory.
const REMEMBERED: usize = 900_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Picture([u8; 8]),
    /// A level and four children, which at level 1 are states.
    Branch(u32, [u64; 4]),
}

/// 8 × 8 cells: for each plane, a byte a row.
pub type Leaf = [[u8; 8]; 8];

pub struct Lines<'a> {
    out: &'a mut dyn Write,
    numbers: FastMap<Node, u64>,
    written: u64,
    /// Whether leaves are pictures, or else trees of states.
    has_two_states: bool,
}

impl<'a> Lines<'a> {
    pub fn new(out: &'a mut dyn Write, has_two_states: bool) -> Self {
        Self { out, numbers: FastMap::default(), written: 0, has_two_states }
    }

    /// The number of a leaf, which is 0 if it is empty.
    pub fn leaf(&mut self, leaf: &Leaf) -> Outcome<u64> {
        match leaf.iter().rposition(|rows| *rows != [0; 8]) {
            None => Ok(0),
            Some(_) if self.has_two_states => self.number(Node::Picture(leaf[0])),
            Some(last) => self.states(&leaf[..=last], 0, 0, LEAF_LEVEL.into()),
        }
    }

    /// The number of a branch, which is 0 if it is empty.
    pub fn branch(&mut self, level: u32, children: [u64; 4]) -> Outcome<u64> {
        if children == [0; 4] { Ok(0) } else { self.number(Node::Branch(level, children)) }
    }

    /// The number of the node at (`x`, `y`) in a leaf's `planes`; at level 0, the cell's state.
    fn states(&mut self, planes: &[[u8; 8]], x: usize, y: usize, level: u32) -> Outcome<u64> {
        if level == 0 {
            return Ok(planes
                .iter()
                .rfold(0, |state, rows| state << 1 | u64::from(rows[y] >> x & 1)));
        }
        let mut children = [0; 4];
        for (child, at) in children.iter_mut().zip(QUADRANTS) {
            let [dx, dy] = at.map(|at| at << (level - 1));
            *child = self.states(planes, x + dx, y + dy, level - 1)?;
        }
        self.branch(level, children)
    }

    /// Writes `node` unless it is known to have been written.
    fn number(&mut self, node: Node) -> Outcome<u64> {
        if let Some(&number) = self.numbers.get(&node) {
            return Ok(number);
        }
        match node {
            Node::Branch(level, [a, b, c, d]) => writeln!(self.out, "{level} {a} {b} {c} {d}")?,
            Node::Picture(rows) => {
                let mut line = Vec::with_capacity(73);
                let height = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
                for row in &rows[..height] {
                    let width = 8 - row.leading_zeros();
                    line.extend((0..width).map(|x| b".*"[usize::from(row >> x & 1)]));
                    line.push(b'$');
                }
                line.push(b'\n');
                self.out.write_all(&line)?;
            }
        }
        if self.numbers.len() == REMEMBERED {
            self.numbers.clear();
        }
        self.written += 1;
        self.numbers.insert(node, self.written);
        Ok(self.written)
    }
}
