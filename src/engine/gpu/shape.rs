//! How the stepping kernel divides the board among invocations.

use wgpu::DeviceType;

use crate::board::Size;
use crate::rule::circuit::Circuit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// A tile's width, in texels of 128 cells.
    pub texels: u32,
    /// A tile's greatest height. Small boards get lower tiles, to keep the device busy.
    pub rows: u32,
    /// Generations a dispatch, for a rule as cheap as Life. The halo allows 16 at most.
    pub depth: u32,
    /// Invocations in a workgroup.
    pub workgroup: u32,
    /// Rows in each round of the kernel's loop, at most.
    pub unroll: u32,
    /// How many tiles it takes to keep the device busy.
    pub tiles_wanted: u32,
    /// Cell updates in one dispatch, at most. A larger board is stepped in bands, so that the
    /// engine can be interrupted and no driver's watchdog fires.
    pub dispatch_updates: u64,
}

impl Shape {
    /// The shape for a board of `size` on a kind of adapter.
    pub fn choose(kind: DeviceType, size: Size) -> Self {
        // On a software driver a texture access costs hundreds of instructions, registers spill
        // to fast cache, and every value carried round a loop is blended with a lane mask.
        let software = Self {
            texels: 2,
            rows: 512,
            depth: 16,
            workgroup: 8,
            unroll: 4,
            tiles_wanted: 32,
            dispatch_updates: 1 << 31,
        };
        // 5 words × 5 delays × 4 stages leave room within 255 registers.
        let discrete = Self {
            texels: 1,
            rows: 128,
            depth: 4,
            workgroup: 64,
            unroll: 2,
            tiles_wanted: 1 << 15,
            dispatch_updates: 1 << 34,
        };
        match kind {
            // The large kernel takes seconds to compile, which a small board never repays.
            DeviceType::Cpu if size.area() < 1 << 21 => {
                Self { texels: 1, depth: 8, unroll: 1, ..software }
            }
            DeviceType::Cpu => software,
            DeviceType::DiscreteGpu => discrete,
            // These have about 128 registers an invocation.
            _ => Self {
                rows: 64,
                depth: 3,
                tiles_wanted: 1 << 13,
                dispatch_updates: 1 << 31,
                ..discrete
            },
        }
    }

    /// Generations a dispatch for `circuit`: a larger circuit gets fewer stages, which keeps the
    /// kernel's registers and its compile time near Life's.
    pub fn depth_for(self, circuit: &Circuit) -> u32 {
        const DELAYS: usize = 5;
        const OPERATIONS: usize = 96;
        let depth = self.depth as usize;
        let by_registers = depth * DELAYS / circuit.delays().max(DELAYS);
        let by_length = depth * OPERATIONS / circuit.operations().max(OPERATIONS);
        by_registers.min(by_length).max(1) as u32
    }
}
