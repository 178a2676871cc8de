//! Lets the end-to-end tests plant faults. Only a debug build reads the variables that do so.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::Duration;

/// What `AGAR_FAULT` can list.
#[derive(Clone, Copy)]
pub enum Fault {
    /// `auto` takes a software driver for a GPU, and any job for a large one.
    Hardware,
    NoDevice,
    LostDevice,
    NoMemory,
    /// The kernels that step are refused.
    RefusedShader,
    /// Every shader is.
    NoCompiler,
    /// As on DirectX 12, no device opens while a lost one is held.
    OneDevice,
    WrongKernel,
    SkippedPass,
}

impl Fault {
    fn name(self) -> &'static str {
        match self {
            Self::Hardware => "hardware",
            Self::NoDevice => "no-device",
            Self::LostDevice => "lost-device",
            Self::NoMemory => "no-memory",
            Self::RefusedShader => "refused-shader",
            Self::NoCompiler => "no-compiler",
            Self::OneDevice => "one-device",
            Self::WrongKernel => "wrong-kernel",
            Self::SkippedPass => "skipped-pass",
        }
    }

    /// If `AGAR_FAULT_AT` names a file, faults wait until that exists.
    pub fn is_planted(self) -> bool {
        static PLANTED: LazyLock<Option<OsString>> = LazyLock::new(|| variable("AGAR_FAULT"));
        let Some(list) = PLANTED.as_ref().filter(|_| cfg!(debug_assertions)) else { return false };
        let is_due = || variable("AGAR_FAULT_AT").is_none_or(|file| Path::new(&file).exists());
        list.to_string_lossy().split(',').any(|name| name == self.name())
            && (matches!(self, Self::Hardware) || is_due())
    }

    /// If `AGAR_FAULT_ON` names a graphics API, such as `vulkan`, the others' adapters are spared.
    pub fn is_planted_on(self, adapter: &wgpu::Adapter) -> bool {
        let is_meant = |api: OsString| api == adapter.get_info().backend.to_str();
        self.is_planted() && variable("AGAR_FAULT_ON").is_none_or(is_meant)
    }
}

fn variable(name: &str) -> Option<OsString> {
    if cfg!(debug_assertions) { std::env::var_os(name) } else { None }
}

/// The text to compile for the kernel called `label`.
pub fn shader<'a>(adapter: &wgpu::Adapter, label: &str, source: &'a str) -> &'a str {
    let steps = || label.contains(" step") || label.ends_with(" settle");
    let is_planted = |fault: Fault| fault.is_planted_on(adapter);
    if is_planted(Fault::NoCompiler) || is_planted(Fault::RefusedShader) && steps() {
        "planted"
    } else if is_planted(Fault::WrongKernel) && steps() {
        "@compute @workgroup_size(1) fn main() {}"
    } else {
        source
    }
}

/// Whether to leave a submission's work undone. That happens only once.
pub fn skips_pass() -> bool {
    static HAS_SKIPPED: AtomicBool = AtomicBool::new(false);
    Fault::SkippedPass.is_planted() && !HAS_SKIPPED.swap(true, Ordering::Relaxed)
}

/// Where each device keeps its fault. wgpu holds that for as long as anything holds the device.
static FAULTS: Mutex<Vec<Weak<Mutex<Option<String>>>>> = Mutex::new(Vec::new());

/// Whether [`Fault::OneDevice`] keeps a new device from opening.
pub fn holds_lost_device() -> bool {
    let faults = FAULTS.lock().expect("no holder panics");
    let mut held = faults.iter().filter_map(Weak::upgrade);
    held.any(|fault| fault.lock().expect("no holder panics").is_some())
}

/// Destroys `device` when the file that `AGAR_LOSE_DEVICES_AT` names appears.
pub fn arm(device: &wgpu::Device, fault: &Arc<Mutex<Option<String>>>) {
    if Fault::OneDevice.is_planted() {
        FAULTS.lock().expect("no holder panics").push(Arc::downgrade(fault));
    }
    let trigger = variable("AGAR_LOSE_DEVICES_AT").map(PathBuf::from);
    if let Some(trigger) = trigger.filter(|trigger| !trigger.exists()) {
        let device = device.clone();
        std::thread::spawn(move || {
            while !trigger.exists() {
                std::thread::sleep(Duration::from_millis(10));
            }
            device.destroy();
        });
    }
}
