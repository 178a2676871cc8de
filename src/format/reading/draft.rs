//! What a reader has learned so far, and how that becomes a board.

use super::buffer::{CellBuffer, lacking_state};
use super::limits::too_far;
use super::marks::Alive;
use super::text::Line;
use crate::big::Big;
use crate::error::Error;
use crate::format::fault::{Fault, Outcome};
use crate::format::golly;
use crate::rule::find::places::Nearby;
use crate::rule::{CellKind, Moves, Rule, Transition, sandpile};
use crate::space::{Axis, B0Reading, MAX_SIDE, Point, Rect, Size, Topology, World};
use crate::space::{Board, CellMap, Cells, Edges, FAR, Header, Notes, Offset, Pattern};

/// A board as a file described it.
#[derive(Debug)]
pub struct Loaded {
    /// Under a rule of another lattice than the file's, its cells may reach outside the dish, as
    /// the caller may yet give it other edges.
    pub board: Board,
    /// `txt`, `rle`, `cells`, `life105`, `life106`, `mc`, `mcl`, `apgcode`, `png`, `npy`, `agar` or `rule`.
    pub format: &'static str,
    pub warnings: Vec<String>,
    /// The cells have states above 1, but there is no rule for them: the board's is a stand-in.
    pub needs_rule: bool,
    /// Whether the file says where its pattern lies, so that the place is not just a convention.
    pub placed: bool,
}

pub struct Draft<'a> {
    /// The rule that replaces the file's.
    pub chosen: Option<&'a Rule>,
    /// The marks of a grid that the user says are alive.
    pub alive: Option<&'a Alive>,
    /// Whether the user gives other bounds, so that it is no fault if the file's are too small.
    pub is_reframed: bool,
    own_rule: Option<Rule>,
    /// The file's, if it has one.
    pub path: Option<&'a std::path::Path>,
    /// Where its table is looked for first.
    pub nearby: Nearby,
    pub topology: Topology,
    /// What `B0` means within the file's bounds.
    pub b0: B0Reading,
    pub generation: Big,
    pub notes: Notes,
    pub view: Option<serde_json::Value>,
    pub warnings: Vec<String>,
    pub buffer: CellBuffer,
    /// From a reader that makes a pattern by itself, in place of the buffer's.
    pub pattern: Option<Pattern>,
    /// How many cells that reader left out of it.
    pub outside_the_dish: u64,
    /// The way from the reader's coordinates to Golly's.
    pub shift: Offset,
    /// Whether the file fixes that way.
    pub placed: bool,
}

/// `x` and `y`, parted by blanks or a comma.
pub fn position(line: &Line, part: &str) -> Outcome<Point> {
    let (x, y) = (part.split_once(',').or_else(|| part.split_once(char::is_whitespace)))
        .ok_or_else(|| line.expected(part, "two coordinates, x and y"))?;
    Ok(Point::new(coordinate(line, x)?, coordinate(line, y)?))
}

pub fn coordinate(line: &Line, part: &str) -> Outcome<i64> {
    (part.trim().parse().ok().filter(|value| (-FAR..=FAR).contains(value)))
        .ok_or_else(|| line.expected(part.trim(), "a whole coordinate within ±10¹⁸"))
}

pub fn generation(line: &Line, part: &str) -> Outcome<Big> {
    // Golly writes a large number with commas.
    let digits = part.trim().trim_start_matches('+').replace(',', "");
    Big::from_digits(&digits)
        .map_err(|_| line.expected(part, "a generation number of at most 10,000 digits"))
}

impl<'a> Draft<'a> {
    pub fn new(chosen: Option<&'a Rule>) -> Self {
        Self {
            chosen,
            alive: None,
            is_reframed: false,
            own_rule: None,
            path: None,
            nearby: Nearby::default(),
            topology: Topology::Plane,
            b0: B0Reading::Literal,
            generation: Big::ZERO,
            notes: Notes::default(),
            view: None,
            warnings: Vec::new(),
            buffer: CellBuffer::new(chosen.map(|rule| rule.kind())),
            pattern: None,
            outside_the_dish: 0,
            shift: Offset::ZERO,
            placed: true,
        }
    }

    /// The rule that the file names, if agar has it.
    pub fn own_rule(&self) -> Option<&Rule> {
        self.own_rule.as_ref()
    }

