//! Finds what a round need not work out, because the round before has.

use super::builder::Builder;
use super::gate::{Gate, Gates, Logic, Signal};
use super::order::needed;

/// Carrying a shifted value over saves a shift only while there are registers to keep it in.
const MOST_CARRIED_SHIFTS: usize = 8;

/// The gates, with a delay in place of each whose *twin* is needed too: the same gate two rows
/// further down. A row above row 0 is gone, so it can only be a delay. `last_row` is the lowest.
pub fn with_delays(mut builder: Builder, outputs: &[usize], last_row: i8) -> Vec<Gate> {
    let is_needed = needed(&builder.gates, outputs.iter().copied());
    let mut twins: Vec<Option<usize>> = Vec::new();
    let (mut delays, mut shifts) = (Vec::new(), Vec::new());
    for index in 0..is_needed.len() {
        let gate = builder.gates[index];
        let twin = match gate {
            Gate::Zero => Some(0),
            _ if !is_needed[index] => None,
            Gate::Plane { row, plane } if row + 2 <= last_row => {
                Some(builder.push(Gate::Plane { row: row + 2, plane }))
            }
            Gate::Shift { gate, by } => {
                twins[gate].map(|gate| builder.push(Gate::Shift { gate, by }))
            }
            Gate::Logic(logic) => twin_of(logic, &twins, &mut builder),
            Gate::Plane { .. } | Gate::Delay(_) | Gate::Feedback(_) => None,
        };
        twins.push(twin);
        let Some(twin) = twin else { continue };
        let is_made_anyway = is_needed.get(twin) == Some(&true);
        match gate {
            Gate::Plane { row: ..0, .. } => delays.push((index, twin)),
            Gate::Logic(_) if is_made_anyway => delays.push((index, twin)),
            Gate::Shift { .. } if is_made_anyway => shifts.push((index, twin)),
            _ => {}
        }
    }

    let mut gates = builder.gates;
    for (index, twin) in delays {
        gates[index] = Gate::Delay(twin);
    }
    let is_needed = needed(&gates, outputs.iter().copied());
    shifts.retain(|&(index, _)| is_needed[index]);
    if shifts.len() <= MOST_CARRIED_SHIFTS {
        for (index, twin) in shifts {
            gates[index] = Gate::Delay(twin);
        }
    }
    gates
}

fn twin_of(logic: Logic, twins: &[Option<usize>], builder: &mut Builder) -> Option<usize> {
    let [a, b, c] = logic.inputs.map(|input| twins[input].map(Signal::of));
    let twin = builder.logic(logic.table, [a?, b?, c?]);
    (!twin.inverted).then_some(twin.gate)
}
