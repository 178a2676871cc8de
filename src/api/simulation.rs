//! Stepping, reading, changing and saving a board.

use std::cell::RefCell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::stopper::BETWEEN_LOOKS;
use super::{Area, B0, Cell, Census, Edges, Error, Fate, Integer, Pattern, Rule, State, Stopper};
use crate::big::Big;
use crate::editor::{cells, files};
use crate::error;
use crate::format::{self, Format};
use crate::progress::Progress;
use crate::space::{Axis, BigRect, CellMap, Cells, FAR, Point, Rect, Size, World, memory};
use crate::universe::edit::Edit;
use crate::universe::{Run, Universe, end_of};
use crate::view::theme::Theme;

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
/// assert_eq!((resumed.generation()?, resumed.rule().as_str()), (1, "Sandpile"));
/// # Ok::<(), agar::Error>(())
/// ```
pub struct Simulation {
    /// Even a read may find that the GPU has failed, and have the processor take over.
    run: RefCell<Run>,
    /// The pattern's, beside which tables are looked for.
    file: Option<PathBuf>,
    warnings: Vec<String>,
    stopper: Stopper,
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Simulation").field("rule", &self.rule()).field("area", &self.area()))
            .field("generation", &format_args!("{}", self.run.borrow().generation()))
            .finish_non_exhaustive()
    }
}

impl Simulation {
    pub(super) fn new(mut run: Run, file: Option<&Path>, mut warnings: Vec<String>) -> Self {
        warnings.extend(run.take_warning());
        Self { run: run.into(), file: file.map(Into::into), warnings, stopper: Stopper::default() }
    }

    fn ask<T>(&self, question: impl FnMut(&Universe) -> error::Result<T>) -> Result<T, Error> {
        self.run.borrow_mut().ask(question).map_err(Error)
    }

    fn world(&self) -> World {
        self.run.borrow().header().world.clone()
    }

