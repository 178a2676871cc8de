//! Snapshots of version 1 open for ever.

use super::snapshot::{VERSION_1, changed, resealed};
use super::*;
use crate::space::{Edges, Header, Notes, Topology, World};

#[test]
fn version_1_opens_with_all_it_holds() {
    let rule = "B2/S345/C4*3|B3/S23/C4".parse().unwrap();
    let header = Header {
        world: World::new(rule, Topology::from_sides(None, Some(3), Edges::Wrap)),
        generation: 5_000_000_057.into(),
        notes: Notes {
            name: Some("Première".into()),
            author: Some("agar".into()),
            comments: vec!["Two bands,".into(), String::new(), "two planes.".into()],
        },
        view: Some(serde_json::json!({ "theme": "dark", "zoom": 2.5 })),
    };
    let board = load(VERSION_1).board;
    assert_eq!(board.header, header);
    assert_eq!(listed(&board), [(-40, 0, 1), (23, 0, 2), (24, 1, 3), (-39, 2, 3), (25, 2, 1)]);
}

#[test]
fn sound_checksums_do_not_excuse_impossible_content() {
    assert_eq!(resealed(VERSION_1.to_vec()), VERSION_1);
    const HEAD: usize = 24;
    assert_refusals(&[
        (resealed(changed(VERSION_1, 8, 3)), "has version 3 and comes from a newer agar"),
        (resealed(changed(VERSION_1, HEAD, 65)), "cells past the board's edge"),
        (resealed(changed(VERSION_1, HEAD + 3, 1)), "each side must be from 1"),
        (resealed(changed(VERSION_1, HEAD + 4, 2)), "a band has a wrong number of rows"),
        (resealed(changed(VERSION_1, HEAD + 4, 4)), "out of place"),
        (resealed(changed(VERSION_1, HEAD + 23, 127)), "its position is not possible"),
        (resealed(changed(VERSION_1, HEAD + 34, 3)), "its edges are unknown"),
        (resealed(changed(VERSION_1, HEAD + 35, 9)), "its cells do not match its rule"),
        (resealed(changed(VERSION_1, HEAD + 36, b'?')), "may need a newer agar"),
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
    for ([snapshot, array], rule, life) in
        [(entropy, "Entropy/C4/D2", "B3/S23"), (sandpile, "SandpileH", "B2/S34H")]
    {
        let (board, known) = (load(snapshot).board, load_as(array, rule).unwrap().board);
        assert_eq!(
            (board.header.clock(), &board.header.world.rule),
            (10, &known.header.world.rule)
        );
        assert_eq!(board.pattern, known.pattern);

        let as_life = load_as(snapshot, life).unwrap();
        assert_eq!(
            as_life.board.pattern.population().unwrap(),
            known.pattern.population().unwrap()
        );
        assert!(as_life.warnings[0].contains("another family"));
    }
}
