//! Random rules for property tests.

use proptest::prelude::*;

use super::Origin;
use super::entropy::Shares;
use super::ranged::shape::{Cells, FORMS, Form, Shape};
use super::ranged::{Conditions, Counts};
use super::table::tests::{counting_text, random_text};
use super::{
    CENTRE, Entropy, Lattice, Marked, Marks, Neighbourhood, Phase, Ranged, Rule, RuleTable,
    Schedule, Transition, isotropic,
};

pub fn neighbourhood() -> impl Strategy<Value = Neighbourhood> {
    prop::sample::select(&Neighbourhood::ALL[..])
}

fn random_transition(
    neighbourhood: Neighbourhood,
    rng: &mut fastrand::Rng,
    family: u8,
) -> Transition {
    let totalistic = Transition::totalistic(neighbourhood, rng.u16(..), rng.u16(..));
    let mut table: Vec<bool> = (0..512).map(|block| totalistic.next(block)).collect();
    match family {
        0 => {}
        1 => {
            let classes =
                (0..=neighbourhood.size()).flat_map(|n| isotropic::classes(neighbourhood, n));
            for class in classes {
                for centre in [0, CENTRE] {
                    let next = rng.bool();
                    class.blocks.iter().for_each(|block| table[usize::from(block | centre)] = next);
                }
            }
        }
        _ => table.fill_with(|| rng.bool()),
    }
    Transition::from_fn(neighbourhood, |block| table[usize::from(block)])
}

/// Two-state B/S rules on every neighbourhood; half have `B0`.
pub fn life_like() -> impl Strategy<Value = Rule> {
    (neighbourhood(), any::<u16>(), any::<u16>())
        .prop_map(|(n, birth, survival)| Rule::plain(Transition::totalistic(n, birth, survival), 2))
}

fn states() -> impl Strategy<Value = u16> {
    prop_oneof![4 => Just(2), 3 => 3..=5_u16, 1 => 6..=256_u16, 1 => Just(256)]
}

/// Totalistic, isotropic and `MAP` rules, with any number of states.
pub fn plain() -> impl Strategy<Value = Rule> {
    (neighbourhood(), 0..3_u8, states(), any::<u64>()).prop_map(|(n, family, states, seed)| {
        Rule::plain(random_transition(n, &mut fastrand::Rng::with_seed(seed), family), states)
    })
}

pub fn schedule() -> impl Strategy<Value = Rule> {
    let phase =
        (any::<bool>(), prop_oneof![3 => Just(0), 1 => 1..3_u8], prop_oneof![1..3_u32, 1..24_u32]);
    (any::<bool>(), prop::collection::vec(phase, 2..5), states(), any::<u64>()).prop_map(
        |(hex, phases, states, seed)| {
            let mut rng = fastrand::Rng::with_seed(seed);
            let phases = phases.into_iter().map(|(moore, family, generations)| {
                let neighbourhood = match (hex, moore) {
                    (true, _) => Neighbourhood::Hex,
                    (false, true) => Neighbourhood::Moore,
                    (false, false) => Neighbourhood::VonNeumann,
                };
                Phase {
                    transition: random_transition(neighbourhood, &mut rng, family),
                    generations,
                }
            });
            Rule::Life(Schedule::new(phases.collect(), states).unwrap())
        },
    )
}

/// Any rule of the Life family.
pub fn rule() -> impl Strategy<Value = Rule> {
    prop_oneof![life_like(), plain(), schedule()]
}

pub fn lattice() -> impl Strategy<Value = Lattice> {
    prop::sample::select(&[Lattice::Square, Lattice::Hex][..])
}

/// Mostly near the defaults, where groups form and last; sometimes anywhere.
pub fn entropy() -> impl Strategy<Value = Entropy> {
    let shares = |usual: Shares| {
        let any = (0..=100_u8, 0..=100_u8);
        let any = any.prop_map(|(a, b)| Shares { low: a.min(b), high: a.max(b) + 1 });
        prop_oneof![2 => Just(usual), 1 => any]
    };
    let usual = Entropy::default();
    let marriage = prop_oneof![8 => 0..6_u16, 1 => 250..=256_u16];
    let divorce = prop_oneof![4 => Just(0), 8 => 1..6_u16, 1 => 250..=256_u16];
    (shares(usual.birth), shares(usual.survival), marriage, 0..6_u32, divorce, lattice()).prop_map(
        |(birth, survival, marriage, cooling, divorce, lattice)| Entropy {
            birth,
            survival,
            marriage,
            cooling,
            divorce,
            lattice,
        },
    )
}

/// A rule of any family.
pub fn any_family() -> impl Strategy<Value = Rule> {
    prop_oneof![
        3 => rule(),
        1 => lattice().prop_map(Rule::sandpile),
        1 => entropy().prop_map(Rule::Entropy),
        1 => states().prop_flat_map(|states| ranged(1..4_u32, states)),
        1 => prop::sample::select(&Marks::ALL[..]).prop_flat_map(marked),
    ]
}

/// A rule with `marks`; a third are Life's.
pub fn marked(marks: Marks) -> impl Strategy<Value = Rule> {
    let random = (neighbourhood(), 0..3_u8, any::<u64>()).prop_map(|(n, family, seed)| {
        random_transition(n, &mut fastrand::Rng::with_seed(seed), family)
    });
    prop_oneof![1 => Just(Transition::life()), 2 => random]
        .prop_map(move |transition| Rule::Marked(Marked { transition, marks }))
}

/// Larger than Life with any neighbourhood, and conditions near the counts of a half-full board.
pub fn ranged(ranges: impl Strategy<Value = u32>, states: u16) -> impl Strategy<Value = Rule> {
    (ranges, any::<u64>()).prop_map(move |(range, seed)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let area = (2 * range as usize + 1).pow(2);
        let grid = [Lattice::Square, Lattice::Hex, Lattice::Triangle][rng.usize(..3)];
        let cells = match rng.u8(..8) {
            0 | 1 => Cells::Form(Form::Moore),
            2 => Cells::Custom(
                (0..area).map(|at| i8::from(at != area / 2 && rng.bool())).collect(),
                grid,
            ),
            3 => {
                let weights = [1..=1, -2..=7, -127..=127][rng.usize(..3)].clone();
                let factors = rng.bool().then(|| (0..states).map(|_| rng.u8(..16)).collect());
                Cells::Weighted((0..area).map(|_| rng.i8(weights.clone())).collect(), grid, factors)
            }
            _ => Cells::Form(FORMS[rng.usize(..FORMS.len())].0),
        };
        let shape = Shape { range, cells };
        let [_, most] = shape.limits();
        let mut counts = |least: i32| -> Counts {
            let interval = |_| {
                let first = rng.i32(least..=least.max(most / 2));
                [first, (first + rng.i32(0..=most / 5)).min(most)]
            };
            (0..1 + seed % 3).map(interval).collect()
        };
        let conditions =
            Conditions { birth: counts((seed % 7).min(1) as i32), survival: counts(0) };
        Rule::Ranged(Ranged::new(shape, states, conditions))
    })
}

pub fn table(states: u16) -> impl Strategy<Value = Rule> {
    any::<u64>().prop_map(move |seed| {
        let make = if seed % 3 == 0 && states < 20 { counting_text } else { random_text };
        let text = make(&mut fastrand::Rng::with_seed(seed), states);
        Rule::Table(RuleTable::read(&text, Origin::Carried).unwrap())
    })
}
