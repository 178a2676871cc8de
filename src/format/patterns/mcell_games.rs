//! MCell's games whose rules are agar's under another spelling.

use crate::error::printable;
use crate::rule::ranged::shape::{Cells, Shape};
use crate::rule::ranged::{Conditions, Counts};
use crate::rule::{CENTRE, Lattice, MAX_STATES, Neighbourhood, Ranged, Rule, Transition};

type Reader = fn(&str) -> Result<Rule, String>;

const GAMES: [(&str, Reader); 4] = [
    ("Vote for Life", vote),
    ("Weighted Life", weighted_life),
    ("Weighted Generations", weighted_generations),
    ("General binary", general_binary),
];

/// The rule that `text` is in `game`, if that is one of these.
pub fn rule(game: &str, text: &str) -> Option<Result<Rule, String>> {
    let (_, read) = GAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(game))?;
    Some(read(&text.to_ascii_uppercase().replace(char::is_whitespace, "")))
}

fn unfit(part: &str) -> String {
    format!("the rule has a part \"{:.40}\" that this game lacks", printable(part))
}

/// The whole numbers of `part` that follow so many letters, each no larger than `most`.
fn numbers(part: &str, letters: usize, most: i32) -> Result<Vec<i32>, String> {
    let number = |text: &str| text.parse().ok().filter(|it: &i32| (-most..=most).contains(it));
    let listed = part[letters..].split(';').filter(|text| !text.is_empty());
    listed.map(|text| number(text).ok_or_else(|| unfit(part))).collect()
}

fn number(part: &str, letters: usize, most: i32) -> Result<i32, String> {
    let [only] = numbers(part, letters, most)?[..] else { return Err(unfit(part)) };
    Ok(only)
}

/// MCell writes 0 for two states.
fn states(part: &str, letters: usize) -> Result<u16, String> {
    Ok(number(part, letters, MAX_STATES.into())?.max(2) as u16)
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').filter(|part| !part.is_empty())
}

/// `46789`: the counts of live cells, the cell itself among them, that leave it alive.
fn vote(text: &str) -> Result<Rule, String> {
    let counts: Option<Vec<u32>> = text.chars().map(|digit| digit.to_digit(10)).collect();
    let counts = counts.ok_or_else(|| unfit(text))?;
    let lives = |block: u16| counts.contains(&block.count_ones());
    Ok(Rule::plain(Transition::from_fn(Neighbourhood::Moore, lives), 2))
}

/// `NW1,NN2,…,SE1,HI3,RS2,RS3,RB3`. A sum below 0 counts as 0, at which nothing is born.
fn weighted_life(text: &str) -> Result<Rule, String> {
    const PLACES: [&str; 9] = ["SE", "SS", "SW", "EE", "ME", "WW", "NE", "NN", "NW"];
    const LARGEST: i32 = 1 << 16;
    let (mut weights, mut count) = ([1, 1, 1, 1, 0, 1, 1, 1, 1], 2);
    let (mut birth, mut survival) = (Vec::new(), Vec::new());
    for part in parts(text) {
        match part.get(..2).unwrap_or_default() {
            "HI" => count = states(part, 2)?,
            "RB" => birth.push(number(part, 2, LARGEST)?),
            "RS" => survival.push(number(part, 2, LARGEST)?),
            key => {
                let bit =
                    PLACES.iter().position(|&place| place == key).ok_or_else(|| unfit(part))?;
                weights[bit] = number(part, 2, LARGEST)?;
            }
        }
    }
    let lives = |block: u16| {
        let sum: i32 = (0..9).filter(|bit| block >> bit & 1 == 1).map(|bit| weights[bit]).sum();
        if block & CENTRE == 0 {
            sum > 0 && birth.contains(&sum)
        } else {
            survival.contains(&sum.max(0))
        }
    };
    Ok(Rule::plain(Transition::from_fn(Neighbourhood::Moore, lives), count))
}

/// `WeightedGen,C4,SW0;2;0;1,PW1;1;1;1;1;1;1;1,RS6;7,RB4`: a weight for each state and neighbour.
fn weighted_generations(text: &str) -> Result<Rule, String> {
    let (mut count, mut factors, mut weights) = (2, Vec::new(), vec![1; 8]);
    let mut conditions = Conditions { birth: Counts::default(), survival: Counts::default() };
    let counts = |part: &str| -> Result<Counts, String> {
        Ok(numbers(part, 2, 1 << 16)?.into_iter().map(|count| [count; 2]).collect())
    };
    for part in parts(text).filter(|&part| part != "WEIGHTEDGEN") {
        match part.get(..2).unwrap_or_default() {
            "SW" if !part.contains('-') => factors = numbers(part, 2, 15)?,
            "PW" if numbers(part, 2, 127)?.len() == 8 => weights = numbers(part, 2, 127)?,
            "RB" => conditions.birth = counts(part)?,
            "RS" => conditions.survival = counts(part)?,
            _ if part.starts_with('C') => count = states(part, 1)?,
            _ => return Err(unfit(part)),
        }
    }
    weights.insert(4, 0);
    factors.resize(count.into(), 0);
    let weights = weights.into_iter().map(|weight| weight as i8).collect();
    let factors = factors.into_iter().map(|factor| factor as u8).collect();
    let shape = Shape { range: 1, cells: Cells::Weighted(weights, Lattice::Square, Some(factors)) };
    let possible = [0, shape.limits()[1]];
    let (birth, survival) =
        (conditions.birth.within(possible), conditions.survival.within(possible));
    Ok(Rule::Ranged(Ranged::new(shape, count, Conditions { birth, survival })))
}

/// `C0,NN,S3babbabbabba3b,B7ab3aba3b`: for each arrangement, in runs, `b` if the cell lives.
fn general_binary(text: &str) -> Result<Rule, String> {
    let (mut count, mut neighbourhood) = (2, Neighbourhood::Moore);
    let (mut birth, mut survival) = (Vec::new(), Vec::new());
    for part in parts(text) {
        match part.split_at_checked(1).unwrap_or_default() {
            ("C", _) => count = states(part, 1)?,
            ("N", "M") => neighbourhood = Neighbourhood::Moore,
            ("N", "N") => neighbourhood = Neighbourhood::VonNeumann,
            ("B", runs) => birth = spelt_out(runs).ok_or_else(|| unfit(part))?,
            ("S", runs) => survival = spelt_out(runs).ok_or_else(|| unfit(part))?,
            _ => return Err(unfit(part)),
        }
    }
    // An arrangement's number has a digit for each neighbour, clockwise from north.
    let ring =
        [7, 6, 3, 0, 1, 2, 5, 8].into_iter().filter(|bit| neighbourhood.mask() >> bit & 1 == 1);
    let lives = |block: u16| {
        let number =
            ring.clone().rfold(0, |number, bit| number << 1 | usize::from(block >> bit & 1));
        (if block & CENTRE == 0 { &birth } else { &survival }).get(number) == Some(&true)
    };
    Ok(Rule::plain(Transition::from_fn(neighbourhood, lives), count))
}

fn spelt_out(runs: &str) -> Option<Vec<bool>> {
    let mut entries = Vec::new();
    for run in runs.split_inclusive(['A', 'B']) {
        let digits = run.strip_suffix(['A', 'B'])?;
        let length: u16 = if digits.is_empty() { 1 } else { digits.parse().ok()? };
        entries.resize((entries.len() + usize::from(length)).min(256), run.ends_with('B'));
    }
    Some(entries)
}
