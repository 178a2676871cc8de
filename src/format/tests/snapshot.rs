//! Snapshots of version 2 open for ever, leave room for more, and damage never goes unnoticed.

use super::*;
use crate::rule::entropy::Cell;
use crate::space::{FAR, Header, Notes, Size, Topology, World};

pub const VERSION_1: &[u8] = include_bytes!("../../../tests/files/version-1.agar");
const LIFE: &[u8] = include_bytes!("../../../tests/files/version-2.agar");
const PLANE: &[u8] = include_bytes!("../../../tests/files/version-2-plane.agar");
const SANDPILE: &[u8] = include_bytes!("../../../tests/files/version-2-sandpile.agar");
const ENTROPY: &[u8] = include_bytes!("../../../tests/files/version-2-entropy.agar");

/// `file` with its checksums made right again, as a faulty writer would leave it.
pub fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    let (mut sum, mut start, mut end) = (crc32fast::Hasher::new(), 0, 12);
    while end + 4 <= file.len() {
        sum.update(&file[start..end]);
        file[end..end + 4].copy_from_slice(&sum.clone().finalize().to_le_bytes());
        start = end + 4;
        let Some(length) = file.get(start + 4..).and_then(|rest| rest.first_chunk()) else { break };
        end = start + 8 + u32::from_le_bytes(*length) as usize;
    }
    file
}

pub fn changed(file: &[u8], at: usize, byte: u8) -> Vec<u8> {
    let mut file = file.to_vec();
    file[at] = byte;
    file
}

/// A tag and a body.
type Section = (&'static str, Vec<u8>);

/// A sound file of version 2 with these sections before its end.
fn built(sections: &[Section]) -> Vec<u8> {
    let mut file = LIFE[..16].to_vec();
    for (tag, body) in sections.iter().chain(&[("DONE", Vec::new())]) {
        file.extend([tag.as_bytes(), &(body.len() as u32).to_le_bytes(), body, &[0; 4]].concat());
    }
    resealed(file)
}

/// The header of Life on the plane, with each first text replaced by the second.
fn head(changes: &[(&str, &str)]) -> Section {
    let text =
        "rule B3/S23\ncells 2 states\nedges plane\nwidth endless\nheight endless\ngeneration 0\n";
    ("HEAD", changes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to)).into())
}

fn cells(pieces: &[u8]) -> Section {
    ("CELL", lz4_flex::compress_prepend_size(pieces))
}

fn header(rule: &str, topology: Topology, generation: u64) -> Header {
    Header {
        generation: generation.into(),
        ..Header::new(World::new(rule.parse().unwrap(), topology))
    }
}

#[track_caller]
fn assert_holds(file: &[u8], header: Header, cells: &[(i64, i64, u64)]) {
    let loaded = load(file);
    assert_eq!((&loaded.board.header, &listed(&loaded.board)[..]), (&header, cells));
    assert_eq!(loaded.warnings, [""; 0]);
}

#[test]
fn a_bounded_board_opens_with_all_it_holds() {
    let notes = Notes {
        name: Some("Deuxième".into()),
        author: Some("agar".into()),
        comments: vec!["Two tiles,".into(), String::new(), "one seam.".into()],
    };
    let view = Some(serde_json::json!({ "theme": "dark", "zoom": 2.5 }));
    let header = Header {
        notes,
        view,
        ..header("B3/S23", EdgeChoice::Wrap.around(Size::new(66, 300)), 5_000_000_057)
    };
    assert_holds(LIFE, header, &[(0, 0, 1), (65, 0, 1), (64, 255, 1), (1, 256, 1), (65, 299, 1)]);
}

#[test]
fn a_sparse_plane_opens_with_each_cell_in_its_place() {
    let cells = [
        (FAR, -FAR, 3),
        (-1, -1, 1),
        (0, -1, 2),
        (8191, 0, 1),
        (3, 200, 3),
        (-5_000_000_000, 7_000_000_000, 2),
        (-FAR, FAR, 1),
    ];
    assert_holds(PLANE, header("B2/S345/C4*3|B3/S23/C4", Topology::Plane, u64::MAX), &cells);
}

#[test]
fn a_sandpile_opens_with_its_grains() {
    let dish = EdgeChoice::Dish.around(Size::new(9, 9));
    assert_holds(
        SANDPILE,
        header("SandpileH", dish, 10),
        &[(3, 3, 5), (4, 4, 1 << 31), (5, 4, 300)],
    );
}

#[test]
fn an_entropy_board_opens_with_its_groups() {
    let cell = |alive: bool, entropy: u8, group: u32| Cell { alive, entropy, group }.into();
    let cells = [
        (1, 0, cell(true, 255, 1)),
        (2, 0, cell(false, 7, 0)),
        (0, 1, cell(false, 0, 2)),
        (3, 1, cell(true, 0, 0)),
        (69, 4, cell(true, 9, 1)),
    ];
    assert_holds(
        ENTROPY,
        header("Entropy/C4/D2", EdgeChoice::Dead.around(Size::new(70, 5)), 10),
        &cells,
    );
}

#[test]
fn the_layout_is_the_documented_one() {
    let glider = load("#CXRLE Pos=-70,2\nbo$2bo$3o!").board;
    assert_eq!(
        snapshot(&glider),
        built(&[head(&[]), cells(&[139, 1, 4, 3, 3, 1, 0b010, 0b100, 0b111])])
    );
}

