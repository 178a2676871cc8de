//! The one owner of a running board.

mod cells;
mod hashed;
mod replacing;
mod room;

use std::collections::HashSet;
use std::time::Duration;

use super::atlas::Atlas;
use super::idle::IdleCells;
use super::referee::Referee;
use super::state::State;
use crate::big::Big;
use crate::engine::gpu::survey::Resident;
use crate::engine::{Backend, Tally, Unit, hash};
use crate::error::{Error, Result};
use crate::gpu::Later;
use crate::progress::Progress;
use crate::space::{Board, Cells, Header, Notes, Pattern, Point, Rect, World};
use crate::units;

/// How long a run steps before it looks whether it has been cancelled.
pub const SLICE: Duration = Duration::from_millis(200);

/// A board that can be stepped, read and written at its true positions. On an endless axis it
/// makes room ahead of the pattern, so its cells are always those of the endless plane; where it
/// cannot, it stops with [`Error::Stuck`].
pub struct Universe {
    backend: Backend,
    header: Header,
    state: State,
    /// The cells that are not in `state`, as no engine need step them.
    idle: IdleCells,
    /// The generation at which the run is meant to end, if any; no room is made for more.
    horizon: Option<Big>,
    /// How many generations can pass before the room must be looked at again.
    clearance: u64,
    /// What the layout was made to take, as long as it has not been stepped.
    reserved: HashSet<Rect>,
    warning: Option<String>,
    writes: u64,
    /// Says when the backend's alternative is to have a turn.
    referee: Referee,
    /// The `hash` engine with all that it has learnt, while the other shows whether it is faster.
    parked: Option<Box<hash::HashLife>>,
}

/// The number of the generation that is `generations` on.
pub fn end_of(header: &Header, generations: impl Into<Big>) -> Result<Big> {
    let end = &header.generation + generations;
    if end.is_too_long() {
        return Err(Error::Usage("a generation's number can have at most 10,000 digits".into()));
    }
    Ok(end)
}

fn check_steppable(world: &World) -> Result<()> {
    if !world.overflows() {
        return Ok(());
    }
    Err(Error::Usage(format!("{}; give the board bounds with --size", world.need_for_bounds())))
}

impl Universe {
    /// Loads `board`, to be stepped without end.
    pub fn new(backend: Backend, board: &Board) -> Result<Self> {
        Self::until(backend, board, None)
    }

    /// Loads `board`, to be stepped for `generations`. A short run needs less room.
    pub fn for_run(backend: &Backend, board: &Board, generations: impl Into<Big>) -> Result<Self> {
        let generations: Big = generations.into();
        if generations > 0 {
            check_steppable(&board.header.world)?;
        }
        hashed::check_length(backend, &board.header.world, &generations)?;
        let end = end_of(&board.header, generations)?;
        Self::until(backend.clone(), board, Some(end))
    }

    fn until(backend: Backend, board: &Board, horizon: Option<Big>) -> Result<Self> {
        let mut universe =
            Self::resting(hashed::backend_for_board(backend, board)?, board, horizon);
        universe.lay_out(&[], 0)?;
        Ok(universe)
    }

    fn resting(backend: Backend, board: &Board, horizon: Option<Big>) -> Self {
        Self {
            backend,
            header: board.header.clone(),
            state: State::Resting(board.pattern.clone()),
            idle: IdleCells::default(),
            referee: Referee::new(horizon.is_some()),
            parked: None,
            horizon,
            clearance: 0,
            reserved: HashSet::new(),
            warning: None,
            writes: 0,
        }
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn world(&self) -> &World {
        &self.header.world
    }

    pub fn generation(&self) -> Big {
        self.header.generation.clone()
    }

    /// The generations since an `earlier` one, up to the most that 64 bits hold.
    pub fn since(&self, earlier: &Big) -> u64 {
        self.header.generation.saturating_sub(earlier).saturating_u64()
    }

    /// Returns those that it had.
    pub fn set_notes(&mut self, notes: Notes) -> Notes {
        std::mem::replace(&mut self.header.notes, notes)
    }

    /// Rises with each [`write`](Self::write), so that one can tell whether a failed edit made any.
    pub fn writes(&self) -> u64 {
        self.writes
    }

    /// Says, once, that another engine has taken the board over, or what else the backend has to say.
    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take().or_else(|| self.backend.notice.take())
    }

    /// Keeps for the user that this engine has taken over from the one that `failed`.
    pub fn warn_of_fallback(&mut self, failed: &Backend, generation: &Big, cause: &Error) {
        let (heir, failed) = match (self.backend.device(), failed.device()) {
            (Some(new), Some(old)) => (new.full_name(), old.full_name()),
            _ => {
                let engine = |backend: &Backend| format!("the {} engine", backend.name());
                (engine(&self.backend), engine(failed))
            }
        };
        let (generation, cause) = (units::count(generation), cause.without_advice());
        let warning =
            format!("{heir} carries on from generation {generation}, as {failed} cannot: {cause}");
        tracing::warn!("{warning}");
        self.warning = Some(warning);
    }

    /// `None` unless the cells have groups.
    pub fn tally(&self) -> Result<Option<Tally>> {
        self.tally_later()?.map(Later::wait).transpose()
    }

    /// The same, without waiting for a device.
    pub fn tally_later(&self) -> Result<Option<Later<Tally>>> {
        self.state.atlas().map_or(Ok(None), Atlas::tally)
    }

