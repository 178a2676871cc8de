//! A board that can be edited, undone, and taken to any generation, past or future.

mod recovery;
mod runs;
mod script;
mod shelf;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use script::Scripting;
use shelf::{Shelf, Shelved, Side};

use super::Universe;
use super::edit::{Before, Edit};
use super::log::{Checkpoint, Entry, Log, Replay};
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::space::{B0Reading, Board, Header, Lens, Rect, Seen};

/// Stepping back replays about this much work, where checkpoints are cheap and there is room.
const BETWEEN_CHECKPOINTS: Duration = Duration::from_millis(150);

/// Checkpoints stay on a board's GPU where they can. One that would outlive it is taken this often.
const BETWEEN_HOST_CHECKPOINTS: Duration = Duration::from_secs(30);

/// Where the board stands in its history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub start: Big,
    pub reached: Big,
    /// The generations at which edits were made.
    pub edits: Vec<Big>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// The number of the script whose work is next to be undone, and to be redone.
    pub script_to_undo: Option<u64>,
    pub script_to_redo: Option<u64>,
    /// Names the drawing done so far: 0 for none, and the same again once later drawing is undone.
    pub drawing: u64,
    /// The first and the last generation that were drawn on.
    pub drawn_on: Option<[Big; 2]>,
    /// Whether a reset would set drawing aside.
    pub drawn_since_start: bool,
    pub bytes: u64,
}

/// All that it takes to have any generation of a board again.
#[derive(Clone, Debug, PartialEq)]
pub struct Past {
    /// The board as it was first loaded.
    pub first: Board,
    /// In order, each with its generation. Some may lie in the board's future.
    pub edits: Vec<(Big, Edit)>,
}

impl Past {
    /// The reading of `B0` that the board has at `generation`, whether or not its rule uses it.
    pub fn b0_at(&self, generation: &Big) -> B0Reading {
        let mut reading = self.first.header.world.b0();
        for (_, edit) in self.edits.iter().take_while(|(at, _)| at <= generation) {
            match edit {
                Edit::B0(chosen) => reading = *chosen,
                Edit::World(world) => reading = world.b0(),
                Edit::Topology(shape) if shape.is_endless() => reading = B0Reading::Background,
                _ => {}
            }
        }
        reading
    }
}

/// The board as it was loaded, and the edits that make its first generation of that.
pub struct Seed {
    board: Board,
    edits: Vec<Edit>,
}

impl From<Board> for Seed {
    fn from(board: Board) -> Self {
        Self { board, edits: Vec::new() }
    }
}

impl Seed {
    pub fn board(self, backend: &Backend) -> Result<Board> {
        if self
            .edits
            .iter()
            .all(|edit: &Edit| *edit == Edit::World(self.board.header.world.clone()))
        {
            return Ok(self.board);
        }
        let mut universe = Universe::new(backend.clone(), &self.board)?;
        for edit in &self.edits {
            edit.apply(&mut universe, 0)?;
        }
        universe.board()
    }
}

pub struct Explorer {
    universe: Universe,
    history: Log,
    shelf: Shelf,
    /// `Some` while a script works on the board.
    scripting: Option<Scripting>,
    /// Bytes for the history and the shelf together.
    budget: u64,
    /// The generation that the board is on its way to.
    target: Option<Big>,
    /// Time spent stepping since the last checkpoint, and what taking that one cost.
    unsaved_work: Duration,
    checkpoint_cost: Duration,
    /// Time spent stepping since the last checkpoint that is not on a device.
    work_at_risk: Duration,
    /// When a device last failed.
    last_loss: Option<Instant>,
    /// Counts the times that the board has changed other than by stepping.
    pub revision: u64,
    /// The number of the board. Each that is opened gets the next, and has it again if it comes back.
    pub number: u64,
    opened: u64,
    /// What the user sees the board through, and so what the window's places mean.
    pub lens: Lens,
}

impl Explorer {
    /// `budget` is the memory for history, in bytes.
    pub fn new(backend: Backend, board: Board, budget: u64) -> Result<Self> {
        Ok(Self {
            universe: Universe::new(backend, &board)?,
            history: Log::new(board, budget),
            shelf: Shelf::default(),
            scripting: None,
            budget,
            target: None,
            unsaved_work: Duration::ZERO,
            checkpoint_cost: Duration::ZERO,
            work_at_risk: Duration::ZERO,
            last_loss: None,
            revision: 0,
            number: 0,
            opened: 0,
            lens: Lens::default(),
        })
    }

