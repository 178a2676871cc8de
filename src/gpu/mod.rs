//! A GPU as the rest of agar needs it: chosen by name, with errors as values, and readable.
//!
//! Whatever is made on a device takes a label, which wgpu's errors quote. With `WGPU_DEBUG=1` the
//! driver and capture tools see the labels too.

mod adapter;
mod driver;
pub mod layout;
mod notice;
mod passes;
mod sabotage;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
pub mod translation;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, mpsc};
use std::time::{Duration, Instant};

pub use adapter::{adapters, check_memory, choose, class, for_window, instance};
pub use adapter::{kind_name, subgroup_sizes};
pub use driver::compiling;
pub use notice::Notice;
use passes::Passes;
pub use sabotage::Fault;

use crate::error::{Error, Result};
use crate::unwind;

/// A device and its queue. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error that no scope caught. No result can be trusted after it.
    fault: Arc<Mutex<Option<String>>>,
    /// Whether no result from before the fault can be trusted either.
    is_untrusted: Arc<AtomicBool>,
    /// What the user should know of the device, short of a fault.
    pub notice: Notice,
    passes: Arc<OnceLock<Passes>>,
}

impl Gpu {
    /// Opens a device with all of the adapter's limits, which are far above the defaults,
    /// and with subgroups if it has them.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("agar"),
            required_limits: adapter.limits(),
            required_features: adapter.features() & wgpu::Features::SUBGROUP,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let request = || pollster::block_on(adapter.request_device(&descriptor));
        let opened = if Fault::NoDevice.is_planted() {
            Err("a planted fault".into())
        } else {
            // wgpu panics over some of a driver's errors.
            driver::opening(|| unwind::caught(request))
                .and_then(|opened| opened.map_err(|error| error.to_string()))
        };
        let (device, queue) = opened.map_err(|cause: String| {
            Error::Device(format!("cannot open {}: {cause}", adapter.get_info().name))
        })?;

        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = adapter.get_info();
        tracing::info!(name, %backend, driver, driver_info, "opened a device");

