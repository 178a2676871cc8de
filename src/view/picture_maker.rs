//! Takes pictures of a board. If it lies on the device that draws, they are made there and stay
//! there, and nothing waits for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::look::Look;
use super::picture::{FIRST_LONE_LEVEL, Picture, Series};
use super::tones::shows_legend;
use super::values::{ROW_WORDS, Values};
use crate::analysis::compare::{self, Unnumbered};
use crate::engine::gpu::survey::{GROUP_LIMIT, Gather, Piece, Resident, Target};
use crate::error::Result;
use crate::gpu::{Commands, Gpu, Lap, Lease, Stopwatch};
use crate::rule::CellKind;
use crate::rule::entropy::Cell;
use crate::space::{Blocks, CellMap, Cells, Offset, Rect, World, presence};
use crate::universe::Universe;

/// A board as it is to be pictured.
pub struct Subject<'a> {
    pub cells: &'a dyn CellMap,
    pub world: &'a World,
    pub generation: u64,
    /// The same cells, if they lie on the device that draws.
    pub resident: Option<Resident>,
}

impl<'a> Subject<'a> {
    pub fn of(universe: &'a Universe, screen: Option<&Gpu>) -> Self {
        let is_on_screen = |resident: &Resident| screen.is_some_and(|gpu| gpu.is(&resident.gpu));
        Self {
            cells: universe,
            world: universe.world(),
            generation: universe.header().clock(),
            resident: universe.resident().filter(is_on_screen),
        }
    }
}

fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// Takes one series of pictures of a board, and its overviews.
#[derive(Default)]
pub struct PictureMaker {
    series: Series,
    /// The bounds and the kind of cell of the board, and the history that began with them.
    board: Option<((Rect, CellKind), u64)>,
    stopwatch: Option<Stopwatch>,
    lap: Option<Lap>,
    device_time: Duration,
    /// Whether the device has given a time that cannot be right.
    doubts_clock: bool,
    /// On a device with no clock: the level of the last picture that was waited for, and how many
    /// have been taken since.
    waited: Option<(u32, u32)>,
}

impl PictureMaker {
    pub fn new(series: Series) -> Self {
        Self { series, ..Self::default() }
    }

    /// `look` must [suit](Look::suits) the board.
    pub fn take(&mut self, subject: &Subject<'_>, look: Look) -> Result<Picture> {
        let (picture, lap) = self.make(subject, look)?;
        self.note_lap(lap, look.blocks.level)?;
        Ok(picture)
    }

    /// All of `rect`, small, with its groups in the colours that they have in other pictures.
    pub fn overview(&mut self, subject: &Subject<'_>, rect: Rect) -> Result<Picture> {
        Ok(Picture { series: Series::Overview, ..self.make(subject, Look::overview(rect))?.0 })
    }

    pub fn magnified(&mut self, subject: &Subject<'_>, look: Look) -> Result<Picture> {
        Ok(Picture { series: Series::Magnified, ..self.make(subject, look)?.0 })
    }

    /// What a recent picture cost the device, after [`take`](Self::take) had returned.
    pub fn device_time(&self) -> Duration {
        self.device_time
    }

    fn note_lap(&mut self, lap: Option<Lap>, level: u32) -> Result<()> {
        const BETWEEN_WAITS: u32 = 64;
        /// A wait this long may be all for the frames ahead in the queue.
        const FRAMES_AHEAD: Duration = Duration::from_millis(50);
        match lap {
            Some(lap) if lap.is_timed() && !self.doubts_clock => {
                // The host's clock is no help here, as the lap has lain since the last picture.
                if let Some(over) = self.lap.take_if(|lap| lap.is_over()) {
                    let time = over.device_time()?;
                    self.doubts_clock = time.is_none();
                    self.device_time = time.unwrap_or_default();
                }
                self.lap.get_or_insert(lap);
            }
            // Without a clock, only waiting shows what a picture costs, and that may miss a frame.
            Some(lap) => match &mut self.waited {
                Some((known, since)) if *known == level && *since < BETWEEN_WAITS => *since += 1,
                _ => {
                    self.device_time = lap.wait(Instant::now())?.saturating_sub(FRAMES_AHEAD);
                    self.waited = Some((level, 0));
                }
            },
            None => self.device_time = Duration::ZERO,
        }
        Ok(())
    }

