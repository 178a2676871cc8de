//! The window on boards that are endless.

use super::*;
use crate::space::{Axis, B0Reading, EdgeChoice, FAR, Offset};

const GLIDER: [[i64; 2]; 5] = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
const FAR_AWAY: Point = Point::new(-FAR + 1000, 700_000_000_000_000_003);

fn shifted(cells: &[[i64; 2]], Offset { dx, dy }: Offset) -> Vec<[i64; 2]> {
    cells.iter().map(|[x, y]| [x + dx, y + dy]).collect()
}

fn glider_at(Point { x, y }: Point) -> String {
    format!("#CXRLE Pos={x},{y}\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
}

/// A glider at the origin, and another a million cells from it on both axes.
const MILLION_APART: &str =
    "#CXRLE Pos=0,0\nx = 1000003, y = 1000003\nbo$2bo$3o999998$1000001bo$1000002bo$1000000b3o!";

impl Window {
    fn with_text(text: &str) -> Self {
        Self::with_request(Request::new(Origin::Bytes {
            name: "text",
            bytes: text.as_bytes().into(),
        }))
    }

    fn with_request(request: Request) -> Self {
        Self::start(Backend::reference(), request, tempfile::tempdir().unwrap())
    }

    fn topology(&mut self) -> Topology {
        self.app().board.status.world.topology
    }

    fn visit(&mut self, Point { x, y }: Point) {
        self.press(Modifiers::NONE, Key::G);
        self.enter("x, y", &format!("{x}, {y}"));
    }

    fn view(&mut self) -> Rect {
        let app = self.app();
        app.canvas.visible(&app.board.status.world).unwrap()
    }

    fn save_as(&mut self, name: &str) -> String {
        let path = self.path(name);
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.enter("Path", &path);
        self.told(&format!("Saved {path}"));
        path
    }

    fn open(&mut self, path: &str) {
        let before = self.app().board.status.board;
        self.press(Modifiers::COMMAND, Key::O);
        self.enter("Path", path);
        self.until(|app| app.board.status.board > before && app.jobs.running().is_empty());
    }

    fn select_all(&mut self) -> Rect {
        self.app().tools.selection = None;
        self.press(Modifiers::COMMAND, Key::A);
        self.until(|app| app.tools.selection.is_some());
        self.app().tools.selection.unwrap()
    }

    /// Cuts the selection, and gives the text that went to the clipboard.
    fn cut(&mut self) -> String {
        self.harness.event(egui::Event::Cut);
        let started = Instant::now();
        loop {
            self.harness.step();
            for command in &self.harness.output().platform_output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    return text.clone();
                }
            }
            assert!(started.elapsed() < PATIENCE, "{:?}", self.app().notices.texts());
        }
    }

    fn drag(&mut self, from: [f32; 2], to: [f32; 2]) {
        let button = |at: [f32; 2], pressed: bool| egui::Event::PointerButton {
            pos: at.into(),
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moved = |at: [f32; 2]| egui::Event::PointerMoved(at.into());
        for event in [moved(from), button(from, true), moved(to), button(to, false)] {
            self.harness.event(event);
            self.harness.step();
        }
    }
}

#[test]
fn an_unbounded_file_is_saved_unbounded_with_its_cells_in_place() {
    let mut window = Window::new("blinker");
    let corner = Point::new(-5000, 77);
    fs::write(window.path("in.rle"), glider_at(corner)).unwrap();
    window.open(&window.path("in.rle"));
    assert_eq!(window.topology(), Topology::Plane);
    assert_eq!(window.live_cells(), shifted(&GLIDER, corner.offset()));
    assert!(window.view().contains(corner));
    window.harness.get_by_label_contains("endless");
    assert_eq!(fs::read_to_string(window.save_as("out.rle")).unwrap(), glider_at(corner));
}

#[test]
fn a_gun_from_the_library_meets_no_wall() {
    let request = Request::new(Origin::Pattern("Gosper glider gun".into()));
    let backend = Backend::cpu(Default::default());
    let mut window = Window::start(backend, request, tempfile::tempdir().unwrap());
    window.app().carry_out(Intent::Send(Command::GoTo(3000.into())));
    window.until(|app| app.board.status.generation == 3000);
    // A glider of five cells in every 30 generations.
    assert_eq!(window.live_cells().len(), 36 + 500);
    window.press(Modifiers::NONE, Key::F);
    let all = window.select_all();
    window.until(|app| app.jobs.running().is_empty());
    assert!(all.width() > 700 && window.view().holds(all));
}

