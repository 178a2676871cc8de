use std::collections::{BTreeMap, HashMap};

use super::{find, patterns};
use crate::rule::{Rule, Schedule};

/// What a pattern's description claims.
enum Fate {
    /// It first comes back after this many generations, moved by this much.
    Repeats(u64, [i64; 2]),
    /// Its population rises steadily.
    Grows {
        from: u64,
        every: u64,
        by: usize,
    },
    /// Its right edge moves steadily, and it leaves more and more behind.
    Leads {
        every: u64,
        by: i64,
    },
    /// Its population has just stopped changing.
    Settles {
        at: u64,
        population: usize,
    },
    Doubles {
        at: u64,
        apart: [i64; 2],
    },
    /// Without a signal it has this period. Given any one of `inputs`, it is whole again at
    /// generation `at`, the output is in place, and nothing else lasts but the spare gliders.
    /// A pattern that has an output comes with its input.
    Passes {
        period: usize,
        inputs: &'static [Signal],
        at: usize,
        output: Option<Signal>,
        spare_gliders: usize,
    },
}

/// A shape, its quarter turns clockwise, and its top left corner, measured from the pattern's.
#[derive(Clone, Copy)]
struct Signal(&'static [[i64; 2]], u8, [i64; 2]);

/// Going southeast.
const GLIDER: &[[i64; 2]] = &[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
/// Going east.
const HERSCHEL: &[[i64; 2]] = &[[0, 0], [0, 1], [2, 1], [0, 2], [1, 2], [2, 2], [2, 3]];
/// A Herschel going east, with top and bottom swapped.
const MIRRORED: &[[i64; 2]] = &[[0, 3], [0, 2], [2, 2], [0, 1], [1, 1], [2, 1], [2, 0]];

impl Signal {
    /// Its cells, beside a pattern whose top left corner is `origin`.
    fn cells(self, origin: [i64; 2]) -> Vec<[i64; 2]> {
        let Signal(shape, turns, [left, top]) = self;
        let mut cells = shape.to_vec();
        for _ in 0..turns {
            cells = cells.iter().map(|&[x, y]| [-y, x]).collect();
        }
        let from = corner(&cells);
        let (dx, dy) = (origin[0] + left - from[0], origin[1] + top - from[1]);
        cells.iter().map(|&[x, y]| [x + dx, y + dy]).collect()
    }
}

fn corner(cells: &[[i64; 2]]) -> [i64; 2] {
    [0_usize, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap())
}

use Fate::*;

const FATES: &[(&str, Fate)] = &[
    ("Block", Repeats(1, [0, 0])),
    ("Beehive", Repeats(1, [0, 0])),
    ("Loaf", Repeats(1, [0, 0])),
    ("Boat", Repeats(1, [0, 0])),
    ("Tub", Repeats(1, [0, 0])),
    ("Eater", Repeats(1, [0, 0])),
    ("Star Wars cross", Repeats(1, [0, 0])),
    ("Blinker", Repeats(2, [0, 0])),
    ("Toad", Repeats(2, [0, 0])),
    ("Beacon", Repeats(2, [0, 0])),
    ("Pulsar", Repeats(3, [0, 0])),
    ("Octagon 2", Repeats(5, [0, 0])),
    ("Figure eight", Repeats(8, [0, 0])),
    ("Kok's galaxy", Repeats(8, [0, 0])),
    ("Tumbler", Repeats(14, [0, 0])),
    ("Pentadecathlon", Repeats(15, [0, 0])),
    ("Queen bee shuttle", Repeats(30, [0, 0])),
    ("Twin bees shuttle", Repeats(46, [0, 0])),
    ("Hex flip-flop", Repeats(2, [0, 0])),
    ("Hex period 48", Repeats(48, [0, 0])),
    ("Brian's Brain oscillator", Repeats(3, [0, 0])),
    ("Glider", Repeats(4, [1, 1])),
    ("Lightweight spaceship", Repeats(4, [-2, 0])),
    ("Middleweight spaceship", Repeats(4, [-2, 0])),
    ("Heavyweight spaceship", Repeats(4, [-2, 0])),
    ("Loafer", Repeats(7, [-1, 0])),
    ("Copperhead", Repeats(10, [0, -1])),
    ("Weekender", Repeats(7, [0, -2])),
    ("Schick engine", Repeats(12, [-6, 0])),
    ("Hex glider", Repeats(4, [0, 2])),
    ("Hex crawler", Repeats(10, [0, -2])),
    ("Brian's Brain spaceship", Repeats(1, [0, -1])),
    ("Star Wars photon", Repeats(1, [0, -1])),
    ("Gosper glider gun", Grows { from: 0, every: 30, by: 5 }),
    ("Simkin glider gun", Grows { from: 120, every: 120, by: 5 }),
    ("Puffer train", Leads { every: 20, by: 10 }),
    ("Blinker puffer", Grows { from: 16, every: 8, by: 3 }),
    ("Space rake", Grows { from: 40, every: 20, by: 5 }),
    (
        "Eater 2",
        Passes {
            period: 1,
            inputs: &[
                Signal(GLIDER, 1, [9, -6]),
                Signal(GLIDER, 1, [9, -5]),
                Signal(GLIDER, 1, [9, -4]),
                Signal(GLIDER, 1, [9, -3]),
            ],
            at: 13,
            output: None,
            spare_gliders: 0,
        },
    ),
    (
        "Eater 3",
        Passes {
            period: 1,
            inputs: &[Signal(GLIDER, 1, [16, -7]), Signal(GLIDER, 1, [16, -6])],
            at: 25,
            output: None,
            spare_gliders: 0,
        },
    ),
    (
        "Eater 5",
        Passes {
            period: 1,
            inputs: &[Signal(GLIDER, 0, [-1, -6]), Signal(GLIDER, 1, [5, -6])],
            at: 18,
            output: None,
            spare_gliders: 0,
        },
    ),
    (
        "Snark",
        Passes {
            period: 1,
            inputs: &[Signal(GLIDER, 0, [0, 0])],
            at: 90,
            output: Some(Signal(GLIDER, 1, [14, 22])),
            spare_gliders: 0,
        },
    ),
    (
        "Buckaroo",
        Passes {
            period: 30,
            inputs: &[Signal(GLIDER, 0, [0, 0])],
            at: 37,
            output: Some(Signal(GLIDER, 1, [9, 11])),
            spare_gliders: 0,
        },
    ),
    (
        "Bumper",
        Passes {
            period: 8,
            inputs: &[Signal(GLIDER, 0, [0, 0])],
            at: 75,
            output: Some(Signal(GLIDER, 1, [7, 17])),
            spare_gliders: 0,
        },
    ),
    (
        "Bouncer",
        Passes {
            period: 8,
            inputs: &[Signal(GLIDER, 0, [0, 0])],
            at: 51,
            output: Some(Signal(GLIDER, 1, [8, 13])),
            spare_gliders: 0,
        },
    ),
    (
        "R64",
        Passes {
            period: 1,
            inputs: &[Signal(HERSCHEL, 0, [1, 12])],
            at: 64,
            output: Some(Signal(HERSCHEL, 1, [12, 22])),
            spare_gliders: 1,
        },
    ),
    (
        "Fx77",
        Passes {
            period: 1,
            inputs: &[Signal(HERSCHEL, 0, [1, 10])],
            at: 77,
            output: Some(Signal(MIRRORED, 0, [26, 3])),
            spare_gliders: 1,
        },
    ),
    (
        "L112",
        Passes {
            period: 1,
            inputs: &[Signal(HERSCHEL, 0, [2, 14])],
            at: 112,
            output: Some(Signal(HERSCHEL, 3, [13, -18])),
            spare_gliders: 1,
        },
    ),
    (
        "F117",
        Passes {
            period: 1,
            inputs: &[Signal(HERSCHEL, 0, [2, 15])],
            at: 117,
            output: Some(Signal(HERSCHEL, 0, [42, 9])),
            spare_gliders: 1,
        },
    ),
    (
        "Syringe",
        Passes {
            period: 1,
            inputs: &[Signal(GLIDER, 0, [0, 0])],
            at: 163,
            output: Some(Signal(HERSCHEL, 0, [35, 19])),
            spare_gliders: 0,
        },
    ),
    (
        "NW31",
        Passes {
            period: 1,
            inputs: &[Signal(HERSCHEL, 0, [2, 10])],
            at: 100,
            output: Some(Signal(GLIDER, 2, [7, -15])),
            spare_gliders: 2,
        },
    ),
    ("R-pentomino", Settles { at: 1103, population: 116 }),
    ("B-heptomino", Settles { at: 148, population: 28 }),
    ("Herschel", Settles { at: 128, population: 24 }),
    ("Pi-heptomino", Settles { at: 173, population: 55 }),
    ("Thunderbird", Settles { at: 243, population: 46 }),
    ("Diehard", Settles { at: 130, population: 0 }),
    ("Acorn", Settles { at: 5206, population: 633 }),
    ("HighLife replicator", Doubles { at: 12, apart: [4, 4] }),
];

/// A pattern on the endless plane, stepped apart from the engines.
#[derive(Clone, Debug, PartialEq)]
struct Plane {
    rule: Rule,
    states: BTreeMap<[i64; 2], u8>,
}

impl Plane {
    fn of(name: &str) -> Self {
        let board = find(name).unwrap().board().unwrap();
        let cells = board.pattern.cells().unwrap().into_iter();
        let states = cells.map(|(cell, state)| ([cell.x, cell.y], state as u8)).collect();
        Self { rule: board.header.world.rule, states }
    }

    fn step(&self) -> Self {
        let mut blocks: HashMap<[i64; 2], u16> = HashMap::new();
        for (&[x, y], &state) in &self.states {
            for bit in 0..9 {
                let neighbour = [x + bit % 3 - 1, y + bit / 3 - 1];
                *blocks.entry(neighbour).or_default() |= u16::from(state == 1) << bit;
            }
        }
        let next = |(at, block): ([i64; 2], u16)| {
            let state = u16::from(self.states.get(&at).copied().unwrap_or(0));
            let state = match (state, Schedule::of(&self.rule).transition_at(0).next(block)) {
                (0 | 1, true) => 1,
                (0, false) => 0,
                _ => (state + 1) % self.rule.states(),
            };
            (state != 0).then_some((at, state as u8))
        };
        Self { rule: self.rule.clone(), states: blocks.into_iter().filter_map(next).collect() }
    }

    /// Generation 0, 1, 2 and so on.
    fn history(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |plane| Some(plane.step()))
    }

    fn after(&self, generations: usize) -> Self {
        self.history().nth(generations).unwrap()
    }

    fn cells(&self) -> Vec<[i64; 2]> {
        self.states.keys().copied().collect()
    }

    fn has(&self, cells: &[[i64; 2]]) -> bool {
        cells.iter().all(|cell| self.states.contains_key(cell))
    }

    fn with(&self, cells: &[[i64; 2]]) -> Self {
        let mut plane = self.clone();
        plane.states.extend(cells.iter().map(|&cell| (cell, 1_u8)));
        plane
    }

    fn without(&self, cells: &[[i64; 2]]) -> Self {
        let mut plane = self.clone();
        plane.states.retain(|cell, _| !cells.contains(cell));
        plane
    }

    fn moved(&self, [dx, dy]: [i64; 2]) -> BTreeMap<[i64; 2], u8> {
        self.states.iter().map(|(&[x, y], &state)| ([x + dx, y + dy], state)).collect()
    }

    /// How far `other` lies from this pattern, if it is the same one.
    fn offset_of(&self, other: &Self) -> Option<[i64; 2]> {
        let (from, to) = (self.states.keys().next()?, other.states.keys().next()?);
        Some([to[0] - from[0], to[1] - from[1]]).filter(|&by| self.moved(by) == other.states)
    }
}

fn differences<T: Copy + std::ops::Sub<Output = T>>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.take(6).collect::<Vec<T>>().windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn every_pattern_does_what_its_description_says() {
    assert!(patterns().iter().map(|pattern| pattern.name).eq(FATES.iter().map(|fate| fate.0)));
    for (name, fate) in FATES {
        let start = Plane::of(name);
        let samples =
            |from: u64, every: u64| start.history().skip(from as usize).step_by(every as usize);
        match *fate {
            Repeats(period, by) => {
                let found = (1..=period)
                    .zip(samples(1, 1))
                    .find_map(|(generation, later)| Some((generation, start.offset_of(&later)?)));
                assert_eq!(found, Some((period, by)), "{name}");
            }
            Grows { from, every, by } => {
                let populations = samples(from, every).map(|plane| plane.states.len());
                assert_eq!(differences(populations), [by; 5], "{name}");
            }
            Leads { every, by } => {
                let edges = samples(0, every).map(|plane| plane.states.keys().last().unwrap()[0]);
                assert_eq!(differences(edges), [by; 5], "{name}");
                let populations = samples(0, 5 * every).map(|plane| plane.states.len() as i64);
                assert!(differences(populations).iter().all(|&growth| growth > 0), "{name}");
            }
            Settles { at, population } => {
                let populations: Vec<usize> =
                    samples(at - 2, 1).take(32).map(|plane| plane.states.len()).collect();
                assert_ne!(populations[..2], [population; 2], "{name}");
                assert_eq!(populations[2..], [population; 30], "{name}");
            }
            Doubles { at, apart } => {
                let mut twins = start.moved(apart.map(|along| along / 2));
                twins.extend(start.moved(apart.map(|along| -along / 2)));
                assert_eq!(samples(at, 1).next().unwrap().states, twins, "{name}");
            }
            Passes { period, inputs, at, output, spare_gliders } => {
                let origin = corner(&start.cells());
                let output = output.map(|signal| signal.cells(origin)).unwrap_or_default();
                for signal in inputs {
                    let input = signal.cells(origin);
                    assert_eq!(start.has(&input), !output.is_empty(), "{name}");
                    let idle = start.without(&input);
                    let found = (1..=period).find(|&generations| idle.after(generations) == idle);
                    assert_eq!(found, Some(period), "{name}");

                    let later = idle.with(&input).after(at);
                    let claimed = idle.after(at).with(&output);
                    assert!(later.has(&claimed.cells()), "{name}");

                    // The last sparks take a moment to die.
                    let (later, claimed) = (later.after(4), claimed.after(4));
                    assert!(later.has(&claimed.cells()), "{name}");
                    let spare = later.without(&claimed.cells());
                    let flown = spare.after(40).without(&spare.cells());
                    assert_eq!(spare.states.len(), 5 * spare_gliders, "{name}");
                    assert_eq!(flown.states.len(), 5 * spare_gliders, "{name}");
                }
            }
        }
    }
}

#[test]
fn kinds_match_fates_and_stand_together() {
    for (pattern, (_, fate)) in patterns().iter().zip(FATES) {
        let kinds: &[&str] = match fate {
            Repeats(1, [0, 0]) => &["Still life"],
            Repeats(_, [0, 0]) => &["Oscillator"],
            Repeats(..) => &["Spaceship"],
            Grows { .. } | Leads { .. } => &["Gun", "Puffer"],
            Settles { .. } => &["Methuselah"],
            Doubles { .. } => &["Replicator"],
            Passes { output: None, .. } => &["Eater"],
            Passes { .. } => &["Reflector", "Conduit"],
        };
        assert!(kinds.contains(&pattern.kind), "{}", pattern.name);
    }
    assert_eq!(patterns().chunk_by(|a, b| a.kind == b.kind).count(), 10);
}

#[test]
fn names_are_found_however_they_are_typed() {
    for typed in ["gosper-glider-gun", "GOSPER GLIDER GUN", "gosperglidergun"] {
        let notes = find(typed).unwrap().board().unwrap().header.notes;
        assert_eq!(notes.name.as_deref(), Some("Gosper glider gun"));
        assert_eq!(notes.author.as_deref(), Some("Bill Gosper"));
    }
    assert_eq!(find("koks_galaxy").unwrap().name, "Kok's galaxy");
    assert!(find("gosper").is_none());
}
