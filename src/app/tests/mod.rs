//! The whole window without a display: each panel's widgets are found by their labels.

mod browsing;
mod building;
mod census;
mod families;
mod far;
mod faults;
mod inventing;
mod late;
mod plane;
mod plot;
mod saving;
mod scripts;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use super::*;
use crate::engine::rigged::faulty;
use crate::live::Command;
use crate::rule::Lattice;
use crate::scene::request::Origin;
use crate::space::{Edges, Point, Rect, Region, Size, Source, Topology};
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;
use crate::view::place::Place;
use crate::view::theme::Stock;
use crate::view::tones::Colouring;

const PATIENCE: Duration = Duration::from_secs(30);

struct Window {
    harness: Harness<'static, Option<App>>,
    folder: TempDir,
}

impl Window {
    /// A library pattern in the middle of a 40 × 40 board.
    fn new(pattern: &str) -> Self {
        Self::on(Backend::reference(), pattern, tempfile::tempdir().unwrap())
    }

    fn on(backend: Backend, pattern: &str, folder: TempDir) -> Self {
        let request = Request {
            size: Some(Size::new(40, 40)),
            ..Request::new(Origin::Pattern(pattern.into()))
        };
        Self::start(backend, request, folder)
    }

    fn start(backend: Backend, request: Request, folder: TempDir) -> Self {
        Self::start_with(backend, EngineOptions::default(), request, folder)
    }

