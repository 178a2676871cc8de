use proptest::prelude::*;

use super::strategy::random_cells;
use super::*;
use crate::error::Error;
use crate::testing::seeded;

fn world(width: u32, height: u32, rule: &str, edges: Edges) -> World {
    World { size: Size::new(width, height), rule: rule.parse().unwrap(), edges }
}

fn positions(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

#[test]
fn dish_spans_follow_the_definition() {
    let small = positions(Size::new(24, 24)).map(|(w, h)| (w + 1, h + 1));
    for (w, h) in small.chain([(MAX_SIDE, MAX_SIDE), (MAX_SIDE - 1, 70_001)]) {
        for rule in ["B3/S23", "B2/S34H"] {
            let world = world(w, h, rule, Edges::Dish);
            for y in (0..h).step_by(h.div_ceil(24) as usize) {
                let span = world.span(y);
                for x in 0..w {
                    let (dx, dy) = (2 * x as i64 - (w as i64 - 1), 2 * y as i64 - (h as i64 - 1));
                    let d = w.min(h) as i64;
                    let inside = match rule.ends_with('H') {
                        false => dx * dx + dy * dy <= d * d,
                        true => 4 * (dx * dx - dx * dy + dy * dy) <= 3 * d * d,
                    };
                    assert_eq!(span.contains(&x), inside, "{w}x{h} {rule} at {x},{y}");
                }
            }
        }
    }
}

#[test]
fn soups_have_their_density() {
    let region = Region::new(0, 0, 1000, 1000);
    for density in [0.0, 0.001, 0.37, 0.5, 0.9, 1.0] {
        let found = Soup { density, seed: 7 }.read(region).unwrap().population() as f64;
        let deviation = (1e6 * density * (1.0 - density)).sqrt();
        assert!((found - density * 1e6).abs() <= 4.0 * deviation, "{density}: {found}");
    }
}

#[test]
fn a_seed_gives_the_same_soup_in_every_release() {
    let word = |density, seed, x, y| {
        Soup { density, seed }.read(Region::new(x, y, 64, 1)).unwrap().row(0, 0)[0]
    };
    assert_eq!(
        [word(0.5, 1, 0, 0), word(0.35, u64::MAX, 1_000_000, 999)],
        [0x54a8_394d_69ce_ad85, 0x10d9_494a_0060_1a02]
    );
}

#[test]
fn a_board_past_memory_is_refused_with_both_amounts() {
    let error = Cells::new(Size::new(MAX_SIDE, MAX_SIDE), 8).unwrap_err();
    assert!(
        matches!(error, Error::Memory { needed, available, .. } if needed == 1 << 40 && available > 0)
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn copies_move_exactly_their_region(
        (from_x, x, width) in (0..130_u32, 0..130_u32, 1..170_u32), seed: u64,
    ) {
        let source = random_cells(&world(300, 4, "B2/S/C3", Edges::Dead), seed);
        let before = random_cells(&world(300, 4, "B2/S/C7", Edges::Dead), !seed);
        let mut after = before.clone();
        after.copy_from(x, 1, &source, Region::new(from_x, 2, width, 2));
        for (cx, cy) in positions(after.size()) {
            let inside = (x..x + width).contains(&cx) && (1..3).contains(&cy);
            let expected = if inside { source.get(cx - x + from_x, cy + 1) } else { before.get(cx, cy) };
            prop_assert_eq!(after.get(cx, cy), expected);
        }
    }

    #[test]
    fn limiting_states_kills_only_the_higher_ones(states in 2..=256_u16, seed: u64) {
        let before = random_cells(&world(70, 9, "B2/S/C200", Edges::Dead), seed);
        let mut after = before.clone();
        let killed = after.limit_states(states);
        prop_assert_eq!(killed, before.population() - after.population());
        for (x, y) in positions(after.size()) {
            let state = before.get(x, y);
            prop_assert_eq!(after.get(x, y), if state < states.into() { state } else { 0 });
        }
    }

    #[test]
    fn the_bounding_box_is_tight(points in prop::collection::vec((0..200_u32, 0..9_u32, 1..4_u8), 0..4)) {
        let mut cells = Cells::new(Size::new(200, 9), 2).unwrap();
        points.iter().for_each(|&(x, y, state)| cells.set(x, y, state.into()));
        let expected = points.iter().map(|&(x, y, _)| Region::new(x, y, 1, 1)).reduce(Region::union);
        prop_assert_eq!(cells.bounding_box(), expected);
    }
}
