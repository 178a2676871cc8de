//! WGSL's arithmetic on single known values. Floats give the same bits on every machine.

use std::cmp::Ordering;
use std::fmt;

use naga::{BinaryOperator as Binary, Literal, MathFunction as Math, ScalarKind, UnaryOperator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    I32,
    U32,
    F32,
}

impl Type {
    pub fn of(kind: ScalarKind) -> Self {
        match kind {
            ScalarKind::Bool => Self::Bool,
            ScalarKind::Sint | ScalarKind::AbstractInt => Self::I32,
            ScalarKind::Uint => Self::U32,
            ScalarKind::Float | ScalarKind::AbstractFloat => Self::F32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub ty: Type,
    /// A boolean is 0 or 1.
    pub bits: u32,
}

impl Scalar {
    pub fn bool(value: bool) -> Self {
        Self { ty: Type::Bool, bits: value.into() }
    }

    pub fn i32(value: i32) -> Self {
        Self { ty: Type::I32, bits: value as u32 }
    }

    pub fn u32(bits: u32) -> Self {
        Self { ty: Type::U32, bits }
    }

    /// Processors differ in the bits of what is not a number, so there is only one of those.
    pub fn f32(value: f32) -> Self {
        Self { ty: Type::F32, bits: if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() } }
    }

    /// `None` for the types that need a device's extension.
    pub fn of(literal: Literal) -> Option<Self> {
        match literal {
            Literal::Bool(value) => Some(Self::bool(value)),
            Literal::I32(value) => Some(Self::i32(value)),
            Literal::U32(value) => Some(Self::u32(value)),
            Literal::F32(value) => Some(Self::f32(value)),
            _ => None,
        }
    }

    pub fn as_f32(self) -> f32 {
        f32::from_bits(self.bits)
    }

    /// Its exact value.
    pub fn to_f64(self) -> f64 {
        match self.ty {
            Type::Bool | Type::U32 => self.bits.into(),
            Type::I32 => (self.bits as i32).into(),
            Type::F32 => self.as_f32().into(),
        }
    }

    /// As WGSL converts a float: towards 0, and no further than `ty` goes.
    pub fn from_f64(ty: Type, value: f64) -> Self {
        match ty {
            Type::Bool => Self::bool(value != 0.0),
            Type::I32 => Self::i32(value as i32),
            Type::U32 => Self::u32(value as u32),
            Type::F32 => Self::f32(value as f32),
        }
    }

    fn with(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    fn compare(self, other: Self) -> Option<Ordering> {
        self.to_f64().partial_cmp(&other.to_f64())
    }

    fn least(self, other: Self) -> Self {
        if other.compare(self) == Some(Ordering::Less) { other } else { self }
    }

    fn greatest(self, other: Self) -> Self {
        if other.compare(self) == Some(Ordering::Greater) { other } else { self }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty {
            Type::Bool => (self.bits != 0).fmt(f),
            Type::I32 => (self.bits as i32).fmt(f),
            Type::U32 => self.bits.fmt(f),
            Type::F32 => self.as_f32().fmt(f),
        }
    }
}

/// What is done to each component of some values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Unary(UnaryOperator),
    Binary(Binary),
    Math(Math),
    Convert(Type),
    Bitcast(Type),
}

impl Operation {
    /// `None` for a built-in function that agar lacks. naga has checked the operands' types.
    pub fn apply(self, operands: &[Scalar]) -> Option<Scalar> {
        let a = operands[0];
        Some(match self {
            Self::Unary(UnaryOperator::Negate) if a.ty == Type::F32 => Scalar::f32(-a.as_f32()),
            Self::Unary(UnaryOperator::Negate) => a.with(a.bits.wrapping_neg()),
            Self::Unary(UnaryOperator::LogicalNot) => a.with(a.bits ^ 1),
            Self::Unary(UnaryOperator::BitwiseNot) => a.with(!a.bits),
            Self::Binary(operator) => binary(operator, a, operands[1]),
            Self::Math(Math::Min) => a.least(operands[1]),
            Self::Math(Math::Max) => a.greatest(operands[1]),
            Self::Math(Math::Clamp) => a.greatest(operands[1]).least(operands[2]),
            Self::Math(function) if a.ty == Type::F32 => {
                Scalar::f32(on_floats(function, operands)?)
            }
            Self::Math(function) => a.with(on_integers(function, operands)?),
            Self::Convert(ty) if a.ty == Type::F32 || matches!(ty, Type::F32 | Type::Bool) => {
                Scalar::from_f64(ty, a.to_f64())
            }
            Self::Convert(ty) | Self::Bitcast(ty) => Scalar { ty, bits: a.bits },
        })
    }
}

fn binary(operator: Binary, a: Scalar, b: Scalar) -> Scalar {
    let is = |orders: &[Ordering]| a.compare(b).is_some_and(|order| orders.contains(&order));
    let (x, y, signed) = (a.bits, b.bits, [a, b].map(|it| it.bits as i32));
    match (operator, a.ty) {
        (Binary::Equal, _) => Scalar::bool(is(&[Ordering::Equal])),
        (Binary::NotEqual, _) => Scalar::bool(!is(&[Ordering::Equal])),
        (Binary::Less, _) => Scalar::bool(is(&[Ordering::Less])),
        (Binary::LessEqual, _) => Scalar::bool(is(&[Ordering::Less, Ordering::Equal])),
        (Binary::Greater, _) => Scalar::bool(is(&[Ordering::Greater])),
        (Binary::GreaterEqual, _) => Scalar::bool(is(&[Ordering::Greater, Ordering::Equal])),
        (Binary::Add, Type::F32) => Scalar::f32(a.as_f32() + b.as_f32()),
        (Binary::Subtract, Type::F32) => Scalar::f32(a.as_f32() - b.as_f32()),
        (Binary::Multiply, Type::F32) => Scalar::f32(a.as_f32() * b.as_f32()),
        (Binary::Divide, Type::F32) => Scalar::f32(a.as_f32() / b.as_f32()),
        (Binary::Modulo, Type::F32) => Scalar::f32(libm::fmodf(a.as_f32(), b.as_f32())),
        (Binary::Add, _) => a.with(x.wrapping_add(y)),
        (Binary::Subtract, _) => a.with(x.wrapping_sub(y)),
        (Binary::Multiply, _) => a.with(x.wrapping_mul(y)),
        // WGSL divides by 0 as it does by 1.
        (Binary::Divide, Type::I32) => {
            Scalar::i32(signed[0].checked_div(signed[1]).unwrap_or(signed[0]))
        }
        (Binary::Modulo, Type::I32) => Scalar::i32(signed[0].checked_rem(signed[1]).unwrap_or(0)),
        (Binary::Divide, _) => a.with(x / y.max(1)),
        (Binary::Modulo, _) => a.with(x % y.max(1)),
        (Binary::And | Binary::LogicalAnd, _) => a.with(x & y),
        (Binary::InclusiveOr | Binary::LogicalOr, _) => a.with(x | y),
        (Binary::ExclusiveOr, _) => a.with(x ^ y),
        (Binary::ShiftLeft, _) => a.with(x.wrapping_shl(y)),
        (Binary::ShiftRight, Type::I32) => Scalar::i32(signed[0].wrapping_shr(y)),
        (Binary::ShiftRight, _) => a.with(x.wrapping_shr(y)),
    }
}

fn on_integers(function: Math, operands: &[Scalar]) -> Option<u32> {
    let (x, is_signed) = (operands[0].bits, operands[0].ty == Type::I32);
    let is_negative = is_signed && (x as i32) < 0;
    Some(match function {
        Math::Abs if is_negative => x.wrapping_neg(),
        Math::Abs => x,
        Math::Sign => (x as i32).signum() as u32,
        Math::CountOneBits => x.count_ones(),
        Math::CountLeadingZeros => x.leading_zeros(),
        Math::CountTrailingZeros => x.trailing_zeros(),
        Math::ReverseBits => x.reverse_bits(),
        Math::FirstTrailingBit if x == 0 => u32::MAX,
        Math::FirstTrailingBit => x.trailing_zeros(),
        Math::FirstLeadingBit if is_negative => (!x).checked_ilog2().unwrap_or(u32::MAX),
        Math::FirstLeadingBit => x.checked_ilog2().unwrap_or(u32::MAX),
        _ => return None,
    })
}

/// The built-in functions whose last digit depends on the system's library. agar has its own.
pub const INEXACT: [&str; 18] = [
    "exp", "exp2", "log", "log2", "pow", "sin", "cos", "tan", "asin", "acos", "atan", "atan2",
    "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
];

fn on_floats(function: Math, operands: &[Scalar]) -> Option<f32> {
    let [x, y, z] = [0, 1, 2].map(|at| operands.get(at).map_or(0.0, |it| it.as_f32()));
    Some(match function {
        Math::Abs => x.abs(),
        Math::Sign if x == 0.0 => 0.0,
        Math::Sign => x.signum(),
        Math::Saturate => x.clamp(0.0, 1.0),
        Math::Ceil => x.ceil(),
        Math::Floor => x.floor(),
        Math::Round => x.round_ties_even(),
        Math::Trunc => x.trunc(),
        Math::Fract => x - x.floor(),
        Math::Step => f32::from(x <= y),
        Math::Mix => x * (1.0 - z) + y * z,
        Math::Fma => libm::fmaf(x, y, z),
        Math::Sqrt => x.sqrt(),
        Math::InverseSqrt => 1.0 / x.sqrt(),
        Math::Radians => x.to_radians(),
        Math::Degrees => x.to_degrees(),
        Math::Exp => libm::expf(x),
        Math::Exp2 => libm::exp2f(x),
        Math::Log => libm::logf(x),
        Math::Log2 => libm::log2f(x),
        Math::Pow => libm::powf(x, y),
        Math::Sin => libm::sinf(x),
        Math::Cos => libm::cosf(x),
        Math::Tan => libm::tanf(x),
        Math::Asin => libm::asinf(x),
        Math::Acos => libm::acosf(x),
        Math::Atan => libm::atanf(x),
        Math::Atan2 => libm::atan2f(x, y),
        Math::Sinh => libm::sinhf(x),
        Math::Cosh => libm::coshf(x),
        Math::Tanh => libm::tanhf(x),
        Math::Asinh => libm::asinhf(x),
        Math::Acosh => libm::acoshf(x),
        Math::Atanh => libm::atanhf(x),
        _ => return None,
    })
}
