//! A byte for each cell of a sandpile or an Entropy board, which picks its colour in the window
//! and in pictures alike.

use crate::rule::entropy::Cell;
use crate::rule::{Rule, Sandpile, sandpile};

/// What a shade stands for. A theme gives each its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shade {
    /// A stable pile of this many grains.
    Pile(u8),
    /// A pile that topples, from 0 for the lowest to 1 for the highest.
    Toppling(f32),
    /// A cell in no group. `heat` is its entropy, from 0 for none to 1 for enough to marry.
    Lone { alive: bool, heat: f32 },
    /// A cell in a group. `hue` is the group's place on the colour wheel, from 0 up to 1.
    Group { alive: bool, hue: f32 },
}

/// One for each doubling.
const TOPPLINGS: u8 = 12;
const HEATS: u8 = 16;
const HUES: u8 = 96;

/// The shades from here up are groups.
pub const FIRST_GROUP: u8 = 2 * HEATS;

/// The shades of `rule`, in order; none for the Life family.
pub fn all(rule: &Rule) -> Vec<Shade> {
    let steps = |count: u8, last: u8| (0..count).map(move |n| f32::from(n) / f32::from(last));
    match rule {
        Rule::Life(_) | Rule::Table(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Program(_) => {
            Vec::new()
        }
        Rule::Sandpile(Sandpile { lattice, .. }) => (0..sandpile::threshold(*lattice) as u8)
            .map(Shade::Pile)
            .chain(steps(TOPPLINGS, TOPPLINGS - 1).map(Shade::Toppling))
            .collect(),
        Rule::Entropy(_) => {
            let lone = |alive| steps(HEATS, HEATS - 1).map(move |heat| Shade::Lone { alive, heat });
            let group = |alive| steps(HUES, HUES).map(move |hue| Shade::Group { alive, hue });
            lone(false).chain(lone(true)).chain(group(false)).chain(group(true)).collect()
        }
    }
}

/// A cell's place among [`all`] shades. `name` is its group's, from a [`Lineage`](super::Lineage).
pub fn of(rule: &Rule, state: u64, name: u32) -> u8 {
    match rule {
        Rule::Life(_) | Rule::Table(_) | Rule::Ranged(_) | Rule::Marked(_) | Rule::Program(_) => {
            state as u8
        }
        Rule::Sandpile(Sandpile { lattice, .. }) => {
            match u64::from(sandpile::threshold(*lattice)) {
                threshold if state < threshold => state as u8,
                threshold => {
                    threshold as u8 + ((state / threshold).ilog2() as u8).min(TOPPLINGS - 1)
                }
            }
        }
        Rule::Entropy(rule) => match Cell::from(state) {
            Cell { group: 0, alive, entropy } => {
                let hottest = u16::from(HEATS - 1);
                let heat = (hottest * u16::from(entropy)).div_ceil(rule.marriage.max(1));
                u8::from(alive) * HEATS + heat.min(hottest) as u8
            }
            Cell { alive, .. } => {
                FIRST_GROUP + u8::from(alive) * HUES + (name % u32::from(HUES)) as u8
            }
        },
    }
}
