//! Timing and tuning, from end to end.

#![cfg(unix)]

mod common;

use common::{shell, succeed};
use serde_json::Value;

const OWN_CACHE: &str = "export AGAR_CACHE_DIR=cache;";

fn has_tuned(folder: &std::path::Path) -> bool {
    shell(folder, "ls cache/shapes-*").status.success()
}

#[test]
fn bench_says_which_figure_it_reports() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |options: &str| {
        let board = "--pattern glider --size 200 --generations 8";
        succeed(folder.path(), &format!("{OWN_CACHE} agar bench {board} {options}"))
    };
    for (options, figure) in [
        ("--engine gpu", "sleeping"),
        ("--engine gpu --sleep off", "dense"),
        ("--engine cpu", "sleeping"),
        ("--engine reference", "dense"),
    ] {
        let timed: Value = serde_json::from_str(&bench(&format!("{options} --json"))).unwrap();
        assert_eq!(timed["figure"], figure);
        assert_eq!(timed["sleep"], figure == "sleeping");
        assert_eq!(timed["shape"].is_string(), options.contains("gpu"));
        assert!(timed["tune_seconds"].is_number());
        assert!(bench(options).contains(&format!("figure       {figure}")));
    }
    assert!(!has_tuned(folder.path()), "so short a command does not tune");
}

#[test]
fn bench_says_how_the_kernel_came_about() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |options: &str| {
        succeed(folder.path(), &format!("agar bench --engine cpu --soup 0.5 --size 99 {options}"))
    };
    assert!(bench("").contains("kernel       built in"));
    let timed: Value = serde_json::from_str(&bench("--rule B2o/S2m34H --json")).unwrap();
    let has_assembler = timed["adapter"].as_str().unwrap().contains("AVX");
    assert_eq!(timed["kernel"], if has_assembler { "compiled" } else { "interpreted" });
}

#[test]
fn only_the_gpu_engine_is_tuned() {
    let folder = tempfile::tempdir().unwrap();
    let output = shell(folder.path(), &format!("{OWN_CACHE} agar bench --tune --engine cpu"));
    assert_eq!(output.status.code(), Some(2));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_can_end_while_the_tuner_is_at_work() {
    use std::fs;
    use std::process::{Command, Stdio};

    let folder = tempfile::tempdir().unwrap();
    let arguments =
        "run --engine gpu --sleep off --soup 0.5 --seed 1 --size 2048 --at 1000000000000";
    let mut run = Command::new("env")
        .args(["--default-signal", common::AGAR])
        .args(arguments.split(' '))
        .env("AGAR_CACHE_DIR", "cache")
        .current_dir(folder.path())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let threads = format!("/proc/{}/task", run.id());
    let is_tuner = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("comm")).is_ok_and(|name| name == "tuner\n")
    };
    let has_started = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        fs::read_dir(&threads).unwrap().flatten().any(is_tuner)
    });
    succeed(folder.path(), &format!("kill -INT {}", run.id()));
    assert_eq!((has_started, run.wait().unwrap().code()), (true, Some(130)));
    assert!(!has_tuned(folder.path()), "it did not wait for the tuner");
}
