//! Keeps a thread from opening a device while another compiles, which crashes some drivers.

use std::sync::{PoisonError, RwLock};

static DRIVER: RwLock<()> = RwLock::new(());

/// Runs `open`, which loads drivers or opens a device, when nothing else opens or compiles.
pub fn opening<T>(open: impl FnOnce() -> T) -> T {
    let _alone = DRIVER.write().unwrap_or_else(PoisonError::into_inner);
    open()
}

/// Runs `compile`, which makes pipelines, when nothing opens. Calls must not nest.
pub fn compiling<T>(compile: impl FnOnce() -> T) -> T {
    let _shared = DRIVER.read().unwrap_or_else(PoisonError::into_inner);
    compile()
}
