//! Writes the code that steps the columns on x86-64: AVX2, or AVX-512 for gates of three inputs.
//!
//! | Register | Holds |
//! | --- | --- |
//! | `rdi` | The round's row 0 |
//! | `rsi` | The rounds that are left |
//! | `rdx` | The slots |
//! | `rcx`, `r8` | The next byte to prefetch, and the way to the one after |

use dynasmrt::x64::{Rq, X64Relocation};
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

use super::allocate::{Binary, Instruction, ONES, Place, Register, Rounds, ZEROS};
use crate::rule::circuit::{Circuit, Target};

/// The machine code, and the vectors of working space that it needs.
pub fn assemble(circuit: &Circuit, target: Target) -> (Vec<u8>, usize) {
    let registers = match target {
        Target::TwoInputs => 16,
        Target::ThreeInputs => 32,
    };
    let rounds = Rounds::new(circuit, registers);
    let mut writer = Writer { code: VecAssembler::new(0), target };
    writer.constants();
    writer.all(&rounds.clearing);
    let (two_rows, above) = (writer.bytes(2), writer.bytes(rounds.rows_above));
    dynasm!(writer.code; .arch x64; sub rdi, above);
    for round in &rounds.filling {
        dynasm!(writer.code; .arch x64; add rdi, two_rows);
        writer.all(round);
    }
    dynasm!(writer.code; .arch x64; .align 32; round:; add rdi, two_rows);
    for half in rounds.halves() {
        dynasm!(writer.code; .arch x64; prefetcht0 [rcx]; add rcx, r8);
        writer.all(half);
    }
    dynasm!(writer.code; .arch x64; dec rsi; jnz <round; vzeroupper; ret);
    (writer.code.finalize().expect("the only label is defined"), rounds.slots)
}

struct Writer {
    code: VecAssembler<X64Relocation>,
    target: Target,
}

impl Writer {
    fn bytes(&self, vectors: usize) -> i32 {
        let vector_bytes = match self.target {
            Target::TwoInputs => 32,
            Target::ThreeInputs => 64,
        };
        vectors as i32 * vector_bytes
    }

    /// The register and the offset that lead to a place in memory.
    fn address(&self, place: Place) -> (u8, i32) {
        let (base, index) = match place {
            Place::Register(_) => unreachable!("a register has no address"),
            Place::Row(row) => (Rq::RDI, row),
            Place::Slot(slot) => (Rq::RDX, slot),
        };
        (base as u8, self.bytes(index))
    }

    fn constants(&mut self) {
        let own = Place::Register(0);
        self.all(&[Instruction::Binary(Binary::Xor, 0, 0, own), Instruction::Store(ZEROS, 0)]);
        match self.target {
            Target::TwoInputs => dynasm!(self.code; .arch x64; vpcmpeqd ymm0, ymm0, ymm0),
            Target::ThreeInputs => self.avx512(Instruction::Ternary(u8::MAX, 0, 0, own)),
        }
        self.all(&[Instruction::Store(ONES, 0)]);
    }

    fn all(&mut self, instructions: &[Instruction]) {
        for &instruction in instructions {
            match self.target {
                Target::TwoInputs => self.avx2(instruction),
                Target::ThreeInputs => self.avx512(instruction),
            }
        }
    }

