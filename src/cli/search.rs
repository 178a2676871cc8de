//! `agar search`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Instant;

use super::hauls::{Effort, ReportArgs};
use super::options;
use super::series::SeriesArgs;
use super::{signals, terminal};
use crate::analysis::plane::{PlainRule, Shape};
use crate::analysis::search::{Claim, Haul, HaulFile, Search, Soups};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result, shown};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::scene::read_file;
use crate::space::{CellMap, Topology};
use crate::units;

const USUAL_SOUPS: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = "Ctrl-C stops the search, and prints what it has found so far.\n\
    To see a soup: agar --root TEXT --number N")]
pub struct Args {
    /// Your own patterns, in place of random soups. The first is soup 0
    #[arg(value_name = "FILE", conflicts_with_all = ["root", "symmetry", "size", "density"])]
    files: Vec<PathBuf>,

    /// How many soups to run; 1e6 and 2^20 work too [default: 100000, or all the files]
    #[arg(long, value_name = "N", value_parser = options::count, allow_negative_numbers = true)]
    soups: Option<u64>,

    /// The number of the first soup, to split a search over machines
    #[arg(long, default_value = "0", value_name = "N", value_parser = options::count, allow_negative_numbers = true)]
    first: u64,

    /// Keep the results in this file as the search goes. The same command carries on from it
    #[arg(long, value_name = "FILE")]
    haul: Option<PathBuf>,

    /// A Life-like, isotropic or Generations rule [default: the haul's or the files', else B3/S23]
    #[arg(long)]
    rule: Option<String>,

    #[command(flatten)]
    series: SeriesArgs,

    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = options::threads)]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    report: ReportArgs,
}

/// The user's own patterns, and the rule that they share unless one is `given`.
fn read_patterns(files: &[PathBuf], given: Option<Rule>) -> Result<(Soups, Rule)> {
    const MOST_CELLS: u64 = 1 << 20;
    let (mut shapes, mut rule) = (Vec::new(), given.clone());
    for path in files {
        let loaded = read_file(path, given.as_ref())?;
        terminal::warnings(loaded.warnings);
        let (world, pattern) = (loaded.board.header.world, loaded.board.pattern);
        let is_vast = pattern.extent().is_some_and(|it| it.width().max(it.height()) > MOST_CELLS);
        let cause = match rule.get_or_insert(world.rule.clone()) {
            _ if loaded.needs_rule => "has states but no rule; give --rule".into(),
            first if *first != world.rule => {
                format!("has the rule {}, and not {first}; give --rule", world.rule)
            }
            _ if is_vast || pattern.exact_population()? > MOST_CELLS => {
                format!(
                    "is past the limit of {} cells, in all or along a side",
                    units::count(MOST_CELLS)
                )
            }
            _ => {
                if world.topology != Topology::Plane {
                    terminal::warnings([format!(
                        "{} is run on the plane, without its bounds",
                        shown(path)
                    )]);
                }
                shapes.push(Shape::of_pattern(&pattern)?);
                continue;
            }
        };
        return Err(Error::Usage(format!("{} {cause}", shown(path))));
    }
    Ok((Soups::Patterns(shapes), rule.expect("there is a file")))
}

impl Args {
    /// What the command leaves open is as in the `earlier` haul.
    fn soups_and_rule(&self, earlier: Option<&HaulFile>) -> Result<(Soups, Rule)> {
        let subject = earlier.map(|earlier| &earlier.subject);
        let rule = self.rule.as_ref().or(subject.map(|it| &it.rule));
        let rule: Option<Rule> = rule.map(|text| text.parse()).transpose()?;
        if !self.files.is_empty() {
            return read_patterns(&self.files, rule);
        }
        let (rule, series) = (rule.unwrap_or_else(Rule::life), self.series.series(subject));
        series.check(rule.lattice())?;
        Ok((Soups::Series(series), rule))
    }

    fn numbers(&self) -> Result<std::ops::Range<u64>> {
        let files = (!self.files.is_empty()).then_some(self.files.len() as u64);
        if let Some(files) = files.filter(|&files| self.first >= files) {
            return Err(Error::Usage(format!(
                "--first must be below {files}, the number of files"
            )));
        }
        let count = self.soups.or(files).unwrap_or(USUAL_SOUPS);
        let end = self
            .first
            .checked_add(count)
            .ok_or(Error::Usage("the last soup's number is past 2^64".into()))?;
        Ok(self.first..end.min(files.unwrap_or(end)))
    }
}

pub fn main(args: Args) -> Result<()> {
    let path: Option<&Path> = args.haul.as_deref();
    args.report.check(args.files.iter().chain(&args.haul))?;
    let _claim = path.map(Claim::on).transpose()?;
    let earlier = path.map(HaulFile::read_if_any).transpose()?.flatten();
    let ((soups, rule), numbers) = (args.soups_and_rule(earlier.as_ref())?, args.numbers()?);
    let (subject, rule) = (soups.subject(&rule), PlainRule::of(&rule)?);
    if let Some((path, [own, asked])) =
        path.zip(earlier.as_ref().and_then(|it| it.subject.difference(&subject)))
    {
        return Err(Error::Usage(format!(
            "{} has {own}, but this search has {asked}; give --haul another name",
            shown(path)
        )));
    }
    let haul = earlier.map_or_else(Haul::default, |earlier| earlier.haul);
    let write = |haul: &Haul| {
        path.map_or(Ok(()), |path| HaulFile::new(subject.clone(), haul.clone()).write(path))
    };
    write(&haul)?;

    // The disk may have room again by the next time.
    let warning = Once::new();
    let keep = |haul: &Haul| {
        if let Err(error) = write(haul) {
            warning.call_once(|| terminal::warnings([format!("{error}; the search goes on")]));
        }
    };
    let (threads, progress) = (&Threads::new(args.threads), &Progress::default());
    signals::cancel_on_interrupt(progress.clone());
    let search = Search { soups: &soups, rule, threads, progress, keep: path.map(|_| &keep as _) };
    let (start, before) = (Instant::now(), haul.soups());
    let haul = terminal::with_bar_of("soups", progress, || search.run(haul, numbers.clone()))?;
    let effort = Effort { seconds: start.elapsed().as_secs_f64(), soups: haul.soups() - before };

    let (written, is_whole) = (write(&haul), haul.lacks(numbers).is_empty());
    args.report.report(&HaulFile::new(subject, haul), Some(effort), &args.files)?;
    written?;
    if is_whole { Ok(()) } else { Err(Error::Cancelled) }
}
