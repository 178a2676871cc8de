//! What a reader has learned so far, and how that becomes a board.

use super::Loaded;
use super::canvas::{Canvas, FAR, lacking_state, too_far};
use super::fault::{Fault, Outcome};
use super::text::Line;
use crate::rule::{Rule, entropy, sandpile};
use crate::space::{Board, Cells, Edges, Header, Notes, Size, World, groups};

/// Cells in more planes than this come with their rule.
const BYTE_PLANES: u32 = 8;

pub struct Draft<'a> {
    /// The rule that replaces the file's.
    pub chosen: Option<&'a Rule>,
    own_rule: Option<Rule>,
    /// The width and the height; `None` on an endless axis.
    pub bounds: [Option<u32>; 2],
    pub edges: Edges,
    pub generation: u64,
    pub notes: Notes,
    pub view: Option<serde_json::Value>,
    pub warnings: Vec<String>,
    pub canvas: Canvas,
    /// Where the canvas's (0, 0) lies in Golly's coordinates.
    pub origin: [i64; 2],
    /// Whether the file fixes that place.
    pub placed: bool,
    /// From a reader that fills a whole board by itself, with its top left at the canvas's (0, 0).
    pub cells: Option<Cells>,
}

/// `x` and `y`, parted by blanks or a comma.
pub fn position(line: &Line, part: &str) -> Outcome<[i64; 2]> {
    let (x, y) = (part.split_once(',').or_else(|| part.split_once(char::is_whitespace)))
        .ok_or_else(|| line.expected(part, "two coordinates, x and y"))?;
    let coordinate = |part: &str| {
        (part.trim().parse().ok().filter(|value| (-FAR..=FAR).contains(value)))
            .ok_or_else(|| line.expected(part.trim(), "a whole coordinate within ±10¹⁸"))
    };
    Ok([coordinate(x)?, coordinate(y)?])
}

pub fn generation(line: &Line, part: &str) -> Outcome<u64> {
    line.parse(part, "a generation number that fits in 64 bits")
}

impl<'a> Draft<'a> {
    pub fn new(chosen: Option<&'a Rule>) -> Self {
        let mut canvas = Canvas::new();
        canvas.states = chosen.map_or(canvas.states, Rule::states);
        Self {
            chosen,
            own_rule: None,
            bounds: [None; 2],
            edges: Edges::Dead,
            generation: 0,
            notes: Notes::default(),
            view: None,
            warnings: Vec::new(),
            canvas,
            origin: [0; 2],
            placed: true,
            cells: None,
        }
    }

    /// The rule that the file names, if agar has it.
    pub fn own_rule(&self) -> Option<&Rule> {
        self.own_rule.as_ref()
    }

    pub fn set_own_rule(&mut self, rule: Rule) {
        self.canvas.states = self.chosen.unwrap_or(&rule).states();
        self.own_rule = Some(rule);
    }

    /// Refuses a rule or topology that agar lacks, unless another rule takes its place.
    pub fn unsupported(&self, fault: Fault) -> Outcome {
        match (self.chosen, fault) {
            (Some(_), _) => Ok(()),
            (None, Fault::Content(place, cause)) => Err(Fault::Content(
                place,
                format!("{cause}; to load the cells under another rule, give --rule"),
            )),
            (None, fault) => Err(fault),
        }
    }

    /// Makes the board exactly `size`, with its top left at the canvas's (0, 0).
    pub fn set_size(&mut self, size: Size) {
        self.bounds = size.sides().map(Some);
        self.origin = size.sides().map(|side| -i64::from(side / 2));
    }

    /// Puts the middle of the population at (0, 0), which is the middle of any bounds.
    pub fn centre(&mut self) {
        self.placed = false;
        if let Some(extent) = self.canvas.extent() {
            self.origin = extent.map(|[first, last]| -first - (last - first + 1) / 2);
        }
    }

    /// The board's first and last coordinate on `axis`, on the canvas.
    fn reach(&self, axis: usize) -> [i64; 2] {
        match (self.bounds[axis], self.canvas.extent()) {
            (Some(side), _) => {
                let first = -i64::from(side / 2) - self.origin[axis];
                [first, first + i64::from(side) - 1]
            }
            (None, Some(extent)) => extent[axis],
            (None, None) => [0, 0],
        }
    }

