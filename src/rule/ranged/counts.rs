//! Sets of neighbour counts.

use std::fmt;

/// Closed intervals in rising order, with a gap between each and the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(Vec<[i32; 2]>);

/// Intervals may come in any order, and overlap. One that is reversed is empty.
impl FromIterator<[i32; 2]> for Counts {
    fn from_iter<T: IntoIterator<Item = [i32; 2]>>(intervals: T) -> Self {
        let mut intervals: Vec<[i32; 2]> =
            intervals.into_iter().filter(|[first, last]| first <= last).collect();
        intervals.sort_unstable();
        intervals.dedup_by(|later, earlier| {
            let is_joined = later[0] <= earlier[1] + 1;
            if is_joined {
                earlier[1] = earlier[1].max(later[1]);
            }
            is_joined
        });
        Self(intervals)
    }
}

impl Counts {
    pub fn intervals(&self) -> &[[i32; 2]] {
        &self.0
    }

    pub fn contains(&self, count: i32) -> bool {
        self.0.iter().any(|&[first, last]| (first..=last).contains(&count))
    }

    /// Each count with `amount` added.
    pub fn shifted(&self, amount: i32) -> Self {
        self.0.iter().map(|ends| ends.map(|end| end + amount)).collect()
    }

    /// Each count taken from `total`.
    pub fn mirrored(&self, total: i32) -> Self {
        self.0.iter().map(|&[first, last]| [total - last, total - first]).collect()
    }

    /// The counts from `least` to `most` that are among these.
    pub fn within(&self, [least, most]: [i32; 2]) -> Self {
        self.0.iter().map(|&[first, last]| [first.max(least), last.min(most)]).collect()
    }

    /// The counts from `least` to `most` that are not.
    pub fn others(&self, [least, most]: [i32; 2]) -> Self {
        let starts = [least].into_iter().chain(self.0.iter().map(|[_, last]| last + 1));
        let ends = self.0.iter().map(|[first, _]| first - 1).chain([most]);
        starts.zip(ends).map(|(first, last)| [first.max(least), last.min(most)]).collect()
    }
}

/// As in `2-3,5`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, [first, last]) in self.0.iter().enumerate() {
            write!(f, "{}{first}", if index == 0 { "" } else { "," })?;
            if first != last {
                write!(f, "-{last}")?;
            }
        }
        Ok(())
    }
}

/// The counts at which a dead cell is born, and a live one survives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Conditions {
    pub birth: Counts,
    pub survival: Counts,
}
