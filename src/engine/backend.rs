//! The kinds of engine, and what is known of each before it has a board.

use std::sync::Arc;

use super::twisted::Twisted;
use super::{Engine, cpu, gpu, hash, reference};
use crate::error::Result;
use crate::gpu::{Gpu, Notice};
use crate::rule::Rule;
use crate::space::{Arena, World};

type Maker = dyn Fn(Arena) -> Result<Box<dyn Engine>> + Send + Sync;

type Opener = dyn Fn() -> Result<Backend> + Send + Sync;

/// Given the work that is left, as [`choice::work`](super::choice::work) counts it, gives the
/// backend for that. It gives `None` while the work is too little to choose again.
type Promoter = dyn Fn(u128) -> Option<Result<Backend>> + Send + Sync;

/// The fast engines know no twisted edges, and are wrapped for them.
fn with_twists(
    is_on_device: bool,
    make: impl Fn(Arena) -> Result<Box<dyn Engine>> + Send + Sync + 'static,
) -> Arc<Maker> {
    Arc::new(move |arena: Arena| match arena.edges.twist() {
        Some(_) => Ok(Box::new(Twisted::new(arena, is_on_device, &make)?)),
        None => make(arena),
    })
}

/// A kind of engine, ready to make one for any arena.
#[derive(Clone)]
pub struct Backend {
    pub name: &'static str,
    /// What the engine runs on.
    pub adapter: String,
    pub make: Arc<Maker>,
    pub device: Option<(Gpu, gpu::Options)>,
    /// Whether, under a rule, empty space takes neither time nor memory until something reaches it.
    pub spares_empty_space: fn(&Rule) -> bool,
    /// What takes over a board that this one refuses or fails on, where the user left the choice open.
    pub fallback: Option<Box<Backend>>,
    /// `Some` for the `hash` engine, which holds a tree and makes no engine for an arena.
    pub hash: Option<hash::Options>,
    /// Under `auto`, opens the engine that this one takes turns with. One of the two is `hash`.
    pub alternative: Option<Arc<Opener>>,
    /// Under `auto`, for a pattern that would repay a GPU only if it grew.
    pub promotion: Option<Arc<Promoter>>,
    /// What the user has yet to hear, such as why this is not the GPU.
    pub notice: Notice,
}

impl Backend {
    pub fn gpu(gpu: Gpu, options: gpu::Options) -> Self {
        Self {
            name: "gpu",
            adapter: gpu.name(),
            device: Some((gpu.clone(), options)),
            spares_empty_space: |_| false,
            fallback: None,
            hash: None,
            alternative: None,
            promotion: None,
            notice: gpu.notice.clone(),
            make: with_twists(true, move |arena| gpu::engine(gpu.clone(), options, arena)),
        }
    }

    pub fn cpu(options: cpu::Options) -> Self {
        let threads = cpu::Threads::new(options.threads);
        Self {
            name: "cpu",
            adapter: cpu::describe(&threads),
            device: None,
            spares_empty_space: if options.sleep { cpu::spares_empty_space } else { |_| false },
            fallback: None,
            hash: None,
            alternative: None,
            promotion: None,
            notice: Notice::default(),
            make: with_twists(false, move |arena| cpu::engine(threads.clone(), options, arena)),
        }
    }

    pub fn reference() -> Self {
        Self {
            name: "reference",
            adapter: "CPU".into(),
            device: None,
            spares_empty_space: |_| false,
            fallback: None,
            hash: None,
            alternative: None,
            promotion: None,
            notice: Notice::default(),
            make: Arc::new(reference::engine),
        }
    }

    pub fn hash(options: hash::Options) -> Self {
        let threads = if options.threads == 1 { "thread" } else { "threads" };
        Self {
            name: "hash",
            adapter: format!("CPU, {} {threads}", options.threads),
            hash: Some(options),
            make: Arc::new(|arena| Err(hash::check(&arena.into()).expect_err("it has edges"))),
            ..Self::reference()
        }
    }

    /// This engine, taking turns with `other`.
    pub fn alternating_with(self, other: Self) -> Self {
        Self { alternative: Some(Arc::new(move || Ok(other.clone()))), ..self }
    }

    /// The [alternative](Self::alternative), with this one as its own.
    pub fn swapped(&self) -> Option<Result<Self>> {
        let back = Self { alternative: None, ..self.clone() };
        Some(self.alternative.as_ref()?().map(|other: Self| other.alternating_with(back)))
    }

    /// Whether this is the `hash` engine or takes turns with it, and that steps `world`.
    pub fn may_hash(&self, world: &World) -> bool {
        (self.hash.is_some() || self.alternative.is_some()) && hash::refusal(world).is_none()
    }

    /// This engine, with none to take over from it.
    pub fn alone(&self) -> Self {
        Self { fallback: None, alternative: None, promotion: None, ..self.clone() }
    }

    /// Fails once the device is lost or has run out of memory. Its engines are then of no use.
    pub fn check(&self) -> Result<()> {
        self.device.as_ref().map_or(Ok(()), |(gpu, _)| gpu.probe())
    }

    /// Whether the device has been found to give wrong cells, which a new one would too.
    pub fn is_untrusted(&self) -> bool {
        self.device.as_ref().is_some_and(|(gpu, _)| gpu.is_untrusted())
    }

    /// The same on a new device. All that is on the old one is freed.
    pub fn renewed(&self) -> Result<Self> {
        let Some((old, options)) = &self.device else { return Ok(self.clone()) };
        tracing::info!(adapter = self.adapter, "replacing the device");
        let (fallback, alternative) = (self.fallback.clone(), self.alternative.clone());
        Ok(Self { fallback, alternative, ..Self::gpu(old.renewed()?, *options) })
    }

    /// An engine with an empty board at generation 0.
    pub fn engine(&self, arena: Arena) -> Result<Box<dyn Engine>> {
        arena.check()?;
        (self.make)(arena)
    }
}