    /// Whether every cell lies within the bounds.
    pub fn fits(&self) -> bool {
        self.canvas.extent().is_none_or(|extent| {
            (0..2).all(|axis| {
                let [first, last] = self.reach(axis);
                first <= extent[axis][0] && extent[axis][1] <= last
            })
        })
    }

    fn misfit(&self) -> Fault {
        let spans = |extent: [[i64; 2]; 2]| {
            let [[left, right], [top, bottom]] =
                [0, 1].map(|axis| extent[axis].map(|at| at + self.origin[axis]));
            format!("({left}, {top}) to ({right}, {bottom})")
        };
        Fault::new(format!(
            "the pattern does not fit its bounds: its cells reach from {}, and the board from {}",
            spans(self.canvas.extent().unwrap_or_default()),
            spans([self.reach(0), self.reach(1)]),
        ))
    }

    pub fn finish(self, format: &'static str) -> Outcome<Loaded> {
        if !self.fits() {
            return Err(self.misfit());
        }
        let reach = [self.reach(0), self.reach(1)];
        let endless = [0, 1]
            .map(|axis| self.bounds[axis].is_none().then(|| self.origin[axis] + reach[axis][0]));
        if endless.iter().flatten().any(|at| at.abs() > FAR) {
            return Err(too_far());
        }
        let rule = self.chosen.cloned().or(self.own_rule);
        let cells = match self.cells {
            Some(cells) => cells,
            None => {
                let [width, height] = reach.map(|[first, last]| (last - first + 1) as u32);
                let planes = rule.as_ref().map_or(1, Rule::planes).min(BYTE_PLANES);
                let planes = self.canvas.planes().max(planes);
                let mut cells = Cells::new(Size::new(width, height), planes)?;
                self.canvas.pour(&mut cells, reach.map(|[first, _]| first));
                cells
            }
        };

        let (mut warnings, mut needs_rule) = (self.warnings, false);
        let (rule, cells) = match rule {
            Some(rule) if cells.planes() > BYTE_PLANES => {
                let world = World { size: cells.size(), rule, edges: Edges::Dead };
                if cells.planes() != world.rule.planes() {
                    warnings.push(format!(
                        "the board is of another family than {}, so its populated cells are taken as \
                         alive, and all else is dropped",
                        world.rule
                    ));
                }
                let cells = world.adopt(checked(cells)?, 0, 0)?;
                (world.rule, cells)
            }
            _ => {
                let highest = highest_state(&cells) as u8;
                needs_rule = rule.is_none() && highest > 1;
                let rule = rule.unwrap_or_else(|| {
                    Rule::plain(*Rule::life().transition_at(0), u16::from(highest.max(1)) + 1)
                });
                if u16::from(highest) >= rule.states() {
                    return Err(lacking_state(highest, rule.states()));
                }
                let cells = cells.with_planes(rule.planes())?;
                (rule, cells)
            }
        };
        let world = World { size: cells.size(), rule, edges: self.edges };
        let Self { generation, notes, view, placed, .. } = self;
        let header = Header { world, generation, endless, notes, view };
        Ok(Loaded { board: Board { header, cells }, format, warnings, needs_rule, placed })
    }
}

/// A sandpile's or an Entropy board's cells, if a generation could hold them.
fn checked(mut cells: Cells) -> Outcome<Cells> {
    if cells.planes() == entropy::PLANES {
        groups::renumber(&mut cells).map_err(|mixed| Fault::new(mixed.to_string()))?;
    } else if let grains = highest_state(&cells)
        && grains > sandpile::CEILING.into()
    {
        return Err(Fault::new(format!("a cell has {grains} grains, and 2³¹ is the most")));
    }
    Ok(cells)
}

/// The highest state in `cells`, or 1 if they can have none above that.
fn highest_state(cells: &Cells) -> u64 {
    if cells.planes() == 1 {
        return 1;
    }
    let of_word = |y: u32, index: usize| {
        let planes = (0..cells.planes()).rev().map(|plane| cells.row(plane, y)[index]);
        let (state, _) =
            planes.fold((0, u64::MAX), |(state, leaders), bits| match leaders & bits {
                0 => (state << 1, leaders),
                ahead => (state << 1 | 1, ahead),
            });
        state
    };
    let of_row = |y: u32| (0..cells.stride()).map(move |index| of_word(y, index));
    (0..cells.size().height).flat_map(of_row).max().unwrap_or(0)
}
