//! Building a pattern: nudging, stepping a part, pasting, tabs, and getting back what was there.

use super::*;
use crate::space::Offset;
use crate::view::camera::Camera;

fn moved(cells: &[[i64; 2]], [dx, dy]: [i64; 2]) -> Vec<[i64; 2]> {
    cells.iter().map(|[x, y]| [x + dx, y + dy]).collect()
}

impl Window {
    fn with_cells(rle: &str) -> Self {
        let origin = Origin::Bytes {
            name: "cells",
            bytes: format!("#CXRLE Pos=0,0\n{rle}").as_bytes().into(),
        };
        Self::start(
            Backend::cpu(Default::default()),
            Request::new(origin),
            tempfile::tempdir().unwrap(),
        )
    }

    fn perform(&mut self, action: Action) {
        self.app().carry_out(Intent::Do(action));
    }

    fn nudge(&mut self, dx: i64, dy: i64) {
        self.app().use_tools(|tools, target| tools.nudge(Offset::new(dx, dy), target)).unwrap();
    }

    fn click_cell(&mut self, x: i64, y: i64) {
        self.app()
            .use_tools(|tools, target| tools.press(Point::new(x, y), false, false, target))
            .unwrap();
    }
}

#[test]
fn a_glider_floats_over_a_block_and_harms_nothing() {
    let mut window = Window::with_cells("bo6b2o8b2o$2bo5b2o8b2o$3o!");
    let before = window.live_cells();
    window.select(Region::new(0, 0, 3, 3));
    for step in 1..=12 {
        window.press(Modifiers::NONE, Key::ArrowRight);
        if step == 7 {
            window.until(|app| app.tools.floating.as_ref().unwrap().overlap.count().unwrap() == 2);
        }
    }
    assert_eq!(window.live_cells(), before);
    window.press(Modifiers::NONE, Key::Escape);
    let mut expected: Vec<[i64; 2]> =
        before.iter().map(|&[x, y]| [if x < 3 { x + 12 } else { x }, y]).collect();
    expected.sort_by_key(|&[x, y]| [y, x]);
    assert_eq!(window.live_cells(), expected);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.live_cells(), before);
}

#[test]
fn a_selection_that_goes_anywhere_and_back_changes_no_cell() {
    let mut rng = fastrand::Rng::with_seed(3);
    for preset in [Preset::Soup, Preset::Bacteria, Preset::Entropy, Preset::ForestFire] {
        let request = Request {
            size: Some(Size::new(48, 48)),
            seed: 1,
            ..Request::new(Origin::Preset(preset))
        };
        let mut window =
            Window::start(Backend::cpu(Default::default()), request, tempfile::tempdir().unwrap());
        window.app().board.send(Command::GoTo(9.into()));
        window.until(|app| app.board.status.generation == 9 && !app.board.status.running);
        let board =
            |window: &mut Window| window.app().board.remote().ask(|it| it.board()).wait().unwrap();
        let before = board(&mut window);
        for _ in 0..10 {
            window.select(Region::new(
                rng.u32(..30),
                rng.u32(..30),
                rng.u32(1..18),
                rng.u32(1..18),
            ));
            let (dx, dy) = (rng.i64(-99..99), rng.i64(-99..99));
            window.nudge(dx, dy);
            if preset != Preset::Bacteria {
                [Action::TurnRight, Action::FlipLeftRight, Action::FlipLeftRight, Action::TurnLeft]
                    .into_iter()
                    .for_each(|it| window.perform(it));
            }
            window.nudge(-dx, -dy);
            window.perform(Action::Deselect);
            assert!(
                window.app().tools.floating.is_none() && board(&mut window) == before,
                "{preset:?}"
            );
        }
        assert_eq!(window.app().board.status.timeline.drawing, 0);
    }
}

#[test]
fn what_floats_grows_as_it_is_stepped_and_is_not_lost_off_the_board_or_by_quitting() {
    let mut window = Window::with_cells("x = 3, y = 1, rule = B3/S23:P9,9\n3o!");
    let before = window.live_cells();
    window.select(Region::new(4, 4, 3, 1));
    window.perform(Action::StepInside);
    assert_eq!(window.app().tools.selection, Some(Region::new(4, 3, 3, 3).into()));
    window.nudge(0, 4);
    window.perform(Action::Step);
    window.told("off the board");
    window.perform(Action::Undo);
    assert_eq!(
        (window.live_cells(), window.app().tools.selection),
        (before.clone(), Some(Region::new(4, 4, 3, 1).into()))
    );
    window.nudge(1, 1);
    window.perform(Action::Quit);
    assert_eq!((window.app().has_finished(), window.live_cells()), (false, moved(&before, [1, 1])));
}

