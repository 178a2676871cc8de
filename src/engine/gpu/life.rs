//! Writes out `shaders/life.wgsl` for one run of circuits, one kind of edge and one shape.

use std::sync::Arc;

use super::shape::Shape;
use super::store::Layout;
use crate::board::{Edges, World};
use crate::rule::circuit::{Circuit, Gate};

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
    pub fn of(world: &World, layout: &Layout) -> Self {
        match world.edges {
            Edges::Dead => Self::Dead,
            Edges::Dish => Self::Dish,
            Edges::Wrap if world.size.width == layout.texels * 128 => Self::Wrap,
            Edges::Wrap => Self::Seam,
        }
    }
}

/// A kernel that applies `stages` in turn, one generation each.
pub fn source(stages: &[Arc<Circuit>], rim: Rim, shape: Shape) -> String {
    let planes = stages[0].outputs.len();
    let mut writer = Writer {
        rim,
        planes,
        words: shape.texels as usize * 4,
        state: String::new(),
        body: String::new(),
        names: 0,
    };
    // Unrolling saves carrying values round the loop, which is little beside long circuits. A single
    // stage gains nothing either, and is the kernel that the window waits for.
    const MOST_OPERATIONS: usize = 2000;
    let operations: usize = stages.iter().map(|circuit| circuit.operations()).sum();
    let most = if stages.len() == 1 { 1 } else { MOST_OPERATIONS / operations.max(1) };
    let unroll = most.clamp(1, shape.unroll as usize);
    writer.march_one_row(stages);
    let (state, rows) = (writer.state, format!("{{\n{}}}\n", writer.body).repeat(unroll));
    let constants = format!(
        "const DEPTH: i32 = {};\nconst TEXELS: u32 = {}u;\nconst WORKGROUP: u32 = {}u;\n",
        stages.len(),
        shape.texels,
        shape.workgroup,
    );
    let kernel = include_str!("../../../shaders/life.wgsl")
        .replace("//@ STATE", &state)
        .replace("//@ ROWS", &rows);
    super::with_board(planes as u32, &(constants + &kernel))
}

/// The name of a WGSL value.
type Value = String;

/// One row of a tile: for each word of the ring, its planes. The halo comes last.
type Row = Vec<Vec<Value>>;

struct Writer {
    rim: Rim,
    planes: usize,
    /// Words across a tile, without the halo.
    words: usize,
    /// Declarations that go before the loop.
    state: String,
    body: String,
    names: usize,
}

impl Writer {
    fn define(&mut self, expression: String) -> Value {
        self.names += 1;
        self.body += &format!("let v{} = {expression};\n", self.names);
        format!("v{}", self.names)
    }

    /// What `value` was one row earlier.
    fn delay(&mut self, value: &str) -> Value {
        let variable = format!("earlier{}", self.names);
        self.state += &format!("var {variable}: u32;\n");
        let earlier = self.define(variable.clone());
        self.body += &format!("{variable} = {value};\n");
        earlier
    }

    /// For each word of the ring, which of its cells lie within `span`.
    fn span_masks(&self, span: &str) -> Vec<String> {
        let words = (0..self.words).map(|word| format!("span_mask({span}, x + {})", 32 * word));
        words.chain([format!("halo_mask({span}, x)")]).collect()
    }

    fn march_one_row(&mut self, stages: &[Arc<Circuit>]) {
        for (word, mask) in self.span_masks("whole_row").iter().enumerate() {
            self.state += &format!("let columns{word} = {mask};\n");
        }
        // Cells beyond the edge must be killed after every stage, or their offspring would leak back.
        let mut masks = self.masks(0, Vec::new());
        let mut row = self.load();
        self.apply(&masks, &mut row);
        for (lag, circuit) in (1..).zip(stages) {
            row = self.step(circuit, &row);
            masks = self.masks(lag, masks);
            self.apply(&masks, &mut row);
        }
        self.store(&row);
        self.body += "y++;\nstored_y = select(stored_y + 1u, 0u, stored_y + 1u == board.height);\n";
    }

