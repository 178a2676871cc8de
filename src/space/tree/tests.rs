//! A tree is judged by a pattern of dense pieces with the same cells.

use num_bigint::BigInt;
use proptest::prelude::*;

use super::*;
use crate::space::{CellMap, FAR, Offset, Pattern, Size};

const KIND: CellKind = CellKind::States(6);

fn clusters(rng: &mut fastrand::Rng, about: Point) -> Pattern {
    let mut cells = Vec::new();
    for _ in 0..rng.usize(..4) {
        let corner = about + Offset::from_fn(|_| rng.i64(-150..150));
        for _ in 0..rng.usize(1..300) {
            cells.push((corner + Offset::from_fn(|_| rng.i64(0..40)), rng.u64(1..6)));
        }
    }
    Pattern::from_cells(KIND, cells).unwrap()
}

fn listed(map: &dyn CellMap, within: Rect) -> Vec<(Point, u64)> {
    Pattern::copy(map, within).unwrap().cells().unwrap()
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn a_tree_answers_and_changes_as_dense_cells_do(far in prop_oneof![Just(0), -FAR / 2..FAR / 2], seed: u64) {
        let (mut rng, about) = (fastrand::Rng::with_seed(seed), Point::new(far, -far / 3));
        let pattern = clusters(&mut rng, about);
        let (tree, cells) = (Tree::of(&pattern).unwrap(), pattern.cells().unwrap());
        let rect = Rect::at(about + Offset::from_fn(|_| rng.i64(-150..50)), Size::new(rng.u32(1..200), rng.u32(1..200)));
        prop_assert_eq!(&listed(&tree, Rect::EVERYWHERE), &cells);
        prop_assert_eq!(tree.population(), cells.len() as u64);
        prop_assert_eq!(tree.bounding_box().unwrap(), pattern.extent());
        prop_assert_eq!(tree.bounding_box_in(rect).unwrap(), pattern.bounding_box_in(rect).unwrap());
        prop_assert_eq!(tree.first_cell(), cells.first().map(|&(cell, _)| cell.into()));
        for level in [0, 1, 4, 5, 7, 40] {
            let blocks = Blocks::covering(rect, level).unwrap();
            prop_assert!(tree.density(blocks).unwrap() == pattern.density(blocks).unwrap());
            prop_assert!(tree.sample(blocks).unwrap() == pattern.sample(blocks).unwrap());
        }

        let by = Offset::from_fn(|_| rng.i64(-1000..1000) << rng.u32(..30));
        let moved = tree.shifted(&(Point::ORIGIN + by).into()).unwrap();
        prop_assert_eq!(listed(&moved, Rect::EVERYWHERE), pattern.shifted(by).cells().unwrap());

        let low: Vec<_> = cells.iter().copied().filter(|&(_, state)| state < 3).collect();
        prop_assert_eq!(listed(&tree.with_states(3).unwrap(), Rect::EVERYWHERE), low);

        let other = clusters(&mut rng, about);
        let written = tree.written(rect.corner(), &other.read(rect).unwrap()).unwrap();
        let mut expected = listed(&other, rect);
        expected.extend(cells.iter().filter(|(cell, _)| !rect.contains(*cell)));
        expected.sort_unstable();
        prop_assert_eq!(&listed(&written, Rect::EVERYWHERE), &expected);

        let mut changed: Vec<Point> = (cells.iter().filter(|cell| !expected.contains(cell)))
            .chain(expected.iter().filter(|cell| !cells.contains(cell)))
            .map(|&(cell, _)| cell)
            .collect();
        changed.sort_unstable();
        changed.dedup();
        let marks = listed(&tree.differences(&written).unwrap(), Rect::EVERYWHERE);
        prop_assert_eq!(marks.into_iter().map(|(cell, _)| cell).collect::<Vec<_>>(), changed);
    }
}

#[test]
fn a_tree_far_deeper_than_a_stack_is_measured_moved_and_dropped() {
    const LEVEL: u32 = 20_000;
    let small = std::thread::Builder::new().stack_size(256 << 10);
    let work = || {
        let mut plane = [0; LEAF_SIDE];
        plane[3] = 1 << 7;
        let root = (LEAF_LEVEL..LEVEL)
            .fold(Node::leaf(&[plane]), |node, _| Node::branch([(); 4].map(|()| node.clone())));
        let tree = Tree::new(CellKind::BINARY, root, LEVEL);
        assert_eq!(tree.population(), Big::power_of_two(2 * (LEVEL - LEAF_LEVEL)));
        let moved = tree.shifted(&Point::new(1, 0).into()).unwrap();
        assert_eq!(moved.first_cell().unwrap().x, 8 - (BigInt::ONE << (LEVEL - 1)));
        assert_eq!(tree.differences(&moved).unwrap().population(), tree.population() * 2);
        assert!(matches!(tree.occupied(Rect::EVERYWHERE), Err(Error::Vast(_))));
        assert_eq!(tree.read(Rect::cell(Point::new(-25, 35))).unwrap().get(0, 0), 1);
    };
    small.spawn(work).unwrap().join().unwrap();
}