        let fault: Arc<Mutex<Option<String>>> = Arc::default();
        let (lost, failed) = (fault.clone(), fault.clone());
        // A loss is told last, but is the cause of any error before it.
        device.set_device_lost_callback(move |reason, why| {
            tracing::warn!(name, ?reason, why, "the device was lost");
            let cause =
                format!("the device was lost{}{why}", if why.is_empty() { "" } else { ": " });
            *lost.lock().expect("no holder panics") = Some(cause);
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            tracing::warn!(%error, "the device reported an error");
            failed.lock().expect("no holder panics").get_or_insert(error.to_string());
        }));
        sabotage::arm(&device);
        Ok(Self {
            adapter: adapter.clone(),
            device,
            queue,
            fault,
            is_untrusted: Arc::default(),
            notice: Notice::default(),
            passes: Arc::default(),
        })
    }

    /// From now on, every read checks that all that was [submitted](Self::submit) before it has run.
    pub fn count_passes(&self) -> Result<()> {
        const LABEL: &str = "count of passes";
        if self.passes.get().is_some() {
            return Ok(());
        }
        let layout = layout::pipeline(self, LABEL, &[&[layout::RESULTS]]);
        let pipeline = self.compute_pipeline(LABEL, passes::SOURCE, &layout)?;
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let finished = self.buffer_of(LABEL, &passes::FIRST.to_le_bytes(), usage);
        let group = layout::group(self, LABEL, &[layout::RESULTS]);
        let group = self.bind(LABEL, &group, &[finished.as_entire_binding()]);
        let submitted = Mutex::new(passes::FIRST);
        self.passes.get_or_init(|| Passes { pipeline, group, finished, submitted });
        Ok(())
    }

    /// Fails the device for a `cause` that puts all of its results so far in doubt.
    pub fn distrust(&self, cause: &str) {
        self.is_untrusted.store(true, Ordering::SeqCst);
        *self.fault() = Some(cause.into());
    }

    pub fn is_untrusted(&self) -> bool {
        self.is_untrusted.load(Ordering::SeqCst)
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// As [`class`] gives it.
    pub fn kind(&self) -> wgpu::DeviceType {
        class(&self.adapter.get_info())
    }

    /// Whether this "GPU" is a program that runs on the processor.
    pub fn is_software(&self) -> bool {
        self.kind() == wgpu::DeviceType::Cpu
    }

    pub fn is_opengl(&self) -> bool {
        self.adapter.get_info().backend == wgpu::Backend::Gl
    }

    /// A size for an array of textures. On OpenGL one layer would make a plain texture, and square
    /// layers in sixes a cube map.
    pub fn array_extent(&self, size: wgpu::Extent3d) -> wgpu::Extent3d {
        let layers = size.depth_or_array_layers;
        let is_no_array = layers == 1 || size.width == size.height && layers.is_multiple_of(6);
        wgpu::Extent3d {
            depth_or_array_layers: layers + u32::from(self.is_opengl() && is_no_array),
            ..size
        }
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        let words: Vec<String> = cause.to_string().split_whitespace().map(String::from).collect();
        Error::Device(format!("{} failed: {}", self.name(), words.join(" ")))
    }

    fn fault(&self) -> MutexGuard<'_, Option<String>> {
        self.fault.lock().expect("no holder panics")
    }

    pub fn check(&self) -> Result<()> {
        if self.fault().is_none() {
            return Ok(());
        }
        // A loss is reported once the queue has drained.
        let timeout = Some(Duration::from_secs(2));
        let _ = unwind::caught(|| {
            self.device.poll(wgpu::PollType::Wait { submission_index: None, timeout })
        });
        let fault = self.fault().clone().unwrap_or_default();
        Err(self.failure(fault))
    }

    /// Runs calls that panic if the device is lost or out of memory.
    pub fn guarded<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        let outcome = unwind::caught(calls);
        if let Err(panic) = &outcome {
            tracing::warn!(panic, "a call to the device panicked");
            self.fault().get_or_insert_with(|| panic.clone());
        }
        self.check()?;
        outcome.map_err(|panic| self.failure(panic))
    }

    /// As [`check`](Self::check), but also notices a loss while nothing was running.
    pub fn probe(&self) -> Result<()> {
        self.guarded(|| drop(self.device.poll(wgpu::PollType::Poll)))
    }

    /// Runs `create`, and returns the error if the device refuses. The device stays usable.
    pub fn attempt<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, wgpu::Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let created = create(&self.device);
        let errors: Vec<wgpu::Error> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        for error in &errors {
            tracing::warn!(%error, "the device refused a request");
        }
        errors.into_iter().next().map_or(Ok(created), Err)
    }

    /// Compiles a shader whose entry point is `main`.
    pub fn compute_pipeline(
        &self,
        label: &str,
        source: &str,
        layout: &wgpu::PipelineLayout,
    ) -> Result<wgpu::ComputePipeline> {
        #[cfg(test)]
        translation::note(label, source);
        let start = Instant::now();
        let compile = |device: &wgpu::Device| {
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(label),
                source: wgpu::ShaderSource::Wgsl(sabotage::shader(label, source).into()),
            });
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: Some(layout),
                module: &module,
                entry_point: Some("main"),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        compiling(|| self.attempt(compile))
            .inspect(|_| tracing::debug!(label, took = ?start.elapsed(), "compiled a kernel"))
            .map_err(|error| self.failure(error))
    }

    pub fn buffer_of(
        &self,
        label: &str,
        contents: &[u8],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        // Mapping at creation would panic on a lost device.
        let buffer =
            self.zeroed_buffer(label, contents.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    pub fn zeroed_buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Binds `resources` to bindings 0, 1, 2…
    pub fn bind(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries: Vec<wgpu::BindGroupEntry<'_>> = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub fn submit(&self, mut encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let Some(passes) = self.passes.get() else { return self.queue.submit([encoder.finish()]) };
        passes.record(&mut compute_pass("count of passes", &mut encoder));
        let commands = Some(encoder.finish()).filter(|_| !sabotage::skips_pass());
        let mut submitted = passes.submitted();
        *submitted = submitted.wrapping_add(1);
        self.queue.submit(commands)
    }

    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        if Fault::LostDevice.is_planted() {
            self.device.destroy();
        }
        self.check()?;
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        self.guarded(|| self.device.poll(until))?.map(drop).map_err(|error| self.failure(error))
    }

    /// Waits for all that has been submitted so far.
    pub fn wait_until_idle(&self) -> Result<()> {
        let polled = self.guarded(|| self.device.poll(wgpu::PollType::wait_indefinitely()))?;
        polled.map(drop).map_err(|error| self.failure(error))
    }

    /// Lets `fill` copy into a buffer of `size` bytes, waits, and shows the bytes to `take`.
    pub fn read_back<T>(
        &self,
        label: &str,
        size: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        // The count of passes comes back behind the bytes.
        let count_at = size.next_multiple_of(wgpu::MAP_ALIGNMENT);
        let buffer = self.zeroed_buffer(
            label,
            count_at + 4,
            wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        );
        let mut encoder = self.encoder(label);
        fill(&mut encoder, &buffer);
        let passes = self.passes.get();
        if let Some(passes) = passes {
            encoder.copy_buffer_to_buffer(&passes.finished, 0, &buffer, count_at, 4);
        }
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            drop(sender.send(result))
        });
        let commands = encoder.finish();
        let (submission, submitted) = {
            let submitted = passes.map(Passes::submitted);
            (self.queue.submit([commands]), submitted.map(|count| *count))
        };
        self.wait(submission)?;
        // Another thread's poll may be the one that runs the callback, a moment later.
        mapped.recv().map_err(|error| self.failure(error))?.map_err(|error| self.failure(error))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| self.failure(error))?;
        let finished: u32 = bytemuck::pod_read_unaligned(&bytes[count_at as usize..]);
        if submitted.is_some_and(|submitted| submitted != finished) {
            let cause = "it reported work as done that did not run";
            tracing::warn!(submitted, finished, label, "{cause}");
            self.fault().get_or_insert_with(|| cause.into());
            return Err(self.failure(cause));
        }
        Ok(take(&bytes[..size as usize]))
    }
}

pub fn compute_pass<'a>(
    label: &str,
    encoder: &'a mut wgpu::CommandEncoder,
) -> wgpu::ComputePass<'a> {
    let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None };
    encoder.begin_compute_pass(&descriptor)
}

/// A render pass that starts by clearing `target` to `colour`.
pub fn clearing_pass(
    label: &str,
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    colour: wgpu::Color,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(colour), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(attachment)],
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}
