//! `agar search`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value, json};

use super::{objects, quoting, signals, terminal};
use crate::analysis::census::table::{self, Counted};
use crate::analysis::search::{Haul, search};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result};
use crate::format::file::check_writable;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::scene::series::{Series, Symmetry};
use crate::units;

#[derive(clap::Args)]
#[command(after_help = "Ctrl-C stops the search, and prints what it has found so far.\n\
    To see a soup: agar --root TEXT --number N")]
pub struct Args {
    /// Any text. With a number it makes a soup, the same as in apgsearch [default: random, and printed]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,

    /// How many soups to run, from number 0 on
    #[arg(long, default_value = "100000", value_name = "N", allow_negative_numbers = true)]
    soups: u64,

    /// A Life-like, isotropic or Generations rule [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,

    /// Of the soups, as Catagolue names it
    #[arg(long, default_value = "C1", ignore_case = true)]
    symmetry: Symmetry,

    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Also write the table to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn random_root() -> String {
    let root: String = (0..12).map(|_| fastrand::alphanumeric()).collect();
    terminal::message(format_args!("root {root}"));
    root
}

fn listed(soups: &[u64], most: usize) -> String {
    soups.iter().take(most).map(u64::to_string).collect::<Vec<_>>().join(" ")
}

pub fn main(args: Args) -> Result<()> {
    let rule = args.rule.as_deref().map_or(Ok(Rule::life()), str::parse)?;
    if let Some(path) = &args.csv {
        check_writable(path)?;
    }
    let series = Series { root: args.root.unwrap_or_else(random_root), symmetry: args.symmetry };
    let threads = Threads::new(args.threads.and_then(|threads| NonZeroUsize::new(threads.into())));
    let progress = Progress::default();
    signals::cancel_on_interrupt(progress.clone());
    let start = Instant::now();
    let run = || search(&series, &rule, args.soups, &threads, &progress);
    let haul = terminal::with_bar_of("soups", &progress, run)?;
    let seconds = start.elapsed().as_secs_f64();

    // A file that cannot be written must not lose the results, nor a closed terminal the file.
    let saved = args.csv.as_deref().map_or(Ok(()), |path| save(&haul, path));
    if args.json {
        terminal::json(as_json(&haul, &series, &rule, seconds))?;
    } else {
        print(&haul, &series, &rule, seconds)?;
    }
    saved?;
    if haul.soups < args.soups { Err(Error::Cancelled) } else { Ok(()) }
}

/// The objects, and then the soups that were cut off.
fn save(haul: &Haul, path: &Path) -> Result<()> {
    let classes: Vec<String> =
        haul.cut_off.keys().map(|cause| format!("soups cut off: {}", cause.name())).collect();
    let objects = haul.objects.iter().map(|(object, seen)| (Counted::Object(object), seen));
    let cut_off = classes.iter().map(|class| Counted::Other(class)).zip(haul.cut_off.values());
    let rows = (objects.chain(cut_off))
        .map(|(counted, seen)| (counted, seen.count, listed(&seen.soups, usize::MAX)));
    table::save(path, "soups", rows)
}

fn as_json(haul: &Haul, series: &Series, rule: &Rule, seconds: f64) -> Value {
    let objects = haul.objects.iter().map(|(object, seen)| {
        let mut entry = objects::json(object, seen.count);
        entry["soups"] = json!(seen.soups);
        entry
    });
    let cut_off = (haul.cut_off.iter()).map(
        |(cause, seen)| json!({ "cause": cause.name(), "count": seen.count, "soups": seen.soups }),
    );
    let longest_lived = (haul.longest_lived.iter())
        .map(|(soup, lifespan)| json!({ "soup": soup, "generations": lifespan }));
    json!({
        "root": series.root,
        "rule": rule.to_string(),
        "symmetry": series.symmetry.name,
        "soups": haul.soups,
        "seconds": seconds,
        "objects": objects.collect::<Value>(),
        "cut_off": cut_off.collect::<Value>(),
        "longest_lived": longest_lived.collect::<Value>(),
    })
}

fn print(haul: &Haul, series: &Series, rule: &Rule, seconds: f64) -> Result<()> {
    let rows =
        haul.objects.iter().map(|(object, seen)| (&**object, seen.count, listed(&seen.soups, 3)));
    objects::print("in soups", rows.collect())?;
    let mut lines: Vec<String> = Vec::new();
    for (cause, seen) in &haul.cut_off {
        let (count, soups) = (units::counted(seen.count, "soup"), listed(&seen.soups, usize::MAX));
        lines.push(format!("cut off, {}: {count}, such as {soups}", cause.name()));
    }
    for &(soup, lifespan) in &haul.longest_lived {
        lines.push(format!("soup {soup} lasts {}", units::counted(lifespan, "generation")));
    }
    lines.push(format!(
        "{} in {seconds:.1} s ({} a second): {} of {}",
        units::counted(haul.soups, "soup"),
        units::count((haul.soups as f64 / seconds) as u64),
        units::counted(haul.objects.iter().map(|(_, seen)| seen.count).sum(), "object"),
        units::counted(haul.objects.len() as u64, "kind"),
    ));
    let words = [
        &format!("--root={}", series.root),
        "--rule",
        &rule.to_string(),
        "--symmetry",
        series.symmetry.name,
    ];
    lines.push(format!("to see soup N: agar {} --number N", quoting::command(words)));
    lines.iter().try_for_each(terminal::result)
}
