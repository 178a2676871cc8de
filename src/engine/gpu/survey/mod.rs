//! Pictures and counts of a board, made on the device that holds it, by shaders that serve every
//! family. Nothing here waits for its result, or brings a cell to the host, unless it says so.

mod job;
mod stash;

use std::ops::Range;

use job::{Dispatch, SurveyJob};
pub use job::{Part, Piece};
pub use stash::Stash;
use wgpu::{BindGroup, BindingType, Buffer, BufferUsages};

use crate::error::Result;
use crate::gpu::layout::{self, RESULTS, UNIFORMS};
use crate::gpu::{Commands, Gpu, Later, Lease};
use crate::space::{Blocks, Point, Rect, Region, Size, memory};

const LABEL: &str = "survey";
const SOURCE: &str = include_str!("../../../../shaders/survey.wgsl");
const OWN: &[BindingType] = &[UNIFORMS, RESULTS];
pub const USAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// In an Entropy cell's word, groups are numbered round again after so many.
pub const GROUP_LIMIT: u32 = 1 << 22;

/// A board's cells where they lie, for as long as it is not stepped or changed.
pub struct Resident {
    pub gpu: Gpu,
    /// WGSL with group 0, and the functions that `shaders/survey.wgsl` asks of a family.
    pub(super) source: String,
    pub(super) bindings: Vec<BindingType>,
    /// Some rows of the arena, and the group 0 that reaches them.
    pub(super) slabs: Vec<(Range<u32>, BindGroup)>,
    /// The bit planes that may be in use.
    pub planes: u32,
    /// They do not overlap.
    pub parts: Vec<Part>,
}

/// What is found out of each block of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gather {
    /// At level 0, the words of a [`Cells`](crate::space::Cells).
    Planes,
    /// A word with its population, modulo 2³².
    Counts,
    /// A word with its first cell.
    Samples,
    /// The top byte of its word of [presence](crate::space::presence). That must come first.
    HighestState,
    /// The rest of that word.
    ListedStates,
    /// A word that depends on all of its cells, added or taken away. So two boards leave 0 where
    /// they agree. Where they differ they leave it in one case of 2¹⁶ at most, and never for one bit.
    Fingerprints { adds: bool },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measure {
    pub population: u64,
    pub extent: Option<Rect>,
}

/// Where the results go: the samples of a picture of `size`, which is made up of `pieces`.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub size: Size,
    pub pieces: &'a [Piece],
}

impl Part {
    /// All of an arena, as a board of its own.
    pub(super) fn whole(size: Size) -> Vec<Self> {
        vec![Self { region: size.region(), corner: Point::ORIGIN }]
    }
}

impl Resident {
    /// How many bytes the results for a picture of `size` take.
    pub fn bytes(&self, gather: Gather, size: Size) -> u64 {
        match gather {
            Gather::Planes => {
                8 * u64::from(size.width.div_ceil(64) * self.planes) * u64::from(size.height)
            }
            _ => 4 * size.area(),
        }
    }

    /// Cuts `part` at the slabs, and into bands of at most `cells`.
    fn bands(&self, part: Part, cells: u64) -> impl Iterator<Item = (usize, Part)> {
        /// With 8 rows to a workgroup, this keeps within 65,535 of them.
        const MOST_ROWS: u64 = 1 << 18;
        let rows = (cells / u64::from(part.region.size.width)).clamp(64, MOST_ROWS) as u32;
        self.slabs.iter().enumerate().flat_map(move |(slab, (own, _))| {
            let own = Region::new(0, own.start, crate::space::MAX_SIDE, own.len() as u32);
            let bands = part.region.intersection(own).into_iter().flat_map(move |it| it.cut(rows));
            bands.filter_map(move |band: Region| Some((slab, part.in_region(band)?)))
        })
    }

