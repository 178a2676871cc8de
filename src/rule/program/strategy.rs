//! Random programs, for property tests.

use fastrand::Rng;
use proptest::prelude::*;

use super::Program;
use crate::rule::{Origin, Rule};

/// What a program may use beside its cells.
#[derive(Clone, Copy, Debug)]
pub struct Uses {
    pub chance: bool,
    pub parity: bool,
}

/// Programs of a few statements, whose circuits are quick to compile for a GPU.
pub fn small(states: u16, uses: Uses) -> impl Strategy<Value = Rule> {
    any::<u64>().prop_filter_map("it must be small", move |seed| {
        let text = text(seed, states, uses, 2);
        let program = Program::read("Random", &text, Origin::Carried).ok()?.with_seed(seed);
        let operations = program.circuits().map(|circuit| circuit.operations()).max()?;
        (20..500).contains(&operations).then_some(Rule::Program(program))
    })
}

/// A valid program whose expressions are so `deep`. It may be past the limits of size.
pub fn text(seed: u64, states: u16, uses: Uses, deep: u32) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), uses, deep, counters: 0, can_call: false };
    let lattice = if writer.rng.u8(..4) == 0 { "//@ lattice hexagonal\n" } else { "" };
    let table: Vec<String> = (0..5).map(|_| writer.literal()).collect();
    let helper = writer.body("");
    writer.can_call = true;
    let next = writer.body(" % STATES");
    format!(
        "{lattice}const STATES = {states}u;\nconst TABLE = array({});\noverride knob: u32 = 3u;\n\
         override odds: f32 = 0.3;\nstruct Pair {{ low: u32, high: i32 }}\n\
         fn helper(given: u32) -> u32 {{\n{helper}}}\n\
         fn next() -> u32 {{\nlet given = cell(0, 0);\n{next}}}\n",
        table.join(", ")
    )
}