    fn start_with(
        backend: Backend,
        engine_options: EngineOptions,
        request: Request,
        folder: TempDir,
    ) -> Self {
        let (board, warnings) = request.board().unwrap();
        let is_welcome = matches!(request.origin, Origin::Preset(Preset::Soup));
        let folders = Some(Folders {
            settings: folder.path().into(),
            recovery: folder.path().join("recovery"),
        });
        let mut start = Some(Start {
            backend,
            engine_options,
            board,
            request,
            in_doubt: None,
            warnings,
            folders,
            is_welcome,
        });
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            let app = app.get_or_insert_with(|| App::new(ui.ctx(), start.take().unwrap()).unwrap());
            app.dialogs.typed_paths_only = true;
            app.frame(ui);
        };
        let mut window = Self {
            harness: Harness::builder().with_size([1280.0, 720.0]).build_ui_state(frame, None),
            folder,
        };
        window.until(|app| !app.board.status.pictures.is_empty());
        window
    }

    fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    #[track_caller]
    fn until(&mut self, wanted: impl Fn(&App) -> bool) {
        let started = Instant::now();
        while !wanted(self.app()) {
            let notices = self.app().notices.texts();
            assert!(started.elapsed() < PATIENCE, "it never happened; notices: {notices:?}");
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    /// Ends the window without its tidying up, and gives the folder with what it has left.
    fn crash(self) -> TempDir {
        drop(self.harness);
        // A process that another test is starting shares the window's locks for a moment.
        for file in fs::read_dir(self.folder.path().join("recovery")).unwrap().flatten() {
            if file.path().extension().is_some_and(|it| it == "lock") {
                fs::File::open(file.path()).unwrap().lock().unwrap();
            }
        }
        self.folder
    }

    #[track_caller]
    fn told(&mut self, text: &str) {
        self.until(|app| app.notices.texts().iter().any(|notice| notice.contains(text)));
        self.harness.get_all_by_label_contains(text).next().unwrap();
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().click_accesskit();
        self.harness.run_steps(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
    }

    /// Replaces a field's text, and presses Enter.
    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.harness.get_all_by_label(label).last().unwrap().focus();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    #[track_caller]
    fn has_rule(&mut self, rule: &str) {
        self.until(|app| app.board.status.world.rule.to_string() == rule);
    }

    fn live_cells(&mut self) -> Vec<[i64; 2]> {
        let board = self.app().board.remote().ask(Explorer::board).wait().unwrap();
        board.pattern.cells().unwrap().into_iter().map(|(Point { x, y }, _)| [x, y]).collect()
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().into()
    }

    fn select(&mut self, rect: impl Into<Rect>) {
        self.app().tools.selection = Some(rect.into());
        self.harness.run_steps(2);
    }
}

const BLINKER: [[i64; 2]; 3] = [[19, 20], [20, 20], [21, 20]];

#[test]
fn the_transport_steps_scrubs_runs_and_resets() {
    let mut window = Window::new("glider");
    let start = window.live_cells();
    (0..4).for_each(|_| window.click("Step"));
    assert_eq!(window.live_cells(), start.iter().map(|[x, y]| [x + 1, y + 1]).collect::<Vec<_>>());
    window.until(|app| app.board.status.generation == 4);
    window.click("Step back");
    window.until(|app| app.board.status.generation == 3);
    window.harness.get_by_label("Timeline").set_value_accesskit(1.0);
    window.until(|app| app.board.status.generation == 1);

    let unlimited = options::settings::FASTEST.log2() + 1.0;
    window.harness.get_all_by_label("Speed").last().unwrap().set_value_accesskit(unlimited);
    window.click("Run the board");
    window
        .until(|app| app.board.status.generation > 200 && app.preferences.settings.speed.is_none());
    window.click("Pause the board");
    window.until(|app| !app.board.status.running);
    window.click("Reset");
    assert_eq!(window.live_cells(), start);

    window.press(Modifiers::COMMAND, Key::G);
    window.enter("A generation, or +n or -n from here", "1,234");
    window.until(|app| app.board.status.generation == 1234);
    window.harness.get_by_label("1,234");
}

#[test]
fn the_rule_is_set_by_toggles_text_and_name() {
    let mut window = Window::new("blinker");
    window.click("Birth with 6");
    window.has_rule("B36/S23");
    window.enter("Rule text", "B3/S29");
    window.harness.get_by_label_contains("character 6: expected a neighbour count from 0 to 8");
    window.enter("Rule text", "345/2/4");
    window.has_rule("B2/S345/C4");
    window.click("Named rule");
    window.click("Seeds");
    window.has_rule("B2/S");
    assert_eq!(window.app().panels.board.density, 0.008);

    window.click("Hex mode");
    window.has_rule("B2/S34H");
    assert!(window.harness.query_by_label("Birth with 7").is_none());
    window.click("Hex mode");
    window.has_rule("B2/S");
    assert_eq!(window.live_cells(), BLINKER);
}

#[test]
fn a_schedule_is_edited_while_the_board_runs() {
    let mut window = Window::new("blinker");
    window.click("Run the board");
    window.click("Add a phase");
    window.has_rule("B3/S23*20|B3/S23*20");
    window.enter("Rule of phase 2", "B2/S34H");
    window.harness.get_by_label_contains("with the lattice");
    window.enter("Rule of phase 2", "HighLife");
    window.harness.get_by_label("Length of phase 1").set_value_accesskit(5.0);
    window.has_rule("B3/S23*5|B36/S23*20");
    window.click("Move phase 2 up");
    window.click("Survival with 8");
    window.has_rule("B36/S238*20|B3/S23*5");
    window.harness.get_by_label_contains("is running, with");
    window.click("Remove phase 2");
    window.has_rule("B36/S238");
    assert!(window.app().board.status.running);
}

#[test]
fn the_board_is_resized_given_edges_and_filled_with_a_soup() {
    let mut window = Window::new("blinker");
    window.click("Board tab");
    window.click("256²");
    window.click("Resize");
    assert_eq!(window.live_cells(), BLINKER.map(|[x, y]| [x + 108, y + 108]));
    window.until(|app| app.board.status.world.topology.size() == Some(Size::new(256, 256)));
    window.click("Wrap");
    window.until(|app| app.board.status.world.topology.edges() == Edges::Wrap.into());

    window.enter("Seed", "7");
    window.click("New soup");
    window.until(|app| app.board.status.board == 1 && app.board.status.running);
    window.click("Reset");
    let soup = crate::space::Soup::new(0.35, 7).read(Region::new(0, 0, 256, 256)).unwrap();
    assert_eq!(
        window.live_cells(),
        soup.positions().map(|cell| cell.map(i64::from)).collect::<Vec<_>>()
    );

    window.click("Scenes");
    window.click("Bacteria");
    window.until(|app| {
        (app.board.status.world.topology.edges(), app.board.status.world.rule.lattice())
            == (Edges::Dish.into(), Lattice::Hex)
    });
    assert_eq!(window.app().tools.tool, tools::Tool::Spray);
}

#[test]
fn bad_input_leaves_the_board_on_show() {
    let mut window = Window::new("blinker");
    fs::write(window.path("bad.rle"), "x = 3, y = 3\nbo$2bk!").unwrap();
    for (name, cause) in [("missing.rle", "cannot read"), ("bad.rle", "line 2, column 6")] {
        window.press(Modifiers::COMMAND, Key::O);
        window.enter("Path", &window.path(name));
        window.told(cause);
    }
    window.click("Board tab");
    for side in ["Width", "Height"] {
        window.harness.get_by_label(side).set_value_accesskit(1_048_576.0);
        window.harness.run_steps(2);
    }
    window.click("New soup");
    window.told("Opening failed: a 1048576 × 1048576 board on the reference engine needs 2.00 TiB");
    assert_eq!(window.live_cells(), BLINKER);
}

#[test]
fn a_selection_is_turned_cleared_filled_and_undone() {
    let mut window = Window::new("blinker");
    window.click("Edit tab");
    window.select(Region::new(19, 20, 3, 1));
    window.click("Turn right");
    window.press(Modifiers::NONE, Key::F2);
    assert_eq!(window.live_cells(), [[20, 19], [20, 20], [20, 21]]);
    window.until(|app| app.tools.selection == Some(Region::new(20, 19, 1, 3).into()));
    window.click("Clear");
    assert!(window.live_cells().is_empty());

    window.select(Region::new(0, 0, 12, 12));
    window.click("Symmetry");
    window.click("D8");
    window.click("Fill at random");
    let filled = window.live_cells();
    assert!(
        !filled.is_empty()
            && filled
                .iter()
                .all(|&[x, y]| filled.contains(&[y, 11 - x]) && filled.contains(&[y, x]))
    );
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.live_cells(), BLINKER);
}

#[test]
fn the_keyboard_alone_can_draw() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::NONE, Key::G);
    window.enter("x, y from the top left", "3, 4");
    for key in [Key::F7, Key::Period] {
        window.press(Modifiers::NONE, key);
    }
    (0..2).for_each(|_| window.press(Modifiers::SHIFT, Key::ArrowDown));
    window.press(Modifiers::NONE, Key::Period);
    assert_eq!(window.live_cells(), [[[3, 4], [3, 5], [3, 6]], BLINKER].concat());
    window.harness.get_by_label_contains("3, 6");
}

