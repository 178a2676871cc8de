//! Grid text, plaintext, Life 1.05 and 1.06, and apgcodes.

use super::*;
use crate::rule::Rule;
use crate::space::Size;

#[test]
fn grid_text_is_rows_then_columns_on_a_board_of_that_size() {
    let Loaded { board, format, .. } = load("3 4\n.X..\n..X.\nXXX.\n");
    assert_eq!((format, drawing(&board)), ("txt", ".1../..1./111.".into()));
    let world = &board.header.world;
    assert_eq!(
        (world.topology, &world.rule),
        (EdgeChoice::Dead.around(Size::new(4, 3)), &Rule::life())
    );
    assert_eq!(start(&board), [None; 2]);
    assert_eq!(save_text(&board, Format::Txt), ".X..\n..X.\nXXX.\n");
    let options = Options { size_line: true, ..Options::default() };
    assert_eq!(save(&board, Format::Txt, &options), b"3 4\n.X..\n..X.\nXXX.\n");
}

#[test]
fn grid_text_has_many_spellings() {
    for file in [
        "3x3\n.x.\n..x\nxxx",
        "3 X 3\n.O.\n..o\n*#1",
        "3, 3\n0 1 0\n0 0 1\n1 1 1",
        "3\t3\n.\tX\t.\n.\t.\tX\nX\tX\tX",
        "3 3\n\n.X.\n\n..X\n\nXXX",
        "0,1,0\n0,0,1\n1,1,1",
        "010\n001\n111",
        ".#.\n..#\n###",
        "#####\n# Box 2024\n-----\n3 3\n.X.\n..X\nXXX",
        "Rule = Life\n3 3\n.o.\n..o\nooo",
        "# a comment\n.X.\n..X\nXXX",
    ] {
        assert_eq!((load(file).format, drawn(file)), ("txt", GLIDER.into()), "{file}");
    }
    assert_eq!(drawn("###\n#..\n.#."), "111/1../.1.");
    assert_eq!(drawn("# . #\n# # #"), "1.1/111");
    assert_eq!(drawn("...\n..."), ".../...");
}

#[test]
fn ones_and_zeroes_are_a_size_only_where_they_cannot_be_a_row() {
    assert_eq!(drawn("1 1\nX"), "1");
    assert_eq!(drawn("1 1\n0"), ".");
    assert_eq!(drawn("1 1\n0 1"), "11/.1");
    assert_eq!(drawn("1 0\n0 1"), "1./.1");
    assert_eq!(drawn(format!("1 10\n{}", "01".repeat(5))), ".1".repeat(5));
}

#[test]
fn a_title_is_the_name_and_is_reported_where_it_might_be_cells() {
    let sized = load("Glider\n1 2\nX.");
    assert_eq!(
        (sized.board.header.notes.name.as_deref(), sized.warnings.len()),
        (Some("Glider"), 0)
    );
    assert_eq!(
        load("Glider\nX.").warnings,
        ["the text above line 2 is taken as a title, not as cells"]
    );
    assert_eq!(load("Glider\nbo$2bo$3o!").warnings.len(), 1);
    assert_eq!(load("Glider\nx = 1, y = 1\no!").warnings.len(), 0);
    assert_eq!(load("local g\nif g then\nend\nshow([[\nx = 1, y = 1\no!]])").warnings.len(), 1);
}

#[test]
fn a_grid_of_the_wrong_shape_is_explained() {
    assert_eq!(refusal("3 2\n.X\nXX\n"), "f, line 4, column 1: expected 3 rows, found 2");
    assert_refusals(&[
        ("1 2\n.X\nXX\n", "expected 1 rows, found 2"),
        ("2 2\n.X\nX\n", "line 3, column 2: expected 2 cells in this row, found 1"),
        ("2 2\n.XX\nX.\n", "line 2, column 4: expected 2 cells in this row, found 3"),
        ("3 2\n.X.\nXXX\n", "found 3; the two numbers of the size look swapped"),
        (".X.\nXX\n", "line 2, column 3: expected 3 cells in this row, found 2"),
        ("2 2\n", "expected 2 rows, found 0"),
        ("0 5\n", "each side must be from 1"),
        ("2 2\n.X\nX?\n", "line 3, column 2: cannot tell which cells are alive"),
        (".X.e.\n.....\n", "line 1, column 4: cannot tell which cells are alive"),
        (".X\nX\x07\n", "line 2, column 2: expected a cell"),
    ]);
}

