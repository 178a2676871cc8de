//! The one owner of a running board.

mod hashed;
mod promotion;
mod rescue;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::atlas::{Atlas, room_around};
use super::referee::Referee;
use super::spacing;
use super::spare::{Change, Spare};
use super::state::State;
use crate::big::Big;
use crate::engine::gpu::survey::Resident;
use crate::engine::{Backend, Tally, Unit, hash};
use crate::error::{Error, Result};
use crate::gpu::Later;
use crate::progress::Progress;
use crate::rule::CellKind;
use crate::space::tile_hash::TileHash;
use crate::space::{Arena, Blocks, Board, CellMap, Cells, Header, Offset, Pattern, Point, Rect};
use crate::space::{Notes, Tree, World};

/// A board that can be stepped, read and written at its true positions. On an endless axis it
/// makes room ahead of the pattern, so its cells are always those of the endless plane; where it
/// cannot, it stops with [`Error::Stuck`].
pub struct Universe {
    backend: Backend,
    header: Header,
    state: State,
    /// The generation at which the run is meant to end, if any; no room is made for more.
    horizon: Option<Big>,
    /// How many generations can pass before the room must be looked at again.
    clearance: u64,
    /// What the layout was made to take, as long as it has not been stepped.
    reserved: HashSet<Rect>,
    warning: Option<String>,
    writes: u64,
    /// Kept for a run on a backend that has a fallback.
    spare: Option<Spare>,
    /// The same board on the fallback, if a read has found that the device failed.
    successor: OnceCell<Box<Universe>>,
    /// Says when the backend's alternative is to have a turn.
    referee: Referee,
    /// The `hash` engine with all that it has learnt, while the other shows whether it is faster.
    parked: Option<Box<hash::HashLife>>,
    /// How much longer to step before a promotion is considered.
    until_review: Duration,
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
    Err(Error::Usage(format!(
        "under {} empty space comes alive (B0), which fills the endless plane; give the board bounds with --size",
        world.rule
    )))
}

impl Universe {
    /// Loads `board`, to be stepped without end. Its history is what outlives a device that fails.
    pub fn new(backend: Backend, board: &Board) -> Result<Self> {
        Self::until(backend, board, None)
    }

    /// Loads `board`, to be stepped for `generations`. A short run needs less room.
    /// If the device fails at any time, the backend's fallback takes over.
    pub fn for_run(backend: &Backend, board: &Board, generations: impl Into<Big>) -> Result<Self> {
        let generations: Big = generations.into();
        if generations > 0 {
            check_steppable(&board.header.world)?;
        }
        hashed::check_length(backend, &board.header.world, &generations)?;
        let end = end_of(&board.header, generations)?;
        let mut run = Self::until(backend.clone(), board, Some(end))?;
        let may_meet_a_gpu = run.backend.fallback.is_some()
            || run.backend.hash.is_some() && run.backend.alternative.is_some();
        run.spare = may_meet_a_gpu.then(|| Spare::new(board));
        Ok(run)
    }

    fn until(backend: Backend, board: &Board, horizon: Option<Big>) -> Result<Self> {
        let mut universe = Self::resting(hashed::suiting(backend, board)?, board, horizon);
        universe.lay_out(&[], 0)?;
        Ok(universe)
    }

    fn resting(backend: Backend, board: &Board, horizon: Option<Big>) -> Self {
        Self {
            backend,
            header: board.header.clone(),
            state: State::Resting(board.pattern.clone()),
            referee: Referee::new(horizon.is_some()),
            parked: None,
            until_review: promotion::BETWEEN_REVIEWS,
            horizon,
            clearance: 0,
            reserved: HashSet::new(),
            warning: None,
            writes: 0,
            spare: None,
            successor: OnceCell::new(),
        }
    }

    pub fn backend(&self) -> &Backend {
        self.successor.get().map_or(&self.backend, |successor| &successor.backend)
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
        self.hand_over();
        self.warning.take().or_else(|| self.backend.notice.take())
    }

    /// `None` unless the cells have groups.
    pub fn tally(&self) -> Result<Option<Tally>> {
        self.ask(|state| state.atlas().map_or(Ok(None), Atlas::tally)?.map(Later::wait).transpose())
    }

    /// The same, without waiting for a device. Nothing takes over if that fails.
    pub fn tally_later(&self) -> Result<Option<Later<Tally>>> {
        self.ask(|state| state.atlas().map_or(Ok(None), Atlas::tally))
    }

