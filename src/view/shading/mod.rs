//! Turns pictures into textures of tones, with `shaders/view/tones.wgsl`, on the device that draws.

mod job;
mod names;
#[cfg(feature = "window")]
mod ramp_reader;
mod textures;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use job::{Method, Pass, Past, Variant};
use names::Names;
#[cfg(feature = "window")]
pub use ramp_reader::RampReader;
use textures::{Kept, TONES, Words};
pub use textures::{table, texture_size, write_rows, write_table};
use wgpu::{BindingResource, BindingType, BufferUsages, CommandEncoder, TextureView};

use super::picture::{Picture, Series};
use super::tones;
use crate::error::Result;
use crate::gpu::layout::{self, COLOURS, UNIFORM, WORDS};
use crate::gpu::{Gpu, Triangles, render_pass};
use crate::space::Size;

const LABEL: &str = "tones";
const BINDINGS: &[BindingType] =
    &[UNIFORM, WORDS, WORDS, WORDS, COLOURS, COLOURS, COLOURS, COLOURS, COLOURS];

/// Where a picture's tones, its cells' traces and its gauge go.
#[derive(Default)]
struct Sheet {
    tones: Kept,
    traces: Kept,
    gauge: Kept,
}

/// What is kept of one series.
#[derive(Default)]
struct Sheets {
    /// The last picture, which is on `front`.
    past: Option<Past>,
    front: Sheet,
    back: Sheet,
}

/// One [`Shading`] for the window and for the jobs that record it.
#[derive(Clone)]
pub struct SharedShading(Gpu, Arc<Mutex<Shading>>);

impl SharedShading {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.clone(), Arc::new(Mutex::new(Shading::new(gpu))))
    }

    pub fn gpu(&self) -> &Gpu {
        &self.0
    }

    fn lock(&self) -> MutexGuard<'_, Shading> {
        self.1.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// As [`Shading::tones`].
    pub fn tones(&self, picture: &Picture) -> Result<Option<TextureView>> {
        self.lock().tones(picture)
    }

    /// Whether the device can take a word for each sample of a picture of `size`, and give it back.
    pub fn can_hold(&self, size: Size) -> bool {
        let limits = self.0.device.limits();
        let side = limits.max_texture_dimension_2d;
        let folded = 4 * u64::from(textures::row_words(&self.0)) * u64::from(side);
        // A device that cannot compute has no storage buffers, and needs none.
        let bound = Some(limits.max_storage_buffer_binding_size).filter(|&most| most > 0);
        let most = folded.min(limits.max_buffer_size).min(bound.unwrap_or(u64::MAX));
        size.width.max(size.height) <= side
            && 4 * u64::from(size.width + 64) * u64::from(size.height + 64) <= most
    }

    /// Frees what pictures of [`Series::Still`] have taken, which may be far larger than the window's.
    pub fn forget_stills(&self) {
        let shading = &mut *self.lock();
        shading.series[Series::Still as usize] = Sheets::default();
        shading.values = Words::default();
        shading.occupancy = Words::default();
    }
}

pub struct Shading {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipelines: HashMap<(Variant, Pass), wgpu::RenderPipeline>,
    series: [Sheets; 5],
    names: Names,
    /// These serve every picture, since each is a submission of its own.
    job: wgpu::Buffer,
    tables: TextureView,
    values: Words,
    occupancy: Words,
    marks: Words,
    tiles: Kept,
}

