//! Times submissions by the device's own clock. The host's would also count whatever else the
//! queue was busy with, such as the window's frames.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use wgpu::BufferUsages;

use super::Gpu;
use super::commands::Commands;
use super::readback::Later;
use crate::error::Result;

const LABEL: &str = "stopwatch";
const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub struct Stopwatch {
    gpu: Gpu,
    /// A start and an end, and where they are put to be read. `None` if the device has no clock.
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

enum End {
    Timed(Later<Option<Duration>>),
    Untimed(Gpu, wgpu::SubmissionIndex),
}

/// One submission under way.
pub struct Lap {
    submitted: Instant,
    end: End,
    /// Whether the device's clock can be trusted. Mesa's software driver stamps both ends after the work.
    is_timed: bool,
}

impl Stopwatch {
    pub fn new(gpu: &Gpu) -> Self {
        let has_clock = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let timestamps = has_clock.then(|| {
            let ty = wgpu::QueryType::Timestamp;
            let descriptor = wgpu::QuerySetDescriptor { label: Some(LABEL), ty, count: 2 };
            let usage =
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            (gpu.device.create_query_set(&descriptor), gpu.zeroed_buffer(LABEL, BYTES, usage))
        });
        Self { gpu: gpu.clone(), timestamps }
    }

    pub fn is_of(&self, gpu: &Gpu) -> bool {
        self.gpu.is(gpu)
    }

    /// Every back end can write a timestamp at the end of a pass, and not all can between passes.
    fn stamp(&self, encoder: &mut Commands, index: u32) {
        let Some((query_set, _)) = &self.timestamps else { return };
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        let label = Some(LABEL);
        let descriptor = wgpu::ComputePassDescriptor { label, timestamp_writes };
        // Metal gives zero for an empty pass, and a counted one is not empty. A software driver's
        // times are not used, and each dispatch must wake its threads.
        if self.gpu.is_software() {
            encoder.begin_compute_pass(&descriptor);
        } else {
            encoder.begin(&descriptor);
        }
    }

    /// An encoder whose commands are to be timed.
    pub fn start(&self, label: &str) -> Commands {
        let mut encoder = self.gpu.commands(label);
        self.stamp(&mut encoder, 0);
        encoder
    }

    pub fn submit(&self, mut encoder: Commands) -> Lap {
        let (gpu, submitted) = (&self.gpu, Instant::now());
        let Some((query_set, resolved)) = &self.timestamps else {
            return Lap {
                submitted,
                end: End::Untimed(gpu.clone(), gpu.submit(encoder)),
                is_timed: false,
            };
        };
        self.stamp(&mut encoder, 1);
        encoder.resolve_query_set(query_set, 0..2, resolved, 0);
        let tick = f64::from(gpu.queue.get_timestamp_period()) / 1e9;
        let is_dead = gpu.shared.has_dead_clock.load(Ordering::Relaxed);
        if is_dead {
            encoder.clear_buffer(resolved, 0, None);
        }
        let time = gpu.read_later(encoder, resolved, BYTES, move |bytes: &[u8]| {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
            let ticks = end.checked_sub(start).filter(|&ticks| start > 0 && ticks > 0)?;
            Duration::try_from_secs_f64(ticks as f64 * tick).ok()
        });
        Lap { submitted, end: End::Timed(time), is_timed: is_dead || !gpu.is_software() }
    }
}

impl Lap {
    /// Whether its time can be had without waiting. With no clock, only waiting can tell it.
    pub fn is_over(&self) -> bool {
        match &self.end {
            End::Timed(time) => time.is_ready(),
            End::Untimed(..) => false,
        }
    }

    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// Waits for the submission, and says how long the device worked on it, if that is believable.
    pub fn device_time(self) -> Result<Option<Duration>> {
        let on_device = match self.end {
            End::Timed(time) => time.wait()?,
            End::Untimed(gpu, submission) => gpu.wait(submission).map(|()| None)?,
        };
        Ok(on_device.filter(|&time| self.is_timed && time <= self.submitted.elapsed()))
    }

    /// The same, or else the time since it was submitted, or `since` if that is later. That is
    /// right only for a caller who has not kept the lap waiting.
    pub fn wait(self, since: Instant) -> Result<Duration> {
        let start = since.max(self.submitted);
        Ok(self.device_time()?.unwrap_or_else(|| start.elapsed()))
    }
}

#[cfg(test)]
impl Gpu {
    /// From now on the device seems to have a clock, which always reads zero.
    pub fn stop_clock(&self) {
        self.shared.has_dead_clock.store(true, Ordering::Relaxed);
    }
}
