//! Commands whose passes are counted on the device, since Metal reports work that failed as done.
//!
//! wgpu makes a command buffer of each pass, and Metal can fail one alone. So each compute pass
//! ends with a dispatch of one invocation, which adds one to a word. Each read brings that word
//! back, to be compared with the host's own count.

use std::ops::{Deref, DerefMut};

use wgpu::{CommandEncoder, ComputePass, ComputePassDescriptor};

pub const SOURCE: &str = include_str!("../../shaders/count_passes.wgsl");

/// The device's count starts here. A read that did not run brings back 0, which must not match.
pub const FIRST: u32 = 1;

/// The word on the device, and what adds to it.
#[derive(Clone)]
pub struct PassCounter {
    pub pipeline: wgpu::ComputePipeline,
    pub group: wgpu::BindGroup,
    pub finished: wgpu::Buffer,
}

/// An encoder that knows how many counted passes it holds.
pub struct Commands {
    pub(super) encoder: CommandEncoder,
    pub(super) counter: Option<PassCounter>,
    pub(super) passes: u32,
}

impl Commands {
    /// For work on which no cell depends.
    pub fn uncounted(encoder: CommandEncoder) -> Self {
        Self { encoder, counter: None, passes: 0 }
    }

    pub fn into_uncounted(self) -> wgpu::CommandBuffer {
        assert_eq!(self.passes, 0, "the device would count what the host does not");
        self.encoder.finish()
    }

    /// Nothing else can be encoded until the pass is dropped.
    pub fn compute_pass(&mut self, label: &str) -> CountedPass {
        self.begin(&ComputePassDescriptor { label: Some(label), timestamp_writes: None })
    }

    pub(super) fn begin(&mut self, descriptor: &ComputePassDescriptor<'_>) -> CountedPass {
        self.passes += u32::from(self.counter.is_some());
        let pass = self.encoder.begin_compute_pass(descriptor).forget_lifetime();
        CountedPass { pass, counter: self.counter.clone() }
    }
}

impl Deref for Commands {
    type Target = CommandEncoder;

    fn deref(&self) -> &CommandEncoder {
        &self.encoder
    }
}

impl DerefMut for Commands {
    fn deref_mut(&mut self) -> &mut CommandEncoder {
        &mut self.encoder
    }
}

/// A compute pass that counts itself as its last dispatch.
pub struct CountedPass {
    pass: ComputePass<'static>,
    counter: Option<PassCounter>,
}

impl Deref for CountedPass {
    type Target = ComputePass<'static>;

    fn deref(&self) -> &Self::Target {
        &self.pass
    }
}

impl DerefMut for CountedPass {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.pass
    }
}

impl Drop for CountedPass {
    fn drop(&mut self) {
        if let Some(counter) = &self.counter {
            self.pass.set_pipeline(&counter.pipeline);
            self.pass.set_bind_group(0, &counter.group, &[]);
            self.pass.dispatch_workgroups(1, 1, 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::gpu::{Gpu, testing::gpu};

    #[test]
    fn a_pass_that_fails_alone_is_found_at_the_next_read() {
        let device = Gpu::open(&gpu().adapter).unwrap();
        device.count_passes().unwrap();
        let read = || device.read_back("nothing", 4, |_, _| {}, |_| ());
        let mut commands = device.commands("three passes");
        (0..3).for_each(|_| drop(commands.compute_pass("work")));
        device.submit(commands);
        read().unwrap();

        // The device never gets the first of two passes.
        let mut commands = device.commands("lost");
        drop(commands.compute_pass("work"));
        commands.encoder = device.encoder("kept");
        drop(commands.compute_pass("work"));
        device.submit(commands);
        assert!(read().unwrap_err().to_string().contains("did not run"));
    }
}
