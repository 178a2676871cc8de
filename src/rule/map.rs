//! Golly's `MAP` strings: a transition's whole table in base 64, first block first.

use base64::Engine as _;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::{CENTRE, Neighbourhood, Transition};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// How many base-64 digits follow `MAP`.
pub fn digits(neighbourhood: Neighbourhood) -> usize {
    (2_usize << neighbourhood.size()).div_ceil(6)
}

/// The blocks that the string lists, in its order.
fn blocks(neighbourhood: Neighbourhood) -> Vec<u16> {
    (0..512).filter(|block| block & !(neighbourhood.mask() | CENTRE) == 0).collect()
}

/// Between a transition and the table that its string lists, either way round.
///
/// Golly's two-state algorithms run a hex table mirrored from top to bottom, though its Generations
/// algorithm does not. Files are made for what Golly does, so agar does the same.
pub fn as_listed(transition: Transition, states: u16) -> Transition {
    if (transition.neighbourhood(), states) != (Neighbourhood::Hex, 2) {
        return transition;
    }
    // North-west and north change places with south and south-east.
    let mirrored = |block: u16| block >> 7 | block & 0b000_111_000 | (block & 0b11) << 7;
    Transition::from_fn(Neighbourhood::Hex, |block| transition.next(mirrored(block)))
}

pub fn encode(transition: Transition) -> String {
    let bytes: Vec<u8> = blocks(transition.neighbourhood())
        .chunks(8)
        .map(|eight| eight.iter().fold(0, |byte, &b| byte << 1 | u8::from(transition.next(b))))
        .collect();
    format!("MAP{}", BASE64.encode(bytes))
}

/// `None` unless `text` is exactly the digits of such a table.
pub fn decode(neighbourhood: Neighbourhood, text: &str) -> Option<Transition> {
    let blocks = blocks(neighbourhood);
    let bytes = BASE64.decode(text).ok().filter(|bytes| bytes.len() * 8 == blocks.len())?;
    Some(Transition::from_fn(neighbourhood, |block| {
        let index = blocks.partition_point(|&listed| listed < block);
        bytes[index / 8] >> (7 - index % 8) & 1 == 1
    }))
}
