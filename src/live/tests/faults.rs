//! Tests that whatever happens to the board's thread, the board comes out right.

use super::*;
use crate::engine::gpu::{Options, Shape};
use crate::gpu::{Gpu, testing::gpu};
use crate::live::Recipe;
use crate::space::Notes;
use crate::universe::edit::advance::Part;
use crate::universe::edit::symmetry::{Motion, Symmetry};
use crate::view::look::block_numbers;

/// Breaks the device under a board that is running, or one that is paused.
fn survives(rule: &str, fault: fn(&Gpu), cause: &str) {
    let first = soup(rule, Size::new(70, 50), 1);
    let own_device = Backend::gpu(Gpu::open(&gpu().adapter).unwrap(), Default::default());
    let [live, judge] = [own_device, Backend::reference()].map(|backend| {
        let live =
            start(backend, first.clone(), [Command::GoTo(20.into()), Command::Speed(Some(500.0))]);
        board(&live);
        live.remote.send(Command::Edit(1, stamp(2, Point::new(5, 5), Blend::Over)));
        live
    });

    for (is_running, next_engine) in [(true, "gpu"), (false, "cpu")] {
        let backend = live.remote.ask(|explorer| Ok(explorer.backend().clone())).wait().unwrap();
        if is_running {
            live.remote.send(Command::Run(true));
            status_when(&live, |status| status.generation > 30);
        }
        fault(backend.device().unwrap());
        live.remote.send(Command::PauseWhenSettled(false));
        let Event::Failed(told) = until(|| live.take_events().pop()) else { panic!("no failure") };
        assert!(
            told.contains(cause) && told.ends_with(&format!("on the {next_engine} engine.")),
            "{told}"
        );

        live.remote.send(Command::Run(false));
        [&live, &judge].iter().for_each(|live| live.remote.send(Command::GoTo(60.into())));
        assert_eq!(board(&live), board(&judge));
    }
}

#[test]
fn a_lost_device_is_replaced_and_the_second_time_given_up() {
    for rule in ["B1357/S02468", "Sandpile", "Entropy/C4/D2"] {
        survives(rule, |gpu| gpu.device.destroy(), "the device was lost");
    }
}

#[test]
fn a_device_that_cannot_give_memory_is_replaced_too() {
    let ask_too_much =
        |gpu: &Gpu| drop(gpu.zeroed_buffer("too much", 1 << 50, wgpu::BufferUsages::STORAGE));
    survives("B1357/S02468", ask_too_much, "failed");
}

#[test]
fn a_board_whose_kernel_is_refused_moves_to_the_fallback() {
    // No device has so large a workgroup.
    let untuned = Shape::untuned(gpu().kind(), Size::new(70, 50));
    let options =
        Options { shape: Some(Shape { workgroup: 1 << 15, ..untuned }), ..Options::default() };
    let auto = Backend { fallback: Some(Box::new(cpu())), ..Backend::gpu(gpu(), options) };
    let first = soup("B1357/S02468", Size::new(70, 50), 1);
    let [live, judge] = [auto, Backend::reference()]
        .map(|backend| start(backend, first.clone(), [Command::GoTo(20.into())]));
    let Event::Failed(told) = until(|| live.take_events().pop()) else { panic!("no failure") };
    assert!(told.contains("board step") && told.ends_with("on the cpu engine."), "{told}");
    assert_eq!(board(&live), board(&judge));
}

const RULES: [&str; 7] = [
    "B3/S23",
    "B2/S34H",
    "B2/S345/C4",
    "B0123/S01234*2|B36/S23",
    "Entropy/M2/C3/D1",
    "Sandpile",
    "SandpileH",
];
const SIZES: [Size; 3] = [Size::new(40, 30), Size::new(131, 19), Size::new(2, 45)];

fn any_topology(rng: &mut fastrand::Rng) -> Topology {
    let size = rng.choice(SIZES).unwrap();
    match rng.u8(..6) {
        0 => Topology::Plane,
        1 => Topology::Tube {
            along: rng.choice(Axis::BOTH).unwrap(),
            across: 30,
            joined: rng.bool(),
        },
        _ => Topology::Bounded { size, edges: rng.choice(Edges::ALL).unwrap() },
    }
}

