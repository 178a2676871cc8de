use std::sync::Arc;

use super::*;
use crate::engine::rigged::metered;
use crate::gpu::{Gpu, testing::gpu};
use crate::space::{Arena, CellMap, Edges, Point, Rect, Size, Soup, Topology};
use crate::universe::edit::symmetry::Motion;

/// Under this rule no wrong cell is ever forgotten.
const PARITY: &str = "B1357/S02468";

fn soup(rule: &str, side: u32) -> Board {
    let (size, rule) = (Size::new(side, side), rule.parse().unwrap());
    Board::soup(Arena { size, rule, edges: Edges::Dead }, Soup::new(0.5, 1))
}

fn with_fallback(backend: Backend) -> Backend {
    Backend { fallback: Some(Box::new(Backend::cpu(Default::default()))), ..backend }
}

/// `board` on a device of its own, and on the reference.
fn rivals(board: &Board) -> (Gpu, [Run; 2]) {
    let device = Gpu::open(&gpu().adapter).unwrap();
    let backends =
        [with_fallback(Backend::gpu(device.clone(), Default::default())), Backend::reference()];
    (device, backends.map(|backend| Run::new(&backend, board, 99).unwrap()))
}

fn step(run: &mut Run) {
    run.step(3, &Progress::default()).unwrap();
}

fn board(run: &mut Run) -> Board {
    run.ask(Universe::board).unwrap()
}

/// The edit reads the board as well as writing to it.
fn turn_a_patch(run: &mut Run) {
    let patch = Rect::at(Point::new(3, 4), Size::new(9, 7));
    run.edit(Edit::Move(patch, Motion::FlipLeftRight)).unwrap();
}

fn change_the_topology(run: &mut Run, topology: Topology) {
    run.edit(Edit::Topology(topology)).unwrap();
}

fn take_a_copy(run: &mut Run) {
    run.renewal.note_work(Duration::from_secs(3600));
    run.renew_log();
}

#[test]
fn a_board_outlives_a_loss_before_any_step_read_or_change() {
    const TORUS: Topology = Topology::Bounded { size: Size::new(40, 40), edges: Edges::Wrap };
    let script: [fn(&mut Run); 9] = [
        step,
        turn_a_patch,
        step,
        |run| change_the_topology(run, TORUS),
        step,
        take_a_copy,
        |run| change_the_topology(run, Topology::Plane),
        step,
        |run| assert!(run.ask(Universe::population).unwrap() > 0),
    ];
    let every_moment = (0..script.len()).map(|moment| (PARITY, moment));
    for (rule, moment) in every_moment.chain([("Sandpile", 4), ("Entropy/C4/D2", 2)]) {
        let (device, [mut ours, mut judge]) = rivals(&soup(rule, 40));
        let end = if rule == PARITY { script.len() } else { 5 };
        for (index, act) in script[..end].iter().enumerate() {
            if index == moment {
                assert_eq!((ours.backend().name(), ours.take_warning()), ("gpu", None));
                device.device.destroy();
            }
            act(&mut ours);
            act(&mut judge);
        }
        assert_eq!(board(&mut ours), board(&mut judge), "{rule}, {moment}");
        let from = if moment > 5 { 9 } else { 0 };
        let warning = ours.take_warning().unwrap();
        assert!(warning.contains(&format!("from generation {from}, ")), "{moment}: {warning}");
        assert_eq!((ours.backend().name(), ours.take_warning()), ("cpu", None));
    }
}

#[test]
fn nothing_that_an_untrusted_device_made_is_carried_on_from() {
    for is_edited in [false, true] {
        let (device, [mut ours, mut judge]) = rivals(&soup(PARITY, 40));
        step(&mut ours);
        step(&mut judge);
        if is_edited {
            turn_a_patch(&mut ours);
        }
        take_a_copy(&mut ours);
        device.distrust("it is wrong");
        if is_edited {
            assert!(ours.ask(Universe::board).unwrap_err().to_string().ends_with("it is wrong"));
        } else {
            assert_eq!(board(&mut ours), board(&mut judge));
            assert!(ours.take_warning().unwrap().contains("from generation 0, "));
        }
    }
}

#[test]
fn a_device_with_room_for_one_board_frees_the_old_one_first() {
    // Each engine holds the meter, so the meter's count of owners tells how many there are.
    let (sound, meter) = metered();
    let owners = Arc::strong_count(&meter);
    let make = move |arena: Arena| {
        if Arc::strong_count(&meter) > owners || arena.size.width > 100 {
            return Err(Error::Device("it is full".into()));
        }
        sound.engine(arena)
    };
    let cramped = Backend::gpu(gpu(), Default::default()).making(make);
    let mut universe = Universe::new(cramped, &soup(PARITY, 40)).unwrap();
    universe.restore(&soup(PARITY, 50)).unwrap();
    assert_eq!(universe.board().unwrap(), soup(PARITY, 50));
    Edit::Topology(soup(PARITY, 60).header.world.topology).apply(&mut universe, 0).unwrap();

    let before = universe.board().unwrap();
    universe.restore(&soup(PARITY, 200)).unwrap_err();
    assert_eq!(universe.board().unwrap(), before);
    universe.step(3, &Progress::default()).unwrap();
}

#[test]
fn a_read_of_a_failed_board_makes_no_engine() {
    let (device, [ours, _]) = rivals(&soup(PARITY, 40));
    device.device.destroy();
    assert!(matches!(ours.universe().population(), Err(Error::Device(_))));
    assert_eq!(ours.backend().name(), "gpu");
}
