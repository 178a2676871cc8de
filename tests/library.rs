//! The library as another crate sees it. Its documentation has the main examples.

use agar::{Area, B0, Cell, Edges, Engine, ErrorKind, Integer, Setup, Simulation};

#[test]
fn a_simulation_and_its_errors_can_go_to_other_threads() {
    fn is_send<T: Send>() {}
    fn is_an_error<T: std::error::Error + Send + Sync + 'static>() {}
    is_send::<Simulation>();
    is_an_error::<agar::Error>();
    let mut soup = Setup::soup(1.0, 0).size(4, 4).engine(Engine::Gpu).start().unwrap();
    let corners = std::thread::spawn(move || soup.step(1).and_then(|()| soup.population()));
    assert_eq!(corners.join().unwrap().unwrap(), 4);
}

#[test]
fn a_group_is_read_with_its_number_and_entropy() {
    let mut blinker = Setup::bytes("3o!").rule("Entropy").size(9, 9).start().unwrap();
    blinker.step(5).unwrap();
    let cells = blinker.cells(blinker.area()).unwrap();
    assert_eq!(cells.iter().filter(|cell| (cell.state, cell.group) == (1, 1)).count(), 9);
    assert_eq!(cells.iter().map(|cell| cell.entropy).max(), Some(3));
}

#[test]
fn any_area_can_be_read() {
    let full = Setup::soup(1.0, 0).size(2, 2).edges(Edges::Wrap).start().unwrap();
    let read = |x, y, width, height| full.cells(Area { x, y, width, height });
    let states: Vec<u32> = read(-1, 1, 4, 1).unwrap().iter().map(|cell| cell.state).collect();
    assert_eq!(states, [0, 1, 1, 0]);
    assert_eq!(read(i64::MIN, i64::MAX, 1, 1).unwrap(), [Cell::default()]);
    assert_eq!(read(0, 0, 0, 9).unwrap(), []);
    assert_eq!(read(0, 0, 1 << 20, 1 << 20).unwrap_err().kind(), ErrorKind::Machine);
}

#[test]
fn bad_input_is_an_error_and_what_is_dropped_a_warning() {
    for (setup, cause) in [
        (Setup::soup(f64::NAN, 0), "density"),
        (Setup::soup(0.5, 0).size(0, 9), "each side"),
        (Setup::bytes("x = 3, y = 1\n3o!").size(2, 2), "does not fit"),
        (Setup::file("-"), "cannot read"),
    ] {
        let error = setup.start().unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(cause), "{error}");
    }
    let folder = tempfile::tempdir().unwrap();
    let mut dish = Setup::soup(0.5, 0).size(20, 20).edges(Edges::Dish).start().unwrap();
    dish.step(1).unwrap();
    assert!(dish.step(u64::MAX).unwrap_err().to_string().contains("past the limit"));
    assert!(dish.save(folder.path().join("dish.jpg")).is_err());
    dish.save(folder.path().join("dish.rle")).unwrap();
    assert!(dish.take_warnings()[0].contains("cannot hold the dish"));
}

#[test]
fn cells_are_written_all_or_not_at_all() {
    let mut board = Setup::empty().size(4, 3).rule("B2/S/C3").start().unwrap();
    board.set_cells([(0, 0, 1), (1, 0, 1), (3, 2, 1), (3, 2, 2)]).unwrap();
    board.set_cells([(0, 0, 0)]).unwrap();
    for bad in [(4, 0, 1), (0, -1, 1), (i64::MAX, i64::MIN, 1), (0, 0, 3)] {
        assert_eq!(board.set_cells([(2, 2, 1), bad]).unwrap_err().kind(), ErrorKind::Input);
    }
    let states = |board: &Simulation| -> Vec<_> {
        board.occupied_cells().unwrap().into_iter().map(|(x, y, cell)| (x, y, cell.state)).collect()
    };
    assert_eq!(states(&board), [(1, 0, 1), (3, 2, 2)]);

    board.set_rule("Sandpile").unwrap();
    board.set_cells([(1, 0, 1 << 31)]).unwrap();
    assert_eq!(states(&board), [(1, 0, 1 << 31), (3, 2, 2)]);
}

