//! The kinds of engine, and what is known of each before it has a board.

use std::sync::Arc;
use std::time::Duration;

use super::twisted::Twisted;
use super::{Engine, cpu, gpu, hash, reference};
use crate::error::{Error, Result};
use crate::gpu::{Candidates, Gpu, Notice, Retired};
use crate::rule::Rule;
use crate::space::{Arena, World};

type Opener = dyn Fn() -> Result<Backend> + Send + Sync;

/// Given the work that is left, as [`choice::work`](super::choice::work) counts it, gives the
/// backend for that. It gives `None` while the work is too little to choose again.
type Promoter = dyn Fn(u128) -> Option<Result<Backend>> + Send + Sync;

/// What makes a test's own engines.
#[cfg(test)]
type Maker = dyn Fn(Arena) -> Result<Box<dyn Engine>> + Send + Sync;

#[derive(Clone)]
pub enum BackendKind {
    Reference,
    Cpu(cpu::Threads, cpu::Options),
    Gpu(Gpu, gpu::Options),
    /// HashLife holds a tree of the whole plane, and no arena.
    Hash(hash::Options),
}

/// A kind of engine, ready to take a board, and those that may take the board over under `auto`.
#[derive(Clone)]
pub struct Backend {
    pub kind: BackendKind,
    /// What takes over a board that this one refuses or fails on.
    pub fallback: Option<Box<Backend>>,
    /// The adapters that come before the fallback, if this one's is at fault.
    pub other_adapters: Option<Candidates>,
    /// Opens the engine that this one takes turns with. One of the two is `hash`.
    pub alternative: Option<Arc<Opener>>,
    /// For a pattern that would repay a GPU only if it grew.
    pub promotion: Option<Arc<Promoter>>,
    /// What the user has yet to hear, such as why this is not the GPU.
    pub notice: Notice,
    /// A name and engines that stand in for those of the kind.
    #[cfg(test)]
    pub stand_in: Option<(&'static str, Arc<Maker>)>,
}

impl Backend {
    fn new(kind: BackendKind) -> Self {
        Self {
            kind,
            fallback: None,
            other_adapters: None,
            alternative: None,
            promotion: None,
            notice: Notice::default(),
            #[cfg(test)]
            stand_in: None,
        }
    }

    pub fn gpu(gpu: Gpu, options: gpu::Options) -> Self {
        Self { notice: gpu.notice.clone(), ..Self::new(BackendKind::Gpu(gpu, options)) }
    }

    pub fn cpu(options: cpu::Options) -> Self {
        Self::new(BackendKind::Cpu(cpu::Threads::new(options.threads), options))
    }

    pub fn reference() -> Self {
        Self::new(BackendKind::Reference)
    }

    pub fn hash(options: hash::Options) -> Self {
        Self::new(BackendKind::Hash(options))
    }

    pub fn name(&self) -> &'static str {
        #[cfg(test)]
        if let Some((name, _)) = self.stand_in {
            return name;
        }
        match self.kind {
            BackendKind::Reference => "reference",
            BackendKind::Cpu(..) => "cpu",
            BackendKind::Gpu(..) => "gpu",
            BackendKind::Hash(_) => "hash",
        }
    }

    /// What the engine runs on.
    pub fn adapter(&self) -> String {
        match &self.kind {
            BackendKind::Reference => "CPU".into(),
            BackendKind::Cpu(threads, _) => cpu::describe(threads),
            BackendKind::Gpu(gpu, _) => gpu.name(),
            BackendKind::Hash(hash::Options { threads: 1, .. }) => "CPU, 1 thread".into(),
            BackendKind::Hash(hash::Options { threads, .. }) => format!("CPU, {threads} threads"),
        }
    }

    pub fn device(&self) -> Option<&Gpu> {
        if let BackendKind::Gpu(gpu, _) = &self.kind { Some(gpu) } else { None }
    }

    pub fn is_hash(&self) -> bool {
        matches!(self.kind, BackendKind::Hash(_))
    }

    /// Whether, under `rule`, empty space takes neither time nor memory until something reaches it.
    pub fn spares_empty_space(&self, rule: &Rule) -> bool {
        matches!(self.kind, BackendKind::Cpu(_, cpu::Options { sleep: true, .. }))
            && cpu::spares_empty_space(rule)
    }

    /// This engine, taking turns with `other`.
    pub fn alternating_with(self, other: Self) -> Self {
        Self { alternative: Some(Arc::new(move || Ok(other.clone()))), ..self }
    }

