//! The command line on a machine that lets it down.

#![cfg(unix)]

mod common;

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use common::{AGAR, shell, succeed};

/// What a run `said`, without the warning that npy drops its rule and its edges.
#[cfg(debug_assertions)]
fn about_the_engine(said: &[u8]) -> String {
    let said = String::from_utf8_lossy(said);
    said.split_inclusive('\n')
        .filter(|line| !line.starts_with("warning: npy cannot hold"))
        .collect()
}

#[test]
#[cfg(debug_assertions)]
fn a_lost_device_ends_a_run_with_status_3_and_keeps_what_it_wrote() {
    for rule in ["B1357/S02468", "Sandpile", "Entropy/C4/D2"] {
        let folder = tempfile::tempdir().unwrap();
        let run =
            format!("agar run --soup 1 --seed 1 --size 90 --edges wrap --rule {rule} --format npy");
        let output = shell(
            folder.path(),
            &format!(
                "export AGAR_LOSE_DEVICES_AT=output3.npy; \
                 {run} --engine gpu --adapter 0 --sleep off --at 3,1000000000 --stats all.csv --stats-every 99999"
            ),
        );
        let said = about_the_engine(&output.stderr);
        assert_eq!(output.status.code(), Some(3), "{rule}: {said}");
        assert!(said.contains("the device was lost") && said.lines().count() == 1, "{said}");
        succeed(folder.path(), &format!("{run} --engine reference --at 3 --out known"));
        succeed(folder.path(), "cmp output3.npy known/output3.npy && grep ^0,8100, all.csv");
    }
}

/// `auto` on the software driver, which is taken for a GPU.
#[cfg(debug_assertions)]
mod planted {
    use std::path::Path;

    use super::*;

    const RULES: [&str; 3] = ["B1357/S02468", "Sandpile", "Entropy/C4/D2"];

    /// Runs a command with `fault` planted, and gives its exit status and standard error.
    fn with(folder: &Path, fault: &str, command: &str) -> (i32, String) {
        let planted =
            format!("export WGPU_BACKEND=vulkan AGAR_CACHE_DIR=cache AGAR_FAULT=hardware,{fault}");
        let output = shell(folder, &format!("rm -rf out; {planted}; {command}"));
        (output.status.code().unwrap(), about_the_engine(&output.stderr))
    }

    fn run(rule: &str, out: &str) -> String {
        format!(
            "agar run --soup 0.6 --seed 1 --size 70 --edges wrap --rule {rule} --format npy \
             --sleep off --at 3,20,200 --out {out} --stats {out}/all.csv"
        )
    }

