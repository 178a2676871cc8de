//! A copy of a board that stays on its device until it is needed.

use super::job::Piece;
use super::{Gather, Resident, Target, USAGE};
use crate::error::Result;
use crate::gpu::{Gpu, MOST_TRANSFER_BYTES, check_memory};
use crate::rule::CellKind;
use crate::space::{Blocks, Cells, Pattern, PatternBuilder, Point, Size};

const LABEL: &str = "checkpoint";

pub struct Stash {
    gpu: Gpu,
    /// The words of a `Cells`.
    words: wgpu::Buffer,
    size: Size,
    planes: u32,
}

impl Stash {
    /// A copy of a bounded board, unless that is more than `most` bytes or than the device can give.
    pub fn of(board: &Resident, size: Size, most: u64) -> Result<Option<Self>> {
        let (gpu, bytes) = (&board.gpu, board.bytes(Gather::Planes, size));
        let limits = gpu.device.limits();
        if bytes > most.min(limits.max_storage_buffer_binding_size).min(limits.max_buffer_size)
            || check_memory(&gpu.adapter.get_info(), bytes, || LABEL.into()).is_err()
        {
            return Ok(None);
        }
        let Ok(words) = gpu.attempt_board(LABEL, bytes, || gpu.zeroed_buffer(LABEL, bytes, USAGE))
        else {
            return Ok(None);
        };
        let blocks = Blocks { level: 0, first: Point::ORIGIN, size };
        let target = Target { size, pieces: &[Piece { start: 0, blocks }] };
        let mut encoder = gpu.commands(LABEL);
        let _jobs = board.gather(&mut encoder, Gather::Planes, target, &words)?;
        gpu.submit(encoder);
        Ok(Some(Self { gpu: gpu.clone(), words, size, planes: board.planes }))
    }

    pub fn bytes(&self) -> u64 {
        self.words.size()
    }

    /// Whether its device still works.
    pub fn is_sound(&self) -> bool {
        self.gpu.probe().is_ok()
    }

    /// Brings the cells to the host.
    pub fn pattern(&self, kind: CellKind) -> Result<Pattern> {
        let row_bytes = self.bytes() / u64::from(self.size.height);
        let mut builder = PatternBuilder::new(kind);
        for band in self.size.region().cut((MOST_TRANSFER_BYTES / row_bytes).max(1) as u32) {
            let mut cells = Cells::new(band.size, self.planes)?;
            let (offset, bytes) = (row_bytes * u64::from(band.y), cells.bytes());
            self.gpu.read_back(
                LABEL,
                bytes,
                |encoder, to| encoder.copy_buffer_to_buffer(&self.words, offset, to, 0, bytes),
                |bytes| bytemuck::cast_slice_mut(cells.words_mut()).copy_from_slice(bytes),
            )?;
            builder.add(Point::new(0, band.y.into()), cells)?;
        }
        Ok(builder.finish())
    }
}
