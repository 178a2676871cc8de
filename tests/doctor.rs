//! `agar doctor`, from end to end.

#![cfg(unix)]

mod common;

use common::{shell, succeed};
use serde_json::Value;

#[test]
fn a_sound_adapter_passes_and_is_described() {
    let folder = tempfile::tempdir().unwrap();
    let doctor = "unset DISPLAY WAYLAND_DISPLAY; agar doctor --adapter 0 --only DRAWING";
    let run = |options: &str| succeed(folder.path(), &format!("{doctor} {options}"));
    let found: Value = serde_json::from_str(&run("--only 'counts: B3/S23' --json")).unwrap();
    let checks = found["checks"].as_array().unwrap();
    assert_eq!(checks.len(), 5, "{found}");
    assert!(checks.iter().all(|check| check["ok"] == true && check["name"].is_string()));
    assert_eq!(found["ok"], true);
    assert_eq!(found["software"], found["kind"] == "software");

    let report = run("");
    assert!(report.contains("Passed: 4 of 4 checks"), "{report}");
    for key in ["adapter", "driver", "limits", "processor"] {
        assert!(report.contains(found[key].as_str().unwrap()), "{key}: {report}");
    }
}

#[test]
fn a_check_or_an_adapter_that_is_not_there_is_bad_usage() {
    let folder = tempfile::tempdir().unwrap();
    for options in ["--only drawing --only nonsense", "--adapter nonsense"] {
        let output = shell(folder.path(), &format!("agar doctor {options}"));
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("\"nonsense\""));
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_planted_fault_fails_its_checks_and_the_others_still_run() {
    // The checks are the device, the counts, and each family's drawing, which makes no step.
    let each_fails = &[true, false, false, false, false][..];
    for (fault, cause, passed) in [
        ("wrong-kernel", "wrong cells", each_fails),
        ("refused-shader", "board step", each_fails),
        ("skipped-pass", "failed", &[true, false, true, true, true]),
        ("no-device", "cannot open", &[false]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let doctor = "agar doctor --only 'counts: B3/S23' --only drawing --json";
        let output = shell(folder.path(), &format!("export AGAR_FAULT={fault}; {doctor}"));
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &found["ok"]), (Some(1), &false.into()), "{found}");
        let checks = found["checks"].as_array().unwrap();
        let verdicts: Vec<bool> = checks.iter().map(|check| check["ok"] == true).collect();
        assert_eq!(verdicts, passed, "{fault}: {found}");
        let said = checks.iter().find_map(|check| check["cause"].as_str()).unwrap();
        assert!(said.contains(cause), "{fault}: {said}");
    }
}
