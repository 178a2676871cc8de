//! Names for groups that last from one picture to the next.
//!
//! A group's number changes whenever one forms before it, so it cannot pick the colour. Instead
//! each cell remembers the name that it was last seen with. A group takes the name that most of
//! its cells remember, and if two claim one name, the stronger claim keeps it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Point, memory};
use crate::error::Result;

/// Cells side by side in a picture: each one's place on the board, and its group.
pub type Visit<'a> = &'a mut dyn FnMut(&[(Point, u32)]);

/// Names are kept for pieces of a row this long, where a group has been seen.
const PAGE: usize = 256;

/// The first cell of the page that holds `cell`.
fn page_of(cell: Point) -> Point {
    Point::new(cell.x - slot_of(cell) as i64, cell.y)
}

fn slot_of(cell: Point) -> usize {
    cell.x.rem_euclid(PAGE as i64) as usize
}

fn by_page(cells: &[(Point, u32)]) -> impl Iterator<Item = &[(Point, u32)]> {
    cells.chunk_by(|a, b| page_of(a.0) == page_of(b.0))
}

/// Boyer and Moore's majority vote.
struct Claim {
    name: u32,
    lead: u64,
    first_cell: Point,
}

#[derive(Clone, Default)]
pub struct Lineage {
    /// Each cell's name, or 0 for none.
    pages: HashMap<Point, Box<[u32; PAGE]>>,
    rounds: u32,
}

impl Lineage {
    /// For each of `cells`, the name of the group that it was last seen in, or 0.
    pub fn names(&self, cells: &[(Point, u32)]) -> impl Iterator<Item = u32> {
        by_page(cells).flat_map(|run| {
            let page = self.pages.get(&page_of(run[0].0));
            run.iter().map(move |&(cell, _)| page.map_or(0, |page| page[slot_of(cell)]))
        })
    }

    /// Names the groups among some cells, which `show` goes through, the same way twice.
    pub fn follow(&mut self, show: impl Fn(Visit) -> Result<()>) -> Result<()> {
        let mut claims: HashMap<u32, Claim> = HashMap::new();
        show(&mut |cells| {
            for run in cells.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != 0) {
                let (first_cell, group) = run[0];
                let claim = claims.entry(group).or_insert(Claim { name: 0, lead: 0, first_cell });
                for name in self.names(run).filter(|&name| name != 0) {
                    if claim.lead == 0 {
                        claim.name = name;
                    }
                    claim.lead = if claim.name == name { claim.lead + 1 } else { claim.lead - 1 };
                }
            }
        })?;

        let mut order: Vec<&mut Claim> = claims.values_mut().collect();
        order.sort_unstable_by_key(|claim| (Reverse(claim.lead), claim.first_cell));
        let mut taken = HashSet::from([0]);
        for claim in order {
            if !taken.insert(claim.name) {
                let mut hasher = DefaultHasher::new();
                (claim.first_cell, if claim.name == 0 { 0 } else { self.rounds }).hash(&mut hasher);
                claim.name = (hasher.finish() as u32).max(1);
            }
        }
        self.rounds = self.rounds.wrapping_add(1);

        let before = self.pages.len();
        show(&mut |cells| {
            for cells in by_page(cells) {
                let key = page_of(cells[0].0);
                if cells.iter().all(|&(_, group)| group == 0) && !self.pages.contains_key(&key) {
                    continue;
                }
                let page = self.pages.entry(key).or_insert_with(|| Box::new([0; PAGE]));
                for run in cells.chunk_by(|a, b| a.1 == b.1) {
                    let name = claims.get(&run[0].1).map_or(0, |claim| claim.name);
                    for &(cell, _) in run {
                        page[slot_of(cell)] = name;
                    }
                }
            }
        })?;
        let bytes = |pages: usize| (pages * size_of::<[u32; PAGE]>()) as u64;
        let (more, total) = (bytes(self.pages.len() - before), bytes(self.pages.len()));
        memory::claim(more, total, || "the colours of the groups".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(lineage: &mut Lineage, groups: [u32; 8]) -> [u32; 8] {
        let cells: Vec<_> = (-3..).map(|x| Point::new(x, 0)).zip(groups).collect();
        let show = |visit: Visit| {
            visit(&cells);
            Ok(())
        };
        lineage.follow(show).unwrap();
        lineage.names(&cells).collect::<Vec<_>>().try_into().unwrap()
    }

    #[test]
    fn a_name_outlasts_renumbering_and_growth_and_goes_to_the_larger_part() {
        let lineage = &mut Lineage::default();
        let [.., old] = names(lineage, [0, 0, 0, 0, 0, 1, 1, 1]);
        let [young, _, _, grown, ..] = names(lineage, [1, 1, 0, 2, 2, 2, 2, 2]);
        assert!(grown == old && young != old && young != 0);
        assert_eq!(names(lineage, [1; 8]), [old; 8]);
        let [small, _, lone, large, ..] = names(lineage, [1, 1, 0, 2, 2, 2, 2, 2]);
        assert!(large == old && small != old && lone == 0);
    }
}
