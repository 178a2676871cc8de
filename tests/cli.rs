//! The command line, from end to end.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;

use common::{AGAR, shell, succeed};
use serde_json::{Value, json};
use tempfile::TempDir;

const VECTORS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors");
/// Hides every driver from the loaders.
const NO_DRIVER: &str = "export VK_ICD_FILENAMES=/none VK_DRIVER_FILES=/none WGPU_BACKEND=vulkan;";
const NO_DISPLAY: &str = "unset DISPLAY WAYLAND_DISPLAY WAYLAND_SOCKET;";

fn with_sample() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{VECTORS}/input.txt"), folder.path().join("input.txt")).unwrap();
    folder
}

fn object(folder: &Path, command: &str) -> Value {
    serde_json::from_slice(&shell(folder, command).stdout).unwrap()
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn run_exports_the_samples_generations_on_any_machine() {
    let bare = format!("{NO_DRIVER} {NO_DISPLAY} agar run");
    for command in [
        "agar run",
        "agar run --engine gpu",
        "agar run --preset sample",
        "agar run - < input.txt",
        &bare,
    ] {
        let folder = with_sample();
        succeed(folder.path(), command);
        for name in ["output1.txt", "output10.txt", "output100.txt"] {
            assert_eq!(text(folder.path(), name), text(VECTORS.as_ref(), name), "{command}");
        }
    }
}

#[test]
fn every_engine_gives_the_known_results() {
    for (case, rule, edges) in [
        ("hex", "B24/S35H", "wrap"),
        ("b0", "B013/S25", "dead"),
        ("schedule-dish", "B2/S345H*7|B2/S34H*4", "dish"),
        ("generations", "B2/S345/C4", "wrap"),
        ("sandpile", "Sandpile", "dead"),
        ("sandpile-hex", "SandpileH", "dish"),
        ("entropy", "Entropy", "wrap"),
        ("entropy-divorce", "Entropy/C4/D2", "dead"),
        ("entropy-hex", "Entropy/M2H", "dish"),
    ] {
        for engine in ["cpu", "gpu", "reference"] {
            let folder = tempfile::tempdir().unwrap();
            succeed(
                folder.path(),
                &format!(
                    "agar run {VECTORS}/{case}/start.npy --rule '{rule}' --edges {edges} --format npy --engine {engine}"
                ),
            );
            for name in ["output1.npy", "output10.npy", "output100.npy"] {
                let [ours, known] =
                    [folder.path().join(name), format!("{VECTORS}/{case}/{name}").into()]
                        .map(|path| fs::read(path).unwrap());
                assert_eq!(ours[128..], known[128..], "{case} {name} on {engine}");
            }
        }
    }
}

#[test]
fn a_small_run_takes_the_cpu_engine_and_with_no_driver_so_does_a_large_one() {
    let folder = tempfile::tempdir().unwrap();
    let large = format!(
        "{NO_DRIVER} agar run --size 8192 --soup 0 --at 1000 --format rle --threads 1 --json"
    );
    assert_eq!(object(folder.path(), &large)["engine"], "cpu");
    let run = "agar run --soup 0.3 --seed 5 --size 600x500 --at 40 --json";
    let [with, without] =
        ["--engine gpu", ""].map(|engine| object(folder.path(), &format!("{run} {engine}")));
    assert_eq!([&with["engine"], &without["engine"]], ["gpu", "cpu"]);
    assert_eq!(with["outputs"], without["outputs"]);
}

#[test]
fn a_pattern_with_no_bounds_runs_on_the_endless_plane() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("glider.rle"), "#CXRLE Pos=-7,3\nx = 3, y = 3\nbo$2bo$3o!\n")
        .unwrap();
    for engine in ["cpu", "gpu", "reference"] {
        succeed(
            folder.path(),
            &format!("agar run glider.rle --at 2000 --format rle --engine {engine}"),
        );
        let expected = "#CXRLE Pos=493,503 Gen=2000\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
        assert_eq!(text(folder.path(), "output2000.rle"), expected);
    }
    let acorn = object(folder.path(), "agar run --pattern acorn --at 5206 --format rle --json");
    assert_eq!(acorn["outputs"][0]["population"], 633);
}