    /// Runs the shader's function `kernel` on each of `parts`, for which `plan` gives the job.
    /// The last of the work is left in `encoder`. Before that, a huge board takes several
    /// submissions, between which frames get their turn.
    fn run<T: Copy>(
        &self,
        encoder: &mut Commands,
        kernel: &str,
        parts: impl IntoIterator<Item = (Part, T)>,
        plan: impl Fn(Part, T) -> Option<Dispatch>,
        results: &Buffer,
    ) -> Result<Lease> {
        const STRIDE: usize = 256;
        let gpu = &self.gpu;
        let most_cells: u64 = if gpu.is_software() { 1 << 26 } else { 1 << 31 };
        let mut dispatches: Vec<(usize, Dispatch)> = Vec::new();
        for (part, tag) in parts {
            let bands = self.bands(part, most_cells);
            dispatches.extend(bands.filter_map(|(slab, band)| Some((slab, plan(band, tag)?))));
        }
        let mut uniforms: Vec<u8> = vec![0; STRIDE * dispatches.len().max(1)];
        for (bytes, (_, (job, _))) in uniforms.chunks_mut(STRIDE).zip(&dispatches) {
            let job = SurveyJob { planes: self.planes, ..*job };
            bytes[..size_of::<SurveyJob>()].copy_from_slice(bytemuck::bytes_of(&job));
        }
        let jobs =
            gpu.lease(LABEL, uniforms.len() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        gpu.queue.write_buffer(&jobs, 0, &uniforms);
        let size = wgpu::BufferSize::new(size_of::<SurveyJob>() as u64);
        let one_job =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &jobs, offset: 0, size });
        let group = gpu.bind(
            LABEL,
            &layout::group(gpu, LABEL, OWN),
            &[one_job, results.as_entire_binding()],
        );

        // A view that pans would need both forms of `planes`, and only sums take long.
        let is_aligned = ["counts", "fingerprints"].contains(&kernel)
            && dispatches.iter().all(|(_, (job, _))| job.first[0] % 128 == 0);
        let source = format!(
            "const ALIGNED = {is_aligned};\nconst COUNTS = {};\n{}{SOURCE}fn kernel(id: vec2u) {{ {kernel}(id); }}\n",
            kernel == "counts",
            self.source,
        );
        let pipeline =
            gpu.kept_pipeline(&format!("survey {kernel}"), source, &[&self.bindings, OWN])?;

