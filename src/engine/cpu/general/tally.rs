//! Steps a window a vector of cells at a time, under a table like WireWorld's: one of few states, in
//! which only a cell's own state matters, and how many of its 8 neighbours are in state 1.

use std::collections::{BTreeMap, HashSet};

use super::lines::Lines;
use super::window::Window;
use super::words::{block, load, pad, starts, store, sum};
use crate::engine::cpu::vector::Vector;
use crate::rule::diagram::{Diagram, KEEP};

const MOST_STATES: u16 = 8;

struct Change {
    from: u8,
    to: u8,
    /// The sums of state 1 in the block, the cell included, at which it is made. `None` is all.
    sums: Option<Vec<u8>>,
}

pub struct Tally(Vec<Change>);

/// The cells whose `digits` spell `number`.
#[inline(always)]
fn equal<V: Vector, const DIGITS: usize>(digits: &[V; DIGITS], number: u8, bits: &[V; 2]) -> V {
    let mut differing = V::zeroed();
    for (digit, &cells) in digits.iter().enumerate() {
        differing = differing | cells ^ bits[usize::from(number >> digit & 1)];
    }
    !differing
}

impl Tally {
    /// `None` unless every way through `diagram` fits such a table.
    pub fn of(diagram: &Diagram, states: u16) -> Option<Self> {
        if states > MOST_STATES || diagram.inputs.len() < 9 {
            return None;
        }
        // Each node that can be reached, with the cell's own state and the sum on the way there.
        let mut ways: HashSet<(u32, u8, u8)> = HashSet::from([(diagram.root, 0, 0)]);
        for &input in &diagram.inputs {
            let onward = |&(node, own, sum): &(u32, u8, u8)| {
                (0..states as u8).map(move |state| {
                    let own = if input == [0, 0] { state } else { own };
                    (
                        diagram.entries[node as usize + usize::from(state)],
                        own,
                        sum + u8::from(state == 1),
                    )
                })
            };
            ways = ways.iter().flat_map(onward).collect();
        }
        let mut table: BTreeMap<(u8, u8), u8> = BTreeMap::new();
        for (result, own, sum) in ways {
            let next = if result == KEEP { own } else { result as u8 };
            if *table.entry((own, sum)).or_insert(next) != next {
                return None;
            }
        }
        let mut changes: BTreeMap<(u8, u8), Vec<u8>> = BTreeMap::new();
        for ((own, sum), next) in table.into_iter().filter(|&((own, _), next)| own != next) {
            changes.entry((own, next)).or_default().push(sum);
        }
        let change = |((from, to), sums): ((u8, u8), Vec<u8>)| Change {
            from,
            to,
            sums: (sums.len() < 9).then_some(sums),
        };
        Some(Self(changes.into_iter().map(change).collect()))
    }

    #[inline(always)]
    pub fn step<V: Vector>(&self, window: &mut Window, generations: usize) {
        match window.planes.len() {
            1 => self.step_planes::<V, 1>(window, generations),
            2 => self.step_planes::<V, 2>(window, generations),
            _ => self.step_planes::<V, 3>(window, generations),
        }
    }

    #[inline(always)]
    fn step_planes<V: Vector, const PLANES: usize>(&self, window: &mut Window, generations: usize) {
        let Window { stride, rows, planes, inside, changed, spare: counted, .. } = window;
        let (stride, rows) = (*stride, *rows);
        pad(planes.iter_mut().chain([&mut *inside, &mut *changed, &mut *counted]), stride * rows);
        let planes: &mut [Lines; PLANES] = planes.first_chunk_mut().expect("there are so many");
        let planes = planes.each_mut().map(|plane| &mut plane[..]);
        let (inside, changed, counted) = (&inside[..], &mut changed[..], &mut counted[..]);
        let bits = [V::zeroed(), !V::zeroed()];
        for generation in 1..=generations {
            for at in starts::<V>(stride, rows, generation - 1) {
                let mut cells = load::<V>(planes[0], at);
                for plane in &planes[1..] {
                    cells = cells & !load::<V>(plane, at);
                }
                store(counted, at, cells);
            }
            for at in starts::<V>(stride, rows, generation) {
                let mut old = [V::zeroed(); PLANES];
                for (old, plane) in old.iter_mut().zip(&planes) {
                    *old = load(plane, at);
                }
                let flips = self.flips(&old, &sum(block(counted, stride, at)), &bits);
                let (inside, mut any) = (load::<V>(inside, at), V::zeroed());
                for digit in 0..PLANES {
                    any = any | flips[digit] & inside;
                    store(planes[digit], at, old[digit] ^ flips[digit] & inside);
                }
                store(changed, at, any);
            }
        }
    }

    /// The bits of each plane that change. `bits` are all 0 and all 1.
    #[inline(always)]
    fn flips<V: Vector, const PLANES: usize>(
        &self,
        old: &[V; PLANES],
        sums: &[V; 4],
        bits: &[V; 2],
    ) -> [V; PLANES] {
        let mut flips = [V::zeroed(); PLANES];
        for change in &self.0 {
            let mut cells = equal(old, change.from, bits);
            if let Some(listed) = &change.sums {
                let mut any = V::zeroed();
                for &sum in listed {
                    any = any | equal(sums, sum, bits);
                }
                cells = cells & any;
            }
            for (digit, flips) in flips.iter_mut().enumerate() {
                *flips = *flips | cells & bits[usize::from((change.from ^ change.to) >> digit & 1)];
            }
        }
        flips
    }
}