#[test]
fn two_gliders_fly_apart_for_a_million_generations() {
    let folder = tempfile::tempdir().unwrap();
    let gliders = "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\n3o$o$bo1000$1001bo$1002bo$1000b3o!";
    fs::write(folder.path().join("two.rle"), gliders).unwrap();
    let run = object(folder.path(), "agar run two.rle --at 1000000 --json");
    assert_eq!((&run["outputs"][0]["population"], &run["edges"]), (&json!(10), &json!("plane")));
    // Grid text would be 250 GB.
    assert_eq!(names(folder.path()), ["output1000000.agar", "two.rle"]);
    assert_eq!(
        succeed(folder.path(), "agar convert output1000000.agar - --format rle"),
        "#CXRLE Pos=-250000,-250000 Gen=1000000\nx = 501003, y = 501005, rule = B3/S23\n\
         3o$o$bo501000$501001bo$501002bo$501000b3o!\n"
    );
}

#[test]
fn ten_cells_far_apart_take_little_memory_and_disk() {
    let folder = tempfile::tempdir().unwrap();
    let gliders = "x = 3, y = 3\nbo$2bo$3o1000000$1000000bbo$1000000b2bo$1000000b3o!";
    fs::write(folder.path().join("far.rle"), gliders).unwrap();
    // A dense copy would take 116 GiB.
    let limit = "ulimit -v 1000000;";
    for name in ["far.rle", "copy.rle", "copy.mc", "copy.agar"] {
        succeed(folder.path(), &format!("{limit} agar convert far.rle {name}"));
        assert!(fs::metadata(folder.path().join(name)).unwrap().len() < 2000, "{name}");
        let info = object(folder.path(), &format!("{limit} agar info {name} --json"));
        let keys = ["edges", "bounded", "width", "height", "population"];
        assert_eq!(
            Value::from_iter(keys.map(|key| info[key].clone())),
            json!(["plane", false, 1_000_003, 1_000_005, 10])
        );
    }
    succeed(folder.path(), "agar verify copy.agar --engines cpu,gpu,reference --generations 40");
}

#[test]
fn a_run_that_cannot_go_on_stops_with_a_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let glider = "#CXRLE Pos=999999999999999990,0\nx = 3, y = 3\nbo$2bo$3o!";
    fs::write(folder.path().join("last.rle"), glider).unwrap();
    let output = shell(folder.path(), "agar run last.rle --at 4,100 --format rle --engine cpu");
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(3));
    assert!(said.contains("cannot go on from generation 31") && said.contains("10¹⁸"), "{said}");
    assert_eq!(names(folder.path()), ["checkpoint.agar", "last.rle", "output4.rle"]);
    succeed(folder.path(), "agar verify last.rle --generations 31 --against checkpoint.agar");
}

