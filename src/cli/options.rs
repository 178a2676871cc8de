//! Options that several subcommands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::terminal;
use crate::big::Big;
use crate::engine::Backend;
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error::{Error, Result};
use crate::format::Alive;
use crate::rule::Rule;
use crate::rule::find::places;
use crate::rule::sandpile::MAX_GRAINS;
use crate::scene::framing;
use crate::scene::mix::Mix;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request, Seeding};
use crate::scene::series::{Series, Symmetry};
use crate::space::{B0Reading, Board, EdgeChoice, FAR, Rect, Size};
use crate::view::theme::Stock;

/// The file that `run` reads when it is given nothing else.
pub const DEFAULT_INPUT: &str = "input.txt";

#[derive(clap::Args)]
#[command(next_help_heading = "Board")]
// clap leaves the group of a struct empty if another is flattened into it.
#[group(args = ["file", "soup", "grains", "fill", "preset", "pattern", "root", "seed", "states", "rule", "settings", "edges", "size", "b0", "alive"])]
pub struct BoardArgs {
    /// A pattern or a snapshot in any format; - is standard input
    #[arg(conflicts_with_all = ["soup", "preset", "pattern", "grains", "fill"])]
    file: Option<PathBuf>,

    /// Start from a random soup of this density, from 0 to 1
    #[arg(long, value_name = "DENSITY", value_parser = density, conflicts_with = "pattern", allow_negative_numbers = true)]
    soup: Option<f64>,

    /// The states that the soup's live cells mix evenly: all (from 1 up), or a list such as 1,2 or 0-13 [default: 1]
    #[arg(long, value_name = "STATES")]
    states: Option<Mix>,

    /// Start from a sandpile with this many grains on the middle cell
    #[arg(long, value_name = "N", value_parser = grains, conflicts_with_all = ["soup", "pattern"], allow_negative_numbers = true)]
    grains: Option<u32>,

    /// Start from a sandpile with this many grains on every cell
    #[arg(long, value_name = "N", value_parser = grains, conflicts_with_all = ["soup", "pattern"], allow_negative_numbers = true)]
    fill: Option<u32>,

    /// Start from a built-in scene
    #[arg(long, conflicts_with = "pattern")]
    preset: Option<Preset>,

    /// Start from a built-in pattern (see `agar patterns`)
    #[arg(long, value_name = "NAME")]
    pattern: Option<String>,

    /// Start from a soup of `agar search` with this root
    #[arg(long, value_name = "TEXT", requires = "number", conflicts_with_all = ["file", "soup", "preset", "pattern", "grains", "fill"])]
    root: Option<String>,

    /// That soup's number
    #[arg(long, value_name = "N", requires = "root", value_parser = count, allow_negative_numbers = true)]
    number: Option<u64>,

    /// That soup's symmetry [default: C1]
    #[arg(long, requires = "root", ignore_case = true, hide_possible_values = true)]
    symmetry: Option<Symmetry>,

    /// That soup's size, if its search had another than 16x16
    #[arg(long, value_name = "WxH", requires = "root")]
    soup_size: Option<Size>,

    /// That soup's density, if its search had another than 0.5
    #[arg(long, value_name = "DENSITY", requires = "root", value_parser = density)]
    soup_density: Option<f64>,

    /// A seed gives the same soup, and the same chance, on every engine and machine [default: random, and printed]
    #[arg(long)]
    seed: Option<u64>,

    #[command(flatten)]
    world: WorldArgs,
}

/// What takes the place of a file's own.
#[derive(clap::Args)]
pub struct WorldArgs {
    /// Such as B36/S23, B2/S34H, B2/S345/C4, LifeHistory, WireWorld, R5,C2,S33-57,B34-45, Sandpile or the path of a .rule or .wgsl file, perhaps with bounds as in B3/S23:K30*,20 [default: the file's, else B3/S23]
    #[arg(long)]
    rule: Option<String>,

    /// Sets a parameter of a rule in WGSL; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<String>,

    #[command(flatten)]
    folders: RuleFolders,

    /// What lies beyond the board [default: the file's; plane for a pattern with no bounds, dead for a soup]
    #[arg(long)]
    edges: Option<EdgeChoice>,

    /// The pattern is centred on a board of this size [default: the file's]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,

    /// What a rule with B0 means within bounds [default: background for RLE, Macrocell and patterns with no bounds; literal for soups and grids]
    #[arg(long, value_name = "READING")]
    b0: Option<B0Reading>,

