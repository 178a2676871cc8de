//! Writes out a stage that looks cells up in a decision diagram, with `shaders/step/lookup.wgsl`.

use super::code::{Code, Value};
use crate::rule::circuit::{Bit, Circuit, Sketch, Target};
use crate::rule::diagram::Diagram;

const LOOKUP: &str = include_str!("../../../../../shaders/step/lookup.wgsl");

/// A circuit without logic, whose outputs are the planes of each of the diagram's inputs in turn.
pub fn gathering(diagram: &Diagram, states: u16) -> Circuit {
    let sketch = Sketch::new(states, 1, Target::TwoInputs);
    let inputs = sketch.blocks().map(|block| -> Vec<Bit> {
        let planes =
            |&[dx, dy]: &[i32; 2]| block.state(dy).into_iter().map(move |bit| bit.shifted(dx));
        diagram.inputs.iter().flat_map(planes).collect()
    });
    Circuit::new(&sketch, inputs)
}

/// The functions that [`next_planes`] calls. Tables of one shape share their text.
pub fn functions(diagram: &Diagram) -> String {
    let (inputs, roots) = (diagram.inputs.len(), diagram.roots.len());
    let own = diagram.inputs.iter().position(|&at| at == [0, 0]).expect("a cell reads itself");
    let follow: String = (0..inputs)
        .map(|input| format!("nodes = follow(nodes, inputs[{input}], first);\n"))
        .collect();
    format!("const INPUTS = {inputs}u;\nconst OWN = {own}u;\nconst ROOTS = {roots}u;\n")
        + &LOOKUP.replace("//@ FOLLOW", &follow)
}

/// A word's next generation, from what [`gathering`] has made of it.
pub fn next_planes(code: &mut Code, diagram: &Diagram, gathered: &[Value]) -> Vec<Value> {
    let planes = gathered.len() / diagram.inputs.len();
    let word = |values: &[Value]| {
        let all: Vec<&str> =
            (0..8).map(|plane| values.get(plane).map_or("0u", Value::as_str)).collect();
        format!("Word(vec4u({}), vec4u({}))", all[..4].join(", "), all[4..].join(", "))
    };
    let inputs: Vec<String> = gathered.chunks(planes).map(word).collect();
    let is_empty = if diagram.fills_empty_space() {
        "false".into()
    } else {
        format!("({}) == 0u", gathered.join(" | "))
    };
    let next = code.define(format!("looked_up(array({}), {is_empty})", inputs.join(", ")));
    let half = |plane: usize| if plane < 4 { "low" } else { "high" };
    (0..planes).map(|plane| code.define(format!("{next}.{}[{}]", half(plane), plane % 4))).collect()
}