        let mut rest = dispatches.iter().enumerate().peekable();
        let mut running: Option<wgpu::SubmissionIndex> = None;
        loop {
            let (mut pass, mut cells) = (encoder.compute_pass(LABEL), 0);
            pass.set_pipeline(&pipeline);
            while let Some((index, &(slab, (job, [across, down])))) =
                rest.next_if(|_| cells < most_cells)
            {
                pass.set_bind_group(0, &self.slabs[slab].1, &[]);
                pass.set_bind_group(1, &group, &[(STRIDE * index) as u32]);
                pass.dispatch_workgroups(across.div_ceil(8), down.div_ceil(8), 1);
                cells += 128 * u64::from(across) * u64::from(down * job.rows);
            }
            drop(pass);
            if rest.peek().is_none() {
                return Ok(jobs);
            }
            let submission = gpu.submit(std::mem::replace(encoder, gpu.commands(LABEL)));
            if let Some(earlier) = running.replace(submission) {
                gpu.wait(earlier)?;
            }
        }
    }

    /// Adds to `results`, which start as 0. What is returned must live until `encoder` is submitted.
    pub fn gather(
        &self,
        encoder: &mut Commands,
        gather: Gather,
        Target { size, pieces }: Target<'_>,
        results: &Buffer,
    ) -> Result<Lease> {
        let parts = pieces.iter().flat_map(|&piece: &Piece| {
            let parts = self.parts.iter().filter_map(move |part| part.within(piece.blocks.cells()));
            parts.map(move |part: Part| (part, piece))
        });
        let plan = |part: Part, piece: Piece| match gather {
            Gather::Planes => Some(job::planes(part, piece, size.width, self.planes)),
            Gather::Counts => Some(job::sums(part, piece, size.width, 5)),
            Gather::HighestState | Gather::ListedStates => {
                Some(job::sums(part, piece, size.width, 3))
            }
            Gather::Samples => job::samples(part, piece, size.width),
            // A software driver ends loops after 65,535 rounds, which taller strips could take.
            Gather::Fingerprints { adds } => {
                let (job, invocations) = job::sums(part, piece, size.width, 4);
                Some((SurveyJob { factor: if adds { 1 } else { u32::MAX }, ..job }, invocations))
            }
        };
        let kernel = match gather {
            Gather::Planes => "planes",
            Gather::Counts => "counts",
            Gather::Samples => "samples",
            Gather::HighestState => "highest_state",
            Gather::ListedStates => "listed_states",
            Gather::Fingerprints { .. } => "fingerprints",
        };
        self.run(encoder, kernel, parts, plan, results)
    }

    /// A buffer whose first `bytes` are 0 for the commands that follow in `encoder`.
    pub fn cleared(&self, encoder: &mut Commands, bytes: u64) -> Lease {
        let results = self.gpu.lease("survey results", bytes, USAGE);
        encoder.clear_buffer(&results, 0, Some(bytes));
        results
    }

    /// A word for each of `blocks`, on its way to the host.
    pub fn fetch(&self, gather: Gather, blocks: Blocks) -> Result<Later<Vec<u32>>> {
        let (mut encoder, bytes) = (self.gpu.commands(LABEL), self.bytes(gather, blocks.size));
        let results = self.cleared(&mut encoder, bytes);
        let target = Target { size: blocks.size, pieces: &[Piece { start: 0, blocks }] };
        let _jobs = self.gather(&mut encoder, gather, target, &results)?;
        Ok(self.gpu.read_later(encoder, &results, bytes, bytemuck::pod_collect_to_vec))
    }

    /// Waits for a word for each of an arena's `blocks`, and returns what `convert` makes of them.
    fn fetch_all<T: bytemuck::Pod>(
        &self,
        gather: Gather,
        (blocks, level): (Region, u32),
        convert: impl Fn(Blocks, u32) -> T,
    ) -> Result<Vec<T>> {
        const MOST_WORDS: u32 = 1 << 22;
        let mut found: Vec<T> = memory::zeroed(blocks.size.area(), || "a picture".into())?;
        let mut rest = found.iter_mut();
        for band in blocks.cut(MOST_WORDS / blocks.size.width) {
            let blocks = Blocks { level, first: Rect::from(band).corner(), size: band.size };
            for (word, place) in self.fetch(gather, blocks)?.wait()?.into_iter().zip(&mut rest) {
                *place = convert(blocks, word);
            }
        }
        Ok(found)
    }

    /// As [`Engine::density`](crate::engine::Engine::density).
    pub(super) fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.fetch_all(Gather::Counts, (blocks, level), |blocks, count| blocks.share(count.into()))
    }

    /// As [`Engine::sample`](crate::engine::Engine::sample), where a state is its own word.
    pub(super) fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        self.fetch_all(Gather::Samples, (blocks, level), |_, word| word.into())
    }

    /// The population and the bounding box of what lies `within`.
    pub fn measure(&self, within: Rect) -> Result<Later<Measure>> {
        const WORDS: usize = 6;
        let parts: Vec<Part> = self.parts.iter().filter_map(|part| part.within(within)).collect();
        if parts.is_empty() {
            return Ok(Later::known(Measure::default()));
        }
        let (mut encoder, bytes) = (self.gpu.commands(LABEL), (4 * WORDS * parts.len()) as u64);
        let results = self.cleared(&mut encoder, bytes);
        let numbered = parts.iter().copied().zip((0..).step_by(WORDS));
        let plan = |band: Part, start: u32| Some(job::measure(band, start));
        let _jobs = self.run(&mut encoder, "measure", numbered, plan, &results)?;
        Ok(self.gpu.read_later(encoder, &results, bytes, move |bytes: &[u8]| {
            let mut all = Measure::default();
            for (part, bytes) in parts.iter().zip(bytes.chunks(4 * WORDS)) {
                let [low, high, left, top, right, bottom]: [u32; WORDS] =
                    bytemuck::pod_read_unaligned(bytes);
                all.population += u64::from(high) << 32 | u64::from(low);
                let found = Region::between([!left, !top], [right, bottom])
                    .and_then(|it| part.in_region(it));
                all.extent = Rect::hull(all.extent.into_iter().chain(found.map(Part::on_board)));
            }
            all
        }))
    }

    /// Waits for the bounding box of `region` of an arena that is a board of its own.
    pub(super) fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        let extent = self.measure(region.into())?.wait()?.extent;
        Ok(extent.map(|extent: Rect| extent.region_from(Point::ORIGIN)))
    }
}

#[test]
fn the_job_is_laid_out_as_in_the_shader() {
    let declaration = &SOURCE[..SOURCE.find("@group").unwrap()];
    crate::gpu::testing::assert_layout!(
        declaration,
        SurveyJob { first, low, high, skip, place, start, pitch, level, rows, planes, factor }
    );
}