    /// `Some` while all the cells are on a GPU.
    pub fn resident(&self) -> Option<Resident> {
        self.state.atlas().filter(|_| self.idle.is_empty())?.resident()
    }

    /// What the cells take in their arena, if they are in one.
    pub fn arena_bytes(&self) -> u64 {
        self.state.atlas().map_or(0, |atlas| atlas.arena().bytes())
    }

    /// The group that holds `cell`, or the cell alone. `None` unless the cells have groups, and
    /// may be in empty space too.
    pub fn unit(&self, cell: Point) -> Result<Option<Unit>> {
        self.state.atlas().map_or(Ok(None), |atlas| atlas.unit(cell))
    }

    /// A copy of the board as it stands.
    pub fn board(&self) -> Result<Board> {
        Ok(self.board_within(u64::MAX)?.expect("there is no limit"))
    }

    /// The same, unless the copy would take more than `bytes`.
    pub fn board_within(&self, bytes: u64) -> Result<Option<Board>> {
        let pattern = match self.idle.is_empty() {
            true => self.state.pattern(bytes)?,
            false => Some(Pattern::copy(self, Rect::EVERYWHERE)?).filter(|it| it.bytes() <= bytes),
        };
        Ok(pattern.map(|pattern| Board { header: self.header.clone(), pattern }))
    }

    /// Makes room for writing all of `rects`, which is faster than making it for one at a time.
    pub fn reserve(&mut self, rects: &[Rect]) -> Result<()> {
        let has_place = |atlas: &Atlas| {
            rects.iter().all(|rect| self.reserved.contains(rect) || atlas.has_place_for(*rect))
        };
        match &self.state {
            State::Hashed(_) => Ok(()),
            State::Loaded(atlas) if has_place(atlas) => Ok(()),
            State::Loaded(_) | State::Resting(_) => self.lay_out(rects, 0),
        }
    }

    /// Replaces the cells from `corner` on, as [`Engine::write`](crate::engine::Engine::write) does.
    /// They must lie on the board, and suit the rule and the dish.
    pub fn write(&mut self, corner: Point, cells: &Cells) -> Result<()> {
        let rect = Rect::at(corner, cells.size());
        assert!(self.world().topology.rect().holds(rect), "the cells lie on the board");
        self.reserve(&[rect])?;
        self.clearance = 0;
        self.writes += 1;
        match &mut self.state {
            State::Loaded(atlas) => atlas.write(corner, cells)?,
            State::Hashed(engine) => engine.set_tree(engine.tree()?.written(corner, cells)?),
            State::Resting(_) => unreachable!("it has been laid out"),
        }
        Ok(())
    }

    /// Compiles what the whole run will need.
    pub fn prepare(&mut self) -> Result<()> {
        let generations = self.generations_left(0);
        self.state.atlas_mut().map_or(Ok(()), |atlas| atlas.prepare(generations))
    }

    /// Works towards `limit` more generations for about `budget`; returns how many were finished.
    pub fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let start = self.generation();
        self.advance_to(&(&start + limit), budget)?;
        Ok(self.since(&start))
    }

    /// Works towards generation `end` for about `budget`.
    pub fn advance_to(&mut self, end: &Big, budget: Duration) -> Result<()> {
        if *end <= self.header.generation {
            return Ok(());
        }
        check_steppable(self.world())?;
        self.advance_in_turns(end, budget)
    }

    fn advance_engine(&mut self, end: &Big, budget: Duration) -> Result<()> {
        /// An arena's engine counts in 64 bits, from below 2⁶³.
        const LONGEST: u64 = 1 << 62;
        if self.clearance == 0 {
            self.make_room().map_err(|error| self.stuck(error))?;
        }
        let outcome = match &mut self.state {
            State::Hashed(engine) => engine.advance(&mut self.header.generation, end, budget),
            State::Loaded(atlas) => {
                let (clock, left) = (self.header.clock(), end - &self.header.generation);
                if atlas.generation() != clock {
                    atlas.set_generation(clock);
                }
                let limit = left.saturating_u64().min(self.clearance).min(LONGEST);
                let outcome = atlas.advance(limit, budget);
                // An engine that runs out of memory may have made some generations first.
                let done = atlas.generation() - clock;
                self.header.generation += done;
                self.idle.cool(&self.header.world, clock, clock + done);
                self.clearance -= done;
                outcome.map(drop)
            }
            State::Resting(_) => unreachable!("it has been laid out"),
        };
        self.reserved.clear();
        outcome.map_err(|error| self.stuck(error))
    }

    /// Steps `generations`, unless `progress` is cancelled first.
    pub fn step(&mut self, generations: impl Into<Big>, progress: &Progress) -> Result<()> {
        let end = self.generation() + generations;
        while self.header.generation < end {
            progress.check()?;
            let before = self.generation();
            self.advance_to(&end, SLICE)?;
            progress.add(self.generation() - before);
        }
        Ok(())
    }

    /// `error` as [`Error::Stuck`], if it has left the board whole.
    fn stuck(&self, error: Error) -> Error {
        let is_whole = self.state.atlas().is_none()
            || matches!(error, Error::Memory { .. } | Error::Allocation { .. });
        if !is_whole || matches!(error, Error::Stuck { .. }) {
            return error;
        }
        error.stuck_at(self.generation())
    }
}
