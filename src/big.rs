//! Whole numbers of any size, for generations and populations.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Rem, Sub};
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::Value;

/// A number that is read has at most this many digits, so that a slip such as `9^9999999999` is
/// refused at once.
pub const MOST_DIGITS: usize = 10_000;
/// As many bits as [`MOST_DIGITS`] take.
pub const MOST_BITS: u64 = 33_220;

/// The key of the object that stands for a number past 64 bits in a JSON value, which has none.
const DIGITS_KEY: &str = "$digits";

/// A whole number from 0 up. It mixes with `u64` in sums and comparisons.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Big(BigUint);

impl Big {
    pub const ZERO: Self = Self(BigUint::ZERO);

    pub fn power_of_two(exponent: u32) -> Self {
        Self(BigUint::ONE << exponent)
    }

    pub fn from_u128(number: u128) -> Self {
        Self(number.into())
    }

    /// `None` if it does not fit.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    pub fn saturating_u64(&self) -> u64 {
        self.to_u64().unwrap_or(u64::MAX)
    }

    /// The nearest that is finite.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().map_or(f64::MAX, |near: f64| near.min(f64::MAX))
    }

    /// How many bits it takes.
    pub fn bits(&self) -> u64 {
        self.0.bits()
    }

    /// The exponent of the highest power of two that divides it; `None` for 0.
    pub fn trailing_zeros(&self) -> Option<u64> {
        self.0.trailing_zeros()
    }

    /// Finite for any number but 0.
    pub fn log10(&self) -> f64 {
        let dropped = self.bits().saturating_sub(64);
        Self(&self.0 >> dropped).to_f64().log10() + dropped as f64 * std::f64::consts::LOG10_2
    }

    /// This divided by `whole`, which is not 0, however large both are.
    pub fn share_of(&self, whole: &Self) -> f64 {
        let dropped = whole.bits().saturating_sub(1000);
        Self(&self.0 >> dropped).to_f64() / Self(&whole.0 >> dropped).to_f64()
    }

    pub fn checked_sub(&self, other: impl Into<Self>) -> Option<Self> {
        let other = other.into();
        (*self >= other).then(|| self - other)
    }

    pub fn saturating_sub(&self, other: impl Into<Self>) -> Self {
        self.checked_sub(other).unwrap_or_default()
    }

    pub fn abs_diff(&self, other: &Self) -> Self {
        self.max(other) - self.min(other)
    }

    /// Whether it has more than [`MOST_DIGITS`], and so could not be read again.
    pub fn is_too_long(&self) -> bool {
        self.bits() > MOST_BITS / 2 && self.to_string().len() > MOST_DIGITS
    }

    /// From decimal digits alone, as files have them.
    pub fn from_digits(digits: &str) -> Result<Self, BadNumber> {
        if digits.is_empty() || !digits.bytes().all(|byte: u8| byte.is_ascii_digit()) {
            return Err(BadNumber::Malformed);
        }
        if digits.len() > MOST_DIGITS {
            return Err(BadNumber::TooLarge);
        }
        digits.parse().map(Self).map_err(|_| BadNumber::Malformed)
    }

    fn power(base: &Self, exponent: &Self) -> Result<Self, BadNumber> {
        if base.log10() * exponent.to_f64() > MOST_DIGITS as f64 {
            return Err(BadNumber::TooLarge);
        }
        // Only 0 and 1 can have come this far with a larger exponent, and it does not change them.
        Ok(Self(base.0.pow(exponent.saturating_u64().min(MOST_BITS) as u32)))
    }

    /// `mantissa`, which may have a decimal point, times a power of ten.
    fn scientific(mantissa: &str, exponent: &Self) -> Result<Self, BadNumber> {
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let decimals = decimals.trim_end_matches('0');
        let digits = Self::from_digits(&format!("{whole}{decimals}"))?;
        let zeros = exponent.checked_sub(decimals.len() as u64).ok_or(BadNumber::Malformed)?;
        Ok(digits * Self::power(&10.into(), &zeros)?)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadNumber {
    #[error("expected a whole number such as 1000, 2^40 or 1e30")]
    Malformed,
    #[error("a number can have at most 10,000 digits")]
    TooLarge,
}

impl FromStr for Big {
    type Err = BadNumber;

    /// `1000`, `2^40`, `1e30` or `2.5e9`, each exactly.
    fn from_str(text: &str) -> Result<Self, BadNumber> {
        let digits = |part: &str| Self::from_digits(part.strip_prefix('+').unwrap_or(part));
        let number = if let Some((base, exponent)) = text.split_once('^') {
            Self::power(&digits(base)?, &digits(exponent)?)?
        } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
            Self::scientific(mantissa, &digits(exponent)?)?
        } else {
            digits(text)?
        };
        if number.is_too_long() {
            return Err(BadNumber::TooLarge);
        }
        Ok(number)
    }
}