    pub fn set_own_rule(&mut self, rule: Rule) {
        self.buffer.kind = Some(self.chosen.unwrap_or(&rule).kind());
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

    /// For a reader whose coordinates are the board's own.
    pub fn set_board(&mut self, topology: Topology) {
        self.topology = topology;
        self.shift = -topology.middle().offset();
    }

    /// Makes the board exactly `size`, with its top left at the reader's (0, 0).
    pub fn set_size(&mut self, size: Size) {
        self.set_board(Topology::Bounded { size, edges: Edges::Dead });
    }

    /// Puts the middle of the population at Golly's (0, 0), which is the middle of any bounds.
    pub fn centre(&mut self) {
        self.placed = false;
        if let Some(extent) = self.extent() {
            self.shift = -extent.middle().offset();
        }
    }

    /// Moves the cells by one where that puts the reader's (0, 0) on even coordinates, if the rule
    /// goes by those and the bounds have room. LifeViewer does so under a Margolus rule.
    pub fn keep_blocks_whole(&mut self) {
        if self.chosen.or(self.own_rule()).is_none_or(|rule| rule.moves() != Moves::Even) {
            return;
        }
        let (centred, odd) = (self.shift, self.to_board());
        self.shift = centred - Offset::new(odd.dx & 1, odd.dy & 1);
        if !self.fits() {
            self.shift = centred;
        }
    }

    fn extent(&self) -> Option<Rect> {
        self.pattern.as_ref().map_or(self.buffer.extent(), Pattern::extent)
    }

    /// The way from the reader's coordinates to the board's.
    fn to_board(&self) -> Offset {
        self.shift + self.topology.middle().offset()
    }

    /// Whether every cell lies within the bounds.
    pub fn fits(&self) -> bool {
        self.extent().is_none_or(|extent| self.is_within_bounds(extent + self.to_board()))
    }

    fn is_within_bounds(&self, cells: Rect) -> bool {
        self.topology.frame(Some(cells)).holds(cells)
    }

    /// Refuses cells that reach over `extent`, in the reader's coordinates, if the board does not.
    pub fn check_extent(&self, extent: Rect) -> Outcome {
        let cells = extent + self.to_board();
        if !self.is_within_bounds(cells) && !self.is_reframed {
            let span = |rect: Rect| {
                let Rect { left, top, right, bottom } = rect - self.topology.middle().offset();
                format!("({left}, {top}) to ({}, {})", right - 1, bottom - 1)
            };
            return Err(Fault::new(format!(
                "the pattern does not fit its bounds: its cells reach from {}, and the board from {}; \
                 --size or --edges gives it other bounds",
                span(cells),
                span(self.topology.frame(Some(cells))),
            )));
        }
        if !Rect::EVERYWHERE.holds(cells) {
            return Err(too_far());
        }
        Ok(())
    }

    /// Makes the bounds large enough for the cells, and centres those.
    fn widen_bounds(&mut self) {
        let Some(extent) = self.extent() else { return };
        let [width, height] = Axis::BOTH.map(|axis| {
            let needed = u32::try_from(extent.side(axis)).ok().filter(|&side| side <= MAX_SIDE);
            Some(self.topology.side(axis)?.max(needed?))
        });
        // A sphere must be square.
        let [width, height] =
            if self.topology.twist().is_some() { [width.max(height); 2] } else { [width, height] };
        let edges = self.topology.rim().unwrap_or_default();
        self.topology = Topology::from_sides(width, height, edges);
        self.centre();
        self.warnings.push("the pattern does not fit the file's own bounds; it is centred".into());
    }

    pub fn finish(mut self, format: &'static str) -> Outcome<Loaded> {
        if self.is_reframed && !self.fits() {
            self.widen_bounds();
        }
        if let Some(extent) = self.extent() {
            self.check_extent(extent)?;
        }
        let to_board = self.to_board();
        let highest = self.buffer.highest_state();
        let rule = self.chosen.cloned().or(self.own_rule);
        let needs_rule = rule.is_none() && highest > 1;
        let rule = rule.unwrap_or_else(|| Rule::plain(Transition::life(), u16::from(highest) + 1));
        let world = World::new(rule, self.topology).with_b0(self.b0);
        let pattern = match self.pattern {
            Some(pattern) => under(&world, &pattern.shifted(to_board), &mut self.warnings)?,
            None => {
                check_state(highest, &world.rule)?;
                self.buffer.finish(world.rule.kind())?.shifted(to_board)
            }
        };
        if matches!(format, "rle" | "mc") && !self.is_reframed {
            self.warnings.extend(golly::with_bounds(&world));
        }
        if self.outside_the_dish > 0 {
            let lost = self.outside_the_dish;
            self.warnings.push(format!("{lost} cells lie outside the dish, and were dropped"));
        }
        let Self { generation, notes, view, warnings, placed, .. } = self;
        let header = Header { world, generation, notes, view };
        Ok(Loaded { board: Board { header, pattern }, format, warnings, needs_rule, placed })
    }
}

fn check_state(highest: u8, rule: &Rule) -> Outcome {
    if u16::from(highest) >= rule.states() {
        return Err(lacking_state(highest, rule.states()));
    }
    Ok(())
}

/// `pattern`, which lies on the board, in the world's kind of cell. Refused if no generation could
/// hold it.
fn under(world: &World, pattern: &Pattern, warnings: &mut Vec<String>) -> Outcome<Pattern> {
    let checked = match pattern.kind() {
        CellKind::Marked(_) => pattern.clone(),
        CellKind::States(_) => {
            check_state(highest_state(pattern)? as u8, &world.rule)?;
            pattern.clone()
        }
        CellKind::Grains => {
            let grains = highest_state(pattern)?;
            if grains > sandpile::CEILING.into() {
                return Err(Fault::new(format!("a cell has {grains} grains, and 2³¹ is the most")));
            }
            pattern.clone()
        }
        CellKind::Entropy => pattern.renumbered().map_err(|error| match error {
            Error::Usage(mixed_group) => Fault::new(mixed_group),
            other => other.into(),
        })?,
    };
    if checked.kind() == world.rule.kind() {
        return Ok(checked);
    }
    if checked.kind().beyond_a_byte().is_some() {
        warnings.push(format!(
            "the board is of another family than {}, so its populated cells are taken as alive, \
             and all else is dropped",
            world.rule
        ));
    }
    Ok(World::plane(world.rule.clone()).adopt(&checked)?)
}

pub fn highest_state(pattern: &Pattern) -> Outcome<u64> {
    if let Some(tree) = pattern.unshifted_tree() {
        return Ok(tree.highest_state().into());
    }
    let mut highest = 0;
    pattern.each_piece(|_, cells| {
        highest = highest.max(highest_in_piece(cells));
        Ok(())
    })?;
    Ok(highest)
}

fn highest_in_piece(cells: &Cells) -> u64 {
    // No piece is empty.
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
