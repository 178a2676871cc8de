//! Bytes to boards and back. `docs/formats.md` describes each format.
//!
//! A reader fills in a [`draft::Draft`], which holds the rules that all formats share. A writer
//! goes over what is occupied with [`bands`], or over every row of an [`extract::Extract`].

mod detect;
mod fault;
pub mod file;
mod golly;
mod grids;
pub mod images;
mod losses;
mod options;
mod patterns;
mod reading;
mod snapshot;
#[cfg(test)]
mod tests;
mod writing;
pub mod zipped;

use std::io::{BufWriter, Read, Write};
use std::path::Path;

pub use images::gif::Animation;
pub use images::picture::fitting_scale;
pub use options::{Options, PastRecord, Reading};
pub use patterns::apgcode::strips as apgcode_strips;
pub use reading::draft::Loaded;
pub use reading::marks::Alive;
pub use snapshot::{copy_with_bookmark, read_bookmark, read_past};

use crate::error::{Error, Result};
use crate::rule::{CellKind, Rule};
use crate::space::{CellMap, Header, MAX_SIDE, Point, Rect, World};
use fault::{FirstFailure, Outcome};
use grids::{grid, npy};
use images::{gif, picture, png, svg};
use patterns::{macrocell, plaintext, rle};
use reading::draft::Draft;
use writing::extract::Extract;
use writing::renumbered::Renumbered;
use writing::stripped::Stripped;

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
    /// Shapes, for a small pattern
    Svg,
    /// A NumPy array
    Npy,
    /// A snapshot, which holds everything
    Agar,
}

impl Format {
    pub const ALL: [Self; 9] = [
        Self::Txt,
        Self::Rle,
        Self::Cells,
        Self::Mc,
        Self::Png,
        Self::Gif,
        Self::Svg,
        Self::Npy,
        Self::Agar,
    ];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Txt => "txt",
            Self::Rle => "rle",
            Self::Cells => "cells",
            Self::Mc => "mc",
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Svg => "svg",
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
        if rule.kind() == CellKind::BINARY || rule.kind().marks().is_some() {
            Self::Txt
        } else {
            Self::Agar
        }
    }

    /// Refuses a board that the format cannot hold, and otherwise warns about what it drops, and
    /// about what Golly would make of the file.
    pub fn check(self, header: &Header) -> Result<Vec<String>> {
        let rule = &header.world.rule;
        let name = self.extension();
        if matches!(self, Self::Txt | Self::Cells | Self::Rle | Self::Mc)
            && let Some(content) = rule.kind().beyond_a_byte()
        {
            return Err(Error::Usage(format!(
                "{name} cannot hold the {content} of a board under {rule}; use npy or agar"
            )));
        }
        let has_marks = rule.kind().marks().is_some();
        if matches!(self, Self::Txt | Self::Cells) && rule.states() > 2 && !has_marks {
            return Err(Error::Usage(format!(
                "{name} holds only dead and live cells, but {rule} has {} states; \
                 use rle, mc, npy or agar",
                rule.states()
            )));
        }
        let lost = losses::warning(self, header);
        Ok(lost.into_iter().chain(golly::warnings(self, &header.world)).collect())
    }

    /// The same for the boards of a run, whose files are named by their generation, and whose
    /// input still has the notes. It names only what would change a board's future.
    pub fn check_for_run(self, world: &World) -> Result<Vec<String>> {
        let has_phases = world.stepping_rule().period() > 1;
        self.check(&Header {
            generation: u64::from(has_phases).into(),
            ..Header::new(world.clone())
        })
    }

    /// Whether [`check`](Self::check) names something that the file will not give back.
    pub fn drops_anything(self, header: &Header) -> bool {
        !losses::of(self, header).is_empty()
    }

    /// A warning about what these very cells lose in this format, where [`check`](Self::check)
    /// knows only their world.
    pub fn caveat(
        self,
        header: &Header,
        cells: &dyn CellMap,
        options: &Options,
    ) -> Result<Option<String>> {
        /// Golly reads the positions in RLE as 32-bit numbers.
        const GOLLYS_REACH: u32 = 1_000_000_000;
        // Cells that are too vast for a frame get the refusal that names the formats for them.
        let frame = || self.fits(header, cells).and_then(|()| header.frame(cells));
        Ok(match self {
            Self::Png | Self::Gif => shrinking(&header.world, frame()?, options),
            Self::Rle if header.world.topology.is_endless() => {
                let reach = Rect::cell(Point::ORIGIN).grown(GOLLYS_REACH);
                let warning = "Golly misplaces RLE's cells past 10⁹ from the origin; mc keeps them";
                (!reach.holds(frame()?)).then(|| warning.into())
            }
            Self::Rle | Self::Txt | Self::Cells | Self::Mc | Self::Svg | Self::Npy | Self::Agar => {
                None
            }
        })
    }

    /// Refuses cells that are spread too widely for a format that spells out every dead one.
    /// A bounded board always fits, as it has the size that its user chose.
    pub fn fits(self, header: &Header, cells: &dyn CellMap) -> Result<()> {
        /// A frame of more cells than this must have a live one in every [`SPARSE`].
        const LARGE: u128 = 1 << 32;
        const SPARSE: u128 = 1024;
        if !matches!(self, Self::Mc | Self::Agar)
            && let Some(tree) = cells.tree()?
            && let Err(Error::Vast(cause)) = tree.check_flat(Rect::EVERYWHERE)
        {
            let (name, cells) = (self.extension(), crate::units::brief(tree.population()));
            return Err(Error::Usage(format!(
                "{name} cannot hold this pattern of {cells} cells, which {cause}; use mc or agar"
            )));
        }
        match self {
            Self::Txt | Self::Cells | Self::Npy => {}
            Self::Rle | Self::Mc | Self::Png | Self::Gif | Self::Svg | Self::Agar => return Ok(()),
        }
        if !header.world.topology.is_endless() {
            return Ok(());
        }
        let frame = header.frame(cells)?;
        let cause = if frame.size().is_err() {
            format!("a side can be at most {MAX_SIDE}")
        } else if frame.area() > LARGE && u128::from(cells.population()?) * SPARSE < frame.area() {
            "nearly all of them are dead".into()
        } else {
            return Ok(());
        };
        let instead =
            if cells.kind().beyond_a_byte().is_some() { "agar" } else { "rle, mc or agar" };
        Err(Error::Usage(format!(
            "{} would spell out all {frame} cells of this board, but {cause}; use {instead}",
            self.extension()
        )))
    }
}

