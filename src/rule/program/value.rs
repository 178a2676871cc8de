//! A WGSL value, whatever its scalars are: numbers for the reference, and gates for the compiler.

use std::rc::Rc;

use naga::{Arena, ArraySize, Expression, Handle, Module, TypeInner};

use super::scalar::{Scalar, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Value<T> {
    One(T),
    /// A vector, an array or a struct.
    List(Rc<[Value<T>]>),
}

impl<T: Clone> Value<T> {
    /// The zero of a type of `module`.
    pub fn zero(module: &Module, ty: Handle<naga::Type>, make: &impl Fn(Scalar) -> T) -> Self {
        let one = |it: naga::Scalar| Self::One(make(Scalar { ty: Type::of(it.kind), bits: 0 }));
        Self::List(match module.types[ty].inner {
            TypeInner::Scalar(scalar) => return one(scalar),
            TypeInner::Vector { size, scalar } => vec![one(scalar); size as usize].into(),
            TypeInner::Array { base, size: ArraySize::Constant(size), .. } => {
                vec![Self::zero(module, base, make); size.get() as usize].into()
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().map(|member| Self::zero(module, member.ty, make)).collect()
            }
            _ => unreachable!("a program with another type is refused"),
        })
    }

    /// A vector may be made of smaller ones.
    pub fn composed(module: &Module, ty: Handle<naga::Type>, parts: Vec<Self>) -> Self {
        match module.types[ty].inner {
            TypeInner::Vector { .. } => {
                Self::List(parts.iter().flat_map(Self::parts).cloned().collect())
            }
            _ => Self::List(parts.into()),
        }
    }

    /// A scalar is its own only part.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::One(_) => std::slice::from_ref(self),
            Self::List(parts) => parts,
        }
    }

    pub fn scalar(&self) -> &T {
        match self {
            Self::One(scalar) => scalar,
            Self::List(_) => unreachable!("naga has checked the types"),
        }
    }

    /// `work` on each component of some vectors. A scalar among them goes with every component.
    pub fn each<E>(
        operands: &[Self],
        mut work: impl FnMut(&[T]) -> Result<T, E>,
    ) -> Result<Self, E> {
        let mut component = |at: usize| {
            let scalar =
                |operand: &Self| operand.parts()[at % operand.parts().len()].scalar().clone();
            work(&operands.iter().map(scalar).collect::<Vec<T>>()).map(Self::One)
        };
        match operands.iter().find(|operand| matches!(operand, Self::List(_))) {
            None => component(0),
            Some(vector) => {
                (0..vector.parts().len()).map(component).collect::<Result<_, E>>().map(Self::List)
            }
        }
    }
}

/// Whether an expression leads to a variable or a part of one, and so has no value of WGSL's.
pub fn is_pointer(expressions: &Arena<Expression>, handle: Handle<Expression>) -> bool {
    match expressions[handle] {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
            is_pointer(expressions, base)
        }
        ref other => matches!(other, Expression::LocalVariable(_)),
    }
}
