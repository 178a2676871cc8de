//! The generations to export: `1,10,100` or `0..1000:50`.

use std::collections::BTreeSet;
use std::str::FromStr;

use crate::big::{BadNumber, Big};
use crate::error::{Error, Result, printable};

const MOST_STOPS: u64 = 1_000_000;

/// At least one count of generations, in rising order and without repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stops(Vec<Big>);

impl Stops {
    pub fn all(&self) -> &[Big] {
        &self.0
    }

    pub fn last(&self) -> &Big {
        &self.0[self.0.len() - 1]
    }
}

/// Refuses `1,000,000`, which would be generations 0 and 1. A list that is padded from its start,
/// as `001,010,100` is, means what it says.
fn check_commas(text: &str) -> Result<()> {
    let is_padded_group = |item: &str| {
        item.starts_with('0') && item.bytes().take_while(u8::is_ascii_digit).count() == 3
    };
    let mut items = text.split(',').map(str::trim);
    if items.next().is_some_and(is_padded_group) || !items.any(is_padded_group) {
        return Ok(());
    }
    Err(Error::Usage(
        "a comma parts one generation from the next, so write thousands without it, as in 1000000"
            .into(),
    ))
}

/// `stop` as part of a file's name, which has room for some hundreds of digits only.
pub fn in_a_name(stop: &Big) -> String {
    const LONGEST: usize = 200;
    let digits = stop.to_string();
    let significant = digits.trim_end_matches('0');
    if digits.len() <= LONGEST {
        digits
    } else if stop.trailing_zeros() == Some(stop.bits() - 1) {
        format!("2^{}", stop.bits() - 1)
    } else if significant.len() <= LONGEST {
        format!("{significant}e{}", digits.len() - significant.len())
    } else {
        let (first, last) = (&digits[..20], &digits[digits.len() - 20..]);
        format!("{first}-{:08x}-{last}", crc32fast::hash(digits.as_bytes()))
    }
}

impl FromStr for Stops {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        check_commas(text)?;
        let mut stops: BTreeSet<Big> = BTreeSet::new();
        for item in text.split(',').map(str::trim) {
            let fault = |cause: &str| Error::Usage(format!("\"{}\" {cause}", printable(item)));
            let number = |digits: &str| {
                digits.trim().parse::<Big>().map_err(|bad: BadNumber| match bad {
                    BadNumber::Malformed => fault(
                        "is not a generation such as 10, 2^40 or 1e30, or a range such as 0..1000:50",
                    ),
                    BadNumber::TooLarge => fault("has more than 10,000 digits"),
                })
            };
            let (first, rest) = item.split_once("..").unwrap_or((item, item));
            let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
            let (first, last, step) = (number(first)?, number(last)?, number(step)?);
            if first > last {
                return Err(fault("runs backwards"));
            }
            if step == 0 {
                return Err(fault("has a step of 0"));
            }
            let steps = ((last - &first) / &step).saturating_u64();
            if steps.saturating_add(stops.len() as u64) >= MOST_STOPS {
                return Err(fault(
                    "makes more than a million exports; give a step, as in 0..1000:50",
                ));
            }
            stops.extend((0..=steps).map(|n: u64| &step * n + &first));
        }
        Ok(Self(stops.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_are_sorted_and_merged() {
        let stops: Stops = "100, 1,0..20:10,10, 3..4".parse().unwrap();
        assert_eq!(stops.all(), [0, 1, 3, 4, 10, 20, 100]);
        assert_eq!("001,010,100".parse::<Stops>().unwrap().all(), [1, 10, 100]);
    }

    #[test]
    fn huge_stops_are_exact_and_have_short_names() {
        let stops: Stops = "2^70, 2^1000, 1e300..3e300:2e300".parse().unwrap();
        let names: Vec<String> = stops.all().iter().map(in_a_name).collect();
        assert_eq!(names, ["1180591620717411303424", "1e300", "3e300", "2^1000"]);
        assert_eq!(in_a_name(&"3^1000".parse().unwrap()).len(), 50);
    }

    #[test]
    fn bad_lists_name_the_item() {
        for (text, cause) in [
            ("", "not a generation"),
            ("1,-2", "\"-2\" is not"),
            ("5:2", "not a generation"),
            ("1,000,000", "thousands"),
            ("5,2,500,000", "thousands"),
            ("0..10,000:50", "thousands"),
            ("9..1", "backwards"),
            ("1..9:0", "step of 0"),
            ("0..18446744073709551615", "a million"),
        ] {
            let error = text.parse::<Stops>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