/// The warning for a picture of `frame` that cannot show each cell.
pub fn shrinking(world: &World, frame: Rect, options: &Options) -> Option<String> {
    (options.scale.is_none() && fitting_scale(world, frame).is_none()).then(|| {
        format!(
            "the picture is shrunk to densities, as the board is {frame}, and will not load as \
             that board; --scale 1 keeps each cell of up to 16,384 a side"
        )
    })
}

/// Reads a board in any format, gzipped or not. `name` is for messages.
///
/// `rule` replaces the file's rule and any topology that is not supported. Other bounds still hold.
pub fn read(input: impl Read, name: &str, rule: Option<&Rule>) -> Result<Loaded> {
    read_with(input, name, Reading { rule, ..Reading::default() })
}

/// The same, with all that the user has said about the file.
pub fn read_with(mut input: impl Read, name: &str, reading: Reading) -> Result<Loaded> {
    let mut draft = Draft::new(reading.rule);
    draft.path = reading.path;
    draft.alive = reading.alive;
    draft.is_reframed = reading.is_reframed;
    detect::read(&mut input, draft).map_err(|fault| fault.reading(name))
}

impl Format {
    /// Whether it spells out every cell of a rectangle.
    pub fn is_a_grid(self) -> bool {
        matches!(self, Self::Txt | Self::Cells | Self::Npy) || self.is_a_picture()
    }

    pub fn is_a_picture(self) -> bool {
        matches!(self, Self::Png | Self::Gif | Self::Svg)
    }

    /// As [`fits`](Self::fits), unless a `frame` says what is written.
    pub fn fits_in(self, frame: Option<Rect>, header: &Header, cells: &dyn CellMap) -> Result<()> {
        if frame.is_some() && self.is_a_grid() { Ok(()) } else { self.fits(header, cells) }
    }

