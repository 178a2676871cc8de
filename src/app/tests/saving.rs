//! Saving never loses what was drawn.

use super::*;
use crate::scene::read_file;
use crate::space::{CellMap, Pattern};
use crate::universe::edit::{Blend, Stamp};

impl Window {
    /// Draws three cells in a corner, which are a block a generation later.
    fn draw_corner(&mut self, x: i64, y: i64) {
        let cells = [(x, y), (x + 1, y), (x, y + 1)].map(|(x, y)| (Point::new(x, y), 1));
        let pattern = Pattern::from_cells(crate::rule::CellKind::BINARY, cells).unwrap();
        let before = self.app().board.status.timeline.drawing;
        let stamp = Stamp { pattern, blend: Blend::Over, wraps: false };
        self.app().carry_out(Intent::edit(Edit::Stamp(stamp)));
        self.until(|app| app.board.status.timeline.drawing != before);
    }

    pub(super) fn go_to(&mut self, generation: u64) {
        self.app().board.send(Command::GoTo(generation.into()));
        self.until(|app| app.board.status.generation == generation);
    }

    fn finish_saving(&mut self) {
        self.until(|app| !app.jobs.is_running(JobKind::Save));
    }

    fn save_new(&mut self, name: &str) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.enter("Path", &self.path(name));
        self.finish_saving();
    }

    fn save_again(&mut self) {
        self.press(Modifiers::COMMAND, Key::S);
        self.finish_saving();
    }

    fn answer(&mut self, label: &str) {
        self.harness.get_by_label("Which board do you want to save?");
        self.click(label);
        self.finish_saving();
    }

    fn is_saved(&mut self) -> bool {
        !self.app().title().starts_with('*')
    }

    /// The generation and the population in a file.
    fn stored(&self, name: &str) -> (u64, u64) {
        let board = read_file(self.path(name).as_ref(), None).unwrap().board;
        (board.header.generation.saturating_u64(), board.pattern.population().unwrap())
    }

    fn reopened(self, name: &str, rule: Option<&str>) -> Self {
        let request = Request::new(Origin::File(self.path(name).into()));
        let request = Request { rule: rule.map(|rule| rule.parse().unwrap()), ..request };
        drop(self.harness);
        Self::start(Backend::reference(), request, self.folder)
    }
}

#[test]
fn saving_first_after_a_run_keeps_the_drawing_for_reset() {
    let mut window = Window::new("blinker");
    window.draw_corner(2, 2);
    let drawn = window.live_cells();
    window.go_to(9);
    let ash = window.live_cells();
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Save first");
    window.enter("Path", &window.path("mine.agar"));
    window.until(App::has_finished);
    assert_eq!(window.stored("mine.agar"), (9, 7));

    let mut again = window.reopened("mine.agar", None);
    assert_eq!((again.live_cells(), again.is_saved()), (ash, true));
    again.click("Reset");
    assert_eq!((again.live_cells(), again.is_saved()), (drawn, true));
}

#[test]
fn a_snapshot_keeps_the_edits_of_every_generation() {
    let mut window = Window::new("glider");
    let mut seen: Vec<(u64, Vec<[i64; 2]>)> = Vec::new();
    for generation in [0, 3, 8] {
        window.go_to(generation);
        window.draw_corner(2 + 2 * generation as i64, 2);
        if generation == 3 {
            window.app().carry_out(Intent::edit(Edit::Rule("B3/S234".parse().unwrap())));
        }
        seen.push((generation, window.live_cells()));
    }
    window.go_to(5);
    window.save_new("mine.agar");
    assert!(window.is_saved());

    window.press(Modifiers::COMMAND, Key::O);
    window.enter("Path", &window.path("mine.agar"));
    window.until(|app| app.board.status.board == 1 && app.board.status.generation == 5);
    for (generation, cells) in seen.iter().rev() {
        window.go_to(*generation);
        assert_eq!(&window.live_cells(), cells);
    }
    // A new edit is undone by itself, and the stored ones only with the opening.
    window.draw_corner(30, 30);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.live_cells(), seen[0].1);
    window.press(Modifiers::COMMAND, Key::Z);
    window.until(|app| app.board.status.board == 0);
}

