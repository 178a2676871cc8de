//! The plot and its CSV have each generation, or say that they do not.

use super::*;
use crate::space::CellMap;
use crate::universe::Universe;

fn on_the_plane(pattern: &str) -> (Window, Board) {
    let request = Request::new(Origin::Pattern(pattern.into()));
    let (board, _) = request.board().unwrap();
    (Window::start(Backend::cpu(Default::default()), request, tempfile::tempdir().unwrap()), board)
}

/// The CSV of the generations up to `last`, from stepping `board` through each.
fn expected(board: &Board, last: u64, edit: Option<(u64, Edit)>) -> String {
    let mut universe = Universe::new(Backend::cpu(Default::default()), board).unwrap();
    let mut rows = String::from("generation,population,density\n");
    for generation in 0..=last {
        if let Some((_, edit)) = edit.as_ref().filter(|(at, _)| *at == generation) {
            edit.apply(&mut universe, 0).unwrap();
        }
        rows += &format!("{generation},{},\n", universe.population().unwrap());
        universe.step(1, &Default::default()).unwrap();
    }
    rows
}

impl Window {
    fn plot_as_csv(&mut self) -> String {
        let path = self.path("plot.csv");
        self.app().carry_out(Intent::Use(chooser::Purpose::Counts, path.clone().into()));
        self.until(|app| !app.jobs.is_running(JobKind::Save));
        fs::read_to_string(path).unwrap()
    }
}

#[test]
fn generations_that_were_skipped_are_filled_in_with_their_edits() {
    let (mut window, board) = on_the_plane("r-pentomino");
    let edit = Edit::Clear(Rect::at(Point::new(-20, -20), Size::new(20, 40)));
    for command in [Command::GoTo(500.into()), Command::Edit(1, edit.clone())] {
        window.app().board.send(command);
    }
    window.go_to(1200);
    window.until(|app| app.board.status.counts.len() == 1201);
    assert_eq!(window.plot_as_csv(), expected(&board, 1200, Some((500, edit))));
}

#[test]
fn a_gap_that_is_dear_to_fill_is_named() {
    let mut window =
        Window::on(Backend::cpu(Default::default()), "block", tempfile::tempdir().unwrap());
    window.click("Data tab");
    window.go_to(100_001);
    window.until(|app| app.board.status.counts.missing() == 100_000);
    window.harness.get_by_label("Generations not counted: 100,000");
    assert_eq!(window.plot_as_csv().lines().count(), 3);
    window.told("have no row: 100,000");
}

#[test]
fn no_generation_is_lost_while_the_board_runs_at_a_pace() {
    for speed in [32.0, 250.0] {
        let (mut window, board) = on_the_plane("r-pentomino");
        window.app().preferences.settings.speed = Some(speed);
        window.click("Run the board");
        window.until(|app| app.board.status.generation > speed as u64 / 2);
        let rows = window.plot_as_csv();
        assert!(window.app().board.status.running);
        assert_eq!(rows, expected(&board, rows.lines().count() as u64 - 2, None));
    }
}
