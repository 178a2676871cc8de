//! Writes out `shaders/life.wgsl` for one run of circuits, one kind of edge and one shape.

use std::sync::Arc;

use super::bindings::with_tiles;
use super::shape::{Halo, Shape};
use crate::rule::circuit::{Circuit, Gate};
use crate::space::{Arena, Edges};

/// How a kernel deals with the board's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rim {
    Dead,
    Dish,
    /// A torus that fills its tiles, so that joining the texture's sides is enough.
    Wrap,
    /// A torus whose last column lies inside a tile.
    Seam,
}

impl Rim {
    pub fn of(arena: &Arena, shape: Shape) -> Self {
        match arena.edges {
            Edges::Dead => Self::Dead,
            Edges::Dish => Self::Dish,
            Edges::Wrap if arena.size.width.is_multiple_of(shape.texels() * 128) => Self::Wrap,
            Edges::Wrap => Self::Seam,
        }
    }
}

/// Rows in each round of the loop. Unrolling saves carrying values round it, which is little beside
/// long circuits. A single stage gains nothing either, and is the kernel that the window waits for.
pub fn unroll(stages: &[Arc<Circuit>], shape: Shape) -> u32 {
    const MOST_OPERATIONS: usize = 2000;
    let operations: usize = stages.iter().map(|circuit| circuit.operations()).sum();
    let most = if stages.len() == 1 { 1 } else { MOST_OPERATIONS / operations.max(1) };
    most.clamp(1, shape.unroll as usize) as u32
}

/// A kernel that applies `stages` in turn, one generation each.
pub fn source(stages: &[Arc<Circuit>], rim: Rim, shape: Shape) -> String {
    let (planes, unroll) = (stages[0].outputs.len(), unroll(stages, shape));
    let (state, body) = (String::new(), String::new());
    let mut writer =
        Writer { rim, shape, planes, words: shape.words as usize, state, body, names: 0 };
    writer.march_one_row(stages);
    let rows = format!("{{\n{}}}\n", writer.body).repeat(unroll as usize);
    let constants = format!(
        "const DEPTH: i32 = {};\nconst WORDS: u32 = {}u;\nconst UNROLL: u32 = {unroll}u;\n\
         const PARTS: u32 = {}u;\nconst WORKGROUP_TILES: u32 = {}u;\n",
        stages.len(),
        shape.words,
        shape.parts(),
        shape.workgroup_tiles(),
    );
    let march = include_str!("../../../../shaders/life.wgsl")
        .replace("//@ STATE", &writer.state)
        .replace("//@ ROWS", &rows);
    let main = match shape.halo {
        Halo::Overlap => include_str!("../../../../shaders/life_overlap.wgsl"),
        Halo::Shuffle { .. } => include_str!("../../../../shaders/life_shuffle.wgsl"),
    };
    with_tiles(planes as u32, shape.texels(), shape.workgroup, &(constants + &march + main))
}

/// The name of a WGSL value.
type Value = String;

/// One row of an invocation: for each word, its planes. An overlap's halo comes last.
type Row = Vec<Vec<Value>>;

struct Writer {
    rim: Rim,
    shape: Shape,
    planes: usize,
    /// Words across, without the halo.
    words: usize,
    /// Declarations that go before the loop.
    state: String,
    body: String,
    names: usize,
}

impl Writer {
    fn overlaps(&self) -> bool {
        self.shape.halo == Halo::Overlap
    }

    /// Words across, with the halo.
    fn ring(&self) -> usize {
        self.words + usize::from(self.overlaps())
    }

    fn define(&mut self, expression: String) -> Value {
        self.names += 1;
        self.body += &format!("let v{} = {expression};\n", self.names);
        format!("v{}", self.names)
    }

    /// What `value` was one row earlier.
    fn delay(&mut self, value: &str) -> Value {
        let variable = format!("earlier{}", self.names);
        self.state += &format!("var {variable} = 0u;\n");
        let earlier = self.define(variable.clone());
        self.body += &format!("{variable} = {value};\n");
        earlier
    }

    /// For each word of the ring, which of its cells lie within `span`.
    fn span_masks(&self, span: &str) -> Vec<String> {
        let mask = |word: usize| format!("span_mask({span}, x + {})", 32 * word);
        let halo = format!("halo(span_mask({span}, x - 32), {})", mask(self.words));
        (0..self.words).map(mask).chain(self.overlaps().then_some(halo)).collect()
    }

