//! The definition of a generation under a rule table: its own lines are tried, from the top.

use super::block::step_row;
use super::{Definition, Step};
use crate::rule::RuleTable;
use crate::rule::diagram::Diagram;
use crate::rule::table::{self, Line, Lines};

pub struct ByTable;

impl Definition for ByTable {
    type State = u8;

    fn step(Step { arena, .. }: Step, board: &[u8], y: u32, next: &mut [u8]) -> u32 {
        let table = RuleTable::of(&arena.rule).expect("an engine keeps its family");
        step_row(arena, board, y, next, |block| next_state(table, block));
        1
    }
}

/// What becomes of the middle cell of `block`, which is 3 × 3 cells in reading order.
pub fn next_state(table: &RuleTable, block: [u8; 9]) -> u8 {
    let at = |&[dx, dy]: &[i32; 2]| block[(4 + 3 * dy + dx) as usize];
    match table.definition() {
        table::Definition::Tree(tree) => walk(tree, tree.inputs.iter().map(at)),
        table::Definition::Lines(lines) => {
            let cells: Vec<u8> = lines.inputs.iter().map(at).collect();
            let for_this_cell = |line: &&Line| lines.set(line.entries[0]).contains(cells[0]);
            let mut candidates = lines.lines.iter().filter(for_this_cell);
            let output = |line: &Line| {
                let mut entries = [0; 10];
                entries[..line.entries.len()].copy_from_slice(&line.entries);
                output_of(lines, &mut entries, &line.bound, &cells)
            };
            candidates.find_map(output).unwrap_or(cells[0])
        }
    }
}

fn walk(tree: &Diagram, cells: impl Iterator<Item = u8>) -> u8 {
    cells.fold(tree.roots[0], |node, state| tree.entries[node as usize + usize::from(state)]) as u8
}

/// The output of a line, if it matches `cells` with some values of the variables that are still
/// `unbound`. The first of those runs through its values fastest.
fn output_of(
    lines: &Lines,
    entries: &mut [table::Set; 10],
    unbound: &[Vec<usize>],
    cells: &[u8],
) -> Option<u8> {
    let Some((places, rest)) = unbound.split_last() else {
        return matches(lines, entries, cells).then_some(entries[cells.len()] as u8);
    };
    let variable = entries[places[0]];
    for &value in lines.list(variable).iter().filter(|value| cells.contains(value)) {
        places.iter().for_each(|&place| entries[place] = value.into());
        if let Some(output) = output_of(lines, entries, rest, cells) {
            return Some(output);
        }
    }
    places.iter().for_each(|&place| entries[place] = variable);
    None
}

fn matches(lines: &Lines, entries: &[table::Set], cells: &[u8]) -> bool {
    let neighbours = cells.len() - 1;
    let takes = |entry: usize, neighbour: usize| {
        lines.set(entries[1 + entry]).contains(cells[1 + neighbour])
    };
    if !lines.set(entries[0]).contains(cells[0]) {
        return false;
    }
    if !lines.permutes {
        return lines.orders.iter().any(|order| (0..neighbours).all(|n| takes(order[n], n)));
    }
    let mut holders = [None; 8];
    (0..neighbours).all(|entry| assign(entry, &takes, &mut holders[..neighbours], &mut [false; 8]))
}

/// Gives `entry` a neighbour that it takes. If another entry holds that, it is given another in turn.
fn assign(
    entry: usize,
    takes: &impl Fn(usize, usize) -> bool,
    holders: &mut [Option<usize>],
    tried: &mut [bool; 8],
) -> bool {
    let free = (0..holders.len()).find(|&n| holders[n].is_none() && takes(entry, n));
    for neighbour in free.into_iter().chain(0..holders.len()) {
        if takes(entry, neighbour)
            && !std::mem::replace(&mut tried[neighbour], true)
            && holders[neighbour].is_none_or(|holder| assign(holder, takes, holders, tried))
        {
            holders[neighbour] = Some(entry);
            return true;
        }
    }
    false
}
