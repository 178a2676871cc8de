//! Writes the code that steps the columns on 64-bit Arm.
//!
//! | Register | Holds |
//! | --- | --- |
//! | `x0` | The round's row 0 |
//! | `x1` | The rounds that are left |
//! | `x2` | The slots |
//! | `x3`, `x4` | The next byte to prefetch, and the way to the one after |
//! | `x9` | An address that is too far from `x0` or `x2` for one instruction |
//! | `v31` | An operand from memory, as only loads and stores can reach that |

#![allow(clippy::useless_conversion, reason = "dynasm converts every register")]

use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

use super::allocate::{Binary, Instruction, ONES, Place, Register, Rounds, ZEROS};
use crate::rule::circuit::Circuit;

const VECTOR_BYTES: usize = 16;

/// The last of the 32 registers. The allocator has those before it.
const OPERAND: Register = 31;

/// The machine code, and the vectors of working space that it needs.
pub fn assemble(circuit: &Circuit) -> (Vec<u8>, usize) {
    let rounds = Rounds::new(circuit, OPERAND.into());
    let mut writer = Writer { code: VecAssembler::new(0) };
    // A function must give back the low halves of v8 to v15 as it found them.
    dynasm!(writer.code; .arch aarch64
        ; stp d8, d9, [sp, -64]!
        ; stp d10, d11, [sp, 16]
        ; stp d12, d13, [sp, 32]
        ; stp d14, d15, [sp, 48]
        ; movi v0.b16, 0
        ; movi v1.b16, 255
    );
    writer.all(&[Instruction::Store(ZEROS, 0), Instruction::Store(ONES, 1)]);
    writer.all(&rounds.clearing);
    let (two_rows, above) = (bytes(2), bytes(rounds.rows_above));
    dynasm!(writer.code; .arch aarch64; sub x0, x0, above);
    for round in &rounds.filling {
        dynasm!(writer.code; .arch aarch64; add x0, x0, two_rows);
        writer.all(round);
    }
    dynasm!(writer.code; .arch aarch64; round:; add x0, x0, two_rows);
    for half in rounds.halves() {
        // The hint 0 is PLDL1KEEP, which dynasm has no name for.
        dynasm!(writer.code; .arch aarch64; prfm 0, [x3, xzr]; add x3, x3, x4);
        writer.all(half);
    }
    // A branch on a condition reaches back only 1 MiB, and a plain one 128.
    dynasm!(writer.code; .arch aarch64
        ; subs x1, x1, 1
        ; b.eq >done
        ; b <round
        ; done:
        ; ldp d14, d15, [sp, 48]
        ; ldp d12, d13, [sp, 32]
        ; ldp d10, d11, [sp, 16]
        ; ldp d8, d9, [sp], 64
        ; ret
    );
    (writer.code.finalize().expect("both labels are defined"), rounds.slots)
}

fn bytes(vectors: usize) -> u32 {
    (vectors * VECTOR_BYTES) as u32
}

struct Writer {
    code: VecAssembler<Aarch64Relocation>,
}

impl Writer {
    /// The register and the offset that lead to a place in memory.
    fn address(&mut self, place: Place) -> (u8, u32) {
        /// A load or a store has 12 bits for its offset, which counts vectors.
        const NEAR: u32 = 4096 * VECTOR_BYTES as u32;
        const FAR_BASE: u8 = 9;
        let (base, offset): (u8, u32) = match place {
            Place::Register(_) => unreachable!("a register has no address"),
            Place::Row(row) => (0, bytes(row)),
            Place::Slot(slot) => (2, bytes(slot)),
        };
        if offset < NEAR {
            return (base, offset);
        }
        dynasm!(self.code; .arch aarch64
            ; movz X(FAR_BASE), offset / NEAR, lsl 16
            ; add X(FAR_BASE), X(FAR_BASE), X(base)
        );
        (FAR_BASE, offset % NEAR)
    }

    /// The register that has what `place` does, until the next call.
    fn operand(&mut self, place: Place) -> Register {
        if let Place::Register(register) = place {
            return register;
        }
        self.one(Instruction::Load(OPERAND, place));
        OPERAND
    }

    fn all(&mut self, instructions: &[Instruction]) {
        for &instruction in instructions {
            self.one(instruction);
        }
    }

    fn one(&mut self, instruction: Instruction) {
        macro_rules! emit {
            ($($instruction:tt)*) => { dynasm!(self.code; .arch aarch64; $($instruction)*) };
        }
        match instruction {
            Instruction::Load(to, Place::Register(from)) => emit!(mov V(to).b16, V(from).b16),
            Instruction::Load(to, from) => {
                let (base, offset) = self.address(from);
                emit!(ldr Q(to), [XSP(base), offset]);
            }
            Instruction::Store(to, from) => {
                let (base, offset) = self.address(to);
                emit!(str Q(from), [XSP(base), offset]);
            }
            Instruction::Shift(to, from, by) => {
                let (from, bits) = (self.operand(from), u32::from(by.unsigned_abs()));
                if by > 0 {
                    emit!(ushr V(to).d2, V(from).d2, bits);
                } else {
                    emit!(shl V(to).d2, V(from).d2, bits);
                }
            }
            Instruction::Binary(Binary::Xor, to, a, ONES) => emit!(not V(to).b16, V(a).b16),
            Instruction::Binary(operation, to, a, b) => {
                let b = self.operand(b);
                match operation {
                    Binary::And => emit!(and V(to).b16, V(a).b16, V(b).b16),
                    Binary::NotAnd => emit!(bic V(to).b16, V(b).b16, V(a).b16),
                    Binary::Or => emit!(orr V(to).b16, V(a).b16, V(b).b16),
                    Binary::Xor => emit!(eor V(to).b16, V(a).b16, V(b).b16),
                }
            }
            Instruction::Ternary(..) => unreachable!("the circuit's gates have two inputs"),
        }
    }
}
