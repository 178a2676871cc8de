//! Tests that a panic on the board's thread is told as a bug, and that the board comes through.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::*;
use crate::engine::Engine;
use crate::error::Result;
use crate::space::{Cells, Region, Source};

#[derive(Clone, Copy, PartialEq)]
enum Call {
    /// It spoils the board first.
    AdvancePast(u64),
    Population,
}

/// A reference engine that panics at a call, on a rayon thread, for as long as panics are left.
struct Panicky {
    sound: Box<dyn Engine>,
    call: Call,
    panics_left: Arc<AtomicU64>,
}

impl Panicky {
    fn backend(call: Call, panics: u64) -> (Backend, Arc<AtomicU64>) {
        let panics_left = Arc::new(AtomicU64::new(panics));
        let shared = panics_left.clone();
        let make = move |arena| {
            let sound = Backend::reference().engine(arena)?;
            Ok(Box::new(Self { sound, call, panics_left: shared.clone() }) as Box<dyn Engine>)
        };
        (Backend::reference().making(make).named("rigged"), panics_left)
    }

    fn is_armed(&self) -> bool {
        self.panics_left.load(Ordering::SeqCst) > 0
    }

    fn go_off(&self) {
        self.panics_left.fetch_sub(1, Ordering::SeqCst);
        rayon::join(|| (), || panic!("the rigged engine broke"));
    }
}

impl Source for Panicky {
    fn read(&self, region: Region) -> Result<Cells> {
        self.sound.read(region)
    }
}

impl Engine for Panicky {
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        if self.call == Call::AdvancePast(self.generation()) && self.is_armed() {
            self.sound.write(0, 0, &Cells::new(self.arena().size, 1)?)?;
            self.go_off();
        }
        self.sound.advance(limit.min(1), budget)
    }

    fn population(&self) -> Result<u64> {
        if self.call == Call::Population && self.is_armed() {
            self.go_off();
        }
        self.sound.population()
    }

    fn arena(&self) -> &Arena {
        self.sound.arena()
    }

    fn set_arena(&mut self, arena: Arena) {
        self.sound.set_arena(arena);
    }

    fn generation(&self) -> u64 {
        self.sound.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.sound.set_generation(generation);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.sound.write(x, y, cells)
    }
}

/// Waits for `count` events, each of which must tell of a bug in this file.
fn bugs(live: &Live, count: usize, message: &str) {
    let mut events = Vec::new();
    until(|| {
        events.extend(live.take_events());
        (events.len() >= count).then_some(())
    });
    assert_eq!(events.len(), count, "{events:?}");
    for event in events {
        let Event::Failed(told) = event else { panic!("{event:?}") };
        assert!(told.starts_with(&format!("this is a bug in agar, at {}:", file!())), "{told}");
        assert!(told.contains(message) && told.contains("paused at its checkpoint"), "{told}");
    }
}

#[test]
fn after_a_bug_the_board_goes_on_from_a_checkpoint_with_its_edits() {
    let (backend, _) = Panicky::backend(Call::AdvancePast(9), 1);
    let [live, judge] = [backend, Backend::reference()].map(|backend| {
        let commands =
            [Command::GoTo(4.into()), Command::Edit(1, stamp(2, Point::new(5, 5), Blend::Over))];
        let live = start(backend, soup("B3/S23", Size::new(24, 20), 1), commands);
        board(&live);
        live
    });
    live.remote.send(Command::Run(true));
    bugs(&live, 1, "the rigged engine broke");
    let status = status_when(&live, |status| !status.running);
    assert!(status.generation <= 9 && status.backend.name() == "rigged");
    for live in [&live, &judge] {
        live.remote.send(Command::GoTo(20.into()));
    }
    assert_eq!(board(&live), board(&judge));
}

#[test]
fn a_bug_that_recurs_waits_for_the_user() {
    let (backend, panics_left) = Panicky::backend(Call::Population, 1000);
    let live = start(backend, soup("B3/S23", Size::new(24, 20), 1), []);
    bugs(&live, 2, "the rigged engine broke");
    std::thread::sleep(Duration::from_millis(100));
    assert_eq!(panics_left.swap(0, Ordering::SeqCst), 998);
    live.remote.send(Command::Step);
    status_when(&live, |status| status.generation == 1 && status.population.is_some());
}

#[test]
fn a_panic_in_a_command_loses_only_that_command() {
    let live = start(Backend::reference(), soup("B3/S23", Size::new(24, 20), 1), []);
    let before = board(&live);
    let broken = live.remote.ask::<()>(|_| panic!("the question broke"));
    assert_eq!(board(&live), before);
    assert!(broken.wait().is_err());
    bugs(&live, 1, "the question broke");
}

#[test]
fn a_panic_in_publishing_is_a_bug_too() {
    let first = soup("B3/S23", Size::new(24, 20), 1);
    let wakes = AtomicU64::new(0);
    let wake = move || assert!(wakes.fetch_add(1, Ordering::SeqCst) > 0, "waking broke");
    let live = Live::start(Explorer::new(Backend::reference(), first, 1 << 24).unwrap(), wake);
    bugs(&live, 1, "waking broke");
    live.remote.send(Command::Step);
    assert_eq!(board(&live).header.generation, 1);
}
