//! A short code that tells the board that one run began from, from that of any other.
//!
//! Checkpoints hold it, so it must not change. It guards against mix-ups, and not against forgery.

use crate::error::Result;
use crate::space::tree::{FastMap, children_of, fold};
use crate::space::{Board, Cells, Point, Rect, Tree};

/// A tree with so many leaves is summed by its distinct nodes, and not cell by cell.
const MANY_LEAVES: u32 = 1 << 16;

/// A digest of a board's cells, its rule's name, its bounds and its generation.
pub fn fingerprint(board: &Board) -> Result<String> {
    let (header, pattern) = (&board.header, &board.pattern);
    let is_vast = |tree: &&Tree| {
        tree.root().leaves() >= MANY_LEAVES || tree.check_flat(Rect::EVERYWHERE).is_err()
    };
    let cells: u64 = if let Some((soup, _)) = pattern.as_soup() {
        digest(
            [soup.density.to_bits(), soup.seed]
                .into_iter()
                .chain(soup.states.iter().map(u64::from)),
        )
    } else if let Some(tree) = pattern.unshifted_tree().filter(is_vast) {
        sum_of_nodes(tree)?
    } else {
        let mut sum: u128 = 0;
        pattern.each_piece(|corner: Point, cells: &Cells| {
            sum = sum.wrapping_add(sum_of_cells(corner, cells));
            Ok(())
        })?;
        digest([sum as u64, (sum >> 64) as u64])
    };
    let (rule, topology) = (&header.world.rule, header.world.topology);
    let words = format!("{rule} {topology} {} {}", topology.edges(), header.generation);
    Ok(format!("{:016x}", digest(words.bytes().map(u64::from).chain([cells]))))
}

/// Stirs each number in with the finaliser of SplitMix64.
fn digest(numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().fold(0, |state: u64, number: u64| {
        let x = (state ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    })
}

/// Each word of 64 cells that starts at a multiple of 64, times a number that is drawn from its
/// place. The parts of a word add up to the whole, so it is the same however a board is cut up.
fn sum_of_cells(corner: Point, cells: &Cells) -> u128 {
    let (first_column, shift) = (corner.x.div_euclid(64), corner.x.rem_euclid(64));
    let mut sum: u128 = 0;
    for plane in 0..cells.planes() {
        for y in 0..cells.size().height {
            let row = digest([plane.into(), (corner.y + i64::from(y)) as u64]);
            for (column, &word) in (first_column..).zip(cells.row(plane, y)) {
                let aligned = u128::from(word) << shift;
                for (column, part) in
                    [(column, aligned as u64), (column + 1, (aligned >> 64) as u64)]
                {
                    let weight = digest([row ^ column as u64]);
                    sum = sum.wrapping_add(u128::from(part) * u128::from(weight));
                }
            }
        }
    }
    sum
}

fn sum_of_nodes(tree: &Tree) -> Result<u64> {
    let root = fold(tree.root(), &mut FastMap::default(), children_of, |node, children| {
        let rows = node.planes().as_flattened().iter().map(|&row: &u32| u64::from(row));
        Ok(digest(rows.chain(children.into_iter().flatten())))
    })?;
    Ok(digest([root, tree.level().into()]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::{CellKind, Rule};
    use crate::space::{Offset, Pattern, Size, Soup, Source, World};

    fn of(pattern: &Pattern) -> String {
        fingerprint(&Board::new(World::plane(Rule::life()), pattern).unwrap()).unwrap()
    }

    #[test]
    fn it_follows_the_cells_and_not_how_they_are_held() {
        let cells = Soup::new(0.5, 1).read(Size::new(150, 70).region()).unwrap();
        let whole = Pattern::dense(CellKind::BINARY, Point::new(-77, -5), cells).unwrap();
        let mut list = whole.cells().unwrap();
        let in_pages = Pattern::from_cells(CellKind::BINARY, list.clone()).unwrap();
        assert_eq!(of(&whole), "06d2a0999ba075cb");
        assert_eq!(of(&in_pages), of(&whole));
        assert_eq!(of(&Tree::of(&whole).unwrap().into()), of(&whole));

        assert_ne!(of(&whole.shifted(Offset::new(64, 0))), of(&whole));
        list.pop();
        assert_ne!(of(&Pattern::from_cells(CellKind::BINARY, list).unwrap()), of(&whole));
    }
}