    /// The [alternative](Self::alternative), with this one as its own. Without one, it is this one.
    pub fn swapped(self) -> Result<Self> {
        let Some(open) = self.alternative.clone() else { return Ok(self) };
        Ok(open()?.alternating_with(Self { alternative: None, ..self }))
    }

    /// Whether this is the `hash` engine or takes turns with it, and that steps `world`.
    pub fn may_hash(&self, world: &World) -> bool {
        (self.is_hash() || self.alternative.is_some()) && hash::refusal(world).is_none()
    }

    /// Whether a board may come to be on a GPU that has a [successor](Self::successor).
    pub fn may_fall_back(&self) -> bool {
        self.fallback.is_some()
            || self.other_adapters.is_some()
            || self.is_hash() && self.alternative.is_some()
    }

    /// What takes over a board that this engine has refused or failed on: the next adapter that
    /// works if the device is at fault, and else the fallback.
    pub fn successor(&self) -> Option<Self> {
        if self.device().is_some_and(Gpu::has_failed)
            && let Some(next) = self.without_device().and_then(|it| it.on_next_adapter())
        {
            return Some(next);
        }
        self.fallback.as_deref().cloned()
    }

    /// This engine, with none to take over from it.
    pub fn alone(&self) -> Self {
        Self {
            fallback: None,
            other_adapters: None,
            alternative: None,
            promotion: None,
            ..self.clone()
        }
    }

    /// Fails once the device is lost or has run out of memory. Its engines are then of no use.
    pub fn check(&self) -> Result<()> {
        self.device().map_or(Ok(()), Gpu::probe)
    }

    /// Whether the device has been found to give wrong cells, which a new one would too.
    pub fn is_untrusted(&self) -> bool {
        self.device().is_some_and(Gpu::is_untrusted)
    }

    /// `None` unless it has a device.
    pub fn without_device(&self) -> Option<Deviceless> {
        let BackendKind::Gpu(gpu, options) = &self.kind else { return None };
        Some(Deviceless {
            options: *options,
            is_for_window: gpu.is_for_window,
            fallback: self.fallback.clone(),
            other_adapters: self.other_adapters.clone(),
            alternative: self.alternative.clone(),
        })
    }

    /// An engine with an empty board at generation 0.
    pub fn engine(&self, arena: Arena) -> Result<Box<dyn Engine>> {
        arena.check()?;
        #[cfg(test)]
        if let Some((_, make)) = &self.stand_in {
            return make(arena);
        }
        // The fast engines know no twisted edges, and are wrapped for them.
        if arena.edges.twist().is_some() && !matches!(self.kind, BackendKind::Reference) {
            let make = |arena: Arena| self.bare_engine(arena);
            return Ok(Box::new(Twisted::new(arena, self.device().is_some(), make)?));
        }
        self.bare_engine(arena)
    }

    fn bare_engine(&self, arena: Arena) -> Result<Box<dyn Engine>> {
        match &self.kind {
            BackendKind::Reference => reference::engine(arena),
            BackendKind::Cpu(threads, options) => cpu::engine(threads.clone(), *options, arena),
            BackendKind::Gpu(gpu, options) => gpu::engine(gpu.clone(), *options, arena),
            BackendKind::Hash(_) => Err(Error::Usage("the hash engine takes no bounds".into())),
        }
    }
}

/// All of a `gpu` backend but its device, so that a lost one can be let go and the rest be kept.
pub struct Deviceless {
    options: gpu::Options,
    is_for_window: bool,
    fallback: Option<Box<Backend>>,
    other_adapters: Option<Candidates>,
    alternative: Option<Arc<Opener>>,
}

impl Deviceless {
    fn on(&self, gpu: Gpu, other_adapters: Option<Candidates>) -> Backend {
        let (fallback, alternative) = (self.fallback.clone(), self.alternative.clone());
        Backend { fallback, other_adapters, alternative, ..Backend::gpu(gpu, self.options) }
    }

    /// The backend on a new device in place of `lost`, if one opens before `patience` is up.
    pub fn renewed(&self, lost: &Retired, patience: Duration) -> Option<Backend> {
        tracing::info!(adapter = lost.adapter.name, "replacing the device");
        Some(self.on(lost.reopen(patience, || ()).ok()?, self.other_adapters.clone()))
    }

    /// The backend on the first of the other adapters that works.
    pub fn on_next_adapter(&self) -> Option<Backend> {
        let mut others = self.other_adapters.clone()?;
        let gpu = others.open_next(self.is_for_window).ok()?;
        Some(self.on(gpu, Some(others).filter(|others| !others.is_empty())))
    }
}
