//! A run that is stopped in any way, and resumed, leaves the files of one that was not.

#![cfg(target_os = "linux")]

mod common;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::{AGAR, shell, succeed};
use libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM};

/// A run that never ends, and writes `output1.txt` early on.
const ENDLESS: &str = "run --soup 0.5 --seed 1 --size 64 --engine reference --at 1,99999999999";

/// The process is the command itself, and heeds signals even if this one ignores them.
fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new("env");
    command.args(["--default-signal", "sh", "-c", &format!("exec {line}")]).current_dir(folder);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

fn send(child: &Child, signal: i32) {
    // SAFETY: the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as i32, signal) };
}

fn wait_for(path: &Path) {
    let started = Instant::now();
    while !path.exists() {
        assert!(started.elapsed() < Duration::from_secs(60), "{path:?} never came");
        sleep(Duration::from_millis(2));
    }
}

/// The last command that `said` gives for resuming.
fn printed_command(said: &[u8]) -> Option<String> {
    let said = String::from_utf8_lossy(said);
    let line = said.lines().rfind(|line| line.contains(" run --resume "))?;
    Some(line.split_once(": ").unwrap().1.to_owned())
}

/// Each file's length and checksum, by its name.
fn files(folder: &Path) -> BTreeMap<String, (usize, u32)> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match fs::read(entry.path()) {
            Ok(bytes) => drop(found.insert(name, (bytes.len(), crc32fast::hash(&bytes)))),
            Err(_) => found.extend(
                files(&entry.path()).into_iter().map(|(inner, it)| (format!("{name}/{inner}"), it)),
            ),
        }
    }
    found
}

