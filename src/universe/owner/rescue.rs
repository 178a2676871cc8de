//! Carries a board on when its GPU fails: the fallback makes it again from the spare.
//!
//! A fault may first show in a read, which cannot replace the universe. So the board that was made
//! again is kept as a *successor*, which answers all reads, and takes over at the next change.

use std::time::{Duration, Instant};

use super::Universe;
use crate::big::Big;
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::{Board, memory};
use crate::units;
use crate::universe::spare::{Change, Spare};
use crate::universe::state::State;

/// Tells the user that `fallback` has taken over from `failed`.
pub fn notice(failed: &Backend, fallback: &Backend, generation: &Big, cause: &Error) -> String {
    let notice = format!(
        "the {} engine carries on from generation {}, as the {} engine cannot: {}",
        fallback.name,
        units::count(generation),
        failed.name,
        cause.without_advice(),
    );
    tracing::warn!("{notice}");
    notice
}

impl Universe {
    /// Puts `question` to the cells, wherever they are or have to be made again.
    pub(super) fn ask<T>(&self, question: impl Fn(&State) -> Result<T>) -> Result<T> {
        if let Some(successor) = self.successor.get() {
            return question(&successor.state);
        }
        match (question(&self.state), &self.spare) {
            (Err(fault @ Error::Device(_)), Some(spare)) => {
                let successor = Box::new(self.made_again(spare, fault)?);
                question(&self.successor.get_or_init(|| successor).state)
            }
            (answer, _) => answer,
        }
    }

    /// Makes `change`. If the device fails in it, the fallback takes over and makes it instead.
    pub(super) fn surviving<T>(&mut self, change: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        self.hand_over();
        // A change may replace the whole universe. With no spare, it also meets faults itself.
        let (spare, mut warning) = (self.spare.take(), self.warning.take());
        let header = spare.as_ref().map(|_| self.header.clone());
        let outcome = match (change(self), spare.as_ref().zip(header)) {
            (Err(fault @ Error::Device(_)), Some((spare, header))) => {
                self.header = header;
                self.made_again(spare, fault).and_then(|successor| {
                    *self = successor;
                    warning = self.warning.take();
                    change(self)
                })
            }
            (outcome, _) => outcome,
        };
        self.spare =
            spare.filter(|_| self.backend.fallback.is_some() || self.backend.hash.is_some());
        self.warning = warning.or(self.warning.take());
        outcome
    }

    pub(super) fn hand_over(&mut self) {
        if let Some(successor) = self.successor.take() {
            *self = *successor;
        }
    }

    /// This board at this generation, on the fallback.
    fn made_again(&self, spare: &Spare, fault: Error) -> Result<Self> {
        let Some(fallback) = self.backend.fallback.as_deref() else { return Err(fault) };
        let is_untrusted = self.backend.is_untrusted();
        let first: &Board = match &spare.origin {
            _ if !is_untrusted => &spare.board,
            Some(origin) => origin,
            None => return Err(fault),
        };
        let warning = notice(&self.backend, fallback, &first.header.generation, &fault);
        let replay = || -> Result<Self> {
            let mut next = Self::until(fallback.clone(), first, self.horizon.clone())?;
            let unwatched = Progress::default();
            for (generation, change) in &spare.changes {
                next.step(generation - next.generation(), &unwatched)?;
                match change {
                    Change::Write(corner, cells) => next.write(*corner, cells)?,
                    Change::World(world, shift) => drop(next.set_world(world.clone(), *shift)?),
                }
            }
            next.step(self.generation() - next.generation(), &unwatched)?;
            Ok(Self { warning: Some(warning), writes: self.writes, ..next })
        };
        replay().map_err(|error: Error| {
            let (fault, name) = (fault.without_advice(), fallback.name);
            Error::Device(format!("{fault}, and the {name} engine could not take over: {error}"))
        })
    }

    /// Tells the spare of `time` spent stepping, and copies the board if that is due.
    pub(super) fn tend_spare(&mut self, time: Duration) {
        let (Some(spare), Some(atlas)) = (&mut self.spare, self.state.atlas()) else { return };
        spare.note_stepping(time);
        if !spare.is_due(atlas.arena().bytes()) {
            return;
        }
        let started = Instant::now();
        // The fallback needs the board twice more. Without a copy, a replay only takes longer, and
        // a fault of the device shows again in whatever comes next.
        let room = memory::available().map_or(u64::MAX, |bytes| bytes / 4);
        let pattern = atlas.pattern(room).ok().flatten();
        let copy = pattern.map(|pattern| Board { header: self.header.clone(), pattern });
        spare.note_copy(copy, started.elapsed());
    }