#[test]
fn a_new_board_is_endless_unless_the_user_chooses_bounds() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::COMMAND, Key::N);
    window.until(|app| app.board.status.board == 1);
    assert_eq!((window.topology(), window.live_cells()), (Topology::Plane, Vec::new()));
    assert!(window.view().contains(Point::ORIGIN));
    window.click("Board tab");
    assert!(window.harness.query_by_label("Width").is_none());

    window.click("with bounds");
    window.click("New empty board");
    window.until(|app| app.board.status.board == 2);
    assert_eq!(window.topology(), EdgeChoice::Dead.around(Size::new(40, 40)));
}

#[test]
fn leaving_the_plane_proposes_a_size_and_keeps_the_pattern_in_view() {
    let mut window = Window::with_text(&glider_at(FAR_AWAY));
    window.click("Board tab");
    window.click("Wrap");
    window.until(|app| app.jobs.running().is_empty());
    assert_eq!(window.topology(), Topology::Plane);
    window.click("Set bounds");
    let sees = |app: &App, cell: Point| {
        app.canvas.visible(&app.board.status.world).is_some_and(|view| view.contains(cell))
    };
    window.until(|app| sees(app, Point::new(512, 512)));
    assert_eq!(window.topology(), EdgeChoice::Wrap.around(Size::new(1024, 1024)));
    assert_eq!(window.live_cells(), shifted(&GLIDER, Offset::new(511, 511)));

    window.click("Undo");
    window.until(|app| sees(app, FAR_AWAY));
    window.click("Redo");
    window.until(|app| sees(app, Point::new(512, 512)));
    window.click("Plane");
    window.until(|app| sees(app, Point::ORIGIN) && app.board.status.world.topology.is_endless());
    assert_eq!(window.live_cells(), shifted(&GLIDER, Offset::new(-1, -1)));
}

#[test]
fn a_tube_is_shown_and_changed_as_a_tube() {
    let mut window = Window::with_text("x = 3, y = 1, rule = B3/S23:T0,20\n3o!");
    window.click("Board tab");
    window.harness.get_by_label_contains("endless from left to right");
    assert!(window.harness.query_by_label("Width").is_none());
    window.harness.get_by_label("Height").set_value_accesskit(30.0);
    window.harness.run_steps(2);
    window.click("Resize");
    window.until(|app| app.board.status.world.topology.side(Axis::Y) == Some(30));
    window.click("Dead");
    let tube = Topology::Tube { along: Axis::X, across: 30, joined: false };
    window.until(|app| app.board.status.world.topology == tube);
}

#[test]
fn an_unbounded_file_with_b0_gets_bounds_and_says_so() {
    let mut window = Window::with_text("x = 3, y = 1, rule = B013/S23/C3\n3o!");
    window.told("has B0, which would fill an endless board at once, so this one has bounds");
    assert_eq!(window.topology(), EdgeChoice::Dead.around(Size::new(1024, 1024)));
    assert_eq!(window.live_cells().len(), 3);
}

#[test]
fn scenes_that_need_bounds_start_from_an_endless_board() {
    let mut window = Window::with_text(&glider_at(Point::ORIGIN));
    window.click("Sandpile");
    window.has_rule("Sandpile");
    window.click("New pile");
    window.until(|app| app.board.status.board == 1 && app.jobs.running().is_empty());
    assert_eq!(window.topology(), Topology::Plane);
    assert!(window.view().holds(Rect::cell(Point::ORIGIN).grown(50)));
    window.click("Compute a bounded board's identity");
    window.until(|app| app.board.status.board == 2);
    assert_eq!(window.topology().size(), Some(Size::new(200, 200)));

    let mut window = Window::with_text(&glider_at(Point::ORIGIN));
    window.click("New soup");
    window.until(|app| app.board.status.board == 1);
    assert_eq!(window.topology(), EdgeChoice::Dead.around(Size::new(1024, 1024)));
}

