//! Files that ask for too much are refused before they get it.

use std::io::{Cursor, Read};

use super::*;
use crate::big::Big;
use crate::space::{FAR, MAX_SIDE, Size};

/// The message for a file that starts with `start` and then repeats `unit` for ever.
fn refusal_of_endless(start: &str, unit: &str) -> String {
    struct Endless(Cursor<String>);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.set_position(self.0.position() % self.0.get_ref().len() as u64);
            self.0.read(buffer)
        }
    }
    let input = start.as_bytes().chain(Endless(Cursor::new(unit.repeat(4096))));
    read(input, "f", None).unwrap_err().to_string()
}

#[test]
fn endless_streams_are_refused() {
    let rle = "x = 1, y = 1\n";
    for (start, unit, words) in [
        ("", " ", "nothing but blanks"),
        ("", "         \r\n", "nothing but blanks"),
        (rle, " ", "nothing but blanks"),
        ("x = 1, y = 1\no", "\n", "nothing but blanks"),
        ("1 1\nX", "\u{a0}", "nothing but blanks"),
        ("!\nO", "\r", "nothing but blanks"),
        ("[M2]\n", "\t\n", "nothing but blanks"),
        (rle, "b", "runs follow each other with no live cell"),
        (rle, "999b", "runs follow each other with no live cell"),
        (rle, "$", "rows follow each other with no live cell"),
        (rle, "9b$", "rows follow each other with no live cell"),
        ("x = 1, y = 1, rule = B3/S23:T9,9\n", "o", "too large"),
        ("x = 1, y = 1, rule = B3/S23:T0,9\n", "o$", "too large"),
        ("#Life 1.05\n", ".", "cells follow each other with no live cell"),
        ("#Life 1.05\n", "#P 0 0\n", "blocks follow each other with no live cell"),
        ("[M2]\n", "$\n", "nodes follow each other with no live cell"),
        (rle, "0", "more than 19 digits"),
        ("", ".", "too large"),
        ("", ".\n", "too large"),
        ("!\n", ".\n", "too large"),
        ("#Life 1.05\n", ".\n", "too large"),
        ("#C ", "a", "longer than the limit of 1 MiB"),
        ("", "#C a comment of some thirty bytes\n", "the comments are past the limit"),
        ("", "!\n", "the comments are past the limit"),
        ("x = 1, y = 1\no", "#C\n", "the comments are past the limit"),
    ] {
        let message = refusal_of_endless(start, unit);
        assert!(message.contains(words), "{start:?} and {unit:?}: {message}");
    }
}

#[test]
fn a_bounded_side_may_reach_the_limit_but_not_pass_it() {
    let bounded = |runs: &str| format!("x = 0, y = 0, rule = B3/S23:P1048576,1048576\n{runs}");
    assert_eq!(load(bounded("1048576o!")).board.pattern.population().unwrap(), u64::from(MAX_SIDE));
    assert_eq!(listed(&load(bounded("o1048575$o$!")).board), [(0, 0, 1), (0, 1_048_575, 1)]);
    assert_refusals(&[
        (&*bounded("1048577o!"), "at least 1048577 × 1 cells, and a side can be at most 1048576"),
        (&bounded("o1048576$o!"), "at least 1 × 1048577 cells"),
        ("4000000000 4000000000\nX", "4000000000 × 4000000000"),
        ("x = 1, y = 1, rule = B3/S23:T4000000000\no!", "4000000000 × 4000000000"),
    ]);
}

#[test]
fn an_endless_side_may_span_the_plane_but_not_leave_it() {
    assert_eq!(frame(&load("1048577o!").board).width(), 1_048_577);
    let corners = [(-FAR, -FAR, 1), (FAR, FAR, 1)];
    let board = load(format!("#Life 1.06\n{FAR} {FAR}\n-{FAR} -{FAR}")).board;
    assert_eq!(listed(&board), corners);
    let rle = "#CXRLE Pos=-1000000000000000000,-1000000000000000000\n\
           x = 2000000000000000001, y = 2000000000000000001, rule = B3/S23\n\
           o2000000000000000000$2000000000000000000bo!\n";
    assert_eq!(save_text(&board, Format::Rle), rle);
    for format in [Format::Rle, Format::Mc, Format::Agar] {
        assert_eq!(load(save(&board, format, &Options::default())).board, board);
    }
    assert_eq!(
        listed(&load(format!("#Life 1.05\n#P -{FAR} -{FAR}\n*\n#P {FAR} {FAR}\n*")).board),
        corners
    );
    let tube = load("x = 10000000001, y = 1, rule = B3/S23:T0,1\no9999999999bo!").board;
    assert_eq!(listed(&tube), [(-5_000_000_000, 0, 1), (5_000_000_000, 0, 1)]);
    assert_refusals(&[
        ("99999999999999999999o!", "line 1, column 20: a run count has more than 19 digits"),
        ("9999999999999999999b9999999999999999999bo!", "from the origin"),
        ("o9999999999999999999$o!", "from the origin"),
        ("#CXRLE Pos=1000000000000000000,0\nbo!", "from the origin"),
        ("#CXRLE Pos=1000000000000000000,0\n2o!", "from the origin"),
        ("#Life 1.05\n#P 0 1000000000000000000\n*\n*", "from the origin"),
    ]);
}

