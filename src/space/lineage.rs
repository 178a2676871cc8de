//! Names for groups that last from one picture to the next.
//!
//! A group's number changes whenever one forms before it, so it cannot pick the colour. Instead
//! each cell remembers the name that it was last seen with. A group takes the name that most of
//! its cells remember, and if two claim one name, the stronger claim keeps it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Size, memory};
use crate::error::Result;

/// Cells side by side in a picture: each one's index on the board, and its group.
pub type Visit<'a> = &'a mut dyn FnMut(&[(usize, u32)]);

/// Boyer and Moore's majority vote.
struct Claim {
    name: u32,
    lead: u64,
    first_cell: usize,
}

#[derive(Clone)]
pub struct Lineage {
    /// For each cell, row by row; 0 for none. Only pages that are pictured take memory.
    names: Vec<u32>,
    rounds: u32,
}

impl Lineage {
    pub fn new(size: Size) -> Result<Self> {
        let names = memory::zeroed(size.area(), || format!("the colours of a {size} board"))?;
        Ok(Self { names, rounds: 0 })
    }

    /// The name of the group that the cell was last seen in.
    pub fn name(&self, cell: usize) -> u32 {
        self.names[cell]
    }

    /// Names the groups among some cells, which `show` goes through, the same way twice.
    pub fn follow(&mut self, show: impl Fn(Visit) -> Result<()>) -> Result<()> {
        let mut claims: HashMap<u32, Claim> = HashMap::new();
        show(&mut |cells| {
            for run in cells.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != 0) {
                let (first_cell, group) = run[0];
                let claim = claims.entry(group).or_insert(Claim { name: 0, lead: 0, first_cell });
                for name in run.iter().map(|&(cell, _)| self.names[cell]).filter(|&name| name != 0)
                {
                    match claim.lead {
                        0 => (claim.name, claim.lead) = (name, 1),
                        _ if claim.name == name => claim.lead += 1,
                        _ => claim.lead -= 1,
                    }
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

        show(&mut |cells| {
            for run in cells.chunk_by(|a, b| a.1 == b.1) {
                let name = claims.get(&run[0].1).map_or(0, |claim| claim.name);
                // Writing only changes leaves the pages of empty space untouched.
                for &(cell, _) in run {
                    if self.names[cell] != name {
                        self.names[cell] = name;
                    }
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(lineage: &mut Lineage, groups: [u32; 8]) -> [u32; 8] {
        let cells: Vec<(usize, u32)> = groups.into_iter().enumerate().collect();
        let show = |visit: Visit| {
            visit(&cells);
            Ok(())
        };
        lineage.follow(show).unwrap();
        std::array::from_fn(|cell| lineage.name(cell))
    }

    #[test]
    fn a_name_outlasts_renumbering_and_growth_and_goes_to_the_larger_part() {
        let lineage = &mut Lineage::new(Size::new(8, 1)).unwrap();
        let [.., old] = names(lineage, [0, 0, 0, 0, 0, 1, 1, 1]);
        let [young, _, _, grown, ..] = names(lineage, [1, 1, 0, 2, 2, 2, 2, 2]);
        assert!(grown == old && young != old && young != 0);
        assert_eq!(names(lineage, [1; 8]), [old; 8]);
        let [small, _, lone, large, ..] = names(lineage, [1, 1, 0, 2, 2, 2, 2, 2]);
        assert!(large == old && small != old && lone == 0);
    }
}