    /// `Some` while the cells are on a GPU.
    pub fn resident(&self) -> Option<Resident> {
        let universe = self.successor.get().map_or(self, Box::as_ref);
        universe.state.atlas()?.resident()
    }

    /// The group that holds `cell`, or the cell alone. `None` unless the cells have groups, and
    /// may be in empty space too.
    pub fn unit(&self, cell: Point) -> Result<Option<Unit>> {
        self.ask(|state| state.atlas().map_or(Ok(None), |atlas| atlas.unit(cell)))
    }

    /// A copy of the board as it stands.
    pub fn board(&self) -> Result<Board> {
        Ok(self.board_within(u64::MAX)?.expect("there is no limit"))
    }

    /// The same, unless the copy would take more than `bytes`.
    pub fn board_within(&self, bytes: u64) -> Result<Option<Board>> {
        let pattern = self.ask(|state| match state {
            State::Loaded(atlas) => atlas.pattern(bytes),
            State::Hashed(engine) => Ok(Some(engine.tree()?.clone().into())),
            State::Resting(pattern) => Ok(Some(pattern.clone())),
        })?;
        Ok(pattern.map(|pattern| Board { header: self.header.clone(), pattern }))
    }

    /// Becomes `board`. If that needs a new engine and none can be had, the old board stays.
    pub fn restore(&mut self, board: &Board) -> Result<()> {
        self.surviving(|universe| universe.load_board(board))?;
        if let Some(spare) = &mut self.spare {
            spare.note_restore(board);
        }
        Ok(())
    }

    fn load_board(&mut self, board: &Board) -> Result<()> {
        let backend = hashed::suiting(self.backend.clone(), board)?;
        let next = Self::resting(backend, board, self.horizon.clone());
        if next.backend.hash.is_some() {
            return self.give_way_to_hashed(next);
        }
        let occupied = next.occupied_if_endless()?;
        let best =
            spacing::layouts(&self.backend, next.world(), &occupied, next.generations_left(0))
                .next()
                .and_then(Result::ok);
        let takes =
            |layout| self.state.atlas().is_some_and(|old| old.takes(layout, next.world().topology));
        if best.as_ref().is_some_and(takes) {
            let old = std::mem::replace(self, next);
            return self.load(old.state.into_atlas(), board.pattern.clone(), &[], 0);
        }
        self.give_way_to(next)
    }

    /// Loads `next`, which is resting, and becomes it. If that fails, the old board stays.
    fn give_way_to(&mut self, mut next: Self) -> Result<()> {
        let is_on_device = |universe: &Self| universe.backend.device.is_some();
        if is_on_device(self) && is_on_device(&next) {
            let fallback = next.backend.fallback.take();
            let beside = next.lay_out(&[], 0);
            next.backend.fallback = fallback;
            // A device may have room for either board, and not for both.
            if beside.is_err_and(|error| error.is_refusal()) {
                self.rest();
            }
        }
        if next.state.is_resting()
            && let Err(error) = next.lay_out(&[], 0)
        {
            if is_on_device(self) && self.state.is_resting() {
                // At rest the board is whole too, and the next step tries again.
                let _ = self.lay_out(&[], 0);
            }
            return Err(error);
        }
        *self = next;
        Ok(())
    }

    /// Frees the engine, if the cells can be copied out of it.
    fn rest(&mut self) {
        let Ok(board) = self.board() else { return };
        self.state = State::Resting(board.pattern);
        self.clearance = 0;
        self.reserved.clear();
        // A device frees memory when it is next polled. Any fault shows again in the next load.
        let _ = self.backend.check();
    }

    /// Becomes `board` in a new engine of `backend`. The old engine is given up first, and is not
    /// asked anything, so this serves after it has failed.
    pub fn restart(&mut self, backend: Backend, board: &Board) -> Result<()> {
        *self = Self::resting(hashed::suiting(backend, board)?, board, self.horizon.clone());
        self.lay_out(&[], 0)
    }

    /// Moves the board to another engine. If that cannot hold it, the old one stays.
    pub fn switch_to(&mut self, backend: Backend) -> Result<()> {
        self.surviving(|old| old.move_to(backend.clone(), old.world().clone(), Offset::ZERO))
    }

    /// Changes the rule or the topology, and moves the cells by `shift`. They become what the new
    /// world can [hold of them](World::adopt). If that fails, the old board stays.
    /// Says whether it was done in place, in which case no cell has changed.
    pub fn set_world(&mut self, world: World, shift: Offset) -> Result<bool> {
        let is_in_place = self.surviving(|universe| universe.change_world(world.clone(), shift))?;
        self.record(|| Change::World(world, shift));
        Ok(is_in_place)
    }