#[test]
fn cells_that_no_memory_holds_are_refused_before_they_are_drawn() {
    let error = read(&b"100000000000000000o!"[..], "f", None).unwrap_err();
    let words = "a run of 100000000000000000 cells needs";
    assert!(error.exit_status() == 3 && error.to_string().contains(words), "{error}");
}

#[test]
fn dense_formats_refuse_cells_that_lie_far_apart() {
    let apart = |x: i64, y: i64| load(format!("#Life 1.06\n1 1\n{x} {y}")).board;
    let fits = |format: Format, board: &Board| format.fits(&board.header, &board.pattern).is_ok();
    for format in Format::ALL {
        let is_dense = matches!(format, Format::Txt | Format::Cells | Format::Npy);
        assert!(fits(format, &apart(1 << 20, 1)) && fits(format, &apart(1 << 16, 1 << 16)));
        for board in [apart((1 << 20) + 1, 1), apart(1 << 16, (1 << 16) + 1)] {
            assert_eq!(fits(format, &board), !is_dense);
            if is_dense {
                let mut file = Vec::new();
                let error = write(
                    &mut file,
                    "f",
                    format,
                    &board.header,
                    &board.pattern,
                    &Options::default(),
                )
                .unwrap_err();
                assert!(
                    error.to_string().ends_with("use rle, mc or agar") && file.is_empty(),
                    "{error}"
                );
            }
        }
    }
    assert!(fits(Format::Txt, &load("x = 1, y = 1, rule = B3/S23:T70000\no!").board));
    // In 2²⁰ × 4097 cells, one in 1,024 is 4,195,328.
    let rows = |last: u32| load(format!("{}4093${last}o!", ["1048576o"; 4].join("$"))).board;
    assert!(fits(Format::Npy, &rows(1024)) && !fits(Format::Npy, &rows(1023)));
}

/// A tree up to `level`, whose nodes have the one before them in the quadrants marked 1.
fn tower(level: u32, quadrants: [u32; 4]) -> String {
    let node = |level: u32| {
        let [a, b, c, d] = quadrants.map(|used| used * (level - 3));
        format!("{level} {a} {b} {c} {d}\n")
    };
    format!("[M2]\n*$\n{}", (4..=level).map(node).collect::<String>())
}

#[test]
fn a_vast_tree_goes_whole_through_the_formats_that_hold_trees_and_no_others() {
    for (file, population) in [
        (tower(40, [1; 4]), Big::power_of_two(74)),
        (tower(100, [1, 0, 0, 0]), 1.into()),
        (tower(3000, [1, 0, 1, 1]) + "#G 1,180,591,620,717,411,303,424", "3^2997".parse().unwrap()),
    ] {
        let board = load(file).board;
        assert_eq!(board.pattern.exact_population().unwrap(), population);
        for format in Format::ALL {
            if let Format::Mc | Format::Agar = format {
                assert!(load(save(&board, format, &Options::default())).board == board);
                continue;
            }
            let refusal = format.fits(&board.header, &board.pattern).unwrap_err();
            assert!(refusal.to_string().ends_with("use mc or agar"), "{refusal}");
        }
    }
}

#[test]
fn a_macrocell_tree_must_fit_its_bounds_and_the_limit() {
    assert_refusals(&[
        (tower(40, [1; 4]) + "#R B3/S23:T9,9", "does not fit its bounds"),
        (tower(65_537, [1; 4]), "a node is 2^65537 cells a side"),
    ]);
    let speck = load(tower(125, [1, 0, 0, 0]) + "126 0 0 0 123").board;
    assert_eq!((drawing(&speck), start(&speck)), ("1".into(), [Some(0), Some(1)]));
}

#[test]
fn comments_may_fill_their_limit() {
    let line = format!("#C {}\n", "a".repeat((1 << 20) - 3));
    let board = load(line.repeat(15) + "x = 1, y = 1\no!").board;
    assert_eq!(board.header.notes.comments.len(), 15);
    assert_eq!(load(save(&board, Format::Agar, &Options::default())).board, board);
    assert_refusals(&[(line.repeat(17) + "o!", "line 17, column 1: the comments are past")]);
}

#[test]
fn boards_of_several_bands_come_back_whole() {
    let board = load("x = 0, y = 0, rule = /2/3\nA1048574.B5$5.A$B3.A$1048575.A!").board;
    assert_eq!(frame(&board).size().unwrap(), Size::new(MAX_SIDE, 8));
    for format in [Format::Rle, Format::Mc, Format::Npy, Format::Agar] {
        assert_eq!(listed(&load(save(&board, format, &Options::default())).board), listed(&board));
    }
}

/// These are past the sizes at which the writers cut a band lower, and the readers hand over cells
/// before the file's end.
#[test]
fn wide_and_long_boards_come_back_whole() {
    let wide = format!(
        "#CXRLE Pos=-77,-3\nx = 0, y = 0, rule = /2/256\n{}!",
        "5000A3.7000yO$".repeat(280)
    );
    let long = format!("x = 0, y = 0, rule = B3/S23\n{}!", "o4000b2o7$".repeat(6000));
    for (file, population) in [(wide, 280 * 12_000), (long, 6000 * 3)] {
        let board = load(file).board;
        assert_eq!(board.pattern.population().unwrap(), population);
        for format in [Format::Rle, Format::Mc, Format::Agar] {
            let loaded = load(save(&board, format, &Options::default())).board;
            assert_eq!((loaded.pattern.population().unwrap(), &loaded), (population, &board));
        }
    }
}
