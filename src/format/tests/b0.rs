//! Which reading of `B0` each format gives a bounded board.

use super::{load, load_as, save, snapshot};
use crate::format::{Format, Options};
use crate::space::B0Reading::{self, Background, Literal};

/// A glider on a torus of 20 × 20 under `B03/S23`, at generation 1. The first is from a release
/// that had only the literal reading.
const LITERAL: &[u8] = include_bytes!("../../../tests/files/version-2-b0-literal.agar");
const BACKGROUND: &[u8] = include_bytes!("../../../tests/files/version-2-b0-background.agar");

fn reading(file: impl AsRef<[u8]>) -> Option<B0Reading> {
    load(file).board.header.world.b0_in_effect()
}

#[test]
fn only_gollys_formats_keep_b0_against_the_background_within_bounds() {
    for (file, expected) in [
        ("x=1,y=1,rule=B03/S23:T8,8\no!", Background),
        ("#B0 literal\nx=1,y=1,rule=B03/S23:T8,8\no!", Literal),
        ("#B0 literal\nx=1,y=1,rule=B03/S23\no!", Background),
        ("#C B0 literal\nx=1,y=1,rule=B03/S23:P8,8\no!", Background),
        ("x=1,y=1,rule=B03/S23/C3:T8,8\nA!", Literal),
        ("[M2]\n#R B03/S238:T32,32\n*$\n4 1 0 0 0\n", Background),
        ("#MCell 4\n#RULE 23/03\n#BOARD 8x8\n#L A", Literal),
        ("#MCell 4\n#RULE 23/03\n#L A", Background),
        ("!Rule: B03/S23\n2 2\nX.\n..", Literal),
    ] {
        assert_eq!(reading(file), Some(expected), "{file}");
    }
    let under_b0 = |file: &str| load_as(file, "B03/S23").unwrap().board.header.world.b0_in_effect();
    assert_eq!(under_b0("x=1,y=1,rule=B3/S23:T8,8\no!"), Some(Background));
    assert_eq!(under_b0("X.\n.."), Some(Literal));
    assert_eq!(reading("x=1,y=1,rule=B3/S23:T8,8\no!"), None);
}

#[test]
fn a_snapshot_keeps_its_reading_for_ever() {
    for (file, expected, population) in [(LITERAL, Literal, 383), (BACKGROUND, Background, 17)] {
        let board = load(file).board;
        assert_eq!(board.header.world.b0_in_effect(), Some(expected));
        assert_eq!(board.pattern.cells().unwrap().len(), population);
        assert_eq!(snapshot(&board), file);
    }
}

#[test]
fn a_literal_board_in_gollys_formats_is_warned_about_and_comes_back() {
    for format in [Format::Rle, Format::Mc] {
        let board = load(LITERAL).board;
        let warnings = format.check(&board.header).unwrap();
        assert!(warnings[0].contains("Golly keeps it against the background"), "{warnings:?}");
        assert_eq!(load(save(&board, format, &Options::default())).board, board);
    }
    assert_eq!(Format::Rle.check(&load(BACKGROUND).board.header).unwrap(), [""; 0]);
}

#[test]
fn what_golly_would_not_run_alike_is_warned_about() {
    for (rule, words, is_said_on_reading) in [
        ("R5,C2,S1-4,B2-4:T6,6", "Golly makes it 10 × 10", true),
        ("R2,C2,S1-4,B2-4:T0,20", "Golly makes it 4 × 20", true),
        ("R2,C2,S1-4,B2-4:K20*,20", "Golly refuses", true),
        ("R2,C2,S1-4,B2-4:T20+1,20", "Golly refuses", true),
        ("R2,C2,S1-4,B2-4:P40000,40000", "10⁹ cells", true),
        ("B03/S23History:T8,8", "marks under a B0 that flashes", false),
        ("B03/S23/C3:T8,8", "more than two states", false),
    ] {
        let loaded = load(format!("x=1,y=1,rule={rule}\no!"));
        let written = Format::Rle.check(&loaded.board.header).unwrap();
        assert!(written.concat().contains(words), "{rule}: {written:?}");
        assert_eq!(loaded.warnings, if is_said_on_reading { written } else { Vec::new() });
    }
    let loaded = load("x=1,y=1,rule=R5,C2,S1-4,B2-4:T10,10\no!");
    let header = &loaded.board.header;
    assert_eq!((loaded.warnings, Format::Rle.check(header).unwrap()), (vec![], vec![]));
    assert!(Format::Mc.check(header).unwrap()[0].contains("from rle, but not from mc"));
}