    /// Makes this many more generations. If it is stopped, or a pattern with no bounds outgrows
    /// the machine, the board is left whole at the last one that was made.
    /// It refuses to go past the last generation that [`generation`](Self::generation) can tell.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        let now = self.run.borrow().generation();
        if &now + generations > u64::MAX {
            return Err(Error(error::Error::Usage(format!(
                "{generations} generations after generation {now} is past the limit of 2⁶⁴ − 1; \
                 step_exact has none"
            ))));
        }
        self.step_exact(generations)
    }

    /// As [`step`](Self::step), for any number of generations.
    ///
    /// ```
    /// use agar::{Integer, Setup};
    ///
    /// let mut glider = Setup::bytes("x = 3, y = 3\nbo$2bo$3o!").start()?;
    /// glider.step_exact("4e30".parse::<Integer>()?)?;
    /// let [left, top, ..] = glider.exact_bounding_box()?.unwrap();
    /// assert_eq!([left, top], ["1e30".parse()?, "1e30".parse()?]);
    /// assert_eq!(glider.exact_population()?, Integer::from(5_u64));
    /// assert!(glider.bounding_box().is_err());
    /// # Ok::<(), agar::Error>(())
    /// ```
    pub fn step_exact(&mut self, generations: impl Into<Integer>) -> Result<(), Error> {
        let stepped = generations.into().count().and_then(|count: Big| self.advance(count));
        self.warnings.extend(self.run.get_mut().take_warning());
        stepped.map_err(Error)
    }

    fn advance(&mut self, generations: Big) -> error::Result<()> {
        let run = self.run.get_mut();
        run.universe().check_length(&generations)?;
        let end = end_of(run.header(), generations)?;
        let progress = self.stopper.progress();
        while run.generation() < end {
            progress.check()?;
            run.advance_to(&end, BETWEEN_LOOKS)?;
        }
        Ok(())
    }

    /// Works towards this many more generations for about so much `time`, and says how many are left.
    pub fn step_for(
        &mut self,
        generations: impl Into<Integer>,
        time: Duration,
    ) -> Result<Integer, Error> {
        let (run, count) = (self.run.get_mut(), generations.into().count().map_err(Error)?);
        run.universe().check_length(&count).map_err(Error)?;
        let end = end_of(run.header(), count).map_err(Error)?;
        run.advance_to(&end, time).map_err(Error)?;
        Ok(Integer::of(end - run.generation()))
    }

    /// Gives the present generation another number. The cells stay as they are.
    pub fn set_generation(&mut self, generation: impl Into<Integer>) -> Result<(), Error> {
        let mut board = self.ask(Universe::board)?;
        board.header.generation = generation.into().count().map_err(Error)?;
        self.run.get_mut().restore(&board).map_err(Error)
    }

    /// What becomes of the board, which stays as it is. A copy is followed for at most `within`
    /// generations, or else for some seconds' worth of work.
    pub fn fate(&self, within: Option<u64>) -> Result<Fate, Error> {
        Fate::of(&self.ask(Universe::board)?, within, &self.stopper).map_err(Error)
    }

    /// Counts and names the board's objects, and keeps so many `places` of each kind.
    pub fn census(&self, places: usize) -> Result<Census, Error> {
        let run: &mut Run = &mut self.run.borrow_mut();
        let take = |progress: &Progress| {
            run.ask(|board: &Universe| Census::take(board, board.world(), places, progress))
        };
        self.stopper.watch(take).map_err(Error)
    }

    /// Its cells as a value, where they are, without its bounds.
    pub fn pattern(&self) -> Result<Pattern, Error> {
        self.ask(|board: &Universe| Pattern::of(&board.board()?))
    }

    /// Something that another thread can end a long step, fate, census or save with.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Takes this [`stopper`](Self::stopper) in place of its own.
    pub fn set_stopper(&mut self, stopper: Stopper) {
        self.stopper = stopper;
    }

    /// The name of the engine that has the board now, such as `cpu`.
    pub fn engine_name(&self) -> &'static str {
        self.run.borrow().backend().name()
    }

    /// What lies beyond its bounds.
    pub fn edges(&self) -> Edges {
        Edges::of(self.world().topology.edges())
    }

    /// Its width and height, or `None` for a side that is endless.
    pub fn sides(&self) -> [Option<u32>; 2] {
        Axis::BOTH.map(|axis: Axis| self.world().topology.side(axis))
    }

    /// Counted from 0, or on from the file's. It is an error if that is past 2⁶⁴ − 1.
    pub fn generation(&self) -> Result<u64, Error> {
        let generation = self.run.borrow().generation();
        generation.to_u64().ok_or_else(|| {
            Error(error::Error::Usage(format!(
                "generation {} is past the limit of 2⁶⁴ − 1; exact_generation has none",
                crate::units::brief(&generation)
            )))
        })
    }

    /// The [`generation`](Self::generation), of any size.
    pub fn exact_generation(&self) -> Integer {
        Integer::of(self.run.borrow().generation())
    }

    /// The [`population`](Self::population), of any size.
    pub fn exact_population(&self) -> Result<Integer, Error> {
        self.ask(Universe::exact_population).map(Integer::of)
    }

    /// The x, y, width and height of the [`bounding_box`](Self::bounding_box), of any size.
    pub fn exact_bounding_box(&self) -> Result<Option<[Integer; 4]>, Error> {
        let bounds = self.ask(Universe::exact_bounds)?;
        Ok(bounds.map(|bounds: BigRect| {
            let [width, height] = Axis::BOTH.map(|axis: Axis| Integer::of(bounds.side(axis)));
            [Integer(bounds.first.x), Integer(bounds.first.y), width, height]
        }))
    }

    /// In its canonical spelling.
    pub fn rule(&self) -> String {
        self.world().rule.to_string()
    }

    /// The same as a value, which needs no file.
    pub fn parsed_rule(&self) -> Rule {
        Rule(self.world().rule)
    }

    /// How the rule's `B0` is read; `None` if empty space stays empty.
    pub fn b0(&self) -> Option<B0> {
        self.world().b0_in_effect().map(B0::of)
    }

    /// Changes the rule from this generation on. Cells in states that it lacks die, and another
    /// family takes the population as live cells.
    pub fn set_rule(&mut self, rule: &str) -> Result<(), Error> {
        self.put_under(&Rule::beside(rule, self.file.as_deref())?)
    }

    /// The same, for a rule that has been read.
    pub fn put_under(&mut self, rule: &Rule) -> Result<(), Error> {
        self.edit(vec![Edit::Rule(rule.0.clone())]).map_err(Error)
    }

    fn edit(&mut self, edits: Vec<Edit>) -> error::Result<()> {
        edits.into_iter().try_for_each(|edit: Edit| self.run.get_mut().edit(edit))
    }

    /// The whole board. For a pattern with no bounds, a part of the plane that holds all of it, or
    /// as much as an [`Area`] can.
    pub fn area(&self) -> Area {
        // Only a GPU that has failed cannot tell, and then nothing can be read of any area.
        let frame = self.ask(|board| Ok(board.header().exact_frame(board)?.clamped()));
        Area::start_of(frame.unwrap_or(self.world().topology.frame(None)))
    }

    /// The cells whose [`state`](Cell::state) is not 0. It is an error if they are too many.
    pub fn population(&self) -> Result<u64, Error> {
        self.ask(Universe::population)
    }

    /// The smallest area that holds every cell other than [`Cell::default`]. It is an error if no
    /// [`Area`] is that large; [`occupied_cells`](Self::occupied_cells) has no such limit.
    pub fn bounding_box(&self) -> Result<Option<Area>, Error> {
        self.ask(Universe::bounding_box)?.map(Area::of).transpose().map_err(Error)
    }

    /// Fills `states` with the [`state`](Cell::state) of each cell of `area`, row by row. Those off
    /// the board are dead, on a torus too.
    pub fn read<T: State>(&self, area: Area, states: &mut [T]) -> Result<(), Error> {
        let Some(rect) = area.holding(states.len()).map_err(Error)? else { return Ok(()) };
        self.ask(|board: &Universe| {
            board.world().rule.check_room(T::BITS)?;
            cells::read_dense(board, rect, states)
        })
    }

    /// Gives each cell of `area` its state from `states`, as [`set_cells`](Self::set_cells) does.
    pub fn write<T: State>(&mut self, area: Area, states: &[T]) -> Result<(), Error> {
        let Some(rect) = area.holding(states.len()).map_err(Error)? else { return Ok(()) };
        let edits = Cells::from_dense(Size::new(area.width, area.height), states)
            .and_then(|new: Cells| cells::overwriting(&self.world(), rect.corner(), new));
        edits.and_then(|edits: Vec<Edit>| self.edit(edits)).map_err(Error)
    }

    /// The cells of `area`, row by row. Those off the board are dead, on a torus too.
    pub fn cells(&self, area: Area) -> Result<Vec<Cell>, Error> {
        self.ask(|board| Self::cells_of(board, area))
    }

    fn cells_of(board: &Universe, area: Area) -> error::Result<Vec<Cell>> {
        if area.width == 0 || area.height == 0 {
            return Ok(Vec::new());
        }
        let (size, kind) = (Size::checked(area.width, area.height)?, board.kind());
        memory::check(size.area() * size_of::<Cell>() as u64, || {
            format!("a copy of {size} cells")
        })?;
        let is_near = |at: i64, side: u32| (-FAR..=FAR + 1 - i64::from(side)).contains(&at);
        if !(is_near(area.x, area.width) && is_near(area.y, area.height))
            && let Some(tree) = board.tree()?
        {
            let cells =
                tree.about(&Point::new(area.x, area.y).into())?.read(size.region().into())?;
            let mut found: Vec<Cell> = Vec::new();
            cells.each_row(|_, states| {
                found.extend(states.iter().map(|&s| Cell::unpacked(kind, s)))
            });
            return Ok(found);
        }
        // No other board has a cell so far out, so what is beyond may as well be here.
        let corner = Point::new(area.x.clamp(-2 * FAR, 2 * FAR), area.y.clamp(-2 * FAR, 2 * FAR));
        let mut cells: Vec<Cell> = Vec::with_capacity(size.area() as usize);
        for band in size.region().bands_of(kind.planes()) {
            board.read(Rect::from(band) + corner.offset())?.each_row(|_, states| {
                cells.extend(states.iter().map(|&state| Cell::unpacked(kind, state)));
            });
        }
        Ok(cells)
    }

    /// Every cell other than [`Cell::default`], after its x and y, in reading order. This costs
    /// those cells, however far apart they lie.
    pub fn occupied_cells(&self) -> Result<Vec<(i64, i64, Cell)>, Error> {
        let cells = self.ask(|board| board.board()?.pattern.cells())?;
        let kind = self.world().rule.kind();
        Ok(cells.into_iter().map(|(at, state)| (at.x, at.y, Cell::unpacked(kind, state))).collect())
    }

    /// Gives each cell (x, y) a [`state`](Cell::state). Under Entropy it leaves its group, and
    /// loses its entropy. If one is off the board, or the rule lacks its state, none is changed.
    ///
    /// ```
    /// let mut board = agar::Setup::empty().start()?;
    /// let far = 1_000_000_000_000;
    /// board.set_cells([(far - 1, 0, 1), (far, 0, 1), (far + 1, 0, 1)])?;
    /// board.step(1)?;
    /// let places: Vec<_> = board.occupied_cells()?.iter().map(|&(x, y, _)| (x, y)).collect();
    /// assert_eq!(places, [(far, -1), (far, 0), (far, 1)]);
    /// # Ok::<(), agar::Error>(())
    /// ```
    pub fn set_cells(
        &mut self,
        cells: impl IntoIterator<Item = (i64, i64, u32)>,
    ) -> Result<(), Error> {
        let cells = cells.into_iter().map(|(x, y, state)| (Point::new(x, y), state.into()));
        let edits = cells::setting(&self.world(), cells.collect());
        edits.and_then(|edits: Vec<Edit>| self.edit(edits)).map_err(Error)
    }

    /// Replaces the file whole, or leaves it as it was. The extension names the format; `.agar`
    /// holds everything.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let format = Format::named_by(path.as_ref()).map_err(Error)?;
        self.encode(Some(path.as_ref()), format).map(drop)
    }

    /// The content of a file in the format with this extension, such as `rle` or `agar`.
    pub fn to_bytes(&mut self, format: &str) -> Result<Vec<u8>, Error> {
        self.encode(None, files::format_named(format).map_err(Error)?)
    }

    fn encode(&mut self, path: Option<&Path>, format: Format) -> Result<Vec<u8>, Error> {
        let progress = self.stopper.progress();
        let write = |it: &Universe| files::write(it.header(), &progress.watch(it), path, format);
        let (bytes, warnings) = self.ask(write)?;
        self.warnings.extend(warnings);
        Ok(bytes)
    }

    /// A PNG to look at. Small cells are enlarged, and a huge board is drawn as its density.
    pub fn picture(&self) -> Result<Vec<u8>, Error> {
        self.ask(|board: &Universe| {
            let (header, mut png) = (board.header(), Vec::new());
            let scale = format::fitting_scale(&header.world, header.frame(board)?);
            let options = Theme::default().export_options(&header.world.rule, scale);
            format::write(&mut png, "the picture", Format::Png, header, board, &options)?;
            Ok(png)
        })
    }

    /// What has been dropped or changed in loading, stepping and saving, since the last call, and
    /// why [`Engine::Auto`](super::Engine::Auto) has left the GPU, if it has.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.extend(self.run.get_mut().take_warning());
        std::mem::take(&mut self.warnings)
    }
}
