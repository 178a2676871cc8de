//! `agar fate`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::{self, BoardArgs, DEFAULT_INPUT};
use super::{objects, terminal};
use crate::analysis::fate::{Fate, Oracle};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result, shown};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::scene::request::{Origin, Request};
use crate::units;

#[derive(clap::Args)]
#[command(after_help = "With no board named, reads input.txt.")]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,

    /// More files; each gets a line
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,

    /// Give up after this many generations [default: 1000000, or some seconds' worth of work]
    #[arg(long, value_name = "N", value_parser = options::count, help_heading = None)]
    within: Option<u64>,

    /// For several files [default: one for each core]
    #[arg(long, value_name = "N", value_parser = options::threads, help_heading = None)]
    threads: Option<NonZeroUsize>,

    /// Print one JSON object for each pattern
    #[arg(long, help_heading = None)]
    json: bool,
}

pub fn main(args: Args) -> Result<()> {
    let request = args.board.request(Origin::File(DEFAULT_INPUT.into()), 1024)?;
    if !args.more.is_empty() {
        return tell_of_files(&args, &request);
    }
    let board = args.board.board(&request)?;
    let fate = Oracle::default().fate(&board, args.within, &Progress::default())?;
    if args.json {
        return terminal::json(as_json(&fate, &board.header.world.rule, &request));
    }
    [fate.to_string()].into_iter().chain(fate.details()).try_for_each(terminal::result)?;
    objects::print(
        "",
        fate.objects.iter().map(|(object, count)| (&**object, *count, String::new())).collect(),
    )
}

/// A file that cannot be read does not stop the others.
fn tell_of_files(args: &Args, first: &Request) -> Result<()> {
    let threads = Threads::new(args.threads);
    let others = args
        .more
        .iter()
        .map(|path| Request { origin: Origin::File(path.clone()), ..first.clone() });
    let requests: Vec<Request> = [first.clone()].into_iter().chain(others).collect();
    let tell = |oracle: &mut Oracle, request: &Request| -> Result<(Fate, Rule, Vec<String>)> {
        let (board, warnings) = request.board()?;
        Ok((
            oracle.fate(&board, args.within, &Progress::default())?,
            board.header.world.rule,
            warnings,
        ))
    };
    let mut failures = 0;
    for batch in requests.chunks(128 * threads.count()) {
        let outcomes: Vec<Result<_>> =
            threads.run(|| batch.par_iter().map_init(Oracle::default, tell).collect())?;
        for (request, outcome) in batch.iter().zip(outcomes) {
            let name = request.file().map(shown).unwrap_or_default();
            match outcome {
                Ok((fate, rule, warnings)) => {
                    terminal::warnings(warnings);
                    match args.json {
                        true => terminal::json(as_json(&fate, &rule, request))?,
                        false => terminal::result(format_args!("{name}: {fate}"))?,
                    }
                }
                Err(error) if args.json => {
                    let file = request.file().map(|path| path.to_string_lossy());
                    terminal::json(json!({ "file": file, "error": error.to_string() }))?;
                    failures += 1;
                }
                Err(error) => {
                    terminal::warnings([format!("no fate for {name}: {error}")]);
                    failures += 1;
                }
            }
        }
    }
    match failures {
        0 => Ok(()),
        _ => Err(Error::Usage(format!("{} had no fate to tell", units::counted(failures, "file")))),
    }
}

fn as_json(fate: &Fate, rule: &Rule, request: &Request) -> Value {
    let objects = fate.objects.iter().map(|(object, count)| objects::json(object, *count));
    let [least, most] = [0, 1].map(|end| fate.rules.as_ref().map(|rules| rules[end].to_string()));
    json!({
        "file": request.file().map(|path| path.to_string_lossy()),
        "rule": rule.to_string(),
        "fate": fate.kind.name(),
        "generations": fate.generations,
        "lifespan": fate.lifespan,
        "period": fate.period,
        "displacement": fate.displacement.map(|by| [by.dx, by.dy]),
        "speed": fate.speed(),
        "direction": fate.direction(),
        "heat": fate.cycle.map(|cycle| cycle.heat),
        "min_population": fate.cycle.map(|cycle| cycle.populations[0]),
        "max_population": fate.cycle.map(|cycle| cycle.populations[1]),
        "min_rule": least,
        "max_rule": most,
        "objects": objects.collect::<Value>(),
    })
}
