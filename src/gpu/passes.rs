//! Counts finished work on the device, since Metal reports work that failed as done.
//!
//! Each submission ends with a pass of one invocation, which adds one to a word. Each read brings
//! that word back, to be compared with the host's own count.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub const SOURCE: &str = include_str!("../../shaders/count_passes.wgsl");

/// Both counts start here. A read that did not run brings back 0, which must not match.
pub const FIRST: u32 = 1;

pub struct Passes {
    pub pipeline: wgpu::ComputePipeline,
    pub group: wgpu::BindGroup,
    pub finished: wgpu::Buffer,
    pub submitted: Mutex<u32>,
}

impl Passes {
    /// The host's count. Holding it while submitting keeps it in the queue's order.
    pub fn submitted(&self) -> MutexGuard<'_, u32> {
        self.submitted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
