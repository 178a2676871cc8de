//! Collects garbage: marks what is to stay, and slides it together.
//!
//! A result that goes is only made again, so any choice is right that keeps the board. Keeping the
//! results of the step's unfinished nodes as well is what lets that step come to an end.

use super::marks::LiveMarks;
use super::store::{EMPTY, Id, LEAF, Memo, NodeStore, machine_has, pack, unpack};
use super::table::{MOST_ENTRIES, NodeTable, RUN};

/// Results that might serve again are kept while they leave this share of the budget free,
const ROOMY: f64 = 0.6;
/// and with less than this free there would be more collecting than stepping.
const CRAMPED: f64 = 0.15;

/// What a collection could keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    /// The board, and all that the step has done that it still needs.
    Step,
    Board,
    /// The board leaves no room to step in. It takes this many bytes.
    TooMuch(u64),
}

struct Marking<'a> {
    store: &'a NodeStore,
    branches: LiveMarks,
    leaves: LiveMarks,
}

impl<'a> Marking<'a> {
    fn new(store: &'a NodeStore) -> Self {
        let [branches, leaves] =
            [&store.branches, &store.leaves].map(|all| LiveMarks::new(all.len()));
        Self { store, branches, leaves }
    }

    fn bytes(&self) -> u64 {
        u64::from(self.branches.count()) * self.store.branches.entry_bytes()
            + u64::from(self.leaves.count()) * self.store.leaves.entry_bytes()
    }

    fn leaves_free(&self, share: f64) -> bool {
        let has_numbers =
            |marks: &LiveMarks| f64::from(marks.count()) <= (1.0 - share) * f64::from(MOST_ENTRIES);
        self.bytes() as f64 <= (1.0 - share) * self.store.budget as f64
            && has_numbers(&self.branches)
            && has_numbers(&self.leaves)
    }

    /// Marks `root` and all its parts.
    fn mark(&mut self, root: Id, pending: &mut Vec<Id>) {
        pending.push(root);
        while let Some(id) = pending.pop() {
            if id & LEAF != 0 {
                self.leaves.insert(id & !LEAF);
            } else if self.branches.insert(id) {
                pending.extend(self.store.children(id));
            }
        }
    }

    /// Marks `branch` and its result.
    fn mark_with_result(&mut self, branch: Id, pending: &mut Vec<Id>) {
        self.mark(branch, pending);
        if let Some((_, result)) = self.store.memo(branch).result() {
            self.mark(result, pending);
        }
    }

    /// Marks the results that were made last, which are the likeliest to be wanted again, until
    /// that would leave too little free.
    fn mark_newest(&mut self, pending: &mut Vec<Id>) {
        for branch in (1..self.store.branches.len()).rev() {
            if !self.leaves_free(ROOMY) {
                break;
            }
            if self.store.memo(branch).result().is_some() {
                self.mark_with_result(branch, pending);
            }
        }
    }
}

/// The capacities that share out the budget: each table has what is `kept` of it, and of the rest
/// as much as it has been filling.
fn capacities(store: &NodeStore, kept: [u32; 2]) -> [u32; 2] {
    let tables: [&NodeTable; 2] = [&store.branches, &store.leaves];
    let bytes = |at: usize, entries: u32| (u64::from(entries) * tables[at].entry_bytes()) as f64;
    let budget = if machine_has(store.budget.saturating_sub(store.bytes())) {
        store.budget
    } else {
        store.bytes()
    };
    let free = budget as f64 - bytes(0, kept[0]) - bytes(1, kept[1]);
    let filled = [0, 1].map(|at: usize| bytes(at, tables[at].len()));
    [0, 1].map(|at: usize| {
        let share = (filled[at] / (filled[0] + filled[1])).clamp(0.05, 0.95);
        let room = (share * free / bytes(at, 1)) as u32;
        kept[at].saturating_add(room.max(RUN)).min(MOST_ENTRIES)
    })
}

/// Frees all that it can, and gives `board` its new number. `unfinished` are the branches that the
/// step under way has come through. No other number, and no thread's runs, hold any more.
pub fn collect(store: &mut NodeStore, board: &mut Id, unfinished: &[Id]) -> Kept {
    let mut pending = Vec::new();
    let mut marking = Marking::new(store);
    marking.mark(*board, &mut pending);
    let mut kept =
        if marking.leaves_free(CRAMPED) { Kept::Step } else { Kept::TooMuch(marking.bytes()) };
    if kept == Kept::Step {
        for &branch in unfinished {
            marking.mark_with_result(branch, &mut pending);
        }
        marking.mark_newest(&mut pending);
        if !marking.leaves_free(CRAMPED) {
            kept = Kept::Board;
            marking = Marking::new(store);
            marking.mark(*board, &mut pending);
        }
    }

    let Marking { mut branches, mut leaves, .. } = marking;
    branches.close();
    leaves.close();
    let renumbered = |id: Id| match id & LEAF {
        0 => branches.contains(id).then(|| branches.rank(id)),
        _ => leaves.contains(id & !LEAF).then(|| leaves.rank(id & !LEAF) | LEAF),
    };
    let [for_branches, for_leaves] = capacities(store, [branches.count(), leaves.count()]);
    let is_leaves_first = for_leaves < store.leaves.capacity();
    // The table that shrinks goes first, so that the two are never past the budget together.
    for is_leaves in [is_leaves_first, !is_leaves_first] {
        if is_leaves {
            store.leaves.compact(&leaves, for_leaves, |_| {});
            continue;
        }
        store.branches.compact(&branches, for_branches, |entry: &mut [u64]| {
            let children = unpack([entry[0], entry[1]]);
            let children = children.map(|id: Id| renumbered(id).expect("parts are marked"));
            entry[..2].copy_from_slice(&pack(children));
            let result = Memo(entry[2]).result();
            let memo = result.and_then(|(size, id)| Some(Memo::new(size, renumbered(id)?)));
            entry[2] = memo.unwrap_or(Memo::NONE).0;
        });
    }
    *board = renumbered(*board).unwrap_or(EMPTY);
    kept
}
