//! What `shaders/view/tones.wgsl` is to make of a board, said plainly, cell by cell.

use std::collections::HashMap;

use super::statement_from_afar::{Block, FromAfar};
use crate::rule::CellKind;
use crate::rule::entropy::Cell;
use crate::space::{Blocks, CellMap, Cells, Point, Rect, World, presence, shade};
use crate::view::look::{Look, block_numbers, can_tile};
use crate::view::tones::{self, Colouring, FIRST_LIVE_TONE};

/// What is remembered of one cell or block.
#[derive(Clone, Copy, Default)]
struct Trace {
    value: u8,
    tone: u8,
    age: u8,
    phase: u8,
    trail: u8,
    heat: u8,
}

#[derive(Default)]
pub struct Statement {
    /// The last picture's level and generation, and its traces by the numbers of their blocks.
    last: Option<(u32, u64, HashMap<Point, Trace>)>,
    from_afar: FromAfar,
}

/// The cells of the block that a look numbers so.
pub fn block_at(number: Point, level: u32, world: &World) -> Rect {
    let board = block_numbers(world.topology.rect(), level);
    let Point { x, y } = if can_tile(world.topology) {
        Point::new(number.x % board.right, number.y % board.bottom)
    } else {
        number
    };
    Rect { left: x << level, top: y << level, right: (x + 1) << level, bottom: (y + 1) << level }
}

pub fn numbers(blocks: Blocks) -> impl Iterator<Item = Point> {
    let Rect { left, top, right, bottom } = blocks.numbers();
    (top..bottom).flat_map(move |y| (left..right).map(move |x| Point::new(x, y)))
}

fn warmed(heat: u8, has_changed: bool) -> u8 {
    if has_changed {
        heat.saturating_add(1 + (255 - heat) / 6)
    } else {
        heat.saturating_sub(1 + heat / 32)
    }
}

fn aged(
    old: Option<Trace>,
    state: u8,
    elapsed: u8,
    look: Look,
    phase: u8,
    tables: &[[u8; 4]],
) -> Trace {
    let mut trace = old.unwrap_or_default();
    let fading = if look.trails { elapsed.saturating_mul(2) } else { 255 };
    match (trace.value, state) {
        (1, 1) if trace.age > 0 => trace.age = trace.age.saturating_add(elapsed),
        (1, 1) => {}
        (_, 1) => trace = Trace { age: old.is_some().into(), phase, ..trace },
        (1.., 0) if elapsed == 0 => trace.trail = 0,
        (1, 0) => trace.trail = tones::FRESH_TRAIL.saturating_sub(fading),
        (_, 0) => trace.trail = trace.trail.saturating_sub(fading),
        _ => trace.trail = tables[usize::from(state)][1],
    }
    trace.tone = match (look.colouring, state) {
        (Colouring::Heat, 1) => trace.heat.max(48),
        (Colouring::Heat, _) => trace.heat / 4 * 3,
        (Colouring::Phase, 1) => FIRST_LIVE_TONE + trace.phase,
        (_, 1) => tables[usize::from(trace.age)][0],
        _ => trace.trail,
    };
    Trace { value: state, ..trace }
}

/// The samples at and around lone objects: those in a tile that has few others near it.
fn spots(is_occupied: &[bool], blocks: Blocks) -> Vec<bool> {
    let (width, height) = (i64::from(blocks.size.width), i64::from(blocks.size.height));
    let count = |left: i64, top: i64, side: i64| {
        let (columns, rows) =
            (left.max(0)..(left + side).min(width), top.max(0)..(top + side).min(height));
        rows.flat_map(|y| columns.clone().map(move |x| (y * width + x) as usize))
            .filter(|&at| is_occupied[at])
            .count()
    };
    let mut spots = vec![false; is_occupied.len()];
    for (left, top) in
        (0..height).step_by(8).flat_map(|y| (0..width).step_by(8).map(move |x| (x, y)))
    {
        if count(left, top, 8) > 0 && count(left - 8, top - 8, 24) <= 6 {
            for y in (top - 1).max(0)..(top + 9).min(height) {
                for x in (left - 1).max(0)..(left + 9).min(width) {
                    spots[(y * width + x) as usize] = count(x - 1, y - 1, 3) > 0;
                }
            }
        }
    }
    spots
}

