//! `agar sweep`

use std::num::NonZeroUsize;
use std::time::Instant;

use serde_json::{Value, json};

use super::hauls::command_to_see;
use super::options;
use super::series::SeriesArgs;
use super::{objects, signals, terminal};
use crate::analysis::search::Soups;
use crate::analysis::sweep::{Behaviour, Verdict, judge_all, rules_of};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result, printable};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::rule::range::RuleRange;
use crate::scene::series::Series;
use crate::units;

/// The text lists so many of a rule's objects.
const SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(after_help = "Ctrl-C stops the sweep, and prints the rules so far.")]
pub struct Args {
    /// Each rule has all births and survivals of MIN, and none that MAX lacks. Schedules work too
    #[arg(long, num_args = 2, value_names = ["MIN", "MAX"], default_values = ["B3/S", "B345678/S012345678"])]
    between: Vec<String>,

    /// Try so many of them, chosen by the root [default: all]
    #[arg(long, value_name = "N", value_parser = options::count, allow_negative_numbers = true)]
    count: Option<u64>,

    /// Vary single arrangements of neighbours, even if neither end has letters
    #[arg(long)]
    isotropic: bool,

    /// The soups that each rule is tried on
    #[arg(long, default_value = "8", value_name = "N", value_parser = options::count_from_one, allow_negative_numbers = true)]
    soups: u64,

    #[command(flatten)]
    series: SeriesArgs,

    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = options::threads)]
    threads: Option<NonZeroUsize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<()> {
    let (least, most): (Rule, Rule) = (args.between[0].parse()?, args.between[1].parse()?);
    let range = RuleRange::between(&least, &most, args.isotropic).map_err(Error::Usage)?;
    let series = args.series.series(None);
    series.check(least.lattice())?;
    let rules = rules_of(&range, args.count, &series.root)?;

    let (threads, progress, start) =
        (Threads::new(args.threads), Progress::default(), Instant::now());
    signals::cancel_on_interrupt(progress.clone());
    let judge = || judge_all(&rules, &series, args.soups, &threads, &progress);
    let verdicts: Vec<Verdict> = terminal::with_bar_of("rules", &progress, judge)?;

    let seconds = start.elapsed().as_secs_f64();
    if args.json {
        let rules: Value = verdicts.iter().map(|verdict| as_json(verdict, &series)).collect();
        terminal::json(
            json!({ "root": series.root, "soups": args.soups, "seconds": seconds, "rules": rules }),
        )?;
    } else {
        print(&verdicts, &series, seconds)?;
    }
    if verdicts.len() < rules.len() { Err(Error::Cancelled) } else { Ok(()) }
}

fn soup_command(rule: &Rule, series: &Series, soup: u64) -> String {
    let subject = Soups::Series(series.clone()).subject(rule);
    format!("{} {soup}", command_to_see(&subject).expect("a series has a root"))
}

/// An apgcode is a pattern, and has no character that a shell would act on.
fn object_command(rule: &Rule, apgcode: &str) -> String {
    format!("echo {apgcode} | agar - {}", super::quoting::arguments(["--rule", &rule.to_string()]))
}

fn as_json(Verdict { rule, behaviour, objects, swing }: &Verdict, series: &Series) -> Value {
    let objects = objects.iter().map(|(object, count, soup)| {
        let mut entry = objects::json(object, *count);
        entry["soup"] = json!(soup);
        entry["command"] = json!(object_command(rule, &object.apgcode));
        entry
    });
    json!({
        "rule": rule.to_string(),
        "behaviour": behaviour.name(),
        "swing": swing,
        "command": soup_command(rule, series, 0),
        "objects": objects.collect::<Value>(),
    })
}

fn print(verdicts: &[Verdict], series: &Series, seconds: f64) -> Result<()> {
    let mut totals: Vec<String> = Vec::new();
    for behaviour in Behaviour::ALL {
        let alike = verdicts.iter().filter(|verdict| verdict.behaviour == behaviour);
        totals.push(format!("{} {}", behaviour.name(), units::count(alike.clone().count() as u64)));
        for Verdict { rule, objects, swing, .. } in alike {
            let swing = swing.map_or(String::new(), |swing| format!("  (swing {swing:.1})"));
            terminal::result(format_args!("{:8}  {rule}{swing}", behaviour.name()))?;
            let mut rarest: Vec<_> = objects.iter().map(|(object, ..)| object).collect();
            rarest.sort_by_key(|object| (object.speed.is_none(), u32::MAX - object.period));
            for object in rarest.iter().take(SHOWN) {
                terminal::result(format_args!(
                    "{:12}{}: {}",
                    "",
                    object.summary(),
                    object_command(rule, &object.apgcode)
                ))?;
            }
            if rarest.len() > SHOWN {
                terminal::result(format_args!(
                    "{:12}and {} more, which --json lists",
                    "",
                    rarest.len() - SHOWN
                ))?;
            }
        }
    }
    let rules = units::counted(verdicts.len() as u64, "rule");
    terminal::result(format_args!("{rules} in {seconds:.1} s: {}", totals.join(", ")))?;
    let first =
        verdicts.first().map(|first| printable(&soup_command(&first.rule, series, 0)).to_string());
    first.iter().try_for_each(|command| {
        terminal::result(format_args!("to see a soup, change the rule in: {command}"))
    })
}