    /// Starts afresh with another board. If that cannot be had, the old one stays.
    pub fn open(&mut self, board: Board) -> Result<()> {
        let generation = self.generation();
        self.universe.restore(&board)?;
        self.begin(Log::new(board, self.budget), generation);
        self.target = None;
        self.checkpoint_cost = Duration::ZERO;
        self.renumber();
        Ok(())
    }

    fn renumber(&mut self) {
        self.revision += 1;
        self.opened += 1;
        self.number = self.opened;
    }

    /// Gives a board that has just been opened the `past` that it was saved with.
    pub fn inherit(&mut self, past: Past) -> Result<()> {
        let present = self.history.first().board()?;
        self.history = Log::inherited(past.first, past.edits, present, self.history.budget);
        Ok(())
    }

    /// Takes up a new history. Undoing goes back to `generation` of the old one.
    fn begin(&mut self, history: Log, generation: Big) {
        if let Some(scripting) = &mut self.scripting {
            scripting.seed = None;
            self.history = history;
            return self.set_budget(self.budget);
        }
        self.history.forget_undone();
        self.shelf.forget_later();
        self.exchange(history, generation, Side::Earlier, None);
    }

    /// Takes up `history`, and shelves the old one, which stood at `generation`.
    fn exchange(&mut self, history: Log, generation: Big, side: Side, script: Option<u64>) {
        let history = std::mem::replace(&mut self.history, history);
        let shelved = Shelved { history, generation, board: self.number, script };
        self.shelf.put(side, shelved, self.budget / 2);
        self.set_budget(self.budget);
    }

    /// Goes over to the nearest history `from` one side of the shelf, and puts this one on the other.
    fn unshelve(&mut self, from: Side, to: Side) -> Result<()> {
        let now = self.generation();
        let Some(shelved) = self.shelf.nearest(from) else { return Ok(()) };
        shelved.history.rewind(&mut self.universe, &shelved.generation)?;
        let Shelved { history, generation, board, script } =
            self.shelf.take(from).expect("it is there");
        self.exchange(history, now, to, script);
        self.number = board;
        self.revision += 1;
        self.set_out_for(&generation)
    }

    /// Moves the board to another engine, history and all. If that cannot hold it, the old one stays.
    pub fn switch_to(&mut self, backend: Backend) -> Result<()> {
        self.universe.switch_to(backend)?;
        self.revision += 1;
        Ok(())
    }

    pub fn backend(&self) -> &Backend {
        self.universe.backend()
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The cells through the [`lens`](Self::lens).
    pub fn seen(&self) -> Result<Seen<'_>> {
        self.lens_for_board().see(&self.universe)
    }

