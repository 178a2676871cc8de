//! Finding things and showing them: folders, commands, the gallery, and files of the view.

use super::*;

fn on_file(folder: TempDir, name: &str) -> Window {
    let request = Request::new(Origin::File(folder.path().join(name)));
    Window::start(Backend::reference(), request, folder)
}

fn collection() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("ships")).unwrap();
    for (name, text) in [
        ("a.rle", "#N First\n#C It blinks.\nx = 3, y = 1\n3o!"),
        ("b.cells", "OO\nOO\n"),
        ("notes.doc", "no pattern"),
        ("ships/glider.rle", "x = 3, y = 3\nbo$2bo$3o!"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn a_folder_is_browsed_searched_and_paged_through() {
    let mut window = on_file(collection(), "a.rle");
    window.press(Modifiers::NONE, Key::PageDown);
    window.until(|app| app.title() == "b.cells - agar");
    window.press(Modifiers::NONE, Key::PageDown);
    window.told("no more patterns");

    window.press(Modifiers::COMMAND, Key::B);
    assert!(
        ["notes.doc", "glider.rle"]
            .iter()
            .all(|name| window.harness.query_by_label(name).is_none())
    );
    window.click("a.rle");
    window.until(|app| app.board.status.notes.name.is_some());
    window.harness.get_by_label("It blinks.");
    window.enter("Search the folder", "SHIP gli");
    assert!(window.harness.query_by_label("b.cells").is_none());
    window.click("glider.rle");
    window.until(|app| app.board.status.population == Some(5.into()));
}

#[test]
fn the_tree_stands_in_for_a_system_dialog() {
    let mut window = on_file(collection(), "a.rle");
    window.press(Modifiers::COMMAND, Key::O);
    for label in ["ships", "glider.rle", "OK"] {
        window.click(label);
    }
    window.until(|app| app.title() == "glider.rle - agar");
}

#[test]
fn exports_count_from_the_seed_go_beside_the_file_and_ask_before_replacing() {
    let mut window = on_file(collection(), "a.rle");
    let first = PathBuf::from(window.path("output1.txt"));
    window.click("Step");
    window.press(Modifiers::COMMAND, Key::E);
    window.told("Exported");
    assert_eq!(fs::read_to_string(&first).unwrap().trim_end().lines().last(), Some("X"));

    fs::write(&first, "mine").unwrap();
    window.press(Modifiers::COMMAND, Key::E);
    window.harness.get_by_label_contains("would replace output1.txt, output10.txt, output100.txt");
    window.click("Cancel");
    assert_eq!(fs::read_to_string(&first).unwrap(), "mine");
    for label in ["Data tab", "here", "Export generations 1/10/100 from here", "Replace"] {
        window.click(label);
    }
    window.until(|_| fs::read_to_string(&first).unwrap().ends_with("XXX\n"));
}

#[test]
fn the_view_is_saved_at_any_size_and_recorded() {
    let mut window = Window::new("blinker");
    window.app().canvas.navigator.centre_on(Place::centre_of(Point::new(20, 20)));
    let view = window.app().dialogs.share.size();
    let pixels_per_cell = window.app().canvas.navigator.camera.scale / 2.0;
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    window.click("Half");
    window.click("Save as PNG…");
    window.enter("Path", &window.path("view.png"));
    window.told("view.png");
    let file = std::io::BufReader::new(fs::File::open(window.path("view.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().width, view.width / 2);
    let lit = pixels.chunks(4).filter(|pixel| pixel[1] > 128).count() as f64;
    assert!((2.0..3.5).contains(&(lit / pixels_per_cell.powi(2))), "{lit}");

    window.app().dialogs.share.timing.frames = 3;
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    window.click("Record…");
    window.enter("Path", &window.path("view.gif"));
    window.told("Saved 3 frames");
    let gif = gif::Decoder::new(fs::File::open(window.path("view.gif")).unwrap()).unwrap();
    let frames: Vec<_> = gif.into_iter().map(|frame| frame.unwrap().buffer).collect();
    assert!(frames.len() == 3 && frames[0] == frames[2] && frames[0] != frames[1]);
    assert_eq!(window.app().board.status.generation, 0);
}

#[test]
fn a_command_is_found_by_its_words_and_old_searches_are_typed_over() {
    let mut window = Window::new("blinker");
    window.press(Modifiers::COMMAND, Key::P);
    window.harness.event(egui::Event::Text("colours mean".into()));
    window.harness.run_steps(2);
    window.press(Modifiers::NONE, Key::Enter);
    window.harness.get_by_label("dead");

    for (text, found) in [("gosper", "Stamp Gosper glider gun"), ("block", "Stamp Block")] {
        window.press(Modifiers::COMMAND, Key::L);
        window.harness.event(egui::Event::Text(text.into()));
        window.harness.run_steps(2);
        window.harness.get_by_label(found);
        window.click("Close");
    }
}

#[test]
fn the_first_sight_is_of_cells_and_the_gallery_and_a_scene_explains_itself() {
    let soup =
        Request { size: Some(Size::new(300, 300)), ..Request::new(Origin::Preset(Preset::Soup)) };
    let mut window = Window::start(Backend::reference(), soup, tempfile::tempdir().unwrap());
    assert!(window.app().canvas.navigator.camera.scale >= 4.0);
    assert_eq!(window.app().preferences.settings.colouring, Colouring::Age);
    window.click("Open Bacteria");
    window.until(|app| app.board.status.board == 1);
    assert!(window.harness.query_by_label("Pick a scene").is_none());
    window.harness.get_by_label(Preset::Bacteria.story()[1]);

    window.app().board.send(Command::GoTo(45.into()));
    window.until(|app| app.board.status.generation == 45 && !app.board.status.running);
    window.harness.get_by_label("Die-back is running, with 13 to go");
    let is_lit = |label| window.harness.get_by_label(label).accesskit_node().toggled();
    assert!(
        is_lit("Phase 2") == Some(egui::accesskit::Toggled::True)
            && is_lit("Phase 1") != is_lit("Phase 2")
    );
    window.until(|app| !app.board.status.pictures[0].look.trails);

    window.press(Modifiers::COMMAND, Key::N);
    window.until(|app| app.preferences.settings.theme == Stock::Midnight.theme());
}

#[test]
fn controls_keep_their_places_and_old_news_goes_with_its_board() {
    let mut window = Window::new("blinker");
    assert_eq!(window.app().preferences.settings.colouring, Colouring::Plain);
    let places = |window: &Window| {
        ["New soup", "Birth with 3"].map(|it| window.harness.get_by_label(it).rect())
    };
    let before = places(&window);
    // The margins are the harness's and the panel's.
    assert_eq!(before[0].right(), 1280.0 - 8.0 - 12.0, "nothing has widened the panel");
    for rule in ["B38/S125", "B3/S29", "Seeds"] {
        window.enter("Rule text", rule);
        assert_eq!(places(&window), before, "{rule}");
    }
    window.enter("Rule text", "Life");
    window.has_rule("B3/S23");

    window.click("Board tab");
    window.click("256²");
    window.harness.get_by_label("The board stays 40 × 40 until you resize it.");

    window.press(Modifiers::NONE, Key::I);
    window.until(|app| app.findings.identity.is_some());
    fs::write(window.path("states.rle"), "x = 2, y = 1\nAB!").unwrap();
    window.press(Modifiers::COMMAND, Key::O);
    window.enter("Path", &window.path("states.rle"));
    window.told("Opening failed");
    assert!(!window.app().notices.texts().concat().contains(" --"));
    window.press(Modifiers::COMMAND, Key::N);
    window.click("Rule tab");
    window.until(|app| app.notices.texts().is_empty() && app.findings.identity.is_none());
}

#[test]
fn a_scene_under_another_rule_tells_no_story() {
    for (rule, story) in [(None, Some(Preset::Soup)), ("Seeds".parse().ok(), None)] {
        let size = Some(Size::new(64, 64));
        let request = Request { rule, size, ..Request::new(Origin::Preset(Preset::Soup)) };
        let mut window = Window::start(Backend::reference(), request, tempfile::tempdir().unwrap());
        assert_eq!(window.app().cards.story, story);
    }
}

#[test]
fn a_zip_is_browsed_as_a_folder_and_lends_its_rules() {
    let table = |name: &str| {
        format!("@RULE {name}\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n")
    };
    let folder = collection();
    let patterns = crate::testing::zipped(&[
        ("Coral.rule", &table("Coral")),
        ("one.rle", "x = 1, y = 1, rule = Coral\nB!"),
        ("two.rle", "x = 2, y = 1, rule = Coral\nAB!"),
    ]);
    let rules = [("Lent-1.rule", &table("Lent-1")[..]), ("Lent-2.rule", &table("Lent-2"))];
    fs::write(folder.path().join("patterns.zip"), patterns).unwrap();
    fs::write(folder.path().join("rules.zip"), crate::testing::zipped(&rules)).unwrap();
    let mut window = on_file(folder, "a.rle");
    let open = |window: &mut Window, name: &str| {
        let path = PathBuf::from(window.path(name));
        window.app().carry_out(Intent::Use(chooser::Purpose::Open, path));
    };

    open(&mut window, "patterns.zip");
    window.has_rule("Coral");
    window.click("two.rle");
    window.until(|app| app.title() == "two.rle - agar");

    open(&mut window, "rules.zip");
    window.told("2 rules are now found");
    window.enter("Rule text", "Lent-2");
    window.has_rule("Lent-2");
    window.enter("Rule text", "Coral");
    window.has_rule("Coral");
}
