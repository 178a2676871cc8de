//! Snapshots open for ever, and damage never goes unnoticed.

use super::*;
use crate::space::{Edges, Header, Notes, Size, World};

const VERSION_1: &[u8] = include_bytes!("../../../tests/files/version-1.agar");

/// `file` with its checksums made right again, as a faulty writer would leave it.
fn resealed(mut file: Vec<u8>) -> Vec<u8> {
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

fn changed(at: usize, byte: u8) -> Vec<u8> {
    let mut file = VERSION_1.to_vec();
    file[at] = byte;
    file
}

#[test]
fn version_1_opens_with_all_it_holds() {
    let rule = "B2/S345/C4*3|B3/S23/C4".parse().unwrap();
    let header = Header {
        world: World { size: Size::new(66, 3), rule, edges: Edges::Wrap },
        generation: 5_000_000_057,
        endless: [Some(-40), None],
        notes: Notes {
            name: Some("Première".into()),
            author: Some("agar".into()),
            comments: vec!["Two bands,".into(), String::new(), "two planes.".into()],
        },
        view: Some(serde_json::json!({ "theme": "dark", "zoom": 2.5 })),
    };
    let mut cells = Cells::new(header.world.size, 2).unwrap();
    for (x, y, state) in [(0, 0, 1), (63, 0, 2), (64, 1, 3), (1, 2, 3), (65, 2, 1)] {
        cells.set(x, y, state);
    }
    assert_eq!(load(VERSION_1).board, Board { header, cells });
}

#[test]
fn damage_to_any_bit_is_found() {
    for (at, byte) in VERSION_1.iter().enumerate() {
        for bit in 0..8 {
            let message = refusal(changed(at, byte ^ 1 << bit));
            assert!(message.contains("damaged"), "byte {at}: {message}");
        }
    }
}

#[test]
fn a_cut_at_any_byte_is_found() {
    for length in 1..VERSION_1.len() {
        assert_refusals(&[(&VERSION_1[..length], "cut short")]);
    }
    assert_refusals(&[([VERSION_1, b"\0"].concat(), "goes on after its end")]);
}

#[test]
fn sound_checksums_do_not_excuse_impossible_content() {
    assert_eq!(resealed(VERSION_1.to_vec()), VERSION_1);
    const HEAD: usize = 24;
    assert_refusals(&[
        (resealed(changed(8, 2)), "has version 2 and comes from a newer agar"),
        (resealed(changed(HEAD, 65)), "cells past the board's edge"),
        (resealed(changed(HEAD + 3, 1)), "each side must be from 1"),
        (resealed(changed(HEAD + 4, 2)), "a band has a wrong number of rows"),
        (resealed(changed(HEAD + 4, 4)), "out of place"),
        (resealed(changed(HEAD + 23, 127)), "its position is not possible"),
        (resealed(changed(HEAD + 34, 3)), "its edges are unknown"),
        (resealed(changed(HEAD + 35, 9)), "its cells do not match its rule"),
        (resealed(changed(HEAD + 36, b'?')), "may need a newer agar"),
    ]);
    let error = load_as(VERSION_1, "/2/3").unwrap_err();
    assert_eq!(error.to_string(), "f: a cell has state 3, but the rule has only states 0 to 2");
}

#[test]
fn version_1_of_the_other_families_opens_as_the_array_that_it_was_made_from() {
    let entropy: [&[u8]; 2] = [
        include_bytes!("../../../tests/files/version-1-entropy.agar"),
        include_bytes!("../../../tests/vectors/entropy-divorce/output10.npy"),
    ];
    let sandpile: [&[u8]; 2] = [
        include_bytes!("../../../tests/files/version-1-sandpile.agar"),
        include_bytes!("../../../tests/vectors/sandpile-hex/output10.npy"),
    ];
    for ([snapshot, array], rule) in [(entropy, "Entropy/C4/D2"), (sandpile, "SandpileH")] {
        let (board, known) = (load(snapshot).board, load_as(array, rule).unwrap().board);
        assert_eq!(
            (board.header.generation, &board.header.world.rule),
            (10, &known.header.world.rule)
        );
        assert_eq!(board.cells, known.cells);

        let as_life = load_as(snapshot, "B3/S23").unwrap();
        assert_eq!(as_life.board.cells.population(), known.header.world.population(&known.cells));
        assert!(as_life.warnings[0].contains("another family"));
    }
}
