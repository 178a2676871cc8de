//! The panels and tools of Entropy and Sandpile.

use super::*;

#[test]
fn entropy_is_set_from_its_panel_and_tells_of_a_group() {
    let mut window = Window::new("blinker");
    window.click("Entropy of Life");
    window.has_rule("Entropy/B28-39/S17-39/M3/C0/D0");
    (0..5).for_each(|_| window.click("Step"));
    window.until(|app| app.board.status.counts.last().is_some_and(|count| count.generation == 5));
    window.harness.get_by_label("Groups 1");
    window.until(|app| app.board.status.labels.first().is_some_and(|labels| labels.len() == 1));

    window.app().board.send(Command::Inspect(Some(Point::new(20, 20))));
    window.until(|app| app.board.status.inspection.is_some());
    assert_eq!(
        questions::inspector::group(&window.app().board.status, Point::new(20, 20)).unwrap(),
        "Group 1: 9 cells, alive\n0 of 22 neighbours alive (0%)\nNext it dies, unless a neighbour marries it"
    );

    for (label, text) in [
        ("Birth from", "30"),
        ("Survival up to", "50"),
        ("Marry at", "5"),
        ("Cool every", "4"),
        ("Divorce below", "2"),
    ] {
        window.enter(label, text);
    }
    window.click("Hex mode");
    window.has_rule("Entropy/B30-39/S17-50/M5/C4/D2H");
    window.click("Sandpile");
    window.has_rule("SandpileH");
    window.click("Entropy of Life");
    window.enter("Birth from", "80");
    window.has_rule("Entropy/B80-80/S17-50/M5/C4/D2H");
}

#[test]
fn drawing_on_a_sandpile_pours_grains() {
    let mut window = Window::new("blinker");
    window.click("Sandpile");
    window.has_rule("Sandpile");
    window.enter("Grains per click", "1000");
    let grains = |window: &mut Window| -> u64 {
        let board = window.app().board.remote().ask(Explorer::board).wait().unwrap();
        board.pattern.cells().unwrap().into_iter().map(|(_, grains)| grains).sum()
    };
    for _ in 0..2 {
        window.app().carry_out(Intent::Do(Action::UseTool));
        window.harness.run_steps(3);
    }
    assert_eq!(grains(&mut window), 2003);
    window.click("Undo");
    assert_eq!(grains(&mut window), 1003);
}

#[test]
fn marks_are_added_drawn_and_stripped() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::SHIFT, Key::H);
    window.has_rule("LifeHistory");
    window.click("Step");
    window.until(|app| app.board.status.generation == 1);
    assert_eq!(window.live_cells().len(), 5);
    window.click("Birth with 6");
    window.has_rule("B36/S23History");
    window.app().show_tab(Tab::Edit);
    window.harness.run_steps(2);
    window.click("State 6: wall");
    assert_eq!(window.app().tools.options.state, 6);
    window.press(Modifiers::SHIFT, Key::H);
    window.has_rule("B36/S23");
    assert_eq!(window.live_cells().len(), 3);
    window.click("Undo");
    window.has_rule("B36/S23History");
    assert_eq!(window.live_cells().len(), 5);
}

#[test]
fn larger_than_life_is_set_from_its_panel() {
    let mut window = Window::new("blinker");
    window.click("Larger than Life");
    window.has_rule("R5,C2,S33-57,B34-45");
    window.enter("Birth, at most", "48");
    window.has_rule("R5,C2,S33-57,B34-48");
    window.enter("Range", "2");
    window.has_rule("R2,C2,S7-11,B7-10");
}

#[test]
fn a_table_is_opened_and_read_again_when_it_changes() {
    let mut window = Window::new("blinker");
    let path = window.path("Mine.rule");
    let write = |states: &str| {
        let text =
            format!("@RULE Mine\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:none\n");
        std::fs::write(&path, text).unwrap();
    };
    write("3");
    window.app().carry_out(Intent::Use(chooser::Purpose::Open, path.clone().into()));
    window.has_rule("Mine");
    assert_eq!(window.live_cells().len(), 3);
    write("many");
    window.told("line 3, column 1: expected a number of states");
    write("12");
    window.until(|app| app.board.status.world.rule.states() == 12);
}