#[test]
fn generations_positions_and_populations_have_no_limit() {
    let folder = tempfile::tempdir().unwrap();
    let said = |command: &str| String::from_utf8(shell(folder.path(), command).stdout).unwrap();
    // The gun has 36 cells, and makes a glider every 30 generations.
    let (gun, end) = ("--pattern gosper-glider-gun", format!("3{}", "0".repeat(31)));
    let numbers = format!(r#""generation":{end},"origin":null,"population":5{}36"#, "0".repeat(28));
    for engine in ["auto", "hash --threads 3 --memory 1M"] {
        let run = said(&format!("agar run {gun} --at 3e31 --engine {engine} --json"));
        assert!(run.contains(&numbers) && run.contains(r#""engine":"hash""#), "{run}");
    }
    succeed(folder.path(), &format!("agar convert output{end}.agar far.mc"));
    succeed(folder.path(), &format!("agar verify {gun} --generations 3e31 --against far.mc"));
    succeed(folder.path(), "agar verify far.mc --generations 2^70 --sample 6");
    succeed(folder.path(), &format!("agar verify {gun} --engines hash,cpu,reference"));
    let wrong = said(&format!("agar verify {gun} --generations 6e31 --against far.mc --json"));
    assert!(wrong.contains(&format!(r#""cells":5{},"#, "0".repeat(30))), "{wrong}");
    for (command, status, words) in [
        ("agar convert far.mc far.rle", 2, "use mc or agar"),
        ("agar run far.mc --engine cpu", 3, "only the hash engine"),
        (
            "agar run --pattern acorn --rule B2/S --at 9999 --engine hash --memory 64K",
            3,
            "--memory",
        ),
    ] {
        let output = shell(folder.path(), command);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && said.contains(words), "{command}: {said}");
    }
}

#[test]
fn a_run_that_outgrows_memory_stops_with_the_planes_cells() {
    let folder = tempfile::tempdir().unwrap();
    // Under this rule each seed grows at the speed of light, and takes eight planes.
    let seeds: String = (0..40).map(|n| format!("{n}000000 0\n")).collect();
    fs::write(folder.path().join("seeds.lif"), format!("#Life 1.06\n{seeds}")).unwrap();
    let run = "agar run seeds.lif --rule B1/S/C256 --engine cpu --threads 1 --format agar --at";
    let output = shell(folder.path(), &format!("ulimit -v 350000; {run} 1000000"));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(3) && said.contains("cannot go on"), "{said}");
    let reached = &object(folder.path(), "agar info checkpoint.agar --json")["generation"];
    succeed(
        folder.path(),
        &format!(
            "{run} {reached}; agar convert checkpoint.agar left.agar; cmp left.agar output{reached}.agar"
        ),
    );
}

#[cfg(target_os = "linux")]
#[test]
fn under_any_memory_limit_a_command_finishes_or_ends_with_status_3() {
    let folder = tempfile::tempdir().unwrap();
    let status = |megabytes: u32, command: &str| {
        let output = shell(folder.path(), &format!("ulimit -d {megabytes}000; agar {command}"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 3)), "{megabytes}, {command}: {said}");
        output.status.code()
    };
    for megabytes in [12, 20, 40, 60, 100, 140] {
        status(megabytes, "census --soup .5 --seed 1 --size 700 --at 20 --threads 2");
        status(megabytes, "run --pattern glider --at 4 --format rle --engine gpu");
        let acorn = "run --pattern acorn --at 60000 --format rle --threads 2";
        if status(megabytes, &format!("{acorn} --engine cpu")) == Some(0) {
            assert_eq!(status(megabytes, acorn), Some(0), "auto under {megabytes} MB");
        }
    }
}

#[test]
fn auto_loads_no_driver_for_a_pattern_that_stays_small() {
    let folder = tempfile::tempdir().unwrap();
    let run = "AGAR_LOG=debug agar run --pattern acorn --at 60000 --format rle 2>&1";
    let log = succeed(folder.path(), run);
    assert!(log.contains("would not repay") && !log.contains("found an adapter"), "{log}");
}

#[test]
fn a_format_that_cannot_hold_the_result_does_not_lose_it() {
    let folder = tempfile::tempdir().unwrap();
    let output = shell(folder.path(), "echo '3o2000000b3o!' | agar run - --at 7 --format txt");
    assert_eq!(
        (output.status.code(), names(folder.path())),
        (Some(2), vec!["checkpoint.agar".into()])
    );
    assert_eq!(object(folder.path(), "agar info checkpoint.agar --json")["generation"], 7);
}

#[test]
fn the_plane_is_a_kind_of_edge() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.rle"), "#CXRLE Pos=1,1\nx=3,y=3,rule=B3/S23:T9,9\nbo$2bo$3o!")
        .unwrap();
    succeed(folder.path(), "agar run t.rle --edges plane --at 400 --format rle");
    let expected = "#CXRLE Pos=101,101 Gen=400\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    assert_eq!(text(folder.path(), "output400.rle"), expected);
    let sampled = object(folder.path(), "agar verify t.rle --edges plane --sample 9 --json");
    assert_eq!((&sampled["agree"], &sampled["population"]), (&json!(true), &json!(5)));
}

#[test]
fn the_log_has_agars_events_and_wgpus() {
    let folder = with_sample();
    let said = |log: &str| {
        let output = shell(folder.path(), &format!("export AGAR_LOG={log}; agar run --engine gpu"));
        String::from_utf8(output.stderr).unwrap()
    };
    let (all, ours) = (said("debug"), said("agar=debug"));
    assert!(all.contains("loading the board") && all.contains(" wgpu_"), "{all}");
    assert!(ours.contains("loading the board") && !ours.contains(" wgpu_"), "{ours}");
    assert!(!said("").contains("loading the board"));
    assert!(said("verbose").contains("error: AGAR_LOG is \"verbose\""));
}

#[test]
fn verify_names_the_one_cell_in_which_a_file_is_wrong() {
    let folder = with_sample();
    let mut agreed = object(folder.path(), "agar verify --json --generations 10");
    let mut time = |key: &str| agreed.as_object_mut().unwrap().remove(key).unwrap();
    assert!(time("checking_seconds").is_number() && time("stepping_seconds")[1].is_number());
    assert_eq!(
        agreed,
        json!({ "agree": true, "generations": 10, "engines": ["gpu", "reference"], "population": 27, "warnings": [] })
    );

    let mut cells = text(VECTORS.as_ref(), "output10.txt").into_bytes();
    let verify = "agar verify --generations 10 --against theirs.txt --json";
    fs::write(folder.path().join("theirs.txt"), &cells).unwrap();
    succeed(folder.path(), verify);
    cells[11 * 7 + 3] ^= b'.' ^ b'X';
    fs::write(folder.path().join("theirs.txt"), &cells).unwrap();
    assert_eq!(shell(folder.path(), verify).status.code(), Some(1));
    let found = object(folder.path(), verify);
    assert_eq!(
        ["agree", "generation", "x", "y", "cells"].map(|key| found[key].to_string()),
        ["false", "10", "3", "7", "1"]
    );
}

#[test]
fn verify_compares_places_only_where_the_file_has_one() {
    let folder = tempfile::tempdir().unwrap();
    for (position, status) in [("#CXRLE Pos=1,1", 0), ("#CXRLE Pos=2,1", 1), ("#C none", 0)] {
        fs::write(
            folder.path().join("later.rle"),
            format!("{position}\nx = 3, y = 3\nbo$2bo$3o!\n"),
        )
        .unwrap();
        let output = shell(
            folder.path(),
            "agar verify --pattern glider --generations 4 --against later.rle",
        );
        assert_eq!(output.status.code(), Some(status), "{position}");
        assert_eq!(
            String::from_utf8_lossy(&output.stderr).contains("only the shapes"),
            position == "#C none"
        );
    }
}

#[test]
fn verify_times_fast_engines_and_their_checks() {
    let folder = tempfile::tempdir().unwrap();
    let verify = "agar verify --engines gpu,cpu --soup 0.5 --size 300x270 --generations 600 --json";
    let agreed = object(folder.path(), verify);
    assert_eq!((&agreed["agree"], &agreed["engines"]), (&json!(true), &json!(["gpu", "cpu"])));
    let times = [&agreed["stepping_seconds"][1], &agreed["checking_seconds"]];
    assert!(times.iter().all(|seconds| seconds.as_f64().unwrap() > 0.0), "{agreed}");
}

#[test]
fn verify_samples_a_large_board() {
    let folder = tempfile::tempdir().unwrap();
    let found = object(
        folder.path(),
        "agar verify --soup 0.4 --size 3001x2000 --edges wrap --sample 60 --json",
    );
    assert_eq!((&found["agree"], &found["patches"]), (&json!(true), &json!(60)));
    assert!((0.001..0.05).contains(&found["coverage"].as_f64().unwrap()), "{found}");
}

#[test]
fn bench_reports_work_that_can_be_checked() {
    let folder = tempfile::tempdir().unwrap();
    let board = "--soup 0.5 --seed 3 --size 300x200 --rule B36/S23 --json";
    let timed = object(folder.path(), &format!("agar bench {board} --engine gpu --generations 50"));
    let judged = object(folder.path(), &format!("agar run {board} --engine reference --at 50"));
    assert_eq!(timed["population"], judged["outputs"][0]["population"]);
    assert_eq!(
        ["engine", "rule", "width", "height", "generations"].map(|key| timed[key].to_string()),
        ["\"gpu\"", "\"B36/S23\"", "300", "200", "50"]
    );
    let updates =
        timed["cell_updates_per_second"].as_f64().unwrap() * timed["seconds"].as_f64().unwrap();
    assert!((updates - 3e6).abs() < 1.0);
    assert_eq!(
        timed["adapter"],
        object(folder.path(), "agar adapters --json")["adapters"][0]["name"]
    );
}

#[test]
fn info_describes_a_file_and_keeps_its_words_harmless() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a"),
        "#N \x1b[2Jevil\n#CXRLE Gen=9\nx = 3, y = 1, rule = 23/36:T30,20\n3o!",
    )
    .unwrap();
    let found = object(folder.path(), &format!("{NO_DRIVER} agar info a --json"));
    let keys = ["format", "rule", "edges", "width", "height", "generation", "population"];
    assert_eq!(
        Value::from_iter(keys.map(|key| found[key].clone())),
        json!(["rle", "B36/S23", "wrap", 30, 20, 9, 3])
    );
    let described = succeed(folder.path(), "agar info a");
    assert!(described.contains("evil") && !described.contains('\x1b'));
}

