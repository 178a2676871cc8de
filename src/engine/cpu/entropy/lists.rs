//! A list for each tile of a batch, end to end, so that reading them all is one sweep of memory.

#[derive(Clone)]
pub struct Lists<T> {
    /// The items past the last of `ends` belong to the list that is being written.
    pub items: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Lists<T> {
    pub const EMPTY: Self = Self { items: Vec::new(), ends: Vec::new() };

    /// No lists yet, with room for as much as `other` holds.
    pub fn sized_like(other: &Self) -> Self {
        let (items, ends) = (other.items.len(), other.ends.len());
        Self { items: Vec::with_capacity(items), ends: Vec::with_capacity(ends) }
    }

    #[inline(always)]
    pub fn end_list(&mut self) {
        self.ends.push(self.items.len());
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[list.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[list]]
    }
}
