use std::sync::atomic::Ordering::Relaxed;

use proptest::prelude::*;

use super::*;
use crate::engine::rigged::{full_from, metered};
use crate::rule::{CellKind, Rule};
use crate::space::World;
use crate::space::{Arena, Edges, Pattern, Point, Region, Size, Soup, Source, Topology};
use crate::universe::edit::advance::Part;
use crate::universe::edit::symmetry::{Motion, Symmetry};
use crate::universe::edit::{Blend, Stamp};

/// Under this rule no change is ever forgotten, so a wrong replay shows.
const PARITY: &str = "B1357/S02468";

fn explorer(backend: Backend, side: u32, budget: u64) -> Explorer {
    let arena =
        Arena { size: Size::new(side, side), rule: PARITY.parse().unwrap(), edges: Edges::Wrap };
    Explorer::new(backend, Board::soup(arena, Soup::new(0.5, 1)), budget).unwrap()
}

fn arrive(explorer: &mut Explorer) {
    while explorer.target().is_some() {
        // A checkpoint is due every fifth generation or so.
        explorer.unsaved_work += BETWEEN_CHECKPOINTS / 2;
        explorer.checkpoint_cost = Duration::ZERO;
        explorer.advance(3, Duration::MAX).unwrap();
    }
}

fn go_to(explorer: &mut Explorer, generation: impl Into<crate::big::Big>) {
    explorer.go_to(generation).unwrap();
    arrive(explorer);
}

fn board(explorer: &Explorer) -> Board {
    explorer.board().unwrap()
}

fn blob(seed: u64, [x, y]: [i64; 2]) -> Edit {
    let cells = Soup::new(0.5, seed).read(Region::new(0, 0, 6, 5)).unwrap();
    let pattern = Pattern::dense(CellKind::BINARY, Point::new(x, y), cells).unwrap();
    Edit::Stamp(Stamp { pattern, blend: Blend::Over, wraps: true })
}

