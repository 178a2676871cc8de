//! What `shaders/view/tones.wgsl` is told about a picture.

use bytemuck::{Pod, Zeroable};

use crate::rule::CellKind;
use crate::space::{Blocks, Size, shade};
use crate::view::picture::{FIRST_LONE_LEVEL, Picture, Series};
use crate::view::tones::{self, Colouring};
use crate::view::values::{Packing, Values};

const SOURCE: &str = concat!(
    include_str!("../../../shaders/view/tones.wgsl"),
    include_str!("../../../shaders/view/far.wgsl")
);

/// The texels of a picture's gauge. The shader explains them.
pub const GAUGE: Size = Size::new(26, 1);

/// The side of the tiles by which lone objects are found, in samples.
pub const TILE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// Cells that are coloured by their past.
    Ages,
    Densities,
    /// One of the states of each block, and how strongly it shows.
    States,
    /// A tone for each value.
    Table,
    Groups,
}

/// The shader's constants. A software driver would run both arms of a branch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub method: Method,
    heat: bool,
    /// Whether blocks are watched for activity.
    pub is_watched: bool,
    marked: bool,
    many_planes: bool,
}

impl Variant {
    pub fn of(picture: &Picture) -> Self {
        let (blocks, colouring) = (picture.look.blocks, picture.look.colouring);
        let method = match picture.rule.kind() {
            _ if tones::shows_legend(colouring, &picture.rule) => {
                if blocks.level == 0 {
                    Method::Table
                } else {
                    Method::States
                }
            }
            CellKind::States(_) | CellKind::Marked(_) if blocks.level == 0 => Method::Ages,
            CellKind::States(_) | CellKind::Marked(_) => Method::Densities,
            CellKind::Grains => Method::Table,
            CellKind::Entropy => Method::Groups,
        };
        Self {
            method,
            heat: colouring == Colouring::Heat,
            is_watched: blocks.level > 0 && tones::is_watched(colouring, &picture.rule),
            marked: picture.marks.is_some(),
            many_planes: picture.values.packing(blocks.size).planes > 1,
        }
    }

    pub fn has_gauge(self) -> bool {
        matches!(self.method, Method::Densities | Method::States)
    }

    /// For textures of words that are `width` wide.
    pub fn source(self, width: u32) -> String {
        let switches = [
            ("DENSITIES", self.method == Method::Densities),
            ("STATES", self.method == Method::States),
            ("WATCHED", self.is_watched),
            ("GROUPS", self.method == Method::Groups),
            ("HEAT", self.heat),
            ("MARKED", self.marked),
            ("MANY_PLANES", self.many_planes),
        ];
        let switches = switches.map(|(name, on)| format!("const {name} = {on};\n")).concat();
        format!("const WIDTH = {width}u;\n{switches}{SOURCE}")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Samples,
    Ages,
    Gauge,
    Watched,
    CountTiles,
    Spots,
}

impl Pass {
    pub fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Samples => ["cover", "samples"],
            Self::Ages => ["cover", "ages"],
            Self::Gauge => ["cover", "take_gauge"],
            Self::Watched => ["cover", "watched"],
            Self::CountTiles => ["cover", "count_tiles"],
            Self::Spots => ["lone_tiles", "spots"],
        }
    }
}

/// Whether lone objects are looked for.
pub fn has_spots(picture: &Picture) -> bool {
    let knows_of_all = picture.occupancy.is_some() || Variant::of(picture).has_gauge();
    knows_of_all && picture.look.blocks.level >= FIRST_LONE_LEVEL
}

/// What must be known of a picture that has been shaded, to shade the next.
#[derive(Clone, Copy)]
pub struct Past {
    pub serial: u64,
    pub history: u64,
    blocks: Blocks,
    generation: u64,
    method: Method,
    is_watched: bool,
}

impl Past {
    pub fn of(picture: &Picture) -> Self {
        let Picture { serial, history, generation, look, .. } = *picture;
        Self {
            serial,
            history,
            blocks: look.blocks,
            generation,
            method: Variant::of(picture).method,
            is_watched: Variant::of(picture).is_watched,
        }
    }
}

/// The twin of `ShadingJob` in the shader, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct ShadingJob {
    values: Packing,
    occupancy: Packing,
    marks: Packing,
    size: [u32; 2],
    to_past: [i32; 2],
    past_size: [u32; 2],
    log_area: u32,
    elapsed: u32,
    fading: u32,
    phase: u32,
    shows_phase: u32,
    lone_tone: u32,
    origin: [u32; 2],
    fixed_ramp: [u32; 2],
    level: u32,
    beat: u32,
    has_traces: u32,
    unused: u32,
}

pub fn of(picture: &Picture, past: Option<Past>) -> ShadingJob {
    let (Picture { look, rule, values, .. }, now) = (picture, Past::of(picture));
    let packing = |values: &Values| values.packing(look.blocks.size);
    let mut job = ShadingJob {
        values: packing(values),
        occupancy: packing(picture.occupancy.as_ref().unwrap_or(values)),
        marks: packing(picture.marks.as_deref().unwrap_or(values)),
        size: look.blocks.size.sides(),
        log_area: if values.are_counts() { 2 * look.blocks.level } else { 0 },
        phase: tones::phase_of_birth(rule, picture.generation).into(),
        shows_phase: (look.colouring == Colouring::Phase).into(),
        lone_tone: shade::of(rule, 1, 0).into(),
        origin: [look.blocks.first.x as u32, look.blocks.first.y as u32],
        fixed_ramp: look.ramp.unwrap_or_default().map(u32::from),
        level: look.blocks.level,
        beat: (picture.generation % 6) as u32,
        ..ShadingJob::default()
    };
    let leads_here = |past: &Past| {
        (past.method, past.blocks.level) == (now.method, now.blocks.level)
            // The window may have run on since a still was taken.
            && (past.generation <= now.generation || picture.series == Series::Still)
            && past.blocks.numbers().intersection(now.blocks.numbers()).is_some()
    };
    if let Some(past) = past.filter(leads_here) {
        let way = now.blocks.first - past.blocks.first;
        job.to_past = [way.dx as i32, way.dy as i32];
        job.past_size = past.blocks.size.sides();
        job.elapsed = now.generation.saturating_sub(past.generation).min(255) as u32;
        // A still is of what changes at its own generation, and not since one long before.
        let is_late = picture.series == Series::Still && job.elapsed > 1;
        job.has_traces = (past.is_watched && !is_late).into();
    }
    job.fading = if look.trails { 2 * job.elapsed } else { 255 };
    job
}

#[test]
fn the_job_is_laid_out_as_in_the_shader() {
    use crate::gpu::testing::assert_layout;
    let declarations = &SOURCE[..SOURCE.find("@group").unwrap()];
    assert_layout!(declarations, Packing { row_pitch, plane_pitch, planes, log_bits });
    assert_layout!(
        declarations,
        ShadingJob {
            values,
            occupancy,
            marks,
            size,
            to_past,
            past_size,
            log_area,
            elapsed,
            fading,
            phase,
            shows_phase,
            lone_tone,
            origin,
            fixed_ramp,
            level,
            beat,
            has_traces,
            unused
        }
    );
}
