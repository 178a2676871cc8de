//! A GPU as the rest of agar needs it: chosen by name, with errors as values, and readable.
//!
//! Whatever is made on a device takes a label, which wgpu's errors quote. With `WGPU_DEBUG=1` the
//! driver and capture tools see the labels too.

mod adapter;
mod candidates;
mod commands;
mod driver;
pub mod layout;
mod notice;
mod pool;
mod readback;
mod renewal;
mod resources;
mod sabotage;
mod stopwatch;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
pub mod translation;
#[cfg(feature = "window")]
pub mod window;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

pub use adapter::{adapters, check_memory, check_room_for_drivers, choose, class};
pub use adapter::{kind_name, may_have_hardware, subgroup_sizes};
pub use candidates::Candidates;
use commands::PassCounter;
pub use commands::{Commands, CountedPass};
pub use notice::Notice;
pub use pool::Lease;
pub use readback::Later;
pub use renewal::{Retired, TIME_TO_LET_GO};
pub use resources::{Triangles, WorkgroupMemory, compute_pass, render_pass};
pub use sabotage::Fault;
pub use stopwatch::{Lap, Stopwatch};

use crate::error::{Error, Result};
use crate::unwind;

/// The most bytes that go to or from a board at a time. Without resizable BAR, all such buffers
/// share a heap of 256 MB.
pub const MOST_TRANSFER_BYTES: u64 = 8 << 20;

/// A device and its queue. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error that no scope caught. No result can be trusted after it.
    fault: Arc<Mutex<Option<String>>>,
    /// What the user should know of the device, short of a fault.
    pub notice: Notice,
    /// Whether a window's frames may be waiting in the same queue.
    pub is_for_window: bool,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// Whether no result from before the fault can be trusted either.
    is_untrusted: AtomicBool,
    /// Whether it has refused a kernel, or been found to run one wrongly.
    has_bad_kernel: AtomicBool,
    /// Whether the user has been told that it stands in for another adapter.
    has_taken_over: AtomicBool,
    counter: OnceLock<PassCounter>,
    /// How many passes have been counted. It is held while submitting, which keeps it in the
    /// queue's order.
    submitted: Mutex<u32>,
    pool: pool::Pool,
    /// By their source.
    pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
    bytes_read: AtomicU64,
    made: AtomicU64,
    /// Whether a test has stopped the clock at zero.
    has_dead_clock: AtomicBool,
}

/// The registry of shared devices is part of the window.
#[cfg(not(feature = "window"))]
impl Gpu {
    pub fn for_window(adapter: &wgpu::Adapter) -> Result<Self> {
        Self::open(adapter)
    }
}