#[test]
fn runs_that_are_interrupted_at_random_leave_the_files_of_unbroken_ones() {
    // For a longer search: AGAR_ROUNDS=50
    let rounds: u64 = std::env::var("AGAR_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let soup = "--soup 0.4 --seed 7 --engine reference --size";
    let runs = [
        format!("{soup} 96 --at 100,200,300 --out 'my folder' --stats \"it's.csv\""),
        format!("{soup} 96 --at 0..300:7 --format rle --stats s.csv --checkpoint-every 40"),
        format!("{soup} 64 --at 0..300:9 --format gif --scale 3 --checkpoint-every 25"),
        format!("{soup} 48 --rule Entropy/C6/D3 --at 0..120:4 --format gif --scale 2"),
        "--pattern acorn --at 5..200:5 --format gif --scale 2 --engine reference \
         --stats s.csv.gz --stats-every 3 --checkpoint-every 1000"
            .into(),
        "--soup 0.5 --seed 2 --size 1200 --at 1..3 --format png --engine cpu".into(),
        "--grains 3000 --size 48 --until-stable --format agar --engine reference".into(),
    ];
    for (index, run) in (0..).zip(runs) {
        let (first, unbroken) = (format!("'{AGAR}' run {run}"), tempfile::tempdir().unwrap());
        let started = Instant::now();
        succeed(unbroken.path(), &first);
        let (time, expected) = (started.elapsed(), files(unbroken.path()));

        let (mut rng, mut resumed) = (fastrand::Rng::with_seed(index), 0);
        for attempt in 0.. {
            assert!(attempt < 20 * rounds, "{run} was never resumed");
            let (folder, mut line) = (tempfile::tempdir().unwrap(), first.clone());
            // The last try is left to finish.
            for breaks_left in (0..6).rev() {
                let child = command(folder.path(), &line).spawn().unwrap();
                if breaks_left > 0 {
                    sleep(time.mul_f64(0.45 * rng.f64()));
                    send(&child, rng.choice([SIGINT, SIGINT, SIGTERM, SIGHUP, SIGKILL]).unwrap());
                }
                let output = child.wait_with_output().unwrap();
                // A kill may also come between the last file and the exit.
                if output.status.success() || files(folder.path()) == expected {
                    break;
                }
                let said = String::from_utf8_lossy(&output.stderr);
                assert!(matches!(output.status.code(), None | Some(130)), "{line}: {said}");
                match printed_command(&output.stderr) {
                    Some(printed) => (line, resumed) = (printed, resumed + 1),
                    // It was killed before it had a snapshot, and starts afresh.
                    None if line == first => drop(succeed(folder.path(), "rm -rf ./* ./.??*")),
                    None => {}
                }
            }
            assert_eq!(files(folder.path()), expected, "{line}");
            if resumed >= 3 * rounds {
                break;
            }
        }
    }
}

#[test]
fn a_full_disk_keeps_whole_rows_and_the_run_can_be_resumed() {
    let [unbroken, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let run = "agar run --soup 0.5 --seed 1 --size 20 --at 900 --stats s --checkpoint-every 100";
    succeed(unbroken.path(), run);
    let output = shell(folder.path(), &format!("ulimit -f 10; {run}"));
    assert_eq!(output.status.code(), Some(3), "{output:?}");
    let rows = fs::read_to_string(folder.path().join("s")).unwrap();
    let last: u64 = rows.lines().last().unwrap().split(',').next().unwrap().parse().unwrap();
    let info = succeed(folder.path(), "agar info checkpoint.agar --json");
    assert!(rows.ends_with('\n') && info.contains(&format!("\"generation\":{last},")), "{info}");

    let resume = printed_command(&output.stderr).unwrap();
    for (other, cause) in [
        (resume.replace("900", "950"), "another --at"),
        (format!("{resume} --stats-every 2"), "another --stats"),
        (format!("{resume} --format gif"), "another --format"),
        (format!("{resume} --rule B36/S23"), "under B3/S23"),
        (resume.replace("--stats s", "--stats t"), "which is gone"),
    ] {
        let refused = shell(folder.path(), &other);
        assert!(String::from_utf8_lossy(&refused.stderr).contains(cause), "{refused:?}");
        assert_eq!(refused.status.code(), Some(2));
    }
    succeed(folder.path(), &resume);
    assert_eq!(files(folder.path()), files(unbroken.path()));
}

#[track_caller]
fn refused(folder: &Path, line: &str, cause: &str) {
    let output = shell(folder, line);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains(cause), "{line}: {said}");
}

/// Runs `line` to its end, and gives the command that it printed for resuming.
#[track_caller]
fn resume_command(folder: &Path, line: &str) -> String {
    printed_command(&shell(folder, line).stderr).unwrap()
}

#[test]
fn a_checkpoint_is_resumed_only_by_the_run_that_left_it() {
    let run = "agar run --at 100 --checkpoint-every 60 --format rle --engine cpu";
    let (glider, other) = ("echo 'bo$2bo$3o!'", "echo 'b2o$2o$bo!'");
    for (first, second) in [
        (
            format!("{run} --soup 0.5 --size 64 --seed 1"),
            format!("{run} --soup 0.5 --size 64 --seed 2"),
        ),
        (format!("{run} --soup 0.5 --size 64"), format!("{run} --soup 0.5 --size 64")),
        (format!("{run} --pattern acorn"), format!("{run} --pattern glider")),
        (
            format!("{run} --pattern acorn --size 40"),
            format!("{run} --pattern acorn --size 40 --edges wrap"),
        ),
        (format!("{glider} > a; {run} a"), format!("{other} > a; {run} a")),
        (format!("{glider} > a; {run} a"), format!("rm a; {other} > b; {run} b")),
        (format!("{glider} | {run} -"), format!("{other} | {run} -")),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let resume_first = resume_command(folder.path(), &first);
        let resume_second = resume_command(folder.path(), &second);
        let expected = files(folder.path());
        refused(folder.path(), &resume_first, "began from another board");
        succeed(folder.path(), &format!("rm output100.rle; {resume_second}"));
        assert_eq!(files(folder.path()), expected, "{second}");
    }
}

#[test]
fn a_command_with_no_seed_is_resumed_with_the_one_that_it_drew() {
    let folder = tempfile::tempdir().unwrap();
    let run = "agar run --soup 0.5 --size 64 --at 100 --checkpoint-every 60 --engine cpu --json";
    let first = succeed(folder.path(), run);
    assert_eq!(succeed(folder.path(), &format!("{run} --resume checkpoint.agar")), first);
}

#[test]
fn a_new_run_leaves_an_unfinished_ones_checkpoint_and_journals_alone() {
    let [unbroken, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let run = "agar run --soup 0.5 --seed 1 --size 20 --at 900 --stats s --checkpoint-every 100";
    succeed(unbroken.path(), run);
    let resume = resume_command(folder.path(), &format!("ulimit -f 10; {run}"));
    let other = "agar run --pattern acorn --at 20 --checkpoint-every 7";
    refused(folder.path(), &format!("{other} --stats s"), "the unfinished run in");
    // The second time, it replaces the checkpoint of the first, which has finished.
    for _ in 0..2 {
        assert!(resume_command(folder.path(), other).contains("--resume ./checkpoint-2.agar"));
    }
    succeed(folder.path(), &format!("rm output20.txt checkpoint-2.agar; {resume}"));
    assert_eq!(files(folder.path()), files(unbroken.path()));
    succeed(folder.path(), &format!("{other} --stats s; test ! -e checkpoint-2.agar"));
}

#[test]
fn a_checkpoint_of_the_first_release_and_the_input_are_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/stopped/checkpoint.agar");
    let every = "--at 20 --checkpoint-every 5";
    succeed(folder.path(), &format!("cp '{stored}' .; agar run --pattern acorn {every}"));
    succeed(folder.path(), &format!("cmp '{stored}' checkpoint.agar"));

    succeed(folder.path(), "mv checkpoint-2.agar checkpoint.agar; cp checkpoint.agar kept");
    let resume = resume_command(folder.path(), &format!("agar run checkpoint.agar {every}"));
    succeed(folder.path(), &format!("{resume} && cmp kept checkpoint.agar"));
}

#[test]
fn runs_at_once_share_a_folder_but_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("'{AGAR}' {ENDLESS} --stats s.csv --stats-every 999 --checkpoint-every 9");
    let mut child = command(folder.path(), &line).spawn().unwrap();
    wait_for(&folder.path().join("checkpoint.agar"));
    let outcomes = [
        "--at 1",
        "--at 99999999999 --out sub/..",
        "--at 2 --out elsewhere --stats s.csv",
        "--at 2 --stats t.csv --checkpoint-every 1",
    ]
    .map(|options| shell(folder.path(), &format!("agar run --pattern block {options}")));
    send(&child, SIGKILL);
    child.wait().unwrap();
    let [same_output, later_output, same_stats, apart] = outcomes;
    for output in [same_output, later_output, same_stats] {
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains("another run is under"), "{said}");
    }
    assert!(apart.status.success() && folder.path().join("checkpoint-2.agar").exists());

    succeed(folder.path(), "agar run --pattern block --at 1");
    assert!(!files(folder.path()).keys().any(|name| name.ends_with(".lock")));
}

