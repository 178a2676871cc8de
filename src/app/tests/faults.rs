//! The window on a desktop that lets it down.

use super::*;
use crate::app::chooser::Answer;
use crate::error::Error;
use crate::progress::Progress;

#[test]
fn no_size_or_scale_factor_upsets_the_view() {
    let mut window = Window::new("blinker");
    let camera = window.app().canvas.navigator.camera;
    for (size, scale) in
        [([0.0, 0.0], 1.0), ([1.0, 900.0], 3.0), ([330.0, 40.0], 0.75), ([1280.0, 720.0], 2.0)]
    {
        window.harness.set_pixels_per_point(scale).step();
        window.harness.set_size(size.into());
        window.press(Modifiers::NONE, Key::Space);
    }
    window.until(|app| {
        app.board.status.generation == 4 && app.board.status.pictures[0].look.blocks.level == 0
    });
    assert_eq!(window.app().canvas.navigator.camera, camera);
    assert_eq!(window.live_cells(), BLINKER);
}

#[test]
fn a_file_dialog_that_never_answers_gives_way_to_a_typed_path() {
    let mut window = Window::new("blinker");
    let (_still_open, answer) = std::sync::mpsc::channel::<()>();
    let app = window.app();
    let wait = move |_: &Progress| answer.recv().map_err(|_| Error::Cancelled);
    app.jobs.start(JobKind::FileDialog, wait, |()| Outcome::Chosen(Answer::Cancelled));
    app.dialogs.typed_paths_only = false;
    app.carry_out(Intent::Do(Action::SaveAs));
    window.harness.run_steps(2);
    let path = window.path("typed.agar");
    window.enter("Path", &path);
    window.told("Saved");
}

#[test]
fn settings_that_are_read_only_are_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    fs::write(&path, "{}").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let mut window = Window::on(Backend::reference(), "blinker", folder);
    window.app().carry_out(Intent::Do(Action::Grid));
    window.told("Settings will not be remembered");
    assert_eq!(fs::read_to_string(path).unwrap(), "{}");
}

#[test]
fn a_second_window_leaves_the_first_ones_copy_alone() {
    let mut window = Window::new("blinker");
    window.app().carry_out(Intent::edit(Edit::Clear(Rect::cell(Point::new(19, 20)))));
    let folders =
        Folders { settings: window.folder.path().into(), recovery: window.path("recovery").into() };
    let has_copy = || {
        let mut files = fs::read_dir(&folders.recovery).into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|extension| extension == "agar"))
    };
    window.until(|_| has_copy());
    let mut second = Recovery::new(Some(&folders));
    assert_eq!(second.orphan(), None);
    second.clear();
    assert!(has_copy());
}

#[test]
fn a_panic_in_a_job_is_reported_as_a_bug_with_its_place() {
    let mut window = Window::new("blinker");
    let (work, line) = (|_: &Progress| panic!("out of order"), line!());
    window.app().jobs.start(JobKind::Verify, work, Outcome::Verified);
    window.told(&format!("this is a bug in agar, at {}:{line}: out of order", file!()));
    window.click("Step");
    assert_eq!(window.live_cells(), [[20, 19], [20, 20], [20, 21]]);
}

#[test]
fn a_panic_in_a_frame_is_reported_as_a_bug_with_its_place() {
    #[derive(Debug)]
    struct Nameless;
    impl egui::DroppedFile for Nameless {
        fn path(&self) -> &std::path::Path {
            panic!("it has no name")
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Ok(Vec::new())
        }
    }
    let line = line!() - 6;
    let mut window = Window::new("blinker");
    window.harness.input_mut().dropped_files.push(Arc::new(Nameless));
    window.told(&format!("this is a bug in agar, at {}:{line}: it has no name", file!()));
    window.click("Step");
    assert_eq!(window.live_cells(), [[20, 19], [20, 20], [20, 21]]);
}
