//! Rules that are near another, and rules of its kind at random.

use fastrand::Rng;

use super::ranged::{Conditions, Counts};
use super::{CENTRE, Marked, Neighbourhood, Ranged, Rule, Schedule, Transition, isotropic};

/// How another rule is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    /// By so many small changes.
    Mutated(u32),
    /// Anew, with the same neighbourhood and states, and with letters only if the rule has some.
    Random,
}

impl Rule {
    pub fn can_vary(&self) -> bool {
        match self {
            Self::Life(_) | Self::Marked(_) | Self::Ranged(_) => true,
            Self::Sandpile(_) | Self::Entropy(_) | Self::Table(_) | Self::Program(_) => false,
        }
    }

    /// A rule that differs from this one, unless that [cannot be](Self::can_vary). Of a schedule,
    /// only `phase` changes. No variation brings `B0`, which would need other bounds.
    pub fn varied(&self, variation: Variation, phase: usize, rng: &mut Rng) -> Option<Self> {
        const MOST_TRIES: usize = 100;
        let mut once = || match self {
            Self::Life(schedule) => {
                let mut phases = schedule.phases().to_vec();
                let chosen = &mut phases[phase.min(schedule.phases().len() - 1)].transition;
                *chosen = varied_transition(chosen, variation, rng);
                Schedule::new(phases, schedule.states()).map(Self::Life)
            }
            Self::Marked(marked) => {
                let transition = varied_transition(&marked.transition, variation, rng);
                Some(Self::Marked(Marked { transition, ..*marked }))
            }
            Self::Ranged(ranged) => Some(Self::Ranged(varied_range(ranged, variation, rng))),
            Self::Sandpile(_) | Self::Entropy(_) | Self::Table(_) | Self::Program(_) => None,
        };
        (0..MOST_TRIES).find_map(|_| once().filter(|other| other != self))
    }
}

/// The sets of blocks that are switched together: a whole count, or one of its letters.
fn switches(neighbourhood: Neighbourhood, has_letters: bool) -> Vec<Vec<u16>> {
    let mut switches: Vec<Vec<u16>> = Vec::new();
    for count in 0..=neighbourhood.size() {
        let classes = isotropic::classes(neighbourhood, count).into_iter().filter(|_| has_letters);
        let mut groups: Vec<Vec<u16>> = classes.map(|class| class.blocks).collect();
        if groups.is_empty() {
            groups
                .push(neighbourhood.arrangements().filter(|it| it.count_ones() == count).collect());
        }
        switches.extend(groups.iter().map(|blocks| blocks.iter().map(|it| it | CENTRE).collect()));
        switches.extend(groups.into_iter().filter(|_| count > 0));
    }
    switches
}

fn varied_transition(transition: &Transition, variation: Variation, rng: &mut Rng) -> Transition {
    let neighbourhood = transition.neighbourhood();
    let mut varied = *transition;
    match variation {
        // The neighbours of a rule without letters are too few to choose among, so some get one.
        Variation::Mutated(changes) => {
            let switches = switches(neighbourhood, !transition.is_totalistic() || rng.u8(..3) == 0);
            for _ in 0..changes {
                let blocks = &switches[rng.usize(..switches.len())];
                varied = varied.with_blocks(blocks, !varied.next(blocks[0]));
            }
        }
        Variation::Random => {
            varied = varied.with_blocks(&[0], false);
            for blocks in switches(neighbourhood, !transition.is_totalistic()) {
                // Births from few neighbours nearly always flood the board.
                let odds =
                    match (blocks[0] & CENTRE, 8 * blocks[0].count_ones() / neighbourhood.size()) {
                        (0, ..=1) => 0.0,
                        (0, 2) => 0.2,
                        (0, 3 | 4) => 0.55,
                        _ => 0.35,
                    };
                varied = varied.with_blocks(&blocks, rng.f32() < odds);
            }
        }
    }
    varied
}

fn varied_range(rule: &Ranged, variation: Variation, rng: &mut Rng) -> Ranged {
    let (most, own) = (rule.shape.limits()[1].max(1), rule.conditions_at(0));
    let [mut birth, mut survival] = [&own.birth, &own.survival].map(|it| it.intervals().to_vec());
    match variation {
        Variation::Mutated(changes) => {
            for _ in 0..changes {
                let intervals = if rng.bool() { &mut birth } else { &mut survival };
                if intervals.is_empty() {
                    intervals.push([rng.i32(1..=most); 2]);
                }
                let place = rng.usize(..intervals.len());
                let by = rng.i32(1..=1 + most / 30);
                intervals[place][rng.usize(..2)] += if rng.bool() { by } else { -by };
            }
        }
        // Bugs and their kin live where about three tenths of the neighbours do.
        Variation::Random => {
            let mut share =
                |least: i32, greatest: i32| rng.i32(most * least / 100..=most * greatest / 100);
            let (born, stays) = (share(20, 36).max(1), share(15, 34));
            birth = vec![[born, born + share(4, 16)]];
            survival = vec![[stays, stays + share(12, 32)]];
        }
    }
    let least_birth = i32::from(variation == Variation::Random || !own.birth.contains(0));
    let birth = Counts::from_iter(birth).within([least_birth, most]);
    let survival = Counts::from_iter(survival).within([0, most]);
    Ranged::new(rule.shape.clone(), rule.states, Conditions { birth, survival })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Rng, *};
    use crate::rule::strategy;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_variation_is_another_rule_of_the_same_kind(rule in strategy::any_family(), seed: u64, changes in 0..3_u32) {
            let variation = if changes == 0 { Variation::Random } else { Variation::Mutated(changes) };
            let varied = rule.varied(variation, 1, &mut Rng::with_seed(seed));
            prop_assert_eq!(varied.is_some(), rule.can_vary());
            let Some(varied) = varied else { return Ok(()) };
            let essence = |it: &Rule| (it.family(), it.kind(), it.lattice(), it.reach(), it.period());
            prop_assert_eq!(essence(&varied), essence(&rule));
            prop_assert_eq!(&varied.to_string().parse::<Rule>().unwrap(), &varied);
            prop_assert_ne!(varied, rule);
        }
    }

    #[test]
    fn only_the_chosen_phase_changes_and_empty_space_stays_empty() {
        let (rule, mut rng): (Rule, _) =
            ("B2/S34H*3|B2o/S2m34H*5".parse().unwrap(), Rng::with_seed(1));
        for variation in [Variation::Random, Variation::Mutated(2)].repeat(50) {
            let varied = rule.varied(variation, 1, &mut rng).unwrap();
            let text = varied.to_string();
            assert!(text.starts_with("B2/S34H*3|B") && text.ends_with("H*5"), "{text}");
            assert!(!varied.fills_empty_space());
        }
    }
}
