//! Whole numbers of any size.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::Error;
use crate::big::Big;
use crate::error::{self, printable};

/// A generation, a population or a coordinate of any size. It displays as its decimal digits, and
/// is read from those or from the likes of `2^70` and `-1e30`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub(super) BigInt);

impl Integer {
    pub(super) fn of(count: Big) -> Self {
        Self(BigUint::from(count).into())
    }

    pub(super) fn count(self) -> error::Result<Big> {
        let backwards = || error::Error::Usage(format!("a board cannot step {self} generations"));
        self.0.to_biguint().map(Big::from).ok_or_else(backwards)
    }

    /// The same number, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        self.0.to_i128()
    }
}

impl From<u64> for Integer {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl From<i128> for Integer {
    fn from(number: i128) -> Self {
        Self(number.into())
    }
}

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bad = |cause| Error(error::Error::Usage(format!("\"{}\": {cause}", printable(text))));
        let Self(size) = Self::of(text.strip_prefix('-').unwrap_or(text).parse().map_err(bad)?);
        Ok(Self(if text.starts_with('-') { -size } else { size }))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
