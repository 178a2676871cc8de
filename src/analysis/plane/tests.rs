use proptest::prelude::*;

use super::*;
use crate::engine::Backend;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Arena, Board, CellMap, Edges, Soup, World};
use crate::universe::Universe;

const RULES: [&str; 8] = [
    "B3/S23",
    "B36/S23",
    "B3/S2-i34q",
    "B2o/S2m34H",
    "B2/S013V",
    "B2/S/C3",
    "B2/S345/C4",
    "B34/S23/C11",
];

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn every_path_steps_as_the_reference_does(
        rule in prop::sample::select(&RULES[..]),
        edges in prop::sample::select(&[None, Some(Edges::Dead), Some(Edges::Dish)][..]),
        strides in prop::collection::vec((1..=LONGEST_STRIDE, 1..5), 1..4),
        width in 1..110_u32, height in 1..60_u32, density in 0.05..0.6, seed: u64,
    ) {
        let rule: Rule = rule.parse().unwrap();
        let arena = Arena { size: Size::new(width, height), rule: rule.clone(), edges: edges.unwrap_or_default() };
        let mut board = Board::soup(arena.clone(), Soup::new(density, seed));
        let start = board.pattern.read(arena.size.region().into()).unwrap();
        if edges.is_none() {
            board = Board::new(World::plane(rule.clone()), &board.pattern).unwrap();
        }
        let strides: Vec<u32> = strides.into_iter().flat_map(|(stride, times)| vec![stride; times as usize]).collect();
        let generations = u64::from(strides.iter().sum::<u32>());
        let mut universe = Universe::for_run(&Backend::reference(), &board, generations).unwrap();
        universe.step(generations, &Progress::default()).unwrap();
        let expected = universe.board().unwrap().pattern.cells().unwrap();

        for path in Path::available() {
            let mut plane = Plane::on_path(PlainRule::of(&rule).unwrap(), path);
            let world = board.header.world.clone();
            plane.load_dense(&start, Some(Box::new(move |point| world.contains(point))));
            for &stride in &strides {
                plane.advance(stride);
            }
            let mut cells: Vec<_> = plane.cells().iter().map(|cell| (cell.point(), cell.state.into())).collect();
            cells.sort_unstable();
            prop_assert_eq!(&cells, &expected, "{}", path.name());
            prop_assert_eq!(plane.population(), expected.len() as u64);
        }
    }
}

#[test]
fn a_rule_with_no_symmetry_has_one_orientation() {
    use crate::rule::{Neighbourhood, Transition};
    let count = |rule: PlainRule| rule.symmetries().len();
    assert_eq!(count(PlainRule::life()), 8);
    assert_eq!(count(PlainRule::of(&Rule::hex_life()).unwrap()), 12);
    let drifts = Transition::from_fn(Neighbourhood::Moore, |block| {
        block == block_bit(0, -1) | block_bit(1, 1)
    });
    assert_eq!(count(PlainRule { transition: drifts, states: 2 }), 1);
}