#[test]
fn damage_to_any_bit_is_found() {
    for file in [VERSION_1, LIFE, PLANE] {
        for (at, byte) in file.iter().enumerate() {
            for bit in 0..8 {
                let message = refusal(changed(file, at, byte ^ 1 << bit));
                assert!(message.contains("damaged"), "byte {at}: {message}");
            }
        }
    }
}

#[test]
fn a_cut_at_any_byte_is_found() {
    for file in [VERSION_1, LIFE] {
        for length in 1..file.len() {
            assert_refusals(&[(&file[..length], "cut short")]);
        }
        assert_refusals(&[([file, b"\0"].concat(), "goes on after its end")]);
    }
}

#[test]
fn a_faulty_writer_gets_a_sound_board_or_a_message() {
    for file in [LIFE, PLANE, SANDPILE, ENTROPY] {
        for (at, byte) in file.iter().enumerate() {
            for other in [0, 0xff, byte ^ 1, byte ^ 0x80] {
                match read(&resealed(changed(file, at, other))[..], "f", None) {
                    Ok(Loaded { board, .. }) => assert_eq!(load(snapshot(&board)).board, board),
                    Err(error) => assert_eq!(error.exit_status(), 2, "{error}"),
                }
            }
        }
    }
}

#[test]
fn sound_checksums_do_not_excuse_impossible_content() {
    let with = |pieces: &[u8]| built(&[head(&[]), cells(pieces)]);
    let bounded = [("plane", "dead"), ("endless", "4")];
    let three_states = [("S23", "S23/C3"), ("2 states", "3 states")];
    let grains = [("B3/S23", "Sandpile"), ("2 states", "grains")];
    assert_refusals(&[
        (built(&[cells(&[])]), "does not start with its header"),
        (built(&[head(&[]), head(&[])]), "out of place"),
        (built(&[head(&[("generation 0\n", "")])]), "no line for generation"),
        (built(&[head(&[("height", "width")])]), "two lines for width"),
        (built(&[head(&[("generation 0", "generation -1")])]), "not a number"),
        (built(&[head(&[("plane", "wrap")])]), "do not go together"),
        (built(&[head(&[("plane", "dish"), ("width endless", "width 4")])]), "do not go together"),
        (built(&[head(&[("plane", "dead"), ("endless", "0")])]), "do not go together"),
        (built(&[head(&[]), ("CELL", vec![0xff; 5])]), "do not unpack"),
        (built(&[head(&bounded), cells(&[8, 0, 1, 1, 1, 1])]), "past the board's edge"),
        (built(&[head(&three_states), cells(&[0, 0, 1, 1, 2, 1, 1])]), "a cell has state 3"),
        (
            built(&[head(&grains), cells(&[&[0, 0, 1, 1, 32], &[1; 32][..]].concat())]),
            "4294967295 grains",
        ),
        (with(&[0, 0, 1, 1, 1, 2]), "past the board's edge"),
        (with(&[0, 0, 0, 1, 1]), "a size that is not possible"),
        (with(&[0, 0, 1, 1, 2, 1, 1]), "a size that is not possible"),
        (with(&[0, 0, 1, 2, 1, 1]), "too short"),
        (with(&[0, 0x80]), "too short"),
        (with(&[1, 0, 2, 1, 1, 3]), "a piece is out of place"),
        (with(&[0, 0, 2, 1, 1, 3, 2, 0, 1, 1, 1, 1]), "a piece is out of place"),
        (with(&[0, 0, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1]), "a piece is out of place"),
    ]);
}

#[test]
fn what_a_later_agar_may_add_is_skipped_or_refused_as_newer() {
    let extra = ("icon", vec![7; 2 << 20]);
    let file = built(&[extra.clone(), head(&[]), extra.clone(), cells(&[2, 3, 1, 1, 1, 1]), extra]);
    assert_eq!(listed(&load(file).board), [(1, -2, 1)]);

    let past_64_bits = [&[0x80; 12][..], &[1, 0, 1, 1, 1, 1]].concat();
    for file in [
        built(&[head(&[]), ("MASK", vec![0; 2 << 20])]),
        built(&[("FILE", b"@RULE WireWorld".into()), head(&[])]),
        built(&[head(&[("B3/S23", "WireWorld")])]),
        built(&[head(&[("2 states", "floats")])]),
        built(&[head(&[("plane", "klein"), ("endless", "4")])]),
        built(&[head(&[("plane", "wrap\nshift 3 0"), ("endless", "4")])]),
        built(&[head(&[("plane", "dead"), ("endless", "1048577")])]),
        built(&[head(&[("generation 0", &format!("generation {}", "9".repeat(10_001)))])]),
        built(&[head(&[]), cells(&past_64_bits)]),
        resealed(changed(LIFE, 8, 3)),
    ] {
        let message = refusal(file);
        assert!(message.contains("a newer agar") && !message.contains("damaged"), "{message}");
    }
}

#[test]
fn another_rule_takes_what_it_can_of_the_cells() {
    let as_life = load_as(ENTROPY, "B3/S23").unwrap();
    assert_eq!(listed(&as_life.board), [(1, 0, 1), (3, 1, 1), (69, 4, 1)]);
    assert!(as_life.warnings[0].contains("another family"));
    let as_grains = load_as(PLANE, "Sandpile").unwrap();
    assert_eq!(
        (listed(&as_grains.board), as_grains.warnings),
        (listed(&load(PLANE).board), vec![])
    );
    assert!(load_as(PLANE, "/2/3").unwrap_err().to_string().contains("a cell has state 3"));
}
