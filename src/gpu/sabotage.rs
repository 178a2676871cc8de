//! Lets the end-to-end tests plant faults. Only a debug build reads the variables that do so.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// What `AGAR_FAULT` can list.
#[derive(Clone, Copy)]
pub enum Fault {
    /// `auto` takes a software driver for a GPU, and any job for a large one.
    Hardware,
    NoDevice,
    LostDevice,
    NoMemory,
    RefusedShader,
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
}

fn variable(name: &str) -> Option<OsString> {
    if cfg!(debug_assertions) { std::env::var_os(name) } else { None }
}

/// The text to compile for the kernel called `label`.
pub fn shader<'a>(label: &str, source: &'a str) -> &'a str {
    let steps = || label.contains(" step") || label.ends_with(" settle");
    if Fault::RefusedShader.is_planted() && steps() {
        "planted"
    } else if Fault::WrongKernel.is_planted() && steps() {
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

/// Destroys `device` when the file that `AGAR_LOSE_DEVICES_AT` names appears.
pub fn arm(device: &wgpu::Device) {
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
