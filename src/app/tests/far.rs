//! The window on the `hash` engine, past 64 bits.

use super::*;
use crate::big::Big;
use crate::engine::choice::EngineKind;
use crate::scene::preset::Preset;
use crate::space::{BigPoint, CellMap};

fn on_auto(origin: Origin) -> Window {
    let options = EngineOptions { memory: Some(64 << 20), ..EngineOptions::default() };
    let backend = EngineKind::Auto.open(&options, 0).unwrap();
    Window::start(backend, Request::new(origin), tempfile::tempdir().unwrap())
}

fn go_to(window: &mut Window, generation: &str) {
    window.press(Modifiers::COMMAND, Key::G);
    window.enter("A generation, or +n or -n from here", generation);
    let wanted: Big = generation.parse().unwrap();
    window.until(|app| app.board.status.counts.iter().any(|count| count.generation == wanted));
}

fn halvings(app: &App) -> f64 {
    app.canvas.navigator.reach.halvings(app.canvas.navigator.camera)
}

fn first_cell(window: &mut Window) -> BigPoint {
    let board = window.app().board.remote().ask(Explorer::board).wait().unwrap();
    crate::space::Tree::of(&board.pattern).unwrap().first_cell().unwrap()
}

#[test]
fn a_glider_is_found_after_an_aeon_and_drawn_beside_and_undone() {
    let mut window = on_auto(Origin::Pattern("glider".into()));
    go_to(&mut window, "2^120");
    window.harness.get_by_label("1.329e36");
    window.harness.get_by_label_contains("auto: hash");
    let glider = first_cell(&mut window);

    window.press(Modifiers::NONE, Key::G);
    window.enter("x, y", &format!("{}, {}", &glider.x + 9, &glider.y - 20));
    for (key, has_arrived) in [
        (Key::OpenBracket, (|app| halvings(app) > 100.0) as fn(&App) -> bool),
        (Key::CloseBracket, |app| halvings(app) < 0.0),
    ] {
        while !has_arrived(window.app()) {
            window.press(Modifiers::NONE, key);
        }
        window.until(|app| app.board.status.lens == app.canvas.navigator.reach.lens);
    }
    window.press(Modifiers::NONE, Key::Period);
    window.until(|app| app.board.status.population == Some(6.into()));
    assert_eq!(first_cell(&mut window), &glider + &Point::new(9, -20).into());

    window.press(Modifiers::COMMAND, Key::Z);
    window.until(|app| app.board.status.population == Some(5.into()));
    window.press(Modifiers::NONE, Key::F);
    window.until(|app| {
        app.board
            .status
            .extent
            .is_some_and(|glider| glider.contains(app.canvas.centre_cell(&app.board.status.world)))
    });
    let seen = |explorer: &Explorer| explorer.seen()?.population();
    assert_eq!(window.app().board.remote().ask(seen).wait().unwrap(), 5);

    go_to(&mut window, "4");
    window.press(Modifiers::NONE, Key::Backspace);
    window.until(|app| app.board.status.generation == 3);
}

#[test]
fn the_speed_goes_on_into_steps_and_a_fractal_stays_in_view() {
    let mut window = on_auto(Origin::Preset(Preset::Sierpinski));
    window.until(|app| app.board.status.leap >= Some(1));
    go_to(&mut window, "2^80");
    window.until(|app| (70.0..75.0).contains(&halvings(app)));
    let bounds = window.app().board.remote().ask(|it| it.universe().exact_bounds()).wait();
    assert_eq!(bounds.unwrap().unwrap().side(crate::space::Axis::X), Big::power_of_two(81) + 1);

    window.press(Modifiers::NONE, Key::A);
    while window.app().preferences.settings.leap.is_none_or(|leap| leap.exponent < 23) {
        window.press(Modifiers::NONE, Key::Plus);
    }
    window.harness.get_by_label("steps of 2^23");
    window.press(Modifiers::NONE, Key::Enter);
    window.until(|app| app.board.status.generation > Big::power_of_two(80) + (1 << 24));
}
