//! A number for each sample of a picture, packed, on the host or on a device.

use bytemuck::{Pod, Zeroable};

use crate::engine::gpu::survey::Gather;
use crate::gpu::{Gpu, Lease};
use crate::space::{Cells, Size};

/// A device's words take whole rows of this many, so that they can be copied into a texture.
pub const ROW_WORDS: u32 = 4096;

/// All are row by row.
pub enum Values {
    Cells(Cells),
    /// As [`CellMap::density`](crate::space::CellMap::density) gives them.
    Shares(Vec<u8>),
    /// As [`Gather::Samples`] gives them.
    Words(Vec<u32>),
    OnDevice {
        gpu: Gpu,
        words: Lease,
        gather: Gather,
        planes: u32,
    },
}

/// The twin of `Packing` in `shaders/view/tones.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Packing {
    pub row_pitch: u32,
    pub plane_pitch: u32,
    pub planes: u32,
    pub log_bits: u32,
}

impl Packing {
    /// How many words `rows` take.
    pub fn words(self, rows: u32) -> u64 {
        ((u64::from(self.row_pitch) * u64::from(rows)) << self.log_bits).div_ceil(32)
    }
}

impl Values {
    pub fn packing(&self, Size { width, .. }: Size) -> Packing {
        let plane_pitch = width.next_multiple_of(64);
        let in_planes = |planes: u32| Packing {
            row_pitch: planes * plane_pitch,
            plane_pitch,
            planes,
            log_bits: 0,
        };
        let whole =
            |log_bits: u32| Packing { row_pitch: width, plane_pitch: 0, planes: 1, log_bits };
        match self {
            Self::Cells(cells) => in_planes(cells.planes()),
            Self::OnDevice { gather: Gather::Planes, planes, .. } => in_planes(*planes),
            Self::Shares(_) => whole(3),
            Self::Words(_) | Self::OnDevice { .. } => whole(5),
        }
    }

    /// Whether they are the populations of blocks, which have yet to be made shares.
    pub fn are_counts(&self) -> bool {
        matches!(self, Self::OnDevice { gather: Gather::Counts, .. })
    }

    pub fn can_reach(&self, device: &Gpu) -> bool {
        match self {
            Self::Cells(_) | Self::Shares(_) | Self::Words(_) => true,
            Self::OnDevice { gpu, .. } => gpu.is(device),
        }
    }
}