    /// Whether `cells` have marks, and this format writes only the live cells among them.
    fn strips_marks(self, cells: &dyn CellMap) -> bool {
        matches!(self, Self::Txt | Self::Cells) && cells.kind().marks().is_some()
    }

    /// Where on the board a file's first cell lies. `None` for a tree or a snapshot.
    pub fn origin(
        self,
        header: &Header,
        cells: &dyn CellMap,
        options: &Options,
    ) -> Result<Option<Point>> {
        let rect = match options.frame {
            _ if self == Self::Rle => cells.bounding_box()?.unwrap_or(Rect::cell(Point::ORIGIN)),
            _ if !self.is_a_grid() => return Ok(None),
            Some(frame) => frame,
            None if self.strips_marks(cells) => header.frame(&Stripped(cells))?,
            None => header.frame(cells)?,
        };
        Ok(Some(rect.corner()))
    }
}

/// Refuses, before any work, a scale at which `frame` cannot be drawn. `name` is for messages.
pub fn check_scale(
    name: &str,
    format: Format,
    world: &World,
    frame: Rect,
    options: &Options,
) -> Result<()> {
    match format {
        Format::Png | Format::Gif => picture::Picture::new(world, frame, options, false)
            .map(drop)
            .map_err(|fault| fault.writing(name)),
        Format::Svg => svg::check(frame).map_err(|fault| fault.writing(name)),
        Format::Txt | Format::Rle | Format::Cells | Format::Mc | Format::Npy | Format::Agar => {
            Ok(())
        }
    }
}

/// Writes a board, pulling `cells` a band at a time. `name` is for messages.
///
/// Endless axes are cropped to the bounding box. A GIF gets one frame.
pub fn write(
    out: &mut dyn Write,
    name: &str,
    format: Format,
    header: &Header,
    cells: &dyn CellMap,
    options: &Options,
) -> Result<()> {
    format.check(header)?;
    format.fits_in(options.frame, header, cells)?;
    let mut out = BufWriter::with_capacity(1 << 16, FirstFailure { out, failure: None });
    let outcome = encode(&mut out, format, header, cells, options);
    match out.get_mut().failure.take() {
        Some(source) => Err(Error::Write { file: name.into(), source }),
        None => outcome.map_err(|fault| fault.writing(name)),
    }
}

/// RLE of a `frame` that holds all of `cells`, with its empty borders, or else of their bounding box.
pub fn rle_of(
    name: &str,
    header: &Header,
    cells: &dyn CellMap,
    frame: Option<Rect>,
) -> Result<Vec<u8>> {
    Format::Rle.fits(header, cells)?;
    let mut text: Vec<u8> = Vec::new();
    let written =
        Extract::board(header, cells, frame).and_then(|it| rle::write(&mut text, &it, None));
    written.map(|()| text).map_err(|fault| fault.writing(name))
}

fn encode(
    out: &mut dyn Write,
    format: Format,
    header: &Header,
    cells: &dyn CellMap,
    options: &Options,
) -> Outcome {
    let renumbered = Renumbered::new(header, cells)?;
    let cells = renumbered.as_ref().map_or(cells, |renumbered| renumbered);
    let stripped = Stripped(cells);
    let in_grid: &dyn CellMap = if format.strips_marks(cells) { &stripped } else { cells };
    let board = || Extract::board(header, in_grid, options.frame);
    let path = options.path.as_deref();
    match format {
        Format::Txt => grid::write(out, &board()?, options.size_line),
        Format::Rle => rle::write(out, &Extract::population(header, cells)?, path),
        Format::Cells => plaintext::write(out, &board()?, path),
        Format::Mc => macrocell::write(out, header, cells, path),
        Format::Png => png::write(out, &board()?, options),
        Format::Gif => gif::write(out, &board()?, options),
        Format::Svg => svg::write(out, &board()?, options),
        Format::Npy => npy::write(out, &board()?),
        Format::Agar => snapshot::write(out, header, cells, options),
    }?;
    Ok(out.flush()?)
}
