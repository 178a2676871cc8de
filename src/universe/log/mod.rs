//! What has happened to a board: its edits, and checkpoints to replay from.
//!
//! Any generation can be had again by loading the checkpoint before it, stepping, and making each
//! edit at the generation at which it was first made.

mod checkpoint;
mod renewal;
mod replay;

pub use checkpoint::Checkpoint;
pub use renewal::Renewal;
pub use replay::Replay;

use crate::big::Big;
use crate::error::Result;
use crate::space::Board;
use crate::universe::edit::{Before, Edit};

const MOST_CHECKPOINTS: usize = 256;

pub struct Entry {
    pub generation: Big,
    /// Edits with one number, such as the pieces of a stroke, are undone together.
    pub gesture: u64,
    /// No other entry has this number, unless it is 0, as it is for those that came from a file.
    pub serial: u64,
    /// Whether it came with a reset, a file or a script, and so is undone only by undoing that.
    pub is_inherited: bool,
    pub edit: Edit,
    pub before: Before,
    /// The later edits that this one cut off, by being made in their past. Undoing it restores them.
    pub displaced: Vec<Entry>,
}

impl Entry {
    /// An edit that cannot be undone by itself.
    fn plain(generation: Big, edit: Edit) -> Self {
        Self {
            generation,
            gesture: 0,
            serial: 0,
            is_inherited: true,
            edit,
            before: Before::Forgotten,
            displaced: Vec::new(),
        }
    }

    /// A copy for another log, which keeps nothing to undo it with.
    fn inherited(&self) -> Self {
        let Self { gesture, serial, .. } = *self;
        Self { gesture, serial, ..Self::plain(self.generation.clone(), self.edit.clone()) }
    }
}

/// The user's runs, as steps to undo.
#[derive(Default)]
pub struct Runs {
    /// The generations up to this one came with a file or a script.
    pub floor: Big,
    /// Where each began, in order.
    pub begun: Vec<Big>,
    /// For each that is undone, how many gestures were undone then, and where it had come to.
    pub undone: Vec<(usize, Big)>,
}

pub struct Log {
    pub runs: Runs,
    /// In order. Those from `applied` on lie in the board's future.
    pub entries: Vec<Entry>,
    pub applied: usize,
    /// What each undo took off `entries`, and from which index.
    pub undone: Vec<(usize, Vec<Entry>)>,
    /// In order. The first is the board as loaded, and is never dropped.
    checkpoints: Vec<Checkpoint>,
    /// The furthest generation seen.
    pub reached: Big,
    /// Bytes for checkpoints and for undoing, together.
    pub budget: u64,
}

impl Log {
    pub fn new(start: Board, budget: u64) -> Self {
        let reached = start.header.generation.clone();
        let checkpoints = vec![Checkpoint::on_host(start, 0)];
        let runs = Runs { floor: reached.clone(), ..Runs::default() };
        Self {
            runs,
            entries: Vec::new(),
            applied: 0,
            undone: Vec::new(),
            checkpoints,
            reached,
            budget,
        }
    }

    /// A log that is started afresh before it grows large.
    pub fn unlimited(start: Board) -> Self {
        Self::new(start, u64::MAX)
    }

    /// The log of a board that came to be `present` from `first`, with these `edits`.
    pub fn inherited(first: Board, edits: Vec<(Big, Edit)>, present: Board, budget: u64) -> Self {
        let (mut log, now) = (Self::new(first, budget), present.header.generation.clone());
        log.extend(edits.into_iter().map(|(at, edit)| Entry::plain(at, edit)).collect());
        log.applied = log.entries.partition_point(|entry| entry.generation <= now);
        log.runs.floor = now.clone();
        log.reached = log.reached.max(now);
        log.add_checkpoint(Checkpoint::on_host(present, log.applied));
        log
    }

    /// Whether the last edit on the board can be undone by itself.
    pub fn has_edit_to_undo(&self) -> bool {
        self.entries[..self.applied].last().is_some_and(|last: &Entry| !last.is_inherited)
    }

    /// The board as loaded.
    pub fn first(&self) -> &Checkpoint {
        &self.checkpoints[0]
    }

    /// The entries that were made at the first generation.
    pub fn first_entries(&self) -> &[Entry] {
        &self.entries[..self.entries.partition_point(|entry| entry.generation == *self.start())]
    }

    /// A log with nothing in it but this one's first generation.
    pub fn restarted(&self) -> Result<Self> {
        let entries: Vec<Entry> = self.first_entries().iter().map(Entry::inherited).collect();
        Ok(Self { entries, ..Self::new(self.first().board()?, self.budget) })
    }