#[test]
fn the_library_is_searched_and_stamped_from() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::COMMAND, Key::L);
    window.harness.event(egui::Event::Text("gosper gun".into()));
    window.harness.run_steps(2);
    assert!(window.harness.query_by_label("Stamp Block").is_none());
    window.click("Stamp Gosper glider gun");
    window.press(Modifiers::NONE, Key::R);
    assert_eq!(
        window.app().tools.held.as_ref().unwrap().extent().unwrap().size().unwrap(),
        Size::new(9, 36)
    );
    window.app().canvas.navigator.centre_on(Place::centre_of(Point::new(6, 20)));
    window.press(Modifiers::NONE, Key::Period);
    assert_eq!(window.live_cells().len(), 3 + 36);
}

#[test]
fn colours_are_chosen_and_remembered() {
    let mut window = Window::new("blinker");
    for label in ["Colour tab", "Theme", "Paper (light)", "Add a colour", "Activity", "Light"] {
        window.click(label);
    }
    window.until(|app| app.board.status.pictures[0].look.colouring == Colouring::Heat);
    window.harness.state_mut().take().unwrap().close();

    let mut again = Window::on(Backend::reference(), "blinker", window.folder);
    let settings = &again.app().preferences.settings;
    assert_eq!(
        (settings.theme.background, settings.theme.gradient.len()),
        (Stock::Paper.theme().background, 5)
    );
    assert_eq!(again.harness.ctx.theme(), egui::Theme::Light);
}

#[test]
fn the_data_tab_plots_and_exports() {
    let mut window = Window::new("glider");
    window.click("Data tab");
    window.click("Step");
    window.until(|app| app.board.status.counts.len() == 2);
    window.click("Export CSV…");
    window.enter("Path", &window.path("plot.csv"));
    window.told("plot.csv");
    assert_eq!(
        fs::read_to_string(window.path("plot.csv")).unwrap(),
        "generation,population,density\n0,5,0.003125\n1,5,0.003125\n"
    );

    window.enter("Generations", "0, 3");
    window.enter("Folder", &window.path("out"));
    for label in ["Format", "rle", "here", "Export generations 0/3 from here"] {
        window.click(label);
    }
    window.told("Exported output0.rle, output3.rle");
    assert!(
        fs::read_to_string(window.path("out/output3.rle"))
            .unwrap()
            .starts_with("#CXRLE Pos=0,0 Gen=4")
    );
    assert_eq!(window.app().board.status.generation, 1);
}