#[test]
fn editing_works_far_from_the_origin() {
    let mut window = Window::with_request(Request::new(Origin::Empty));
    window.visit(FAR_AWAY);
    window.press(Modifiers::NONE, Key::F7);
    window.press(Modifiers::NONE, Key::Period);
    for _ in 0..2 {
        window.press(Modifiers::SHIFT, Key::ArrowRight);
    }
    window.press(Modifiers::NONE, Key::Period);
    let here = |cells: &[[i64; 2]]| shifted(cells, FAR_AWAY.offset());
    let (row, column) = (here(&[[0, 0], [1, 0], [2, 0]]), here(&[[1, -1], [1, 0], [1, 1]]));
    assert_eq!(window.live_cells(), row);
    window.until(|app| {
        questions::inspector::state(&app.board.status, FAR_AWAY).as_deref() == Some("alive")
    });
    window.harness.get_by_label(&format!("{}, {}  alive", FAR_AWAY.x + 2, FAR_AWAY.y));

    window.click("Step");
    assert_eq!(window.live_cells(), column);
    window.until(|app| app.board.status.generation == 1);
    window.click("Step back");
    assert_eq!(window.select_all(), Rect::at(FAR_AWAY, Size::new(3, 1)));
    window.press(Modifiers::NONE, Key::I);
    window.until(|app| app.findings.identity.is_some());
    window.harness.get_by_label("xp2_7");
    window.press(Modifiers::NONE, Key::R);
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.live_cells(), column);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.live_cells(), row);

    window.select_all();
    window.press(Modifiers::NONE, Key::F4);
    window.press(Modifiers::NONE, Key::Period);
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    window.press(Modifiers::NONE, Key::Period);
    window.press(Modifiers::NONE, Key::F2);
    assert_eq!(window.live_cells(), shifted(&row, Offset::new(0, 1)));

    window.until(|app| app.tools.selection.is_some_and(|moved| moved.top == FAR_AWAY.y + 1));

    let square = Rect::at(FAR_AWAY, Size::new(20, 20));
    window.select(square);
    window.press(Modifiers::COMMAND, Key::Num5);
    let filled = window.live_cells();
    assert!(filled.len() > 50 && filled.iter().all(|&[x, y]| square.contains(Point::new(x, y))));
}

#[test]
fn a_snapshot_keeps_a_view_that_is_far_from_the_origin() {
    let mut window = Window::with_text(&glider_at(Point::ORIGIN));
    window.visit(FAR_AWAY);
    window.press(Modifiers::NONE, Key::Period);
    let (cells, camera) = (window.live_cells(), window.app().canvas.navigator.camera);
    window.until(|app| app.board.status.population == Some(6.into()));
    window.harness.get_by_label("Map of the board");
    let path = window.save_as("far.agar");
    window.visit(Point::ORIGIN);
    window.open(&path);
    assert_eq!((window.live_cells(), window.app().canvas.navigator.camera), (cells, camera));
}

#[test]
fn drawing_far_from_the_origin_is_offered_back_after_a_crash() {
    let mut window = Window::with_text(&glider_at(Point::ORIGIN));
    window.visit(FAR_AWAY);
    window.press(Modifiers::NONE, Key::Period);
    let cells = window.live_cells();
    let folder = window.folder.path().join("recovery");
    let is_snapshot = |file: fs::DirEntry| file.path().extension().is_some_and(|it| it == "agar");
    window.until(|_| fs::read_dir(&folder).into_iter().flatten().flatten().any(is_snapshot));

    let mut again = Window::on(Backend::reference(), "blinker", window.crash());
    again.click("Restore");
    again.until(|app| app.board.status.board == 1 && app.title().starts_with('*'));
    assert_eq!((again.topology(), again.live_cells()), (Topology::Plane, cells));
    assert!(again.view().contains(FAR_AWAY));
}

#[test]
fn gliders_a_million_apart_are_cut_pasted_verified_and_exported() {
    let mut window = Window::with_text(MILLION_APART);
    let (start, all) = (window.live_cells(), window.select_all());
    assert_eq!((start.len(), all.width()), (10, 1_000_003));
    assert!(window.view().holds(all));
    let text = window.cut();
    assert!(text.len() < 100 && window.live_cells().is_empty(), "{text}");

    window.visit(Point::new(-FAR / 2, 0));
    window.harness.event(egui::Event::Paste(text));
    window.until(|app| app.tools.held.is_some());
    window.press(Modifiers::NONE, Key::Period);
    assert_eq!(window.live_cells(), shifted(&start, Point::new(-FAR / 2, 0) - all.middle()));

    window.click("Verify against CPU");
    window.told("agree on every cell for 100 generations");
    window.click("Data tab");
    window.enter("Generations", "4");
    window.enter("Folder", &window.path("out"));
    for label in ["Format", "rle", "Export generations 4"] {
        window.click(label);
    }
    window.told("Exported output4.rle");
    let exported = fs::read_to_string(window.path("out/output4.rle")).unwrap();
    assert!(exported.starts_with(&format!("#CXRLE Pos={},-500000 Gen=4", -FAR / 2 - 500_000)));
}

