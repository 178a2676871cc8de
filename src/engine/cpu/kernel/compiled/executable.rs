//! Memory that holds code made at run time. No thread may both write it and run it.

use std::io;

use dynasmrt::cache_control;

pub struct Executable {
    memory: system::Memory,
}

impl Executable {
    /// It fails where the system lets no program run code of its own making.
    pub fn new(code: &[u8]) -> io::Result<Self> {
        let memory = system::map(code)?;
        // Arm fetches instructions through a cache that does not see what has just been written.
        cache_control::synchronize_icache(&memory);
        Ok(Self { memory })
    }

    /// The first instruction, for the calling thread to run.
    #[inline(always)]
    pub fn entry(&self) -> *const u8 {
        cache_control::prepare_for_execution(&self.memory);
        self.memory.as_ptr()
    }
}

/// The pages are first writable, and then executable.
#[cfg(not(target_os = "macos"))]
mod system {
    pub use memmap2::Mmap as Memory;

    pub fn map(code: &[u8]) -> std::io::Result<Memory> {
        let mut pages = memmap2::MmapMut::map_anon(code.len())?;
        pages.copy_from_slice(code);
        pages.make_exec()
    }
}

/// Under its hardened runtime, macOS runs unsigned code only from pages that were mapped with
/// `MAP_JIT`, in a program that has the entitlement `allow-jit`. On Apple's processors each thread
/// sees all such pages as either writable or executable, and switches between the two.
#[cfg(target_os = "macos")]
mod system {
    use std::{io, ptr, slice};

    pub struct Memory {
        start: *mut u8,
        length: usize,
    }

    // SAFETY: the pages are ours alone, and nothing writes them once `map` has returned.
    unsafe impl Send for Memory {}
    // SAFETY: likewise.
    unsafe impl Sync for Memory {}

    pub fn map(code: &[u8]) -> io::Result<Memory> {
        let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
        // SAFETY: the system chooses the address, so nothing else is mapped over.
        let start = unsafe { libc::mmap(ptr::null_mut(), code.len(), access, kind, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the new pages have room for the code, and this thread runs no generated code
        // while it may write.
        unsafe {
            #[cfg(target_arch = "aarch64")]
            libc::pthread_jit_write_protect_np(0);
            ptr::copy_nonoverlapping(code.as_ptr(), start.cast(), code.len());
            #[cfg(target_arch = "aarch64")]
            libc::pthread_jit_write_protect_np(1);
        }
        Ok(Memory { start: start.cast(), length: code.len() })
    }

    impl std::ops::Deref for Memory {
        type Target = [u8];

        fn deref(&self) -> &[u8] {
            // SAFETY: the pages are readable and unchanged for as long as `self` lives.
            unsafe { slice::from_raw_parts(self.start, self.length) }
        }
    }

    impl Drop for Memory {
        fn drop(&mut self) {
            // SAFETY: this is the whole mapping, and nothing borrows it any more.
            unsafe { libc::munmap(self.start.cast(), self.length) };
        }
    }
}
