//! A board being stepped. On an endless axis it grows ahead of the pattern, so that the result
//! is the endless plane's.

use std::time::Duration;

use crate::engine::{Backend, Engine};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::rule::entropy::LEAST_SIDE;
use crate::scene::scene::{Scene, transfer};
use crate::space::{Board, Header, Placed, Region, Size};

pub struct Run {
    backend: Backend,
    engine: Box<dyn Engine>,
    header: Header,
    /// The generation at which the run is meant to end; no room is made for more.
    end: u64,
    /// How many generations can pass before a cell could be born off an endless side.
    clearance: u64,
    /// Why and when the board stopped being the endless plane.
    warning: Option<String>,
}

/// For how many generations to make room around a pattern of `size`, roomiest first, down to `least`.
/// Where room `is_free`, plenty of it saves moving the pattern again and again.
fn margins(size: Size, generations: u64, least: u64, is_free: bool) -> impl Iterator<Item = u32> {
    let modest = if is_free { 4096 } else { 128 };
    let roomy = generations.min((size.width.max(size.height) / 8).max(modest).into()) as u32;
    std::iter::successors(Some(roomy), |&margin| (margin > 0).then_some(margin / 4))
        .filter(move |&margin| u64::from(margin) >= least)
}

/// The size of a board with room for `pattern` to spread for `generations` on the endless axes,
/// and how far the cells move.
fn frame(header: &Header, pattern: Region, generations: u32) -> Result<(Size, [i64; 2])> {
    let least = if matches!(header.world.rule, Rule::Entropy(_)) { LEAST_SIDE / 2 } else { 0 };
    let margin = (generations * header.world.rule.reach()).max(least);
    let [(width, dx), (height, dy)] = [0, 1].map(|axis| match header.endless[axis] {
        None => (header.world.size.sides()[axis], 0),
        Some(_) => (
            pattern.size.sides()[axis] + 2 * margin,
            i64::from(margin) - i64::from(pattern.corner()[axis]),
        ),
    });
    Ok((Size::checked(width, height)?, [dx, dy]))
}

impl Run {
    /// The number of the generation that is `generations` on.
    pub fn end_of(header: &Header, generations: u64) -> Result<u64> {
        header.generation.checked_add(generations).ok_or_else(|| {
            Error::Usage(format!(
                "{generations} generations after generation {} is past the limit of 2⁶⁴ − 1",
                header.generation
            ))
        })
    }

    /// Loads `scene`, to be stepped for `generations`.
    pub fn start(backend: &Backend, scene: &Scene, generations: u64) -> Result<Self> {
        let header = &scene.header;
        let end = Self::end_of(header, generations)?;
        let run = |scene: &Scene, clearance: u64| -> Result<Self> {
            let (backend, header) = (backend.clone(), scene.header.clone());
            Ok(Self {
                engine: scene.load(&backend)?,
                backend,
                header,
                end,
                clearance,
                warning: None,
            })
        };
        if !header.is_endless() {
            return run(scene, u64::MAX);
        }
        if header.world.rule.fills_empty_space() && generations > 0 {
            return Err(Error::Usage(format!(
                "the rule {} has B0, which fills the endless plane; give the board bounds with --size",
                header.world.rule
            )));
        }
        let mut outcome = Err(Error::Cancelled);
        for margin in margins(header.world.size, generations, 0, false) {
            outcome = frame(header, header.world.size.region(), margin)
                .and_then(|(size, shift)| run(&scene.clone().reframed(size, shift), margin.into()));
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn engine(&self) -> &dyn Engine {
        self.engine.as_ref()
    }

    /// Compiles what the whole run will need.
    pub fn prepare(&mut self) -> Result<()> {
        self.engine.prepare(self.end - self.header.generation)
    }

    /// Says, once, that the pattern has met an edge that it should not have.
    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    /// A copy of the board as it stands.
    pub fn scene(&self) -> Result<Scene> {
        let cells = self.engine.read(self.header.world.size.region())?;
        Ok(Board { header: self.header.clone(), cells }.into())
    }

    /// Goes back to a copy that [`scene`](Self::scene) made.
    pub fn rewind(&mut self, scene: &Scene) -> Result<()> {
        scene.load_into(&mut self.engine, &self.backend)?;
        self.header = scene.header.clone();
        self.clearance = if self.header.is_endless() { 0 } else { u64::MAX };
        Ok(())
    }

    /// Works towards `limit` more generations for about `budget`; returns how many were finished.
    pub fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        if self.clearance == 0 && limit > 0 {
            self.make_room()?;
        }
        let done = self.engine.advance(limit.min(self.clearance), budget)?;
        self.clearance -= done;
        self.header.generation += done;
        Ok(done)
    }

    /// Steps `generations`, unless `progress` is cancelled first.
    pub fn step(&mut self, mut generations: u64, progress: &Progress) -> Result<()> {
        while generations > 0 {
            progress.check()?;
            let done = self.advance(generations, Duration::from_millis(200))?;
            progress.add(done);
            generations -= done;
        }
        Ok(())
    }

    fn make_room(&mut self) -> Result<()> {
        /// Below this, looking for the pattern again would cost more than a larger board.
        const ENOUGH: u64 = 32;
        let size = self.header.world.size;
        let Some(pattern) = self.engine.bounding_box_in(size.region())? else {
            self.clearance = u64::MAX;
            return Ok(());
        };
        let gaps = [
            pattern.x.min(size.width - pattern.right()),
            pattern.y.min(size.height - pattern.bottom()),
        ];
        let endless_gaps =
            gaps.into_iter().zip(self.header.endless).filter(|(_, endless)| endless.is_some());
        let reach = self.header.world.rule.reach();
        self.clearance =
            endless_gaps.map(|(gap, _)| (gap / reach).into()).min().unwrap_or(u64::MAX);
        let left = self.end.saturating_sub(self.header.generation).max(1);
        if self.clearance >= left.min(ENOUGH) {
            return Ok(());
        }

        let mut refusal = String::new();
        for margin in
            margins(pattern.size, left, self.clearance + 1, self.engine.spares_empty_space())
        {
            let larger = frame(&self.header, pattern, margin).and_then(|(size, shift)| {
                let mut header = self.header.clone();
                header.reframe(size, shift);
                Ok((self.backend.engine(header.world.clone())?, header, shift))
            });
            match larger {
                Ok((mut engine, header, shift)) => {
                    transfer(self.engine.as_ref(), pattern, shift, engine.as_mut())?;
                    engine.set_generation(header.generation);
                    (self.engine, self.header, self.clearance) = (engine, header, margin.into());
                    return Ok(());
                }
                Err(error) => refusal = error.to_string(),
            }
        }
        if self.clearance == 0 {
            self.clearance = u64::MAX;
            self.warning = Some(format!(
                "at generation {} the pattern reached the edge of its {size} board, so later generations may \
                 differ from the endless plane's. The board cannot grow: {refusal}",
                self.header.generation
            ));
        }
        Ok(())
    }

    /// The board in the coordinates of [`Header::origin`].
    pub fn placed(&self) -> Placed<'_> {
        let world = &self.header.world;
        Placed {
            cells: self.engine(),
            size: world.size,
            planes: world.rule.planes(),
            origin: self.header.origin(),
        }
    }
}