    /// A copy without what follows the present `generation`. It cannot undo.
    pub fn so_far(&self, generation: Big) -> Self {
        let is_past =
            |it: &&Checkpoint| *it.generation() <= generation && it.applied <= self.applied;
        let checkpoints = self.checkpoints.iter().filter(is_past).filter_map(Checkpoint::shared);
        Self {
            entries: self.entries[..self.applied].iter().map(Entry::inherited).collect(),
            runs: Runs::default(),
            undone: Vec::new(),
            checkpoints: checkpoints.collect(),
            reached: generation.clone(),
            ..*self
        }
    }

    pub fn start(&self) -> &Big {
        self.checkpoints[0].generation()
    }

    /// The last checkpoint at or before `generation`.
    pub fn checkpoint_for(&self, generation: &Big) -> &Checkpoint {
        let after =
            self.checkpoints.partition_point(|checkpoint| checkpoint.generation() <= generation);
        &self.checkpoints[after.max(1) - 1]
    }

    /// Forgets the checkpoints whose device has failed.
    pub fn drop_lost(&mut self) {
        self.checkpoints.retain(Checkpoint::is_sound);
    }

    pub fn add_checkpoint(&mut self, checkpoint: Checkpoint) {
        let generation = &checkpoint.generation().clone();
        let place =
            self.checkpoints.partition_point(|checkpoint| checkpoint.generation() <= generation);
        self.checkpoints.insert(place, checkpoint);
        self.trim(generation);
    }

    /// Forgets all that follows the first `entries` entries at `generation`, and returns the
    /// entries among it.
    pub fn cut(&mut self, generation: &Big, entries: usize) -> Vec<Entry> {
        self.checkpoints.retain(|checkpoint| {
            checkpoint.generation() <= generation && checkpoint.applied <= entries
        });
        self.reached = generation.clone();
        self.applied = self.applied.min(entries);
        self.entries.split_off(entries)
    }

    /// The same, for entries that are to be kept aside, where they take none of the budget.
    pub fn displace(&mut self, generation: &Big, entries: usize) -> Vec<Entry> {
        let mut displaced = self.cut(generation, entries);
        displaced.iter_mut().for_each(|entry| entry.before = Before::Forgotten);
        displaced
    }

    /// Appends entries that were cut off.
    pub fn extend(&mut self, entries: Vec<Entry>) {
        self.reached = entries.last().map_or(&self.reached, |last| &last.generation).clone();
        self.entries.extend(entries);
    }

    /// After this there is nothing to redo.
    pub fn forget_undone(&mut self) {
        self.undone.clear();
        self.runs.undone.clear();
    }

    /// Records an edit that has just been made. It starts a new future.
    pub fn record(&mut self, mut entry: Entry) {
        let generation = &entry.generation.clone();
        entry.displaced = self.displace(generation, self.applied);
        self.forget_undone();
        self.runs.floor = generation.min(&self.runs.floor).clone();
        self.runs.begun.retain(|start: &Big| start < generation);
        self.entries.push(entry);
        self.applied += 1;
        self.trim(generation);
    }

    /// Notes an edit that has just been made at the log's end, and will never be undone.
    pub fn note(&mut self, generation: Big, edit: Edit) {
        self.extend(vec![Entry::plain(generation, edit)]);
        self.applied += 1;
    }

    pub fn bytes(&self) -> u64 {
        let checkpoints = self.checkpoints[1..].iter().map(Checkpoint::bytes);
        let befores = self
            .entries
            .iter()
            .chain(self.undone.iter().flat_map(|(_, entries)| entries))
            .map(|entry| entry.before.bytes());
        checkpoints.chain(befores).sum()
    }

    /// Comes within the budget. Checkpoints end up dense near `now`, and sparse far from it.
    pub fn trim(&mut self, now: &Big) {
        while self.checkpoints.len() > 1
            && (self.checkpoints.len() > MOST_CHECKPOINTS || self.bytes() > self.budget)
        {
            let at = |index: usize| {
                self.checkpoints.get(index).map_or(&self.reached, Checkpoint::generation)
            };
            let loss = |&index: &usize| {
                at(index + 1).saturating_sub(at(index - 1)).share_of(&(at(index).abs_diff(now) + 1))
            };
            // The last one that would outlive a device is the last to go.
            let safe = self.checkpoints.iter().rposition(Checkpoint::is_on_host);
            let spared = safe.filter(|_| !self.checkpoints.iter().all(Checkpoint::is_on_host));
            let others = (1..self.checkpoints.len()).filter(|&index| Some(index) != spared);
            let least = others.min_by(|a, b| loss(a).total_cmp(&loss(b)));
            self.checkpoints.remove(least.expect("there is one that is not spared"));
        }
        let mut excess = self.bytes().saturating_sub(self.budget);
        for entry in
            self.entries.iter_mut().chain(self.undone.iter_mut().flat_map(|(_, entries)| entries))
        {
            if excess == 0 {
                break;
            }
            excess = excess.saturating_sub(entry.before.bytes());
            entry.before = Before::Forgotten;
        }
    }
}
