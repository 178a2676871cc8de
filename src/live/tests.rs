use std::time::Instant;

use super::*;
use crate::analysis::settling;
use crate::engine::Backend;
use crate::engine::rigged::faulty;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::scene::scene::Scene;
use crate::space::{Board, Cells, Edges, Header, Size, Soup};
use crate::view::picture_maker::PictureMaker;
use crate::view::tones::{Colouring, FIRST_LIVE_TONE};

fn pattern(name: &str, side: u32, edges: Edges) -> Scene {
    let request = Request {
        size: Some(Size::new(side, side)),
        edges: Some(edges),
        ..Request::new(Origin::Pattern(name.into()))
    };
    request.scene().unwrap().0
}

pub(super) fn start(
    backend: Backend,
    scene: Scene,
    commands: impl IntoIterator<Item = Command>,
) -> Live {
    let live = Live::start(Explorer::new(backend, scene, 1 << 24).unwrap(), || {});
    commands.into_iter().for_each(|command| live.remote.send(command));
    live
}

pub(super) fn until<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub(super) fn status_when(live: &Live, wanted: impl Fn(&Status) -> bool) -> Status {
    until(|| live.take_status().filter(&wanted))
}

fn whole(side: u32, colouring: Colouring) -> Look {
    Look { level: 0, samples: Region::new(0, 0, side, side), colouring, trails: true }
}

#[test]
fn a_settled_board_pauses_and_says_how() {
    for (name, side, edges, fate) in [
        ("diehard", 64, Edges::Dead, "has died out"),
        ("block", 9, Edges::Dead, "has frozen"),
        ("pentadecathlon", 32, Edges::Dead, "repeats with period 15"),
        ("glider", 9, Edges::Wrap, "repeats with period 36"),
    ] {
        let live = start(
            Backend::reference(),
            pattern(name, side, edges),
            [Command::PauseWhenSettled(true), Command::Run(true)],
        );
        let event = until(|| live.take_events().pop());
        assert!(
            matches!(&event, Event::Notice(text) if text.ends_with(&format!("{fate}."))),
            "{name}: {event:?}"
        );
        status_when(&live, |status| !status.running);
    }
}

#[test]
fn a_board_that_settled_while_stepped_by_hand_still_pauses() {
    let live = start(
        Backend::reference(),
        pattern("block", 9, Edges::Dead),
        [Command::PauseWhenSettled(true)],
    );
    for generation in 1..=6 {
        live.remote.send(Command::Step);
        status_when(&live, |status| {
            status.counts.last().is_some_and(|count| count.generation == generation)
        });
    }
    live.remote.send(Command::Run(true));
    let event = until(|| live.take_events().pop());
    assert!(matches!(&event, Event::Notice(text) if text.ends_with("has frozen.")), "{event:?}");
}

#[test]
fn a_long_period_is_found_within_a_few_rounds() {
    let mut engine = pattern("glider", 20, Edges::Wrap).load(&Backend::reference()).unwrap();
    let mut settling = settling::Settling::default();
    let fate = (0..8 * 80).find_map(|_| {
        engine.advance(1, Duration::MAX).unwrap();
        settling.observe(engine.as_ref(), 5).unwrap()
    });
    assert!(fate.unwrap().ends_with("period 80."));
}

#[test]
fn going_back_ends_what_cannot_go_back_and_says_so() {
    let follow = Command::Follow(Some(Region::new(0, 0, 32, 32)));
    let commands = [
        Command::Compare(Some(Rival::Flip([3, 3]))),
        follow,
        Command::Step,
        Command::Step,
        Command::StepBack,
    ];
    let live = start(Backend::reference(), pattern("glider", 32, Edges::Dead), commands);
    status_when(&live, |status| {
        (status.generation, status.timeline.reached) == (1, 2)
            && status.comparison.is_none()
            && status.followed.is_none()
    });
    let said = format!("{:?}", live.take_events());
    assert!(
        said.contains("Following has ended") && said.contains("comparison has ended"),
        "{said}"
    );
}

#[test]
fn commands_keep_their_order_around_a_journey() {
    let commands = [Command::Step, Command::Step, Command::Step, Command::StepBack];
    let live = start(Backend::reference(), pattern("glider", 64, Edges::Dead), commands);
    assert_eq!(live.remote.ask(|explorer| Ok(explorer.generation())).wait().unwrap(), 2);
}

#[test]
fn a_journey_can_be_cancelled() {
    let live =
        start(Backend::reference(), pattern("glider", 64, Edges::Wrap), [Command::GoTo(1 << 60)]);
    assert_eq!(status_when(&live, |status| status.journey.is_some()).journey, Some([0, 1 << 60]));
    // It holds up no save.
    assert_eq!(live.remote.ask(|explorer| Ok(explorer.target())).wait().unwrap(), Some(1 << 60));
    live.remote.send(Command::Run(false));
    assert!(status_when(&live, |status| status.journey.is_none()).generation > 0);
}

#[test]
fn a_glider_is_followed_round_a_torus() {
    let commands = [Command::Follow(Some(Region::new(10, 10, 12, 12))), Command::GoTo(400)];
    let live = start(Backend::reference(), pattern("glider", 32, Edges::Wrap), commands);
    assert_eq!(
        status_when(&live, |status| status.generation == 400).followed,
        Some([116.5, 116.5])
    );
}