impl Gpu {
    /// Opens a device with all of the adapter's limits, which are far above the defaults,
    /// and with subgroups and timestamps if it has them.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("agar"),
            required_limits: adapter.limits(),
            required_features: adapter.features()
                & (wgpu::Features::SUBGROUP | wgpu::Features::TIMESTAMP_QUERY),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let request = || pollster::block_on(adapter.request_device(&descriptor));
        let opened = if Fault::NoDevice.is_planted_on(adapter) || sabotage::holds_lost_device() {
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
        sabotage::arm(&device, &fault);
        Ok(Self {
            adapter: adapter.clone(),
            device,
            queue,
            fault,
            notice: Notice::default(),
            is_for_window: false,
            shared: Arc::default(),
        })
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// How many bytes have been read back from the device, in all.
    pub fn bytes_read(&self) -> u64 {
        self.shared.bytes_read.load(Ordering::Relaxed)
    }

    /// How many buffers and textures have been made on it, in all.
    pub fn resources_made(&self) -> u64 {
        self.shared.made.load(Ordering::Relaxed)
    }

    /// About how long a submission may take. A frame can have two of them ahead of it.
    pub fn longest_submission(&self) -> Duration {
        Duration::from_millis(if self.is_for_window { 2 } else { 20 })
    }

    /// From now on, every read checks that all that was [submitted](Self::submit) before it has run.
    pub fn count_passes(&self) -> Result<()> {
        const LABEL: &str = "count of passes";
        if self.shared.counter.get().is_some() {
            return Ok(());
        }
        let layout = layout::pipeline(self, LABEL, &[&[layout::RESULTS]]);
        let pipeline = self.compute_pipeline(LABEL, commands::SOURCE, &layout)?;
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let finished = self.buffer_of(LABEL, &commands::FIRST.to_le_bytes(), usage);
        let group = layout::group(self, LABEL, &[layout::RESULTS]);
        let group = self.bind(LABEL, &group, &[finished.as_entire_binding()]);
        self.shared.counter.get_or_init(|| PassCounter { pipeline, group, finished });
        Ok(())
    }

    /// Fails the device for a `cause` that puts all of its results so far in doubt.
    pub fn distrust(&self, cause: &str) {
        self.shared.is_untrusted.store(true, Ordering::SeqCst);
        *self.fault() = Some(cause.into());
    }

    pub fn is_untrusted(&self) -> bool {
        self.shared.is_untrusted.load(Ordering::SeqCst)
    }

    pub fn note_bad_kernel(&self) {
        self.shared.has_bad_kernel.store(true, Ordering::SeqCst);
    }

    /// Whether another adapter might do better. A board that is merely too large does not count.
    pub fn has_failed(&self) -> bool {
        self.shared.has_bad_kernel.load(Ordering::SeqCst) || self.fault().is_some()
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// With its graphics API, as one GPU has an adapter for each.
    pub fn full_name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} on {:?}", info.name, info.backend)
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

    /// As [`attempt`](Self::attempt), for the `bytes` that `what` is kept in. The buffers that carry cells to
    /// and from it come out of the same budget, and wgpu loses a device that cannot make one. So
    /// the board is refused unless there is room for those beside it.
    pub fn attempt_board<T>(
        &self,
        what: &str,
        bytes: u64,
        create: impl FnOnce() -> T,
    ) -> Result<T> {
        use wgpu::BufferUsages as Usages;
        let made = self.attempt(|_| {
            let board = create();
            let ways = [Usages::MAP_WRITE | Usages::COPY_SRC, Usages::MAP_READ | Usages::COPY_DST];
            let room =
                |usage| self.zeroed_buffer("room for transfers", 2 * MOST_TRANSFER_BYTES, usage);
            drop(ways.map(room));
            board
        });
        made.map_err(|error: wgpu::Error| {
            let (needed, name) = (indicatif::HumanBytes(bytes), self.name());
            Error::Device(format!(
                "{what} needs {needed}, which {name} could not give ({error}); use a smaller board"
            ))
        })
    }

    /// An encoder whose passes are counted, once [`count_passes`](Self::count_passes) is called.
    pub fn commands(&self, label: &str) -> Commands {
        let counter = self.shared.counter.get().cloned();
        Commands { counter, ..Commands::uncounted(self.encoder(label)) }
    }

    pub fn submit(&self, commands: Commands) -> wgpu::SubmissionIndex {
        self.submit_counted(commands, |_, _| {}).0
    }

    /// Submits `commands`, and then what `finish` adds. That is given the device's count of passes,
    /// which ought to be the one that is returned.
    fn submit_counted(
        &self,
        mut commands: Commands,
        finish: impl FnOnce(&mut wgpu::CommandEncoder, Option<&wgpu::Buffer>),
    ) -> (wgpu::SubmissionIndex, Option<u32>) {
        // Copies alone have no pass to count them.
        if commands.passes == 0 && commands.counter.is_some() {
            drop(commands.compute_pass("count of passes"));
        }
        let Commands { mut encoder, counter, passes } = commands;
        if passes > 0 && sabotage::skips_pass() {
            encoder = self.encoder("skipped");
        }
        finish(&mut encoder, counter.as_ref().map(|counter| &counter.finished));
        let finished = encoder.finish();
        let mut submitted = self.hold_queue();
        *submitted = submitted.wrapping_add(passes);
        (self.queue.submit([finished]), counter.map(|_| submitted.wrapping_add(commands::FIRST)))
    }

    /// Submits work on which no cell depends, such as a frame.
    pub fn submit_uncounted(&self, commands: wgpu::CommandBuffer) -> wgpu::SubmissionIndex {
        let _held = self.hold_queue();
        self.queue.submit([commands])
    }

    /// Keeps other threads from submitting.
    pub fn hold_queue(&self) -> MutexGuard<'_, u32> {
        self.shared.submitted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        if Fault::LostDevice.is_planted_on(&self.adapter) {
            self.device.destroy();
        }
        self.check()?;
        // A wait holds a lock that showing a frame needs, so beside a window it is made in slices.
        let timeout = self.is_for_window.then_some(Duration::from_millis(1));
        loop {
            let submission_index = Some(submission.clone());
            let until = wgpu::PollType::Wait { submission_index, timeout };
            match self.guarded(|| self.device.poll(until))? {
                Err(wgpu::PollError::Timeout) => std::thread::yield_now(),
                Err(error) => {
                    // A submission to a device that has just been lost is never made. The check
                    // waits for word of the loss, which is the better cause to give.
                    self.fault().get_or_insert_with(|| error.to_string());
                    return self.check();
                }
                Ok(_) => return Ok(()),
            }
        }
    }

    /// Waits for all that has been submitted so far.
    pub fn wait_until_idle(&self) -> Result<()> {
        self.wait(self.submit_uncounted(self.encoder("nothing").finish()))
    }
}
