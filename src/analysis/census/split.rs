//! Tells the parts of a group that are mere neighbours from those that need each other.
//!
//! An *island* is a set of cells that are joined in space or from one generation to the next.
//! Islands can then affect each other in only one way: by crowding an empty cell between them, so
//! that it is not born. The table of "block on table" needs its block for that, and the blocks of
//! a bi-block need nothing.

use crate::analysis::plane::{Cell, PlainRule, block_bit};

/// Every way to part this many islands that depend on each other is tried. More are left whole.
const MOST_ISLANDS: usize = 12;

/// Disjoint sets of numbers, each known by its least.
struct Sets(Vec<usize>);

impl Sets {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other)] = one.min(other);
    }
}

/// A cell that stays empty, as the islands around it, each with its bits of the cell's block.
struct Gap(Vec<(usize, u16)>);

impl Gap {
    /// Lists each island once, under its present number.
    fn renumber(&mut self, islands: &mut Sets) {
        for (island, _) in &mut self.0 {
            *island = islands.find(*island);
        }
        self.0.sort_unstable();
        self.0.dedup_by(|(island, bits), (kept, kept_bits)| {
            if island == kept {
                *kept_bits |= *bits;
            }
            island == kept
        });
    }

    /// Whether it would be born among only those islands that are `chosen`, by their place in the list.
    fn is_born(&self, rule: PlainRule, chosen: impl Fn(usize) -> bool) -> bool {
        let places = (0..self.0.len()).filter(|&place| chosen(place));
        rule.transition.next(places.fold(0, |block, place| block | self.0[place].1))
    }

    /// Whether taking some islands away would let it be born.
    fn is_crowded(&self, rule: PlainRule) -> bool {
        (1..1 << self.0.len()).any(|set: u32| self.is_born(rule, |place| set >> place & 1 == 1))
    }
}

/// Parts `phases[parted]` into as many pieces as go through all the phases by themselves.
/// Each phase is in reading order, and follows from the one before. If the group `repeats`, the
/// last phase is the first again.
pub fn split(
    rule: PlainRule,
    phases: &[Vec<Cell>],
    repeats: bool,
    parted: usize,
) -> Vec<Vec<Cell>> {
    let (mut islands, mut gaps) = find_islands(rule, phases);
    let first = &phases[0];
    if repeats {
        let last = islands.0.len() - first.len();
        for cell in 0..first.len() {
            islands.join(cell, last + cell);
        }
    }
    // Where only two islands crowd a gap, there is no choice.
    loop {
        gaps.retain_mut(|gap| {
            gap.renumber(&mut islands);
            gap.is_crowded(rule)
        });
        let pairs: Vec<&Gap> = gaps.iter().filter(|gap| gap.0.len() == 2).collect();
        if pairs.is_empty() {
            break;
        }
        for pair in pairs {
            islands.join(pair.0[0].0, pair.0[1].0);
        }
    }
    let mut knots = Sets(islands.0.clone());
    for pair in gaps.iter().flat_map(|gap| gap.0.windows(2)) {
        knots.join(pair[0].0, pair[1].0);
    }
    gaps.sort_by_cached_key(|gap| knots.find(gap.0[0].0));
    for knot in gaps.chunk_by(|a, b| knots.find(a.0[0].0) == knots.find(b.0[0].0)) {
        untie(rule, knot, &mut islands);
    }
    let before: usize = phases[..parted].iter().map(Vec::len).sum();
    let mut cells: Vec<(usize, Cell)> = (before..)
        .zip(&phases[parted])
        .map(|(number, &cell)| (islands.find(number), cell))
        .collect();
    cells.sort_unstable();
    let pieces = cells.chunk_by(|a, b| a.0 == b.0);
    pieces.map(|piece| piece.iter().map(|&(_, cell)| cell).collect()).collect()
}

/// The cells of all phases are numbered in order.
fn find_islands(rule: PlainRule, phases: &[Vec<Cell>]) -> (Sets, Vec<Gap>) {
    let mut islands = Sets((0..phases.iter().map(Vec::len).sum()).collect());
    let (mut gaps, mut first) = (Vec::new(), 0);
    let mask = rule.transition.neighbourhood().mask() | block_bit(0, 0);
    let ways = (0..9).map(|way| (way % 3 - 1, way / 3 - 1));
    let ways: Vec<(i32, i32)> = ways.filter(|&(dx, dy)| mask & block_bit(dx, dy) != 0).collect();
    for pair in phases.windows(2) {
        let (now, next) = (&pair[0], &pair[1]);
        // The centre of each block that a cell is in, the cell's number, and its bit there.
        let mut seen: Vec<((i32, i32), usize, u16)> = Vec::with_capacity(9 * now.len());
        for &(dx, dy) in &ways {
            let block = |(number, cell): (usize, &Cell)| {
                ((cell.y - dy, cell.x - dx), first + number, block_bit(dx, dy))
            };
            seen.extend(now.iter().enumerate().map(block));
        }
        seen.sort_by_key(|&(centre, ..)| centre);
        for block in seen.chunk_by(|a, b| a.0 == b.0) {
            let later = next.binary_search_by_key(&block[0].0, |cell| (cell.y, cell.x)).ok();
            let own = block.iter().find(|&&(.., bit)| bit == block_bit(0, 0)).map(|seen| seen.1);
            if let Some(centre) = later.map(|later| first + now.len() + later).or(own) {
                for &(_, number, _) in block {
                    islands.join(centre, number);
                }
            } else if block.len() > 1 {
                let live = block.iter().filter(|seen| now[seen.1 - first].state == 1);
                gaps.push(Gap(live.map(|&(_, number, bit)| (number, bit)).collect()));
            }
        }
        first += now.len();
    }
    (islands, gaps)
}

/// Joins the islands around these gaps into as many sets as keep all of the gaps empty.
fn untie(rule: PlainRule, gaps: &[Gap], islands: &mut Sets) {
    let needs_help =
        |gap: &Gap| (0..gap.0.len()).any(|alone| gap.is_born(rule, |place| place == alone));
    if !gaps.iter().any(needs_help) {
        return;
    }
    let mut members: Vec<usize> = gaps.iter().flat_map(|gap| &gap.0).map(|seen| seen.0).collect();
    members.sort_unstable();
    members.dedup();
    if members.len() > MOST_ISLANDS {
        for &member in &members {
            islands.join(members[0], member);
        }
        return;
    }
    // From here on, a set of members is a bit for each.
    let has = |set: usize, island: usize| set >> members.partition_point(|&m| m < island) & 1 == 1;
    let stands =
        |set: usize| !gaps.iter().any(|gap| gap.is_born(rule, |place| has(set, gap.0[place].0)));
    let all = (1 << members.len()) - 1;
    let standing: Vec<usize> = (1..=all).filter(|&set| stands(set)).collect();
    // For each set that can be parted: into how many pieces at most, and one of those.
    let mut best: Vec<Option<(u32, usize)>> = vec![None; all + 1];
    best[0] = Some((0, 0));
    for set in 1..=all {
        let pieces = standing.iter().filter(|&&piece| piece & !set == 0);
        best[set] = pieces.filter_map(|&piece| Some((best[set ^ piece]?.0 + 1, piece))).max();
    }
    let mut rest = all;
    while let Some((1.., piece)) = best[rest] {
        for &member in members.iter().filter(|&&member| has(piece, member)) {
            islands.join(members[piece.trailing_zeros() as usize], member);
        }
        rest ^= piece;
    }
}
