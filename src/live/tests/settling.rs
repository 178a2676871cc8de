use super::*;
use crate::analysis::settling::Settling;
use crate::scene::preset::Preset;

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
    let mut universe =
        Universe::new(Backend::reference(), &pattern("glider", 20, Edges::Wrap)).unwrap();
    let mut settling = Settling::default();
    let fate = (0..8 * 80).find_map(|_| {
        universe.advance(1, Duration::MAX).unwrap();
        settling.observe(&universe, 5).unwrap()
    });
    assert!(fate.unwrap().ends_with("period 80."));
}

#[test]
fn a_settled_board_at_unlimited_speed_does_not_run_out_of_generations() {
    let board = Request { grains: Some(9), ..Request::new(Origin::Preset(Preset::Sandpile)) };
    let live =
        start(Backend::cpu(Default::default()), board.board().unwrap().0, [Command::Run(true)]);
    let status = status_when(&live, |status| status.generation > 1 << 22);
    assert!(status.running && status.generation < 1 << 40);
}

#[test]
fn an_entropy_board_has_died_out_once_no_group_is_left_to_revive() {
    let rule = Some("Entropy/C20/D3".parse().unwrap());
    let request = Request { rule, ..Request::new(Origin::Preset(Preset::EntropyBlinker)) };
    let commands =
        [Command::Speed(Some(200.0)), Command::PauseWhenSettled(true), Command::Run(true)];
    let live = start(Backend::reference(), request.board().unwrap().0, commands);
    let event = until(|| live.take_events().pop());
    assert!(matches!(&event, Event::Notice(text) if text.ends_with("has died out.")), "{event:?}");
    assert!(status_when(&live, |status| !status.running).generation > 20);
}

#[test]
fn a_board_on_the_plane_settles_too_but_a_glider_there_never_does() {
    for (name, fate) in [("diehard", "has died out."), ("pentadecathlon", "with period 15.")] {
        let commands = [Command::PauseWhenSettled(true), Command::Run(true)];
        let live = start(cpu(), on_plane(name, AWAY), commands);
        let event = until(|| live.take_events().pop());
        assert!(matches!(&event, Event::Notice(text) if text.ends_with(fate)), "{name}: {event:?}");
    }
    let commands =
        [Command::PauseWhenSettled(true), Command::Speed(Some(400.0)), Command::Run(true)];
    let live = start(cpu(), on_plane("glider", AWAY), commands);
    assert!(status_when(&live, |status| status.generation > 200).running);
    assert_eq!(live.take_events(), []);
}
