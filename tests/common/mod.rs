//! Runs the program as a user's shell would.

use std::path::Path;
use std::process::{Command, Output};

pub const AGAR: &str = env!("CARGO_BIN_EXE_agar");

/// Runs a shell command in `folder`, in which `agar` is the program under test.
pub fn shell(folder: &Path, command: &str) -> Output {
    let script = format!(r#"agar() {{ "$0" "$@"; }}; {command}"#);
    Command::new("sh").args(["-c", &script, AGAR]).current_dir(folder).output().unwrap()
}

#[track_caller]
pub fn succeed(folder: &Path, command: &str) -> String {
    let output = shell(folder, command);
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
