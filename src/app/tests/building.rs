//! Building a pattern: nudging, stepping a part, pasting, tabs, and getting back what was there.

use super::*;

fn moved(cells: &[[i64; 2]], [dx, dy]: [i64; 2]) -> Vec<[i64; 2]> {
    cells.iter().map(|[x, y]| [x + dx, y + dy]).collect()
}

#[test]
fn quick_arrows_nudge_the_selection_and_redo_takes_it_along() {
    let mut window = Window::new("blinker");
    window.select(Region::new(19, 20, 3, 1));
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowUp] {
        window.harness.key_press(key);
    }
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    let at = |x: u32, y: u32| {
        move |app: &App| app.tools.selection == Some(Region::new(x, y, 3, 1).into())
    };
    window.until(at(21, 29));
    assert_eq!(window.live_cells(), moved(&BLINKER, [2, 9]));

    window.press(Modifiers::NONE, Key::ArrowLeft);
    window.until(at(20, 29));
    window.press(Modifiers::COMMAND, Key::Z);
    window.until(at(21, 29));
    window.press(Modifiers::COMMAND, Key::Y);
    window.until(at(20, 29));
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
