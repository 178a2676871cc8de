//! Stepping, reading and saving a board.

use std::fmt;
use std::path::Path;

use super::Error;
use crate::error;
use crate::export;
use crate::format::{self, Format};
use crate::progress::Progress;
use crate::rule::{Rule, entropy};
use crate::space::{Size, Source, memory};
use crate::universe::run::Run;
use crate::view::theme::Theme;

/// A rectangle of cells; `x` runs right and `y` down. A board's top left is (0, 0), but a pattern
/// with no bounds has the coordinates that its file gives it, as in Golly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The first column.
    pub x: i64,
    /// The first row.
    pub y: i64,
    /// How many columns.
    pub width: u32,
    /// How many rows.
    pub height: u32,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// 0 for dead and 1 for alive; higher under a Generations rule. In a sandpile, the grains.
    pub state: u32,
    /// Under Entropy, the number of its group. Otherwise, and for a cell in no group, 0.
    pub group: u32,
    /// Under Entropy, its entropy. Otherwise 0.
    pub entropy: u8,
}

/// A board in an engine, made by [`Setup::start`](super::Setup::start).
///
/// ```
/// use agar::{Area, Setup};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("pile.agar");
/// // D is state 4, which a sandpile takes as 4 grains.
/// let mut pile = Setup::bytes("x = 1, y = 1\nD!").rule("Sandpile").size(3, 3).start()?;
/// pile.step(1)?;
/// pile.save(&path)?;
///
/// let resumed = Setup::file(&path).start()?;
/// let row = resumed.cells(Area { x: 0, y: 1, width: 3, height: 1 })?;
/// assert_eq!(row.iter().map(|cell| cell.state).collect::<Vec<_>>(), [1, 0, 1]);
/// assert_eq!((resumed.generation(), resumed.rule().as_str()), (1, "Sandpile"));
/// # Ok::<(), agar::Error>(())
/// ```
pub struct Simulation {
    pub(super) run: Run,
    pub(super) warnings: Vec<String>,
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Simulation").field("rule", &self.rule()).field("area", &self.area()))
            .field("generation", &self.generation())
            .finish_non_exhaustive()
    }
}

impl Simulation {
    /// Makes this many more generations.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        let stepped = Run::end_of(self.run.header(), generations)
            .and_then(|_| self.run.step(generations, &Progress::default()));
        self.warnings.extend(self.run.take_warning());
        stepped.map_err(Error)
    }

    /// Counted from 0, or on from the file's.
    pub fn generation(&self) -> u64 {
        self.run.header().generation
    }

    /// In its canonical spelling.
    pub fn rule(&self) -> String {
        self.run.header().world.rule.to_string()
    }

    /// The whole board. For a pattern with no bounds, a part of the plane that holds all of it.
    pub fn area(&self) -> Area {
        let header = self.run.header();
        let ([x, y], size) = (header.endless.map(|first| first.unwrap_or(0)), header.world.size);
        Area { x, y, width: size.width, height: size.height }
    }

    /// The cells whose [`state`](Cell::state) is not 0.
    pub fn population(&self) -> Result<u64, Error> {
        self.run.engine().population().map_err(Error)
    }

    /// The smallest area that holds every cell other than [`Cell::default`].
    pub fn bounding_box(&self) -> Result<Option<Area>, Error> {
        let (board, whole) = (self.area(), self.run.header().world.size.region());
        Ok(self.run.engine().bounding_box_in(whole).map_err(Error)?.map(|found| Area {
            x: board.x + i64::from(found.x),
            y: board.y + i64::from(found.y),
            width: found.size.width,
            height: found.size.height,
        }))
    }

    /// The cells of `area`, row by row. Those off the board are dead, on a torus too.
    pub fn cells(&self, area: Area) -> Result<Vec<Cell>, Error> {
        self.read(area).map_err(Error)
    }

    fn read(&self, area: Area) -> error::Result<Vec<Cell>> {
        /// No board lies so far out, so what is beyond may as well be here.
        const FAR: i64 = 1 << 61;
        if area.width == 0 || area.height == 0 {
            return Ok(Vec::new());
        }
        let (size, board) = (Size::checked(area.width, area.height)?, self.area());
        memory::check(size.area() * size_of::<Cell>() as u64, || {
            format!("a copy of {size} cells")
        })?;
        let mut plane = self.run.placed();
        plane.origin = [board.x - area.x.clamp(-FAR, FAR), board.y - area.y.clamp(-FAR, FAR)];
        let is_entropy = matches!(self.run.header().world.rule, Rule::Entropy(_));
        let unpacked = |&state: &u64| match entropy::Cell::from(state) {
            entropy::Cell { alive, entropy, group } if is_entropy => {
                Cell { state: alive.into(), group, entropy }
            }
            _ => Cell { state: state as u32, ..Cell::default() },
        };
        let mut cells: Vec<Cell> = Vec::with_capacity(size.area() as usize);
        for band in size.region().bands_of(plane.planes) {
            plane.read(band)?.each_row(|_, states| cells.extend(states.iter().map(unpacked)));
        }
        Ok(cells)
    }

    /// Replaces the file whole, or leaves it as it was. The extension names the format; `.agar`
    /// holds everything.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, header) = (path.as_ref(), self.run.header());
        let format = Format::named_by(path).map_err(Error)?;
        self.warnings.extend(format.check(header).map_err(Error)?);
        let colours = Theme::default().export_options(&header.world.rule, None);
        let options = format::Options { size_line: true, ..colours };
        export::save(path, format, header, self.run.engine(), &options).map_err(Error)
    }

    /// What has been dropped or changed in loading, stepping and saving, since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}
