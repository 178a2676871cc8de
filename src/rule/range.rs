//! All the rules between two: each has the births and survivals of the first, and no more than the second.

use fastrand::Rng;

use super::{CENTRE, Neighbourhood, Phase, Rule, Schedule, Transition, isotropic};

pub struct RuleRange {
    least: Schedule,
    /// What may be added: a phase's number, and some blocks that go together.
    options: Vec<(usize, Vec<u16>)>,
}

/// The sets of blocks that a rule cannot tell apart, if it goes by counts or else `by_letters`.
fn conditions(neighbourhood: Neighbourhood, by_letters: bool) -> Vec<Vec<u16>> {
    let mut dead: Vec<Vec<u16>> = Vec::new();
    for count in 0..=neighbourhood.size() {
        let classes = isotropic::classes(neighbourhood, count);
        if by_letters && !classes.is_empty() {
            dead.extend(classes.into_iter().map(|class| class.blocks));
        } else {
            dead.push(neighbourhood.arrangements().filter(|it| it.count_ones() == count).collect());
        }
    }
    let alive = dead.iter().map(|blocks| blocks.iter().map(|block| block | CENTRE).collect());
    dead.iter().cloned().chain(alive).collect()
}

/// `None` unless it is the same for all of the `blocks`.
fn answer(transition: &Transition, blocks: &[u16]) -> Option<bool> {
    let first = transition.next(blocks[0]);
    blocks.iter().all(|&block| transition.next(block) == first).then_some(first)
}

fn schedule_of(rule: &Rule) -> Option<&Schedule> {
    match rule {
        Rule::Life(schedule) => Some(schedule),
        Rule::Marked(_)
        | Rule::Ranged(_)
        | Rule::Table(_)
        | Rule::Program(_)
        | Rule::Sandpile(_)
        | Rule::Entropy(_) => None,
    }
}

impl RuleRange {
    /// Its rules have letters if either end has, or if they are asked for `by_letters`.
    pub fn between(least: &Rule, most: &Rule, by_letters: bool) -> Result<Self, String> {
        let Some((low, high)) = schedule_of(least).zip(schedule_of(most)) else {
            return Err(
                "a range is of Life-like, isotropic or Generations rules, or schedules of those"
                    .into(),
            );
        };
        let frame = |phase: &Phase| (phase.generations, phase.transition.neighbourhood());
        if low.states() != high.states()
            || !low.phases().iter().map(frame).eq(high.phases().iter().map(frame))
        {
            return Err(format!(
                "{least} and {most} must have the same states, neighbourhood and lengths of phases"
            ));
        }
        let mut options = Vec::new();
        for (number, (low, high)) in low.phases().iter().zip(high.phases()).enumerate() {
            let (low, high) = (low.transition, high.transition);
            let by_letters = by_letters || !low.is_totalistic() || !high.is_totalistic();
            for blocks in conditions(low.neighbourhood(), by_letters) {
                match answer(&low, &blocks).zip(answer(&high, &blocks)) {
                    None => return Err("the ends of a range must be isotropic".into()),
                    Some((true, false)) => {
                        return Err(format!("{most} lacks a birth or a survival that {least} has"));
                    }
                    Some((false, true)) => options.push((number, blocks)),
                    Some(_) => {}
                }
            }
        }
        Ok(Self { least: low.clone(), options })
    }

    /// The ends of the range of isotropic rules that do as `transition` does with each block that
    /// `is_met`. `None` unless it is isotropic itself.
    pub fn ends_around(
        transition: Transition,
        states: u16,
        is_met: &[bool; 512],
    ) -> Option<[Rule; 2]> {
        let mut ends = [transition; 2];
        for blocks in conditions(transition.neighbourhood(), true) {
            answer(&transition, &blocks)?;
            if !blocks.iter().any(|&block| is_met[usize::from(block)]) {
                ends = [ends[0].with_blocks(&blocks, false), ends[1].with_blocks(&blocks, true)];
            }
        }
        Some(ends.map(|end| Rule::plain(end, states)))
    }

    /// How many choices of two the range leaves open. It has 2 to this power of rules.
    pub fn choices(&self) -> u32 {
        self.options.len() as u32
    }

    fn with(&self, mut takes: impl FnMut(u32) -> bool) -> Rule {
        let mut phases = self.least.phases().to_vec();
        for (_, (phase, blocks)) in (0..).zip(&self.options).filter(|&(place, _)| takes(place)) {
            phases[*phase].transition = phases[*phase].transition.with_blocks(blocks, true);
        }
        Rule::Life(Schedule::new(phases, self.least.states()).expect("it is like the least"))
    }

    /// Each bit of `number` makes a choice.
    pub fn rule(&self, number: u64) -> Rule {
        self.with(|place| number.unbounded_shr(place) & 1 == 1)
    }

    pub fn random(&self, rng: &mut Rng) -> Rule {
        self.with(|_| rng.bool())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(least: &str, most: &str) -> Result<Vec<String>, String> {
        let range = RuleRange::between(&least.parse().unwrap(), &most.parse().unwrap(), false)?;
        Ok((0..1 << range.choices()).map(|number| range.rule(number).to_string()).collect())
    }

    #[test]
    fn a_range_has_every_rule_between_its_ends() {
        assert_eq!(
            range("B3/S23", "B36/S238").unwrap(),
            ["B3/S23", "B36/S23", "B3/S238", "B36/S238"]
        );
        assert_eq!(range("B3/S23", "B2ae3/S23").unwrap().len(), 4);
        assert_eq!(range("B2/SH*4|B/S1H", "B2/S3H*4|B/S12H").unwrap()[2], "B2/SH*4|B/S12H");
        assert!(range("B36/S23", "B3/S238").unwrap_err().contains("lacks"));
        assert!(range("B3/S23", "B3/S23H").unwrap_err().contains("neighbourhood"));
        assert!(range("B3/S23", "WireWorld").unwrap_err().contains("Life-like"));
    }
}
