//! Reads the tree, measures it, and only then expands it.

use super::{CENTRE, LEAF_LEVEL, QUADRANTS};
use crate::error::Error;
use crate::format::canvas::{Canvas, FAR, check_room, too_far};
use crate::format::draft::{Draft, generation};
use crate::format::fault::{Fault, Outcome};
use crate::format::text::{Line, Text};
use crate::format::{notes, rule_field};
use crate::space::{Size, memory};

/// Coordinates in a tree of this level still fit in 128 bits.
const MAX_LEVEL: u8 = 126;

#[derive(Clone, Copy, PartialEq)]
enum Node {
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
    fn level(self) -> u8 {
        match self {
            Self::Picture(_) => LEAF_LEVEL,
            Self::States(_) => 1,
            Self::Empty { level } | Self::Branch { level, .. } => level,
        }
    }

    fn or_empty(self) -> Self {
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

/// The nodes by number.
struct Tree(Vec<Node>);

pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.line()?;
    let mut tree = Tree(vec![Node::Empty { level: 0 }]);
    while let Some(first) = text.skip_space()? {
        if first == b'#' {
            take_comment(&text.comment()?, draft)?;
        } else {
            let line = text.line()?;
            let node = match first {
                b'.' | b'*' | b'$' => picture(&line)?,
                _ => tree.branch(&line, &draft.canvas)?,
            };
            tree.push(node.or_empty())?;
        }
    }
    tree.expand(draft)
}

fn take_comment(line: &Line, draft: &mut Draft) -> Outcome {
    if let Some(field) = line.tagged("#R") {
        rule_field::read(draft, line, field)?;
    } else if let Some(number) = line.tagged("#G") {
        draft.generation = generation(line, number)?;
    } else if line.tagged("#FRAMES").is_some() {
        return Err(line.fault(&line.text, "timelines are not supported; save one frame in Golly"));
    } else {
        notes::take(&mut draft.notes, line);
    }
    Ok(())
}

fn picture(line: &Line) -> Outcome<Node> {
    let (mut rows, mut x, mut y) = ([0; 8], 0, 0);
    for (at, byte) in line.text.bytes().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x < 8 && y < 8 => {
                rows[y] |= u8::from(byte == b'*') << x;
                x += 1;
            }
            b'.' | b'*' => return Err(line.fault(&line.text[at..], "a leaf is larger than 8 × 8")),
            _ => return Err(line.expected(&line.text[at..], "., * or $")),
        }
    }
    Ok(Node::Picture(rows))
}

impl Tree {
    fn push(&mut self, node: Node) -> Outcome {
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

    fn branch(&self, line: &Line, canvas: &Canvas) -> Outcome<Node> {
        let words: Vec<&str> = line.text.split_whitespace().take(6).collect();
        let Ok([level, parts @ ..]) = <[&str; 5]>::try_from(words) else {
            return Err(line.expected(&line.text, "a leaf, or a level and four children"));
        };
        let level = match line.parse::<u64>(level, "a node's level")? {
            0 => return Err(line.expected(level, "a level of 1 or more")),
            number if number > MAX_LEVEL.into() => {
                let cause = format!("the pattern is too large: a node is 2^{number} cells a side");
                return Err(line.fault(level, cause));
            }
            number => number as u8,
        };
        let (mut states, mut children) = ([0; 4], [0; 4]);
        for (index, part) in parts.into_iter().enumerate() {
            if level == 1 {
                let state = line.parse(part, "a state from 0 to 255")?;
                states[index] = canvas.admit(state).map_err(|f| f.at(line.place_of(part)))?;
                continue;
            }
            let number: u32 = line.parse(part, "a node's number")?;
            children[index] = match self.0.get(number as usize) {
                None => return Err(line.fault(part, format!("node {number} is not defined yet"))),
                Some(child) if number != 0 && child.level() != level - 1 => {
                    let (found, wanted) = (child.level(), level - 1);
                    let cause = format!("node {number} has level {found}, not {wanted}");
                    return Err(line.fault(part, cause));
                }
                Some(Node::Empty { .. }) => 0,
                Some(_) => number,
            };
        }
        Ok(if level == 1 { Node::States(states) } else { Node::Branch { level, children } })
    }

    fn expand(&self, draft: &mut Draft) -> Outcome {
        let root = self.0.len() - 1;
        let level = self.0[root].level();
        if self.0[..root].iter().any(|node| node.level() >= level) {
            return Err(Fault::new("the file is cut short: its last node is not the tree's root"));
        }
        if matches!(self.0[root], Node::Empty { .. }) {
            return Ok(());
        }
        let corner = CENTRE.map(|centre| centre - (1 << (level - 1)));
        let extent = [0, 1].map(|axis| [0, 1].map(|end| corner[axis] + self.edge(root, axis, end)));
        let [width, height] = extent.map(|[first, last]| last.abs_diff(first) + 1);
        check_room(Size::checked(width, height)?)?;
        if extent.as_flattened().iter().any(|at| at.abs() > FAR.into()) {
            return Err(too_far());
        }
        self.draw(root, corner, &mut draft.canvas)
    }

    /// How far into `root` the first (`end` 0) or last (`end` 1) cell on `axis` lies.
    ///
    /// It follows the distinct nodes that touch that edge down the tree, so the work depends on
    /// the file's length and not on the pattern's size.
    fn edge(&self, root: usize, axis: usize, end: u8) -> i128 {
        let (mut front, mut offset) = (vec![root], 0);
        for level in (BLOCK_LEVEL..self.0[root].level()).rev() {
            let half = |side: u8| -> Vec<usize> {
                let children = front.iter().flat_map(|&node| self.children(node));
                children.filter(|(_, at)| at[axis] == side).map(|(child, _)| child).collect()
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
        front.iter().for_each(|&node| self.paint(node, [0, 0], &mut block));
        let rows = block.iter().flat_map(|plane| plane.iter().enumerate());
        let used = rows.fold(0, |used, (y, &row)| used | [row, u64::from(row != 0) << y][axis]);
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

    fn draw(&self, node: usize, corner: [i128; 2], canvas: &mut Canvas) -> Outcome {
        let level = self.0[node].level();
        if level > BLOCK_LEVEL {
            return self.children(node).try_for_each(|(child, at)| {
                let corner = [0, 1].map(|i| corner[i] + (i128::from(at[i]) << (level - 1)));
                self.draw(child, corner, canvas)
            });
        }
        let [x, top] = corner.map(|at| at as i64);
        let mut block = [[0; _]; _];
        self.paint(node, [0, 0], &mut block);
        for (plane, rows) in block.iter().enumerate().filter(|(_, rows)| **rows != [0; _]) {
            (top..).zip(rows).try_for_each(|(y, &row)| canvas.stamp(x, y, plane, row))?;
        }
        Ok(())
    }
}