    #[allow(clippy::useless_conversion, reason = "dynasm converts every register")]
    fn avx2(&mut self, instruction: Instruction) {
        macro_rules! ending_in {
            ($place:expr, $($start:tt)*) => {
                if let Place::Register(last) = $place {
                    dynasm!(self.code; .arch x64; $($start)*, Ry(last))
                } else {
                    let (base, offset) = self.address($place);
                    dynasm!(self.code; .arch x64; $($start)*, [Rq(base) + offset])
                }
            };
        }
        match instruction {
            Instruction::Load(to, from) => ending_in!(from, vmovdqu Ry(to)),
            Instruction::Store(to, from) => {
                let (base, offset) = self.address(to);
                dynasm!(self.code; .arch x64; vmovdqu [Rq(base) + offset], Ry(from));
            }
            Instruction::Shift(to, Place::Register(from), by @ ..0) => {
                dynasm!(self.code; .arch x64; vpsllq Ry(to), Ry(from), BYTE -by);
            }
            // This is `vpsrlq`, which dynasm 5.1 encodes for half of the register only.
            Instruction::Shift(to, Place::Register(from), by) => {
                let prefix = [0xc4, 0xe1 ^ (from & 0b1000) << 2, (!to & 0b1111) << 3 | 0b101];
                self.code.extend(prefix.into_iter().chain([0x73, 0xd0 | from & 0b111, by as u8]));
            }
            Instruction::Shift(to, from, by) => {
                self.avx2(Instruction::Load(to, from));
                self.avx2(Instruction::Shift(to, Place::Register(to), by));
            }
            Instruction::Binary(operation, to, a, b) => match operation {
                Binary::And => ending_in!(b, vpand Ry(to), Ry(a)),
                Binary::NotAnd => ending_in!(b, vpandn Ry(to), Ry(a)),
                Binary::Or => ending_in!(b, vpor Ry(to), Ry(a)),
                Binary::Xor => ending_in!(b, vpxor Ry(to), Ry(a)),
            },
            Instruction::Ternary(..) => unreachable!("the circuit's gates have two inputs"),
        }
    }

    /// dynasm lacks AVX-512, but these few instructions all have [one form](Self::evex).
    fn avx512(&mut self, instruction: Instruction) {
        // The prefix (1 is 66, and 2 is F3), the map (1 is 0F, and 3 is 0F 3A), and the opcode.
        const VMOVDQU64_LOAD: [u8; 3] = [2, 1, 0x6f];
        const VMOVDQU64_STORE: [u8; 3] = [2, 1, 0x7f];
        const SHIFT: [u8; 3] = [1, 1, 0x73];
        const VPTERNLOGQ: [u8; 3] = [1, 3, 0x25];
        // A shift has the rest of its opcode in place of a first register.
        const VPSLLQ: u8 = 6;
        const VPSRLQ: u8 = 2;
        match instruction {
            Instruction::Load(to, from) => self.evex(VMOVDQU64_LOAD, to, 0, from, None),
            Instruction::Store(to, from) => self.evex(VMOVDQU64_STORE, from, 0, to, None),
            Instruction::Shift(to, from, by) => {
                let way = if by < 0 { VPSLLQ } else { VPSRLQ };
                self.evex(SHIFT, way, to, from, Some(by.unsigned_abs()));
            }
            Instruction::Binary(operation, to, a, b) => {
                let opcode = match operation {
                    Binary::And => 0xdb,
                    Binary::NotAnd => 0xdf,
                    Binary::Or => 0xeb,
                    Binary::Xor => 0xef,
                };
                self.evex([1, 1, opcode], to, a, b, None);
            }
            Instruction::Ternary(table, to, b, c) => self.evex(VPTERNLOGQ, to, b, c, Some(table)),
        }
    }

    /// An instruction on 512 bits of 64-bit lanes, without a mask. Capitals are stored inverted:
    ///
    /// ```text
    /// 0x62   A3 C4 C3 A4 0 map   1 B3 B2 B1 B0 1 prefix   0 1 0 0 B4 0 0 0   opcode   mode a2-0 c2-0
    /// ```
    fn evex(
        &mut self,
        [prefix, map, opcode]: [u8; 3],
        a: Register,
        b: Register,
        c: Place,
        immediate: Option<u8>,
    ) {
        let (mode, c, offset) = if let Place::Register(c) = c {
            (0b11, c, Vec::new())
        } else {
            let (base, offset) = self.address(c);
            // An offset of one byte counts whole vectors.
            match i8::try_from(offset / 64) {
                Ok(vectors) => (0b01, base, vec![vectors as u8]),
                Err(_) => (0b10, base, offset.to_le_bytes().to_vec()),
            }
        };
        let not = |register: Register, bit: u8| !register >> bit & 1;
        self.code.extend([
            0x62,
            not(a, 3) << 7 | not(c, 4) << 6 | not(c, 3) << 5 | not(a, 4) << 4 | map,
            0b1000_0100 | (!b & 0b1111) << 3 | prefix,
            0b0100_0000 | not(b, 4) << 3,
            opcode,
            mode << 6 | (a & 0b111) << 3 | c & 0b111,
        ]);
        self.code.extend(offset.into_iter().chain(immediate));
    }
}
