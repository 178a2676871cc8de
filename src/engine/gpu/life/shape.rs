//! How the stepping kernel divides the board among invocations, and the shapes on offer.

use std::fmt;

use wgpu::DeviceType;

use crate::gpu::subgroup_sizes;
use crate::rule::circuit::Circuit;
use crate::space::Size;

/// The halo holds 16 cells from each side, which lasts as many generations.
pub const MAX_DEPTH: u32 = 16;

/// How an invocation learns of the cells beside its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Halo {
    /// It steps one more word, made of both neighbours' edges.
    Overlap,
    /// It asks the invocations beside it. The dispatch is sized for subgroups of `subgroup`;
    /// any other size is as exact, but slower.
    Shuffle { subgroup: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub halo: Halo,
    /// An invocation's words of a row: 4 or 8, or with shuffles also 1 or 2.
    pub words: u32,
    /// Generations a dispatch, for a rule as cheap as Life.
    pub depth: u32,
    /// Invocations in a workgroup.
    pub workgroup: u32,
    /// Rows in each round of the kernel's loop, at most.
    pub unroll: u32,
    /// Loads each row a round early, so that few invocations are enough to hide the memory's delay.
    pub prefetch: bool,
    /// A tile's greatest height.
    pub rows: u32,
    /// How many invocations it takes to keep the device busy. Small boards get lower tiles.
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
    /// How far round a change the tiles wake, in cells. They then step for as many generations
    /// before the next watch. At least the depth.
    pub reach: u32,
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
    rows: 512,
    invocations: 32,
    dispatch_updates: 1 << 31,
    grain: Grain { rows: 128, reach: 64, watch_updates: 1 << 24 },
};

const DISCRETE: Shape = Shape {
    halo: Halo::Overlap,
    words: 4,
    depth: 4,
    workgroup: 128,
    unroll: 2,
    prefetch: true,
    rows: 1024,
    invocations: 1 << 15,
    dispatch_updates: 1 << 36,
    grain: Grain { rows: 64, reach: 128, watch_updates: 1 << 31 },
};

const INTEGRATED: Shape = Shape {
    depth: 2,
    workgroup: 64,
    rows: 256,
    invocations: 1 << 13,
    dispatch_updates: 1 << 32,
    grain: Grain { rows: 64, reach: 64, watch_updates: 1 << 27 },
    ..DISCRETE
};

const SHUFFLE: Halo = Halo::Shuffle { subgroup: 32 };

/// Halo, words and depth. Life carries 5 words from row to row for each word of each stage: these
/// carry 50 to 160, for GPUs of 128 or 255 registers an invocation. Fewer words make more
/// invocations, which is what a small board needs.
const FOR_HARDWARE: [(Halo, u32, u32); 9] = [
    (Halo::Overlap, 4, 2),
    (Halo::Overlap, 4, 4),
    (Halo::Overlap, 4, 6),
    (SHUFFLE, 4, 4),
    (SHUFFLE, 4, 8),
    (SHUFFLE, 2, 8),
    (SHUFFLE, 2, 16),
    (SHUFFLE, 1, 8),
    (SHUFFLE, 1, 16),
];

impl Shape {
    /// The shape for a board of `size` on a kind of adapter that has not been tuned.
    pub fn untuned(kind: DeviceType, size: Size) -> Self {
        match kind {
            DeviceType::Cpu if Self::is_too_small_to_tune(size) => {
                Self { words: 4, depth: 8, unroll: 1, ..SOFTWARE }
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
            FOR_HARDWARE.map(|(halo, words, depth)| Self { halo, words, depth, ..base }).to_vec()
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
        self.halo == Halo::Overlap
            || adapter.features().contains(wgpu::Features::SUBGROUP)
                && *subgroup_sizes(&adapter.get_info()).start() >= self.parts() + 2
    }

    /// A tile's width, in texels of 128 cells.
    pub fn texels(self) -> u32 {
        self.words.div_ceil(4)
    }

    /// Invocations to a tile.
    pub fn parts(self) -> u32 {
        (4 / self.words).max(1)
    }

    /// Ghosts at each end of a run of tiles.
    pub fn ghosts(self) -> u32 {
        (self.halo != Halo::Overlap).into()
    }

    /// The tiles that a workgroup steps at once.
    pub fn workgroup_tiles(self) -> u32 {
        match self.halo {
            Halo::Overlap => self.workgroup,
            Halo::Shuffle { subgroup } => {
                let subgroup = subgroup.min(self.workgroup);
                self.workgroup / subgroup * (subgroup.saturating_sub(2) / self.parts())
            }
        }
    }

    /// The height of the tiles for `rows` rows of `texels`, stepped `depth` generations at a time.
    pub fn tile_rows(self, texels: u32, rows: u32, depth: u32) -> u32 {
        let across = texels.div_ceil(self.texels()) + 2 * self.ghosts();
        // Rounding down keeps a few tiles from being left for a wave of their own.
        let tiles = self.invocations / self.workgroup * self.workgroup_tiles();
        rows.div_ceil((tiles / across).max(1)).max(depth).min(self.rows).min(rows)
    }

    /// Generations a dispatch for `circuit`: a larger circuit gets fewer stages, which keeps the
    /// kernel's registers and its compile time near Life's.
    pub fn depth_for(self, circuit: &Circuit) -> u32 {
        const DELAYS: usize = 5;
        const OPERATIONS: usize = 96;
        let depth = self.depth as usize;
        let by_registers = depth * DELAYS / circuit.delays().max(DELAYS);
        let by_length = depth * OPERATIONS / circuit.operations().max(OPERATIONS);
        // Only a pass of even length leaves a blinker as it was, and so lets it sleep.
        let even = (by_registers.min(by_length) / 2 * 2).max(2);
        even.min(depth) as u32
    }

    /// What tells the kernels apart.
    pub fn name(self) -> String {
        let halo = match self.halo {
            Halo::Overlap => "overlap".into(),
            Halo::Shuffle { subgroup } => format!("shuffle/{subgroup}"),
        };
        format!("{halo} {}×{}×{}", self.words, self.depth, self.unroll)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} invocations", self.name(), self.invocations)
    }
}
