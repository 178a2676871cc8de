//! Letting a lost device go, so that another can open in its place.
//!
//! DirectX 12 has one device for each adapter. Once that is lost, the adapter is not even listed
//! until every texture, buffer and pipeline of the device has been dropped, on every thread.

use std::thread;
use std::time::{Duration, Instant};

use wgpu::AdapterInfo;

use super::{Gpu, adapter};
use crate::error::Result;

/// How long to wait for the other threads to let a lost device go, and for its driver to restart.
pub const TIME_TO_LET_GO: Duration = Duration::from_secs(3);

/// What is needed to open a device like one that has been closed. It holds nothing of that.
#[derive(Clone)]
pub struct Retired {
    pub adapter: AdapterInfo,
    is_for_window: bool,
}

impl Gpu {
    /// Destroys the device. The caller must still drop all that it has of it.
    pub fn retire(&self) -> Retired {
        self.device.destroy();
        // Resources go at the next poll, which has only the known fault to report.
        let _ = self.probe();
        self.fault().get_or_insert_with(|| "the device was replaced".into());
        Retired { adapter: self.adapter.get_info(), is_for_window: self.is_for_window }
    }

    /// Opens the adapter that has this description.
    pub fn open_described(info: &AdapterInfo, is_for_window: bool) -> Result<Self> {
        let adapter = adapter::find(info)?;
        if is_for_window { Self::for_window(&adapter) } else { Self::open(&adapter) }
    }
}

impl Retired {
    /// Tries to open a new device until `patience` is up, and calls `meanwhile` between tries.
    pub fn reopen(&self, patience: Duration, mut meanwhile: impl FnMut()) -> Result<Gpu> {
        const BETWEEN_TRIES: Duration = Duration::from_millis(50);
        let start = Instant::now();
        loop {
            #[cfg(feature = "window")]
            super::window::forget_failed_devices();
            adapter::forget_directx();
            let opened = Gpu::open_described(&self.adapter, self.is_for_window);
            if opened.is_ok() || start.elapsed() >= patience {
                return opened;
            }
            meanwhile();
            thread::sleep(BETWEEN_TRIES);
        }
    }
}
