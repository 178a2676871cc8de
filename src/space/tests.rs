use proptest::prelude::*;

use super::strategy::random_cells;
use super::*;
use crate::error::Error;
use crate::rule::CellKind;
use crate::testing::seeded;

fn arena(width: u32, height: u32, rule: &str, edges: Edges) -> Arena {
    Arena { size: Size::new(width, height), rule: rule.parse().unwrap(), edges }
}

fn positions(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

#[test]
fn dish_spans_follow_the_definition() {
    let small = positions(Size::new(24, 24)).map(|(w, h)| (w + 1, h + 1));
    for (w, h) in small.chain([(MAX_SIDE, MAX_SIDE), (MAX_SIDE - 1, 70_001)]) {
        for rule in ["B3/S23", "B2/S34H"] {
            let arena = arena(w, h, rule, Edges::Dish);
            for y in (0..h).step_by(h.div_ceil(24) as usize) {
                let span = arena.span(y);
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
        let found = Soup::new(density, 7).read(region).unwrap().population() as f64;
        let deviation = (1e6 * density * (1.0 - density)).sqrt();
        assert!((found - density * 1e6).abs() <= 4.0 * deviation, "{density}: {found}");
    }
}

#[test]
fn a_seed_gives_the_same_soup_in_every_release() {
    let word = |density, seed, x, y| {
        Soup::new(density, seed).read(Region::new(x, y, 64, 1)).unwrap().row(0, 0)[0]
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
        let source = random_cells(&arena(300, 4, "B2/S/C3", Edges::Dead), seed);
        let before = random_cells(&arena(300, 4, "B2/S/C7", Edges::Dead), !seed);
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
        let before = random_cells(&arena(70, 9, "B2/S/C200", Edges::Dead), seed);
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

/// Clusters of cells, from side by side to the far ends of the plane.
fn scattered() -> impl Strategy<Value = Vec<(Point, u64)>> {
    let cluster = (0..60_u32, [-1..=1_i64, -1..=1_i64], 1..300_i64, any::<u64>());
    let cells = |(power, [x, y], spread, seed): (u32, [i64; 2], i64, u64)| {
        let (middle, mut rng) =
            (Point::new(x << power, y << power), fastrand::Rng::with_seed(seed));
        let cell = |_| (middle + Offset::from_fn(|_| rng.i64(-spread..spread)), rng.u64(1..5));
        (0..40).map(cell).collect::<Vec<_>>()
    };
    prop::collection::vec(cluster.prop_map(cells), 0..4).prop_map(|clusters| {
        let unique: std::collections::BTreeMap<_, _> = clusters.into_iter().flatten().collect();
        unique.into_iter().collect()
    })
}

fn topology() -> impl Strategy<Value = Topology> {
    let side = || prop::option::of(1..9_u32);
    (side(), side(), strategy::edges())
        .prop_map(|(width, height, edges)| Topology::from_sides(width, height, edges))
}

#[test]
fn a_sparse_rectangle_is_kept_at_the_cost_of_its_cells() {
    let mut cells = Cells::new(Size::new(4096, 4096), 32).unwrap();
    for n in 0..16 {
        cells.set(n * 273, n * n * 18, 3);
    }
    let pattern = Pattern::dense(CellKind::Grains, Point::new(-5, 9), cells.clone()).unwrap();
    assert!(pattern.bytes() < 16 * 200, "{}", pattern.bytes());
    assert!(pattern.read(Rect::at(Point::new(-5, 9), cells.size())).unwrap() == cells);
}

#[test]
fn groups_are_numbered_in_reading_order_across_pieces() {
    let member = |group, alive| crate::rule::entropy::Cell { alive, entropy: 0, group }.into();
    let places = [Point::new(FAR, -1), Point::new(-FAR, 0), Point::new(0, 7000)];
    let pattern = |states: [u64; 3]| {
        Pattern::from_cells(CellKind::Entropy, places.into_iter().zip(states)).unwrap()
    };
    let numbered = pattern([member(9, true), member(4, false), member(9, true)]).renumbered();
    assert_eq!(numbered.unwrap(), pattern([member(1, true), member(2, false), member(1, true)]));
    let mixed = pattern([member(9, true), 0, member(9, false)]).renumbered().unwrap_err();
    assert!(mixed.to_string().contains("group 9") && mixed.to_string().contains("x = 0, y = 7000"));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_pattern_answers_as_its_list_of_cells(cells in scattered(), level in 0..=Blocks::MAX_LEVEL, dx in -99..99_i64) {
        let shift = Offset::new(dx, 3 * dx);
        let unshifted = cells.iter().map(|&(cell, state)| (cell - shift, state));
        let pattern = Pattern::from_cells(CellKind::States(5), unshifted).unwrap().shifted(shift);
        prop_assert_eq!(&pattern.cells().unwrap(), &cells);
        prop_assert_eq!(&Pattern::copy(&pattern, Rect::EVERYWHERE).unwrap().cells().unwrap(), &cells);
        prop_assert_eq!(pattern.population().unwrap(), cells.len() as u64);
        let hull = Rect::hull(cells.iter().map(|&(cell, _)| Rect::cell(cell)));
        prop_assert_eq!((pattern.extent(), pattern.bounding_box_in(Rect::EVERYWHERE).unwrap()), (hull, hull));
        prop_assert_eq!(pattern == pattern.shifted(Offset::new(1, 0)), cells.is_empty());

        let around = cells.first().map_or(Point::ORIGIN, |&(cell, _)| cell);
        let reach = (20_i128 << level).min(FAR.into()) as i64;
        let view = Rect::from_fn(|axis| around[axis] - reach..around[axis] + reach);
        let blocks = Blocks::covering(view, level).unwrap();
        let (mut counts, mut firsts) = (vec![0; blocks.size.area() as usize], vec![0; blocks.size.area() as usize]);
        for &(cell, state) in cells.iter().filter(|(cell, _)| blocks.cells().contains(*cell)) {
            counts[blocks.index_of(cell)] += 1;
            if (cell.x | cell.y).trailing_zeros() >= level {
                firsts[blocks.index_of(cell)] = state;
            }
        }
        prop_assert_eq!(pattern.density(blocks).unwrap(), counts.into_iter().map(|count| blocks.share(count)).collect::<Vec<_>>());
        prop_assert_eq!(pattern.sample(blocks).unwrap(), firsts);
    }

    #[test]
    fn a_rectangle_is_located_as_its_cells_are(topology in topology(), corner in [-20..20_i64, -20..20_i64], width in 1..30_u32, height in 1..30_u32) {
        let rect = Rect::at(Point::new(corner[0], corner[1]), Size::new(width, height));
        let parts: Vec<(Rect, Offset)> = topology.locate_rect(rect).collect();
        prop_assert!(parts.iter().all(|(part, _)| rect.holds(*part)));
        for cell in rect.cut(Size::new(1, 1)).map(Rect::corner) {
            let found = parts.iter().filter(|(part, _)| part.contains(cell)).map(|(_, shift)| cell + *shift);
            prop_assert_eq!(found.collect::<Vec<_>>(), Vec::from_iter(topology.locate(cell)));
        }
    }
}