#[test]
fn the_rule_changes_from_this_generation_on() {
    let mut board = Setup::empty().start().unwrap();
    board.set_cells([(-1, 0, 1), (0, 0, 1), (1, 0, 1)]).unwrap();
    board.step(1).unwrap();
    assert!(board.set_rule("B9").is_err() && board.set_rule("B0/S8/C3").is_err());
    board.set_rule("b1/s").unwrap();
    board.step(1).unwrap();
    assert_eq!((board.generation().unwrap(), board.rule().as_str()), (2, "B1/S"));
    assert_eq!(board.bounding_box().unwrap(), Some(Area { x: -1, y: -2, width: 3, height: 5 }));
    assert_eq!(board.population().unwrap(), 6);
}

#[test]
fn a_soup_on_the_plane_spreads_past_its_square() {
    let mut soup = Setup::soup(1.0, 0).size(4, 4).edges(Edges::Plane).start().unwrap();
    assert_eq!(soup.area(), Area { x: -2, y: -2, width: 4, height: 4 });
    soup.step(1).unwrap();
    assert_eq!(soup.area(), Area { x: -3, y: -3, width: 6, height: 6 });
    soup.set_cells([(1 << 40, 0, 1)]).unwrap();
    assert!(soup.bounding_box().is_err());
}

#[test]
fn a_generation_past_64_bits_is_an_error() {
    let mut block = Setup::bytes("#CXRLE Gen=18446744073709551615\n2o$2o!").start().unwrap();
    assert_eq!(block.generation().unwrap(), u64::MAX);
    block.step_exact(1_u64).unwrap();
    let error = block.generation().unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("exact_generation"));
    assert_eq!(block.exact_generation(), Integer::from(1_i128 << 64));
}

#[test]
fn b0_keeps_its_meaning_or_the_change_is_warned_about() {
    let outcome = |setup: Setup| {
        let mut board = setup.start().unwrap();
        board.step(4).unwrap();
        (board.b0().unwrap(), board.population().unwrap(), board.take_warnings().len())
    };
    let glider = Setup::bytes("x = 3, y = 3, rule = B03/S23\nbo$2bo$3o!");
    assert_eq!(outcome(glider.clone()), (B0::Background, 10, 0));
    assert_eq!(outcome(glider.clone().size(50, 50)), (B0::Background, 10, 0));
    assert_eq!(outcome(glider.clone().size(50, 50).b0(B0::Literal)), (B0::Literal, 22, 0));
    assert!(glider.b0(B0::Literal).start().unwrap_err().to_string().contains("bounds"));

    let grid = Setup::bytes(".X.\n..X\nXXX").rule("B03/S23");
    assert_eq!(outcome(grid.clone().size(50, 50)), (B0::Literal, 22, 0));
    assert_eq!(outcome(grid.clone().edges(Edges::Plane)), (B0::Background, 10, 1));
    assert_eq!(outcome(grid.edges(Edges::Plane).b0(B0::Background)), (B0::Background, 10, 0));
    assert_eq!(outcome(Setup::empty().size(8, 8).rule("B03/S23")).0, B0::Literal);
}

#[test]
fn a_flashing_background_keeps_its_phase_past_63_bits() {
    let population = |generation: &str| {
        let file = format!("#CXRLE Gen={generation}\nx = 3, y = 3, rule = B03/S23\nbo$2bo$3o!");
        let mut board = Setup::bytes(file).start().unwrap();
        board.step_exact(3_u64).unwrap();
        board.population().unwrap()
    };
    assert_ne!(population("1"), population("0"));
    assert_eq!(population("100000000000000000001"), population("1"));
}

#[test]
fn saving_names_what_the_format_drops() {
    let folder = tempfile::tempdir().unwrap();
    let mut torus =
        Setup::soup(0.5, 0).size(9, 9).edges(Edges::Wrap).rule("B36/S23").start().unwrap();
    torus.step(1).unwrap();
    torus.save(folder.path().join("torus.npy")).unwrap();
    let lost = "the rule B36/S23, the torus (wrap edges), the generation or the name";
    let warning = format!("npy cannot hold {lost}; nothing is dropped in rle and agar");
    assert_eq!(torus.take_warnings(), [warning]);
}