#[test]
fn plaintext_has_ragged_and_empty_rows_on_the_endless_plane() {
    let Loaded { board, format, .. } =
        load("!Name: Two\n!Author: A. N.\n!\n!  x\n...\n.O\n\n..*.\n!end");
    assert_eq!((format, drawing(&board)), ("cells", "1./../.1".into()));
    assert_eq!(start(&board), [Some(1), Some(1)]);
    assert_eq!(
        save_text(&board, Format::Cells),
        "!Name: Two\n!Author: A. N.\n!\n!  x\n! end\n!Position: 1,1\nO.\n..\n.O\n"
    );
    for bare in [".O\n..O\nOOO", ".*.\n..*\n***", "#C comment\n.O\n..O\nOOO"] {
        assert_eq!((load(bare).format, drawn(bare)), ("cells", GLIDER.into()));
    }
}

#[test]
fn blanks_for_dead_cells_are_not_taken_for_indentation() {
    assert_refusals(&[
        (" O\n  O\nOOO", "line 2, column 3: cannot tell whether the blanks"),
        ("!\nO O\nOOO", "line 2, column 1: cannot tell whether the blanks"),
    ]);
}

#[test]
fn life_105_places_blocks_under_its_rule() {
    let board = load("#Life 1.05\n#D two\n#R 125/36\n#P -3 2\n**\n\n#P 0 3\n*\n.*\n").board;
    assert_eq!(drawing(&board), "11.../...1./....1");
    assert_eq!(start(&board), [Some(-3), Some(2)]);
    assert_eq!(board.header.world.rule.to_string(), "B36/S125");
    assert_eq!(board.header.notes.comments, ["two"]);
    let rule = load("#Life 1.05\n#R B234\n#P\n*").board.header.world.rule;
    assert_eq!(rule.to_string(), "B234/S");
    let unmarked = load("#D two\n#R 125/36\n#P -3 2\n**\n#P 0 3\n*\n.*\n");
    assert_eq!((unmarked.format, unmarked.board), ("life105", board));
}

#[test]
fn life_106_lists_cells_anywhere() {
    let board = load("#Life 1.06\n-4999999999 7\n-5000000000\t8\n").board;
    assert_eq!(drawing(&board), ".1/1.");
    assert_eq!(start(&board), [Some(-5_000_000_000), Some(7)]);
    assert_refusals(&[
        ("#Life 1.06\n1 2\n3\n", "line 3, column 1: expected two coordinates"),
        ("#Life 1.06\n1 2.5\n", "line 2, column 3: expected a whole coordinate"),
        ("#Life 1.05\n#P 1\n*", "line 2, column 4: expected two coordinates"),
    ]);
}

#[test]
fn apgcodes_spell_strips_of_five_rows() {
    assert_eq!(drawn("xq4_153"), "111/..1/.1.");
    assert_eq!(drawn("xs4_33"), "11/11");
    assert_eq!(drawn("xp2_1w1x1y01y21"), "1..1...1....1......1");
    assert_eq!(drawn("xp2_gz01"), "1./.1");
    assert_eq!(load("xs4_33/b36s23").board.header.world.rule.to_string(), "B36/S23");
    assert_refusals(&[
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "does not spell out any cells"),
        ("xq1_3_03", "column 5: an apgcode of several layers needs a Generations rule"),
        ("xs4_33y", "column 8: expected a digit or a letter after y"),
    ]);
}

#[test]
fn a_failed_formula_is_named_wherever_it_stands() {
    for separator in [",", ";", "\t"] {
        for odd in ["#DIV/0!", "#N/A", "#REF!", "#VALUE!", "NaN"] {
            for at in 0..9 {
                let mut fields = ["0", "1", "0", "0", "0", "1", "1", "1", "1"];
                fields[at] = odd;
                let rows: Vec<String> = fields.chunks(3).map(|row| row.join(separator)).collect();
                assert_refusals(&[(rows.join("\n"), &format!("{odd:?}"))]);
            }
        }
    }
}
