//! What is known of each group as a whole.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::rule::Entropy;

/// A group's place in the table. It lasts until the group divorces or marries a larger one.
pub type Id = u32;

#[derive(Clone, Copy)]
pub struct Summary {
    pub cells: u32,
    /// The index of the first cell in reading order.
    pub first: u32,
    /// The highest entropy. A group's cells heat and cool together, so this needs no recount.
    pub highest: u8,
}

impl Summary {
    pub const NONE: Self = Self { cells: 0, first: u32::MAX, highest: 0 };

    pub fn add(&mut self, other: Self) {
        self.cells += other.cells;
        self.first = self.first.min(other.first);
        self.highest = self.highest.max(other.highest);
    }
}

#[derive(Clone, Copy)]
pub struct Group {
    /// The group that this one has married into, or else itself.
    pub head: Id,
    pub alive: bool,
    pub is_divorced: bool,
    pub summary: Summary,
    /// Scratch for counting: see [`GroupTable::count_pairs`].
    last_pair: usize,
    last_met: Id,
    neighbours: u64,
    live_neighbours: u64,
}

impl Group {
    const fn new(id: Id) -> Self {
        Self {
            head: id,
            alive: true,
            is_divorced: false,
            summary: Summary::NONE,
            last_pair: usize::MAX,
            last_met: id,
            neighbours: 0,
            live_neighbours: 0,
        }
    }

    pub fn count(&mut self, neighbours: u64, live_neighbours: u64) {
        self.neighbours += neighbours;
        self.live_neighbours += live_neighbours;
    }
}

#[derive(Default)]
pub struct GroupTable {
    pub groups: Vec<Group>,
    pub used: Vec<Id>,
    free: Vec<Id>,
    /// How many ids have been reserved since [`GroupTable::found_reserved`].
    reserved: AtomicUsize,
    /// One side of a pair, and the pair listed before it for the other side.
    pairs: Vec<(Id, usize)>,
}

/// The canonical numbers.
pub struct Numbering {
    /// From number 1 on.
    pub ids: Vec<Id>,
    /// By id.
    pub numbers: Vec<u32>,
}

impl GroupTable {
    #[inline(always)]
    pub fn get(&self, id: Id) -> &Group {
        &self.groups[id as usize]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: Id) -> &mut Group {
        &mut self.groups[id as usize]
    }

    /// An id for a new group, from any thread.
    pub fn reserve(&self) -> Id {
        let earlier = self.reserved.fetch_add(1, Ordering::Relaxed);
        match earlier.checked_sub(self.free.len()) {
            Some(beyond) => (self.groups.len() + beyond) as Id,
            None => self.free[self.free.len() - 1 - earlier],
        }
    }

    /// Makes an empty live group for each reserved id.
    pub fn found_reserved(&mut self) {
        for _ in 0..std::mem::take(self.reserved.get_mut()) {
            self.found();
        }
    }

    pub fn found(&mut self) -> Id {
        let id = self.free.pop().unwrap_or(self.groups.len() as Id);
        match self.groups.get_mut(id as usize) {
            Some(group) => *group = Group::new(id),
            None => self.groups.push(Group::new(id)),
        }
        self.used.push(id);
        id
    }

    /// Makes groups that touch count each other once, however often they are listed.
    ///
    /// Each pair goes on a linked list of its lower id. While one list is walked, `last_met` marks
    /// the groups that it has already named.
    pub fn count_pairs(&mut self, pairs: impl Iterator<Item = [Id; 2]>) {
        self.pairs.clear();
        for [a, b] in pairs {
            let last = &mut self.groups[a.min(b) as usize].last_pair;
            self.pairs.push((a.max(b), std::mem::replace(last, self.pairs.len())));
        }
        for &id in &self.used {
            let Group { alive, last_pair: mut pair, .. } = self.groups[id as usize];
            while let Some(&(other, earlier)) = self.pairs.get(pair) {
                let other = &mut self.groups[other as usize];
                if std::mem::replace(&mut other.last_met, id) != id {
                    other.count(1, alive.into());
                    let live = other.alive.into();
                    self.groups[id as usize].count(1, live);
                }
                pair = earlier;
            }
        }
    }

    /// Lets each group live or die by its counts, which it then forgets.
    pub fn live_or_die(&mut self, rule: &Entropy) {
        for &id in &self.used {
            let group = &mut self.groups[id as usize];
            let alive = rule.lives(group.alive, group.live_neighbours, group.neighbours);
            let highest = group.summary.highest.saturating_add((alive && !group.alive).into());
            *group =
                Group { alive, summary: Summary { highest, ..group.summary }, ..Group::new(id) };
        }
    }

    /// Smaller groups go under larger ones, so no chain is longer than 33.
    fn head(&self, mut id: Id) -> Id {
        while self.get(id).head != id {
            id = self.get(id).head;
        }
        id
    }

    /// The larger group keeps its id, so that its tiles do not change.
    pub fn marry(&mut self, couple: [Id; 2]) {
        let [a, b] = couple.map(|id| self.head(id));
        if a != b {
            let is_larger = self.get(a).summary.cells >= self.get(b).summary.cells;
            let (larger, smaller) = if is_larger { (a, b) } else { (b, a) };
            self.get_mut(smaller).head = larger;
            let summary = self.get(smaller).summary;
            let group = self.get_mut(larger);
            group.summary.add(summary);
            group.alive = true;
        }
    }

    /// Cools and divorces the groups, and frees the ids that have no group any more. Until the
    /// next group is founded, each freed id still names its head. Says whether any was freed.
    pub fn cool_and_divorce(&mut self, cools: bool, divorce: u16) -> bool {
        for index in 0..self.used.len() {
            let id = self.used[index];
            let head = self.head(id);
            let group = self.get_mut(id);
            group.head = head;
            group.summary.highest = group.summary.highest.saturating_sub(cools.into());
            group.is_divorced = u16::from(group.summary.highest) < divorce;
        }
        self.free_where(|id, group| group.head != id || group.is_divorced)
    }

    /// Says whether any id was freed.
    pub fn free_where(&mut self, is_over: impl Fn(Id, &Group) -> bool) -> bool {
        let before = self.free.len();
        self.free.extend(self.used.extract_if(.., |id| is_over(*id, &self.groups[*id as usize])));
        self.free.len() > before
    }

    pub fn numbering(&self) -> Numbering {
        let mut firsts: Vec<(u32, Id)> =
            self.used.iter().map(|&id| (self.get(id).summary.first, id)).collect();
        firsts.sort_unstable_by_key(|&(first, _)| first);
        let ids: Vec<Id> = firsts.into_iter().map(|(_, id)| id).collect();
        let mut numbers = vec![0; self.groups.len()];
        (1..).zip(&ids).for_each(|(number, &id)| numbers[id as usize] = number);
        Numbering { ids, numbers }
    }
}
