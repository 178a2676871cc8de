//! Comparing engines, with one that is rigged on either side.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::compare::difference;
use super::trace::{Finding, Mismatch, Recurrence};
use super::trail::Trail;
use super::verify::{self, Verdict};
use crate::engine::rigged::{faulty, faulty_on};
use crate::engine::{Backend, Engine};
use crate::error::{Error, Result};
use crate::gpu::testing;
use crate::progress::Progress;
use crate::space::{Arena, Board, CellMap, Edges, Offset, Point, Rect, Size, Soup, World};
use crate::space::{Cells, Region, Source};
use crate::universe::Universe;
use crate::universe::edit::Edit;

/// Under this rule a wrong cell is never forgotten.
const PARITY: &str = "B1357/S02468";

fn cpu() -> Backend {
    Backend::cpu(Default::default())
}

fn faulty_cpu(generation: u64, cell: [u32; 2]) -> Backend {
    faulty_on(cpu(), generation, cell).0
}

fn soup(rule: &str, size: Size, edges: Edges) -> Board {
    Board::soup(Arena { size, rule: rule.parse().unwrap(), edges }, Soup::new(0.5, 1))
}

fn small() -> Board {
    soup(PARITY, Size::new(70, 50), Edges::Wrap)
}

fn verified(backends: [Backend; 2], board: &Board, generations: u64) -> Verdict {
    verify::fast_engines(&backends, board, generations, &Progress::default()).unwrap()
}

fn finding(backends: [Backend; 2], board: &Board, generations: u64) -> Finding {
    verified(backends, board, generations).finding.unwrap()
}

/// Its first engine is `first`'s, and all later ones are `later`'s.
fn changing(first: Backend, later: Backend) -> Backend {
    let made = AtomicU32::new(0);
    let make =
        move |arena| [&first, &later][made.fetch_add(1, Relaxed).min(1) as usize].engine(arena);
    cpu().making(make)
}

#[test]
fn the_first_wrong_cell_is_found_and_blamed_on_either_side() {
    for (generation, edges) in
        [(1, Edges::Wrap), (9, Edges::Dead), (54, Edges::Wrap), (260, Edges::Dead)]
    {
        let board = soup(PARITY, Size::new(300, 270), edges);
        for side in 0..2 {
            let mut backends = [cpu(), cpu()];
            backends[side] = faulty_cpu(generation, [299, 256]);
            let finding = finding(backends, &board, 300);
            let found = &finding.difference;
            assert_eq!(found.in_brief(), (generation, Point::new(299, 256), 1));
            assert_eq!(finding.recurrence, Some(Recurrence::SingleSteps));
            assert_eq!(finding.wrong([0, 1]), Some(vec![side]));
        }
    }
}

#[test]
fn every_family_is_judged() {
    for (rule, edges) in
        [("B2/S345/C4", Edges::Dish), ("Sandpile", Edges::Dead), ("Entropy", Edges::Dead)]
    {
        let board = soup(rule, Size::new(40, 30), edges);
        let finding = finding([cpu(), faulty_cpu(5, [20, 15])], &board, 5);
        assert_eq!(finding.difference.generation, 5, "{rule}");
        assert!(finding.explain(["one", "two"]).ends_with("so two is wrong."), "{finding:?}");
    }
}

#[test]
fn an_endless_board_is_compared_across_layouts_and_judged() {
    let glider = crate::library::find("glider").unwrap().board().unwrap();
    let far = glider.pattern.shifted(Offset::new(-1 << 50, 1 << 40));
    let board = Board::new(World::plane(glider.header.world.rule), &far).unwrap();
    assert_eq!(verified([cpu(), Backend::reference()], &board, 30).difference, None);
    let finding = finding([cpu(), faulty_cpu(5, [1, 1])], &board, 30);
    assert_eq!((finding.difference.in_brief().0, finding.wrong([0, 1])), (5, Some(vec![1])));
}

#[test]
fn engines_that_agree_are_not_read_and_a_difference_costs_one_tile() {
    let board = soup(PARITY, Size::new(1700, 600), Edges::Wrap);
    let (gpu, moved) = faulty_on(Backend::gpu(testing::gpu(), Default::default()), 2, [1600, 300]);
    let mut runs = [gpu, cpu()].map(|backend| Universe::new(backend, &board).unwrap());
    for (cell, read) in [(None, 0), (Some(Point::new(1600, 300)), (1700 - 1536) * 256)] {
        for run in &mut runs {
            run.step(1, &Progress::default()).unwrap();
        }
        moved.store(0, Relaxed);
        let found = difference([&runs[0], &runs[1]], Rect::EVERYWHERE, 0).unwrap();
        assert_eq!((found.map(|found| found.cell.clamped()), moved.load(Relaxed)), (cell, read));
    }
}

