//! `agar verify`

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;

use super::options::{self, BoardArgs, DEFAULT_INPUT, SetupArgs};
use super::terminal;
use crate::analysis::patches;
use crate::analysis::verify;
use crate::big::{Big, json_number};
use crate::engine::Backend;
use crate::engine::choice::EngineKind;
use crate::engine::hash;
use crate::error::{Error, Result, shown};
use crate::format::Reading;
use crate::progress::Progress;
use crate::scene::preset::Preset;
use crate::scene::read_file_with;
use crate::scene::request::Origin;
use crate::space::{CellMap, Rect};
use crate::units;

#[derive(clap::Args)]
#[command(
    after_help = "With no board named, reads input.txt if there is one, and else makes a soup."
)]
pub struct Args {
    /// How far to step, such as 1000, 2^40 or 1e30
    #[arg(long, default_value = "100", value_name = "N")]
    generations: Big,

    /// The engines to compare [default: gpu,reference; with --against, auto; with --sample, gpu, or hash where only that can go]
    #[arg(long, alias = "engine", value_delimiter = ',', value_name = "A,B")]
    engines: Vec<EngineKind>,

    /// Compare the last generation with this saved board instead, such as another program's
    #[arg(long, value_name = "FILE", conflicts_with = "sample")]
    against: Option<PathBuf>,

    /// For a board too large for the reference engine: check this many random patches of it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,

    #[command(flatten)]
    setup: SetupArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    board: BoardArgs,
}

impl Args {
    fn kinds(&self) -> Result<Vec<EngineKind>> {
        use EngineKind::{Auto, Gpu, Reference};
        let usage = |text: &str| Err(Error::Usage(text.into()));
        match (&self.engines[..], self.against.is_some(), self.sample.is_some()) {
            ([], true, _) => Ok(vec![Auto]),
            ([], _, true) => Ok(vec![Gpu]),
            ([], ..) => Ok(vec![Gpu, Reference]),
            ([engine] | [engine, Reference], _, true) => Ok(vec![*engine]),
            (_, _, true) => {
                usage("--sample checks one engine against the reference; name only that one")
            }
            ([_], false, _) => usage("--engines needs two engines to compare, as in gpu,reference"),
            (engines, ..) => Ok(engines.to_vec()),
        }
    }
}

/// Returns the exit status.
pub fn main(args: Args) -> Result<u8> {
    let fallback = if Path::new(DEFAULT_INPUT).exists() {
        Origin::File(DEFAULT_INPUT.into())
    } else {
        Origin::Preset(Preset::Soup)
    };
    let (mut kinds, request) = (args.kinds()?, args.board.request(fallback, 1024)?);
    let mut board = args.board.board(&request)?;
    if args.sample.is_some() && board.header.world.overflows() {
        board = options::within_bounds(board)?;
    }
    let (world, generations) = (&board.header.world, &args.generations);
    let is_vast =
        board.pattern.tree()?.is_some_and(|tree| tree.check_flat(Rect::EVERYWHERE).is_err());
    let is_far = *generations > u64::from(u32::MAX) && hash::refusal(world).is_none();
    if args.sample.is_some() && args.engines.is_empty() && (is_vast || is_far) {
        kinds = vec![EngineKind::Hash];
    }
    let in_strides = || {
        generations.to_u64().ok_or_else(|| {
            let cause = "engines cannot be compared all along so many generations; give --sample";
            Error::Usage(cause.into())
        })
    };
    let reading =
        Reading { rule: Some(&world.rule), alive: request.alive.as_ref(), ..Reading::default() };
    let saved = args.against.as_ref().map(|path| read_file_with(path, reading)).transpose()?;
    terminal::warnings(saved.iter().flat_map(|saved| saved.warnings.clone()));
    let backends: Vec<Backend> = kinds
        .iter()
        .map(|&kind| args.setup.open(kind, &board, generations))
        .collect::<Result<_>>()?;

    let progress = Progress::default();
    let (verdict, coverage) = terminal::with_bar(&progress, || match (&saved, args.sample) {
        (Some(saved), _) => {
            Ok((verify::against(&backends, &board, generations, saved, &progress)?, None))
        }
        (_, Some(patches)) => {
            patches::verify(&backends[0], &board, generations, patches, request.seed, &progress)
                .map(|(verdict, coverage)| (verdict, Some(coverage)))
        }
        _ if kinds.contains(&EngineKind::Reference) => {
            Ok((verify::engines(&backends, &board, in_strides()?, &progress)?, None))
        }
        _ => Ok((verify::fast_engines(&backends, &board, in_strides()?, &progress)?, None)),
    })?;
    terminal::warnings(verdict.warnings);

    let engines = verdict.engines;
    let mut sides: Vec<String> = engines.iter().map(|&name| name.to_owned()).collect();
    sides.extend(args.against.as_deref().map(shown));

    let mut object = json!({
        "agree": verdict.difference.is_none(),
        "generations": generations,
        "engines": engines,
        "population": verdict.population,
    });
    let mut text = format!(
        "{} agree after {} generations of {} ({}); population {}",
        sides.join(" and "),
        units::count(generations),
        world.rule,
        world
            .arena()
            .map_or("no bounds".into(), |arena| format!("{}, {} edges", arena.size, arena.edges)),
        units::count(verdict.population),
    );
    if let Some((found, between)) = &verdict.difference {
        object["generation"] = json!(found.generation);
        object["cells"] = json!(found.cells);
        object["x"] = json_number(&found.cell.x);
        object["y"] = json_number(&found.cell.y);
        let names = between.map(|side| sides[side].as_str());
        text = found.describe(names);
        if let Some(finding) = &verdict.finding {
            object["reproduced"] = json!(finding.is_reproduced());
            object["wrong"] = json!(finding.wrong(names));
            text += &format!("\n{}", finding.explain(names));
        }
    }
    if !verdict.stepping.is_empty() {
        let seconds: Vec<f64> = verdict.stepping.iter().map(Duration::as_secs_f64).collect();
        object["stepping_seconds"] = json!(seconds);
        object["checking_seconds"] = json!(verdict.checking.as_secs_f64());
    }
    if let Some(coverage) = coverage {
        object["patches"] = json!(coverage.patches);
        object["coverage"] = json!(coverage.share());
        text += &format!("\nchecked {coverage}");
    }
    if args.json { terminal::json(object) } else { terminal::result(text) }?;
    Ok(verdict.difference.is_some().into())
}
