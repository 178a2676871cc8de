//! Bringing bytes back from a device, at once or when they are ready.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use wgpu::{Buffer, BufferUsages};

use super::Gpu;
use super::commands::Commands;
use super::pool::Lease;
use crate::error::Result;
use crate::space::Size;

/// Bytes on their way.
struct Reading {
    gpu: Gpu,
    buffer: Lease,
    size: u64,
    submission: wgpu::SubmissionIndex,
    /// The count of passes that must come back behind the bytes.
    passes: Option<u32>,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    has_come: Arc<AtomicBool>,
}

fn count_offset(size: u64) -> u64 {
    size.next_multiple_of(wgpu::MAP_ALIGNMENT)
}

impl Reading {
    fn start(
        gpu: &Gpu,
        mut encoder: Commands,
        size: u64,
        fill: impl FnOnce(&mut Commands, &Buffer),
    ) -> Self {
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let buffer = gpu.lease("read-back", count_offset(size) + 4, usage);
        fill(&mut encoder, &buffer);
        let (sender, mapped) = mpsc::channel();
        let has_come: Arc<AtomicBool> = Arc::default();
        let flag = has_come.clone();
        let (submission, passes) = gpu.submit_counted(encoder, |encoder, finished| {
            if let Some(finished) = finished {
                encoder.copy_buffer_to_buffer(finished, 0, &buffer, count_offset(size), 4);
            }
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
                drop(sender.send(result));
                flag.store(true, Ordering::Release);
            });
        });
        gpu.shared.bytes_read.fetch_add(count_offset(size) + 4, Ordering::Relaxed);
        Self { gpu: gpu.clone(), buffer, size, submission, passes, mapped, has_come }
    }

    fn finish<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let gpu = &self.gpu;
        gpu.wait(self.submission.clone())?;
        // Another thread's poll may be the one that runs the callback, a moment later.
        let mapped = self.mapped.recv().map_err(|error| gpu.failure(error))?;
        mapped.map_err(|error| gpu.failure(error))?;
        let bytes = self.buffer.get_mapped_range(..).map_err(|error| gpu.failure(error))?;
        let finished: u32 =
            bytemuck::pod_read_unaligned(&bytes[count_offset(self.size) as usize..][..4]);
        if self.passes.is_some_and(|submitted| submitted != finished) {
            let cause = "it reported work as done that did not run";
            tracing::warn!(submitted = self.passes, finished, "{cause}");
            gpu.fault().get_or_insert_with(|| cause.into());
            return Err(gpu.failure(cause));
        }
        Ok(take(&bytes[..self.size as usize]))
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        // This can panic on a lost device, whose buffers are never used again.
        let _ = crate::unwind::caught(|| self.buffer.unmap());
    }
}

type Decode<T> = Box<dyn FnOnce(&[u8]) -> T + Send>;

enum Stage<T> {
    Known(T),
    Coming(Reading, Decode<T>),
}

/// An answer that a device may still be working on.
pub struct Later<T>(Stage<T>);

impl<T: 'static> Later<T> {
    pub fn known(answer: T) -> Self {
        Self(Stage::Known(answer))
    }

    /// Whether [`wait`](Self::wait) would return at once. Any submission or wait finds that out.
    pub fn is_ready(&self) -> bool {
        match &self.0 {
            Stage::Known(_) => true,
            Stage::Coming(reading, _) => reading.has_come.load(Ordering::Acquire),
        }
    }

    pub fn wait(self) -> Result<T> {
        match self.0 {
            Stage::Known(answer) => Ok(answer),
            Stage::Coming(reading, decode) => reading.finish(decode),
        }
    }
}

impl Gpu {
    /// Lets `fill` copy into a buffer of at least `size` bytes, waits, and shows those to `take`.
    pub fn read_back<T>(
        &self,
        label: &str,
        size: u64,
        fill: impl FnOnce(&mut Commands, &Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        Reading::start(self, self.commands(label), size, fill).finish(take)
    }

    /// The top left of a texture whose texels have four bytes, row by row.
    pub fn read_texels(&self, view: &wgpu::TextureView, size: Size) -> Result<Vec<[u8; 4]>> {
        let Size { width, height } = size;
        let pitch = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = |encoder: &mut Commands, buffer: &Buffer| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            let into = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(view.texture().as_image_copy(), into, extent);
        };
        self.read_back("texels", u64::from(pitch) * u64::from(height), copy, |bytes: &[u8]| {
            let rows = bytes.chunks(pitch as usize);
            rows.flat_map(|row: &[u8]| &row.as_chunks().0[..width as usize]).copied().collect()
        })
    }

    /// Submits `encoder`, and does not wait for the first `size` bytes that it leaves in `source`.
    pub fn read_later<T>(
        &self,
        encoder: Commands,
        source: &Buffer,
        size: u64,
        decode: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Later<T> {
        let reading = Reading::start(self, encoder, size, |encoder, readable| {
            encoder.copy_buffer_to_buffer(source, 0, readable, 0, size);
        });
        Later(Stage::Coming(reading, Box::new(decode)))
    }
}
