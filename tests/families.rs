//! Sandpiles and Entropy of Life on the command line.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;

use common::{shell, succeed};

const ENGINES: [&str; 3] = ["cpu", "gpu", "reference"];

/// The elements of a uint32 array that agar wrote.
fn array(folder: &Path, name: &str) -> Vec<u32> {
    let bytes = fs::read(folder.join(name)).unwrap();
    bytes[128..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn a_central_pile_settles_at_the_first_stable_generation() {
    for engine in ENGINES {
        let folder = tempfile::tempdir().unwrap();
        let run = format!("agar run --grains 16 --size 5x5 --format npy --engine {engine}");
        let said = succeed(folder.path(), &format!("{run} --until-stable"));
        assert_eq!(said, "stable.npy: generation 3, population 12\n");
        let rows =
            [[0, 0, 1, 0, 0], [0, 2, 1, 2, 0], [1, 1, 0, 1, 1], [0, 2, 1, 2, 0], [0, 0, 1, 0, 0]];
        assert_eq!(array(folder.path(), "stable.npy"), rows.as_flattened());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn the_pile_lies_at_half_the_size_on_top_of_the_fill() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "agar run --grains 2147483647 --fill 1 --size 4x2 --at 0 --format npy");
    assert_eq!(array(folder.path(), "output0.npy"), [1, 1, 1, 1, 1, 1, 1 << 31, 1]);
}

#[test]
fn a_soup_of_grains_is_the_same_everywhere_and_for_ever() {
    for engine in ENGINES {
        let folder = tempfile::tempdir().unwrap();
        let soup = "--rule Sandpile --soup 0.75 --seed 1 --size 6x2";
        succeed(folder.path(), &format!("agar run {soup} --at 0 --format npy --engine {engine}"));
        assert_eq!(array(folder.path(), "output0.npy"), [2, 0, 1, 2, 0, 6, 1, 0, 2, 3, 1, 3]);
    }
}

#[test]
fn the_scenes_of_entropy_do_what_they_say() {
    let folder = tempfile::tempdir().unwrap();
    let grouped = |name: &str| {
        let cells = array(folder.path(), name);
        let (alive, rest) = cells.split_at(cells.len() / 3);
        let members = alive.iter().zip(rest).filter(|(_, group)| **group != 0);
        (members.clone().count(), members.filter(|(alive, _)| **alive == 1).count())
    };
    succeed(folder.path(), "agar run --preset entropy-blinker --at 4..6 --format npy");
    assert_eq!(
        ["output4.npy", "output5.npy", "output6.npy"].map(grouped),
        [(0, 0), (9, 9), (9, 0)]
    );
    succeed(folder.path(), "agar run --preset entropy-glider --at 1100,1101 --format npy");
    assert!(grouped("output1100.npy").0 == 0 && grouped("output1101.npy").0 > 0);
}

#[test]
fn on_the_endless_plane_entropy_gives_what_a_roomy_board_does() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("r.rle"), "b2o$2o$bo!").unwrap();
    // Everything that touches life is born and marries, so this spreads as fast as can be.
    let run = "agar run r.rle --rule Entropy/B1-101/S0-101/M1 --at 150 --format npy";
    let [endless, bounded] =
        ["", "--size 610"].map(|size| succeed(folder.path(), &format!("{run} {size}")));
    assert_eq!(endless, bounded);
}

#[test]
fn a_snapshot_resumes_and_pictures_are_drawn() {
    for preset in ["entropy-divorce", "sandpile-identity"] {
        let folder = tempfile::tempdir().unwrap();
        let run = format!("agar run --preset {preset} --seed 3 --size 50x40 --edges dish");
        succeed(
            folder.path(),
            &format!(
                "{run} --at 31,90 && agar verify output31.agar --generations 59 --against output90.agar"
            ),
        );
        succeed(
            folder.path(),
            &format!("{run} --at 0..9 --format gif && agar convert output90.agar a.png --scale 3"),
        );
        assert!(succeed(folder.path(), "agar info a.png").contains("150 × 120"));
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("blinker.rle"), "3o!").unwrap();
    fs::write(folder.path().join("glider.rle"), "bo$2bo$3o!").unwrap();
    for (arguments, cause) in [
        ("run --grains 2147483649", "from 0 to 2147483648"),
        ("run --grains 2147483648 --fill 1", "2147483649 grains on one cell"),
        ("run --grains 5 --rule B3/S23", "grains need the rule Sandpile"),
        ("run --grains 5 --format rle", "rle cannot hold the grains"),
        ("run --grains 5000 --size 20 --edges wrap --until-stable", "can never settle"),
        ("run --preset sandpile-identity --edges wrap", "no identity element"),
        ("run --preset entropy --grains 5", "no preset but sandpile"),
        ("run --preset entropy --format cells", "cells cannot hold the groups"),
        ("run --preset entropy --size 2x9", "at least 3 × 3"),
        ("run --soup 0.5 --rule Entropy/B40-30", "reversed"),
        ("verify --preset entropy --sample 5 --engines reference", "checked whole"),
        ("run glider.rle --until-stable --within 300", "still changing at generation 300"),
    ] {
        let output = shell(folder.path(), &format!("agar {arguments}"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(cause), "{arguments}: {said}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
