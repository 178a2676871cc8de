//! The entries of a table that a collection keeps, and the numbers that they get.

/// Entry 0 is always among them.
pub struct LiveMarks {
    bits: Vec<u64>,
    /// For each word of bits, how many are set before it.
    before: Vec<u32>,
    count: u32,
}

impl LiveMarks {
    pub fn new(entries: u32) -> Self {
        let bits = vec![0; entries.div_ceil(64) as usize];
        let mut marks = Self { bits, before: Vec::new(), count: 0 };
        marks.insert(0);
        marks
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn contains(&self, number: u32) -> bool {
        self.bits[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// Says whether it is new.
    pub fn insert(&mut self, number: u32) -> bool {
        let is_new = !self.contains(number);
        self.bits[number as usize / 64] |= 1 << (number % 64);
        self.count += u32::from(is_new);
        is_new
    }

    /// Ends the marking, so that ranks can be asked for.
    pub fn close(&mut self) {
        let counts = self.bits.iter().scan(0, |sum: &mut u32, word: &u64| {
            Some(std::mem::replace(sum, *sum + word.count_ones()))
        });
        self.before = counts.collect();
    }

    /// How many marked entries come before this one.
    pub fn rank(&self, number: u32) -> u32 {
        let (word, bit) = (number as usize / 64, number % 64);
        self.before[word] + (self.bits[word] & ((1 << bit) - 1)).count_ones()
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.bits).flat_map(|(index, &word): (u32, &u64)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros())
        })
    }
}