    #[command(flatten)]
    marks: MarkArgs,
}

#[derive(clap::Args)]
pub struct MarkArgs {
    /// Which marks of a grid text are alive, such as X, XO or 1,2; the others are dead
    #[arg(long, value_name = "MARKS", allow_hyphen_values = true)]
    pub alive: Option<Alive>,
}

impl WorldArgs {
    pub fn request(&self, origin: Origin) -> Result<Request> {
        self.folders.install()?;
        let alive = self.marks.alive.clone();
        let request = Request {
            edges: self.edges,
            size: self.size,
            b0: self.b0,
            alive,
            settings: self.settings.clone(),
            seeding: Seeding::Never,
            ..Request::new(origin)
        };
        // Parsed here, not by clap, so that the caret in a message keeps its place.
        match &self.rule {
            Some(text) => request.under(text),
            None => Ok(request),
        }
    }
}

#[derive(clap::Args)]
pub struct RuleFolders {
    /// Another folder or zip of .rule and .wgsl files; may be repeated
    #[arg(long = "rules", value_name = "DIR")]
    folders: Vec<PathBuf>,
}

impl RuleFolders {
    pub fn install(&self) -> Result<()> {
        self.folders.iter().try_for_each(|folder| places::look_in(folder))
    }
}

/// `1000`, `1e6` or `2^20`.
pub fn count(text: &str) -> Result<u64, String> {
    let number = text.parse::<Big>().map_err(|error| error.to_string())?;
    number.to_u64().ok_or("expected a number below 2^64".into())
}

pub fn count_from_one(text: &str) -> Result<u64, String> {
    Some(count(text)?).filter(|&count| count > 0).ok_or("expected a number from 1 up".into())
}

pub fn threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    let threads = text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= 1024);
    threads.ok_or("expected a number of threads from 1 to 1024")
}

pub fn rectangle(text: &str) -> Result<Rect, &'static str> {
    let number =
        |part: &str| part.trim().parse::<i64>().ok().filter(|n| n.unsigned_abs() <= 2 * FAR as u64);
    let numbers: Option<Vec<i64>> = text.split(',').map(number).collect();
    let rect = match numbers.as_deref() {
        Some(&[x, y, width, height]) => Rect::from_ranges(x..x + width, y..y + height),
        _ => None,
    };
    rect.and_then(|rect| rect.intersection(Rect::EVERYWHERE))
        .ok_or("expected the top left, the width and the height, as in -50,0,100,80")
}

pub fn density(text: &str) -> Result<f64, &'static str> {
    let density = text.parse::<f64>().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or("expected a density from 0 to 1, such as 0.35")
}

fn grains(text: &str) -> Result<u32, String> {
    let grains = text.parse::<u32>().ok().filter(|&grains| grains <= MAX_GRAINS);
    grains.ok_or_else(|| format!("expected a number of grains from 0 to {MAX_GRAINS} (2³¹)"))
}

/// `2G`, `1.5 GiB` or `500mb`, in powers of 1024.
fn bytes(text: &str) -> Result<u64, &'static str> {
    const LEAST: f64 = 65536.0;
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|known: &&str| *known == prefix);
    let bytes = number.trim().parse::<f64>().ok().zip(power);
    let bytes = bytes.map(|(number, power)| number * 1024_f64.powi(power as i32));
    (bytes.filter(|&bytes: &f64| bytes >= LEAST).map(|bytes: f64| bytes as u64))
        .ok_or("expected an amount of memory from 64K up, such as 500M or 2G")
}

/// For work that needs bounds: gives an endless board roomy ones, and says so.
pub fn within_bounds(board: Board) -> Result<Board> {
    if !board.header.world.topology.is_endless() {
        return Ok(board);
    }
    let size = framing::roomy_size(&board);
    terminal::warnings([format!(
        "the pattern has no bounds, so it is put on a {size} board; --size chooses another"
    )]);
    framing::centred_on(board, size)
}

impl BoardArgs {
    pub fn names_a_board(&self) -> bool {
        self.file.is_some()
            || self.soup.is_some()
            || self.preset.is_some()
            || self.pattern.is_some()
            || self.root.is_some()
            || self.grains.or(self.fill).is_some()
    }

    pub fn has_seed(&self) -> bool {
        self.seed.is_some()
    }