    /// What the loads need that is the same for every row.
    fn declare_columns(&mut self) {
        for (word, mask) in self.span_masks("whole_row").iter().enumerate() {
            self.state += &format!("let columns{word} = {mask};\n");
        }
        for texel in 0..=self.shape.texels() {
            self.state += &format!("let column{texel} = joined(tile.column + {texel});\n");
        }
        self.state += "let column_before = joined(tile.column - 1);\n";
        // With shuffles, only the ghost before the first column needs cells from before the seam.
        let after = if self.overlaps() { "u32(x)" } else { "0u" };
        self.state +=
            &format!("let sixteen_before = ({after} + 16u * board.width - 16u) % board.width;\n");
    }

    fn march_one_row(&mut self, stages: &[Arc<Circuit>]) {
        self.declare_columns();
        let (mut row, handover) =
            if self.shape.prefetch { self.load_ahead() } else { (self.load(), String::new()) };
        // Cells beyond the edge must be killed after every stage, or their offspring would leak back.
        let mut masks = self.masks(0, Vec::new());
        self.apply(&masks, &mut row);
        for (lag, circuit) in (1..).zip(stages) {
            row = self.step(circuit, &row);
            masks = self.masks(lag, masks);
            self.apply(&masks, &mut row);
        }
        self.store(&row);
        self.body += &handover;
        self.body += "y++;\n";
    }

    /// Which cells of row `y - lag` exist, given the masks for the lag before. None on a torus.
    fn masks(&mut self, lag: usize, before: Vec<Value>) -> Vec<Value> {
        match self.rim {
            Rim::Wrap | Rim::Seam => Vec::new(),
            Rim::Dead => {
                let row = self.define(format!("row_mask(y - {lag})"));
                (0..self.ring()).map(|word| self.define(format!("columns{word} & {row}"))).collect()
            }
            Rim::Dish if lag == 0 => {
                let span = self.define("dish_span(y)".into());
                self.span_masks(&span).into_iter().map(|mask| self.define(mask)).collect()
            }
            Rim::Dish => before.iter().map(|mask| self.delay(mask)).collect(),
        }
    }

    fn apply(&mut self, masks: &[Value], row: &mut Row) {
        for (mask, word) in masks.iter().zip(row) {
            for bits in word {
                *bits = self.define(format!("{bits} & {mask}"));
            }
        }
    }

    /// Loads the next row for the round after. Returns the row that was loaded for this round,
    /// and the statements that end the round.
    fn load_ahead(&mut self) -> (Row, String) {
        let mut row = self.load();
        self.state += &std::mem::take(&mut self.body);
        let next = self.load();
        let mut handover = String::new();
        for (first, next) in row.iter_mut().flatten().zip(next.iter().flatten()) {
            let variable = format!("ahead_{first}");
            self.state += &format!("var {variable} = {first};\n");
            handover += &format!("{variable} = {next};\n");
            *first = self.define(variable);
        }
        (row, handover)
    }

    fn load(&mut self) -> Row {
        let mut row: Row = vec![Vec::new(); self.ring()];
        for plane in 0..self.planes {
            for (planes, word) in row.iter_mut().zip(self.load_plane(plane)) {
                planes.push(self.define(word));
            }
        }
        self.body += "row = select(row + 1u, 0u, row + 1u == board.stored_rows);\n";
        row
    }

    /// An expression for each word of the ring.
    fn load_plane(&mut self, plane: usize) -> Vec<String> {
        let (at, texels) = (format!("row, {plane}u"), self.shape.texels());
        let mut words = Vec::new();
        for texel in 0..texels {
            let fetched = self.define(match self.shape.parts() {
                1 => format!("fetch(column{texel}, {at})"),
                _ => format!("words_from(fetch(column0, {at}), part * WORDS)"),
            });
            words.extend((0..self.words.min(4)).map(|word| format!("{fetched}[{word}]")));
        }
        if self.overlaps() {
            words.push(format!("fetch(column{texels}, {at}).x"));
        }
        let mut before = format!("fetch(column_before, {at}).w");
        if self.rim == Rim::Seam {
            let head = self.define(format!("load_head({at})"));
            for (word, bits) in words.iter_mut().enumerate() {
                *bits =
                    format!("({bits} & columns{word}) | continuation({head}, x + {})", 32 * word);
            }
            before = format!("load_sixteen(sixteen_before, {at}, {head})");
        }
        let last = words.last_mut().expect("a shape has words");
        if self.overlaps() {
            *last = format!("halo({before}, {last})");
        } else if self.rim == Rim::Seam {
            *last = format!("select({last}, {before}, x == -{})", 32 * self.words);
        }
        words
    }