impl Shading {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Self {
            gpu: gpu.clone(),
            layout: layout::drawing_group(gpu, LABEL, BINDINGS),
            pipelines: HashMap::new(),
            series: Default::default(),
            names: Names::new(gpu),
            job: gpu.zeroed_buffer(LABEL, size_of::<job::ShadingJob>() as u64, usage),
            tables: table(gpu, "tables of tones"),
            values: Words::default(),
            occupancy: Words::default(),
            marks: Words::default(),
            tiles: Kept::default(),
        }
    }

    /// A texture whose top left has a texel for each of the picture's samples: the tone, the tone at
    /// the generation pictured before, 255 for a mark, and the state or the density. The second is
    /// instead the glow of a density, or the strength of a block's state. For grains and
    /// Entropy's cells a tone is a [shade](crate::space::shade), and the cells of a group have a
    /// state from 2 up that tells it from others.
    ///
    /// It holds until the next picture of the series. There is none for an earlier picture, or for
    /// one on another device.
    pub fn tones(&mut self, picture: &Picture) -> Result<Option<TextureView>> {
        let index = picture.series as usize;
        let last = self.series[index].past.map_or(0, |past| past.serial);
        if picture.serial < last || !picture.values.can_reach(&self.gpu) {
            return Ok(None);
        }
        if picture.serial > last {
            self.shade(picture)?;
        }
        Ok(self.series[index].front.tones.view())
    }

    /// The series whose last picture is this one's past, if any is.
    fn source_of(&self, picture: &Picture) -> Option<&Sheets> {
        let own = &self.series[picture.series as usize];
        let is_known = own.past.is_some_and(|past| past.history == picture.history);
        match picture.series {
            Series::Board | Series::Rival | Series::Still | Series::Magnified if is_known => {
                Some(own)
            }
            // These start with the ages that the board has.
            Series::Rival | Series::Still => Some(&self.series[Series::Board as usize]),
            Series::Board | Series::Overview | Series::Magnified => None,
        }
    }

    fn shade(&mut self, picture: &Picture) -> Result<()> {
        let (gpu, size) = (&self.gpu.clone(), picture.look.blocks.size);
        let variant = Variant::of(picture);
        let source = self.source_of(picture);
        let job = job::of(picture, source.and_then(|sheets| sheets.past));
        // What a pass does not read is bound to the tables.
        let or_tables = |view: Option<TextureView>| view.unwrap_or_else(|| self.tables.clone());
        let past_tones = or_tables(source.and_then(|sheets| sheets.front.tones.view()));
        let past_traces = or_tables(source.and_then(|sheets| sheets.front.traces.view()));
        let past_gauge = or_tables(source.and_then(|sheets| sheets.front.gauge.view()));
        gpu.queue.write_buffer(&self.job, 0, bytemuck::bytes_of(&job));
        // A picture with a gauge takes its tones from that.
        if !variant.has_gauge() {
            write_table(gpu, &self.tables, &tones::tables(picture.look.colouring, &picture.rule));
        }

        let mut encoder = gpu.encoder(LABEL);
        let named = (variant.method == Method::Groups)
            .then(|| self.names.give(&mut encoder, picture))
            .transpose()?;
        let values =
            self.values.load(gpu, &mut encoder, named.as_ref().unwrap_or(&picture.values), size);
        let occupancy =
            picture.occupancy.as_ref().map(|it| self.occupancy.load(gpu, &mut encoder, it, size));
        let marks = picture.marks.as_ref().map(|it| self.marks.load(gpu, &mut encoder, it, size));
        let [occupancy, marks] =
            [occupancy, marks].map(|view| view.unwrap_or_else(|| values.clone()));
        let group = |shading: &Self, tiles: &TextureView, gauge: &TextureView| {
            let views = [
                &values,
                &occupancy,
                &marks,
                &shading.tables,
                &past_tones,
                &past_traces,
                tiles,
                gauge,
            ];
            let mut resources = vec![shading.job.as_entire_binding()];
            resources.extend(views.map(BindingResource::TextureView));
            gpu.bind(LABEL, &shading.layout, &resources)
        };

        let sheets = &mut self.series[picture.series as usize];
        let tones = sheets.back.tones.at_least(gpu, LABEL, size, TONES);
        let pass = match variant.method {
            Method::Ages => Pass::Ages,
            _ if variant.is_watched => Pass::Watched,
            _ => Pass::Samples,
        };
        let traces = (pass != Pass::Samples)
            .then(|| sheets.back.traces.exactly(gpu, "traces", texture_size(&tones), TONES));
        let gauge = sheets.back.gauge.exactly(gpu, "gauge", job::GAUGE, TONES);
        std::mem::swap(&mut sheets.front, &mut sheets.back);
        sheets.past = Some(Past::of(picture));

        if variant.has_gauge() {
            let with_past = group(self, &self.tables, &past_gauge);
            let used = if variant.method == Method::States { job::GAUGE } else { Size::new(1, 1) };
            self.record(&mut encoder, (variant, Pass::Gauge), &with_past, &[&gauge], used, 1);
        }
        let without_tiles = group(self, &self.tables, &gauge);
        let targets: Vec<&TextureView> = [&tones].into_iter().chain(&traces).collect();
        self.record(&mut encoder, (variant, pass), &without_tiles, &targets, size, 1);
        if job::has_spots(picture) {
            let grid = Size::new(size.width.div_ceil(job::TILE), size.height.div_ceil(job::TILE));
            let tiles = self.tiles.at_least(gpu, "tiles", grid, TONES);
            self.record(
                &mut encoder,
                (variant, Pass::CountTiles),
                &without_tiles,
                &[&tiles],
                grid,
                1,
            );
            let with_tiles = group(self, &tiles, &gauge);
            self.record(
                &mut encoder,
                (variant, Pass::Spots),
                &with_tiles,
                &[&tones],
                size,
                grid.area() as u32,
            );
        }
        gpu.submit_uncounted(encoder.finish());
        Ok(())
    }

    /// Draws `triangles` into the top left of `targets`, as far as `size`.
    fn record(
        &mut self,
        encoder: &mut CommandEncoder,
        (variant, pass): (Variant, Pass),
        group: &wgpu::BindGroup,
        targets: &[&TextureView],
        size: Size,
        triangles: u32,
    ) {
        let pipeline = self.pipelines.entry((variant, pass)).or_insert_with(|| {
            let source = variant.source(textures::row_words(&self.gpu));
            let formats = vec![TONES; targets.len()];
            self.gpu.render_pipeline(
                LABEL,
                &source,
                &self.layout,
                Triangles::opaque(pass.entry_points(), &formats),
            )
        });
        let mut pass = render_pass(LABEL, encoder, targets, None);
        pass.set_viewport(0.0, 0.0, size.width as f32, size.height as f32, 0.0, 1.0);
        pass.set_scissor_rect(0, 0, size.width, size.height);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3 * triangles, 0..1);
    }
}