#[test]
fn a_glider_is_followed_and_compared_far_from_the_origin() {
    let mut window = Window::with_text(&glider_at(FAR_AWAY));
    window.press(Modifiers::NONE, Key::M);
    window.app().carry_out(Intent::Send(Command::GoTo(400.into())));
    let there = Rect::at(FAR_AWAY + Offset::new(100, 100), Size::new(3, 3));
    window.until(|app| there.contains(app.canvas.navigator.camera.centre.anchor()));
    window.until(|app| app.board.status.generation == 400);
    window.press(Modifiers::NONE, Key::C);
    window.until(|app| app.board.status.comparison.is_some());
    window.click("Step");
    window.until(|app| app.board.status.comparison.as_ref().is_some_and(|it| it.checked[1] == 401));
    window.harness.get_by_label("No difference in generations 400 to 401.");
}

#[test]
fn a_stroke_or_a_fill_from_afar_is_refused() {
    let mut window = Window::with_text(MILLION_APART);
    window.select_all();
    window.press(Modifiers::COMMAND, Key::Num5);
    window.told("a random fill is limited to");
    window.press(Modifiers::NONE, Key::F7);
    window.drag([300.0, 300.0], [500.0, 300.0]);
    window.told("a stroke can be at most");
    assert_eq!(window.live_cells().len(), 10);
}

#[test]
fn the_plot_of_an_endless_board_has_no_density() {
    let mut window = Window::with_text(&glider_at(Point::ORIGIN));
    window.until(|app| app.board.status.counts.len() == 1);
    window.click("Data tab");
    assert!(window.harness.query_by_label("Plot density").is_none());
    window.click("Export CSV…");
    window.enter("Path", &window.path("plot.csv"));
    window.told("plot.csv");
    assert!(fs::read_to_string(window.path("plot.csv")).unwrap().ends_with("\n0,5,\n"));
}

#[test]
fn a_cut_that_the_clipboard_cannot_hold_clears_nothing() {
    let pile = |grains: u32| Request {
        grains: Some(grains),
        edges: Some(EdgeChoice::Plane),
        ..Request::new(Origin::Preset(crate::scene::preset::Preset::Sandpile))
    };
    let mut window = Window::with_request(pile(3));
    window.app().carry_out(Intent::Send(Command::Run(false)));
    window.select_all();
    assert_eq!(window.cut(), "x = 1, y = 1, rule = Sandpile\nC!\n");

    window.app().tools.options.grains = 300;
    window.press(Modifiers::NONE, Key::Period);
    window.select_all();
    window.harness.event(egui::Event::Cut);
    window.told("at most 255 grains");
    assert_eq!(window.live_cells().len(), 1);
}

#[test]
fn b0_keeps_its_meaning_within_new_bounds_until_the_user_chooses_the_other() {
    let mut window = Window::with_text("x = 1, y = 1, rule = B03/S23\no!");
    let has_reading = |reading: B0Reading| move |app: &App| app.board.status.world.b0() == reading;
    let population_at = |window: &mut Window, generation: u64| {
        window.app().board.send(Command::Step);
        window.until(|app| app.board.status.generation == generation);
        window.live_cells().len()
    };
    window.click("Board tab");
    let torus = EdgeChoice::Wrap.around(Size::new(8, 8));
    window.app().carry_out(Intent::edit(Edit::Topology(torus)));
    window.until(|app| app.board.status.world.topology == torus);
    assert_eq!(population_at(&mut window, 1), 9);

    window.click("Literal");
    window.until(has_reading(B0Reading::Literal));
    window.click("Reset");
    window.until(|app| app.board.status.generation == 0);
    assert_eq!(population_at(&mut window, 1), 55);

    window.click("Plane");
    window.told("B0 was literal within the bounds");
    window.until(has_reading(B0Reading::Background));
    window.click("Undo");
    window.until(has_reading(B0Reading::Literal));
    assert_eq!((window.topology(), window.live_cells().len()), (torus, 55));
}