    /// What was asked for. `fallback` serves where no board is named, and a soup that is not
    /// the preset has sides of `soup_side` unless `--size` is given.
    pub fn request(&self, fallback: Origin, soup_side: u32) -> Result<Request> {
        let series = self.root.clone().map(Series::new).map(|usual| Series {
            symmetry: self.symmetry.unwrap_or_default(),
            size: self.soup_size.unwrap_or(usual.size),
            density: self.soup_density.unwrap_or(usual.density),
            ..usual
        });
        let origin = (self.file.clone().map(Origin::File))
            .or(series
                .zip(self.number)
                .map(|(series, number)| Origin::Series(series.into(), number)))
            .or(self.pattern.clone().map(Origin::Pattern))
            .or(self.preset.map(Origin::Preset))
            .or(self.soup.map(|_| Origin::Preset(Preset::Soup)))
            .or(self.grains.or(self.fill).map(|_| Origin::Preset(Preset::Sandpile)))
            .unwrap_or(fallback);
        if self.soup.is_some() && self.preset.is_some_and(|preset| !preset.is_soup()) {
            let cause =
                "--soup goes only with the presets that are soups, such as soup, bugs and ising";
            return Err(Error::Usage(cause.into()));
        }
        if self.states.is_some() && !matches!(origin, Origin::Preset(preset) if preset.is_soup()) {
            return Err(Error::Usage("--states is for a soup; give --soup and a density".into()));
        }
        if self.grains.or(self.fill).is_some() && self.preset.is_some_and(|p| p != Preset::Sandpile)
        {
            return Err(Error::Usage("--grains and --fill go with no preset but sandpile".into()));
        }
        let is_plain_soup = matches!(origin, Origin::Preset(Preset::Soup)) && self.preset.is_none();
        let defaults = self.world.request(origin)?;
        Ok(Request {
            size: defaults.size.or(is_plain_soup.then_some(Size::new(soup_side, soup_side))),
            density: self.soup,
            states: self.states,
            seeding: if self.has_seed() { Seeding::Always } else { Seeding::IfLacking },
            grains: self.grains,
            fill: self.fill,
            seed: self.seed.unwrap_or(defaults.seed),
            ..defaults
        })
    }

    /// Makes the board, and prints its warnings and a seed that was drawn at random.
    pub fn board(&self, request: &Request) -> Result<Board> {
        let (board, warnings) = request.board()?;
        if let (Some(seed), None) = (request.seed_in_use(&board.header.world.rule), self.seed) {
            terminal::message(format_args!("seed {seed}"));
        }
        terminal::warnings(warnings);
        Ok(board)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// What steps the board
    #[arg(long, default_value = "auto")]
    pub engine: EngineKind,

    #[command(flatten)]
    pub setup: SetupArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(clap::Args)]
pub struct SetupArgs {
    /// A number or part of a name from `agar adapters` [default: the fastest]
    #[arg(long)]
    adapter: Option<String>,

    /// For the cpu and hash engines [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads)]
    threads: Option<NonZeroUsize>,

    /// The most that the hash engine may take, such as 500M or 2G [default: a quarter of what is free]
    #[arg(long, value_name = "BYTES", value_parser = bytes, allow_negative_numbers = true)]
    memory: Option<u64>,

    /// Skip the regions that have settled; the results are the same either way
    #[arg(long, default_value = "on")]
    sleep: Switch,
}

impl SetupArgs {
    pub fn setup(&self) -> EngineOptions {
        EngineOptions {
            adapter: self.adapter.clone(),
            threads: self.threads,
            sleep: self.sleep == Switch::On,
            memory: self.memory,
            ..EngineOptions::default()
        }
    }

    pub fn stay_awake(&mut self) {
        self.sleep = Switch::Off;
    }

    /// A backend for stepping this board for `generations`.
    pub fn open(
        &self,
        kind: EngineKind,
        board: &Board,
        generations: impl Into<Big>,
    ) -> Result<Backend> {
        let backend = kind.open_for(&self.setup(), board, &generations.into())?;
        terminal::warnings(backend.notice.take());
        Ok(backend)
    }
}

#[derive(clap::Args)]
pub struct PictureArgs {
    /// Pixels a cell in png, gif and svg [default: 1 for a png of squares, else what looks well]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub scale: Option<u32>,

    /// The colours of png, gif and svg
    #[arg(long, default_value = "midnight")]
    pub theme: Stock,
}

impl PictureArgs {
    pub fn options(&self, rule: &Rule) -> crate::format::Options {
        self.theme.theme().export_options(rule, self.scale)
    }
}
