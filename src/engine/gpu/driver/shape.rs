//! How the stepping kernel divides the board among invocations, and the shapes on offer.

use std::fmt;

use wgpu::DeviceType;

use crate::gpu::subgroup_sizes;
use crate::space::Size;

/// The halo holds 16 cells from each side, which lasts as many generations of Life.
pub const MAX_DEPTH: u32 = 16;

/// How an invocation learns of the cells beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Halo {
    /// It steps one more word, made of both neighbours' edges.
    Overlap,
    /// It asks the invocations beside it. The dispatch is sized for subgroups of `subgroup`;
    /// any other size is as exact, but slower.
    Shuffle { subgroup: u32 },
    /// As [`Overlap`](Self::Overlap), but it keeps a few rows instead of marching down a tile, and
    /// asks the invocations above and below for theirs.
    Stack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub halo: Halo,
    /// An invocation's words of a row: 4 or 8.
    pub words: u32,
    /// Generations a dispatch, for a rule as cheap as Life.
    pub depth: u32,
    /// Invocations in a workgroup.
    pub workgroup: u32,
    /// Rows in each turn of the kernel's loop, at most: an even number. A stack's invocation keeps as many.
    pub unroll: u32,
    /// Loads each row a round early, so that few invocations are enough to hide the memory's delay.
    pub prefetch: bool,
    /// Whether values that do not fit in registers cost little, as on a software driver.
    pub spills_cheaply: bool,
    /// A tile's greatest height.
    pub rows: u32,
    /// How many invocations it takes to keep the device busy. Small boards get lower tiles, except
    /// in a stack.
    pub invocations: u32,
    /// Cell updates in one dispatch, at most. A larger board is stepped in bands, so that the
    /// engine can be interrupted and no driver's watchdog fires.
    pub dispatch_updates: u64,
    pub grain: Grain,
}

/// How finely a board sleeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grain {
    /// The height of a tile that sleeps as one: a power of two, up to 256.
    pub rows: u32,
    /// For how many generations from a watch the tiles that it wakes are enough. They lie as many
    /// times the rule's reach round a change. At least the depth and two leads.
    pub lease: u32,
    /// The generations that the device makes while a watch's report is on its way.
    pub lead: u32,
    /// The cell updates that the device could make in the time of waiting for a watch.
    pub watch_updates: u64,
}

/// On a software driver a texture access costs hundreds of instructions, registers spill to fast
/// cache, and every value carried round a loop is blended with a lane mask.
const SOFTWARE: Shape = Shape {
    halo: Halo::Overlap,
    words: 8,
    depth: 16,
    workgroup: 8,
    unroll: 4,
    prefetch: false,
    spills_cheaply: true,
    rows: 512,
    invocations: 32,
    dispatch_updates: 1 << 31,
    grain: Grain { rows: 128, lease: 64, lead: 0, watch_updates: 1 << 24 },
};

const DISCRETE: Shape = Shape {
    halo: Halo::Overlap,
    words: 4,
    depth: 4,
    workgroup: 128,
    unroll: 4,
    prefetch: true,
    spills_cheaply: false,
    rows: 1024,
    invocations: 1 << 15,
    dispatch_updates: 1 << 36,
    grain: Grain { rows: 64, lease: 128, lead: 32, watch_updates: 1 << 31 },
};

const INTEGRATED: Shape = Shape {
    depth: 2,
    workgroup: 64,
    rows: 256,
    invocations: 1 << 13,
    dispatch_updates: 1 << 32,
    grain: Grain { rows: 64, lease: 64, lead: 16, watch_updates: 1 << 27 },
    ..DISCRETE
};

const SHUFFLE: Halo = Halo::Shuffle { subgroup: 32 };

/// Halo, words, depth and rows in a turn. Life carries 5 words from turn to turn for each word of
/// each stage: these carry 50 to 180, for GPUs of 128 or 255 registers an invocation.
const FOR_HARDWARE: [(Halo, u32, u32, u32); 9] = [
    (Halo::Overlap, 4, 2, 4),
    (Halo::Overlap, 4, 4, 4),
    (Halo::Overlap, 4, 6, 4),
    (Halo::Overlap, 8, 4, 4),
    (SHUFFLE, 4, 4, 4),
    (SHUFFLE, 4, 8, 4),
    (SHUFFLE, 8, 4, 4),
    (Halo::Stack, 4, 16, 4),
    (Halo::Stack, 4, 16, 8),
];

