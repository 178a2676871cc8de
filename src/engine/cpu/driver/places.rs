//! A number for each block, in memory that follows the blocks in use and not the board's area.

const PAGE: usize = 128;

/// Each block's place in some list, or 0 if it has none. A look-up is two loads and no branch.
pub struct Places {
    /// For each [`PAGE`] blocks, which of `pages` has their places.
    directory: Vec<u32>,
    /// The first stays all 0, and stands in for every page that has not been written to.
    pages: Vec<[u32; PAGE]>,
}

impl Places {
    pub fn new(blocks: usize) -> Self {
        Self { directory: vec![0; blocks.div_ceil(PAGE)], pages: vec![[0; PAGE]] }
    }

    #[inline(always)]
    pub fn get(&self, block: usize) -> usize {
        self.pages[self.directory[block / PAGE] as usize][block % PAGE] as usize
    }

    #[inline(always)]
    pub fn set(&mut self, block: usize, place: usize) {
        let page = &mut self.directory[block / PAGE];
        if *page == 0 {
            *page = self.pages.len() as u32;
            self.pages.push([0; PAGE]);
        }
        self.pages[*page as usize][block % PAGE] = place as u32;
    }
}
