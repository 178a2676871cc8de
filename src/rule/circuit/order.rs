//! Which gates are needed, and in which order they are best made.

use super::gate::Gate;

/// For each gate, whether `outputs` depend on it, in this round or through a delay.
pub fn needed(gates: &[Gate], outputs: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut needed = vec![false; gates.len()];
    let mut unseen: Vec<usize> = outputs.into_iter().chain([0]).collect();
    while let Some(index) = unseen.pop() {
        if !std::mem::replace(&mut needed[index], true) {
            unseen.extend(gates[index].operands().chain(gates[index].source()));
        }
    }
    needed
}

/// The gates that `outputs` need in one round, each as late as it can come. That keeps few values
/// in registers.
pub fn depth_first(gates: &[Gate], outputs: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let (mut order, mut is_listed) = (Vec::new(), vec![false; gates.len()]);
    for output in outputs {
        let mut waiting = vec![output];
        while let Some(&index) = waiting.last() {
            // The operand that was recorded first cannot depend on the others.
            match gates[index].operands().filter(|&operand| !is_listed[operand]).min() {
                Some(operand) => waiting.push(operand),
                None => {
                    waiting.pop();
                    if !std::mem::replace(&mut is_listed[index], true) {
                        order.push(index);
                    }
                }
            }
        }
    }
    order
}

/// The gates that some `rows` of outputs depend on, which are renumbered to match. The rows take
/// turns, so that a processor always has work that need not wait.
pub fn pruned(gates: &[Gate], rows: &mut [&mut [usize]]) -> Vec<Gate> {
    let orders: Vec<Vec<usize>> =
        rows.iter().map(|outputs| depth_first(gates, outputs.iter().copied())).collect();
    let longest = orders.iter().map(Vec::len).max().unwrap_or(0);
    let in_turns = (0..longest).flat_map(|at| orders.iter().filter_map(move |order| order.get(at)));
    let is_needed = needed(gates, rows.iter().flat_map(|outputs| outputs.iter().copied()));
    let sources = (0..gates.len()).filter(|&at| is_needed[at]).filter_map(|at| gates[at].source());
    let kept = depth_first(gates, [0].into_iter().chain(in_turns.copied()).chain(sources));

    let mut places = vec![0; gates.len()];
    for (place, &index) in kept.iter().enumerate() {
        places[index] = place;
    }
    for output in rows.iter_mut().flat_map(|outputs| outputs.iter_mut()) {
        *output = places[*output];
    }
    kept.iter().map(|&index| gates[index].renumbered(|old| places[old])).collect()
}
