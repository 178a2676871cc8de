//! The adapters that may be used, tried in turn until one works.

use std::sync::atomic::Ordering;

use wgpu::{Adapter, AdapterInfo, DeviceType};

use super::{Gpu, adapter};
use crate::error::{Error, Result};

/// The adapters are described here and not held, since one of DirectX 12 holds its device.
#[derive(Clone)]
pub struct Candidates {
    /// Those that have not been tried, in order.
    untried: Vec<AdapterInfo>,
}

impl Candidates {
    /// Only the adapter that `wanted` or `WGPU_ADAPTER_NAME` names, if either does. Otherwise all
    /// of them, with the likely fastest first.
    pub fn new(wanted: Option<&str>) -> Result<Self> {
        let first = adapter::choose(wanted)?;
        let all = if adapter::is_named(wanted) { vec![first] } else { adapter::adapters() };
        Ok(Self { untried: all.iter().map(Adapter::get_info).collect() })
    }

    pub fn keep_only_hardware(&mut self) {
        self.untried.retain(|info: &AdapterInfo| info.device_type != DeviceType::Cpu);
    }

    pub fn is_empty(&self) -> bool {
        self.untried.is_empty()
    }

    /// The one that would be tried next.
    pub fn first(&self) -> Option<Adapter> {
        adapter::find(self.untried.first()?).ok()
    }

    /// Opens the first that can compile a kernel, and leaves those after it. The device's notice
    /// tells of any before it. If none works, the error is the first one's.
    pub fn open_next(&mut self, is_for_window: bool) -> Result<Gpu> {
        let mut first_failure: Option<Error> = None;
        while !self.untried.is_empty() {
            let info = self.untried.remove(0);
            match Gpu::open_described(&info, is_for_window).and_then(tried) {
                Ok(gpu) => {
                    if let Some(failure) = first_failure {
                        gpu.note_taking_over(&failure);
                    }
                    return Ok(gpu);
                }
                Err(error) => {
                    tracing::warn!(%error, "an adapter does not work");
                    first_failure.get_or_insert(error);
                }
            }
        }
        Err(first_failure.unwrap_or(Error::NoAdapter))
    }
}

/// Some adapters open, and then refuse every shader.
fn tried(gpu: Gpu) -> Result<Gpu> {
    gpu.count_passes()?;
    Ok(gpu)
}

impl Gpu {
    /// A device on the adapter that is `wanted`, or else on the first that works.
    pub fn open_first(wanted: Option<&str>) -> Result<Self> {
        Candidates::new(wanted)?.open_next(false)
    }

    /// Posts the notice that this adapter stands in for one that met `failure`. The window and its
    /// boards share a device, and so one notice.
    pub fn note_taking_over(&self, failure: &Error) {
        if self.shared.has_taken_over.swap(true, Ordering::Relaxed) {
            return;
        }
        self.notice.post(format!("{} is used, as {}", self.full_name(), failure.without_advice()));
    }
}
