//! Arrays as NumPy saves them.

use super::*;

fn array(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn an_array_from_numpy_is_written_back_byte_for_byte() {
    let file = include_bytes!("../../../tests/vectors/generations/output10.npy");
    let loaded = load(file);
    assert!(loaded.needs_rule);
    assert_eq!(save(&loaded.board, Format::Npy, &Options::default()), file);
}

#[test]
fn every_integer_type_and_both_orders_are_read() {
    for (descr, bytes, low) in
        [("|i1", 1, 0), ("<u2", 2, 0), (">i4", 4, 3), ("<i8", 8, 0), (">u8", 8, 7)]
    {
        let element = |state: u8| (0..bytes).map(move |at| if at == low { state } else { 0 });
        let data: Vec<u8> = [0, 1, 2, 3, 0, 5].into_iter().flat_map(element).collect();
        assert_eq!(drawn(array(&format!("'{descr}'"), "False", "(2, 3)", &data)), ".12/3.5");
        assert_eq!(drawn(array(&format!("'{descr}'"), "True", "(2L, 3L)", &data)), ".2./135");
    }
    assert_eq!(drawn(array("'|b1'", "False", "(1, 3)", &[0, 1, 255])), ".11");
}

#[test]
fn other_arrays_are_refused_with_their_cause() {
    assert_refusals(&[
        (array("'<f8'", "False", "(1, 1)", &[0; 8]), "type is \"<f8\", not bool or an integer"),
        (array("[('a', '<i4')]", "False", "(1, 1)", &[0; 4]), "no plain value for 'descr'"),
        (array("'|u1'", "False", "(4,)", &[0; 4]), "shape is \"(4,)\", not (height, width)"),
        (array("'|u1'", "False", "(0, 4)", &[]), "each side must be from 1"),
        (array("'|u1'", "False", "(4000000000, 4000000000)", &[]), "each side must be from 1"),
        (array("'|u1'", "False", "(2, 2)", &[0; 3]), "cut short"),
        (array("'|i1'", "False", "(1, 2)", &[0, 255]), "element [0, 1] is -1"),
        (array("'<u2'", "True", "(2, 1)", &[0, 0, 0, 1]), "element [1, 0] is 256"),
    ]);
    let error = load_as(array("'|u1'", "False", "(1, 3)", &[4, 7, 1]), "/2/6").unwrap_err();
    assert_eq!(error.to_string(), "f: a cell has state 7, but the rule has only states 0 to 5");
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn arrays_of_the_other_families_are_written_back_byte_for_byte() {
    let entropy = &include_bytes!("../../../tests/vectors/entropy/output10.npy")[..];
    let sandpile = include_bytes!("../../../tests/vectors/sandpile/start.npy");
    for (file, rule) in [(entropy, "Entropy"), (sandpile, "Sandpile")] {
        let board = load_as(file, rule).unwrap().board;
        assert_eq!(save(&board, Format::Npy, &Options::default()), file);
    }
    assert!(load(entropy).warnings[0].contains("loaded as Entropy/B28-39"));
}

#[test]
fn a_sandpile_of_several_bands_is_read_whole() {
    let mut grains = vec![0; 17 << 16];
    grains[(16 << 16) + 5] = 700;
    let file = |grains: &[u32]| array("'<u4'", "False", "(17, 65536)", &words(grains));
    assert_eq!(listed(&load(file(&grains)).board), [(5, 16, 700)]);
    grains[(16 << 16) + 6] = u32::MAX;
    assert_refusals(&[(file(&grains), "element [16, 6] is 4294967295")]);
}

#[test]
fn groups_are_numbered_afresh_in_either_order() {
    let by_row = words(&[1, 0, 1, 0, 4_000_000_000, 7, 4_000_000_000, 0, 3, 4, 5, 255]);
    let by_column = words(&[1, 4_000_000_000, 3, 1, 4_000_000_000, 5, 0, 7, 4, 0, 0, 255]);
    for (order, data) in [("False", by_row), ("True", by_column)] {
        let board = load(array("'<u4'", order, "(3, 2, 2)", &data)).board;
        let saved = save(&board, Format::Npy, &Options::default());
        assert_eq!(saved[128..], words(&[1, 0, 1, 0, 1, 2, 1, 0, 3, 4, 5, 255]));
    }
}

#[test]
fn impossible_cells_of_the_other_families_are_refused() {
    let layers = |values: [u32; 6]| array("'<u4'", "False", "(3, 1, 2)", &words(&values));
    let pile = |grains: u32| array("'<u4'", "False", "(1, 1)", &words(&[grains]));
    assert_refusals(&[
        (
            layers([1, 0, 9, 9, 0, 0]),
            "group 9 is part alive and part dead: its cell at x = 1, y = 0",
        ),
        (layers([0, 2, 0, 0, 0, 0]), "element [0, 0, 1] is 2, not a state from 0 to 1"),
        (layers([0, 0, 0, 0, 256, 0]), "element [2, 0, 0] is 256, not an entropy"),
        (array("'|u1'", "False", "(2, 1, 1)", &[0; 2]), "or (3, height, width) for Entropy"),
        (array("'<i8'", "False", "(1, 1)", &300_i64.to_le_bytes()), "give --rule Sandpile"),
    ]);
    let rules = [1, 2, 300].map(|grains| load(pile(grains)).board.header.world.rule.to_string());
    assert_eq!(rules, ["B3/S23", "Sandpile", "Sandpile"]);
    assert_eq!(listed(&load_as(pile(1 << 31), "Sandpile").unwrap().board), [(0, 0, 1 << 31)]);
    let error = load_as(pile((1 << 31) + 1), "Sandpile").unwrap_err().to_string();
    assert!(
        error.contains("is 2147483649, not a number of grains from 0 to 2147483648"),
        "{error}"
    );
}