/// The rows of all of a workgroup's stacks together.
const STACKED_ROWS: u32 = 512;

impl Shape {
    /// The shape for a board of `size` on a kind of adapter that has not been tuned.
    pub fn untuned(kind: DeviceType, size: Size) -> Self {
        match kind {
            DeviceType::Cpu if Self::is_too_small_to_tune(size) => {
                Self { words: 4, depth: 8, unroll: 2, spills_cheaply: false, ..SOFTWARE }
            }
            DeviceType::Cpu => SOFTWARE,
            DeviceType::DiscreteGpu => DISCRETE,
            _ => INTEGRATED,
        }
    }

    /// A software driver takes seconds to compile a large kernel, which a small board never repays.
    pub fn is_too_small_to_tune(size: Size) -> bool {
        size.area() < 1 << 21
    }

    /// The kernels made for a kind of adapter.
    pub fn candidates(kind: DeviceType) -> Vec<Self> {
        let like = |base: Self| {
            let shape = |(halo, words, depth, unroll): (Halo, u32, u32, u32)| {
                let workgroup =
                    if halo == Halo::Stack { STACKED_ROWS / unroll } else { base.workgroup };
                Self { halo, words, depth, unroll, workgroup, ..base }
            };
            FOR_HARDWARE.map(shape).to_vec()
        };
        match kind {
            DeviceType::Cpu => {
                vec![SOFTWARE, Self { unroll: 2, ..SOFTWARE }, Self { words: 4, ..SOFTWARE }]
            }
            DeviceType::DiscreteGpu => like(DISCRETE),
            _ => like(INTEGRATED),
        }
    }

    /// This kernel as a software driver would spread it over the board.
    pub fn on_software(self) -> Self {
        let Self { rows, dispatch_updates, grain, .. } = SOFTWARE;
        Self { rows, invocations: 8 * self.workgroup, dispatch_updates, grain, ..self }
    }

    /// Shuffles need subgroups in which even the smallest has room for a tile and both its sides.
    pub fn runs_on(self, adapter: &wgpu::Adapter) -> bool {
        self.has_halo_word()
            || adapter.features().contains(wgpu::Features::SUBGROUP)
                && *subgroup_sizes(&adapter.get_info()).start() >= 3
    }

    /// A tile's width, in texels of 128 cells.
    pub fn texels(self) -> u32 {
        self.words / 4
    }

    /// Whether an invocation steps the cells beside its own as well.
    pub fn has_halo_word(self) -> bool {
        matches!(self.halo, Halo::Overlap | Halo::Stack)
    }

    /// Ghosts at each end of a run of tiles.
    pub fn ghosts(self) -> u32 {
        (!self.has_halo_word()).into()
    }

    /// The tiles that a workgroup steps at once, if it has an invocation to a tile.
    pub fn workgroup_tiles(self) -> u32 {
        match self.halo {
            Halo::Overlap | Halo::Stack => self.workgroup,
            Halo::Shuffle { subgroup } => {
                let subgroup = subgroup.min(self.workgroup);
                self.workgroup / subgroup * subgroup.saturating_sub(2)
            }
        }
    }

    /// The height of the tiles for `rows` rows of `texels`, in a pass that spreads a change by `spread` cells.
    pub fn tile_rows(self, texels: u32, rows: u32, spread: u32) -> u32 {
        if self.halo == Halo::Stack {
            return rows.min(self.workgroup * self.unroll - 2 * spread);
        }
        let across = texels.div_ceil(self.texels()) + 2 * self.ghosts();
        // Rounding down keeps a few tiles from being left for a wave of their own.
        let tiles = self.invocations / self.workgroup * self.workgroup_tiles();
        rows.div_ceil((tiles / across).max(1)).max(spread).min(self.rows).min(rows)
    }

    /// The invocations that it spreads a board over, unless the board's size alone decides that.
    pub fn spread(self) -> Option<u32> {
        (self.halo != Halo::Stack).then_some(self.invocations)
    }

    /// What tells the kernels apart.
    pub fn name(self) -> String {
        let halo = match self.halo {
            Halo::Overlap => "overlap".into(),
            Halo::Stack => "stack".into(),
            Halo::Shuffle { subgroup } => format!("shuffle/{subgroup}"),
        };
        format!("{halo} {}×{}×{}", self.words, self.depth, self.unroll)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.spread() {
            Some(invocations) => write!(f, "{}, {invocations} invocations", self.name()),
            None => f.write_str(&self.name()),
        }
    }
}
