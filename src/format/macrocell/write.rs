//! Builds the tree from the top row down, writing each node as soon as it is complete.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use super::{CENTRE, LEAF_LEVEL, QUADRANTS};
use crate::format::extract::Extract;
use crate::format::fault::Outcome;
use crate::format::{notes, rule_field};
use crate::space::{Cells, Region, Size};

/// A node that has been forgotten is written again, which readers accept. That bounds the memory.
const REMEMBERED: usize = 900_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Picture([u8; 8]),
    /// A level and four children, which at level 1 are states.
    Branch(u8, [u64; 4]),
}

/// The row of nodes of one level that is still gathering its children.
#[derive(Default)]
struct OpenRow {
    row: u64,
    by_column: BTreeMap<u64, [u64; 4]>,
}

struct Builder<'a> {
    out: &'a mut dyn Write,
    numbers: HashMap<Node, u64>,
    written: u64,
    /// By level, up to the root's.
    open: Vec<OpenRow>,
}

pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    let header = extract.header;
    writeln!(out, "[M2] (agar {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", rule_field::print(header))?;
    if header.generation != 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    notes::write(out, &header.notes, &notes::HASH)?;

    let size = extract.region.size;
    let start = [0, 1].map(|axis| i128::from(extract.origin()[axis]) - CENTRE[axis]);
    let reach = [0, 1].map(|axis| (-start[axis]).max(start[axis] + i128::from(size.sides()[axis])));
    let half = (reach[0].max(reach[1]).max(8) as u128).next_power_of_two();
    let [left, top] = start.map(|at| (at + half as i128) as u64);
    let open = (0..=half.ilog2() + 1).map(|_| OpenRow::default()).collect();
    let mut builder = Builder { out, numbers: HashMap::new(), written: 0, open };

    // Eight rows at a time, shifted so that each byte of a word is a row of one leaf.
    let indent = (left % 8) as u32;
    let blank = Cells::new(Size::new(indent + size.width, 8), header.world.rule.planes())?;
    let (mut strip, mut rows) = (blank.clone(), extract.rows());
    let bottom = top + u64::from(size.height) - 1;
    let mut y = top;
    while let Some((band, row)) = rows.next()? {
        let from = Region::new(0, row, size.width, 1);
        strip.copy_from(indent, (y % 8) as u32, band, from);
        if y % 8 == 7 || y == bottom {
            builder.add_strip(&strip, left / 8, y / 8)?;
            strip.clone_from(&blank);
        }
        y += 1;
    }
    (LEAF_LEVEL + 1..builder.open.len() as u8).try_for_each(|level| builder.close(level))
}

impl Builder<'_> {
    fn add_strip(&mut self, strip: &Cells, first_column: u64, row: u64) -> Outcome {
        let mut occupied = vec![0; strip.stride()];
        for y in 0..8 {
            occupied.iter_mut().zip(strip.occupied(y)).for_each(|(any, word)| *any |= word);
        }
        let leaves = (0..).zip(occupied.into_iter().flat_map(u64::to_le_bytes));
        for (leaf, _) in leaves.filter(|&(_, any)| any != 0) {
            let byte = |y: usize| strip.row(0, y as u32)[leaf / 8].to_le_bytes()[leaf % 8];
            let number = match strip.planes() {
                1 => self.number(Node::Picture(std::array::from_fn(byte)))?,
                _ => self.states(strip, leaf as u32 * 8, 0, LEAF_LEVEL)?,
            };
            self.adopt(LEAF_LEVEL + 1, first_column + leaf as u64, row, number)?;
        }
        Ok(())
    }

    /// The number of the node at (`x`, `y`) in `strip`; at level 0, the cell's state.
    fn states(&mut self, strip: &Cells, x: u32, y: u32, level: u8) -> Outcome<u64> {
        if level == 0 {
            return Ok(if x < strip.size().width { strip.get(x, y) } else { 0 });
        }
        let mut children = [0; 4];
        for (child, at) in children.iter_mut().zip(QUADRANTS) {
            let [dx, dy] = at.map(|at| u32::from(at) << (level - 1));
            *child = self.states(strip, x + dx, y + dy, level - 1)?;
        }
        if children == [0; 4] { Ok(0) } else { self.number(Node::Branch(level, children)) }
    }

    /// Hands the node at `column` and `row` of its own level to its parent, of `level`.
    fn adopt(&mut self, level: u8, column: u64, row: u64, child: u64) -> Outcome {
        let index = usize::from(level);
        if index == self.open.len() {
            return Ok(());
        }
        if self.open[index].row != row / 2 {
            self.close(level)?;
            self.open[index].row = row / 2;
        }
        let children = self.open[index].by_column.entry(column / 2).or_default();
        children[(row % 2 * 2 + column % 2) as usize] = child;
        Ok(())
    }

    fn close(&mut self, level: u8) -> Outcome {
        let OpenRow { row, by_column } = std::mem::take(&mut self.open[usize::from(level)]);
        by_column.into_iter().try_for_each(|(column, children)| {
            let number = self.number(Node::Branch(level, children))?;
            self.adopt(level + 1, column, row, number)
        })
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
