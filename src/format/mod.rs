//! Bytes to boards and back. `docs/formats.md` describes each format.
//!
//! A reader fills in a [`draft::Draft`], which holds the rules that all formats share. A writer
//! pulls bands of rows from an [`extract::Extract`].

mod apgcode;
mod canvas;
mod detect;
mod draft;
mod extract;
mod fault;
pub mod file;
mod gif;
mod grid;
mod life;
mod macrocell;
mod mcell;
mod notes;
mod npy;
mod picture;
mod plaintext;
mod png;
mod rle;
mod rows;
mod rule_field;
mod runs;
mod shaded;
mod snapshot;
#[cfg(test)]
mod tests;
mod text;

use std::io::{BufWriter, Read, Write};
use std::path::Path;

pub use self::gif::Animation;
pub use apgcode::strips as apgcode_strips;
pub use picture::fitting_scale;

use crate::error::{Error, Result};
use crate::rule::{Phase, Rule};
use crate::space::{Board, Edges, Header, Source, World};
use draft::Draft;
use extract::Extract;
use fault::Outcome;

/// The formats that are written. More are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Grid text: rows of . and X
    Txt,
    /// Run-length encoding, as in Golly and LifeWiki
    Rle,
    /// Plaintext: rows of . and O
    Cells,
    /// Golly's Macrocell
    Mc,
    /// A picture
    Png,
    /// An animation
    Gif,
    /// A NumPy array
    Npy,
    /// A snapshot, which holds everything
    Agar,
}

impl Format {
    pub const ALL: [Self; 8] =
        [Self::Txt, Self::Rle, Self::Cells, Self::Mc, Self::Png, Self::Gif, Self::Npy, Self::Agar];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Txt => "txt",
            Self::Rle => "rle",
            Self::Cells => "cells",
            Self::Mc => "mc",
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Npy => "npy",
            Self::Agar => "agar",
        }
    }

    /// The format that a name asks for, in any case, looking through a final `.gz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let path = if file::is_gzip(path) { Path::new(path.file_stem()?) } else { path };
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// The same, with an error that says which names would do.
    pub fn named_by(path: &Path) -> Result<Self> {
        Self::of_path(path).ok_or_else(|| {
            let known = Self::ALL.map(|format| format!(".{}", format.extension())).join(", ");
            Error::Usage(format!(
                "the name {} does not tell the format; end it in one of {known}",
                crate::error::shown(path)
            ))
        })
    }

    pub fn default_for(rule: &Rule) -> Self {
        if rule.is_life_family() && rule.states() == 2 { Self::Txt } else { Self::Agar }
    }

    /// Refuses a board that the format cannot hold, and otherwise warns about what it drops.
    pub fn check(self, header: &Header) -> Result<Vec<String>> {
        let World { rule, edges, size } = &header.world;
        let name = self.extension();
        if matches!(self, Self::Txt | Self::Cells | Self::Rle | Self::Mc) && !rule.is_life_family()
        {
            let content =
                if matches!(rule, Rule::Entropy(_)) { "groups and entropy" } else { "grains" };
            return Err(Error::Usage(format!(
                "{name} cannot hold the {content} of a board under {rule}; use npy or agar"
            )));
        }
        if matches!(self, Self::Txt | Self::Cells) && rule.states() > 2 {
            return Err(Error::Usage(format!(
                "{name} holds only dead and live cells, but {rule} has {} states; \
                 use rle, mc, npy or agar",
                rule.states()
            )));
        }
        let mut warnings = Vec::new();
        match self {
            Self::Rle | Self::Mc => {
                if *edges == Edges::Dish {
                    warnings.push(format!(
                        "{name} cannot hold the dish, so the board is saved as a rectangle with \
                         dead edges; the agar format keeps it"
                    ));
                }
                let stays_full = |phase: &Phase| phase.transition.next(0x1ff);
                if self == Self::Mc
                    && rule.fills_empty_space()
                    && !rule.phases().iter().all(stays_full)
                {
                    warnings.push(format!(
                        "Golly opens a board under {rule} from rle, but not from mc"
                    ));
                }
                if rule.for_golly().is_none() {
                    warnings.push(format!(
                        "Golly has no schedules, so only agar will open this {name} file"
                    ));
                }
            }
            Self::Cells => {
                if header.endless.contains(&None) {
                    warnings.push(format!(
                        "cells cannot hold the board's bounds ({size}, {edges} edges), so the \
                         pattern will load on the endless plane"
                    ));
                }
                if *rule != Rule::life() {
                    warnings.push(format!(
                        "cells cannot hold the rule {rule}, so the pattern will load as B3/S23"
                    ));
                }
            }
            Self::Txt | Self::Png | Self::Gif | Self::Npy | Self::Agar => {}
        }
        Ok(warnings)
    }
}

