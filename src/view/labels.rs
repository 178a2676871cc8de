//! Where a group's number has most room.

use std::cmp::Reverse;
use std::collections::HashMap;

const MOST_LABELS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub group: u32,
    /// In the picture.
    pub sample: [u32; 2],
    /// The side of the square around that which the group fills, in samples.
    pub room: u32,
}

/// For the roomiest groups of a picture that is `width` samples wide, and has 0 for none.
pub fn place(groups: &[u32], width: usize) -> Vec<Label> {
    // The side of the largest square of one group that ends at each sample of a row.
    let (mut above, mut sides) = (vec![0_u32; width], vec![0; width]);
    let mut best: HashMap<u32, Label> = HashMap::new();
    for (y, row) in groups.chunks(width).enumerate() {
        let mut start = 0;
        for run in row.chunk_by(u32::eq) {
            let (group, columns) = (run[0], start..start + run.len());
            start = columns.end;
            if group == 0 {
                continue;
            }
            let is_over = |x: usize| y > 0 && groups[(y - 1) * width + x] == group;
            let label = best.entry(group).or_insert(Label { group, sample: [0; 2], room: 0 });
            for x in columns.clone() {
                let extends_a_square = x > columns.start && is_over(x) && is_over(x - 1);
                sides[x] = if extends_a_square {
                    1 + sides[x - 1].min(above[x]).min(above[x - 1])
                } else {
                    1
                };
                // An odd side has a sample in its middle.
                let room = (sides[x] - 1) | 1;
                if room > label.room {
                    *label = Label { group, sample: [x, y].map(|at| at as u32 - room / 2), room };
                }
            }
        }
        std::mem::swap(&mut above, &mut sides);
    }
    let mut labels: Vec<Label> = best.into_values().collect();
    labels.sort_unstable_by_key(|label| (Reverse(label.room), label.group));
    labels.truncate(MOST_LABELS);
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_goes_in_the_thickest_part_of_its_group() {
        #[rustfmt::skip]
        let groups = [
            1, 1, 1, 1, 1, 1,
            1, 2, 0, 1, 1, 1,
            1, 2, 2, 1, 1, 1,
        ];
        let expected = [
            Label { group: 1, sample: [4, 1], room: 3 },
            Label { group: 2, sample: [1, 1], room: 1 },
        ];
        assert_eq!(place(&groups, 6), expected);
    }
}