    /// Feeds `row` to one stage, which gives the next generation of the row before it.
    fn step(&mut self, circuit: &Circuit, row: &Row) -> Row {
        let mut alive: Vec<Value> = (row.iter())
            .map(|planes| match &planes[..] {
                [only] => only.clone(),
                _ => self.define(format!("{} & ~({})", planes[0], planes[1..].join(" | "))),
            })
            .collect();
        let (mut before, mut after) = (alive[row.len() - 1].clone(), alive[0].clone());
        if !self.overlaps() {
            before = self.define(format!("subgroupShuffle({before}, lanes[0])"));
            after = self.define(format!("subgroupShuffle({after}, lanes[1])"));
        }
        alive.insert(0, before);
        alive.push(after);
        (alive.windows(3).zip(row))
            .map(|(alive, planes)| self.gates(circuit, alive, planes))
            .collect()
    }

    /// One word's next planes, from its own and from the live cells of the three words around it.
    fn gates(&mut self, circuit: &Circuit, alive: &[Value], planes: &[Value]) -> Vec<Value> {
        let (before, own, after) = (&alive[0], &alive[1], &alive[2]);
        let last = circuit.gates.last().map_or(0, |&(index, _)| index);
        let mut v: Vec<Value> = vec![Value::new(); last + 1];
        for &(index, gate) in &circuit.gates {
            v[index] = match gate {
                Gate::Zero => "0u".into(),
                Gate::Alive(0) => own.clone(),
                Gate::Alive(..0) => self.define(format!("({own} << 1u) | ({before} >> 31u)")),
                Gate::Alive(_) => self.define(format!("({own} >> 1u) | ({after} << 31u)")),
                Gate::Plane(plane) => planes[plane as usize].clone(),
                Gate::Delay(a) => self.delay(&v[a]),
                Gate::And(a, b) => self.define(format!("{} & {}", v[a], v[b])),
                Gate::AndNot(a, b) => self.define(format!("{} & ~{}", v[a], v[b])),
                Gate::Or(a, b) => self.define(format!("{} | {}", v[a], v[b])),
                Gate::Xor(a, b) => self.define(format!("{} ^ {}", v[a], v[b])),
            };
        }
        (circuit.outputs.iter())
            .map(|output| {
                if output.inverted {
                    self.define(format!("~{}", v[output.gate]))
                } else {
                    v[output.gate].clone()
                }
            })
            .collect()
    }

    /// The words of one plane of a whole tile. Where invocations share a texel, the first gathers it.
    fn gather(&mut self, row: &Row, plane: usize) -> Vec<Value> {
        let own: Vec<Value> = (row.iter().enumerate().take(self.words))
            .map(|(word, planes)| match self.rim {
                Rim::Seam => self.define(format!("{} & columns{word}", planes[plane])),
                _ => planes[plane].clone(),
            })
            .collect();
        let mut words = own.clone();
        for part in 1..self.shape.parts() {
            for word in &own {
                words.push(self.define(format!("subgroupShuffle(u32({word}), lanes[{part}])")));
            }
        }
        words
    }

    fn store(&mut self, row: &Row) {
        let planes: Vec<Vec<Value>> =
            (0..self.planes).map(|plane| self.gather(row, plane)).collect();
        for texel in 0..self.shape.texels() as usize {
            let column = format!("u32(tile.column) + {texel}u");
            self.body += "if u32(y - DEPTH - top) < tile.rows";
            if texel > 0 && self.rim != Rim::Wrap {
                self.body += &format!(" && {column} < board.texels");
            }
            self.body += " {\n";
            for (plane, words) in planes.iter().enumerate() {
                let words = words[4 * texel..][..4].join(", ");
                self.body +=
                    &format!("store({column}, stored(u32(y - DEPTH)), {plane}u, vec4({words}));\n");
            }
            self.body += "}\n";
        }
    }
}
