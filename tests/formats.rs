//! Files through the command line: conversion, resuming, and hostile input under a memory cap.

#![cfg(unix)]

mod common;

use std::fs;
use std::io::Write;

use common::{shell, succeed};

#[test]
fn a_grid_survives_a_chain_of_conversions() {
    let folder = tempfile::tempdir().unwrap();
    let grid = "3 5\n.X...\n..X..\nXXX..\n";
    fs::write(folder.path().join("a.txt"), grid).unwrap();
    let names = ["a.txt", "b.rle", "c.mc.gz", "d.npy", "e.png", "f.agar"];
    for pair in names.windows(2) {
        succeed(folder.path(), &format!("agar convert {} {}", pair[0], pair[1]));
    }
    assert_eq!(succeed(folder.path(), "agar convert - - --format txt < f.agar"), grid);
}

#[test]
fn a_saved_run_resumes_in_the_middle_of_a_schedule() {
    let folder = tempfile::tempdir().unwrap();
    let run = |rest: &str| succeed(folder.path(), &format!("agar run --engine reference {rest}"));
    let soup = "--soup 0.3 --seed 1 --size 70x50 --edges wrap --rule '345/2/4*4|23/3/4*3'";
    run(&format!("{soup} --at 23 --format agar --out whole"));
    let whole = fs::read(folder.path().join("whole/output23.agar")).unwrap();
    for format in ["agar", "rle", "mc"] {
        run(&format!("{soup} --at 9 --format {format}"));
        run(&format!("output9.{format} --at 14 --format agar"));
        assert!(fs::read(folder.path().join("output14.agar")).unwrap() == whole, "{format}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_is_written_into_even_when_it_is_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let command = "echo first > log; echo X. | agar convert - /dev/stdout --format txt >> log";
    assert_eq!(succeed(folder.path(), &format!("{command}; cat log")), "first\n1 2\nX.\n");
}

#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_file() {
    // Past the limit on a file's size, a process is killed, or gets an error if it ignores that.
    for (trap, status) in [("trap '' XFSZ;", 3), ("", 128 + 25)] {
        let folder = tempfile::tempdir().unwrap();
        let write = "echo 9999o99\\$o! | agar convert - old.txt";
        let command = format!("echo old > old.txt; {trap} ulimit -c 0; ulimit -f 8; {write}");
        assert_eq!(shell(folder.path(), &command).status.code(), Some(status));
        assert_eq!(fs::read(folder.path().join("old.txt")).unwrap(), b"old\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn cells_far_apart_are_converted_in_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    let capped = |command: &str| format!("ulimit -v 262144; {command}");
    for distance in [1_000_000_u64, 1_000_000_000_000_000] {
        let side = distance + 3;
        let rle = format!(
            "#CXRLE Pos=-7,-9\nx = {side}, y = {side}, rule = B3/S23\nbo$2bo$3o{}${distance}b3o2${distance}bo!\n",
            distance - 2
        );
        fs::write(folder.path().join("a.rle"), &rle).unwrap();
        for pair in ["a.rle b.mc", "b.mc c.agar", "c.agar d.rle", "c.agar e.png"] {
            succeed(folder.path(), &capped(&format!("agar convert {pair}")));
        }
        let saved = fs::read_to_string(folder.path().join("d.rle")).unwrap();
        assert_eq!(saved.replace('\n', ""), rle.replace('\n', ""));

        let output = shell(folder.path(), &capped("agar convert c.agar f.txt"));
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("use rle, mc or agar"));
        assert!(!folder.path().join("f.txt").exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn hostile_files_are_read_or_refused_within_a_gibibyte() {
    let gzip = |start: &str, unit: &str, times: usize| {
        let member = |text: &str| {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(text.as_bytes()).unwrap();
            encoder.finish().unwrap()
        };
        [member(start), member(&unit.repeat(1 << 16)).repeat(times)].concat()
    };
    let full_tree = |top: u32| {
        let nodes = (4..=top).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
        format!("[M2]\n{}\n{}", "********$".repeat(8), nodes.collect::<String>()).into_bytes()
    };
    let cases: [(Vec<u8>, i32, &str); 11] = [
        (b"x = 4000000000, y = 4000000000\nbo$2bo$3o!".into(), 0, r#""population":5"#),
        (b"4000000000 4000000000\nX".into(), 2, "4000000000 × 4000000000"),
        (b"1000000 1000000\nX".into(), 2, "expected 1000000 cells"),
        (b"x = 1, y = 1, rule = B3/S23:T1000000\no!".into(), 0, r#""population":1,"#),
        (b"x = 1, y = 1\n99999999999o!".into(), 3, "a run of 99999999999 cells needs"),
        (b"x = 1, y = 1\n99999999999999999999o!".into(), 2, "more than 19 digits"),
        (full_tree(70_000), 2, "too large"),
        (full_tree(40), 0, r#""population":1208925819614629174706176,"#),
        (gzip("x = 1, y = 1\n", " ", 1 << 16), 2, "nothing but blanks"),
        (gzip("x = 1, y = 1\n", "1048576o$", 16), 3, "the pattern needs"),
        (gzip("x = 1, y = 1\n", "b", 1 << 16), 2, "with no live cell"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (file, status, words) in cases {
        fs::write(folder.path().join("f"), file).unwrap();
        let output = shell(folder.path(), "ulimit -v 1048576; agar info --json f 2>&1");
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.code() == Some(status) && said.contains(words), "{words}: {said}");
    }
}

#[test]
fn a_view_has_the_size_that_is_asked_for_and_shows_the_cells_large() {
    let folder = tempfile::tempdir().unwrap();
    let run = "agar run --pattern r-pentomino --view 160x96 --scale 16 --colouring plain";
    succeed(folder.path(), &format!("{run} --at 0 --centre 1,1; {run} --at 0..4 --format gif"));
    let file =
        std::io::BufReader::new(std::fs::File::open(folder.path().join("output0.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let lit = pixels.chunks(4).filter(|pixel| pixel[1] > 128).count();
    assert!(pixels.len() == 4 * 160 * 96 && (5 * 14 * 14..=5 * 16 * 16).contains(&lit), "{lit}");
    let gif = gif::Decoder::new(std::fs::File::open(folder.path().join("output4.gif")).unwrap());
    assert_eq!(gif.unwrap().into_iter().count(), 5);
    assert_eq!(common::shell(folder.path(), &format!("{run} --format rle")).status.code(), Some(2));
}

#[test]
fn options_get_past_a_file_that_is_in_doubt() {
    let folder = tempfile::tempdir().unwrap();
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/awkward");
    for (options, rle) in [
        ("XO.txt --alive O", "B3/S23:P5,3\n3o!\n"),
        ("clip.rle --size 8", "B3/S23:T8,8\n6o!\n"),
        ("clip.rle --edges plane", "B3/S23\n6o!\n"),
    ] {
        let converted =
            succeed(folder.path(), &format!("agar convert '{samples}'/{options} - --format rle"));
        assert!(converted.ends_with(rle), "{options}: {converted}");
    }
}

#[test]
fn a_picture_that_is_shrunk_says_so_once_and_again_when_it_is_loaded() {
    let folder = tempfile::tempdir().unwrap();
    for (format, file) in [("png", "output0.png"), ("gif", "output1.gif")] {
        let run = format!("agar run --soup 0.5 --seed 1 --size 9000x20 --at 0,1 --format {format}");
        for command in [run, format!("agar info {file}")] {
            let said = succeed(folder.path(), &format!("{command} 2>&1"));
            assert_eq!(said.matches("shrunk to densities").count(), 1, "{command}: {said}");
        }
    }
}
