//! Files that ask for too much are refused before they get it.

use std::io::{Cursor, Read};

use super::*;
use crate::space::{MAX_SIDE, Size};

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
        (rle, "b", "too large"),
        (rle, "o", "too large"),
        (rle, "$", "too large"),
        (rle, "0", "more than 18 digits"),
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
fn a_side_may_reach_the_limit_but_not_pass_it() {
    assert_eq!(load("1048576o!").board.cells.population(), u64::from(MAX_SIDE));
    assert_eq!(load("o1048575$o$!").board.cells.size(), Size::new(1, MAX_SIDE));
    assert_refusals(&[
        ("1048577o!", "at least 1048577 × 1 cells, and a side can be at most 1048576"),
        ("o1048576$o!", "at least 1 × 1048577 cells"),
        ("99999999999999999999o!", "line 1, column 19: a run count has more than 18 digits"),
        ("4000000000 4000000000\nX", "4000000000 × 4000000000"),
        ("x = 1, y = 1, rule = B3/S23:T4000000000\no!", "4000000000 × 4000000000"),
        ("#Life 1.06\n0 0\n5 -1048576", "line 3, column 1: the pattern is too large"),
        ("#Life 1.06\n1000000000000000000 0\n-1000000000000000000 0", "too large"),
        ("#CXRLE Pos=1000000000000000000,0\nbo!", "from the origin"),
    ]);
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
fn a_macrocell_tree_is_measured_before_it_is_expanded() {
    assert_refusals(&[
        (tower(40, [1; 4]), "1099511627769 × 1099511627769"),
        (tower(126, [1; 4]), "each side must be from 1"),
        (tower(5000, [1; 4]), "a node is 2^127 cells a side"),
        (tower(100, [1, 0, 0, 0]), "from the origin"),
    ]);
    let speck = load(tower(125, [1, 0, 0, 0]) + "126 0 0 0 123").board;
    assert_eq!((drawing(&speck.cells), speck.header.endless), ("1".into(), [Some(0), Some(1)]));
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
    let board = load("x = 0, y = 0, rule = /2/3\nA1048574.B31$5.A$B3.A7$1048575.A!").board;
    assert_eq!(board.cells.size().region().bands().count(), 2);
    for format in [Format::Rle, Format::Mc, Format::Npy, Format::Agar] {
        assert!(load(save(&board, format, &Options::default())).board.cells == board.cells);
    }
}
