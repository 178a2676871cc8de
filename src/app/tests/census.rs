//! The census, Identify and Find.

use super::*;
use crate::space::CellMap;

/// Two blocks, a traffic light and a glider, on the plane.
fn ash() -> Window {
    let rle =
        "#CXRLE Pos=0,0\nx=0,y=0\n2o$2o19$2b3o2$o5bo$o5bo$o5bo2$2b3o14$900b2o$900b2o9$bo$2bo$3o!";
    let request = Request::new(Origin::Bytes { name: "ash", bytes: rle.as_bytes().into() });
    Window::start(Backend::reference(), request, tempfile::tempdir().unwrap())
}

fn is_at(x: i64, y: i64) -> impl Fn(&App) -> bool {
    move |app| {
        let camera = app.canvas.navigator.camera;
        camera.centre == Place::middle_of(Rect::at(Point::new(x, y), Size::new(2, 2)))
    }
}

#[test]
fn a_census_is_toured_stamped_and_exported() {
    let mut window = ash();
    window.press(Modifiers::SHIFT, Key::I);
    window.until(|app| app.findings.census.is_some());
    window.harness.get_by_label("7 objects of 3 kinds");
    let top = |label: &str| window.harness.get_by_label(label).rect().top();
    assert!(top("glider: 1") < top("block: 2") && top("block: 2") < top("blinker: 4"));

    window.click("block: 2");
    window.until(is_at(0, 0));
    window.press(Modifiers::NONE, Key::J);
    window.until(is_at(900, 40));
    window.click("Mark all");
    assert_eq!(window.app().findings.marks().all.len(), 2);
    window.click("Stamp");
    assert_eq!(window.app().tools.held.as_ref().unwrap().population().unwrap(), 4);

    window.click("Export CSV…");
    window.enter("Path", &window.path("census.csv"));
    window.told("census.csv");
    let table = fs::read_to_string(window.path("census.csv")).unwrap();
    assert!(table.contains("\nxs4_33,block,still life,1,,2,0 0; 900 40\n"), "{table}");

    window.click("Open a soup of a search");
    window.enter("Root", "one");
    window.enter("Number", "7");
    window.click("Open the soup");
    window.until(|app| app.board.status.notes.name.as_deref() == Some("Soup 7 of one (C1)"));
    window.until(|app| app.findings.census.is_none());
}

#[test]
fn a_selection_is_identified_and_found() {
    let mut window = ash();
    window.app().tools.selection = Some(Rect::at(Point::ORIGIN, Size::new(9, 30)));
    window.press(Modifiers::NONE, Key::I);
    window.until(|app| app.findings.identity.is_some());
    for label in ["A group of 5 objects of period 2", "blinker: 4", "block: 1"] {
        window.harness.get_by_label(label);
    }

    window.app().tools.selection = Some(Rect::at(Point::new(0, 20), Size::new(7, 1)));
    window.press(Modifiers::COMMAND, Key::F);
    window.until(|app| app.findings.copies.is_some());
    window.harness.get_by_label("Copies of the selection: 4");
    assert_eq!(window.app().findings.marks().all.len(), 4);
}
