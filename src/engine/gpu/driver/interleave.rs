//! The order of the cells in a texel. `shaders/board/textures.wgsl` has the twins, and a diagram.

/// Exchanges the bits of `high` in `mask` with those of `low` that are `by` places above them.
#[inline(always)]
fn exchange(words: &mut [u32; 4], [low, high]: [usize; 2], by: u32, mask: u32) {
    let differences = (words[low] >> by ^ words[high]) & mask;
    words[low] ^= differences << by;
    words[high] ^= differences;
}

/// Each step exchanges a bit of the word's number with a bit of the place in the word.
const STEPS: [([[usize; 2]; 2], u32, u32); 5] = [
    ([[0, 2], [1, 3]], 16, 0x0000_ffff),
    ([[0, 1], [2, 3]], 8, 0x00ff_00ff),
    ([[0, 2], [1, 3]], 4, 0x0f0f_0f0f),
    ([[0, 1], [2, 3]], 2, 0x3333_3333),
    ([[0, 2], [1, 3]], 1, 0x5555_5555),
];

#[inline(always)]
fn take_step(words: &mut [u32; 4], step: usize) {
    let ([first, second], by, mask) = STEPS[step];
    exchange(words, first, by, mask);
    exchange(words, second, by, mask);
}

/// Turns whole texels of cells in order into what the textures hold.
pub fn interleave(texels: &mut [u8]) {
    for texel in texels.as_chunks_mut::<16>().0 {
        let mut words: [u32; 4] = bytemuck::cast(*texel);
        for step in 0..STEPS.len() {
            take_step(&mut words, step);
        }
        words.swap(1, 2);
        *texel = bytemuck::cast(words);
    }
}

/// The opposite of [`interleave`].
pub fn put_in_order(texels: &mut [u8]) {
    for texel in texels.as_chunks_mut::<16>().0 {
        let mut words: [u32; 4] = bytemuck::cast(*texel);
        words.swap(1, 2);
        for step in (0..STEPS.len()).rev() {
            take_step(&mut words, step);
        }
        *texel = bytemuck::cast(words);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_holds_every_fourth_cell() {
        for x in 0..128 {
            let mut texel = (1_u128 << x).to_le_bytes();
            interleave(&mut texel);
            assert_eq!(u128::from_le_bytes(texel), 1 << (32 * (x % 4) + x / 4));
            put_in_order(&mut texel);
            assert_eq!(u128::from_le_bytes(texel), 1 << x);
        }
    }
}
