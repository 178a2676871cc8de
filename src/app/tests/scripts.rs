//! Real scripts in a real Python. `tests/run.sh` names one that has agar's package.

use super::*;
use crate::app::chooser::Purpose;

const GLIDER: &str = "g.parse('bo$2bo$3o!')";

/// A blinker on a 40 × 40 board, unless there is no Python for it.
fn window() -> Option<Window> {
    if std::env::var_os("AGAR_PYTHON").is_none() {
        println!("skipped: AGAR_PYTHON names no Python with agar's package");
        return None;
    }
    Some(Window::on(Backend::cpu(Default::default()), "blinker", tempfile::tempdir().unwrap()))
}

impl Window {
    fn start_script(&mut self, text: &str) {
        let path = self.path("script.py");
        fs::write(&path, format!("import golly as g\n{text}")).unwrap();
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
        self.enter("Path", &path);
    }

    #[track_caller]
    fn run_script(&mut self, text: &str) {
        self.start_script(&format!("{text}\ng.show('all done')"));
        self.told("all done");
        self.until(|app| app.boards().all(|it| it.status.seek.is_none()));
    }

    #[track_caller]
    fn shows(&mut self, message: &str) {
        self.until(|app| app.scripts.banner().is_some_and(|(_, shown)| shown == message));
    }

    fn undo_script(&mut self) {
        self.until(|app| app.board.status.timeline.script_to_undo.is_some());
        self.press(Modifiers::COMMAND, Key::Z);
    }
}

#[test]
fn all_that_a_script_does_is_one_step_of_undo() {
    let Some(mut window) = window() else { return };
    window.click("Step");
    window.select(Region::new(1, 1, 2, 2));
    let before = window.live_cells();
    window.run_script(&format!(
        "assert g.getselrect() == [-19, -19, 2, 2] and g.getrect() == [0, -1, 1, 3]
g.setcell(5, 5, 1); g.run(3); g.reset()
assert g.getrect() == [-1, 0, 3, 1]
for name in 'abc': g.new(name); g.setrule('B36/S23')
g.putcells({GLIDER}); g.run(8)
g.addlayer(); g.setname('extra'); g.setcell(7, 7, 1); g.movelayer(1, 0)"
    ));
    assert_eq!(window.app().tab_list().names, ["extra", "c"]);
    assert_eq!(window.live_cells(), [[7, 7]]);

    window.until(|app| app.boards().all(|it| it.status.timeline.script_to_undo.is_some()));
    window.undo_script();
    window.until(|app| app.board.status.generation == 1 && app.board.status.board == 0);
    window.has_rule("B3/S23");
    assert_eq!((window.live_cells(), window.app().tabs.count()), (before, 1));
    assert_eq!(window.app().tools.selection, Some(Region::new(1, 1, 2, 2).into()));
    assert_eq!(window.app().board.status.timeline.script_to_undo, None);

    window.press(Modifiers::COMMAND, Key::Y);
    window.until(|app| app.tab_list().names == ["extra", "c"]);
    window.until(|app| app.board.status.timeline.script_to_undo.is_some());
    assert_eq!(window.live_cells(), [[7, 7]]);
    window.click("Tab 2: *c");
    window.until(|app| app.board.status.generation == 8);
    assert_eq!(window.live_cells(), [[3, 2], [4, 3], [2, 4], [3, 4], [4, 4]]);
}

#[test]
fn a_script_that_only_looks_leaves_nothing_to_undo() {
    let Some(mut window) = window() else { return };
    window.run_script("import agar\nassert agar.current().census().counts == {'blinker': 1}");
    assert!(!window.app().board.status.timeline.can_undo);
}

#[test]
fn escape_stops_a_script_and_lets_it_tidy_up() {
    let Some(mut window) = window() else { return };
    window.start_script("try:\n  g.show('busy'); g.run(10**18 - 1)\n  while 1: g.run(1)\nfinally: g.setcell(9, 9, 1)");
    window.shows("busy");
    window.press(Modifiers::COMMAND, Key::N);
    window.told("A script is running");
    window.press(Modifiers::NONE, Key::Escape);
    window.told("script.py was stopped");
    assert!(window.live_cells().contains(&[29, 29]));

    // One that asks nothing more is killed.
    window.start_script("g.new(''); g.show('deaf')\nwhile 1: pass");
    window.shows("deaf");
    window.click("Stop the script");
    window.until(|app| app.scripts.banner().is_none());
    window.undo_script();
    window.until(|app| app.board.status.board == 0 && app.board.status.seek.is_none());
    assert!(window.live_cells().contains(&[29, 29]));
}

#[test]
fn a_script_asks_and_takes_keys_and_clicks() {
    let Some(mut window) = window() else { return };
    window.start_script(
        "name = g.getstring('Your name?', 'nobody')
g.getevent(); g.show('ready')
events = []
while len(events) < 2:
    event = g.getevent()
    if event.startswith(('key', 'click')): events.append(event)
g.exit(' '.join([name, *events]))",
    );
    window.until(|app| app.dialogs.is_open());
    window.enter("Your name?", "Ada");
    window.shows("ready");
    window.press(Modifiers::SHIFT, Key::X);
    window.harness.get_by_label("The board").click();
    window.told("Ada key x shift click 0 0 left none");
    assert_eq!(window.live_cells(), BLINKER);
}

#[test]
fn a_traceback_is_shown() {
    let Some(mut window) = window() else { return };
    window.start_script("print('stray')\ng.setcell(0, 99, 1)");
    window.until(|app| app.dialogs.is_open());
    window.harness.get_by_label("script.py failed");
    window.harness.get_by_label_contains("line 3, in <module>");
    window.harness.get_by_label_contains("outside the grid");
}

#[test]
fn a_script_does_not_lose_unsaved_drawing() {
    let Some(mut window) = window() else { return };
    window.app().carry_out(Intent::edit(Edit::Clear(Region::new(19, 20, 1, 1).into())));
    window.until(|app| app.document.has_unsaved_drawing(&app.board.status));
    window.start_script("g.new('empty'); g.addlayer(); g.setlayer(0); g.dellayer()");
    window.until(|app| app.dialogs.is_open());
    window.harness.get_by_label_contains("what you drew there is not saved");
    window.click("Stop the script");
    window.until(|app| app.scripts.banner().is_none());
    assert_eq!(window.app().tabs.count(), 2);
    window.until(|app| app.document.has_unsaved_drawing(&app.board.status));
}

#[test]
fn opening_a_script_never_runs_it_and_no_python_is_explained() {
    let mut window = Window::new("blinker");
    let path = PathBuf::from(window.path("script.py"));
    fs::write(&path, "").unwrap();
    window.app().carry_out(Intent::Use(Purpose::Open, path.clone()));
    window.told("opening never runs");
    assert!(window.app().scripts.last.is_none());

    window.app().scripts.python = Some(window.path("no-python").into());
    window.app().carry_out(Intent::Use(Purpose::Script, path));
    window.told("was not found. Scripts need Python 3.11");
}
