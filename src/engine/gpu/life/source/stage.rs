//! Writes out a circuit for each word of two rows.

use std::collections::HashMap;

use super::code::{Code, Value};
use super::rows::Row;
use crate::engine::gpu::life::shape::Halo;
use crate::rule::circuit::{Circuit, Gate, Operation};

/// Gives what a value was in the round before.
type Delay<'a> = &'a mut dyn FnMut(&mut Code, &str) -> Value;

/// Feeds `pair` to `circuit`, which gives the next generation of the row before it and of its first.
pub fn round(
    code: &mut Code,
    circuit: &Circuit,
    halo: Halo,
    pair: &[Row; 2],
    delay: Delay,
) -> [Row; 2] {
    let alive = [0, 1].map(|row| live_cells(code, &pair[row]));
    let carries = match halo {
        Halo::Overlap | Halo::Stack => alive.each_ref().map(|ring| {
            [format!("{} >> 31u", ring[ring.len() - 1]), format!("{} << 31u", ring[0])]
        }),
        Halo::Shuffle { .. } => shuffled_carries(code, &alive),
    };
    let cells = [0, 1].map(|row| with_neighbours(code, &alive[row], &carries[row]));
    let mut next = [Row::new(), Row::new()];
    for word in 0..pair[0].len() {
        // A word and its mirror image beside it share whatever treats the two alike, as their sum does.
        let side = if circuit.mirrors && word % 2 == 1 { -1 } else { 1 };
        let input = |gate: Gate| match gate {
            Gate::Alive { row, dx } => {
                cells[usize::from(row - 2)][word][(1 + side * dx) as usize].clone()
            }
            Gate::Plane { row, plane } => {
                pair[usize::from(row - 2)][word][usize::from(plane)].clone()
            }
            _ => "0u".into(),
        };
        let values = gates(code, circuit, input, delay);
        for (next, outputs) in next.iter_mut().zip(&circuit.outputs) {
            next.push(outputs.iter().map(|&output| values[output].clone()).collect());
        }
    }
    next
}

/// The next generation of all of `rows` but the first and the last. Each ends in a halo.
pub fn column(code: &mut Code, circuit: &Circuit, rows: &[Row]) -> Vec<Row> {
    let (mut next, mut earlier) = (Vec::new(), HashMap::new());
    for pair in rows.as_chunks::<2>().0 {
        // Every round asks for its delays in the same order.
        let mut place = 0;
        let mut delay = |_: &mut Code, value: &str| {
            place += 1;
            earlier.insert(place, Value::from(value)).unwrap_or_else(|| "0u".into())
        };
        next.extend(round(code, circuit, Halo::Stack, pair, &mut delay));
    }
    next.split_off(2)
}

fn live_cells(code: &mut Code, row: &Row) -> Vec<Value> {
    let alive = |planes: &Vec<Value>| match &planes[..] {
        [only] => only.clone(),
        _ => code.shared(format!("{} & ~({})", planes[0], planes[1..].join(" | "))),
    };
    row.iter().map(alive).collect()
}

/// For each row, the cell before it as a lowest bit, and the cell after it as a highest. A shuffle
/// can cost as much as a word of Life, so both rows' cells travel in one.
fn shuffled_carries(code: &mut Code, [upper, lower]: &[Vec<Value>; 2]) -> [[String; 2]; 2] {
    let last = upper.len() - 1;
    let right_ends = format!("({} >> 31u) | ({} & HIGHEST)", upper[last], lower[last]);
    let left_ends = format!("({} << 31u) | ({} & 1u)", upper[0], lower[0]);
    let before = code.define(format!("subgroupShuffle(u32({right_ends}), lanes.x)"));
    let after = code.define(format!("subgroupShuffle(u32({left_ends}), lanes.y)"));
    [
        [format!("{before} & 1u"), format!("{after} & HIGHEST")],
        [format!("{before} >> 31u"), format!("{after} << 31u")],
    ]
}

/// For each word, its cells' left neighbours, themselves, and their right neighbours. Within a
/// texel those are the words beside it, and only the ends need a shift. A halo is a group of one.
fn with_neighbours(
    code: &mut Code,
    words: &[Value],
    [before, after]: &[String; 2],
) -> Vec<[Value; 3]> {
    let groups: Vec<&[Value]> = words.chunks(4).collect();
    let mut cells = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let before = match index {
            0 => before.clone(),
            _ => format!("{} >> 31u", groups[index - 1][3]),
        };
        let after =
            groups.get(index + 1).map_or(after.clone(), |next| format!("{} << 31u", next[0]));
        let west = code.shared(format!("({} << 1u) | ({before})", group[group.len() - 1]));
        let east = code.shared(format!("({} >> 1u) | ({after})", group[0]));
        let line = [&[west], *group, &[east]].concat();
        cells.extend(line.windows(3).map(|three| [0, 1, 2].map(|place| three[place].clone())));
    }
    cells
}

/// The value of each gate.
fn gates(
    code: &mut Code,
    circuit: &Circuit,
    input: impl Fn(Gate) -> Value,
    delay: Delay,
) -> Vec<Value> {
    let mut values = vec![Value::new(); circuit.gates.len()];
    // A delay is read as it is replaced, so what feeds the delays comes first.
    let feeds_delays = circuit.needed_by_delays();
    for is_first in [true, false] {
        for index in (0..values.len()).filter(|&index| feeds_delays[index] == is_first) {
            let v = &values;
            values[index] = match circuit.gates[index] {
                Gate::Delay(source) => delay(code, &v[source]),
                Gate::Logic(logic) => match logic.operation() {
                    Operation::Not(a) => code.shared(format!("~{}", v[a])),
                    Operation::And(a, b) => code.either_way(&v[a], '&', &v[b]),
                    Operation::AndNot(a, b) => code.shared(format!("{} & ~{}", v[a], v[b])),
                    Operation::Or(a, b) => code.either_way(&v[a], '|', &v[b]),
                    Operation::Xor(a, b) => code.either_way(&v[a], '^', &v[b]),
                    Operation::Ternary => unreachable!("WGSL has no logic of three inputs"),
                },
                other => input(other),
            };
        }
    }
    values
}