/// The same seed gives the same command, for the board whose header this is.
fn random_command(seed: u64, header: &Header) -> Command {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let (rule, size) = (rng.choice(RULES).unwrap(), rng.choice(SIZES).unwrap());
    let topology = header.world.topology;
    let is_far = rng.u8(..4) == 0;
    let away =
        Offset::from_fn(
            |axis| if is_far && topology.side(axis).is_none() { AWAY[axis] } else { 0 },
        );
    let part = rect(rng.i64(0..30), rng.i64(0..20), rng.u32(1..12), rng.u32(1..12)) + away;
    let blend = [
        Blend::Over,
        Blend::Copy,
        Blend::Xor,
        Blend::And,
        Blend::Paint(0),
        Blend::Paint(3),
        Blend::Pour(70),
    ];
    let blend = rng.choice(blend).unwrap();
    let edit = |edit: Edit| Command::Edit(seed, edit);
    let make = |recipe: Recipe| Command::Make(seed, recipe);
    match rng.u8(..114) {
        ..18 => edit(stamp(seed, Point::new(rng.i64(-8..45), rng.i64(-8..35)) + away, blend)),
        18..21 => edit(Edit::Clear(part)),
        21..25 => edit(Edit::Soup(part, Soup::new(0.5, seed), Symmetry::C1)),
        25..28 => edit(Edit::Move(part, Motion::Clockwise)),
        28..31 => edit(Edit::Move(part, Motion::Shift(Offset::from_fn(|_| rng.i64(-9..9))))),
        31..34 => edit(Edit::Rule(rule.parse().unwrap())),
        34..36 => edit(Edit::Topology(any_topology(rng))),
        36 => Command::Reset(seed),
        // Entropy on the narrow board is refused, and the old one stays.
        37 => Command::Open(Box::new(soup(rule, size, seed)), None, mpsc::channel().0),
        38..48 => Command::Undo,
        48..54 => Command::Redo,
        54..72 => Command::Step,
        72..80 => Command::StepBack,
        80..92 => Command::GoTo(header.clock().saturating_add_signed(rng.i64(-12..20)).into()),
        100 => edit(Edit::ClearOutside(part.grown(9))),
        101..104 => edit(Edit::Advance(part, rng.choice([Part::Inside, Part::Outside]).unwrap())),
        104 => edit(Edit::Notes(Notes { name: Some(seed.to_string()), ..Notes::default() })),
        107 => make(Recipe::Flood { from: part.corner(), within: part.grown(20), blend }),
        108 => make(Recipe::Invert(part, 2)),
        109 => make(Recipe::Restate(part, 2)),
        110 => make(Recipe::Tile(part.grown(6))),
        111 if rng.u8(..4) == 0 => make(Recipe::Torus(part.grown(16))),
        105.. => Command::StepBy(rng.u64(2..9)),
        92..96 => Command::Inspect(Some(part.corner())),
        _ => {
            let level = rng.u32(..5);
            let numbers = block_numbers(topology.frame(Some(part)), level);
            let blocks = Blocks { level, first: numbers.corner(), size: numbers.size().unwrap() };
            Command::Look(Look { blocks, colouring: Colouring::Age, trails: true, ramp: None })
        }
    }
}

#[test]
fn thousands_of_commands_end_as_they_do_on_the_reference_engine() {
    let backends = [
        Backend::cpu(Default::default()),
        Backend::gpu(gpu(), Default::default()),
        Backend::reference(),
    ];
    let [live, judge] =
        [(); 2].map(|()| start(Backend::reference(), soup(RULES[0], SIZES[0], 1), []));
    let (mut rng, mut header, mut seen) =
        (fastrand::Rng::with_seed(1970), board(&judge).header, Vec::new());
    for number in 0..4000 {
        if number % 50 == 0 {
            live.remote.send(Command::Engine(Box::new(rng.choice(&backends).unwrap().clone())));
        }
        let seed = rng.u64(..);
        [&live, &judge].iter().for_each(|live| live.remote.send(random_command(seed, &header)));
        let expected = board(&judge);
        assert_eq!(board(&live), expected, "command {number}");
        let events = judge.take_events();
        assert!(!format!("{events:?}").contains("a bug in agar"), "command {number}: {events:?}");
        assert_eq!(live.take_events(), events, "command {number}");
        header = expected.header;
        seen.extend(expected.pattern.extent().map(|_| header.world.clone()));
    }
    let has_seen = |rule: &&str| seen.iter().any(|world| world.rule == rule.parse().unwrap());
    assert!(RULES.iter().all(has_seen) && seen.len() > 2000);
    assert!(seen.iter().filter(|world| world.topology.is_endless()).count() > 200);
}
