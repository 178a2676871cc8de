//! Times submissions by the device's own clock. The host's would also count whatever else the
//! queue was busy with, such as the window's frames.

use std::time::{Duration, Instant};

use wgpu::{BufferUsages, CommandEncoder};

use super::Gpu;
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
            let usage = BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC;
            (gpu.device.create_query_set(&descriptor), gpu.zeroed_buffer(LABEL, BYTES, usage))
        });
        Self { gpu: gpu.clone(), timestamps }
    }

    pub fn is_of(&self, gpu: &Gpu) -> bool {
        self.gpu.is(gpu)
    }

    /// Every back end can write a timestamp at the end of a pass, and not all can between passes.
    fn stamp(&self, encoder: &mut CommandEncoder, index: u32) {
        let Some((query_set, _)) = &self.timestamps else { return };
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        let label = Some(LABEL);
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes });
    }

    /// An encoder whose commands are to be timed.
    pub fn start(&self, label: &str) -> CommandEncoder {
        let mut encoder = self.gpu.encoder(label);
        self.stamp(&mut encoder, 0);
        encoder
    }

    pub fn submit(&self, mut encoder: CommandEncoder) -> Lap {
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
        let time = gpu.read_later(encoder, resolved, BYTES, move |bytes: &[u8]| {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytes);
            let ticks = end.checked_sub(start).filter(|&ticks| start > 0 && ticks > 0)?;
            Duration::try_from_secs_f64(ticks as f64 * tick).ok()
        });
        Lap { submitted, end: End::Timed(time), is_timed: !gpu.is_software() }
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

    /// Waits for the submission, and says how long the device worked on it. Failing a believable
    /// time from the device, that is the time since it was submitted, or `since` if that is later.
    pub fn wait(self, since: Instant) -> Result<Duration> {
        let on_device = match self.end {
            End::Timed(time) => time.wait()?,
            End::Untimed(gpu, submission) => gpu.wait(submission).map(|()| None)?,
        };
        let believed = on_device.filter(|&time| self.is_timed && time <= self.submitted.elapsed());
        Ok(believed.unwrap_or_else(|| since.max(self.submitted).elapsed()))
    }
}