impl Statement {
    /// As [`Shading::tones`](crate::view::shading::Shading::tones) gives them, without marks. A
    /// group's name is the shader's to choose, and is taken from the samples that it `found`.
    pub fn samples(
        &mut self,
        board: &dyn CellMap,
        world: &World,
        generation: u64,
        look: Look,
        found: &[[u8; 4]],
    ) -> Vec<[u8; 4]> {
        let (rule, level) = (&world.rule, look.blocks.level);
        let tables = tones::tables(look.colouring, rule);
        let last = self.last.take().filter(|&(old, then, _)| old == level && then <= generation);
        if last.is_none() {
            self.from_afar = FromAfar::default();
        }
        let (_, then, past) = last.unwrap_or((level, generation, HashMap::new()));
        let elapsed = (generation - then).min(255) as u8;
        if level > 0 && rule.kind().beyond_a_byte().is_none() {
            self.last = Some((level, generation, HashMap::new()));
            return self.blocks(board, world, generation, look, elapsed);
        }
        let (mut traces, mut samples, mut is_occupied) = (HashMap::new(), Vec::new(), Vec::new());
        for (number, found) in numbers(look.blocks).zip(found) {
            let cells: Cells = board.read(block_at(number, level, world)).unwrap();
            let (first, share) =
                (cells.get(0, 0), look.blocks.share(cells.population_of(rule.kind())));
            let old = past.get(&number).copied();
            let moved_on = old.filter(|_| elapsed > 0);
            let warm = |value: u8| {
                old.map(|old| Trace {
                    heat: if elapsed > 0 { warmed(old.heat, old.value != value) } else { old.heat },
                    ..old
                })
            };
            let plain = |tone: u8, value: u8| Trace { tone, value, ..Trace::default() };
            let trace = match rule.kind() {
                _ if tones::shows_legend(look.colouring, rule) => plain(first as u8, first as u8),
                CellKind::States(_) | CellKind::Marked(_) => aged(
                    warm(first as u8),
                    first as u8,
                    elapsed,
                    look,
                    tones::phase_of_birth(rule, generation),
                    &tables,
                ),
                CellKind::Grains => plain(shade::of(rule, first, 0), first.min(255) as u8),
                CellKind::Entropy if Cell::from(first).group == 0 => {
                    plain(shade::of(rule, first, 0), first as u8 & 1)
                }
                CellKind::Entropy => {
                    let hues = shade::of(rule, first, 0)..=shade::of(rule, first, 95);
                    plain(found[0].clamp(*hues.start(), *hues.end()), found[3].max(2))
                }
            };
            let before = moved_on.unwrap_or(trace);
            let second = match (before.value >= 2, trace.value >= 2) {
                (false, true) if rule.kind().has_groups() => tones::MARRIED,
                (true, false) if rule.kind().has_groups() => tones::PARTED,
                _ => before.tone,
            };
            samples.push([trace.tone, second, 0, trace.value]);
            is_occupied.push(share > 0);
            traces.insert(number, trace);
        }
        if level >= 3 {
            let all =
                samples.iter_mut().zip(numbers(look.blocks)).zip(spots(&is_occupied, look.blocks));
            for ((sample, number), _) in all.filter(|&(_, is_spot)| is_spot) {
                if world.topology.is_endless() && sample[3] == 0 {
                    sample[..2].fill(shade::of(rule, 1, 0));
                }
                traces.get_mut(&number).unwrap().tone = sample[0];
            }
        }
        self.last = Some((level, generation, traces));
        samples
    }

    fn blocks(
        &mut self,
        board: &dyn CellMap,
        world: &World,
        generation: u64,
        look: Look,
        elapsed: u8,
    ) -> Vec<[u8; 4]> {
        let block = |number: Point| {
            let cells = board.read(block_at(number, look.blocks.level, world)).unwrap();
            let states = cells.positions().map(|[x, y]| presence::of(cells.get(x, y) as u8));
            let states = tones::shows_legend(look.colouring, &world.rule)
                .then(|| states.fold(0, presence::join));
            Block {
                number,
                share: look.blocks.share(cells.population_of(world.rule.kind())),
                states,
            }
        };
        let blocks: Vec<Block> = numbers(look.blocks).map(block).collect();
        let mut samples = self.from_afar.samples(&blocks, look, generation, elapsed.into());
        let is_occupied: Vec<bool> =
            blocks.iter().map(|it| it.share > 0 || it.states > Some(0)).collect();
        let all = samples.iter_mut().zip(&blocks).zip(spots(&is_occupied, look.blocks));
        for ((sample, block), _) in all.filter(|&(_, is_spot)| is_spot && look.blocks.level >= 3) {
            let around =
                blocks.iter().filter(|it| Rect::cell(block.number).grown(1).contains(it.number));
            match around.filter_map(|it| it.states).max() {
                None => sample[0] = sample[0].max(if block.share > 0 { 240 } else { 110 }),
                Some(_) if sample[0] > 0 => sample[1] = 255,
                Some(near) => {
                    [sample[0], sample[1]] =
                        [self.from_afar.chosen(near, block.number).unwrap().0, 128]
                }
            }
        }
        samples
    }
}