    /// Which cells of row `y - lag` exist, given the masks for the lag before. None on a torus.
    fn masks(&mut self, lag: usize, before: Vec<Value>) -> Vec<Value> {
        match self.rim {
            Rim::Wrap | Rim::Seam => Vec::new(),
            Rim::Dead => {
                let row = self.define(format!("row_mask(y - {lag})"));
                (0..=self.words).map(|word| self.define(format!("columns{word} & {row}"))).collect()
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

    fn load(&mut self) -> Row {
        let mut row: Row = vec![Vec::new(); self.words + 1];
        for plane in 0..self.planes {
            let at = format!("stored_y, {plane}u");
            let head = (self.rim == Rim::Seam).then(|| self.define(format!("load_head({at})")));
            for texel in 0..self.words / 4 {
                let fetched = self.define(format!("fetch(column + {texel}u, {at})"));
                for (word, planes) in row.iter_mut().enumerate().skip(4 * texel).take(4) {
                    let stored = format!("{fetched}[{}]", word % 4);
                    planes.push(self.define(match &head {
                        Some(head) => format!("{stored} | continuation({head}, x + {})", 32 * word),
                        None => stored,
                    }));
                }
            }
            row[self.words].push(self.define(match &head {
                Some(head) => format!("load_seam_halo(column, {at}, {head})"),
                None => format!("load_halo(column, {at})"),
            }));
        }
        row
    }

    /// Feeds `row` to one stage, which gives the next generation of the row before it.
    fn step(&mut self, circuit: &Circuit, row: &Row) -> Row {
        let alive: Vec<Value> = (row.iter())
            .map(|planes| match &planes[..] {
                [only] => only.clone(),
                _ => self.define(format!("{} & ~({})", planes[0], planes[1..].join(" | "))),
            })
            .collect();
        let ring = row.len();
        (0..ring)
            .map(|word| {
                let (before, own, after) =
                    (&alive[(word + ring - 1) % ring], &alive[word], &alive[(word + 1) % ring]);
                let last = circuit.gates.last().map_or(0, |&(index, _)| index);
                let mut v: Vec<Value> = vec![Value::new(); last + 1];
                for &(index, gate) in &circuit.gates {
                    v[index] = match gate {
                        Gate::Zero => "0u".into(),
                        Gate::Alive(0) => own.clone(),
                        Gate::Alive(..0) => {
                            self.define(format!("({own} << 1u) | ({before} >> 31u)"))
                        }
                        Gate::Alive(_) => self.define(format!("({own} >> 1u) | ({after} << 31u)")),
                        Gate::Plane(plane) => row[word][plane as usize].clone(),
                        Gate::Delay(a) => self.delay(&v[a]),
                        Gate::And(a, b) => self.define(format!("{} & {}", v[a], v[b])),
                        Gate::AndNot(a, b) => self.define(format!("{} & ~{}", v[a], v[b])),
                        Gate::Or(a, b) => self.define(format!("{} | {}", v[a], v[b])),
                        Gate::Xor(a, b) => self.define(format!("{} ^ {}", v[a], v[b])),
                    };
                }
                (circuit.outputs.iter())
                    .map(|output| match output.inverted {
                        true => self.define(format!("~{}", v[output.gate])),
                        false => v[output.gate].clone(),
                    })
                    .collect()
            })
            .collect()
    }

    fn store(&mut self, row: &Row) {
        self.body += "if y - DEPTH >= top && y - DEPTH < bottom {\n";
        for plane in 0..self.planes {
            for texel in 0..self.words / 4 {
                let words: Vec<String> = (row.iter().enumerate().skip(4 * texel).take(4))
                    .map(|(word, planes)| match self.rim {
                        Rim::Seam => format!("{} & columns{word}", planes[plane]),
                        _ => planes[plane].clone(),
                    })
                    .collect();
                self.body += &format!(
                    "store(column + {texel}u, u32(y - DEPTH), {plane}u, vec4({}));\n",
                    words.join(", ")
                );
            }
        }
        self.body += "}\n";
    }
}
