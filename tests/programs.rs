//! Rules in WGSL on the command line.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;

use common::{shell, succeed};

const MOULD: &str = "const STATES = 3u;
override spread: f32 = 0.1;
fn next() -> u32 {
    if cell(0, 0) != 0u { return (cell(0, 0) + u32(chance(0.3, 1u))) % STATES; }
    return u32(neighbours(1u) > 0u && chance(spread, 0u));
}
";

fn with_mould() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Mould.wgsl"), MOULD).unwrap();
    folder
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[track_caller]
fn refusal(folder: &Path, command: &str) -> String {
    let output = shell(folder, command);
    assert!(!output.status.success(), "{command}");
    String::from_utf8(output.stderr).unwrap()
}

/// The numbers in the rows of a `--stats` file.
fn rows(table: &str) -> Vec<Vec<f64>> {
    let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    table.lines().filter(|line| line.starts_with(char::is_numeric)).map(row).collect()
}

#[test]
fn a_seed_gives_the_same_cells_on_every_engine_and_another_seed_others() {
    let folder = with_mould();
    let run = |options: &str| {
        let board = "--rule Mould.wgsl --soup 0.1 --size 100x40 --set spread=0.4";
        succeed(folder.path(), &format!("agar run {board} --at 30 --format rle {options}"));
        text(folder.path(), "output30.rle")
    };
    let expected = run("--seed 5 --engine reference");
    assert!(expected.contains("Mould/spread=0.4/seed=5"), "{expected}");
    for engine in ["cpu --threads 1", "cpu --threads 3", "gpu"] {
        assert_eq!(run(&format!("--seed 5 --engine {engine}")), expected, "{engine}");
    }
    assert_ne!(run("--seed 6").replace("seed=6", "seed=5"), expected);
}

#[test]
fn a_saved_board_goes_on_as_it_would_have_without_the_rules_file() {
    for format in ["agar", "rle"] {
        let folder = with_mould();
        let board = "--rule Mould.wgsl --soup 0.1 --size 100x40 --set spread=0.4";
        succeed(folder.path(), &format!("agar run {board} --at 7,30 --format {format}"));
        fs::remove_file(folder.path().join("Mould.wgsl")).unwrap();
        succeed(folder.path(), &format!("agar run output7.{format} --at 23 --format rle --out on"));
        succeed(folder.path(), &format!("agar convert output30.{format} whole.rle"));
        assert_eq!(text(folder.path(), "on/output23.rle"), text(folder.path(), "whole.rle"));
    }
}

#[test]
fn a_stored_snapshot_has_its_program_and_the_same_future_for_ever() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.agar"), include_bytes!("files/version-2-wgsl.agar")).unwrap();
    let said = succeed(folder.path(), "agar run old.agar --at 20 --format rle");
    assert_eq!(said, "output20.rle: generation 27, population 2,858\n");
    let written = text(folder.path(), "output20.rle");
    assert!(written.contains("Mould/spread=0.4/seed=5") && written.contains(MOULD), "{written}");
}

#[test]
fn a_run_that_drew_its_seed_is_resumed_with_it() {
    let folder = with_mould();
    fs::write(folder.path().join("dot.rle"), "x = 1, y = 1, rule = Mould:T60,40\nA!").unwrap();
    let run = "agar run dot.rle --set spread=0.5 --at 25 --format rle --checkpoint-every 10";
    succeed(folder.path(), run);
    let whole = text(folder.path(), "output25.rle");
    fs::remove_file(folder.path().join("output25.rle")).unwrap();
    succeed(folder.path(), &format!("{run} --resume $(ls checkpoint*.agar | head -1)"));
    assert_eq!(text(folder.path(), "output25.rle"), whole);
}

#[test]
fn what_cannot_be_done_is_named() {
    let folder = with_mould();
    fs::write(folder.path().join("Bad.wgsl"), MOULD.replace("% STATES", "% 4u")).unwrap();
    for (options, cause) in [
        ("--rule Bad.wgsl", "line 4, column 27: this can return 3"),
        ("--rule Mould.wgsl --edges plane", "needs a board with bounds"),
        ("--rule Mould.wgsl --engine hash", "chance"),
        ("--rule Mould.wgsl --set speed=1", "it has spread"),
        ("--rule Life --set speed=1", "parameter"),
        ("--rule Mould.wgsl --states 3", "0 to 2"),
        ("--rule Sandpile --stats s.csv --stats-states", "no list of states"),
    ] {
        let said = refusal(folder.path(), &format!("agar run --soup 0.1 --size 20x20 {options}"));
        assert!(said.contains(cause), "{options}: {said}");
    }
}

#[test]
fn a_soup_mixes_states_and_each_is_counted() {
    let folder = tempfile::tempdir().unwrap();
    let board = "--rule QuadLife --soup 0.6 --states 1,2,4 --size 300x200 --seed 1";
    succeed(folder.path(), &format!("agar run {board} --at 2 --stats s.csv --stats-states"));
    let table = text(folder.path(), "s.csv");
    assert!(table.starts_with("generation,population,density,state_0,state_1,state_2,state_3,"));
    let rows = rows(&table);
    for (found, share) in rows[0][3..].iter().zip([0.4, 0.2, 0.2, 0.0, 0.2]) {
        assert!((found / 60_000.0 - share).abs() < 0.01, "{table}");
    }
    assert!(rows.iter().all(|row| row[4..].iter().sum::<f64>() == row[1]) && rows[2][6] > 0.0);
}

#[test]
fn species_live_where_lifes_cells_do() {
    let folder = tempfile::tempdir().unwrap();
    let population = |rule: &str| {
        let board = "--soup 0.4 --size 90x70 --seed 1 --at 60 --format rle";
        succeed(folder.path(), &format!("agar run --rule {rule} {board}"))
    };
    let life = population("Life");
    assert_eq!(population("Immigration --states 1,2"), life);
    assert_eq!(population("QuadLife --states all"), life);
}

/// Lars Onsager's result is (1 − sinh⁻⁴(2 / T))^⅛.
#[test]
fn the_ising_scene_has_onsagers_magnetisation() {
    let folder = tempfile::tempdir().unwrap();
    let board = "--preset ising --set temperature=2 --size 256x256 --soup 0.9 --seed 1";
    succeed(folder.path(), &format!("agar run {board} --at 6000 --stats s.csv --stats-every 10"));
    let settled = rows(&text(folder.path(), "s.csv")).split_off(100);
    let mean = settled.iter().map(|row| 2.0 * row[2] - 1.0).sum::<f64>() / settled.len() as f64;
    assert!((mean - 0.9113).abs() < 0.001, "{mean}");
}

#[test]
fn billiard_balls_are_never_made_or_lost() {
    let folder = tempfile::tempdir().unwrap();
    let board =
        "--rule M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15 --soup 0.3 --size 64x48 --edges wrap";
    succeed(folder.path(), &format!("agar run {board} --at 50 --stats s.csv"));
    let rows = rows(&text(folder.path(), "s.csv"));
    assert!(rows.len() == 51 && rows.iter().all(|row| row[1] == rows[0][1]));
}
