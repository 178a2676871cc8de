//! The findings as Markdown and as JSON.

use serde_json::{Value, json};

use super::findings::{Checked, Findings};
use super::frames::{BOARD_SIDE, FrameTimes, SCREEN};
use super::machine::Machine;
use crate::cli::{suite, tune};

pub fn object(machine: &Machine, findings: &Findings, seconds: f64) -> Value {
    let suite = findings.suite.iter().map(|((name, ..), timing)| {
        let mut object = json!(timing);
        object["name"] = json!(name);
        object
    });
    let mut object = json!({
        "ok": findings.is_ok(),
        "software": machine.is_software,
        "seconds": seconds,
        "checks": findings.checks,
        "skipped": findings.skipped,
        "tuning": findings.tuning.as_ref().map(tune::table_object),
        "frames": findings.frames,
        "suite": suite.collect::<Vec<Value>>(),
        "warnings": findings.warnings,
    });
    for (_, key, value) in &machine.facts {
        object[key] = json!(value);
    }
    object
}

pub fn text(machine: &Machine, findings: &Findings, seconds: f64) -> String {
    let mut parts = vec!["## agar doctor".to_owned(), verdict(findings, seconds)];
    if machine.is_software {
        parts.push(
            "**This adapter is a software driver**, which runs on the processor. Its figures say \
             nothing of any GPU. If the machine has one, its driver is missing or was not chosen."
                .into(),
        );
    }
    parts.push(suite::fact_list(&machine.facts));
    let mut section = |title: &str, body: Option<String>| {
        parts.extend(body.map(|body| format!("### {title}\n\n{body}")));
    };
    section("Checks", Some(groups(&findings.checks)));
    section("Failed", failures(&findings.checks));
    section("Not run", skipped(findings));
    section("Tuning", findings.tuning.as_ref().map(tune::measured_briefly));
    section("Frames", frames(&findings.frames));
    section("Suite", (!findings.suite.is_empty()).then(|| suite::table(&findings.suite)));
    parts.join("\n\n")
}

fn verdict(findings: &Findings, seconds: f64) -> String {
    let (run, skipped) = (findings.checks.len(), findings.skipped.len());
    let failed = findings.checks.iter().filter(|check| !check.ok).count();
    let mut text = if failed == 0 {
        format!("**Passed: {run} of {run} checks**, in {seconds:.0} s.")
    } else {
        format!("**Failed: {failed} of {run} checks**, in {seconds:.0} s.")
    };
    if skipped > 0 {
        text += " Some checks or timings were not run; they are listed below.";
    }
    text
}

fn groups(checks: &[Checked]) -> String {
    let group = |check: &Checked| check.name.split(':').next().unwrap_or_default().to_owned();
    let mut lines = vec!["| Group | Passed | Failed |".to_owned(), "| --- | ---: | ---: |".into()];
    lines.extend(checks.chunk_by(|a, b| group(a) == group(b)).map(|checks| {
        let passed = checks.iter().filter(|check| check.ok).count();
        format!("| {} | {passed} | {} |", group(&checks[0]), checks.len() - passed)
    }));
    lines.join("\n")
}

fn list(items: impl Iterator<Item = String>) -> Option<String> {
    items.map(|item| format!("- {item}")).reduce(|list, item| list + "\n" + &item)
}

fn failures(checks: &[Checked]) -> Option<String> {
    list(
        checks.iter().filter_map(|Checked { name, cause, .. }| {
            Some(format!("`{name}`: {}", cause.as_ref()?))
        }),
    )
}

fn skipped(findings: &Findings) -> Option<String> {
    list(findings.skipped.chunk_by(|a, b| a.why == b.why).map(|alike| {
        let names: Vec<String> = alike.iter().map(|one| format!("`{}`", one.name)).collect();
        format!("{}: {}", names.join(", "), alike[0].why)
    }))
}

fn frames(frames: &[FrameTimes]) -> Option<String> {
    let mut lines = vec![
        format!("Medians at {SCREEN}, off screen, of a {BOARD_SIDE}² soup.\n"),
        "| View | Engine | Pixels a cell | Frames | The board's thread, ms | Drawing, ms |".into(),
        "| --- | --- | ---: | ---: | ---: | ---: |".into(),
    ];
    lines.extend(frames.iter().map(|times| {
        let FrameTimes { view, engine, pixels_per_cell, frames, picture_ms, draw_ms, .. } = times;
        format!(
            "| {view} | {engine} | {pixels_per_cell} | {frames} | {picture_ms:.1} | {draw_ms:.1} |"
        )
    }));
    (!frames.is_empty()).then(|| lines.join("\n"))
}
