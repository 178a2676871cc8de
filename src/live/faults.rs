//! Tests that whatever happens to the board's thread, the board comes out right.

use std::sync::Arc;

use super::tests::{start, status_when, until};
use super::{Command, Event, Live};
use crate::engine::Backend;
use crate::gpu::{Gpu, testing::gpu};
use crate::scene::scene::Scene;
use crate::space::{Cells, Edges, Region, Size, Soup, Source, World};
use crate::universe::edit::symmetry::{Motion, Symmetry};
use crate::universe::edit::{Blend, Edit, Stamp};
use crate::view::picture::Look;
use crate::view::tones::Colouring;

fn soup(rule: &str, size: Size, seed: u64) -> Scene {
    let world = World { size, rule: rule.parse().unwrap(), edges: Edges::Wrap };
    Scene::soup(world, Soup { density: 0.4, seed })
}

/// Once the commands so far have been carried out.
fn board(live: &Live) -> (World, u64, Cells) {
    let read = live.remote.ask(|explorer| {
        let world = explorer.engine().world().clone();
        let cells = explorer.read(world.size.region())?;
        Ok(explorer.target().is_none().then_some((world, explorer.generation(), cells)))
    });
    read.wait().unwrap().unwrap_or_else(|| board(live))
}

fn stamp(seed: u64, corner: [i64; 2], blend: Blend) -> Edit {
    let cells = Soup { density: 0.5, seed }.read(Region::new(0, 0, 9, 7)).unwrap();
    Edit::Stamp(Stamp { cells: Arc::new(cells), corner, blend, wraps: seed.is_multiple_of(2) })
}

/// Breaks the device under a board that is running, or one that is paused.
fn survives(rule: &str, fault: fn(&Gpu), cause: &str) {
    let scene = soup(rule, Size::new(70, 50), 1);
    let own_device = Backend::gpu(Gpu::open(&gpu().adapter).unwrap(), Default::default());
    let [live, judge] = [own_device, Backend::reference()].map(|backend| {
        let live = start(backend, scene.clone(), [Command::GoTo(20), Command::Speed(Some(500.0))]);
        board(&live);
        live.remote.send(Command::Edit(1, stamp(2, [5, 5], Blend::Over)));
        live
    });

    for (is_running, next_engine) in [(true, "gpu"), (false, "cpu")] {
        let backend = live.remote.ask(|explorer| Ok(explorer.backend().clone())).wait().unwrap();
        if is_running {
            live.remote.send(Command::Run(true));
            status_when(&live, |status| status.generation > 30);
        }
        fault(&backend.device.unwrap().0);
        live.remote.send(Command::PauseWhenSettled(false));
        let Event::Failed(told) = until(|| live.take_events().pop()) else { panic!("no failure") };
        assert!(
            told.contains(cause) && told.ends_with(&format!("on the {next_engine} engine.")),
            "{told}"
        );

        live.remote.send(Command::Run(false));
        [&live, &judge].iter().for_each(|live| live.remote.send(Command::GoTo(60)));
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
    let ask_too_much = |gpu: &Gpu| drop(gpu.zeroed_buffer(1 << 50, wgpu::BufferUsages::STORAGE));
    survives("B1357/S02468", ask_too_much, "failed");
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

/// The same seed gives the same command.
fn random_command(seed: u64, generation: u64) -> Command {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let (rule, size) = (rng.choice(RULES).unwrap(), rng.choice(SIZES).unwrap());
    let region = Region::new(rng.u32(..30), rng.u32(..20), rng.u32(1..12), rng.u32(1..12));
    let blend =
        rng.choice([Blend::Over, Blend::Paint(0), Blend::Paint(3), Blend::Pour(70)]).unwrap();
    let edit = |edit: Edit| Command::Edit(seed, edit);
    match rng.u8(..100) {
        ..18 => edit(stamp(seed, [rng.i64(-8..45), rng.i64(-8..35)], blend)),
        18..21 => edit(Edit::Clear(region)),
        21..25 => edit(Edit::Soup(region, Soup { density: 0.5, seed }, Symmetry::C1)),
        25..28 => edit(Edit::Move(region, Motion::Clockwise)),
        28..31 => edit(Edit::Move(region, Motion::Shift([rng.i64(-9..9), rng.i64(-9..9)]))),
        31..34 => edit(Edit::Rule(rule.parse().unwrap())),
        34 => edit(Edit::Edges(rng.choice(Edges::ALL).unwrap())),
        35 => edit(Edit::Resize(size)),
        36 => Command::Reset(seed),
        37 => {
            let scene = soup(rule, size, seed);
            // Entropy on the narrow board is refused, and the old one stays.
            Command::Ask(Box::new(|explorer| drop(explorer.open(scene))))
        }
        38..48 => Command::Undo,
        48..54 => Command::Redo,
        54..72 => Command::Step,
        72..80 => Command::StepBack,
        80..92 => Command::GoTo(generation.saturating_add_signed(rng.i64(-12..20))),
        92..96 => Command::Inspect(Some(region.corner())),
        _ => {
            let (level, colouring) = (rng.u32(..3), Colouring::Age);
            Command::Look(Look {
                level,
                samples: Look::extent(level, size).region(),
                colouring,
                trails: true,
            })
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
    let (mut rng, mut generation, mut seen) = (fastrand::Rng::with_seed(1970), 0, Vec::new());
    for number in 0..4000 {
        if number % 50 == 0 {
            live.remote.send(Command::Engine(rng.choice(&backends).unwrap().clone()));
        }
        let seed = rng.u64(..);
        [&live, &judge].iter().for_each(|live| live.remote.send(random_command(seed, generation)));
        let expected = board(&judge);
        assert_eq!(board(&live), expected, "command {number}");
        let events = judge.take_events();
        assert!(!format!("{events:?}").contains("internal error"), "command {number}: {events:?}");
        assert_eq!(live.take_events(), events, "command {number}");
        generation = expected.1;
        seen.extend((expected.2.population() > 0).then_some(expected.0.rule));
    }
    assert!(RULES.iter().all(|rule| seen.contains(&rule.parse().unwrap())) && seen.len() > 2000);
}
