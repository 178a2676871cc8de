use super::*;
use crate::engine::rigged::{faulty, faulty_on};
use crate::live::report::Speed;
use crate::progress::Progress;

#[test]
fn a_comparison_stops_at_a_wrong_cell_and_marks_it() {
    let arena = Arena {
        size: Size::new(64, 64),
        rule: "B1357/S02468".parse().unwrap(),
        edges: Edges::Wrap,
    };
    let board = Board::soup(arena, Soup::new(0.5, 1));
    let commands = [
        Command::Look(look_at(rect(0, 0, 64, 64))),
        Command::Compare(Some(Rival::Reference)),
        Command::GoTo(6.into()),
    ];
    let live = start(faulty(7, [40, 9]), board, commands);
    let report = |status: &Status| status.comparison.clone().unwrap_or_default();
    assert_eq!(report(&status_when(&live, |status| report(status).checked == [0, 6])).first, None);

    live.remote.send(Command::Step);
    let status = status_when(&live, |status| {
        report(status).checked == [0, 7] && status.pictures[0].generation == 7
    });
    let found = report(&status).first.clone().unwrap();
    assert_eq!(found.in_brief(), (7, Point::new(40, 9), 1));
    for picture in &status.pictures {
        let samples = samples(picture);
        let marked: Vec<usize> = (0..64 * 64).filter(|&index| samples[index][2] != 0).collect();
        assert_eq!(marked, [9 * 64 + 40]);
    }
}

#[test]
fn two_engines_pause_at_a_difference_that_is_traced_through_drawing() {
    for side in 0..2 {
        let mut engines = [cpu(), cpu()];
        engines[side] = faulty_on(cpu(), 300, [40, 9]).0;
        let [ours, theirs] = engines;
        let commands = [
            Command::Look(look_at(rect(0, 0, 70, 50))),
            Command::Compare(Some(Rival::Engine(Box::new(theirs)))),
            Command::GoTo(10.into()),
        ];
        let live = start(ours, soup("B1357/S02468", Size::new(70, 50), 1), commands);
        checked_to(&live, 10);
        live.remote.send(Command::Edit(1, stamp(1, Point::new(30, 5), Blend::Over)));
        live.remote.send(Command::Run(true));
        let is_marked = |status: &Status| {
            status.pictures.len() == 2
                && status.pictures[1].marks.is_some()
                && samples(&status.pictures[1]).iter().any(|it| it[2] != 0)
        };
        let status = status_when(&live, |status| !status.running && is_marked(status));
        assert!(
            (300..300 + 256).contains(&status.generation.saturating_u64()),
            "{}",
            status.generation
        );

        let report = status.comparison.unwrap();
        assert!(matches!(
            report.speeds,
            [Some(Speed::CellUpdates(_)), Some(Speed::CellUpdates(_))]
        ));
        let finding = report.mismatch.unwrap().trace(&Progress::default()).unwrap();
        let found = &finding.difference;
        assert_eq!(found.in_brief(), (300, Point::new(40, 9), 1));
        assert_eq!(finding.wrong([0, 1]), Some(vec![side]));

        // It pauses only once.
        live.remote.send(Command::GoTo(900.into()));
        checked_to(&live, 900);
    }
}

#[test]
fn a_second_side_that_loses_its_device_ends_only_the_comparison() {
    let gpu = crate::gpu::Gpu::open(&crate::gpu::testing::gpu().adapter).unwrap();
    let rival = Rival::Engine(Box::new(Backend::gpu(gpu.clone(), Default::default())));
    let ours = Backend { fallback: Some(Box::new(Backend::reference())), ..cpu() };
    let commands = [Command::Compare(Some(rival)), Command::Step];
    let live = start(ours, pattern("glider", 32, Edges::Dead), commands);
    checked_to(&live, 1);
    gpu.device.destroy();
    live.remote.send(Command::Step);
    let event = until(|| live.take_events().pop());
    assert!(matches!(&event, Event::Failed(text) if text.contains("second side")), "{event:?}");
    let status = status_when(&live, |status| status.comparison.is_none());
    assert_eq!((status.generation.saturating_u64(), status.backend.name()), (2, "cpu"));
}

#[test]
fn speeds_on_an_endless_board_are_in_generations() {
    let commands =
        [Command::Compare(Some(Rival::Engine(Box::new(cpu())))), Command::GoTo(300.into())];
    let live = start(cpu(), on_plane("glider", AWAY), commands);
    let mut report = checked_to(&live, 300).comparison.unwrap();
    assert!(matches!(report.speeds, [Some(Speed::Generations(_)), Some(Speed::Generations(_))]));
    report.speeds = [2e3, 5e3].map(|speed| Some(Speed::Generations(speed)));
    assert_eq!(report.ratio().unwrap(), "the second cpu is 2.50 times as fast as cpu.");
}

