//! `agar census`

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value, json};

use super::options::{self, BoardArgs, DEFAULT_INPUT, EngineArgs};
use super::{objects, terminal};
use crate::analysis::census::{Census, Entry, Scope};
use crate::analysis::plane::PlainRule;
use crate::big::Big;
use crate::engine::cpu::Threads;
use crate::error::{Error, Result};
use crate::format::file::check_writable;
use crate::progress::Progress;
use crate::scene::request::Origin;
use crate::space::{CellMap, Rect};
use crate::units;
use crate::universe::Run;

#[derive(clap::Args)]
#[command(after_help = "With no board named, reads input.txt.")]
pub struct Args {
    /// Step this many generations first; 2^40 and 1e12 work too
    #[arg(long, default_value = "0", value_name = "N", allow_negative_numbers = true)]
    at: Big,

    /// Count only the objects that have a cell in this rectangle
    #[arg(long, value_name = "X,Y,W,H", value_parser = options::rectangle, allow_hyphen_values = true)]
    within: Option<Rect>,

    /// The most places that --json lists for each kind of object
    #[arg(long, default_value = "1000", value_name = "N")]
    places: usize,

    /// Also write the table to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: Args) -> Result<()> {
    let request = args.board.request(Origin::File(DEFAULT_INPUT.into()), 1024)?;
    let board = args.board.board(&request)?;
    let world = &board.header.world;
    PlainRule::of(&world.rule)?;
    if let Some(path) = &args.csv {
        let same_file =
            |input: &Path| Some(input.canonicalize().ok()? == path.canonicalize().ok()?);
        if request.file().and_then(same_file) == Some(true) {
            return Err(Error::Usage("--csv would replace the input file".into()));
        }
        check_writable(path)?;
    }
    let threads = Threads::new(args.engine.setup.setup().threads);
    let timed_census = |cells: &dyn CellMap| -> Result<(Census, f64)> {
        let scope = Scope { cells, world, within: args.within.unwrap_or(Rect::EVERYWHERE) };
        let (start, progress) = (Instant::now(), Progress::default());
        let take = || Census::take(scope, args.places.max(1), &threads, &progress);
        let census = terminal::with_bar_of("parts of the board", &progress, take)?;
        Ok((census, start.elapsed().as_secs_f64()))
    };
    let generation = &board.header.generation + &args.at;
    let (census, seconds) = if args.at > 0 {
        let backend = args.engine.setup.open(args.engine.engine, &board, &args.at)?;
        let (mut run, progress) = (Run::new(&backend, &board, &args.at)?, Progress::default());
        progress.begin(&args.at);
        terminal::with_bar(&progress, || run.step(&args.at, &progress))?;
        let taken = run.ask(|cells| timed_census(cells));
        terminal::warnings(run.take_warning());
        taken?
    } else {
        timed_census(&board.pattern)?
    };
    if let Some(path) = &args.csv {
        census.save(path)?;
    }
    if args.json {
        let entry = |Entry { object, sightings }: &Entry| {
            let places = sightings.places.iter().take(args.places);
            let mut entry = objects::json(object, sightings.count);
            entry["places"] = places.map(|place| json!([place.left, place.top])).collect();
            entry
        };
        return terminal::json(json!({
            "rule": world.rule.to_string(),
            "generation": generation,
            "seed": request.seed_in_use(&world.rule),
            "seconds": seconds,
            "objects": census.entries.iter().map(entry).collect::<Value>(),
            "unsettled": census.unsettled.count,
        }));
    }
    let rows = census.entries.iter().map(|Entry { object, sightings }| {
        let place = sightings.places[0];
        (&**object, sightings.count, format!("{}, {}", place.left, place.top))
    });
    objects::print("one is at", rows.collect())?;
    terminal::result(format_args!(
        "generation {}: {} of {}; {} unsettled",
        units::count(generation),
        units::counted(census.total(), "object"),
        units::counted(census.entries.len() as u64, "kind"),
        units::counted(census.unsettled.count, "cell"),
    ))
}