impl fmt::Display for Big {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Big {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A whole number of any size as a JSON value, which [`json_text`] writes in full.
pub fn json_number(number: impl fmt::Display) -> Value {
    let digits = number.to_string();
    let small = digits.parse::<u64>().map(Value::from).or(digits.parse::<i64>().map(Value::from));
    small.unwrap_or_else(|_| serde_json::json!({ DIGITS_KEY: digits }))
}

/// The text of `value`, with each [`json_number`] as a number. No string can pass for one, as a
/// quote in a string is escaped.
pub fn json_text(value: &Value) -> String {
    let (text, start) = (value.to_string(), format!("{{\"{DIGITS_KEY}\":\""));
    let mut parts = text.split(&start);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text: String, part: &str| text + &part.replacen("\"}", "", 1))
}

impl serde::Serialize for Big {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json_number(self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Big {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let digits = value[DIGITS_KEY].as_str().map_or_else(|| value.to_string(), String::from);
        Self::from_digits(&digits).map_err(serde::de::Error::custom)
    }
}

impl From<u64> for Big {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl From<&Big> for Big {
    fn from(number: &Big) -> Self {
        number.clone()
    }
}

impl From<BigUint> for Big {
    fn from(number: BigUint) -> Self {
        Self(number)
    }
}

impl From<Big> for BigUint {
    fn from(number: Big) -> Self {
        number.0
    }
}

impl PartialEq<u64> for Big {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Big {
    fn partial_cmp(&self, other: &u64) -> Option<Ordering> {
        Some(self.to_u64().map_or(Ordering::Greater, |small: u64| small.cmp(other)))
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<T: Into<Big>> $operator<T> for Big {
            type Output = Big;
            fn $method(self, other: T) -> Big {
                Big(self.0.$method(other.into().0))
            }
        }

        impl<T: Into<Big>> $operator<T> for &Big {
            type Output = Big;
            fn $method(self, other: T) -> Big {
                Big((&self.0).$method(other.into().0))
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);
operator!(Rem, rem);

impl<T: Into<Big>> AddAssign<T> for Big {
    fn add_assign(&mut self, other: T) {
        self.0 += other.into().0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_exactly() {
        let read = |text: &str| text.parse::<Big>().map(|number| number.to_string());
        for (text, digits) in [
            ("+007", "7"),
            ("2^70", "1180591620717411303424"),
            ("1e30", "1000000000000000000000000000000"),
            ("2.50E+1", "25"),
            ("1^99999999999999999999", "1"),
            ("0^0", "1"),
        ] {
            assert_eq!(read(text).as_deref(), Ok(digits));
        }
        for text in ["", "-1", "1.5", "1.25e1", "1e-3", "2^", "e5", "2^3^4", "1_000", "0x10", "٣"]
        {
            assert_eq!(read(text), Err(BadNumber::Malformed), "{text}");
        }
        assert_eq!(read("9e9999").unwrap().len(), MOST_DIGITS);
        for text in ["1e10000", "99e9999", "9^9999999999", "2^33220"] {
            assert_eq!(read(text), Err(BadNumber::TooLarge), "{text}");
        }
    }

    #[test]
    fn json_has_numbers_in_full_and_leaves_text_alone() {
        let text = r#"{"$digits":"7"}"#;
        let value = serde_json::json!([Big::power_of_two(70), Big::from(7), json_number(-3), text]);
        assert_eq!(json_text(&value), r#"[1180591620717411303424,7,-3,"{\"$digits\":\"7\"}"]"#);
    }

    #[test]
    fn shares_and_logarithms_hold_past_any_float() {
        let huge: Big = "1e400".parse().unwrap();
        assert!((huge.log10() - 400.0).abs() < 1e-9);
        assert_eq!((&huge / 4).share_of(&huge), 0.25);
        assert!(huge > u64::MAX && huge.to_f64().is_finite());
    }
}