#[test]
fn other_rivals_show_their_differences() {
    let file = |name, steps| Rival::File { board: Box::new(pattern(name, 16, Edges::Dead)), steps };
    for (rival, first_generation, cells_at_5) in [
        (Rival::Patches, None, None),
        (Rival::Flip(Point::new(3, 3)), Some(0), None),
        (Rival::Rule("B3/S".parse().unwrap()), Some(1), Some(3)),
        (file("blinker", true), None, None),
        (file("blinker", false), Some(1), Some(4)),
    ] {
        let commands = [Command::Compare(Some(rival)), Command::Step];
        let live = start(Backend::reference(), pattern("blinker", 32, Edges::Dead), commands);
        checked_to(&live, 1);
        live.remote.send(Command::GoTo(5.into()));
        let report = checked_to(&live, 5).comparison.unwrap();
        let found = (
            report.first.as_ref().map(|d| d.in_brief().0),
            report.latest.as_ref().map(|d| d.in_brief().2),
        );
        assert_eq!(found, (first_generation, cells_at_5), "{:?}", report.names);
    }
}

#[test]
fn groups_whose_numbers_have_only_shifted_are_no_difference() {
    // The flip spoils the upper blinker, so the lower one's group has another number.
    let world =
        Arena { size: Size::new(20, 40), rule: "Entropy".parse().unwrap(), edges: Edges::Dead }
            .into();
    let cells = [8, 30].into_iter().flat_map(|y| (8..11).map(move |x| (Point::new(x, y), 1)));
    let board = Board::new(world, &Pattern::from_cells(CellKind::BINARY, cells).unwrap()).unwrap();
    let live = start(
        Backend::reference(),
        board,
        [Command::Compare(Some(Rival::Flip(Point::new(9, 8)))), Command::GoTo(5.into())],
    );
    let checked =
        |status: &Status| status.comparison.as_ref().is_some_and(|report| report.checked[1] == 5);
    // The upper group of 9, and the 2 cells beside it that have entropy.
    assert_eq!(status_when(&live, checked).comparison.unwrap().latest.unwrap().cells, 11);
}

#[test]
fn both_sides_of_a_comparison_are_endless() {
    let glider = on_plane("glider", AWAY);
    let corner = glider.pattern.extent().unwrap().corner();
    let file = |steps| Rival::File { board: Box::new(glider.clone()), steps };
    for (rival, first_generation, cells_at_2000) in [
        (Rival::Engine(Box::new(cpu())), None, None),
        (Rival::Reference, None, None),
        (Rival::Patches, None, None),
        (Rival::Flip(Point::new(-FAR / 3, 7)), Some(0), None),
        (Rival::Rule("B3/S".parse().unwrap()), Some(1), Some(5)),
        (file(true), None, None),
        (file(false), Some(1), Some(10)),
    ] {
        let live = start(cpu(), glider.clone(), [Command::Compare(Some(rival)), Command::Step]);
        checked_to(&live, 1);
        live.remote.send(Command::GoTo(2000.into()));
        let report = checked_to(&live, 2000).comparison.unwrap();
        let found = (
            report.first.as_ref().map(|d| d.in_brief().0),
            report.latest.as_ref().map(|d| d.in_brief().2),
        );
        assert_eq!(found, (first_generation, cells_at_2000), "{:?}", report.names);
        assert!(
            report
                .latest
                .as_ref()
                .is_none_or(|found| Rect::cell(corner).grown(503).contains(found.cell.clamped()))
        );
        assert_eq!(live.take_events(), []);
    }
}

#[test]
fn drawing_far_away_goes_on_both_sides_and_a_difference_there_is_marked() {
    let far = Point::new(-FAR / 2, FAR / 2);
    let commands = [
        Command::Compare(Some(Rival::Rule("B3/S".parse().unwrap()))),
        Command::Edit(1, paste("blinker", far)),
        Command::Look(look_at(Rect::cell(far).grown(4))),
        Command::Step,
    ];
    let live = start(cpu(), Board::empty(World::plane(Rule::life())), commands);
    let status = status_when(&live, |status| {
        status.pictures.len() == 2
            && samples(&status.pictures[0]).iter().any(|sample| sample[2] != 0)
    });
    let middle = far + Offset::new(1, 0);
    let found = status.comparison.unwrap().first.unwrap();
    assert_eq!(found.in_brief(), (1, middle, 1));
    assert_eq!([0, 1].map(|side| status.pictures[side].state(middle)), [Some(1), Some(0)]);
}

#[test]
fn a_rival_that_the_board_cannot_hold_is_refused() {
    let topology = Topology::Tube { along: Axis::X, across: 9, joined: false };
    let tube = Board::empty(World::new(Rule::life(), topology));
    for (rival, cause) in [
        (Rival::Rule("B03/S23|B3/S23".parse().unwrap()), "(B0)"),
        (Rival::Flip(Point::new(5, 9)), "not on the board"),
        (Rival::File { board: Box::new(on_plane("glider", AWAY)), steps: true }, "does not fit"),
    ] {
        let live = start(cpu(), tube.clone(), [Command::Compare(Some(rival))]);
        let event = until(|| live.take_events().pop());
        assert!(matches!(&event, Event::Failed(text) if text.contains(cause)), "{event:?}");
    }
}

fn checked_to(live: &Live, generation: u64) -> Status {
    status_when(live, |status| {
        status.comparison.as_ref().is_some_and(|report| report.checked[1] == generation)
    })
}
