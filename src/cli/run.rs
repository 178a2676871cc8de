//! `agar run`

use std::io::{ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::framing::{self, Frame};
use super::options::{self, BoardArgs, DEFAULT_INPUT, EngineArgs, PictureArgs};
use super::viewing::ViewArgs;
use super::{resuming, signals, terminal};
use crate::error::{Error, Result, shown};
use crate::export::stops::Stops;
use crate::export::{Columns, Event, Export, Goal, Interval, Resumed, fingerprint};
use crate::format::Format;
use crate::progress::Progress;
use crate::scene::request::{Origin, Request};
use crate::space::{Axis, Board};
use crate::units;

#[derive(clap::Args)]
#[command(after_help = "With no board named, reads input.txt.")]
pub struct Args {
    /// Generations to export, counted from the board as loaded; 0, 2^40, 1e30 and ranges such as 0..1000:50 work too
    #[arg(long, default_value = "1,10,100", value_name = "LIST", allow_negative_numbers = true)]
    at: Stops,

    /// Instead, stop at the first generation of a cycle, and write DIR/stable.<format>
    #[arg(long, conflicts_with_all = ["at", "stats", "checkpoint_every"])]
    until_stable: bool,

    /// Give up on --until-stable after this many generations [default: never]
    #[arg(long, value_name = "N", requires = "until_stable", value_parser = options::count)]
    within: Option<u64>,

    /// The folder for output1.txt and the rest; made if missing
    #[arg(long, default_value = ".", value_name = "DIR")]
    out: PathBuf,

    /// What to write [default: txt, or agar where txt cannot hold the states or the distances]
    #[arg(long)]
    format: Option<Format>,

    /// Give every grid or picture this rectangle; all is the least that holds every generation of --at
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, conflicts_with = "view")]
    frame: Option<Frame>,

    #[command(flatten)]
    picture: PictureArgs,

    #[command(flatten)]
    view: ViewArgs,

    /// Let an export replace the input file
    #[arg(long)]
    overwrite: bool,

    /// Keep DIR/checkpoint.agar up to date, every so many generations or after a time such as 30s, 5m or 1h
    #[arg(long, value_name = "INTERVAL")]
    checkpoint_every: Option<Interval>,

    /// Carry on from the snapshot that this same command left, to the files of an unbroken run
    #[arg(long, value_name = "SNAPSHOT", allow_hyphen_values = true)]
    resume: Option<PathBuf>,

    /// With --resume: the code that agar printed for the board that the run began from
    #[arg(long, value_name = "CODE", requires = "resume")]
    began_from: Option<String>,

    /// Write each generation's population and density to this CSV file; - is standard output
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,

    /// Generations between the rows of --stats
    #[arg(long, default_value = "1", value_name = "N", requires = "stats", value_parser = options::count_from_one)]
    stats_every: u64,

    #[command(flatten)]
    columns: Columns,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    /// The board that a new run starts from.
    fn board(&self, request: &Request) -> Result<Board> {
        self.board.board(request).map_err(|error| match error {
            Error::Read { source, .. } if source.kind() == ErrorKind::NotFound && !self.board.names_a_board() => {
                Error::Usage(format!("there is no {DEFAULT_INPUT} in this folder; name a file, or give --soup, --grains or --preset"))
            }
            other => other,
        })
    }

    /// Whether `request` gives the same board again, as a pipe or a file that has been replaced does not.
    fn can_make_again(&self, request: &Request) -> bool {
        let may_be_replaced = |path: &Path| {
            let is_own = |format: &Format| self.export(*format).may_write(path);
            self.overwrite && Format::ALL.iter().any(is_own)
        };
        request.file().is_none_or(|path: &Path| {
            path != Path::new("-")
                && path.is_file()
                && !path.starts_with("/dev")
                && !may_be_replaced(path)
        })
    }

    /// The board that a `resumed` run goes on from.
    fn resumed_board(&self, request: &Request, resumed: &mut Resumed) -> Result<Board> {
        let beginning = resuming::Beginning {
            request,
            can_be_made_again: self.can_make_again(request),
            is_wanted: self.until_stable,
            fingerprint: self.began_from.as_deref(),
        };
        resuming::board(resumed, &beginning)
    }

    /// The export in `format`, as far as it does not depend on the board.
    fn export(&self, format: Format) -> Export {
        Export {
            goal: if self.until_stable {
                Goal::Stable { within: self.within.unwrap_or(u64::MAX - 1) }
            } else {
                Goal::At(self.at.clone())
            },
            folder: self.out.clone(),
            format,
            falls_back_to_snapshot: false,
            options: Default::default(),
            input: None,
            checkpoint_every: self.checkpoint_every,
            checkpoint_on_stop: true,
            columns: self.columns,
            stats: self.stats.clone().map(|path: PathBuf| (path, self.stats_every)),
            resumed: None,
            began_from: None,
            seed: None,
        }
    }

    /// The options that tie a printed command to this very run, where its own words do not.
    fn pins(&self, request: &Request, export: &Export) -> Vec<String> {
        let mut pins: Vec<String> = Vec::new();
        if let Some(seed) = export.seed.filter(|_| !self.board.has_seed()) {
            pins.extend(["--seed".into(), seed.to_string()]);
        }
        if let Some(code) = &export.began_from
            && request.file().is_some()
            && self.began_from.is_none()
        {
            pins.extend(["--began-from".into(), code.clone()]);
        }
        pins
    }

    fn prints_stats(&self) -> bool {
        self.stats.as_deref() == Some(Path::new("-"))
    }
}