    fn make(&mut self, subject: &Subject<'_>, look: Look) -> Result<(Picture, Option<Lap>)> {
        let (World { rule, topology, .. }, serial) = (subject.world, next_serial());
        let sort = (topology.rect(), rule.kind());
        self.board.take_if(|(known, _)| *known != sort);
        let (_, history) = *self.board.get_or_insert((sort, serial));

        let gather = match rule.kind() {
            CellKind::States(_) | CellKind::Marked(_) if look.blocks.level == 0 => Gather::Planes,
            CellKind::States(_) | CellKind::Marked(_) => Gather::Counts,
            CellKind::Grains | CellKind::Entropy => Gather::Samples,
        };
        // A count is worth its cost only on an endless board, where a lone object could never be
        // found again.
        let needs_counts = gather == Gather::Samples
            && look.blocks.level >= FIRST_LONE_LEVEL
            && topology.is_endless();
        let has_states = gather == Gather::Counts && shows_legend(look.colouring, rule);
        let occupancy =
            has_states.then_some(Gather::ListedStates).or(needs_counts.then_some(Gather::Counts));
        let mut lap: Option<Lap> = None;
        let mut gathered = |gather: Gather| -> Result<Values> {
            let Some(resident) = &subject.resident else { return on_host(subject, look, gather) };
            self.stopwatch.take_if(|stopwatch| !stopwatch.is_of(&resident.gpu));
            let stopwatch = self.stopwatch.get_or_insert_with(|| Stopwatch::new(&resident.gpu));
            let mut encoder = stopwatch.start("picture");
            let mut gathers = vec![(resident, gather)];
            if gather == Gather::ListedStates && rule.states() > u16::from(presence::LISTED) + 1 {
                gathers.insert(0, (resident, Gather::HighestState));
            }
            let (values, _jobs) = on_device(&mut encoder, &gathers, subject.world, look)?;
            lap = Some(stopwatch.submit(encoder));
            Ok(values)
        };
        let picture = Picture {
            look,
            topology: *topology,
            rule: rule.clone(),
            generation: subject.generation,
            series: self.series,
            serial,
            history,
            values: gathered(gather)?,
            occupancy: occupancy.map(&mut gathered).transpose()?,
            marks: None,
        };
        if subject.resident.is_none() {
            self.lap = None;
        }
        Ok((picture, lap))
    }
}

/// The sum of what is gathered from each of `boards`, and what must live until that is submitted.
fn on_device(
    encoder: &mut Commands,
    boards: &[(&Resident, Gather)],
    world: &World,
    look: Look,
) -> Result<(Values, Vec<Lease>)> {
    let (first, gather) = boards[0];
    let bytes = first.bytes(gather, look.blocks.size).next_multiple_of((4 * ROW_WORDS).into());
    let words = first.cleared(encoder, bytes);
    let target = Target { size: look.blocks.size, pieces: &look.pieces(world.topology) };
    let mut jobs: Vec<Lease> = Vec::new();
    for &(board, gather) in boards {
        jobs.push(board.gather(encoder, gather, target, &words)?);
    }
    Ok((Values::OnDevice { gpu: first.gpu.clone(), words, gather, planes: first.planes }, jobs))
}

fn on_host(subject: &Subject<'_>, look: Look, gather: Gather) -> Result<Values> {
    let (cells, topology) = (subject.cells, subject.world.topology);
    Ok(match gather {
        Gather::Planes => Values::Cells(read(subject, look)?),
        Gather::Counts => Values::Shares(look.gather(topology, |blocks| cells.density(blocks))?),
        Gather::HighestState | Gather::ListedStates => {
            Values::Words(look.gather(topology, |blocks| cells.states(blocks))?)
        }
        Gather::Samples | Gather::Fingerprints { .. } => {
            let states = look.gather(topology, |blocks| cells.sample(blocks))?;
            let word =
                if cells.kind().has_groups() { word_with_group } else { |state| state as u32 };
            Values::Words(states.into_iter().map(word).collect())
        }
    })
}

fn word_with_group(state: u64) -> u32 {
    let cell = Cell::from(state);
    let group = cell.group.checked_sub(1).map_or(0, |before: u32| before % GROUP_LIMIT + 1);
    u64::from(Cell { group, ..cell }) as u32
}

/// Where a piece begins in its look.
fn corner_of(piece: &Piece, look: Look) -> Offset {
    let (start, width) = (piece.start as i64, i64::from(look.blocks.size.width));
    Offset::new(start % width, start / width)
}

fn read(subject: &Subject<'_>, look: Look) -> Result<Cells> {
    let pieces = look.pieces(subject.world.topology);
    if let [whole] = &pieces[..] {
        return subject.cells.read(whole.blocks.cells());
    }
    let mut cells = Cells::new(look.blocks.size, subject.cells.kind().planes())?;
    for piece in &pieces {
        cells.paste(corner_of(piece, look), &subject.cells.read(piece.blocks.cells())?);
    }
    Ok(cells)
}

/// The [marks](Picture::marks) for pictures of two boards.
pub fn marks([ours, theirs]: [&Subject<'_>; 2], look: Look) -> Result<Arc<Values>> {
    if let (Some(first), Some(second)) = (&ours.resident, &theirs.resident) {
        let mut encoder = first.gpu.commands("marks");
        let boards = [(first, true), (second, false)]
            .map(|(board, adds)| (board, Gather::Fingerprints { adds }));
        let (marks, _jobs) = on_device(&mut encoder, &boards, ours.world, look)?;
        first.gpu.submit(encoder);
        return Ok(Arc::new(marks));
    }
    let mut marks = Cells::new(look.blocks.size, 1)?;
    let sides = [Unnumbered(ours.cells), Unnumbered(theirs.cells)];
    for piece in look.pieces(ours.world.topology) {
        let (Blocks { level, first, .. }, start) = (piece.blocks, corner_of(&piece, look));
        compare::each_difference(
            [&sides[0], &sides[1]],
            piece.blocks.cells(),
            |corner, found, _| {
                for [x, y] in found.positions() {
                    let cell = corner + Offset::new(x.into(), y.into());
                    let x = (cell.x >> level) - first.x + start.dx;
                    let y = (cell.y >> level) - first.y + start.dy;
                    marks.set(x as u32, y as u32, 1);
                }
            },
        )?;
    }
    Ok(Arc::new(Values::Cells(marks)))
}
