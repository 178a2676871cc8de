//! The letters that tell arrangements of one neighbour count apart: Alan Hensel's on squares,
//! and o, m and p on hexagons.

use super::Neighbourhood;

/// Block bits going clockwise from north.
const MOORE_RING: [u16; 8] = [7, 6, 3, 0, 1, 2, 5, 8];
const HEX_RING: [u16; 6] = [7, 3, 0, 1, 5, 8];

/// One arrangement for each letter, going round the ring. Counts above 4 take the letter of
/// the arrangement with live and dead swapped.
#[rustfmt::skip]
const MOORE_LETTERS: &[(char, &str)] = &[
    ('c', "01000000"), ('e', "10000000"),

    ('a', "11000000"), ('c', "01010000"), ('e', "10100000"), ('i', "10001000"),
    ('k', "10010000"), ('n', "01000100"),

    ('a', "11100000"), ('c', "01010100"), ('e', "10101000"), ('i', "11000001"),
    ('j', "11000010"), ('k', "10100100"), ('n', "11010000"), ('q', "11000100"),
    ('r', "11001000"), ('y', "10010100"),

    ('a', "11110000"), ('c', "01010101"), ('e', "10101010"), ('i', "11011000"),
    ('j', "11001010"), ('k', "11010010"), ('n', "11010001"), ('q', "11100100"),
    ('r', "11101000"), ('t', "10011100"), ('w', "11000110"), ('y', "11010100"),
    ('z', "11001100"),
];

#[rustfmt::skip]
const HEX_LETTERS: &[(char, &str)] = &[
    ('o', "110000"), ('m', "101000"), ('p', "100100"),
    ('o', "111000"), ('m', "110100"), ('p', "101010"),
];

/// The arrangements that one letter stands for.
pub struct Class {
    pub letter: char,
    pub blocks: Vec<u16>,
}

/// The classes of `count` live neighbours, in the order in which they are printed.
/// Empty where the count has no letters.
pub fn classes(neighbourhood: Neighbourhood, count: u32) -> Vec<Class> {
    let (ring, letters, turn): (&[u16], _, usize) = match neighbourhood {
        Neighbourhood::Moore => (&MOORE_RING, MOORE_LETTERS, 2),
        Neighbourhood::Hex => (&HEX_RING, HEX_LETTERS, 1),
        Neighbourhood::VonNeumann => return Vec::new(),
    };
    let n = ring.len();
    let live = if count as usize > n / 2 { b'0' } else { b'1' };
    let image = |digits: &str, start: usize, direction: usize| -> u16 {
        (digits.bytes().enumerate())
            .filter(|&(_, digit)| digit == live)
            .map(|(i, _)| 1 << ring[(start + i * direction) % n])
            .sum()
    };
    (letters.iter())
        .filter(|(_, digits)| image(digits, 0, 1).count_ones() == count)
        .map(|&(letter, digits)| Class {
            letter,
            blocks: (0..n)
                .step_by(turn)
                .flat_map(|start| [image(digits, start, 1), image(digits, start, n - 1)])
                .collect(),
        })
        .collect()
}
