//! The window and the command line give the same cells.

use std::fs;

use proptest::prelude::*;

use super::*;
use crate::engine::Backend;
use crate::live::{Command as Order, Event, Live};
use crate::rule::{CellKind, Rule};
use crate::scene::read_file;
use crate::scene::request::{Origin, Request};
use crate::space::{Board, EdgeChoice, Pattern, Point, Size, World};
use crate::universe::edit::{Blend, Edit, Stamp};
use crate::universe::explorer::Explorer;

const RULES: [&str; 7] = [
    "B3/S23",
    "B1357/S02468",
    "B2/S345/C4",
    "B2/S34H*3|B24/S35H",
    "B3/S2-i34q",
    "Sandpile",
    "Entropy/M2",
];

/// RLE of a few blobs, with the bounds that Golly's `suffix` gives. Without any, they are `apart`.
fn rle(suffix: &str, apart: u64, seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (gap, place) = if suffix.is_empty() { (apart, rng.i64(..) >> 8) } else { (1, -9) };
    let mut text = format!("#CXRLE Pos={place},{place}\nx = 0, y = 0, rule = B3/S23{suffix}\n");
    for blob in 0..2 {
        for _ in 0..6 {
            text += &format!("{}b", 1 + blob * gap);
            text.extend((0..6).map(|_| if rng.bool() { 'o' } else { 'b' }));
            text += "$";
        }
        text += &format!("{gap}$");
    }
    text + "!"
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn the_windows_commands_and_agar_run_give_the_same_board(
        rule in prop::sample::select(&RULES[..]),
        suffix in prop::sample::select(&["", "", "", ":T31,24", ":P24,31", ":T0,24", ":P31,0"][..]),
        edges in prop::sample::select(&[None, None, Some(EdgeChoice::Plane), Some(EdgeChoice::Dish)][..]),
        apart in prop_oneof![1..90_u64, Just(1 << 45)], generation in 1..200_u64, beyond in 0..40_u64,
        engine in prop::sample::select(&["cpu", "gpu", "reference"][..]), seed: u64,
    ) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("in.rle");
        let size = (edges == Some(EdgeChoice::Dish)).then_some(Size::new(120, 120));
        fs::write(&file, rle(suffix, if size.is_some() { 9 } else { apart }, seed)).unwrap();

        let mut words = format!("agar run --rule {rule} --at {generation} --format agar --engine {engine}");
        words.extend(edges.map(|edges| format!(" --edges {edges}")));
        words.extend(size.map(|_| " --size 120"));
        let paths = [file.to_str().unwrap(), "--out", folder.path().to_str().unwrap()];
        let Some(Command::Run(args)) = Cli::parse_from(words.split(' ').chain(paths)).command else {
            unreachable!()
        };
        run::run(args, drop, |_| Ok(())).unwrap();
        let exported = read_file(&folder.path().join(format!("output{generation}.agar")), None).unwrap();

        // The window opens the file, goes too far, draws, takes that back, and returns.
        let blank = Board::empty(World::plane(Rule::life()));
        let live = Live::start(Explorer::new(Backend::cpu(Default::default()), blank, 1 << 24).unwrap(), || {});
        let request = Request { rule: Some(rule.parse().unwrap()), edges, size, ..Request::new(Origin::File(file)) };
        live.remote.open(request.board().unwrap().0, None).wait().unwrap();
        let board = || live.remote.ask(Explorer::board).wait().unwrap();
        live.remote.send(Order::GoTo((generation + beyond).into()));
        prop_assert_eq!(board().header.generation, generation + beyond);
        // An edit that changes nothing is not kept, so this one draws on an empty cell of the board.
        let cells = board().pattern.cells().unwrap();
        let middle = if size.is_some() { 60 } else { 12 };
        let empty = (0..144).map(|i| Point::new(middle - i % 12, middle - i / 12)).find(|place| cells.iter().all(|(at, _)| at != place));
        let pattern = Pattern::from_cells(CellKind::BINARY, [(empty.unwrap(), 1)]).unwrap();
        live.remote.send(Order::Edit(1, Edit::Stamp(Stamp { pattern, blend: Blend::Pour(1), wraps: false })));
        for order in [Order::Step, Order::Undo, Order::Undo, Order::GoTo((generation - 1).into()), Order::Step] {
            live.remote.send(order);
            board();
        }
        prop_assert_eq!(board(), exported.board);
        prop_assert!(!live.take_events().iter().any(|event| matches!(event, Event::Failed(_))));
    }
}