    fn change_world(&mut self, world: World, shift: Offset) -> Result<bool> {
        world.check()?;
        if shift != Offset::ZERO || !world.keeps_cells_of(self.world()) {
            return self.move_to(self.backend.clone(), world, shift).map(|()| false);
        }
        if self.backend.hash.is_some() {
            return self.move_to(self.backend.clone(), world, shift).map(|()| true);
        }
        self.parked = None;
        if let Some(atlas) = self.state.atlas_mut() {
            let same = Arena { rule: world.stepping_rule(), ..atlas.arena().clone() };
            atlas.set_arena(world.stepping_arena().unwrap_or(same));
        }
        self.header.world = world;
        self.clearance = 0;
        Ok(true)
    }

    fn move_to(&mut self, backend: Backend, world: World, shift: Offset) -> Result<()> {
        let header = Header { world: world.clone(), ..self.header.clone() };
        if !world.topology.is_endless() {
            let backend = hashed::for_world(backend.clone(), &world)?;
            let has_other_ways = backend.device.is_some() && self.backend.device.is_some()
                || backend.fallback.is_some();
            match self.move_directly(backend.clone(), header.clone(), shift) {
                Err(error) if error.is_refusal() && has_other_ways => {}
                moved => return moved,
            }
        }
        let pattern = world.adopt(&self.board()?.pattern.shifted(shift))?;
        let board = Board { header, pattern };
        let backend = hashed::suiting(backend, &board)?;
        self.give_way_to(Self::resting(backend, &board, self.horizon.clone()))
    }

    /// A bounded board can go from engine to engine, with no copy in between.
    fn move_directly(&mut self, backend: Backend, header: Header, shift: Offset) -> Result<()> {
        let world = &header.world;
        let layout = spacing::layouts(&backend, world, &[], 0).next().expect("there is one")?;
        let mut atlas = Atlas::new(&backend, layout, world, self.state.cells()?, shift)?;
        atlas.set_generation(header.clock());
        self.state = State::Loaded(Box::new(atlas));
        self.backend = backend;
        self.header = header;
        self.clearance = 0;
        self.reserved.clear();
        Ok(())
    }

    /// Makes room for writing all of `rects`, which is faster than making it for one at a time.
    pub fn reserve(&mut self, rects: &[Rect]) -> Result<()> {
        self.surviving(|universe| universe.make_place(rects))
    }

    fn make_place(&mut self, rects: &[Rect]) -> Result<()> {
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
        self.surviving(|universe| {
            universe.make_place(&[rect])?;
            universe.clearance = 0;
            universe.writes += 1;
            match &mut universe.state {
                State::Loaded(atlas) => atlas.write(corner, cells)?,
                State::Hashed(engine) => engine.set_tree(engine.tree()?.written(corner, cells)?),
                State::Resting(_) => unreachable!("it has been laid out"),
            }
            Ok(())
        })?;
        self.record(|| Change::Write(corner, cells.clone()));
        Ok(())
    }