    /// With `fault`, `auto` writes the reference's files and gives one warning, which names `cause`.
    fn auto_survives(folder: &Path, rule: &str, fault: &str, cause: &str) {
        succeed(folder, &format!("{} --engine reference", run(rule, "known")));
        let (status, said) = with(folder, fault, &format!("{} --json >json", run(rule, "out")));
        assert_eq!(status, 0, "{rule}, {fault}: {said}");
        assert!(said.starts_with("warning: the cpu engine") && said.contains(cause), "{said}");
        assert_eq!(said.lines().count(), 1, "{said}");
        succeed(folder, r#"diff -r out known && grep '"engine":"cpu"' json"#);
    }

    fn gpu_fails(folder: &Path, rule: &str, fault: &str, cause: &str) {
        let (status, said) = with(folder, fault, &format!("{} --engine gpu", run(rule, "out")));
        assert!(status == 3 && said.contains(cause), "{rule}, {fault}: {said}");
        assert!(!folder.join("out/output200.npy").exists());
    }

    #[test]
    fn auto_gives_the_right_cells_and_says_what_happened_and_gpu_stops() {
        let folder = tempfile::tempdir().unwrap();
        // The first sound run leaves a verdict, so the later faults meet the board itself.
        for (fault, cause) in [
            ("no-device", "cannot open"),
            ("refused-shader", "board step"),
            ("skipped-pass AGAR_FAULT_AT=out/output3.npy", "did not run"),
            ("refused-shader", "board step"),
            ("no-memory", "70 × 70 board needs"),
        ] {
            auto_survives(folder.path(), RULES[0], fault, cause);
            gpu_fails(folder.path(), RULES[0], fault, cause);
        }
        let verify =
            "agar verify --soup 0.5 --seed 1 --size 70 --edges wrap --engines auto,reference";
        let (status, said) = with(folder.path(), "skipped-pass", verify);
        assert!(status == 0 && said.contains("did not run"), "{said}");
    }

    /// Mesa has an adapter for Vulkan, which comes first, and one for OpenGL.
    const ON_THE_FIRST: &str = "WGPU_BACKEND=vulkan,gl AGAR_FAULT_ON=vulkan";

    #[test]
    fn an_adapter_that_fails_gives_way_to_the_next_unless_it_was_named() {
        let folder = tempfile::tempdir().unwrap();
        succeed(folder.path(), &format!("{} --engine reference", run(RULES[0], "known")));
        for (fault, cause) in [
            ("no-device", "cannot open"),
            ("no-compiler", "count of passes"),
            ("refused-shader", "board step"),
            ("lost-device AGAR_FAULT_AT=out/output3.npy", "the device was lost"),
            ("wrong-kernel AGAR_CACHE_DIR=another", "gives wrong cells"),
        ] {
            let fault = format!("{fault} {ON_THE_FIRST}");
            for engine in ["auto", "gpu"] {
                let command = format!("{} --engine {engine} --json >json", run(RULES[0], "out"));
                let (status, said) = with(folder.path(), &fault, &command);
                assert_eq!((status, said.lines().count()), (0, 1), "{fault}, {engine}: {said}");
                assert!(said.contains(" on Gl ") && said.contains(cause), "{said}");
                succeed(folder.path(), r#"diff -r out known && grep '"engine":"gpu"' json"#);
            }
            for named in
                ["{} --adapter 0", "WGPU_ADAPTER_NAME=0; export WGPU_ADAPTER_NAME; {} --engine gpu"]
            {
                let (status, said) =
                    with(folder.path(), &fault, &named.replace("{}", &run(RULES[0], "out")));
                assert!(status == 3 && said.contains(cause), "{fault}: {said}");
            }
        }
    }

    #[test]
    fn verify_and_doctor_pass_over_an_adapter_that_compiles_nothing() {
        let folder = tempfile::tempdir().unwrap();
        for command in ["agar verify --soup 0.5 --seed 1 --size 70", "agar doctor --only Entropy"] {
            let (status, said) =
                with(folder.path(), &format!("no-compiler {ON_THE_FIRST}"), command);
            assert!(status == 0 && said.contains(" on Gl is used, as "), "{command}: {said}");
        }
    }

    #[test]
    fn the_processor_comes_after_the_last_adapter_and_at_once_for_a_board_that_is_too_large() {
        let folder = tempfile::tempdir().unwrap();
        for (fault, cause) in [("refused-shader", "board step"), ("no-memory", "board needs")] {
            let fault = format!("{fault} WGPU_BACKEND=vulkan,gl");
            auto_survives(folder.path(), RULES[0], &fault, cause);
            gpu_fails(folder.path(), RULES[0], &fault, cause);
        }
    }

    #[test]
    fn auto_outlives_its_device_in_every_family() {
        let folder = tempfile::tempdir().unwrap();
        for rule in RULES {
            let lose = "lost-device AGAR_FAULT_AT=out/output3.npy";
            auto_survives(folder.path(), rule, lose, "the device was lost");
        }
    }

    #[test]
    fn a_wrong_kernel_of_any_family_is_found_and_remembered() {
        let folder = tempfile::tempdir().unwrap();
        for rule in RULES {
            auto_survives(folder.path(), rule, "wrong-kernel", "gives wrong cells");
            gpu_fails(folder.path(), rule, "", "to check again");
        }
        // A verdict that cannot be read or written only costs the check.
        for spoil in ["for file in cache/*; do echo '{' >$file; done", "rm -r cache; touch cache"] {
            succeed(folder.path(), spoil);
            let verify = "agar verify --soup 0.5 --seed 1 --size 70 --edges wrap --generations 1";
            assert_eq!(with(folder.path(), "", verify), (0, String::new()));
        }
        auto_survives(folder.path(), RULES[0], "wrong-kernel", "gives wrong cells");
    }

    #[test]
    fn auto_takes_the_faster_of_the_tuned_gpu_and_the_processor() {
        let folder = tempfile::tempdir().unwrap();
        let run = "agar run --soup 0.5 --seed 1 --size 70 --at 1 --json >json";
        with(folder.path(), "", run);
        let verdict = succeed(folder.path(), "cat cache/check-*");
        let verdict: serde_json::Value = serde_json::from_str(&verdict).unwrap();
        let key = verdict["key"].as_str().unwrap().rsplit_once("; ").unwrap().0;
        let file = format!("cache/speed-{:08x}.json", crc32fast::hash(key.as_bytes()));
        for (speed, engine) in [(1.0, "cpu"), (1e18, "gpu")] {
            let fact = serde_json::json!({ "key": key, "value": speed });
            fs::write(folder.path().join(&file), fact.to_string()).unwrap();
            assert_eq!(with(folder.path(), "", run), (0, String::new()));
            succeed(folder.path(), &format!(r#"grep '"engine":"{engine}"' json"#));
        }
    }
}

#[test]
fn a_kill_at_any_moment_of_a_save_leaves_the_old_file_or_the_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    succeed(folder.path(), "agar run --soup 0.5 --seed 1 --size 3000 --at 0 --format agar");
    let convert = || {
        fs::write(path("board.rle"), "old").unwrap();
        let mut agar = Command::new(AGAR);
        agar.args(["convert", "output0.agar", "board.rle"])
            .current_dir(folder.path())
            .spawn()
            .unwrap()
    };
    let started = Instant::now();
    assert!(convert().wait().unwrap().success());
    let (time, new) = (started.elapsed(), fs::read(path("board.rle")).unwrap());

    let mut interrupted = 0;
    for twentieths in 0..25 {
        let mut saving = convert();
        std::thread::sleep(time * twentieths / 20);
        saving.kill().unwrap();
        saving.wait().unwrap();
        let left = fs::read(path("board.rle")).unwrap();
        assert!(left == b"old" || left == new, "{} of {} bytes", left.len(), new.len());
        interrupted += u32::from(left == b"old");
    }
    assert!(interrupted > 0);
}

#[test]
fn a_closed_pipe_is_no_fault_and_stops_no_export() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in [
        "run --preset sample",
        "run --preset sample --json",
        "convert output1.txt - --format rle",
        "info output100.txt",
        "verify --preset sample --engines cpu,reference",
        "bench --preset sample",
        "adapters",
        "patterns",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut agar = Command::new(AGAR);
        agar.args(arguments.split(' '))
            .current_dir(folder.path())
            .stdout(writer)
            .stderr(Stdio::piped());
        let output = agar.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.is_empty(), "{arguments}: {said}");
    }
}

#[test]
fn two_copies_that_write_one_file_leave_one_of_their_boards() {
    let folder = tempfile::tempdir().unwrap();
    let run = "agar run --soup 0.5 --size 1500 --at 0 --format rle";
    succeed(folder.path(), &format!("for s in 1 2; do {run} --seed $s --out $s; done"));
    for _ in 0..5 {
        succeed(folder.path(), &format!("{run} --seed 1 & {run} --seed 2 && wait $!"));
        succeed(folder.path(), "cmp output0.rle 1/output0.rle || cmp output0.rle 2/output0.rle");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_full_disk_ends_with_status_3_and_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("output0.rle"), "old").unwrap();
    let run = "trap '' XFSZ; ulimit -f 20; agar run --soup 0.5 --seed 1 --at 0 --format rle";
    let output = shell(folder.path(), run);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(3) && said.contains("cannot write"), "{said}");
    assert_eq!(fs::read(folder.path().join("output0.rle")).unwrap(), b"old");
}