#[test]
fn a_resumed_run_carries_its_table_only_if_an_unbroken_one_does() {
    let run = "agar run --at 9 --checkpoint-every 5 --format rle --engine cpu";
    let wire = "echo 'x = 4, y = 1, rule = WireWorld\nBA2C!'";
    for first in [format!("{wire} > a; {run} a"), format!("{wire} | {run} -")] {
        let folder = tempfile::tempdir().unwrap();
        let resume = resume_command(folder.path(), &first);
        succeed(
            folder.path(),
            &format!("mv output9.rle unbroken; {resume}; cmp unbroken output9.rle"),
        );
    }
}

#[test]
fn printed_commands_are_exact_and_nothing_printed_acts_on_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let word = "'a\tb\x1b[31m\u{9b}\x7f\u{202e}'";
    let harmless = |line: &str| {
        let output = shell(folder.path(), line);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let acts = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
        assert!(!said.is_empty() && !said.contains(acts), "{line}: {said:?}");
        said
    };
    let run =
        format!("agar run --root {word} --number 0 --out {word} --at 0,9 --checkpoint-every 5");
    let resume = printed_command(harmless(&run).as_bytes()).unwrap();
    succeed(folder.path(), &format!("mv {word}/output9.txt 9; {resume}; cmp 9 {word}/output9.txt"));

    let found = harmless(&format!("agar search --root {word} --soups 1"));
    let options = found.split_once("to see soup N: agar ").unwrap().1.replace("--number N\n", "");
    succeed(folder.path(), &format!("agar run {options} --number 0 --at 9; cmp 9 output9.txt"));

    let json = harmless(&format!("agar search --root {word} --soups 1 --json"));
    let root = &serde_json::from_str::<serde_json::Value>(&json).unwrap()["root"];
    assert_eq!(root, word.trim_matches('\''));
    for option in ["", "run", "run --at", "run --rule", "run --format", "run --pattern", "info"] {
        harmless(&format!("export CLICOLOR_FORCE=1; agar {option} {word}"));
    }
}

#[test]
fn a_dash_is_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    refused(folder.path(), "agar run --pattern glider --out -", "--out takes a folder");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = command(folder.path(), &format!("nohup '{AGAR}' {ENDLESS}")).spawn().unwrap();
    wait_for(&folder.path().join("output1.txt"));
    send(&child, SIGHUP);
    sleep(Duration::from_millis(500));
    assert_eq!(child.try_wait().unwrap(), None);
    send(&child, SIGTERM);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn closing_the_terminal_under_the_bar_leaves_a_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, mut terminal) = (0, 0);
    // SAFETY: the call fills in two new descriptors, which nothing else owns.
    let (window, terminal) = unsafe {
        use std::ptr::{null, null_mut};
        assert_eq!(
            libc::openpty(&raw mut window, &raw mut terminal, null_mut(), null(), null()),
            0
        );
        (OwnedFd::from_raw_fd(window), OwnedFd::from_raw_fd(terminal))
    };
    // A copy is closed on `exec`, so no child keeps the terminal open.
    let mut window = File::from({ window }.try_clone().unwrap());
    let mut run = command(folder.path(), &format!("'{AGAR}' {ENDLESS}"));
    let mut child = run.env("TERM", "xterm").process_group(0).stderr(terminal).spawn().unwrap();
    let mut shown = String::new();
    while !shown.contains("generations") {
        let mut bytes = [0; 256];
        let length = std::io::Read::read(&mut window, &mut bytes).unwrap();
        shown += &String::from_utf8_lossy(&bytes[..length]);
    }
    drop(window);
    // The kernel tells it, and the shell does too.
    send(&child, SIGHUP);
    send(&child, SIGHUP);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    succeed(folder.path(), "agar info checkpoint.agar");
}