fn edit() -> impl Strategy<Value = Edit> {
    let region = (6..12_u32, 6..12_u32, 3..6_u32)
        .prop_map(|(x, y, side)| Rect::from(Region::new(x, y, side, side + 1)));
    let rules = prop::sample::select(
        &[
            PARITY,
            "B135/S0246H",
            "B1357/S02468/C3",
            "B1357/S02468/C4",
            "B13/S024V*2|B1357/S02468",
            "Entropy/M2",
            "Entropy/M1/C2/D1H",
            "Sandpile",
        ][..],
    );
    prop_oneof![
        3 => (any::<u64>(), [-5..30_i64, -5..30_i64]).prop_map(|(seed, corner)| blob(seed, corner)),
        1 => (0..20_i64, 1..300_u32).prop_map(|(at, grains)| {
            let Edit::Stamp(stamp) = blob(1, [at, at]) else { unreachable!() };
            Edit::Stamp(Stamp { blend: Blend::Pour(grains), ..stamp })
        }),
        1 => region.clone().prop_map(Edit::Clear),
        1 => region.clone().prop_map(|region| Edit::Move(region, Motion::Clockwise)),
        1 => (region, any::<u64>()).prop_map(|(region, seed)| Edit::Soup(region, Soup::new(0.5, seed), Symmetry::C2)),
        3 => rules.prop_map(|rule| Edit::Rule(rule.parse().unwrap())),
        2 => (crate::space::strategy::edges(), prop_oneof![Just(29), 25..35_u32]).prop_map(|(edges, side)| {
            Edit::Topology(Topology::Bounded { size: Size::new(side, 58 - side), edges })
        }),
        1 => Just(Edit::Topology(Topology::Plane)),
        1 => (any::<u64>(), -1_000_000..1_000_000_i64).prop_map(|(seed, at)| blob(seed, [at << 20, at])),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn every_past_board_comes_back_by_scrubbing_undoing_and_redoing(
        script in prop::collection::vec((prop_oneof![Just(0), 1..12_u64], edit()), 1..10),
        budget in prop::sample::select(&[0, 1000, 1 << 20][..]),
        seed: u64,
    ) {
        let mut explorer = explorer(Backend::cpu(Default::default()), 29, budget);
        let mut by_generation = vec![board(&explorer)];
        let mut around_edits = Vec::new();
        for (gesture, (generations, edit)) in (1..).zip(script) {
            for _ in 0..generations {
                let next = explorer.generation() + 1;
                go_to(&mut explorer, next);
                by_generation.push(board(&explorer));
            }
            let (before, entries) = (board(&explorer), explorer.history.entries.len());
            if explorer.edit(gesture, edit).is_ok() && explorer.history.entries.len() > entries {
                around_edits.push((before, board(&explorer)));
            }
            *by_generation.last_mut().unwrap() = board(&explorer);
            prop_assert!(explorer.timeline().bytes <= budget);
        }

        let mut rng = fastrand::Rng::with_seed(seed);
        for generation in (0..6).map(|_| rng.usize(..by_generation.len())).chain([by_generation.len() - 1]) {
            go_to(&mut explorer, generation as u64);
            prop_assert_eq!(&board(&explorer), &by_generation[generation]);
        }
        for (before, _) in around_edits.iter().rev() {
            explorer.undo().unwrap();
            arrive(&mut explorer);
            prop_assert_eq!(&board(&explorer), before);
        }
        prop_assert_eq!(explorer.timeline().drawing, 0);
        for (_, after) in &around_edits {
            // Running on in between must not spoil the redo.
            let later = explorer.generation() + rng.u64(0..2) * 9;
            go_to(&mut explorer, later);
            explorer.redo().unwrap();
            arrive(&mut explorer);
            prop_assert_eq!(&board(&explorer), after);
        }
        prop_assert!(!explorer.timeline().can_redo);
    }
}

#[test]
fn a_stroke_across_generations_is_undone_as_one() {
    let mut explorer = explorer(Backend::reference(), 29, 1 << 20);
    go_to(&mut explorer, 2);
    let before = board(&explorer);
    for generation in 3..6 {
        explorer.edit(7, blob(generation, [3, 3])).unwrap();
        go_to(&mut explorer, generation);
    }
    explorer.undo().unwrap();
    arrive(&mut explorer);
    assert_eq!(board(&explorer), before);
    assert_eq!(explorer.timeline().drawing, 0);
}

#[test]
fn the_rest_of_a_stroke_counts_as_new_drawing() {
    let mut explorer = explorer(Backend::reference(), 29, 1 << 20);
    let names = [1, 2].map(|seed| {
        explorer.edit(7, blob(seed, [3, 3])).unwrap();
        explorer.timeline().drawing
    });
    assert!(names[0] != 0 && names[1] != names[0]);
}

#[test]
fn undoing_an_edit_in_the_past_brings_back_the_later_ones() {
    let mut explorer = explorer(Backend::reference(), 29, 1 << 20);
    go_to(&mut explorer, 3);
    explorer.edit(1, blob(1, [3, 3])).unwrap();
    let (drawn, drawing) = (board(&explorer), explorer.timeline().drawing);
    go_to(&mut explorer, 2);
    assert_eq!(explorer.timeline().drawing, drawing);
    explorer.edit(2, blob(2, [9, 9])).unwrap();
    go_to(&mut explorer, 3);
    let redrawn = board(&explorer);
    for _ in 0..2 {
        explorer.undo().unwrap();
        go_to(&mut explorer, 3);
        assert_eq!(board(&explorer), drawn);
        explorer.redo().unwrap();
        go_to(&mut explorer, 3);
        assert_eq!(board(&explorer), redrawn);
    }
}

#[test]
fn reset_clips_no_cell_to_a_dish_that_has_gone() {
    let arena =
        Arena { size: Size::new(40, 40), rule: PARITY.parse().unwrap(), edges: Edges::Dish };
    let mut explorer =
        Explorer::new(Backend::reference(), Board::soup(arena, Soup::new(1.0, 1)), 0).unwrap();
    let start = board(&explorer).pattern;
    go_to(&mut explorer, 1);
    explorer
        .edit(1, Edit::Topology(Topology::Bounded { size: Size::new(40, 40), edges: Edges::Dead }))
        .unwrap();
    explorer.edit(2, Edit::Rule("B2/S34H".parse().unwrap())).unwrap();
    explorer.reset(3).unwrap();
    assert_eq!(board(&explorer).pattern, start);
}

#[test]
fn reset_keeps_the_first_drawing_and_todays_rule() {
    let mut explorer = explorer(Backend::reference(), 29, 1 << 20);
    explorer.edit(1, blob(1, [3, 3])).unwrap();
    let start = board(&explorer).pattern;
    go_to(&mut explorer, 9);
    explorer.edit(2, blob(2, [9, 9])).unwrap();
    explorer.edit(3, Edit::Rule("B36/S23".parse().unwrap())).unwrap();
    assert!(explorer.timeline().drawn_since_start);
    explorer.reset(4).unwrap();
    let Board { header, pattern } = board(&explorer);
    assert_eq!(
        (header.clock(), header.world.rule.to_string(), pattern),
        (0, "B36/S23".into(), start)
    );
}

#[test]
fn an_edit_and_its_undo_cost_the_region_and_not_the_board() {
    let cells_moved = [64, 4096].map(|side| {
        let (backend, moved) = metered();
        let mut explorer = explorer(backend, side, 1 << 20);
        moved.store(0, Relaxed);
        explorer.edit(1, blob(1, [30, 30])).unwrap();
        explorer.undo().unwrap();
        explorer.redo().unwrap();
        moved.load(Relaxed)
    });
    assert_eq!(cells_moved, [5 * 30, 5 * 30]);
}

#[test]
fn an_edit_that_fails_half_way_leaves_nothing_of_itself() {
    let arena =
        Arena { size: Size::new(20, 300), rule: PARITY.parse().unwrap(), edges: Edges::Dead };
    let mut explorer = Explorer::new(full_from(256), Board::empty(arena.into()), 1 << 20).unwrap();
    explorer.edit(1, blob(1, [3, 3])).unwrap();
    go_to(&mut explorer, 2);
    let before = board(&explorer);
    // The blob lies in two tiles, and the second is refused.
    assert!(explorer.edit(2, blob(2, [3, 254])).is_err());
    arrive(&mut explorer);
    assert_eq!(board(&explorer), before);
}

#[test]
fn a_reset_and_an_opening_are_undone_and_redone_with_all_that_was_drawn() {
    let mut explorer = explorer(Backend::reference(), 29, 1 << 20);
    let mut boards = vec![board(&explorer)];
    let changes: [fn(&mut Explorer); 6] = [
        |explorer| assert_eq!(explorer.edit(1, blob(1, [3, 3])).unwrap(), None),
        |explorer| assert_eq!(explorer.edit(2, blob(2, [9, 9])).unwrap(), None),
        |explorer| explorer.reset(3).unwrap(),
        |explorer| assert_eq!(explorer.edit(4, blob(3, [20, 9])).unwrap(), None),
        |explorer| explorer.open(Board::empty(World::plane(Rule::life()))).unwrap(),
        |explorer| assert_eq!(explorer.edit(5, blob(4, [0, 0])).unwrap(), None),
    ];
    let mut befores = Vec::new();
    for (generations, change) in [0, 9, 4, 0, 3, 0].into_iter().zip(changes) {
        let generation = explorer.generation() + generations;
        go_to(&mut explorer, generation);
        befores.push((board(&explorer), explorer.number));
        change(&mut explorer);
        boards.push(board(&explorer));
    }
    assert_eq!(boards[3], boards[1]);
    for before in befores.iter().rev() {
        explorer.undo().unwrap();
        arrive(&mut explorer);
        assert_eq!((board(&explorer), explorer.number), *before);
    }
    assert!(!explorer.timeline().can_undo);
    for _ in 0..6 {
        explorer.redo().unwrap();
        arrive(&mut explorer);
    }
    assert_eq!((&board(&explorer), explorer.number), (&boards[6], 1));
    assert!(!explorer.timeline().can_redo);
}

#[test]
fn the_seed_is_what_a_reset_gives() {
    let mut explorer = explorer(Backend::reference(), 29, 1 << 20);
    explorer.edit(1, blob(1, [3, 3])).unwrap();
    go_to(&mut explorer, 5);
    explorer.edit(2, blob(2, [9, 9])).unwrap();
    explorer.edit(3, Edit::Rule("B36/S23".parse().unwrap())).unwrap();
    let seed = explorer.seed().unwrap().board(&Backend::reference()).unwrap();
    explorer.reset(4).unwrap();
    assert_eq!(seed, board(&explorer));
}

/// The live cells of an empty plane under Life, after `edits`.
fn after(edits: impl IntoIterator<Item = Edit>) -> Vec<[i64; 2]> {
    let empty = Board::empty(World::plane(Rule::life()));
    let mut explorer = Explorer::new(Backend::reference(), empty, 1 << 20).unwrap();
    for edit in edits {
        explorer.edit(1, edit).unwrap();
    }
    board(&explorer).pattern.cells().unwrap().into_iter().map(|(at, _)| [at.x, at.y]).collect()
}

fn put(cells: &[[i64; 2]], blend: Blend) -> Edit {
    let cells = cells.iter().map(|&[x, y]| (Point::new(x, y), 1));
    let pattern = Pattern::from_cells(CellKind::BINARY, cells).unwrap();
    Edit::Stamp(Stamp { pattern, blend, wraps: false })
}

#[test]
fn a_pattern_is_pasted_as_or_copy_xor_or_and() {
    // The second cell lies in a gap of the stamp, far from either of its cells.
    let under = [[0, 0], [500_000, 0], [-1, 1]];
    let pasted = |blend| after([put(&under, Blend::Over), put(&[[0, 0], [999_999, 0]], blend)]);
    assert_eq!(pasted(Blend::Over), [[0, 0], [500_000, 0], [999_999, 0], [-1, 1]]);
    assert_eq!(pasted(Blend::Copy), [[0, 0], [999_999, 0], [-1, 1]]);
    assert_eq!(pasted(Blend::Xor), [[500_000, 0], [999_999, 0], [-1, 1]]);
    assert_eq!(pasted(Blend::And), [[0, 0], [-1, 1]]);
}

#[test]
fn one_side_of_a_selection_is_stepped_or_cleared_alone() {
    // Together these two blinkers would not blink.
    let blinkers = || put(&[[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]], Blend::Over);
    let left = Rect { left: 0, top: 0, right: 3, bottom: 2 };
    let inside = after([blinkers(), Edit::Advance(left, Part::Inside)]);
    assert_eq!(inside, [[1, 0], [3, 0], [4, 0], [5, 0], [1, 1]]);
    let outside = after([blinkers(), Edit::Advance(left, Part::Outside)]);
    assert_eq!(outside, [[4, -1], [0, 0], [1, 0], [2, 0], [4, 0], [4, 1]]);
    assert_eq!(after([blinkers(), Edit::ClearOutside(left)]), [[0, 0], [1, 0], [2, 0]]);
}
