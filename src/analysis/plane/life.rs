//! The rules whose boards can be parted into objects.

use crate::error::{Error, Result};
use crate::rule::{CellKind, Lattice, Rule, Transition};
use crate::space::Point;
use crate::universe::edit::symmetry::Orientation;

/// A Life-like, isotropic or Generations rule that is the same at every generation, and leaves
/// empty space empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlainRule {
    pub transition: Transition,
    pub states: u16,
}

/// The bit of a block that stands for the cell this far from its centre.
pub fn block_bit(dx: i32, dy: i32) -> u16 {
    1 << (4 - dx - 3 * dy)
}

impl PlainRule {
    pub fn life() -> Self {
        Self { transition: Transition::life(), states: 2 }
    }

    /// A rule with marks is that of its live cells. It refuses any other rule, and says why.
    pub fn of(rule: &Rule) -> Result<Self> {
        let refuse = |cause: String| Err(Error::Usage(cause));
        let plain = match rule {
            Rule::Marked(marked) => Self { transition: marked.transition, states: 2 },
            Rule::Life(schedule) => match schedule.phases() {
                [phase] => Self { transition: phase.transition, states: schedule.states() },
                _ => {
                    return refuse(
                        "objects are not known under a schedule of rules that take turns".into(),
                    );
                }
            },
            Rule::Table(_)
            | Rule::Ranged(_)
            | Rule::Program(_)
            | Rule::Sandpile(_)
            | Rule::Entropy(_) => {
                return refuse(format!(
                    "objects are known only under Life-like, isotropic and Generations rules, and not in the {} family",
                    rule.family()
                ));
            }
        };
        if plain.transition.next(0) {
            return refuse(
                "under a rule with B0, empty space comes alive, so no object stands alone".into(),
            );
        }
        Ok(plain)
    }

    pub fn kind(self) -> CellKind {
        CellKind::States(self.states)
    }

    pub fn lattice(self) -> Lattice {
        self.transition.neighbourhood().lattice()
    }

    /// The turns and flips that the rule cannot tell apart: all of them, unless it is a `MAP`.
    pub fn symmetries(self) -> Vec<Orientation> {
        let lattice = self.lattice();
        let keeps_rule = |orientation: &Orientation| {
            let image = |block: u16| {
                let cells = lattice.neighbours().iter().chain(&[[0, 0]]);
                let live = cells.filter(|&&[dx, dy]| block & block_bit(dx, dy) != 0);
                live.fold(0, |image, &[dx, dy]| {
                    let to = orientation.map(Point::new(dx.into(), dy.into()), lattice);
                    image | block_bit(to.x as i32, to.y as i32)
                })
            };
            (0..512).all(|block| self.transition.next(block) == self.transition.next(image(block)))
        };
        Orientation::all(lattice).filter(keeps_rule).collect()
    }
}