#[test]
fn a_fault_that_does_not_come_again_is_said_to_be_one_and_still_judged() {
    let finding = finding([cpu(), changing(faulty_cpu(7, [3, 3]), cpu())], &small(), 40);
    assert_eq!((finding.difference.in_brief().0, finding.is_reproduced()), (21, false));
    let text = finding.explain(["one", "two"]);
    assert!(text.starts_with("It could not be reproduced from generation 5,"), "{text}");
    assert!(text.ends_with("so two is wrong."), "{text}");
}

#[test]
fn what_cannot_be_traced_is_still_told_and_no_side_is_blamed() {
    let refusing = cpu().making(|_| Err(Error::Device("no room".into())));
    for (later, cause) in [(refusing, "no room"), (faulty_cpu(2, [9, 9]), "had agreed before")] {
        let finding = finding([changing(faulty_cpu(7, [3, 3]), later), cpu()], &small(), 40);
        assert_eq!((finding.difference.in_brief().0, finding.wrong([0, 1])), (21, None));
        let text = finding.explain(["one", "two"]);
        assert!(text.starts_with("It could not be traced") && text.contains(cause), "{text}");
    }
}

/// It flips the cell (3, 3) after any step of 11 generations or more.
struct WrongWhenDeep(Box<dyn Engine>);

impl Source for WrongWhenDeep {
    fn read(&self, region: Region) -> Result<Cells> {
        self.0.read(region)
    }
}

impl Engine for WrongWhenDeep {
    fn advance(&mut self, limit: u64, _: Duration) -> Result<u64> {
        let done = self.0.advance(limit, Duration::MAX)?;
        let mut cell = self.read(Region::new(3, 3, 1, 1))?;
        cell.set(0, 0, cell.get(0, 0) ^ u64::from(done >= 11));
        self.write(3, 3, &cell).map(|()| done)
    }

    fn arena(&self) -> &Arena {
        self.0.arena()
    }

    fn set_arena(&mut self, arena: Arena) {
        self.0.set_arena(arena);
    }

    fn generation(&self) -> u64 {
        self.0.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.0.set_generation(generation);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.0.write(x, y, cells)
    }

    fn population(&self) -> Result<u64> {
        self.0.population()
    }
}

#[test]
fn a_fault_in_long_steps_is_found_at_the_shortest_that_has_it() {
    let make = |arena| Ok(Box::new(WrongWhenDeep(cpu().engine(arena)?)) as Box<dyn Engine>);
    let backends = [cpu(), cpu().making(make)];
    let finding = finding(backends, &small(), 40);
    assert_eq!(
        (finding.difference.in_brief().0, finding.difference.cell.clamped()),
        (16, Point::new(3, 3))
    );
    assert_eq!(finding.recurrence, Some(Recurrence::LongStep(11)));
    assert_eq!(finding.wrong([0, 1]), Some(vec![1]));
}

#[test]
fn the_way_back_goes_from_the_last_copy_and_through_edits() {
    let (board, progress) = (small(), Progress::default());
    let mut runs = [faulty_cpu(20, [8, 8]), cpu()].map(|it| Universe::new(it, &board).unwrap());
    let mut trail = Trail::new(board);
    let edit = Edit::Clear(Rect::at(Point::new(2, 2), Size::new(9, 9)));
    for round in 0..3 {
        for run in &mut runs {
            run.step(6, &progress).unwrap();
            edit.apply(run, 0).unwrap();
        }
        trail.agreed([&runs[0], &runs[1]]);
        trail.edited(&edit);
        if round == 0 {
            trail.start_from(&runs[1]);
            assert_eq!((trail.start().unwrap().header.clock(), trail.is_empty()), (6, true));
        }
    }
    for run in &mut runs {
        run.step(6, &progress).unwrap();
    }
    let seen = difference([&runs[0], &runs[1]], Rect::EVERYWHERE, 24).unwrap().unwrap();
    let finding = Mismatch::new([&runs[0], &runs[1]], trail, seen).trace(&progress).unwrap();
    assert_eq!((finding.difference.in_brief().0, finding.wrong([0, 1])), (20, Some(vec![0])));
    let mut truth = Universe::new(cpu(), &small()).unwrap();
    for _ in 0..3 {
        truth.step(6, &progress).unwrap();
        edit.apply(&mut truth, 0).unwrap();
    }
    truth.step(2, &progress).unwrap();
    assert_eq!(finding.expected, Ok(truth.read(Rect::cell(Point::new(8, 8))).unwrap().get(0, 0)));
}

#[test]
#[ignore = "it takes 1 GiB, and a minute or two with a software driver"]
fn one_flipped_cell_is_found_in_a_huge_soup() {
    let board = soup("B3/S23", Size::new(32768, 32768), Edges::Wrap);
    // Life may forget a flipped cell, so the flip falls on a generation that is checked.
    let finding = finding([faulty(21, [30001, 20002]), cpu()], &board, 501);
    let found = &finding.difference;
    assert_eq!(found.in_brief(), (21, Point::new(30001, 20002), 1));
    assert_eq!(finding.wrong(["gpu", "cpu"]), Some(vec!["gpu"]));
}
