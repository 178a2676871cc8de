//! The threads that make a step.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use super::leaf::LeafRule;
use super::store::{Id, NodeStore, Runs};
use super::walker::{Attempt, Desk, Root};
use crate::error::{Error, Result};

/// A step that is done this soon would not repay starting threads.
const ALONE_FOR: Duration = Duration::from_micros(300);

/// A walk recurses once for each level, so its thread's stack is made to measure. This is what a
/// level takes, with much to spare, in a build that is not optimised.
const STACK_FOR_A_LEVEL: usize = 8 << 10;
const STACK_FOR_THE_REST: usize = 512 << 10;
/// A walk of so many levels is safe on whatever thread calls.
const SHALLOW: u32 = 80;

/// How an attempt at a step has ended.
pub enum Outcome {
    Done(Root),
    OutOfTime,
    OutOfRoom,
}

pub struct Crew {
    desks: Vec<Desk>,
}

impl Crew {
    pub fn new(rule: &LeafRule, threads: usize) -> Self {
        Self { desks: (0..threads).map(|_| Desk::new(rule)).collect() }
    }

    /// How many results have been made in all.
    pub fn work(&self) -> u64 {
        self.desks.iter().map(|desk: &Desk| desk.work).sum()
    }

    pub fn runs(&mut self) -> &mut Runs {
        &mut self.desks[0].runs
    }

    /// The branches that the last attempt was in the middle of.
    pub fn unfinished(&self) -> Vec<Id> {
        self.desks.iter().flat_map(|desk: &Desk| desk.unfinished.iter().copied()).collect()
    }

    /// Gives up the threads' runs of numbers, which a collection makes void.
    pub fn clear(&mut self) {
        for desk in &mut self.desks {
            desk.runs = Runs::default();
        }
    }

    /// Works at a step of 2^`exponent` generations until the `deadline`, if there is one.
    pub fn step(
        &mut self,
        store: &NodeStore,
        rule: &LeafRule,
        from: Root,
        exponent: u32,
        deadline: Option<Instant>,
    ) -> Result<Outcome> {
        let attempt = |deadline: Option<Instant>, is_shared: bool| {
            let [is_halted, is_full] = [false; 2].map(AtomicBool::new);
            Attempt { store, rule, from, exponent, deadline, is_shared, is_halted, is_full }
        };
        self.desks.iter_mut().for_each(|desk: &mut Desk| desk.unfinished.clear());
        // Each thread holds a run of numbers, which a tiny store could not spare for many.
        let threads = self.desks.len().min(1 + store.leaves.capacity() as usize / 256);
        if threads == 1 {
            return together(&attempt(deadline, false), &mut self.desks[..1]);
        }
        let soon = Instant::now() + ALONE_FOR;
        match together(&attempt(Some(soon), false), &mut self.desks[..1])? {
            Outcome::OutOfTime if deadline.is_none_or(|deadline: Instant| deadline > soon) => {
                together(&attempt(deadline, true), &mut self.desks[..threads])
            }
            outcome => Ok(outcome),
        }
    }
}

/// Has a thread walk at each of `desks`.
fn together(attempt: &Attempt<'_>, desks: &mut [Desk]) -> Result<Outcome> {
    let walk = |desk: &mut Desk| {
        let root = attempt.walk(desk);
        attempt.is_halted.store(true, Relaxed);
        root
    };
    let stack = STACK_FOR_THE_REST + attempt.depth() as usize * STACK_FOR_A_LEVEL;
    let (here, elsewhere) = desks.split_at_mut(usize::from(attempt.depth() <= SHALLOW));
    let root = thread::scope(|scope| {
        let mut threads = Vec::new();
        for desk in elsewhere {
            let builder = thread::Builder::new().name("hash".into()).stack_size(stack);
            match builder.spawn_scoped(scope, || walk(desk)) {
                Ok(thread) => threads.push(thread),
                Err(_) if here.is_empty() && threads.is_empty() => {
                    let what = String::from("a thread of the hash engine");
                    return Err(Error::Allocation { what, needed: stack as u64 });
                }
                // Any number of threads makes the same step.
                Err(_) => break,
            }
        }
        let mut root = here.first_mut().and_then(walk);
        for thread in threads {
            root = root.or(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Ok(root)
    })?;
    Ok(match root {
        Some(root) => Outcome::Done(root),
        None if attempt.is_full.load(Relaxed) => Outcome::OutOfRoom,
        None => Outcome::OutOfTime,
    })
}
