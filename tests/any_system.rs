//! Files and stopped runs, with no shell but the system's own, so that these run on Windows too.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");

/// Words are parted by blanks, and `_` is a blank within one.
fn agar(folder: &Path, line: &str) -> Command {
    let mut agar = Command::new(env!("CARGO_BIN_EXE_agar"));
    agar.args(line.split(' ').map(|word| word.replace('_', " "))).current_dir(folder);
    agar
}

#[track_caller]
fn succeed(mut command: Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// What the system's shell makes of a pasted `line`.
fn pasted(folder: &Path, line: &str) -> Command {
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/c {line}"));
    #[cfg(not(windows))]
    shell.args(["-c", line]);
    shell.current_dir(folder);
    shell
}

/// Each file's checksum, by its name.
fn files(folder: &Path) -> BTreeMap<String, u32> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let checksum = |path| crc32fast::hash(&fs::read(path).unwrap());
    entries.map(|it| (it.file_name().into_string().unwrap(), checksum(it.path()))).collect()
}

fn wait_for(path: &Path) {
    let started = Instant::now();
    while !path.exists() {
        assert!(started.elapsed() < Duration::from_secs(60), "{path:?} never came");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The first command for resuming that `child` prints.
fn printed_command(child: &mut Child) -> String {
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.contains(" run --resume ")).unwrap();
    line.split_once(": ").unwrap().1.into()
}

const LONG: &str = "run --soup 0.4 --seed 7 --size 200 --engine reference --at 1,300,600 --format rle \
                    --out my_földer --stats my_földer/it's_(all).csv";

#[test]
fn a_killed_run_is_resumed_by_pasting_what_it_printed() {
    let [unbroken, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let run = format!("{LONG} --checkpoint-every 50");
    succeed(agar(unbroken.path(), &run));

    let mut child = agar(folder.path(), &run).stderr(Stdio::piped()).spawn().unwrap();
    let line = printed_command(&mut child);
    child.kill().unwrap();
    child.wait().unwrap();
    let out = folder.path().join("my földer");
    assert!(!out.join("output600.rle").exists());
    succeed(pasted(folder.path(), &line));
    assert_eq!(files(&out), files(&unbroken.path().join("my földer")));
}

/// `kill`, and the closing of the terminal.
#[cfg(unix)]
const INTERRUPTS: [i32; 2] = [libc::SIGTERM, libc::SIGHUP];

#[cfg(unix)]
fn interrupt(child: &Child, signal: i32) {
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

/// Ctrl-Break, and the closing of the console.
#[cfg(windows)]
const INTERRUPTS: [u32; 2] = {
    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT};
    [CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT]
};

/// Does as a console does: it starts a thread in the child, on the system's `CtrlRoutine`.
#[cfg(windows)]
fn interrupt(child: &Child, event: u32) {
    use std::ffi::c_char;
    use std::os::windows::io::{AsRawHandle, RawHandle};

    unsafe extern "system" {
        fn GetModuleHandleA(name: *const c_char) -> usize;
        fn GetProcAddress(module: usize, name: *const c_char) -> usize;
        fn CreateRemoteThread(
            process: RawHandle,
            security: usize,
            stack: usize,
            start: usize,
            argument: usize,
            flags: u32,
            id: usize,
        ) -> usize;
    }
    // SAFETY: the names end in NULs, and the system's libraries have one address in every process.
    let thread = unsafe {
        let library = GetModuleHandleA(c"kernelbase.dll".as_ptr());
        let routine = GetProcAddress(library, c"CtrlRoutine".as_ptr());
        CreateRemoteThread(child.as_raw_handle(), 0, 0, routine, event as usize, 0, 0)
    };
    assert_ne!(thread, 0);
}

#[test]
fn an_interrupted_run_leaves_a_checkpoint() {
    let unbroken = tempfile::tempdir().unwrap();
    succeed(agar(unbroken.path(), LONG));
    for way in INTERRUPTS {
        let folder = tempfile::tempdir().unwrap();
        let mut child = agar(folder.path(), LONG).stderr(Stdio::piped()).spawn().unwrap();
        let out = folder.path().join("my földer");
        wait_for(&out.join("output1.rle"));
        interrupt(&child, way);
        let line = printed_command(&mut child);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        succeed(pasted(folder.path(), &line));
        assert_eq!(files(&out), files(&unbroken.path().join("my földer")));
    }
}

/// The run in `tests/files/stopped` ended at a frame that was too large for its `--scale`.
#[test]
fn a_stored_run_can_still_be_resumed() {
    let [unbroken, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for name in files(&Path::new(FILES).join("stopped")).keys() {
        fs::copy(format!("{FILES}/stopped/{name}"), folder.path().join(name)).unwrap();
    }
    let run =
        "run --pattern glider --at 0..8:2,40 --format gif --stats s.csv --stats-every 2 --scale 2";
    succeed(agar(unbroken.path(), run));
    succeed(agar(folder.path(), &format!("{run} --resume checkpoint.agar")));
    assert_eq!(files(folder.path()), files(unbroken.path()));
}

#[test]
fn a_board_survives_every_format_and_replaces_the_file_that_was_there() {
    let folder = tempfile::tempdir().unwrap();
    succeed(agar(folder.path(), "run --soup 0.5 --seed 1 --size 70 --at 9"));
    succeed(agar(folder.path(), "convert output9.txt first.txt"));
    let mut last = "first.txt".to_string();
    for extension in ["rle", "agar", "png", "npy", "mc", "rle.gz", "txt"] {
        let next = format!("ĉelo_板.{extension}");
        fs::write(folder.path().join(next.replace('_', " ")), "old").unwrap();
        succeed(agar(folder.path(), &format!("convert {last} {next}")));
        last = next;
    }
    let files = files(folder.path());
    assert_eq!((files["ĉelo 板.txt"], files.len()), (files["first.txt"], 9));
}

#[test]
#[cfg(windows)]
fn a_file_that_is_open_elsewhere_is_replaced_once_it_is_closed_or_else_left_whole() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READING_AND_WRITING: u32 = 3;

    let folder = tempfile::tempdir().unwrap();
    let (path, run) =
        (folder.path().join("output0.rle"), "run --pattern glider --at 0 --format rle");
    fs::write(&path, "old").unwrap();
    let held =
        fs::File::options().read(true).share_mode(SHARE_READING_AND_WRITING).open(&path).unwrap();
    assert_eq!(agar(folder.path(), run).output().unwrap().status.code(), Some(3));
    assert_eq!((fs::read(&path).unwrap(), files(folder.path()).len()), (b"old".into(), 1));

    let mut second = agar(folder.path(), run).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    drop(held);
    assert!(second.wait().unwrap().success());
    assert!(fs::read_to_string(&path).unwrap().contains("x = 3"));
}

#[test]
fn two_processes_at_once_do_not_write_the_same_file() {
    let run = "run --soup 0.5 --seed 1 --size 64 --engine reference --stats s.csv --at 1,";
    let search = "search --root a --threads 1 --haul s.json --soups ";
    for (line, sign_of_life, cause) in
        [(run, "output1.txt", "another run"), (search, ".s.json.agar-lock", "another search")]
    {
        let folder = tempfile::tempdir().unwrap();
        let mut first = agar(folder.path(), &format!("{line}99999999999")).spawn().unwrap();
        wait_for(&folder.path().join(sign_of_life));
        let second = agar(folder.path(), &format!("{line}2")).output().unwrap();
        first.kill().unwrap();
        first.wait().unwrap();
        let said = String::from_utf8_lossy(&second.stderr);
        assert!(!second.status.success() && said.contains(cause), "{said}");
    }
}

/// On Linux, `tests/doctor.rs` has this and more.
#[test]
#[cfg(not(target_os = "linux"))]
fn the_doctors_checks_pass() {
    let folder = tempfile::tempdir().unwrap();
    assert!(agar(folder.path(), "doctor --checks-only").status().unwrap().success());
}
