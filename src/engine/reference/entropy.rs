//! The definition of a generation of Entropy of Life.

use std::collections::HashMap;

use super::{Definition, Map, Reference, Step};
use crate::engine::{Groups, Tally, Unit};
use crate::error::Result;
use crate::gpu::Later;
use crate::rule::entropy::Cell;
use crate::rule::{self, Lattice};
use crate::space::{Arena, Point};

/// For each cell its unit, which is named by the index of its first cell.
fn units(board: &[u64]) -> Vec<usize> {
    let mut firsts: Vec<usize> = Vec::new();
    let mut unit = |(index, &state): (usize, &u64)| match Cell::from(state).group as usize {
        0 => index,
        group if group <= firsts.len() => firsts[group - 1],
        _ => {
            firsts.push(index);
            index
        }
    };
    board.iter().enumerate().map(&mut unit).collect()
}

/// Indexed by unit: how many of the distinct units around it are alive, and how many there are.
fn count(map: &Map, lattice: Lattice, board: &[u64], units: &[usize]) -> Vec<[u64; 2]> {
    let mut counts = vec![[0; 2]; board.len()];
    let mut settle = |pairs: &mut Vec<(usize, Result<usize, Point>)>| {
        pairs.sort_unstable();
        pairs.dedup();
        for (unit, other) in pairs.drain(..) {
            counts[unit][0] += u64::from(other.is_ok_and(|other| Cell::from(board[other]).alive));
            counts[unit][1] += 1;
        }
    };
    // A lone cell's list is whole at once, but a group's only at the end.
    let (mut of_cell, mut of_groups) = (Vec::new(), Vec::new());
    for (at, index) in map.cells() {
        let pairs = if Cell::from(board[index]).group == 0 { &mut of_cell } else { &mut of_groups };
        let around = lattice.neighbours().iter().map(|&to| map.beside(at, to).map(|i| units[i]));
        pairs.extend(around.filter(|&other| other != Ok(units[index])).map(|o| (units[index], o)));
        settle(&mut of_cell);
    }
    settle(&mut of_groups);
    counts
}

/// The unit that `unit` has married into, by way of any others.
fn head_of(heads: &mut [usize], mut unit: usize) -> usize {
    while heads[unit] != unit {
        heads[unit] = heads[heads[unit]];
        unit = heads[unit];
    }
    unit
}

pub struct Entropy;

impl Definition for Entropy {
    type State = u64;

    const BYTES_A_CELL: u64 = 128;

    fn step(Step { arena, generation, .. }: Step, board: &[u64], _: u32, next: &mut [u64]) -> u32 {
        let rule = rule::Entropy::of(&arena.rule);
        let (map, mut heads) = (Map::new(arena), units(board));
        let mut cells: Vec<Cell> = board.iter().map(|&state| state.into()).collect();

        // Count, live or die, and heat.
        let counts = count(&map, rule.lattice, board, &heads);
        let mut marrying = Vec::new();
        for (at, index) in map.cells() {
            let (cell, [live, all]) = (&mut cells[index], counts[heads[index]]);
            let was_alive = cell.alive;
            cell.alive = rule.lives(was_alive, live, all);
            if cell.alive && !was_alive {
                cell.entropy = cell.entropy.saturating_add(1);
                marrying.extend((u16::from(cell.entropy) >= rule.marriage).then_some((at, index)));
            }
        }

        // Marry.
        let mut is_wedded = vec![false; board.len()];
        for &(at, index) in &marrying {
            for other in rule.lattice.sides().iter().filter_map(|&to| map.beside(at, to).ok()) {
                let [a, b] = [index, other].map(|cell| head_of(&mut heads, cell));
                heads[a.max(b)] = a.min(b);
                is_wedded[a.min(b)] = true;
            }
        }

        // Cool.
        let mut highest = vec![0; board.len()];
        for (index, cell) in cells.iter_mut().enumerate() {
            cell.entropy = cell.entropy.saturating_sub(rule.cools(generation + 1).into());
            let head = head_of(&mut heads, index);
            highest[head] = highest[head].max(cell.entropy);
        }

        // Divorce, and number the groups that are left.
        let mut groups = 0;
        for index in 0..board.len() {
            let (head, mut cell) = (head_of(&mut heads, index), cells[index]);
            if cell.group != 0 || is_wedded[head] {
                cell.alive |= is_wedded[head];
                if u16::from(highest[head]) < rule.divorce {
                    cell.alive = cell.entropy > 0;
                    cell.group = 0;
                } else {
                    groups += u32::from(head == index);
                    cell.group = if head == index { groups } else { Cell::from(next[head]).group };
                }
            }
            next[index] = cell.into();
        }
        arena.size.height
    }

    fn is_populated(_arena: &Arena, state: u64) -> bool {
        Cell::from(state).alive
    }

    fn tidy(board: &mut [u64]) {
        let mut numbers: HashMap<u32, u32> = HashMap::new();
        for state in board.iter_mut().filter(|state| Cell::from(**state).group != 0) {
            let (cell, unused) = (Cell::from(*state), numbers.len() as u32 + 1);
            *state = Cell { group: *numbers.entry(cell.group).or_insert(unused), ..cell }.into();
        }
    }

    fn groups(engine: &Reference<Self>) -> Option<&dyn Groups> {
        Some(engine)
    }
}

impl Groups for Reference<Entropy> {
    fn tally(&self) -> Result<Later<Tally>> {
        let mut sizes: Vec<u64> = Vec::new();
        for group in self.board.iter().map(|&state| Cell::from(state).group as usize) {
            sizes.resize(sizes.len().max(group), 0);
            if group > 0 {
                sizes[group - 1] += 1;
            }
        }
        Ok(Later::known(Tally {
            groups: sizes.len() as u64,
            largest: sizes.into_iter().max().unwrap_or(0),
        }))
    }

    fn unit(&self, x: u32, y: u32) -> Result<Unit> {
        let (map, units) = (Map::new(&self.arena), units(&self.board));
        let unit = units[self.run(x, y, 1).start];
        let [live_neighbours, neighbours] =
            count(&map, self.arena.rule.lattice(), &self.board, &units)[unit];
        let cells = units.iter().filter(|&&other| other == unit).count() as u64;
        Ok(Unit { cells, neighbours, live_neighbours })
    }
}