#[test]
fn a_format_of_one_board_asks_before_it_replaces_a_design() {
    let mut window = Window::new("blinker");
    window.draw_corner(2, 2);
    window.save_new("mine.rle");
    window.go_to(9);
    for (answer, stored, is_saved) in [
        ("Cancel", (0, 6), true),
        ("Starting pattern", (0, 6), true),
        ("Generation 9", (9, 7), false),
    ] {
        window.save_again();
        window.answer(answer);
        assert_eq!((window.stored("mine.rle"), window.is_saved()), (stored, is_saved), "{answer}");
    }
    window.click("Reset");
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(!window.app().has_finished());
    window.click("Save first");
    window.until(App::has_finished);
    assert_eq!(window.stored("mine.rle"), (0, 6));
}

#[test]
fn a_design_that_was_only_opened_is_asked_about_too() {
    let window = Window::new("blinker");
    fs::write(window.path("old.rle"), "2o$o!").unwrap();
    let mut window = window.reopened("old.rle", None);
    window.go_to(2);
    window.save_new("later.rle");
    window.go_to(4);
    window.save_again();
    assert_eq!((window.stored("later.rle"), window.is_saved()), ((4, 4), true));

    let path = window.path("old.rle").into();
    window.app().carry_out(Intent::Use(chooser::Purpose::Save, path));
    window.finish_saving();
    window.answer("Generation 4");
    assert_eq!((window.stored("old.rle"), window.is_saved()), ((4, 4), false));
}

#[test]
fn quitting_waits_for_a_file_that_holds_all_the_drawing() {
    let mut window = Window::new("blinker");
    window.draw_corner(2, 2);
    window.go_to(4);
    window.draw_corner(8, 2);
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Save first");
    window.enter("Path", &window.path("mine.rle"));
    window.finish_saving();
    window.answer("Starting pattern");
    window.told("does not hold all that you drew");
    assert!(!window.app().has_finished() && !window.is_saved());

    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Save first");
    window.finish_saving();
    window.answer("Snapshot…");
    window.press(Modifiers::NONE, Key::Enter);
    window.until(App::has_finished);
    assert_eq!((window.stored("mine.rle"), window.stored("mine.agar")), ((0, 6), (4, 10)));
}

#[test]
fn drawing_on_a_later_generation_is_saved_there_with_no_question() {
    let mut window = Window::new("blinker");
    window.go_to(4);
    window.draw_corner(2, 2);
    window.save_new("mine.rle");
    window.draw_corner(8, 2);
    window.save_again();
    assert_eq!((window.stored("mine.rle"), window.is_saved()), ((4, 9), true));
}

#[test]
fn a_snapshot_under_another_rule_is_not_saved_over_with_no_past() {
    let mut window = Window::new("blinker");
    window.go_to(3);
    window.save_new("mine.agar");
    let mut again = window.reopened("mine.agar", Some("B36/S23"));
    again.told("starting pattern is left out");
    again.press(Modifiers::COMMAND, Key::S);
    again.harness.get_by_label("Save the board");
}

#[test]
fn the_copy_for_a_crash_keeps_the_starting_pattern() {
    let mut window = Window::new("blinker");
    window.draw_corner(2, 2);
    let drawn = window.live_cells();
    window.go_to(5);
    window.draw_corner(8, 2);
    window.app().keep_copy_now();
    let folder = window.folder.path().join("recovery");
    let is_latest = |file: fs::DirEntry| {
        file.path().extension().is_some_and(|it| it == "agar")
            && read_file(&file.path(), None).is_ok_and(|it| it.board.pattern.count().unwrap() == 10)
    };
    window.until(|_| fs::read_dir(&folder).into_iter().flatten().flatten().any(is_latest));

    let mut again = Window::on(Backend::reference(), "glider", window.crash());
    again.click("Restore");
    again.until(|app| app.board.status.generation == 5 && app.title().starts_with('*'));
    again.click("Reset");
    assert_eq!(again.live_cells(), drawn);
}

#[test]
fn a_copied_tab_and_a_quit_that_is_called_off_leave_drawing_unsaved() {
    let mut window = Window::new("blinker");
    window.draw_corner(2, 2);
    window.press(Modifiers::COMMAND, Key::D);
    window.until(|app| app.board.status.board == 1 && app.title() == "*Blinker - agar");
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Discard");
    window.click("Cancel");

    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Discard");
    assert!(!window.app().has_finished() && !window.is_saved());
    window.click("Discard");
    assert!(window.app().has_finished());
}
