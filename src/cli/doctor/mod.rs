//! `agar doctor`: checks an adapter against the reference, times it, and reports.

mod check;
mod checks;
mod exam;
mod findings;
mod frames;
mod machine;
mod report;
#[cfg(test)]
mod tests;
mod timings;

use std::time::{Duration, Instant};

use check::Check;
use exam::Exam;
use findings::Notebook;
use machine::Machine;

use super::terminal;
use crate::engine::gpu::tune::{Tuner, exit_at_once};
use crate::error::{Error, Result, printable};
use crate::gpu::{self, Gpu};

/// When each stage must be over, from the start. What one leaves unused goes to the next.
const CHECKS_END: Duration = Duration::from_secs(150);
const TUNING_END: Duration = Duration::from_secs(205);
const FRAMES_END: Duration = Duration::from_secs(220);
const LAST_END: Duration = Duration::from_secs(265);
/// A call into a driver cannot be interrupted. One that has not returned by now is left behind.
const GIVING_UP: Duration = Duration::from_secs(295);

#[derive(clap::Args)]
#[command(after_help = "Needs no display, and takes under five minutes. \
    The exit status is 1 if a check fails.")]
pub struct Args {
    /// A number or part of a name from `agar adapters` [default: the fastest]
    #[arg(long)]
    adapter: Option<String>,

    /// Leave out the tuning and the timings
    #[arg(long)]
    checks_only: bool,

    /// Run only the checks with this in their names, and no timings; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The checks whose names hold any of `wanted`, or all if none is wanted.
fn select(mut checks: Vec<Check>, wanted: &[String]) -> Result<Vec<Check>> {
    let fits =
        |check: &Check, text: &String| check.name.to_lowercase().contains(&text.to_lowercase());
    if let Some(text) = wanted.iter().find(|text| !checks.iter().any(|check| fits(check, text))) {
        return Err(Error::Usage(format!(
            "no check has \"{}\" in its name; the names start with {}",
            printable(text),
            checks::GROUPS.join(", ")
        )));
    }
    checks.retain(|check| wanted.is_empty() || wanted.iter().any(|text| fits(check, text)));
    Ok(checks)
}

fn examine(exam: &mut Exam, checks: &[Check], has_timings: bool, start: Instant) {
    exam.deadline = start + if has_timings { CHECKS_END } else { LAST_END };
    if !exam.check("device: opens", |_| Ok(None)) {
        exam.notebook.skip("everything else", "there is no device");
        return;
    }
    for check in checks {
        exam.check(&check.name, |gpu| check.run(gpu));
    }
    if has_timings {
        exam.deadline = start + TUNING_END;
        timings::tune(exam);
        exam.deadline = start + FRAMES_END;
        timings::frames(exam);
        exam.deadline = start + LAST_END;
        timings::suite(exam);
    }
}

/// Returns the exit status.
pub fn main(args: Args) -> Result<u8> {
    let start = Instant::now();
    Tuner::install().stay_idle();
    // Where no adapter works, the first is examined, so that the report says how it fails.
    let (adapter, notice) = match Gpu::open_first(args.adapter.as_deref()) {
        Ok(gpu) => (gpu.adapter, gpu.notice.take()),
        Err(_) => (gpu::choose(args.adapter.as_deref())?, None),
    };
    let checks = select(checks::all(&adapter)?, &args.only)?;
    let machine = Machine::describe(&adapter, &gpu::adapters());
    terminal::message(format_args!("examining {}", adapter.get_info().name));

    let has_timings = !args.checks_only && args.only.is_empty();
    let notebook = Notebook::aloud();
    let mut exam = Exam::new(adapter, notebook.clone());
    let has_ended = exam::supervise(&notebook, start + GIVING_UP, move || {
        examine(&mut exam, &checks, has_timings, start)
    });

    let (mut findings, seconds) = (notebook.take(), start.elapsed().as_secs_f64());
    findings.warnings.splice(..0, notice);
    terminal::warnings(findings.warnings.clone());
    let printed = if args.json {
        terminal::json(report::object(&machine, &findings, seconds))
    } else {
        terminal::result(report::text(&machine, &findings, seconds))
    };
    let status = u8::from(!findings.is_ok());
    if !has_ended {
        exit_at_once(status);
    }
    printed.map(|()| status)
}