#[test]
fn verifying_and_comparing_find_a_wrong_cell() {
    let mut window = Window::on(faulty(5, [3, 33]), "blinker", tempfile::tempdir().unwrap());
    window.click("Compare tab");
    window.click("Verify against CPU");
    window.told("differ at generation 5 in 1 cell, first at x = 3, y = 33");
    window.click("Go to the first difference");
    assert_eq!(window.app().canvas.navigator.camera.centre, Place::centre_of(Point::new(3, 33)));

    window.harness.get_all_by_label("Verify for").last().unwrap().set_value_accesskit(4.0);
    window.harness.run_steps(2);
    window.click("Verify against CPU");
    window.told("agree on every cell for 4 generations");

    window.click("Start comparing");
    window.until(|app| app.board.status.comparison.is_some());
    (0..4).for_each(|_| window.click("Step"));
    let checked = |app: &App| {
        app.board.status.comparison.as_ref().map(|report| report.checked[1].saturating_u64())
    };
    window.until(|app| app.board.status.pictures.len() == 2 && checked(app) == Some(4));
    window.harness.get_by_label("No difference in generations 0 to 4.");
    window.click("Step");
    window.until(|app| checked(app) == Some(5));
    window.told("rigged and cpu differ at generation 5 in 1 cell, first at x = 3, y = 33");
    window.told(
        "rigged has state 1, cpu has state 0. The reference has state 0 there, so rigged is wrong.",
    );
    window.harness.get_by_label("Cells that differ at 5: 1.");

    // Going back starts the comparison afresh, and it meets the same fault.
    window.click("Step");
    window.until(|app| checked(app) == Some(6));
    window.click("Go back to generation 5");
    window.until(|app| checked(app) == Some(5) && app.panels.compare.tracer.finding.is_some());
    window.click("Stop comparing");
    window.until(|app| checked(app).is_none() && app.panels.compare.tracer.finding.is_none());
}

#[test]
fn either_side_of_a_comparison_is_any_engine() {
    let mut window =
        Window::on(Backend::cpu(Default::default()), "glider", tempfile::tempdir().unwrap());
    let compares = |names: [&'static str; 2]| {
        move |app: &App| {
            let status = &app.board.status;
            status.pictures.len() == 2
                && status.comparison.as_ref().is_some_and(|it| it.names == names)
        }
    };
    window.press(Modifiers::NONE, Key::C);
    window.until(compares(["cpu", "gpu"]));
    window.app().carry_out(Intent::Send(Command::GoTo(40.into())));
    window.until(|app| app.board.status.comparison.as_ref().is_some_and(|it| it.checked[1] == 40));
    window.harness.get_by_label_contains("times as fast as");
    let caveat = window.harness.query_by_label_contains("has a software driver");
    assert_eq!(caveat.is_some(), crate::gpu::testing::gpu().is_software());

    window.click("Stop comparing");
    window.until(|app| app.board.status.comparison.is_none());
    window.harness.get_all_by_label("Reference").next().unwrap().click_accesskit();
    window.until(|app| app.board.status.backend.name() == "reference");
    window.click("Reference");
    window.click("Start comparing");
    window.until(compares(["reference", "the second reference"]));
}

#[test]
fn a_second_engine_that_will_not_open_is_a_message() {
    let request = Request::new(Origin::Pattern("glider".into()));
    let options = EngineOptions { adapter: Some("no such adapter".into()), ..Default::default() };
    let cpu = Backend::cpu(Default::default());
    let mut window = Window::start_with(cpu, options, request, tempfile::tempdir().unwrap());
    window.press(Modifiers::NONE, Key::C);
    window.told("Opening the second engine failed");
    assert!(window.app().board.status.comparison.is_none());
}

