//! Counts finished work on the device, since Metal reports work that failed as done.
//!
//! Each submission ends with a pass of one invocation, which adds one to a word. Each read brings
//! that word back, to be compared with the host's own count.

pub const SOURCE: &str = include_str!("../../shaders/count_passes.wgsl");

/// The device's count starts here. A read that did not run brings back 0, which must not match.
pub const FIRST: u32 = 1;

pub struct Passes {
    pub pipeline: wgpu::ComputePipeline,
    pub group: wgpu::BindGroup,
    pub finished: wgpu::Buffer,
}

impl Passes {
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