    /// Tells the spare of a change that has been made.
    pub(super) fn record(&mut self, change: impl FnOnce() -> Change) {
        if let Some(spare) = &mut self.spare {
            spare.note_change(self.header.generation.clone(), change());
        }
        self.tend_spare(Duration::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::rigged::metered;
    use crate::gpu::{Gpu, testing::gpu};
    use crate::space::{Arena, CellMap, Edges, Offset, Point, Rect, Size, Soup, Topology};

    /// Under this rule no wrong cell is ever forgotten.
    const PARITY: &str = "B1357/S02468";

    fn soup(rule: &str, side: u32) -> Board {
        let (size, rule) = (Size::new(side, side), rule.parse().unwrap());
        Board::soup(Arena { size, rule, edges: Edges::Dead }, Soup { density: 0.5, seed: 1 })
    }

    fn with_fallback(backend: Backend) -> Backend {
        Backend { fallback: Some(Box::new(Backend::cpu(Default::default()))), ..backend }
    }

    /// `board` on a device of its own, and on the reference.
    fn rivals(board: &Board) -> (Gpu, [Universe; 2]) {
        let device = Gpu::open(&gpu().adapter).unwrap();
        let backends =
            [with_fallback(Backend::gpu(device.clone(), Default::default())), Backend::reference()];
        (device, backends.map(|backend| Universe::for_run(&backend, board, 99).unwrap()))
    }

    fn step(universe: &mut Universe) {
        universe.step(3, &Progress::default()).unwrap();
    }

    fn copy_a_patch(universe: &mut Universe) {
        let cells = universe.read(Rect::at(Point::new(3, 4), Size::new(9, 7))).unwrap();
        universe.write(Point::new(20, 11), &cells).unwrap();
    }

    fn change_the_topology(universe: &mut Universe, topology: Topology) {
        let world = universe.world().clone().with_topology(topology);
        universe.set_world(world, Offset::ZERO).unwrap();
    }

    #[test]
    fn a_board_outlives_a_loss_before_any_step_read_or_change() {
        const TORUS: Topology = Topology::Bounded { size: Size::new(40, 40), edges: Edges::Wrap };
        let script: [fn(&mut Universe); 9] = [
            step,
            copy_a_patch,
            step,
            |universe| change_the_topology(universe, TORUS),
            step,
            |universe| universe.tend_spare(Duration::from_secs(3600)),
            |universe| change_the_topology(universe, Topology::Plane),
            step,
            |universe| assert!(universe.population().unwrap() > 0),
        ];
        let every_moment = (0..script.len()).map(|moment| (PARITY, moment));
        for (rule, moment) in every_moment.chain([("Sandpile", 4), ("Entropy/C4/D2", 2)]) {
            let (device, [mut ours, mut judge]) = rivals(&soup(rule, 40));
            let end = if rule == PARITY { script.len() } else { 5 };
            for (index, act) in script[..end].iter().enumerate() {
                if index == moment {
                    assert_eq!((ours.backend().name, ours.take_warning()), ("gpu", None));
                    device.device.destroy();
                }
                act(&mut ours);
                act(&mut judge);
            }
            assert_eq!(ours.board().unwrap(), judge.board().unwrap(), "{rule}, {moment}");
            let from = if moment > 5 { 9 } else { 0 };
            let warning = ours.take_warning().unwrap();
            assert!(warning.contains(&format!("from generation {from}, ")), "{moment}: {warning}");
            assert_eq!((ours.backend().name, ours.take_warning()), ("cpu", None));
        }
    }

    #[test]
    fn nothing_that_an_untrusted_device_made_is_carried_on_from() {
        for is_edited in [false, true] {
            let (device, [mut ours, mut judge]) = rivals(&soup(PARITY, 40));
            step(&mut ours);
            step(&mut judge);
            if is_edited {
                copy_a_patch(&mut ours);
            }
            ours.tend_spare(Duration::from_secs(3600));
            device.distrust("it is wrong");
            if is_edited {
                assert!(ours.board().unwrap_err().to_string().ends_with("it is wrong"));
            } else {
                assert_eq!(ours.board().unwrap(), judge.board().unwrap());
                assert!(ours.take_warning().unwrap().contains("from generation 0, "));
            }
        }
    }

    #[test]
    fn a_device_with_room_for_one_board_frees_the_old_one_first() {
        // Each engine holds the meter, so the meter's count of owners tells how many there are.
        let (sound, meter) = metered();
        let owners = Arc::strong_count(&meter);
        let make = move |arena: Arena| {
            if Arc::strong_count(&meter) > owners || arena.size.width > 100 {
                return Err(Error::Device("it is full".into()));
            }
            sound.engine(arena)
        };
        let device = Some((gpu(), Default::default()));
        let cramped = Backend { make: Arc::new(make), device, ..Backend::reference() };
        let mut universe = Universe::new(cramped, &soup(PARITY, 40)).unwrap();
        universe.restore(&soup(PARITY, 50)).unwrap();
        assert_eq!(universe.board().unwrap(), soup(PARITY, 50));
        change_the_topology(&mut universe, soup(PARITY, 60).header.world.topology);

        let before = universe.board().unwrap();
        universe.restore(&soup(PARITY, 200)).unwrap_err();
        assert_eq!(universe.board().unwrap(), before);
        step(&mut universe);
    }
}