#[test]
fn unsaved_drawing_is_asked_about_and_saved_with_its_view() {
    let mut window = Window::new("blinker");
    window.app().canvas.navigator.centre_on(Place::centre_of(Point::new(2, 2)));
    window.press(Modifiers::NONE, Key::Period);
    window.until(|app| app.title() == "*Blinker - agar");
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Cancel");
    assert!(!window.app().has_finished());

    window.press(Modifiers::COMMAND, Key::N);
    window.click("Save first");
    window.enter("Path", &window.path("mine.agar"));
    window.until(|app| app.board.status.board == 1);
    assert!(window.live_cells().is_empty());

    window.click("File");
    window.harness.get_by_label_contains("Open recent").click();
    window.harness.run_steps(3);
    window.click(&window.path("mine.agar"));
    window.until(|app| app.title() == "mine.agar - agar" && app.board.status.board == 2);
    assert_eq!(
        (window.live_cells().len(), window.app().canvas.navigator.camera.centre),
        (4, Place::centre_of(Point::new(2, 2)))
    );
}

#[test]
fn a_dropped_file_and_the_clipboard_are_opened() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("the window reads by path".into())
        }
    }
    let mut window = Window::new("blinker");
    fs::write(window.path("dropped"), "2 3\n..X\n...\n").unwrap();
    let file = Dropped(window.path("dropped").into());
    window.harness.input_mut().dropped_files.push(Arc::new(file));
    window.until(|app| app.board.status.board == 1);
    assert_eq!(window.live_cells(), [[2, 0]]);

    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    window.harness.event(egui::Event::Paste("xs4_33".into()));
    window.until(|app| app.board.status.board == 2);
    assert_eq!(window.live_cells().len(), 4);
}

#[test]
fn every_action_is_in_a_menu_and_on_the_help_page() {
    let mut window = Window::new("blinker");
    for menu in action::Menu::ALL {
        window.harness.get_all_by_label(&format!("{menu:?}")).next().unwrap().click();
        window.harness.run_steps(3);
        for action in
            Action::ALL.iter().map(|action| action.describe()).filter(|action| action.menu == menu)
        {
            assert!(
                window.harness.query_all_by_label_contains(action.label).next().is_some(),
                "{}",
                action.label
            );
        }
        window.press(Modifiers::NONE, Key::Escape);
    }
    window.press(Modifiers::NONE, Key::F1);
    for action in Action::ALL {
        assert!(
            window.harness.query_all_by_label(action.describe().label).next().is_some(),
            "{action:?}"
        );
    }
}

#[test]
fn a_paused_untouched_window_asks_for_no_frames() {
    let mut window = Window::new("blinker");
    window
        .until(|app| app.board.status.population.is_some() && !app.context.has_requested_repaint());
    let output = &window.harness.output().viewport_output[&egui::ViewportId::ROOT];
    assert_eq!(output.repaint_delay, Duration::MAX);
}

#[test]
fn the_engine_is_changed_and_the_history_kept() {
    let mut window = Window::new("blinker");
    window.click("Board tab");
    for (label, name) in [("CPU", "cpu"), ("GPU", "gpu")] {
        window.click("Step");
        window.click(label);
        window.until(|app| app.board.status.backend.name() == name);
    }
    assert_eq!(
        (window.app().board.status.generation.saturating_u64(), window.live_cells()),
        (2, BLINKER.into())
    );
    window.click("Step back");
    assert_eq!(window.live_cells(), [[20, 19], [20, 20], [20, 21]]);
}

/// The first release's window saved this file: a glider that it had given bounds, seen from aside.
#[test]
fn a_snapshot_of_version_1_shows_what_it_did() {
    let bytes = include_bytes!("../../../tests/files/version-1-view.agar")[..].into();
    let request = Request::new(Origin::Bytes { name: "the snapshot", bytes });
    let mut window = Window::start(Backend::reference(), request, tempfile::tempdir().unwrap());
    let camera = window.app().canvas.navigator.camera;
    assert_eq!((camera.centre, camera.scale), (Place::centre_of(Point::new(520, 507)), 32.0));
    assert_eq!(window.live_cells(), [[512, 511], [513, 512], [511, 513], [512, 513], [513, 513]]);
    assert_eq!(window.app().notices.texts(), Vec::<String>::new());
}

#[test]
fn a_grid_whose_marks_are_in_doubt_is_asked_about() {
    let mut window = Window::new("glider");
    window.app().carry_out(Intent::OpenText("XOX\nXXO".into()));
    window.until(|app| app.dialogs.is_open());
    window.click("O");
    window.click("Load");
    window.until(|app| app.board.status.world.topology.rect().width() == 3);
    assert_eq!(window.live_cells(), [[1, 0], [2, 1]]);
}
