use proptest::prelude::*;

use super::*;
use crate::rule::Rule;
use crate::space::Point;

fn layout(rule: &str, occupied: &[Rect], margin: u32, cuts_through: bool) -> Result<Layout> {
    Layout::new(
        &World::plane(rule.parse().unwrap()),
        occupied,
        Spacing { margin, cuts_through, is_space_free: false },
    )
}

fn square(x: i64, y: i64, side: u32) -> Rect {
    Rect::at(Point::new(x, y), Size::new(side, side))
}

#[test]
fn distance_takes_no_room() {
    for rule in ["Life", "Sandpile", "Entropy"] {
        let sizes = [1 << 20, 1 << 59].map(|far| {
            let apart = [square(-far, -far, 3), square(far, far, 3)];
            layout(rule, &apart, 64, true).unwrap().arena.size
        });
        assert_eq!(sizes[0], sizes[1]);
        assert!(Size::new(300, 300).holds(sizes[0]), "{rule}: {}", sizes[0]);
    }
}

#[test]
fn a_long_diagonal_takes_room_by_its_length() {
    let stream: Vec<Rect> = (0..40_000).map(|n| square(100 * n, 100 * n, 3)).collect();
    assert!(layout("Life", &stream, 64, false).is_err());
    let area = layout("Life", &stream, 64, true).unwrap().arena.size.area();
    assert!(area < 4_000_000 * 6000, "{area}");
}

#[test]
fn scattered_groups_take_room_by_their_number() {
    let scattered: Vec<Rect> = (0..100).map(|n| square(n << 30, (n * 37 % 100) << 30, 3)).collect();
    assert_eq!(layout("Entropy", &scattered, 64, true).unwrap().arena.size, Size::new(144, 14_400));
}

#[test]
fn a_bounded_board_is_its_own_arena() {
    let arena = Arena { size: Size::new(7, 5), rule: Rule::life(), edges: Edges::Dish };
    let spacing = Spacing { margin: 99, cuts_through: true, is_space_free: false };
    assert_eq!(Layout::new(&arena.clone().into(), &[], spacing).unwrap().arena, arena);
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    /// What makes stepping the plots exact.
    #[test]
    fn each_reachable_cell_has_one_plot_which_holds_its_light_cone(
        walk in prop::collection::vec((-40..400_i64, -40..400_i64, 1..300_u32), 1..60),
        margin in 0..200_u32, rule in prop::sample::select(&["Life", "Entropy"][..]), seed: u64,
    ) {
        let mut at = Point::new(-3000, -3000);
        let occupied: Vec<Rect> = walk.into_iter().map(|(dx, dy, side)| {
            at = at + Offset::new(dx, dy);
            square(at.x, at.y, side)
        }).collect();
        let layout = layout(rule, &occupied, margin, true).unwrap();
        prop_assert!(layout.margin >= margin);
        for (index, plot) in layout.plots.iter().enumerate() {
            prop_assert!(Rect::from(layout.arena.size.region()).holds(plot.slot + plot.shift));
            prop_assert_eq!(plot.core.aligned(1 << layout.level), plot.core);
            prop_assert_eq!((plot.shift.dx | plot.shift.dy) % (1 << layout.level), 0);
            for other in &layout.plots[..index] {
                prop_assert_eq!(plot.core.intersection(other.core), None);
                prop_assert_eq!((plot.slot + plot.shift).intersection(other.slot + other.shift), None);
            }
            for loaded in occupied.iter().filter_map(|each| each.intersection(plot.input)) {
                prop_assert!(plot.slot.holds(loaded.grown(layout.margin)));
            }
        }
        let mut rng = fastrand::Rng::with_seed(seed);
        for reach in occupied.iter().map(|each| each.grown(layout.margin)) {
            let cell = Point::from_fn(|axis| rng.i64(reach.range(axis)));
            let plot = layout.plots.iter().find(|plot| plot.core.contains(cell)).unwrap();
            let cone = Rect::cell(cell).grown(layout.margin);
            for source in occupied.iter().filter_map(|each| each.intersection(cone)) {
                prop_assert!(plot.input.holds(source));
            }
        }
    }
}
