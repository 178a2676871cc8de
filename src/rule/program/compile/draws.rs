//! The draws that a program asks for, each of which a circuit reads as one more plane.

use crate::rule::chance::Drawn;

/// The most planes, of which each call of `chance` and each random bit takes one.
pub const MOST_PLANES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Whether the number is below a threshold.
    Below(u32),
    /// One of its digits, from 0.
    Digit(u8),
}

/// A draw as a program has it, before there is a seed or a generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Asked {
    pub drawn: Drawn,
    pub number: u32,
    pub threshold: u32,
}

/// The draw's number and the question of each plane.
#[derive(Default)]
pub struct Questions(Vec<(u32, Question)>);

impl Questions {
    /// Which of the drawn planes has the answer.
    pub fn plane(&mut self, draw: u32, question: Question) -> Result<u8, String> {
        let known = self.0.iter().position(|&asked| asked == (draw, question));
        if known.is_none() {
            self.0.push((draw, question));
        }
        if self.0.len() > MOST_PLANES {
            return Err(format!("a rule may have at most {MOST_PLANES} chances and random bits"));
        }
        Ok(known.unwrap_or(self.0.len() - 1) as u8)
    }

    /// The draws for the planes that are `used`, and where each plane lies among theirs.
    pub fn gathered(&self, used: impl Fn(u8) -> bool) -> (Vec<Asked>, Vec<u8>) {
        let (mut draws, mut owners): (Vec<Asked>, Vec<(usize, u8)>) = Default::default();
        for (plane, &(number, question)) in (0..).zip(&self.0) {
            let has_digits = |it: &Asked| it.number == number && it.drawn != Drawn::Below;
            owners.push(match (question, draws.iter().position(has_digits)) {
                _ if !used(plane) => (0, 0),
                (Question::Below(threshold), _) => {
                    draws.push(Asked { drawn: Drawn::Below, number, threshold });
                    (draws.len() - 1, 0)
                }
                // A draw's digits are asked for in their order.
                (Question::Digit(digit), Some(owner)) => {
                    draws[owner].drawn = Drawn::Digits(digit + 1);
                    (owner, digit)
                }
                (Question::Digit(digit), None) => {
                    draws.push(Asked { drawn: Drawn::Digits(digit + 1), number, threshold: 0 });
                    (draws.len() - 1, digit)
                }
            });
        }
        let first =
            |owner: usize| draws[..owner].iter().map(|it| it.drawn.planes() as u8).sum::<u8>();
        let places = owners.iter().map(|&(owner, digit)| first(owner) + digit).collect();
        (draws, places)
    }
}