#[test]
fn a_comparison_stops_at_a_wrong_cell_and_marks_it() {
    let world = World {
        size: Size::new(64, 64),
        rule: "B1357/S02468".parse().unwrap(),
        edges: Edges::Wrap,
    };
    let scene = Scene::soup(world, Soup { density: 0.5, seed: 1 });
    let commands = [
        Command::Look(whole(64, Colouring::State)),
        Command::Compare(Some(Rival::Reference)),
        Command::GoTo(6),
    ];
    let live = start(faulty(7, [40, 9]), scene, commands);
    let report = |status: &Status| status.comparison.clone().unwrap_or_default();
    assert_eq!(report(&status_when(&live, |status| report(status).checked == [0, 6])).first, None);

    live.remote.send(Command::Step);
    let status = status_when(&live, |status| {
        report(status).checked == [0, 7] && status.pictures[0].generation == 7
    });
    let found = report(&status).first.unwrap();
    assert_eq!((found.generation, found.cell, found.cells), (7, [40, 9], 1));
    for picture in &status.pictures {
        let marked: Vec<usize> =
            (0..64 * 64).filter(|&index| picture.samples[index][2] != 0).collect();
        assert_eq!(marked, [9 * 64 + 40]);
    }
}

#[test]
fn other_rivals_show_their_differences() {
    let file = |name, steps| Rival::File { scene: Box::new(pattern(name, 16, Edges::Dead)), steps };
    for (rival, first_generation, cells_at_5) in [
        (Rival::Patches, None, None),
        (Rival::Flip([3, 3]), Some(0), None),
        (Rival::Rule("B3/S".parse().unwrap()), Some(1), Some(3)),
        (file("blinker", true), None, None),
        (file("blinker", false), Some(1), Some(4)),
    ] {
        let commands = [Command::Compare(Some(rival.clone())), Command::Step];
        let live = start(Backend::reference(), pattern("blinker", 32, Edges::Dead), commands);
        let checked_to = |generation| {
            status_when(&live, |s| {
                s.comparison.as_ref().is_some_and(|r| r.checked[1] == generation)
            })
        };
        checked_to(1);
        live.remote.send(Command::GoTo(5));
        let report = checked_to(5).comparison.unwrap();
        let found = (report.first.map(|d| d.generation), report.latest.map(|d| d.cells));
        assert_eq!(found, (first_generation, cells_at_5), "{rival:?}");
    }
}

#[test]
fn tones_tell_newborn_surviving_dying_and_dead_apart() {
    let mut engine = pattern("blinker", 5, Edges::Dead).load(&Backend::reference()).unwrap();
    let mut picture_maker = PictureMaker::default();
    let first = picture_maker.take(engine.as_ref(), whole(5, Colouring::State)).unwrap();
    engine.advance(1, Duration::MAX).unwrap();
    let second = picture_maker.take(engine.as_ref(), whole(5, Colouring::State)).unwrap();
    let tone_of = |was, is| {
        (0..25)
            .find(|&i| (first.samples[i][3], second.samples[i][3]) == (was, is))
            .map(|i| second.samples[i][0])
            .unwrap()
    };
    assert_eq!((tone_of(0, 0), tone_of(0, 1)), (0, FIRST_LIVE_TONE));
    assert!((1..FIRST_LIVE_TONE).contains(&tone_of(1, 0)) && tone_of(1, 1) > FIRST_LIVE_TONE);
}

#[test]
fn a_lone_glider_is_bright_from_any_distance() {
    let engine = pattern("glider", 2048, Edges::Dead).load(&Backend::reference()).unwrap();
    for level in 3..=10 {
        let look = Look {
            level,
            samples: Look::extent(level, engine.world().size).region(),
            ..whole(1, Colouring::Age)
        };
        let picture = PictureMaker::default().take(engine.as_ref(), look).unwrap();
        assert!(picture.samples.iter().any(|sample| sample[0] > 200), "level {level}");
    }
}

#[test]
fn a_settled_board_at_unlimited_speed_does_not_run_out_of_generations() {
    let scene = Request { grains: Some(9), ..Request::new(Origin::Preset(Preset::Sandpile)) };
    let live =
        start(Backend::cpu(Default::default()), scene.scene().unwrap().0, [Command::Run(true)]);
    let status = status_when(&live, |status| status.generation > 1 << 22);
    assert!(status.running && status.generation < 1 << 40);
}

#[test]
fn an_entropy_board_has_died_out_once_no_group_is_left_to_revive() {
    let rule = Some("Entropy/C20/D3".parse().unwrap());
    let request = Request { rule, ..Request::new(Origin::Preset(Preset::EntropyBlinker)) };
    let commands =
        [Command::Speed(Some(200.0)), Command::PauseWhenSettled(true), Command::Run(true)];
    let live = start(Backend::reference(), request.scene().unwrap().0, commands);
    let event = until(|| live.take_events().pop());
    assert!(matches!(&event, Event::Notice(text) if text.ends_with("has died out.")), "{event:?}");
    assert!(status_when(&live, |status| !status.running).generation > 20);
}

#[test]
fn groups_whose_numbers_have_only_shifted_are_no_difference() {
    // The flip spoils the upper blinker, so the lower one's group has another number.
    let world =
        World { size: Size::new(20, 40), rule: "Entropy".parse().unwrap(), edges: Edges::Dead };
    let mut cells = Cells::new(world.size, 1).unwrap();
    [8, 30].into_iter().for_each(|y| cells.fill(8..11, y, 1));
    let scene = Board { header: Header::new(world), cells }.into();
    let live = start(
        Backend::reference(),
        scene,
        [Command::Compare(Some(Rival::Flip([9, 8]))), Command::GoTo(5)],
    );
    let checked =
        |status: &Status| status.comparison.as_ref().is_some_and(|report| report.checked[1] == 5);
    // The upper group of 9, and the 2 cells beside it that have entropy.
    assert_eq!(status_when(&live, checked).comparison.unwrap().latest.unwrap().cells, 11);
}
