//! Brings the ends of the board's ramp from the device, for the legend, and never waits for them.

use wgpu::BufferUsages;

use super::{Shading, SharedShading};
use crate::error::Result;
use crate::gpu::Later;
use crate::view::picture::Series;
use crate::view::tones::Ramp;

#[derive(Default)]
pub struct RampReader {
    /// With the tone at its low end.
    pub latest: Option<(Ramp, u8)>,
    /// The serial of the picture whose ramp was last asked for.
    asked: u64,
    coming: Option<Later<(Ramp, u8)>>,
}

impl RampReader {
    /// Takes in what has come, and asks about the picture that was shaded last.
    pub fn update(&mut self, shading: &SharedShading) -> Result<()> {
        if let Some(come) = self.coming.take_if(|coming| coming.is_ready()) {
            self.latest = Some(come.wait()?);
        }
        let Shading { gpu, series, .. } = &*shading.lock();
        let board = &series[Series::Board as usize];
        let (Some(past), Some(gauge)) = (board.past, board.front.gauge.view()) else {
            return Ok(());
        };
        if self.coming.is_some() || std::mem::replace(&mut self.asked, past.serial) == past.serial {
            return Ok(());
        }
        let mut encoder = gpu.commands("ramp");
        let buffer = gpu.lease("ramp", 4, BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        let from = gauge.texture().as_image_copy();
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(from, to, wgpu::Extent3d::default());
        self.coming = Some(
            gpu.read_later(encoder, &buffer, 4, |bytes: &[u8]| ([bytes[0], bytes[1]], bytes[2])),
        );
        Ok(())
    }

    /// Whether [`latest`](Self::latest) is of the picture with this `serial`.
    pub fn knows(&self, serial: u64) -> bool {
        self.asked >= serial && self.coming.is_none()
    }
}
