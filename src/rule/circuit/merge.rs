//! Merges gates into fewer of three inputs.
//!
//! A gate can be written over any three earlier gates that decide it between them: a *cut*. Each
//! gate takes the cut that costs least, where a gate's cost is shared among those that read it.

use super::gate::{COLUMNS, Gate, Logic, apply};
use super::order::needed;

/// Only the cheapest few of a gate's cuts are tried by the gates that read it.
const CUTS_KEPT: usize = 5;

/// The same `outputs` from fewer gates, if it finds any. No gate moves, but some are left unread.
pub fn merged(gates: &[Gate], outputs: &[usize]) -> Vec<Gate> {
    // The second try knows better who will read what.
    let first = cheapest_cuts(gates, &readers(gates, outputs));
    let second = cheapest_cuts(gates, &readers(&first, outputs));
    let size = |gates: &Vec<Gate>| {
        needed(gates, outputs.iter().copied()).into_iter().filter(|&is_needed| is_needed).count()
    };
    [gates.to_vec(), first, second].into_iter().min_by_key(size).expect("there are three")
}

/// How many times each gate is read.
fn readers(gates: &[Gate], outputs: &[usize]) -> Vec<u32> {
    let is_needed = needed(gates, outputs.iter().copied());
    let in_use = gates.iter().zip(is_needed).filter(|&(_, is_needed)| is_needed);
    let read = in_use.flat_map(|(gate, _)| gate.operands().chain(gate.source()));
    let mut readers = vec![0; gates.len()];
    for index in read.chain(outputs.iter().copied()) {
        readers[index] += 1;
    }
    readers
}

fn cheapest_cuts(gates: &[Gate], readers: &[u32]) -> Vec<Gate> {
    let mut merged = gates.to_vec();
    // For each gate, what one reader pays for it, and the ways to write it within a reader.
    let mut shares: Vec<f32> = vec![0.0; gates.len()];
    let mut ways: Vec<Vec<Logic>> = Vec::with_capacity(gates.len());
    for (index, &gate) in gates.iter().enumerate() {
        let mut cuts: Vec<Logic> = Vec::new();
        if let Gate::Logic(Logic { table, inputs: [a, b, c] }) = gate {
            for &a in &ways[a] {
                for &b in &ways[b] {
                    cuts.extend(ways[c].iter().filter_map(|&c| composed(table, [a, b, c])));
                }
            }
            let cost = |cut: &Logic| -> f32 { cut.operands().map(|input| shares[input]).sum() };
            cuts.sort_by(|a, b| cost(a).total_cmp(&cost(b)).then(a.inputs.cmp(&b.inputs)));
            cuts.dedup_by_key(|cut| cut.inputs);
            cuts.truncate(CUTS_KEPT);
            merged[index] = Gate::Logic(cuts[0]);
            shares[index] = (1.0 + cost(&cuts[0])) / readers[index].max(1) as f32;
        }
        cuts.push(Logic { table: COLUMNS[0], inputs: [index, 0, 0] });
        ways.push(cuts);
    }
    merged
}

/// `table` of what three `parts` give, if those have at most three inputs between them.
fn composed(table: u8, parts: [Logic; 3]) -> Option<Logic> {
    let mut inputs = [0; 3];
    for input in parts.into_iter().flat_map(Logic::operands) {
        let place = inputs.iter().position(|&known| known == input || known == 0)?;
        inputs[place] = input;
    }
    inputs.sort_unstable_by(|a, b| b.cmp(a));
    let column = |gate: usize| {
        let place = inputs.iter().position(|&input| input == gate && gate != 0);
        place.map_or(0, |place| u64::from(COLUMNS[place]))
    };
    let columns = parts.map(|part| apply(part.table, part.inputs.map(column)));
    Some(Logic { table: apply(table, columns) as u8, inputs })
}
