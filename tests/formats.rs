//! Files through the command line: conversion, resuming, and hostile input under a memory cap.

#![cfg(unix)]

mod common;

use std::fs;
use std::io::Write;
use std::path::Path;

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
fn a_recording_follows_a_glider_at_the_rate_that_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        "agar run --pattern glider --view 65x65 --scale 4 --colouring plain --follow --fps 25";
    succeed(folder.path(), &format!("{run} --at 0,200,400 --format gif"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let gif = options.read_info(std::fs::File::open(folder.path().join("output400.gif")).unwrap());
    let frames = gif.unwrap().into_iter().map(Result::unwrap);
    let lit = frames.map(|it| (it.delay, it.buffer.chunks(4).any(|pixel| pixel[1] > 128)));
    assert_eq!(Vec::from_iter(lit), [(4, true); 3]);

    for (video, codec) in [("mp4", "h264"), ("webm", "vp9")] {
        let entries = "stream=codec_name,width,r_frame_rate,nb_read_frames";
        let probe = format!(
            "ffprobe -v error -count_frames -show_entries {entries} -of csv=p=0 output9.{video}"
        );
        let found =
            succeed(folder.path(), &format!("{run} --at 0..9 --video {video} >&2; {probe}"));
        assert_eq!(found.trim(), format!("{codec},66,25/1,10"));
    }
    let without = common::shell(
        folder.path(),
        &format!("PATH=$(dirname $(which agar)); {run} --at 1 --video mp4"),
    );
    assert!(String::from_utf8_lossy(&without.stderr).contains("needs ffmpeg"));
    assert!(!folder.path().join("output1.mp4").exists());
}

#[test]
fn an_svg_has_a_shape_for_each_cell_of_a_small_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let svg = succeed(
        folder.path(),
        "agar run --pattern glider --at 0 --format svg >&2; cat output0.svg",
    );
    assert!(svg.contains(r#"d="M0.5 -0.5 1.5 -0.5 1.5 0.5 0.5 0.5 zM1.5 0.5 "#), "{svg}");
    assert_eq!(svg.matches(" z").count(), 5);
    let large = common::shell(folder.path(), "agar run --soup 0.5 --size 2000 --at 0 --format svg");
    assert!(String::from_utf8_lossy(&large.stderr).contains("up to 1024 × 1024"));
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

/// A folder with the files of `tests/files/saving`.
fn folder_of_samples() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), concat!("cp '", env!("CARGO_MANIFEST_DIR"), "'/tests/files/saving/* ."));
    folder
}

/// What `command`, which must succeed, says on standard error.
#[track_caller]
fn warnings_of(folder: &Path, command: &str) -> String {
    succeed(folder, &format!("{{ {command}; }} 2>&1 >/dev/null"))
}

#[track_caller]
fn population_after(folder: &Path, options: &str) -> u64 {
    let printed = succeed(folder, &format!("agar run --json --format agar {options}"));
    let object: serde_json::Value = serde_json::from_str(&printed).unwrap();
    object["outputs"][0]["population"].as_u64().unwrap()
}

#[test]
fn b0_within_bounds_is_read_as_the_board_came_or_as_the_user_asks() {
    let folder = folder_of_samples();
    fs::write(folder.path().join("glider.txt"), ".X.\n..X\nXXX\n").unwrap();
    for (options, population) in [
        ("b0-torus.rle --at 1", 5),
        ("b0-torus.rle --at 1 --b0 literal", 399),
        ("b0.rle --at 4", 10),
        ("b0.rle --at 4 --size 50", 10),
        ("b0.rle --at 4 --edges dead", 10),
        ("b0.rle --at 4 --rule B03/S23:K50*,50", 10),
        ("b0.rle --at 4 --size 50 --b0 literal", 22),
        ("glider.txt --rule B03/S23 --at 4 --size 50", 22),
        ("glider.txt --rule B03/S23 --at 4 --size 50 --b0 background", 10),
        ("--soup 0 --rule B03/S23 --at 1 --size 8", 64),
    ] {
        assert_eq!(population_after(folder.path(), options), population, "{options}");
    }
    let released = "agar convert glider.txt a.rle --rule B03/S23 --edges plane";
    assert!(warnings_of(folder.path(), released).contains("B0 was literal"));
    assert!(succeed(folder.path(), "agar info b0-torus.rle").contains("B0          background"));
    for options in ["b0.rle --b0 literal", "b0-torus.rle --rule B03/S23/C3 --b0 background"] {
        assert_eq!(shell(folder.path(), &format!("agar run {options}")).status.code(), Some(2));
    }
}

#[test]
fn dead_edges_give_an_endless_pattern_bounds() {
    let folder = tempfile::tempdir().unwrap();
    for (bounds, expected) in [("", ":P1024,1024"), (":T0,20", ":P1024,20")] {
        let input = format!("printf 'x=3,y=1,rule=B3/S23{bounds}\\n3o!'");
        let command = format!("{input} | agar convert - - --format rle --edges dead 2>&1");
        let printed = succeed(folder.path(), &command);
        assert!(printed.contains(expected) && printed.contains("--size chooses"), "{printed}");
    }
}