    /// The same, unless it is from too far to tell cells apart.
    pub fn cells_in_view(&self) -> Result<Seen<'_>> {
        self.lens_for_board().check_close()?;
        self.seen()
    }

    /// Refuses what knows only true places of 64 bits, while the window's are others.
    pub fn check_plain_view(&self) -> Result<()> {
        if self.lens_for_board().is_plain() {
            return Ok(());
        }
        Err(Error::Usage("that works only in a view within 10¹⁷ cells of the origin".into()))
    }

    /// The lens, unless that was meant for another board, or for another engine.
    pub fn lens_for_board(&self) -> Lens {
        if self.can_go_far() { self.lens.clone() } else { Lens::default() }
    }

    /// Whether the `hash` engine has the board, or would take it.
    pub fn can_go_far(&self) -> bool {
        self.backend().may_hash(self.universe.world())
    }

    /// As [`Universe::take_warning`].
    pub fn take_warning(&mut self) -> Option<String> {
        self.universe.take_warning()
    }

    pub fn generation(&self) -> Big {
        self.universe.generation()
    }

    pub fn target(&self) -> Option<Big> {
        self.target.clone()
    }

    /// The first generation.
    pub fn start(&self) -> &Big {
        self.history.start()
    }

    /// The furthest generation seen.
    pub fn reached(&self) -> &Big {
        &self.history.reached
    }

    /// Without the view that the board was opened with, which the window has long since left.
    pub fn header(&self) -> Header {
        Header { view: None, ..self.universe.header().clone() }
    }

    /// A copy of the board as it stands.
    pub fn board(&self) -> Result<Board> {
        Ok(Board { header: self.header(), ..self.universe.board()? })
    }

    /// What a [reset](Self::reset) would give.
    pub fn seed(&self) -> Result<Seed> {
        let drawn = self.history.first_entries().iter().map(|entry| entry.edit.clone());
        let edits = drawn.chain([Edit::World(self.universe.world().clone())]).collect();
        let mut board = self.history.first().board()?;
        board.header.view = None;
        Ok(Seed { board, edits })
    }

    /// `None` if the board as it stands is all that there is.
    pub fn past(&self) -> Result<Option<Past>> {
        if self.generation() == *self.start() && !self.has_later_edits() {
            return Ok(None);
        }
        let entries = self.history.entries.iter();
        let edits = entries.map(|entry| (entry.generation.clone(), entry.edit.clone())).collect();
        Ok(Some(Past { first: self.history.first().board()?, edits }))
    }

    /// A copy of the board on `backend`, at the [start](Self::replay_start) for `generation`.
    pub fn replay(&self, generation: &Big, backend: Backend) -> Result<Replay> {
        Replay::new(self.history.stretch_from(generation)?, backend)
    }

    /// The generation from which the board must be stepped, to have `generation` again.
    pub fn replay_start(&self, generation: &Big) -> &Big {
        self.history.checkpoint_for(generation).generation()
    }

    pub fn timeline(&self) -> Timeline {
        let history = &self.history;
        let is_drawing = |entry: &&Entry| entry.edit.is_drawing();
        let last_drawn = history.entries.iter().rfind(is_drawing);
        let mut edits: Vec<Big> =
            history.entries.iter().map(|entry| entry.generation.clone()).collect();
        edits.dedup();
        let undoes_own = history.has_edit_to_undo() || self.run_to_undo().is_some();
        let redoes_own = !history.undone.is_empty() || self.run_to_redo().is_some();
        Timeline {
            start: history.start().clone(),
            reached: history.reached.clone(),
            edits,
            can_undo: undoes_own || self.shelf.has_any(Side::Earlier),
            can_redo: redoes_own || self.shelf.has_any(Side::Later),
            script_to_undo: self.shelf.script(Side::Earlier).filter(|_| !undoes_own),
            script_to_redo: self.shelf.script(Side::Later).filter(|_| !redoes_own),
            drawing: last_drawn.map_or(0, |entry| entry.serial),
            drawn_on: (history.entries.iter().find(is_drawing).zip(last_drawn))
                .map(|(first, last)| [first.generation.clone(), last.generation.clone()]),
            drawn_since_start: last_drawn.is_some_and(|entry| entry.generation > *history.start()),
            bytes: history.bytes() + self.shelf.bytes(),
        }
    }

    pub fn set_budget(&mut self, bytes: u64) {
        self.budget = bytes;
        self.history.budget = bytes - self.shelf.bytes().min(bytes / 2);
        self.history.trim(&self.generation());
    }

    /// Makes and records an edit. Returns where a move put the selection.
    pub fn edit(&mut self, gesture: u64, edit: Edit) -> Result<Option<Rect>> {
        let writes = self.universe.writes();
        let is_inherited = self.scripting.is_some();
        let room = if is_inherited { 0 } else { self.history.budget / 2 };
        let applied = edit.apply(&mut self.universe, room);
        // History cannot hold half an edit, so the board goes back to what history has.
        if applied.is_err() && self.universe.writes() != writes {
            self.replay_to(&self.generation())?;
        }
        let applied = applied?;
        if !matches!(&applied.before, Before::Cells(changed) if changed.is_empty()) {
            self.revision += 1;
            let (generation, serial) = (self.generation(), self.revision);
            self.shelf.forget_later();
            self.history.record(Entry {
                generation,
                gesture,
                serial,
                is_inherited,
                edit,
                before: applied.before,
                displaced: Vec::new(),
            });
        }
        Ok(applied.moved_to)
    }

    /// Whether edits were made at later generations than the board's.
    pub fn has_later_edits(&self) -> bool {
        self.history.applied < self.history.entries.len()
    }

    /// Takes back the last gesture, reset or opening, and the generations since it.
    fn undo(&mut self) -> Result<()> {
        if !self.history.has_edit_to_undo() {
            return self.unshelve(Side::Earlier, Side::Later);
        }
        let past = &self.history.entries[..self.history.applied];
        let Some(last) = past.last() else { return Ok(()) };
        let first = past
            .iter()
            .rposition(|entry| entry.gesture != last.gesture || entry.is_inherited)
            .map_or(0, |other| other + 1);
        let (generation, gesture) = (past[first].generation.clone(), &past[first..]);
        let in_place = generation == self.generation()
            && !gesture.iter().any(|entry| matches!(entry.before, Before::Forgotten));
        if in_place {
            gesture.iter().rev().try_for_each(|entry| entry.before.restore(&mut self.universe))?;
            self.revision += 1;
        }
        let mut undone = self.history.cut(&generation, first);
        self.history.extend(std::mem::take(&mut undone[0].displaced));
        self.history.undone.push((first, undone));
        if !in_place {
            self.replay_to(&generation)?;
        }
        Ok(())
    }

    fn redo(&mut self) -> Result<()> {
        let Some((index, mut entries)) = self.history.undone.pop() else {
            return self.unshelve(Side::Later, Side::Earlier);
        };
        let (first, gesture) = (entries[0].generation.clone(), entries[0].gesture);
        let last = entries
            .iter()
            .rfind(|entry| entry.gesture == gesture)
            .map_or(&first, |entry| &entry.generation)
            .clone();
        entries[0].displaced = self.history.displace(&first, index);
        self.history.extend(entries);
        if self.generation() > first {
            return self.replay_to(&last);
        }
        self.make_due_edits()?;
        self.go_to(last)
    }

    /// Goes back to the first generation, with what was drawn on it, but under today's rule,
    /// edges and size.
    pub fn reset(&mut self, gesture: u64) -> Result<()> {
        let (world, start) = (self.universe.world().clone(), self.history.start().clone());
        if self.history.reached == start {
            return Ok(());
        }
        self.begin(self.history.restarted()?, self.generation());
        self.replay_to(&start)?;
        let outcome = self.edit(gesture, Edit::World(world));
        for entry in &mut self.history.entries {
            entry.is_inherited = true;
        }
        outcome.map(drop)
    }

    /// Sets out for `generation`, which [`advance`](Self::advance) then works towards.
    pub fn go_to(&mut self, generation: impl Into<Big>) -> Result<()> {
        let (generation, now) =
            (self.history.start().clone().max(generation.into()), self.generation());
        if generation < now || *self.history.checkpoint_for(&generation).generation() > &now + 1 {
            return self.replay_to(&generation);
        }
        self.target = (generation > now).then_some(generation);
        Ok(())
    }

    pub fn stop(&mut self) {
        self.target = None;
    }

    fn replay_to(&mut self, generation: &Big) -> Result<()> {
        self.history.rewind(&mut self.universe, generation)?;
        self.revision += 1;
        self.set_out_for(generation)
    }

    /// From the checkpoint that has just been loaded.
    fn set_out_for(&mut self, generation: &Big) -> Result<()> {
        self.unsaved_work = Duration::ZERO;
        self.target = (*generation > self.generation()).then(|| generation.clone());
        self.make_due_edits()
    }

    fn make_due_edits(&mut self) -> Result<()> {
        let before = self.history.applied;
        let made = self.history.make_due_edits(&mut self.universe);
        self.revision += (self.history.applied - before) as u64;
        made
    }

    /// Works towards `limit` more generations, though not past the target, for about `budget`.
    pub fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let start = self.generation();
        self.advance_to(&(&start + limit), budget)?;
        Ok(self.universe.since(&start))
    }

    /// The same, towards generation `end`.
    pub fn advance_to(&mut self, end: &Big, budget: Duration) -> Result<()> {
        let end =
            self.history.next_stop(self.target.as_ref().map_or(end, |target| end.min(target)));
        let (started, start) = (Instant::now(), self.generation());
        let outcome = self.universe.advance_to(&end, budget);
        self.unsaved_work += started.elapsed();
        self.work_at_risk += started.elapsed();
        let now = self.generation();
        self.history.reached = now.clone().max(self.history.reached.clone());
        self.target.take_if(|target: &mut Big| *target <= now);
        outcome?;
        self.make_due_edits()?;
        if now > start && self.unsaved_work >= BETWEEN_CHECKPOINTS.max(20 * self.checkpoint_cost) {
            self.take_checkpoint();
        }
        Ok(())
    }

    /// Without the memory for a checkpoint, going back only takes longer.
    fn take_checkpoint(&mut self) {
        let started = Instant::now();
        let (most, applied) = (self.history.budget / 2, self.history.applied);
        let mut checkpoint: Option<Checkpoint> = None;
        if self.work_at_risk < BETWEEN_HOST_CHECKPOINTS {
            checkpoint = Checkpoint::on_device(&self.universe, most, applied);
        }
        if checkpoint.is_none() {
            let board = self.universe.board_within(most).ok().flatten();
            checkpoint = board.map(|board: Board| Checkpoint::on_host(board, applied));
            self.work_at_risk = Duration::ZERO;
        }
        // A board that is too large is likely to stay so, and is tried again far less often.
        self.checkpoint_cost = started.elapsed() * if checkpoint.is_some() { 1 } else { 20 };
        self.unsaved_work = Duration::ZERO;
        if let Some(checkpoint) = checkpoint {
            self.history.add_checkpoint(checkpoint);
        }
    }
}