    /// Compiles what the whole run will need.
    pub fn prepare(&mut self) -> Result<()> {
        let generations = self.generations_left(0);
        self.surviving(|universe| {
            universe.state.atlas_mut().map_or(Ok(()), |atlas| atlas.prepare(generations))
        })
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
        let started = Instant::now();
        self.surviving(|universe| universe.advance_in_turns(end, budget))?;
        self.tend_spare(started.elapsed());
        self.consider_promotion(end, started.elapsed())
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
            self.advance_to(&end, Duration::from_millis(200))?;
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

    /// How many generations to make room for, which is at least `least`.
    fn generations_left(&self, least: u64) -> u64 {
        let left = self.horizon.as_ref().map(|end: &Big| end.saturating_sub(self.generation()));
        let left = left.map_or(u64::MAX, |left: Big| left.saturating_u64());
        if self.world().overflows() { 0 } else { left.max(least) }
    }

    fn occupied_if_endless(&self) -> Result<Vec<Rect>> {
        if self.world().topology.is_endless() {
            return self.occupied(Rect::EVERYWHERE);
        }
        Ok(Vec::new())
    }

    /// Leaves a clearance of at least one generation.
    fn make_room(&mut self) -> Result<()> {
        if let State::Hashed(_) = self.state {
            return Ok(());
        }
        let World { rule, topology, .. } = self.world();
        if let Some(atlas) = self.state.atlas() {
            let reach = u64::from(rule.reach());
            let room = if topology.is_endless() { atlas.room(*topology)? } else { u64::MAX };
            // With less, looking at the room again and again would cost more than making new.
            let enough = (u64::from(atlas.margin()) / reach / 4).clamp(1, self.generations_left(1));
            if room / reach >= enough {
                self.clearance = room / reach;
                return Ok(());
            }
        }
        self.lay_out(&[], 1)?;
        if self.clearance == 0 && self.backend.hash.is_none() {
            let cause = "the pattern has come 10¹⁸ cells from the origin, which is the limit of \
                         all engines but hash"
                .into();
            return Err(Error::Stuck { generation: self.generation(), cause });
        }
        Ok(())
    }

    /// Loads the cells afresh, with a place for `wanted` and room for at `least` so many generations.
    fn lay_out(&mut self, wanted: &[Rect], least: u64) -> Result<()> {
        let pattern = self.board()?.pattern;
        let old = std::mem::replace(&mut self.state, State::Resting(pattern.clone())).into_atlas();
        self.load(old, pattern, wanted, least)
    }

    /// Loads `pattern`, which is resting, in the `old` engine or a new one. Under `auto`, what no
    /// arena can hold goes to the `hash` engine.
    fn load(
        &mut self,
        old: Option<Atlas>,
        pattern: Pattern,
        wanted: &[Rect],
        least: u64,
    ) -> Result<()> {
        if self.backend.hash.is_some() {
            return self.load_tree(Tree::of(&pattern)?);
        }
        let loaded = self.load_atlas(old, pattern, wanted, least);
        if loaded.is_err() && self.backend.check().is_ok() && self.give_up_engine() {
            return Ok(());
        }
        loaded
    }

    /// The same in an arena, of this backend or else of its fallback.
    fn load_atlas(
        &mut self,
        old: Option<Atlas>,
        pattern: Pattern,
        wanted: &[Rect],
        least: u64,
    ) -> Result<()> {
        self.clearance = 0;
        self.reserved.clear();
        let started = Instant::now();
        let (world, generations) = (self.world().clone(), self.generations_left(least));
        world.check()?;
        let mut occupied = self.occupied_if_endless()?;
        occupied.extend(wanted);
        let load = |backend: &Backend, old: Option<Atlas>| {
            spacing::load(backend, old, &world, &pattern, &occupied, wanted, generations)
        };
        let mut atlas = match (load(&self.backend, old), self.backend.fallback.as_deref()) {
            (Err(refusal), Some(fallback)) => {
                let atlas = load(fallback, None)?;
                let generation = self.generation();
                self.warning = Some(rescue::notice(&self.backend, fallback, &generation, &refusal));
                self.backend = fallback.clone();
                atlas
            }
            (outcome, _) => outcome?,
        };
        atlas.set_generation(self.header.clock());
        self.clearance = if world.topology.is_endless() {
            let to_limit = |cells: Rect| room_around(cells, Rect::EVERYWHERE, world.topology);
            let room = Rect::hull(occupied).map_or(u64::MAX, to_limit).min(atlas.margin().into());
            room / u64::from(world.rule.reach())
        } else {
            u64::MAX
        };
        self.reserved.extend(wanted);
        self.referee.note_loading(started.elapsed());
        self.state = State::Loaded(Box::new(atlas));
        Ok(())
    }
}

impl CellMap for Universe {
    fn kind(&self) -> CellKind {
        self.world().rule.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        self.ask(|state| state.cells()?.read(rect))
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.ask(|state| state.cells()?.occupied(within))
    }

    fn bounding_box_in(&self, within: Rect) -> Result<Option<Rect>> {
        self.ask(|state| state.cells()?.bounding_box_in(within))
    }

    fn population(&self) -> Result<u64> {
        self.ask(|state| state.cells()?.population())
    }

    fn tree(&self) -> Result<Option<Tree>> {
        self.ask(|state| state.cells()?.tree())
    }

    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        self.ask(|state| state.cells()?.density(blocks))
    }

    fn tile_hashes(&self, within: Rect) -> Result<Option<Vec<TileHash>>> {
        self.ask(|state| state.cells()?.tile_hashes(within))
    }

    fn sample(&self, blocks: Blocks) -> Result<Vec<u64>> {
        self.ask(|state| state.cells()?.sample(blocks))
    }
}