#[test]
fn undo_takes_back_each_run_and_then_the_edit_before_them() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::NONE, Key::Period);
    let mut stops: Vec<Big> = vec![0.into()];
    for _ in 0..2 {
        window.perform(Action::RunOrPause);
        window.until(|app| app.board.status.generation > *stops.last().unwrap());
        window.perform(Action::RunOrPause);
        window.until(|app| !app.board.status.running);
        stops.push(window.app().board.status.generation.clone());
    }
    let course = [(Action::Undo, 1, true), (Action::Undo, 0, true), (Action::Undo, 0, false)];
    let back = [(Action::Redo, 0, true), (Action::Redo, 1, true), (Action::Redo, 2, true)];
    for (action, stop, is_drawn) in course.into_iter().chain(back) {
        window.perform(action);
        window.until(|app| {
            app.board.status.generation == stops[stop]
                && (app.board.status.timeline.drawing > 0) == is_drawn
        });
    }
}

#[test]
fn a_region_is_flooded_inverted_given_a_state_tiled_and_made_a_torus() {
    let mut window = Window::with_cells("x = 4, y = 3, rule = WireWorld\n4C$C2.C$4C!");
    let states = |window: &mut Window| {
        let cells =
            window.app().board.remote().ask(|it| it.board()?.pattern.cells()).wait().unwrap();
        String::from_iter(cells.into_iter().map(|(_, state)| char::from(b'0' + state as u8)))
    };
    window.press(Modifiers::NONE, Key::Num2);
    window.perform(Action::Fill);
    window.click_cell(-1, 0);
    window.told("not closed");
    window.click_cell(1, 1);
    assert_eq!(states(&mut window), "333332233333");
    window.select(Region::new(2, 1, 3, 1));
    window.perform(Action::Invert);
    assert_eq!(states(&mut window), "33333223333");
    window.select(Region::new(0, 0, 2, 1));
    window.perform(Action::Restate);
    assert_eq!(states(&mut window), "22333223333");
    window.select(Region::new(0, 0, 9, 3));
    window.perform(Action::Shrink);
    window.until(|app| app.tools.selection == Some(Region::new(0, 0, 5, 3).into()));
    window.select(Rect { left: -7, top: 0, right: 6, bottom: 3 });
    window.perform(Action::TileSelection);
    assert_eq!(states(&mut window), ["3223322332", "23223223", "3333333333"].concat());
    let before = window.live_cells();
    window.perform(Action::MakeTorus);
    window.until(|app| app.board.status.world.topology.size() == Some(Size::new(13, 3)));
    assert_eq!(window.live_cells(), moved(&before, [7, 0]));
    window.perform(Action::Undo);
    assert_eq!(window.live_cells(), before);
}

#[test]
fn the_library_takes_the_best_match_and_a_rule_takes_bounds() {
    let mut window = Window::with_cells("3o!");
    window.press(Modifiers::COMMAND, Key::L);
    window.enter("Search", "gosper");
    window.until(|app| app.tools.held.as_ref().is_some_and(|it| it.count().unwrap() == 36));
    window.enter("Rule text", "B36/S23:T30,20");
    window.has_rule("B36/S23");
    assert_eq!(window.app().board.status.world.topology.size(), Some(Size::new(30, 20)));
    assert_eq!(window.live_cells().len(), 3);
}

#[test]
fn the_liveliest_place_is_flown_to_and_a_bookmark_outlasts_saving() {
    let mut window = Window::with_cells("2o$2o900$900b2o$899b2o$900bo!");
    window.app().canvas.navigator.centre_on(Place::centre_of(Point::ORIGIN));
    window.press(Modifiers::NONE, Key::B);
    window.press(Modifiers::NONE, Key::W);
    window.until(|app| app.canvas.navigator.camera.centre.anchor().x > 800);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.enter("Path", &window.path("mine.agar"));
    window.told("Saved");
    let saved = Request::new(Origin::File(window.path("mine.agar").into()));
    window.app().carry_out(Intent::Open(saved));
    window.until(|app| app.document.board() == 1 && app.board.status.board == 1);
    window.press(Modifiers::SHIFT, Key::B);
    window.until(|app| app.canvas.navigator.camera.centre.anchor() == Point::ORIGIN);
}

#[test]
fn the_magnifier_has_true_cells_while_its_key_is_held() {
    let mut window = Window::with_cells("3o!");
    window.app().canvas.navigator.set_camera(0, Camera { centre: Place::default(), scale: 0.01 });
    window.harness.hover_at(egui::pos2(400.0, 300.0));
    window.harness.key_down(Key::Z);
    window.until(|app| {
        let levels = [
            app.board.status.pictures.first(),
            app.board.status.magnified.as_ref().map(|it| &it.0),
        ];
        levels.map(|it| it.map(|picture| picture.look.blocks.level)) == [Some(7), Some(0)]
    });
    window.harness.key_up(Key::Z);
    window.until(|app| app.board.status.magnified.is_none());
}

