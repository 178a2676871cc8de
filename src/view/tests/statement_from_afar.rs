//! What `shaders/view/far.wgsl` is to make of blocks of cells with states.

use std::collections::HashMap;

use crate::space::{Point, presence};
use crate::view::look::Look;
use crate::view::tones::{Colouring, THINNEST_TONE, USUAL_RAMP};

pub struct Block {
    pub number: Point,
    pub share: u8,
    /// Its word of presence, if states have colours.
    pub states: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Watch {
    shares: [Option<u8>; 6],
    heat: u32,
}

#[derive(Default)]
pub struct FromAfar {
    ramp: Option<[u32; 2]>,
    watches: HashMap<Point, Watch>,
    /// By state, and one for all that are not listed.
    rarities: Vec<u32>,
}

fn ramp_for(mut shares: Vec<u32>, old: Option<[u32; 2]>, elapsed: u32) -> [u32; 2] {
    shares.sort_unstable();
    let mut ends = match shares.len() {
        ..32 => USUAL_RAMP.map(u32::from),
        count => {
            let [least, lower, upper, most] =
                [4, 25, 75, 99].map(|percent| shares[percent * count / 100]);
            [least.max(lower.saturating_sub(3 * (upper - lower) / 2 + 6)), most]
        }
    };
    if let Some(old) = old {
        for (goal, end) in ends.iter_mut().zip(old) {
            let is_far = goal.abs_diff(end) > (old[1] - old[0]) / 2;
            let sixteenths = if elapsed == 0 || is_far { 16 } else { (elapsed + 1).min(16) };
            let is_near = goal.abs_diff(end) <= 1 + (old[1] - old[0]) / 8;
            let way = if is_near { 0 } else { (goal.abs_diff(end) * sixteenths).div_ceil(16) };
            *goal = if *goal > end { end + way } else { end - way };
        }
    }
    let high = ends[1].max(255.min(ends[0] + 12));
    [ends[0].min(high - 12), high]
}

impl FromAfar {
    /// A block's state, and the rarity of that.
    pub fn chosen(&self, states: u32, Point { x, y }: Point) -> Option<(u8, u32)> {
        let rarity = |state: u8| self.rarities[usize::from(state.min(presence::LISTED + 1))];
        let score = |&state: &u8| {
            let terms =
                [(x as u32, 0x9e3779b1), (y as u32, 0x85ebca6b), (state.into(), 0x27d4eb2f)];
            let sum = terms.iter().fold(0_u32, |sum, &(a, b)| sum.wrapping_add(a.wrapping_mul(b)));
            let draw = (sum ^ sum >> 15).wrapping_mul(0x2c1b3c6d) >> 24;
            (rarity(state).pow(2) * (1 + draw), 255 - state)
        };
        presence::states(states).max_by_key(score).map(|state| (state, rarity(state)))
    }

    pub fn samples(
        &mut self,
        blocks: &[Block],
        look: Look,
        generation: u64,
        elapsed: u32,
    ) -> Vec<[u8; 4]> {
        let old = std::mem::take(&mut self.watches);
        let is_watched = [Colouring::Age, Colouring::Heat].contains(&look.colouring);
        for block in blocks {
            let mut watch =
                old.get(&block.number).copied().filter(|_| is_watched).unwrap_or_default();
            match watch.shares[(generation % 6) as usize].replace(block.share) {
                Some(before) if elapsed > 0 && before % 15 == block.share % 15 => {
                    watch.heat = watch.heat * 7 / 8
                }
                Some(_) if elapsed > 0 => watch.heat += (255 - watch.heat).div_ceil(4),
                _ => {}
            }
            self.watches.insert(block.number, watch);
        }

        let [width, height] = look.blocks.size.sides().map(|side| side as usize);
        let place = |n: usize| n * height / 2048 * width + n * 40503 % 65536 * width / 65536;
        let gauged = || (0..2048).map(|n| &blocks[place(n)]);
        let shares: Vec<u32> = gauged().map(|it| it.share.into()).filter(|&it| it > 0).collect();
        let warm = gauged().filter(|it| it.share > 0 && self.watches[&it.number].heat > 0).count();
        let thinnest =
            u32::from(THINNEST_TONE) - 40 * (shares.len() as u32).saturating_sub(1024) / 1024;
        let glow = 425_usize.saturating_sub(850 * warm / shares.len().max(32)).min(255) as u32;
        let ramp =
            look.ramp.map_or_else(|| ramp_for(shares, self.ramp, elapsed), |it| it.map(u32::from));
        self.ramp = Some(ramp);
        let rarity = |state: u8| {
            let states = || gauged().filter_map(|it| it.states).filter(|&it| it != 0);
            let has = |&word: &u32| {
                presence::states(word).any(|it| it.min(presence::LISTED + 1) == state)
            };
            (4 * states().count())
                .checked_div(states().filter(has).count())
                .map_or(255, |it| it.min(255) as u32)
        };
        self.rarities = (0..=presence::LISTED + 1).map(rarity).collect();

        let sample = |block: &Block| {
            let share = u32::from(block.share);
            let rise = share.saturating_sub(ramp[0]) * (255 - thinnest) / (ramp[1] - ramp[0]);
            let tone = if share == 0 { 0 } else { 255.min(thinnest + rise) };
            let heat = self.watches[&block.number].heat;
            let [first, second] = match block.states.map(|states| self.chosen(states, block.number))
            {
                None if look.colouring == Colouring::Heat => [heat.max(tone / 4), 0],
                None => [tone, heat * glow / 255],
                Some(None) => [0, 0],
                Some(Some((state, rarity))) => {
                    let strength = match look.blocks.level {
                        _ if share == 0 => 128,
                        1 => share,
                        2 => (share + share.max(tone)) / 2,
                        _ => share.max(tone),
                    };
                    [state.into(), strength.max(255.min(13 * (rarity - 4)))]
                }
            };
            [first as u8, second as u8, 0, block.share]
        };
        blocks.iter().map(sample).collect()
    }
}
