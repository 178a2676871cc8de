//! Files that other programs open, and that are not quite as their formats say.

use std::path::Path;

use super::*;
use crate::format::{Reading, read_with};
use crate::rule::{Rule, RuleTable};

fn open(name: &str) -> crate::error::Result<Loaded> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/ordinary").join(name);
    let file = std::fs::File::open(&path).unwrap();
    read_with(file, name, Reading { path: Some(&path), ..Reading::default() })
}

#[test]
fn the_samples_give_their_cells_and_their_rules() {
    for (name, cells, rule) in [
        ("life103.lif", GLIDER, "B3/S23"),
        ("wrapped-remark.mcl", GLIDER, "B3/S23"),
        ("weighted.mcl", GLIDER, "B3/S23"),
        ("margolus.rle", GLIDER, "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
        ("odd-wolfram.rle", GLIDER, "W45"),
        ("tri-edges.rle", GLIDER, "B2/S12LE"),
        ("nested-list.json", GLIDER, "B3/S23"),
        ("other-keys.rle", GLIDER, "B3/S238"),
        ("bare-history.rle", GLIDER, "LifeHistory"),
        ("trailing-g.rle", GLIDER, "B2/S23/C4"),
        ("alias.rle", GLIDER, "R10,C2,M1,S124..211,B124..164,NM"),
        ("apgcode-states.txt", "21/21", "B2/S/C3"),
    ] {
        let Loaded { mut board, warnings, .. } = open(name).unwrap();
        board.header.world.topology = crate::space::Topology::Plane;
        assert_eq!((drawing(&board), warnings), (cells.into(), vec![]), "{name}");
        assert_eq!(board.header.world.rule, rule.parse().unwrap(), "{name}");
    }
    let corners: Vec<_> =
        listed(&open("p-unspaced.lif").unwrap().board).into_iter().step_by(4).collect();
    assert_eq!(corners, [(-4, -4, 1), (4, 4, 1)]);
}

#[test]
fn each_sample_finds_its_table() {
    for (name, table, population) in [
        ("shadow/coral.rle", "Coral", 1),
        ("table-typos.rle", "Typo", 1),
        ("comma-name.rle", "Dots,v2", 1),
        ("old.rle", "Old", 1),
        ("Old.table", "Old", 0),
    ] {
        let Board { header, pattern } = open(name).unwrap().board;
        let rule = &header.world.rule;
        assert_eq!((rule.to_string(), pattern.population().unwrap()), (table.into(), population));
        // A cell is born beside a lone one.
        assert_eq!(
            crate::engine::next_state(RuleTable::of(rule).unwrap(), [0, 0, 0, 1, 0, 0, 0, 0, 0]),
            1
        );
    }
}

#[test]
fn a_table_with_a_vast_diagram_runs() {
    use crate::engine::Backend;
    let board = open("busy.rle").unwrap().board;
    for backend in [Backend::cpu(Default::default()), Backend::reference()] {
        let mut universe = crate::universe::Universe::for_run(&backend, &board, 1).unwrap();
        universe.step(1, &Default::default()).unwrap();
        assert_eq!(universe.population().unwrap(), 8);
    }
}

#[test]
fn a_carried_table_passes_no_escape_code_on() {
    let table = "@RULE Odd\nsee \x1b[2J\n@TABLE\nn_states:3 # \x1b[2J\nneighborhood:Moore\nsymmetries:none\n";
    let text = format!("x = 1, y = 1, rule = Odd\nA!\n{table}");
    let Board { header, pattern } = read(text.as_bytes(), "", None).unwrap().board;
    let mut written = Vec::new();
    write(&mut written, "", Format::Rle, &header, &pattern, &Options::default()).unwrap();
    let written = String::from_utf8(written).unwrap();
    assert!(written.contains("[2J") && !written.contains('\x1b'), "{written:?}");
}

#[test]
fn a_family_that_is_lacking_is_named() {
    let message = open("hrot-integer.rle").unwrap_err().to_string();
    assert!(message.contains("integer rules") && message.contains("not supported"), "{message}");
}

#[test]
fn a_table_that_has_a_known_name_is_read_back_however_many_cells_precede_it() {
    let table = "@RULE Coral\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
    for rows in [1, 400_000] {
        let board =
            load(format!("x = 0, y = 0, rule = Coral\n{}!\n{table}", "AB$\n".repeat(rows))).board;
        assert_eq!(board.header.world.rule.states(), 3);
        assert_eq!(load(save_text(&board, Format::Rle)).board, board);
    }
    let long = |cells: &str| format!("x = 0, y = 0, rule = Coral\n{}!", cells.repeat(400_000));
    assert_eq!(load(long("bo$\n")).board.header.world.rule, Rule::spelt("B3/S45678").unwrap());
    assert_refusals(&[(long("AB$\n"), "a cell has state 2")]);
}

#[test]
fn a_size_above_coordinates_is_never_a_cell() {
    let blinker = [(4, 3, 1), (4, 4, 1), (4, 5, 1)];
    let sample = open("size-count-coords.txt").unwrap().board;
    assert_eq!(
        (listed(&sample), frame(&sample).width(), frame(&sample).height()),
        (blinker.into(), 12, 9)
    );
    for file in
        ["12 9\n3\n4 3\n4 4\n4 5", "12,9,3\r\n4,3,\r\n4,4,\r\n4,5,", "9 12 3\n3 4\n4 4\n5 4"]
    {
        let heading = if file.starts_with('9') { "row col\n" } else { "" };
        let board = load(format!("{heading}{file}")).board;
        assert_eq!((listed(&board), frame(&board)), (listed(&sample), frame(&sample)), "{file}");
    }
    assert_eq!(listed(&load("3\n4 3\n4 4\n4 5").board), blinker);
    assert_eq!(listed(&load("x y\n12 9\n4 3").board), [(4, 3, 1), (12, 9, 1)]);
    assert_eq!(listed(&load("4 5\n4 4\n4 3").board), blinker);

    let message = open("size-then-coords.txt").unwrap_err().to_string();
    assert!(message.contains("line 1, column 1: the first pair, \"12 9\", may be"), "{message}");
    assert_refusals(&[
        ("6 20\n14 3\n14 4", "may be the board's size"),
        ("3 3\n2 1\n3 2\n1 3\n2 3\n3 3", "may be the board's size"),
        ("12 9 4\n4 3\n4 4\n4 5", "expected 4 pairs"),
        ("4 9 3\n4 3\n4 4\n4 5", "does not fit its bounds"),
    ]);
}

#[test]
fn a_list_of_lists_is_read_as_any_language_prints_it() {
    for file in [
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "[\n  [\n    0,\n    1,\n    0\n  ],\n  [0, 0, 1],\n  [1, 1, 1,],\n]\n",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
        "glider = np.array([[0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1]], dtype=np.uint8)",
        "{{0,1,0},{0,0,1},{1,1,1}};",
        "[[false,true,false],[false,false,true],[true,true,true]]",
        "[['.', 'X', '.'], ['.', '.', 'X'], ['X', 'X', 'X']]",
        "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
        "[[1,0],\n[2,1],\n[0,2],\n[1,2],\n[2,2]]",
        "[[ ZOOM 4 ]]\nx = 3, y = 3\nbo$2bo$3o!",
    ] {
        assert_eq!(drawn(file), GLIDER, "{file}");
    }
    assert!(load("[[1,1,1]]\n[[1,0,1]]").warnings[0].contains("1 more pattern"));
    assert_refusals(&[
        ("[[0,1,0],[0,1]]", "in row 2 of the list"),
        ("[[0,1,0],[0,1", "the end of the list"),
        ("[[null,1,0],[0,0,1]]", "\"null\""),
        ("[[[0,1,0]]]", "two levels"),
    ]);
}

#[test]
fn a_tag_needs_no_blank_after_it() {
    let board = load("#Life 1.05\n#R23/36\n#Pattern of old\n#P2 -1\n**").board;
    assert_eq!(
        (board.header.world.rule.to_string(), listed(&board)[0]),
        ("B36/S23".into(), (2, -1, 1))
    );
    assert_eq!(listed(&load("#P-4 7\nx = 1, y = 1\no!").board), [(-4, 7, 1)]);
}

#[test]
fn a_wrapped_remark_is_never_cells() {
    let board = load("#MCell 4.00\n#D found in\n1970\n#L .A$..A\n#D by\nA\n#L $3A\n").board;
    assert_eq!(drawing(&board), GLIDER);
    assert_eq!(board.header.notes.comments, ["found in", "1970", "by", "A"]);
    assert_eq!(drawn("#MCell 4.00\n#D no tag follows\n.A$..A$3A"), GLIDER);
}

#[test]
fn other_keys_in_a_header_never_hide_a_rule() {
    for (keys, warnings) in [
        ("view = 3,4, rule = B36/S23", 0),
        ("rule = B36/S23, back_colour = #00ff00, at = [1, 2]", 0),
        ("name = Big Seeds, rule = B36/S23", 1),
    ] {
        let loaded = load(format!("x = 3, y = 3, {keys}\nbo$2bo$3o!"));
        assert_eq!(loaded.board.header.world.rule.to_string(), "B36/S23");
        assert_eq!((drawing(&loaded.board), loaded.warnings.len()), (GLIDER.into(), warnings));
    }
    assert_refusals(&[
        ("x = 1, y = 1, rules = Mine\no!", "rule ="),
        ("x = 1, y = 1, ule = B36/S23\no!", "rule ="),
    ]);
}

#[test]
fn the_layers_of_an_apgcode_give_its_states() {
    assert_eq!(drawn("xq1_3_033_01/g4b2s345"), "123/133");
    assert_eq!(drawing(&load_as("xq1_03_3", "Brian's Brain").unwrap().board), "21/21");
    assert_refusals(&[
        ("xq1_03_3", "needs a Generations rule"),
        ("xq1_3_3/g3b2s", "none of the 3 states"),
        ("xq1_03_3_3/g3b2s", "none of the 3 states"),
    ]);
}