#[test]
fn plaintext_goes_on_in_the_same_phase_and_the_same_way_up() {
    let folder = folder_of_samples();
    succeed(folder.path(), "agar run b0.rle --at 1 --format cells; agar convert tri.rle tri.cells");
    assert_eq!(population_after(folder.path(), "output1.cells --at 3"), 10);
    assert_eq!(population_after(folder.path(), "tri.cells --at 6"), 2);
}

#[test]
fn what_is_dropped_or_would_differ_in_golly_is_named_once() {
    let folder = folder_of_samples();
    let lost = "cannot hold the rule B36/S23, the torus (wrap edges)";
    for format in ["txt", "npy", "png"] {
        let said =
            warnings_of(folder.path(), &format!("agar convert highlife-torus.rle a.{format}"));
        assert!(said.contains(&format!("{format} {lost}, the name or the comments;")), "{said}");
    }
    for (command, words) in [
        ("run highlife-torus.rle", "the rule B36/S23 or the torus"),
        ("run b0.rle", "or the generation"),
        ("info ltl-small.rle", "Golly makes it 10 × 10"),
        ("convert ltl-small.rle a.rle", "Golly makes it 10 × 10"),
        ("run ltl-klein.rle --format rle", "Golly refuses"),
    ] {
        let said = warnings_of(folder.path(), &format!("agar {command}"));
        assert!(said.contains(words) && said.lines().count() == 1, "{command}: {said}");
    }
    assert_eq!(warnings_of(folder.path(), "echo .XX > input.txt; agar run"), "");
}

#[test]
fn convert_drops_nothing_from_its_own_input_unless_it_is_told_to() {
    let folder = folder_of_samples();
    let prepare = "cp highlife-torus.rle a.rle; ln -s a.rle link.txt; mkdir sub; cat b0.rle tri.rle > two.rle";
    succeed(folder.path(), prepare);
    fs::write(folder.path().join("past.agar"), include_bytes!("files/version-2-past.agar"))
        .unwrap();
    succeed(folder.path(), "agar run b0.rle --at 9 --checkpoint-every 5 --format agar");
    for (kept, arguments) in [
        ("a.rle", "a.rle a.rle --format txt"),
        ("a.rle", "a.rle sub/../a.rle --format cells"),
        ("a.rle", "a.rle link.txt"),
        ("a.rle", "link.txt \"$PWD\"/a.rle --format npy"),
        ("two.rle", "two.rle two.rle"),
        ("checkpoint.agar", "checkpoint.agar checkpoint.agar"),
        ("past.agar", "past.agar past.agar"),
        #[cfg(target_os = "linux")]
        ("a.rle", "- a.rle --format txt < a.rle"),
    ] {
        let before = fs::read(folder.path().join(kept)).unwrap();
        let output = shell(folder.path(), &format!("agar convert {arguments}"));
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("--overwrite"), "{arguments}");
        assert_eq!(fs::read(folder.path().join(kept)).unwrap(), before, "{arguments}");
    }
    let in_place = "agar convert a.rle a.rle --format mc; head -c 4 a.rle";
    assert_eq!(succeed(folder.path(), in_place), "[M2]");
    let told = "agar convert a.rle link.txt --overwrite; head -1 a.rle";
    assert_eq!(succeed(folder.path(), told), "20 30\n");
}

#[test]
fn a_users_table_wins_over_a_name_and_changes_no_file_that_agar_wrote() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| succeed(folder.path(), command);
    let write = |name: &str, text: &[u8]| fs::write(folder.path().join(name), text).unwrap();
    let table = |name: &str| {
        let settings = "n_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4";
        format!("@RULE {name}\n@TABLE\n{settings}\n0,1,0,0,0,1\n")
    };
    let population = |options: &str| {
        run(&format!("agar run {options} --engine cpu --at 1 --format rle --overwrite"));
        let info = run("agar info output1.rle --json");
        serde_json::from_str::<serde_json::Value>(&info).unwrap()["population"].as_u64().unwrap()
    };
    run("mkdir mine");
    write("dot.rle", b"x = 1, y = 1, rule = Coral\no!");
    for name in ["Coral", "LifeHistory", "WireWorld"] {
        write(&format!("mine/{name}.rule"), table(name).as_bytes());
    }
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("all/Coral.rule", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(table("Coral").as_bytes()).unwrap();
    write("mine.zip", zip.finish().unwrap().get_ref());

    assert_eq!(population("dot.rle"), 0);
    for options in ["--rules mine", "--rules mine.zip", "--rule mine/Coral.rule:T9,9"] {
        assert_eq!(population(&format!("dot.rle {options}")), 5, "{options}");
    }
    // Under the tables, each of these would give 5.
    for (rule, file, expected) in [
        ("Coral", "a.agar", 0),
        ("Coral", "a.rle", 0),
        ("LifeHistory", "b.agar", 0),
        ("LifeHistory", "b.rle", 0),
        ("LifeHistory", "b.mc", 0),
        ("LifeHistory", "b.cells", 0),
        ("WireWorld", "c.agar", 1),
        ("WireWorld", "c.rle", 1),
    ] {
        run(&format!("agar convert dot.rle mine/{file} --rule {rule}"));
        assert_eq!(population(&format!("mine/{file}")), expected, "{file}");
    }
}
