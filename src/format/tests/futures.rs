//! A running board that is saved goes on as it would have, or the saving names what it dropped.

use proptest::prelude::*;

use super::save;
use crate::big::Big;
use crate::engine::Backend;
use crate::format::losses::{self, Loss};
use crate::format::{Format, Options, read};
use crate::progress::Progress;
use crate::rule::strategy::{any_family, life_like, ranged, table};
use crate::rule::{Lattice, Rule};
use crate::space::strategy::random_cells;
use crate::space::{Arena, B0Reading, Board, CellMap, Header, Notes, Pattern, Point, Size};
use crate::space::{Edges, Topology, World, suffix};
use crate::testing::seeded;
use crate::universe::Universe;

/// Every family, with more of the rules whose future depends on the generation or the position.
fn rule() -> impl Strategy<Value = Rule> {
    let named = ["B3/S23", "B03/S23", "B45/S34L", "B3/S23*2|B36/S125", "WireWorld", "LifeHistory"];
    prop_oneof![
        6 => any_family(),
        1 => life_like(),
        1 => ranged(1..3_u32, 2),
        1 => (2..5_u16).prop_flat_map(table),
        3 => prop::sample::select(named.to_vec()).prop_map(|name| name.parse().unwrap()),
    ]
}

fn topology() -> impl Strategy<Value = Topology> {
    let suffixes = ["P11,9", "T12,10", "T0,10", "P13,0", "K12*,9", "T12+3,10", "C9,10", "S10"];
    prop_oneof![
        5 => Just(Topology::Plane),
        1 => Just(Topology::bounded(Size::new(12, 11), Edges::Dish)),
        8 => prop::sample::select(suffixes.to_vec()).prop_map(|text| suffix::parse(text).unwrap()),
    ]
}

/// A patch of random cells, in a world that can step it.
fn board() -> impl Strategy<Value = Board> {
    let reading = prop::sample::select(&[B0Reading::Literal, B0Reading::Background][..]);
    let world = (rule(), topology(), reading)
        .prop_map(|(rule, topology, reading)| World::new(rule, topology).with_b0(reading))
        .prop_filter("it can be stepped", |world| world.check().is_ok() && !world.overflows());
    (world, [-99..99_i64, -99..99], any::<bool>(), any::<u64>()).prop_map(
        |(world, [x, y], has_notes, seed)| {
            let patch =
                Arena { size: Size::new(7, 6), rule: world.rule.clone(), edges: Edges::Dead };
            let corner = world.topology.frame(Some(crate::space::Rect::cell(Point::new(x, y))));
            let cells =
                Pattern::dense(world.rule.kind(), corner.corner(), random_cells(&patch, seed));
            let mut board = Board::new(world, &cells.unwrap()).unwrap();
            if has_notes {
                let [name, author] = ["a name", "an author"].map(|text| Some(text.to_owned()));
                let comments = ["Generation: 7", "Position: 1,2", "B0 literal"].map(String::from);
                board.header.notes = Notes { name, author, comments: comments.into() };
            }
            board
        },
    )
}

fn stepped(board: &Board, generations: u64) -> Board {
    let mut run = Universe::for_run(&Backend::reference(), board, generations).unwrap();
    run.step(generations, &Progress::default()).unwrap();
    run.board().unwrap()
}

/// The board in `file`, with what was `lost` put back from the `saved` one, and nothing else.
fn mended(file: &[u8], lost: &[Loss], saved: &Board) -> Board {
    let Header { world, generation, notes, .. } = &saved.header;
    let has_lost = |loss: Loss| lost.contains(&loss);
    let rule = (has_lost(Loss::Rule) || has_lost(Loss::Table)).then_some(&world.rule);
    let Board { mut header, mut pattern } = read(file, "f", rule).unwrap().board;
    if has_lost(Loss::Endlessness) {
        pattern = pattern.shifted(super::frame(saved).corner().offset());
    }
    if [Loss::Edges, Loss::Bounds, Loss::Endlessness].into_iter().any(has_lost) {
        header.world = header.world.with_topology(world.topology);
    }
    if has_lost(Loss::B0Reading) {
        header.world = header.world.with_b0(world.b0());
    }
    if has_lost(Loss::Generation) {
        header.generation = Big::clone(generation);
    }
    if has_lost(Loss::Name) {
        header.notes.name = notes.name.clone();
    }
    if has_lost(Loss::Author) {
        header.notes.author = notes.author.clone();
    }
    if has_lost(Loss::Comments) {
        header.notes.comments = notes.comments.clone();
    }
    if has_lost(Loss::Marks) {
        assert_eq!(pattern.population().unwrap(), live_cells(saved));
        pattern = saved.pattern.clone();
    }
    Board { header, pattern }
}

fn live_cells(board: &Board) -> u64 {
    let marks = board.header.world.rule.kind().marks().unwrap();
    let cells = board.pattern.cells().unwrap();
    cells.iter().filter(|&&(_, state)| marks.is_alive(state as u8)).count() as u64
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_saved_board_keeps_its_future_but_for_what_is_named(start in board(), before in 0..4_u64) {
        const AFTER: u64 = 3;
        let (saved, unbroken) = (stepped(&start, before), stepped(&start, before + AFTER));
        let world = &saved.header.world;
        for format in Format::ALL {
            let Ok(warnings) = format.check(&saved.header) else { continue };
            let lost = losses::of(format, &saved.header);
            for loss in &lost {
                prop_assert!(warnings[0].contains(&loss.words(world)), "{loss:?}: {warnings:?}");
            }
            prop_assert!(format != Format::Agar || lost.is_empty());
            if lost.contains(&Loss::Cells) {
                continue;
            }
            let scale = (world.rule.lattice() == Lattice::Square).then_some(1);
            let file = save(&saved, format, &Options { scale, ..Options::default() });
            let resumed = stepped(&mended(&file, &lost, &saved), AFTER);
            let [ours, theirs] = [&resumed, &unbroken].map(|board: &Board| {
                let Header { world, generation, notes, .. } = board.header.clone();
                let cells = board.pattern.renumbered().unwrap().cells().unwrap();
                (cells, generation, world.topology, world.b0_in_effect(), notes)
            });
            prop_assert_eq!(ours, theirs, "{:?} under {}, less {:?}", format, world.rule, lost);
        }
    }
}

#[test]
fn plaintext_keeps_the_generation_and_the_position() {
    let board =
        super::load("#CXRLE Pos=-7,1000000000000 Gen=1,000\nx=2,y=2,rule=B03/S23\nbo$o!").board;
    let file = super::save_text(&board, Format::Cells);
    let lines = "!Rule: B03/S23\n!Generation: 1000\n!Position: -7,1000000000000\n.O\nO.\n";
    assert_eq!(file, format!("!Name:\n{lines}"));
    let loaded = super::load(file);
    assert_eq!((loaded.board, loaded.placed), (board, true));

    let prose = super::load("!Generation: the third\n!Position: 3 of 4\n! Generation: 5\nO").board;
    assert_eq!((prose.header.notes.comments.len(), super::listed(&prose)), (3, vec![(0, 0, 1)]));
    assert_eq!(prose.header.generation, 0);
    super::assert_refusals(&[("!Position: 1,99999999999999999999\nO", "a whole coordinate")]);
}
