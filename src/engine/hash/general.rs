//! Rule tables, rules with marks and Larger than Life of range 1 as leaf rules, by the kernels of
//! the general `cpu` engine. Four leaves are a window that is one word wide.

use std::cell::RefCell;

use bytemuck::{cast_slice, cast_slice_mut};

use super::leaf::{LeafRule, Scratch};
use crate::engine::cpu::general::kernel::Kernel;
use crate::engine::cpu::general::window::{Bounds, Window};
use crate::engine::cpu::vector::Path;
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::tree::{LEAF_SIDE, Plane};

/// A kernel may read a row past those that it needs.
const ROWS: usize = 2 * LEAF_SIDE + 2;
const MARGIN: usize = LEAF_SIDE / 2;

thread_local!(static WINDOW: RefCell<Window> = RefCell::default());

/// A leaf is its planes, one after another.
pub struct GeneralLeaves {
    kernel: Kernel,
    planes: usize,
    path: Path,
}

impl GeneralLeaves {
    pub fn new(rule: &Rule, path: Path) -> Result<Self> {
        let kernel = match rule {
            Rule::Ranged(ranged) => {
                let too_many =
                    "the hash engine cannot step so many weights and states; use another engine";
                let diagram = ranged.diagram().ok_or_else(|| Error::Usage(too_many.into()))?;
                Kernel::of_diagram(diagram.into(), ranged.states)
            }
            Rule::Life(_)
            | Rule::Sandpile(_)
            | Rule::Entropy(_)
            | Rule::Table(_)
            | Rule::Marked(_) => Kernel::of(rule),
        };
        Ok(Self { kernel, planes: rule.planes() as usize, path })
    }

    fn load(&self, four: [&[u64]; 4], window: &mut Window) {
        window.stride = 1;
        window.rows = ROWS;
        window.has_outside = false;
        window.core =
            Bounds { left: MARGIN, top: 1 + MARGIN, right: 3 * MARGIN, bottom: 1 + 3 * MARGIN };
        window.planes.resize_with(self.planes, Default::default);
        for plane in window.planes.iter_mut().chain([&mut window.changed, &mut window.inside]) {
            plane.resize(ROWS);
        }
        window.inside.fill(u64::MAX);
        for (index, plane) in window.planes.iter_mut().enumerate() {
            for (rows, pair) in plane[1..].chunks_mut(LEAF_SIDE).zip(four.chunks(2)) {
                let [left, right] = [0, 1].map(|side| &cast_slice::<u64, Plane>(pair[side])[index]);
                for (row, (&left, &right)) in rows.iter_mut().zip(left.iter().zip(right)) {
                    *row = u64::from(left) | u64::from(right) << LEAF_SIDE;
                }
            }
        }
    }
}

impl LeafRule for GeneralLeaves {
    fn words(&self) -> usize {
        self.planes * size_of::<Plane>() / 8
    }

    fn pack(&self, planes: &[Plane], leaf: &mut [u64]) {
        leaf.fill(0);
        cast_slice_mut(leaf)[..planes.len()].copy_from_slice(planes);
    }

    fn unpack(&self, leaf: &[u64]) -> Vec<Plane> {
        cast_slice(leaf).to_vec()
    }

    fn scratch(&self) -> Vec<Scratch> {
        Vec::new()
    }

    fn step(&self, four: [&[u64]; 4], generations: u32, middle: &mut [u64], _: &mut [Scratch]) {
        WINDOW.with_borrow_mut(|window: &mut Window| {
            self.load(four, window);
            if generations > 0 {
                self.kernel.step(self.path, window, 0, generations as usize);
            }
            for (leaf, plane) in cast_slice_mut::<u64, Plane>(middle).iter_mut().zip(&window.planes)
            {
                for (row, word) in leaf.iter_mut().zip(&plane[1 + MARGIN..]) {
                    *row = (word >> MARGIN) as u32;
                }
            }
        });
    }
}
