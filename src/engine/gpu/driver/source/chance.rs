//! Writes out the draws of a pass of one generation, with `shaders/step/chance.wgsl`.

use super::code::{Code, Value};
use super::rows::Row;
use crate::rule::chance::Drawn;
use crate::rule::circuit::Circuit;

const CHANCE: &str = include_str!("../../../../../shaders/step/chance.wgsl");

/// The functions that [`add_draws`] calls.
pub fn functions(circuit: &Circuit) -> String {
    match circuit.draws.len() {
        0 => String::new(),
        draws => format!("const DRAWS = {draws}u;\n{CHANCE}"),
    }
}

/// Gives the words of `row` the planes that are drawn for the row so far `below` row `y`.
pub fn add_draws(code: &mut Code, circuit: &Circuit, row: &mut Row, below: i32) {
    for (texel, words) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        for (number, &drawn) in circuit.draws.iter().enumerate() {
            let place = format!("draws[{number}], tile.column + {texel}, y + ({below})");
            let mut planes: Vec<Value> = Vec::new();
            if drawn == Drawn::Below {
                planes.push(format!("below({place})"));
            } else {
                let mut streams = format!("first_digits({place})");
                for _ in 0..drawn.planes() {
                    let named = code.define(streams);
                    planes.push(format!("digits({named})"));
                    streams = format!("next_digits({named})");
                }
            }
            for plane in planes {
                let cells = code.define(format!("interleaved({plane})"));
                words
                    .iter_mut()
                    .zip("xyzw".chars())
                    .for_each(|(word, at)| word.push(format!("{cells}.{at}")));
            }
        }
    }
}