#[test]
fn every_json_object_has_the_warnings() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("h.rle"), "x = 3, y = 9\n3o").unwrap();
    for command in [
        "info h.rle",
        "run h.rle",
        "verify h.rle --engines cpu,reference",
        "verify --pattern blinker --against h.rle",
        "bench h.rle --engine cpu",
        "patterns",
        "adapters",
    ] {
        let output = shell(folder.path(), &format!("agar {command} --json"));
        let said = String::from_utf8(output.stderr).unwrap();
        let printed: Vec<_> = said.lines().filter_map(|l| l.strip_prefix("warning: ")).collect();
        let object: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(object["warnings"], json!(printed), "{command}");
        assert_eq!(said.contains("cut short"), command.contains("h.rle"), "{command}");
    }
}

#[test]
fn statistics_go_to_standard_output_and_a_closed_pipe_is_no_fault() {
    let folder = with_sample();
    let rows = succeed(folder.path(), "agar run --at 10 --stats - --stats-every 10");
    assert_eq!(rows, "generation,population,density\n0,36,0.36\n10,27,0.27\n");
    assert_eq!(names(folder.path()), ["input.txt", "output10.txt"]);

    succeed(folder.path(), "agar run --soup 0.5 --size 1024 --at 0 --format agar");
    let formats = ["png", "gif", "rle", "npy", "agar"];
    let commands = formats.map(|format| format!("convert output0.agar - --format {format}"));
    for command in commands.iter().chain([&"run --at 9000 --stats -".to_owned()]) {
        succeed(
            folder.path(),
            &format!("(agar {command}; echo $? >status) | head -c 1 >/dev/null"),
        );
        assert_eq!(text(folder.path(), "status"), "0\n", "{command}");
    }
}

