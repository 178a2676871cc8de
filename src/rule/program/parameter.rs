//! An `override`, which users set without touching the program.

use super::scalar::{Scalar, Type};
use crate::error::printable;

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub default: Scalar,
    /// The ends of its slider. Any other value may be typed.
    pub range: [f64; 2],
    pub handle: naga::Handle<naga::Override>,
}

impl Parameter {
    /// With the range that its default suggests.
    pub fn new(name: String, default: Scalar, handle: naga::Handle<naga::Override>) -> Self {
        let value = default.to_f64();
        let least_end = if default.ty == Type::F32 { 1.0 } else { 8.0 };
        let end = if value.abs() <= least_end { least_end } else { 2.0 * value.abs() };
        let range = [if value < 0.0 { -end } else { 0.0 }, end];
        Self { name, default, range, handle }
    }

    /// The value that a user has written.
    pub fn parse(&self, text: &str) -> Result<Scalar, String> {
        let ty = self.default.ty;
        let found = match (ty, text.to_ascii_lowercase().as_str()) {
            (Type::Bool, "true" | "on" | "1") => Some(Scalar::bool(true)),
            (Type::Bool, "false" | "off" | "0") => Some(Scalar::bool(false)),
            (Type::Bool, _) => None,
            (Type::F32, _) => text.parse().ok().filter(|it: &f32| it.is_finite()).map(Scalar::f32),
            (Type::I32 | Type::U32, _) => text.parse().ok().and_then(|value: f64| {
                Some(Scalar::from_f64(ty, value)).filter(|whole| whole.to_f64() == value)
            }),
        };
        let expected = match ty {
            Type::Bool => "true or false",
            Type::F32 => "a number such as 0.25",
            Type::I32 => "a whole number of 32 bits",
            Type::U32 => "a whole number from 0 to 4294967295",
        };
        found.ok_or_else(|| {
            format!("{} takes {expected}, not \"{:.40}\"", self.name, printable(text))
        })
    }
}
