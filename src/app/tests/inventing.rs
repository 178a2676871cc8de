//! Writing rules, and exploring those near the board's.

use super::*;
use crate::rule::{Program, Rule};

impl Window {
    /// Replaces all the text in the editor.
    fn type_source(&mut self, text: &str) {
        self.harness.get_by_label("Source of the rule").focus();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.harness.run_steps(2);
    }

    #[track_caller]
    fn has_source(&mut self, text: &str) {
        self.until(|app| app.board.status.world.rule.source().is_some_and(|(own, _)| own == text));
    }

    fn rule(&mut self) -> Rule {
        self.app().board.status.world.rule.clone()
    }

    #[track_caller]
    fn until_shown(&mut self, label: &str, count: usize) {
        let started = Instant::now();
        while self.harness.query_all_by_label_contains(label).count() != count {
            assert!(started.elapsed() < PATIENCE, "there were never {count} of {label}");
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
    }
}

const DRIFT: &str = "const STATES = 2u; override way = 1; //@ range way -1 1
fn next() -> u32 { return cell(-way, 0); }";

#[test]
fn the_board_takes_up_what_is_typed_and_a_mistake_shows_until_it_is_mended() {
    let mut window = Window::new("blinker");
    window.app().carry_out(Intent::Do(Action::NewRule));
    window.has_source(Program::life().text());
    window.type_source(&DRIFT.replace("cell(", "cel("));
    window.until_shown("Line 2, column 27", 1);
    assert_eq!(window.rule(), Rule::Program(Program::life()));

    window.type_source(DRIFT);
    window.has_source(DRIFT);
    window.until_shown("Line 2, column 27", 0);
    window.click("Step");
    assert_eq!(window.live_cells(), BLINKER.map(|[x, y]| [x + 1, y]));
}

#[test]
fn a_slider_changes_the_rule_and_is_undone() {
    let mut window = Window::new("blinker");
    window.enter("Rule text", "ForestFireModel/seed=3");
    window.has_rule("ForestFireModel/seed=3");
    window.harness.get_all_by_label("growth").last().unwrap().set_value_accesskit(0.125);
    window.has_rule("ForestFireModel/growth=0.125/seed=3");
    window.press(Modifiers::COMMAND, Key::Z);
    window.has_rule("ForestFireModel/seed=3");
}

#[test]
fn going_back_and_on_again_gives_the_same_chances() {
    let mut window = Window::new("blinker");
    window.enter("Rule text", "IsingModel/temperature=4/seed=3");
    window.has_rule("IsingModel/temperature=4/seed=3");
    (0..4).for_each(|_| window.click("Step"));
    let cells = window.live_cells();
    (0..3).for_each(|_| window.click("Step back"));
    assert_ne!(window.live_cells(), cells);
    (0..3).for_each(|_| window.click("Step"));
    assert_eq!(window.live_cells(), cells);
}

#[test]
fn a_rule_is_saved_and_its_file_is_then_followed() {
    let mut window = Window::new("blinker");
    window.app().carry_out(Intent::Do(Action::NewRule));
    window.has_source(Program::life().text());
    let path = window.path("Drift.wgsl");
    window.app().save_rule_to(path.clone().into()).unwrap();
    window.has_rule("Drift");
    assert_eq!(fs::read_to_string(&path).unwrap(), Program::life().text());
    fs::write(&path, DRIFT).unwrap();
    window.has_source(DRIFT);
}

#[test]
fn an_arrangement_is_switched_by_its_picture() {
    let mut window = Window::new("blinker");
    window.click("Birth with 2");
    window.has_rule("B23/S23");
    window.click("Birth with 2a");
    window.has_rule("B2-a3/S23");
}

#[test]
fn a_mutant_is_taken_from_the_wall_and_back_returns() {
    let mut window = Window::new("blinker");
    window.app().carry_out(Intent::Do(Action::Mutants));
    window.until_shown("Take B", 16);
    window.harness.get_all_by_label_contains("Take B").next().unwrap().click_accesskit();
    window.until(|app| app.board.status.world.rule != Rule::life());
    window.click("Back");
    window.has_rule("B3/S23");
    window.app().carry_out(Intent::Do(Action::Mutate));
    window.until(|app| app.board.status.world.rule != Rule::life());
}