#[test]
fn bad_input_names_its_cause_and_writes_nothing() {
    let (no_adapter, no_display) =
        (format!("{NO_DRIVER} agar run --engine gpu"), format!("{NO_DISPLAY} agar"));
    for (command, status, cause) in [
        ("agar run missing.rle", 2, "cannot read missing.rle"),
        ("agar missing.rle", 2, "cannot read missing.rle"),
        ("mv input.txt away; agar run; s=$?; mv away input.txt; exit $s", 2, "no input.txt"),
        ("printf '2 2\\n.X\\n.?\\n' | agar run -", 2, "line 3, column 2"),
        ("agar run --rule B3/S29", 2, "\n  B3/S29\n       ^"),
        ("agar run --size 4x4", 2, "does not fit"),
        ("agar run --size 2000000x4", 2, "from 1 to 1048576"),
        ("agar run --soup 1.5", 2, "from 0 to 1"),
        ("agar run input.txt --soup 0.5", 2, "cannot be used with"),
        ("agar run --stats ./output10.txt", 2, "the run's own files"),
        ("agar verify --sample 5 --generations 0", 2, "no patch was checked"),
        ("agar run --at 1,000,000", 2, "write thousands without it"),
        ("agar run --stats - --json", 2, "both need standard output"),
        ("agar run --resume input.txt", 2, "not a checkpoint"),
        ("ulimit -d 400000; agar run --soup 0.5 --size 65536", 3, "a 65536 × 65536 board needs"),
        (
            "ulimit -d 400000; agar run --soup 0.5 --size 5000 --rule Entropy",
            3,
            "5000 × 5000 board",
        ),
        ("ulimit -d 400000; agar run --fill 5 --size 32768", 3, "32768 × 32768 board"),
        ("agar run --at 10..1", 2, "backwards"),
        ("agar run --rule B2/S/C3 --format txt", 2, "3 states"),
        ("agar run --format png --scale 99999 --at 99999999999", 2, "the scale can be"),
        ("agar run --pattern glider --rule B0/S8/C3", 2, "--size"),
        ("agar run --preset sandpile-identity --edges plane", 2, "no rim"),
        ("agar run --pattern nonesuch", 2, "agar patterns"),
        ("agar run --at 1e10000", 2, "more than 10,000 digits"),
        ("agar run --at 2^64", 2, "only the hash engine"),
        ("agar run --engine hash", 2, "--edges plane"),
        ("agar run --pattern glider --memory 2X", 2, "such as 500M or 2G"),
        ("agar run --adapter nonesuch", 2, "no adapter matches"),
        ("agar bench --suite --rule B2/S", 2, "cannot be used with"),
        ("agar verify --engines gpu", 2, "two engines"),
        ("agar convert input.txt board.doc", 2, "--format"),
        ("agar run --soup 0.5 --size 1048576 --engine gpu", 3, "needs 256.00 GiB"),
        ("agar run --soup 0.5 --size 1048576 --engine reference", 3, "needs 2.00 TiB"),
        ("agar run --out input.txt/more --at 99999999999", 3, "cannot write input.txt/more"),
        (&no_adapter, 3, "mesa-vulkan-drivers"),
        (&no_display, 3, "agar run"),
    ] {
        let folder = with_sample();
        let output = shell(folder.path(), command);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains(cause), "{command}: {said}");
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(status), &b""[..]),
            "{command}: {said}"
        );
        assert_eq!(names(folder.path()), ["input.txt"], "{command}");
    }
}