/// Every operation has an operand that is no constant, as WGSL refuses a constant that overflows.
struct Writer {
    rng: Rng,
    uses: Uses,
    deep: u32,
    /// Of the loops that are open.
    counters: u32,
    can_call: bool,
}

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    /// `limit` follows whatever is returned.
    fn body(&mut self, limit: &str) -> String {
        let [a, b] = [(); 2].map(|()| self.cell());
        let variables = format!(
            "var a = {a}; var s = i32({b}) - 1; var list = array(given, 1u, 2u);\n\
             var pair = Pair(given, -2); var flag = given == 1u;\n"
        );
        let statements = self.block(2, limit);
        format!("{variables}{statements}return ({} + a){limit};\n", self.unsigned(self.deep))
    }

    fn block(&mut self, nesting: u32, limit: &str) -> String {
        (0..self.rng.u32(1..=self.deep)).map(|_| self.statement(nesting, limit) + "\n").collect()
    }

    fn statement(&mut self, nesting: u32, limit: &str) -> String {
        let deep = self.deep - 1;
        let inner = |writer: &mut Self| writer.block(nesting - 1, limit);
        match self.rng.u8(..if nesting == 0 { 9 } else { 15 }) {
            0 | 1 => format!("a {}= {};", self.pick(&["", "+", "^", "|"]), self.unsigned(deep)),
            2 => format!("s {}= {};", self.pick(&["", "+", "-"]), self.signed(deep)),
            3 => format!("list[{} % 3u] = {};", self.unsigned(0), self.unsigned(deep)),
            4 => format!("pair = Pair({}, {});", self.unsigned(deep), self.signed(deep)),
            5 => format!("flag = {};", self.condition(deep)),
            6 | 7 if self.counters > 0 => {
                format!("if {} {{ {}; }}", self.condition(deep), self.pick(&["break", "continue"]))
            }
            6..=8 => {
                format!("if {} {{ return {}{limit}; }}", self.condition(deep), self.unsigned(deep))
            }
            9 => format!("if {} {{\n{}}}", self.condition(deep), inner(self)),
            10 => format!(
                "if {} {{\n{}}} else {{\n{}}}",
                self.condition(deep),
                inner(self),
                inner(self)
            ),
            11 => {
                let (selector, cases) = (self.unsigned(deep), [(); 3].map(|()| inner(self)));
                let [first, second, third] = cases;
                format!(
                    "switch {selector} {{ case 0u, 3u {{\n{first}}} default {{\n{second}}} case 1u {{\n{third}}} }}"
                )
            }
            kind => {
                let i = format!("i{}", self.counters);
                self.counters += 1;
                let body = inner(self);
                self.counters -= 1;
                match kind {
                    12 | 13 => format!("for (var {i} = -1; {i} <= 1; {i}++) {{\n{body}}}"),
                    _ => format!(
                        "{{ var {i} = 0; loop {{\n{body}continuing {{ {i}++; break if {i} > 1; }} }} }}"
                    ),
                }
            }
        }
    }

    fn literal(&mut self) -> String {
        format!("{}u", if self.rng.u8(..12) == 0 { self.rng.u32(1..) } else { self.rng.u32(1..9) })
    }

    fn cell(&mut self) -> String {
        let [dx, dy] = [(); 2].map(|()| match self.rng.u8(..12) {
            ..6 if self.counters > 0 => format!("i{}", self.rng.u32(..self.counters)),
            _ => self.rng.i32(-1..=1).to_string(),
        });
        format!("cell({dx}, {dy})")
    }

    /// A random `u32` expression that is never a constant.
    fn unsigned(&mut self, deep: u32) -> String {
        let Some(less) = deep.checked_sub(1) else {
            return match self.rng.u8(..12) {
                0 | 1 => format!("neighbours({}u)", self.rng.u8(..3)),
                2 if self.uses.chance => {
                    format!("random_bits({}u, {}u)", self.rng.u8(..4), self.rng.u8(..3))
                }
                3 if self.uses.parity => format!("parity().{}", self.pick(&["x", "y", "z"])),
                4..=7 => self.pick(&["a", "given", "pair.low", "list[1]"]).into(),
                _ => self.cell(),
            };
        };
        let a = self.unsigned(less);
        let b = match self.rng.u8(..8) {
            0 => "(knob + given)".into(),
            1..=3 => self.literal(),
            _ => self.unsigned(less),
        };
        match self.rng.u8(..20) {
            0..=6 => {
                format!("({a} {} {b})", self.pick(&["+", "+", "-", "*", "/", "%", "&", "|", "^"]))
            }
            7 => format!("({a} {} ({b} % 32u))", self.pick(&["<<", ">>"])),
            8 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            9 => format!("select({a}, {b}, {})", self.condition(less)),
            10 => format!("u32({})", self.condition(less)),
            11 => format!("u32({})", self.signed(less)),
            12 => format!("{}[{a} % 3u]", self.pick(&["TABLE", "list"])),
            13 => format!("dot(vec2({a}, {b}).yx, vec2(1u, 2u))"),
            14 => format!("cell(i32({a} % 3u) - 1, clamp({}, -1, 1))", self.signed(less)),
            15 => format!("neighbours({a})"),
            16 => format!("{}({a})", self.pick(&["countOneBits", "~"])),
            17 => {
                let function = self.pick(&["firstLeadingBit", "firstTrailingBit", "reverseBits"]);
                format!("{function}({a} % 8u)")
            }
            _ if self.can_call => format!("helper({a})"),
            _ => a,
        }
    }

    fn signed(&mut self, deep: u32) -> String {
        let Some(less) = deep.checked_sub(1) else {
            return match self.rng.u8(..3) {
                0 => self.pick(&["s", "pair.high"]).into(),
                _ => format!("(i32({}) - {})", self.unsigned(0), self.rng.u8(..4)),
            };
        };
        let a = self.signed(less);
        let b =
            if self.rng.bool() { self.signed(less) } else { self.pick(&["(-3)", "2", "5"]).into() };
        match self.rng.u8(..10) {
            0..=4 => format!("({a} {} {b})", self.pick(&["+", "-", "*", "/", "%", "&", "|", "^"])),
            5 => format!("({a} >> ({} % 32u))", self.unsigned(less)),
            6 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            7 => format!("({}({a}))", self.pick(&["abs", "sign", "-"])),
            8 => format!("bitcast<i32>({})", self.unsigned(less)),
            _ => format!("select({a}, {b}, {})", self.condition(less)),
        }
    }

    fn condition(&mut self, deep: u32) -> String {
        let comparison = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        let less = deep.saturating_sub(1);
        match self.rng.u8(..if deep == 0 { 7 } else { 13 }) {
            0 | 1 if self.uses.chance => {
                let odds = self.pick(&["0.5", "0.01", "0.9", "odds", "select(odds, 0.7, flag)"]);
                format!("chance({odds}, {}u)", self.rng.u8(..3))
            }
            2 => "flag".into(),
            3 => format!("({} {comparison} {})", self.signed(deep), self.rng.i8(-2..3)),
            0..=6 => format!("({} {comparison} {}u)", self.unsigned(deep), self.rng.u8(..5)),
            7 => format!("({} {comparison} {})", self.unsigned(less), self.unsigned(less)),
            8 => format!("({} {comparison} {})", self.signed(less), self.signed(less)),
            9 => format!("(!{})", self.condition(less)),
            10 => format!(
                "{}(vec2({}, {}))",
                self.pick(&["any", "all"]),
                self.condition(less),
                self.condition(less)
            ),
            _ => format!(
                "({} {} {})",
                self.condition(less),
                self.pick(&["&&", "||", "!="]),
                self.condition(less)
            ),
        }
    }
}