/// A board as a file described it.
///
/// On an endless axis the cells are cropped to their bounding box, or are one dead cell.
#[derive(Debug)]
pub struct Loaded {
    pub board: Board,
    /// `txt`, `rle`, `cells`, `life105`, `life106`, `mc`, `mcl`, `apgcode`, `png`, `npy` or `agar`.
    pub format: &'static str,
    pub warnings: Vec<String>,
    /// The cells have states above 1, but there is no rule for them: the board's is a stand-in.
    pub needs_rule: bool,
    /// Whether the file says where its pattern lies, so that the place is not just a convention.
    pub placed: bool,
}

/// Reads a board in any format, gzipped or not. `name` is for messages.
///
/// `rule` replaces the file's rule and any topology that is not supported. Other bounds still hold.
pub fn read(mut input: impl Read, name: &str, rule: Option<&Rule>) -> Result<Loaded> {
    detect::read(&mut input, Draft::new(rule)).map_err(|fault| fault.reading(name))
}

/// The choices that some writers leave open.
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether grid text starts with its size.
    pub size_line: bool,
    /// Pixels a cell. With `None` a PNG of squares has 1, other pictures have [`fitting_scale`],
    /// and a huge board is drawn as its density.
    pub scale: Option<u32>,
    /// By state, from dead, or by [shade](crate::space::shade). States past the end use the last one.
    pub colours: Vec<[u8; 3]>,
    /// Beyond the dish, or a hex board's rhombus.
    pub outside: [u8; 3],
}

impl Default for Options {
    fn default() -> Self {
        let colours = vec![[16, 18, 24], [236, 240, 232], [70, 110, 170]];
        Self { size_line: false, scale: None, colours, outside: [44, 46, 54] }
    }
}

/// Refuses, before any work, a scale at which `world` cannot be drawn.
pub fn check_scale(format: Format, world: &World, options: &Options) -> Result<()> {
    match format {
        Format::Png | Format::Gif => {
            picture::Picture::new(world, world.size.region(), options, false)
                .map(drop)
                .map_err(|fault| fault.writing("the picture"))
        }
        _ => Ok(()),
    }
}

/// Writes a board, pulling `cells` a band at a time. `name` is for messages.
///
/// Endless axes are cropped to the bounding box, except in a GIF, which gets one frame.
pub fn write(
    out: &mut dyn Write,
    name: &str,
    format: Format,
    header: &Header,
    cells: &dyn Source,
    options: &Options,
) -> Result<()> {
    format.check(header)?;
    let mut out = BufWriter::with_capacity(1 << 16, out);
    encode(&mut out, format, header, cells, options).map_err(|fault| fault.writing(name))
}

fn encode(
    out: &mut dyn Write,
    format: Format,
    header: &Header,
    cells: &dyn Source,
    options: &Options,
) -> Outcome {
    let board = || Extract::board(header, cells);
    match format {
        Format::Txt => grid::write(out, &board()?, options.size_line),
        Format::Rle => rle::write(out, &Extract::population(header, cells)?),
        Format::Cells => plaintext::write(out, &board()?),
        Format::Mc => macrocell::write(out, &Extract::population(header, cells)?),
        Format::Png => png::write(out, &board()?, options),
        Format::Gif => gif::write(out, &header.world, cells, options),
        Format::Npy => npy::write(out, &board()?),
        Format::Agar => snapshot::write(out, &board()?),
    }?;
    Ok(out.flush()?)
}
