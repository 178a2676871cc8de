//! Writes out a circuit for each word of two rows.

use std::collections::HashMap;

use super::code::{Code, Value};
use super::rows::Row;
use crate::engine::gpu::driver::shape::Halo;
use crate::rule::circuit::{Circuit, Gate, Operation};

/// Gives what a value was in the round before.
type Delay<'a> = &'a mut dyn FnMut(&mut Code, &str) -> Value;

/// Feeds `pair` to `circuit`, which gives the next generation of the two rows its reach above
/// them. Only so many of their `words` are wanted. Any drawn planes are those of the rows that it gives.
pub fn round(
    code: &mut Code,
    (circuit, halo): (&Circuit, Halo),
    pair: &[Row; 2],
    words: usize,
    delay: Delay,
) -> [Row; 2] {
    let shifted = circuit.gates.iter().filter_map(|gate| match *gate {
        Gate::Shift { gate, .. } => Some(gate),
        _ => None,
    });
    let mut shifted: Vec<usize> = shifted.collect();
    shifted.sort_unstable();
    shifted.dedup();
    let (values, feedback) = Default::default();
    let mut stage = Stage { code, circuit, halo, pair, delay, shifted, values, feedback };
    let (mut next, order) = ([Row::new(), Row::new()], circuit.lean_order());
    for word in 0..words {
        order.iter().for_each(|&gate| drop(stage.value(gate, word)));
        for (next, outputs) in next.iter_mut().zip(&circuit.outputs) {
            next.push(outputs.iter().map(|&output| stage.value(output, word)).collect());
        }
    }
    for (variable, source, word) in std::mem::take(&mut stage.feedback) {
        let value = stage.value(source, word);
        stage.code.body += &format!("{variable} = {value};\n");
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
        next.extend(round(code, (circuit, Halo::Stack), pair, pair[0].len(), &mut delay));
    }
    next.split_off(2)
}

struct Stage<'a, 'b> {
    code: &'a mut Code,
    circuit: &'a Circuit,
    halo: Halo,
    pair: &'a [Row; 2],
    delay: Delay<'b>,
    /// The gates that are shifted.
    shifted: Vec<usize>,
    /// For a gate and a word, its value so many columns to the right.
    values: HashMap<(usize, usize, i8), Value>,
    /// The variables that are still to be given the value of a gate in a word.
    feedback: Vec<(Value, usize, usize)>,
}

impl Stage<'_, '_> {
    fn value(&mut self, gate: usize, word: usize) -> Value {
        self.beside(gate, word, 0)
    }

    /// What `gate` is `by` columns to the right of a word's cells.
    fn beside(&mut self, gate: usize, word: usize, by: i8) -> Value {
        if let Some(known) = self.values.get(&(gate, word, by)) {
            return known.clone();
        }
        let value = if by == 0 { self.make(gate, word) } else { self.shift(gate, word, by) };
        self.values.insert((gate, word, by), value.clone());
        value
    }

    fn make(&mut self, gate: usize, word: usize) -> Value {
        match self.circuit.gates[gate] {
            Gate::Zero => "0u".into(),
            Gate::Plane { row, plane } if usize::from(plane) >= self.circuit.planes() => {
                self.pair[row as usize - self.circuit.reach][word][usize::from(plane)].clone()
            }
            Gate::Plane { row, plane } => {
                // Only the last two rows are fed in this round.
                let above = (2 * self.circuit.reach as i8 + 1 - row) as usize;
                let fed = self.pair[1 - above % 2][word][usize::from(plane)].clone();
                (0..above / 2).fold(fed, |value, _| (self.delay)(self.code, &value))
            }
            Gate::Shift { gate, by } => {
                // A word and its mirror image beside it share whatever treats the two alike, as
                // their sum does.
                let is_mirrored = self.circuit.mirrors && word % 2 == 1;
                self.beside(gate, word, if is_mirrored { -by } else { by })
            }
            Gate::Delay(source) => {
                let value = self.value(source, word);
                (self.delay)(self.code, &value)
            }
            Gate::Feedback(source) => {
                let variable = self.code.variable("0u");
                self.feedback.push((variable.clone(), source, word));
                self.code.define(variable)
            }
            Gate::Logic(logic) => {
                let (a, operator, b) = match logic.operation() {
                    Operation::Not(a) => (a, "~", 0),
                    Operation::And(a, b) => (a, "&", b),
                    Operation::AndNot(a, b) => (a, "& ~", b),
                    Operation::Or(a, b) => (a, "|", b),
                    Operation::Xor(a, b) => (a, "^", b),
                    Operation::Ternary => unreachable!("WGSL has no logic of three inputs"),
                };
                let (a, b) = (self.value(a, word), self.value(b, word));
                match operator {
                    "~" => self.code.shared(format!("~{a}")),
                    "& ~" => self.code.shared(format!("{a} & ~{b}")),
                    _ => self.code.either_way(&a, operator, &b),
                }
            }
        }
    }

    /// Moves on by one more column. Within a texel the next cells are the word beside, and only the
    /// ends need a shift. A halo is a group of one word.
    fn shift(&mut self, gate: usize, word: usize, by: i8) -> Value {
        let (so_far, words) = (by - by.signum(), self.pair[0].len());
        let (first, end) = (word / 4 * 4, words.min(word / 4 * 4 + 4));
        let shuffles = matches!(self.halo, Halo::Shuffle { .. });
        if by > 0 && word + 1 < end {
            return self.beside(gate, word + 1, so_far);
        }
        if by < 0 && word > first {
            return self.beside(gate, word - 1, so_far);
        }
        let expression = if by > 0 {
            let after = if shuffles && end == words {
                self.shuffled(gate, true)
            } else {
                format!("{} << 31u", self.beside(gate, end % words, so_far))
            };
            format!("({} >> 1u) | ({after})", self.beside(gate, first, so_far))
        } else {
            let before = if shuffles && first == 0 {
                self.shuffled(gate, false)
            } else {
                format!("{} >> 31u", self.beside(gate, (first + words - 1) % words, so_far))
            };
            format!("({} << 1u) | ({before})", self.beside(gate, end - 1, so_far))
        };
        self.code.shared(expression)
    }

    /// From another invocation, the gate's cell after the row as a highest bit, or else the one
    /// before it as a lowest. A shuffle can cost as much as a word of Life, so two gates share one.
    fn shuffled(&mut self, gate: usize, is_after: bool) -> String {
        let place = self.shifted.binary_search(&gate).expect("it is shifted");
        let two = [place / 2 * 2, (place | 1).min(self.shifted.len() - 1)];
        let word = if is_after { 0 } else { self.pair[0].len() - 1 };
        let [one, other] = two.map(|place| self.value(self.shifted[place], word));
        let shuffled = self.code.shared(if is_after {
            format!("subgroupShuffle(u32(({one} << 31u) | ({other} & 1u)), lanes.y)")
        } else {
            format!("subgroupShuffle(u32(({one} >> 31u) | ({other} & HIGHEST)), lanes.x)")
        });
        let taken = match (is_after, place % 2) {
            (true, 0) => "& HIGHEST",
            (true, _) => "<< 31u",
            (false, 0) => "& 1u",
            (false, _) => ">> 31u",
        };
        format!("{shuffled} {taken}")
    }
}
