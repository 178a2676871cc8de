//! Zeroed memory straight from the system, in huge pages where it has them. The tables are read
//! at random, so with small pages most reads would first miss the cache of addresses.

use std::io;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

/// Words that threads share. Those that have never been touched take no memory.
pub struct Pages {
    /// It is raw, as nothing may be written through a pointer that came from a shared slice of bytes.
    map: MmapRaw,
}

impl Pages {
    /// Whether the old words and the new are both held during a [`resize`](Self::resize).
    pub const IS_RESIZED_BY_COPY: bool = !cfg!(target_os = "linux");

    pub fn new(words: usize) -> io::Result<Self> {
        Ok(Self { map: MmapMut::map_anon(bytes_for(words))?.into() }.advised())
    }

    fn advised(self) -> Self {
        // A refusal only means small pages.
        #[cfg(target_os = "linux")]
        let _ = self.map.advise(memmap2::Advice::HugePage);
        self
    }

    /// Keeps the words that both lengths have. On failure nothing has changed.
    #[cfg(target_os = "linux")]
    pub fn resize(&mut self, words: usize) -> io::Result<()> {
        // SAFETY: no file is behind the pages, so any length is valid.
        unsafe { self.map.remap(bytes_for(words), memmap2::RemapOptions::new().may_move(true)) }
    }

    /// Keeps the words that both lengths have. On failure nothing has changed.
    #[cfg(not(target_os = "linux"))]
    pub fn resize(&mut self, words: usize) -> io::Result<()> {
        let mut new = Self::new(words)?;
        let kept = self.len().min(new.len());
        new.words_mut()[..kept].copy_from_slice(&self.words_mut()[..kept]);
        *self = new;
        Ok(())
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        let words = self.map.len() / size_of::<u64>();
        // SAFETY: the pages are aligned and writable, any bits are a word, and `&mut self` rules out
        // every other view of them.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), words) }
    }
}

/// A whole number of huge pages is what makes the system put them in line.
fn bytes_for(words: usize) -> usize {
    const HUGE_PAGE: usize = 2 << 20;
    let bytes = words * size_of::<u64>();
    if bytes >= HUGE_PAGE { bytes.next_multiple_of(HUGE_PAGE) } else { bytes }
}

impl Deref for Pages {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        let words = self.map.len() / size_of::<u64>();
        // SAFETY: the pages are aligned, writable and ours alone, any bits are an atomic, and they
        // are seen as plain words only through `&mut self`.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), words) }
    }
}