pub fn main(args: Args) -> Result<()> {
    if args.out.as_os_str() == "-" {
        return Err(Error::Usage(
            "--out takes a folder, and not standard output; `agar convert FILE -` prints a board, \
             and ./- is a folder of that name"
                .into(),
        ));
    }
    if !args.prints_stats() {
        return run(args, signals::cancel_on_interrupt, terminal::result);
    }
    if args.json {
        return Err(Error::Usage("--stats - and --json both need standard output".into()));
    }
    run(args, signals::cancel_on_interrupt, |line| {
        terminal::message(line);
        Ok(())
    })
}

/// `watch` is given the run's progress just before the stepping, and `print` each result.
pub(super) fn run(args: Args, watch: fn(Progress), print: fn(String) -> Result<()>) -> Result<()> {
    let mut request = args.board.request(Origin::File(DEFAULT_INPUT.into()), 1024)?;
    let mut resumed = args.resume.as_deref().map(Resumed::read).transpose()?;
    let (board, began_from, seed) = match &mut resumed {
        None => {
            let board = args.board(&request)?;
            let began_from = fingerprint(&board)?;
            let seed = request.seed_in_use(&board.header.world.rule);
            (board, Some(began_from), seed)
        }
        Some(resumed) => {
            // A command with no seed stands for whichever one its run drew.
            let drawn = resumed.bookmark.seed;
            request.seed = drawn.filter(|_| !args.board.has_seed()).unwrap_or(request.seed);
            let board = args.resumed_board(&request, resumed)?;
            let given =
                request.seed_in_use(&board.header.world.rule).filter(|_| args.board.has_seed());
            (board, resumed.bookmark.began_from.clone(), given.or(drawn))
        }
    };
    // The rows would run through the bar.
    let has_bar = !(args.prints_stats() && std::io::stdout().is_terminal());
    let (header, frame) = (board.header.clone(), board.exact_frame()?);
    let format = args.format.or(args.view.format());
    let is_video = args.view.video.is_some();
    let mut export = Export {
        falls_back_to_snapshot: format.is_none(),
        options: args.picture.options(&header.world.rule),
        input: request.file().filter(|_| !args.overwrite).map(PathBuf::from),
        resumed,
        began_from,
        seed,
        ..args.export(format.unwrap_or(Format::default_for(&header.world.rule)))
    };
    let pins = args.pins(&request, &export);
    let viewing =
        args.view.viewing(export.format, args.picture.scale, args.picture.theme.theme())?;
    // A view is not as large as the whole board at that scale.
    export.options.scale.take_if(|_| viewing.is_some());
    // Nobody takes a video for a file that loads again.
    terminal::warnings(
        export.check(&board)?.into_iter().filter(|_| !is_video).collect::<Vec<String>>(),
    );
    // A board takes about as many generations to settle as it has cells, if it is a sandpile.
    let generations = export.goal.generations();
    let likely =
        if args.until_stable { frame.area().min(generations.clone()) } else { generations.clone() };
    let backend = args.engine.setup.open(args.engine.engine, &board, likely)?;

    export.options.frame = framing::resolve(args.frame, &export, &backend, &board)?;
    export.falls_back_to_snapshot &= args.frame.is_none();

    let progress = Progress::default();
    watch(progress.clone());
    let mut outputs: Vec<Value> = Vec::new();
    let mut period: Option<u64> = None;
    let mut unprinted: Option<Error> = None;
    let mut report = |event: Event| match event {
        Event::Wrote { path, generation, population, origin } if args.json => {
            let (file, origin) = (path.to_string_lossy(), origin.map(|at| [at.x, at.y]));
            outputs.push(json!({ "file": file, "generation": generation, "population": population, "origin": origin }));
        }
        Event::Wrote { path, generation, population, .. } => {
            let path = shown(path.strip_prefix(".").unwrap_or(&path));
            let cycle = period
                .filter(|&period| period > 1)
                .map(|it| format!(", period {}", units::count(it)));
            let line = format!(
                "{path}: generation {}, population {}{}",
                units::count(generation),
                units::count(population),
                cycle.unwrap_or_default()
            );
            unprinted = unprinted.take().or(print(line).err());
        }
        Event::Period(found) => period = Some(found),
        Event::Warning(warning) => terminal::warnings([warning]),
        Event::FirstCheckpoint(path) => {
            resuming::print_command("If this run is cut off:", &path, &pins)
        }
        Event::Interrupted { path, after } => {
            let lead = format!("stopped after {after} generations. For the rest:");
            resuming::print_command(&lead, &path, &pins);
        }
    };
    let job = || match &viewing {
        Some(viewing) => viewing.run(&export, &backend, board, &progress, &mut report),
        None => export.run(&backend, board, &progress, &mut report),
    };
    let backend = if has_bar { terminal::with_bar(&progress, job) } else { job() }?;
    if !args.json {
        return unprinted.map_or(Ok(()), Err);
    }
    let object = json!({
        "engine": backend.name(),
        "adapter": backend.adapter(),
        "rule": header.world.rule.to_string(),
        "edges": header.world.topology.edges().name(),
        "width": frame.side(Axis::X),
        "height": frame.side(Axis::Y),
        "seed": seed,
        "period": period,
        "outputs": outputs,
    });
    print(terminal::json_line(object))
}