#[test]
fn a_pattern_in_hand_is_stepped_nudged_and_pasted_as_xor() {
    let mut window = Window::new("blinker");
    window.harness.event(egui::Event::Paste("3o!".into()));
    window.until(|app| app.tools.held.is_some());
    window.app().canvas.navigator.centre_on(Place::centre_of(Point::new(20, 20)));
    window.press(Modifiers::COMMAND, Key::Space);
    window.press(Modifiers::NONE, Key::ArrowRight);
    for _ in 0..2 {
        window.press(Modifiers::SHIFT, Key::V);
    }
    window.press(Modifiers::NONE, Key::Period);
    assert_eq!(window.live_cells(), [[21, 19], [19, 20], [20, 20], [21, 21]]);
}

#[test]
fn a_selection_is_stepped_shrunk_and_kept_alone() {
    let mut window = Window::new("blinker");
    window.select(Region::new(10, 10, 20, 20));
    window.press(Modifiers::COMMAND, Key::Space);
    window.press(Modifiers::NONE, Key::S);
    window.until(|app| app.tools.selection == Some(Region::new(20, 19, 1, 3).into()));
    window.select(Region::new(20, 19, 1, 2));
    window.press(Modifiers::SHIFT, Key::Delete);
    assert_eq!(window.live_cells(), [[20, 19], [20, 20]]);
    assert_eq!(window.app().board.status.generation, 0);
}

#[test]
fn tab_steps_by_the_step_size_and_home_goes_back_to_where_run_was_pressed() {
    let mut window = Window::new("blinker");
    for generation in [8, 16] {
        window.press(Modifiers::NONE, Key::Tab);
        window.until(|app| app.board.status.generation == generation);
    }
    window.press(Modifiers::NONE, Key::Enter);
    window.until(|app| app.board.status.generation > 18);
    window.press(Modifiers::NONE, Key::Home);
    window.until(|app| app.board.status.generation == 16 && !app.board.status.running);
}

#[test]
fn a_growing_pattern_is_kept_in_view() {
    let gun = Request::new(Origin::Pattern("Gosper glider gun".into()));
    let mut window =
        Window::start(Backend::cpu(Default::default()), gun, tempfile::tempdir().unwrap());
    window.press(Modifiers::SHIFT, Key::T);
    window.app().board.send(Command::GoTo(400.into()));
    window.until(|app| {
        let status = &app.board.status;
        let seen = app.canvas.visible(&status.world).zip(status.extent);
        status.generation == 400
            && seen.is_some_and(|(view, cells)| cells.height() > 90 && view.holds(cells))
    });
}

#[test]
fn a_new_board_is_undone_to_the_old_one_with_its_file_and_its_view() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::COMMAND, Key::S);
    window.enter("Path", &window.path("mine.agar"));
    window.told("Saved");
    let centre = Place::centre_of(Point::new(5, 6));
    window.app().canvas.navigator.centre_on(centre);
    window.press(Modifiers::COMMAND, Key::N);
    window.until(|app| app.board.status.board == 1 && app.title() == "Untitled - agar");
    window.press(Modifiers::COMMAND, Key::Z);
    window.until(|app| app.board.status.board == 0 && app.title() == "mine.agar - agar");
    assert_eq!(
        (window.live_cells(), window.app().canvas.navigator.camera.centre),
        (BLINKER.into(), centre)
    );
    window.press(Modifiers::COMMAND, Key::Y);
    window.until(|app| app.board.status.board == 1 && app.title() == "Untitled - agar");
}

#[test]
fn tabs_keep_their_own_boards_and_each_is_asked_about_before_quitting() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    window.press(Modifiers::NONE, Key::Period);
    window.until(|app| app.title() == "*Untitled - agar");
    window.click("Tab 1: Blinker");
    assert_eq!(window.live_cells(), BLINKER);
    window.press(Modifiers::COMMAND, Key::D);
    window.until(|app| app.board.status.board == 1);
    window.click("Step");
    window.until(|app| app.board.status.generation == 1);
    window.press(Modifiers::COMMAND, Key::W);
    assert_eq!((window.app().tabs.count(), window.live_cells()), (2, BLINKER.into()));

    window.press(Modifiers::COMMAND, Key::Q);
    assert_eq!((window.app().has_finished(), window.live_cells().len()), (false, 1));
    window.click("Discard");
    assert!(window.app().has_finished());
}

#[test]
fn a_patterns_words_are_changed_saved_and_undone() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::COMMAND, Key::I);
    window.enter("Author", "A. Reader");
    window.click("OK");
    window.until(|app| app.title() == "*Blinker - agar");
    window.press(Modifiers::COMMAND, Key::S);
    window.enter("Path", &window.path("mine.rle"));
    window.told("Saved");
    assert!(fs::read_to_string(window.path("mine.rle")).unwrap().contains("#O A. Reader\n"));
    window.press(Modifiers::COMMAND, Key::Z);
    window.until(|app| app.board.status.notes.author.as_deref() != Some("A. Reader"));
}