#[test]
fn an_export_replaces_its_own_input_only_when_asked() {
    let folder = with_sample();
    succeed(folder.path(), "agar run");
    let before = text(folder.path(), "output10.txt");
    let refused = shell(folder.path(), "agar run output10.txt --out \"$PWD\"");
    assert_eq!(
        (refused.status.code(), text(folder.path(), "output10.txt")),
        (Some(2), before.clone())
    );
    succeed(folder.path(), "agar run output10.txt --overwrite");
    assert_ne!(text(folder.path(), "output10.txt"), before);
}

#[test]
fn cells_outside_the_dish_are_dropped_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let output = shell(
        folder.path(),
        "printf '4 4\\nXXXX\\nXXXX\\nXXXX\\nXXXX' | agar run - --edges dish --at 0",
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("4 cells lie outside the dish"));
    assert_eq!(text(folder.path(), "output0.txt"), ".XX.\nXXXX\nXXXX\n.XX.\n");
}

#[test]
fn statistics_checkpoints_and_animations_are_written() {
    let folder = with_sample();
    succeed(
        folder.path(),
        "agar run --at 0..10:5 --format gif --scale 2 --stats s.csv --stats-every 10 --checkpoint-every 4",
    );
    assert_eq!(names(folder.path()), ["checkpoint.agar", "input.txt", "output10.gif", "s.csv"]);
    assert_eq!(
        text(folder.path(), "s.csv"),
        "generation,population,density\n0,36,0.36\n10,27,0.27\n"
    );
    assert_eq!(object(folder.path(), "agar info checkpoint.agar --json")["generation"], 8);

    // An endless pattern's frames hold all the places that it visits.
    succeed(folder.path(), "agar run --pattern glider --at 0..40:4 --format gif --scale 1");
    let mut gif =
        gif::Decoder::new(fs::File::open(folder.path().join("output40.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (13, 13));
    let live_cells = std::iter::from_fn(|| {
        Some(gif.read_next_frame().unwrap()?.buffer.iter().filter(|&&index| index == 1).count())
    });
    assert_eq!(live_cells.collect::<Vec<_>>(), [5; 11]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_leaves_a_snapshot_to_resume_from() {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    let (folder, board) = (
        tempfile::tempdir().unwrap(),
        "--preset bacteria --seed 2 --engine reference --format agar",
    );
    fs::write(folder.path().join("checkpoint.agar"), "an earlier run's").unwrap();
    let arguments = format!("run {board} --at 3,99999999999");
    // In a background job the tests inherit an ignored SIGINT, which agar would respect.
    let run = Command::new("env")
        .args(["--default-signal", AGAR])
        .args(arguments.split(' '))
        .current_dir(folder.path())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let started = Instant::now();
    while !folder.path().join("output3.agar").exists()
        && started.elapsed() < Duration::from_secs(60)
    {
        std::thread::sleep(Duration::from_millis(5));
    }
    succeed(folder.path(), &format!("kill -INT {}", run.id()));
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("agar run --resume ./checkpoint-2.agar")
    );
    assert_eq!(text(folder.path(), "checkpoint.agar"), "an earlier run's");

    let end =
        object(folder.path(), "agar info checkpoint-2.agar --json")["generation"].as_u64().unwrap()
            + 70;
    succeed(
        folder.path(),
        &format!(
            "agar run {board} --at {end}; agar verify checkpoint-2.agar --generations 70 --against output{end}.agar"
        ),
    );
}

#[test]
fn a_long_run_shows_a_bar_on_a_terminal_only() {
    let folder = tempfile::tempdir().unwrap();
    let run = format!(
        "timeout --foreground -s INT 3 {AGAR} run --preset bacteria --seed 1 --engine reference --at 99999999999"
    );
    let on_terminal = shell(folder.path(), &format!("TERM=xterm script -qc '{run}' /dev/null"));
    assert!(
        String::from_utf8_lossy(&on_terminal.stdout).contains("of 99,999,999,999 generations"),
        "{on_terminal:?}"
    );
    assert!(
        !String::from_utf8_lossy(&shell(folder.path(), &run).stderr).contains("of 99,999,999,999")
    );
}

/// `agar2.csv` is what Adam P. Goucher's apgsearch 5.2 counts in the same soups.
#[test]
fn search_counts_what_apgsearch_does() {
    let folder = tempfile::tempdir().unwrap();
    let haul = object(folder.path(), "agar search --root agar2 --soups 10000 --json --csv a.csv");
    let objects = haul["objects"].as_array().unwrap();
    let row = |entry: &Value| format!("{},{}", entry["apgcode"].as_str().unwrap(), entry["count"]);
    let mut ours: Vec<String> = objects.iter().map(row).collect();
    let known = text(VECTORS.as_ref(), "agar2.csv");
    // It takes 21 boats for gliders: see docs/census.md.
    let known =
        known.replace("xq4_153,18831", "xq4_153,18810").replace("xs5_253,9837", "xs5_253,9858");
    let mut known: Vec<&str> = known.lines().skip(1).collect();
    ours.sort();
    known.sort();
    assert_eq!(ours, known);
    assert!(
        text(folder.path(), "a.csv").contains("\nxq4_153,glider,spaceship,4,c/4 diagonal,18810,")
    );

    // A sample soup, stepped by an engine, has the object.
    let rarest = objects.last().unwrap();
    let command =
        format!("agar census --root agar2 --number {} --at 20000 --json", rarest["soups"][0]);
    let census = object(folder.path(), &command);
    let is_it = |entry: &Value| entry["apgcode"] == rarest["apgcode"];
    assert!(census["objects"].as_array().unwrap().iter().any(is_it), "{census}");
}

#[test]
fn the_table_of_a_search_has_the_soups_that_were_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "agar search --root r --rule B1/S012345678 --soups 3 --csv a.csv");
    assert!(text(folder.path(), "a.csv").ends_with("\n,,soups cut off: explodes,,,3,0 1 2\n"));
}

#[test]
fn an_interrupted_search_gives_the_counts_of_its_first_soups() {
    let folder = tempfile::tempdir().unwrap();
    let search = "search --root r --json --soups";
    let output = shell(
        folder.path(),
        &format!("timeout --preserve-status -s INT 1 {AGAR} {search} 1000000000"),
    );
    assert_eq!(output.status.code(), Some(130));
    let haul: Value = serde_json::from_slice(&output.stdout).unwrap();
    let whole = object(folder.path(), &format!("agar {search} {}", haul["soups"]));
    assert_eq!(haul["objects"], whole["objects"]);
}

#[test]
fn census_names_and_places_objects_on_every_engine() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "#CXRLE Pos=0,0\nx=0,y=0\n2o8bo$2o9bo$9b3o!").unwrap();
    for engine in ["cpu", "gpu", "hash", "reference"] {
        let census =
            object(folder.path(), &format!("agar census a.rle --at 40 --engine {engine} --json"));
        let glider = json!({ "apgcode": "xq4_153", "name": "glider", "class": "spaceship", "period": 4,
            "speed": "c/4 diagonal", "count": 1, "places": [[19, 10]] });
        assert_eq!((&census["objects"][0], &census["unsettled"]), (&glider, &json!(0)));
        assert_eq!(census["objects"][1]["places"], json!([[0, 0]]));
    }
    for (command, cause) in [
        ("agar census --preset sandpile", "Sandpile"),
        ("agar census a.rle --csv a.rle", "input file"),
        ("agar census a.rle --within 1,2,0,4", "the width"),
        ("agar search --rule B2/S34H --symmetry D8_1", "no symmetry D8_1"),
    ] {
        let output = shell(folder.path(), command);
        assert_eq!(output.status.code(), Some(2), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
