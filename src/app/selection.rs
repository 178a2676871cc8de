//! The selection, the clipboard and the pattern in hand.

use std::sync::Arc;

use super::App;
use super::jobs::{Kind, outcome};
use crate::error::{Error, Result};
use crate::format::{self, Format, Loaded};
use crate::live::Answer;
use crate::rule::Rule;
use crate::space::{Cells, Edges, Header, Region, Source, World};
use crate::universe::edit::Edit;
use crate::universe::edit::symmetry::Motion;

/// More cells than this make an RLE that no clipboard is meant for.
const MOST_TO_COPY: u64 = 1 << 28;

/// What RLE can hold of `cells`: the live ones of an Entropy board, and a sandpile's grains as states.
fn as_pattern(cells: Cells, rule: &Rule) -> Result<(Cells, Rule)> {
    if rule.is_life_family() {
        return Ok((cells, rule.clone()));
    }
    let stand_in = Rule::plain(*Rule::life().transition_at(0), rule.states());
    if matches!(rule, Rule::Sandpile(_)) && cells.clone().limit_states(rule.states()) > 0 {
        return Err(Error::Usage("the clipboard holds at most 255 grains a cell".into()));
    }
    Ok((cells.with_planes(stand_in.planes())?, stand_in))
}

impl App {
    pub(super) fn paste(&mut self, text: String) {
        self.jobs.start("Pasting", Kind::Task, move |_| {
            let Loaded { board, warnings, .. } =
                format::read(text.as_bytes(), "the clipboard", None)?;
            let cells =
                board.cells.crop(board.cells.bounding_box().ok_or_else(|| {
                    Error::Usage("the clipboard's pattern has no cells".into())
                })?)?;
            outcome(move |app| {
                warnings.into_iter().for_each(|warning| app.notify(warning, false));
                app.hold(Arc::new(cells), &board.header.world.rule);
            })
        });
    }

    pub(super) fn hold(&mut self, cells: Arc<Cells>, made_for: &Rule) {
        let World { size, rule, .. } = self.status.world.clone();
        if !size.holds(cells.size()) {
            return self.notify(
                format!("The pattern is {}, and does not fit on this {size} board.", cells.size()),
                true,
            );
        }
        if *made_for != rule && (rule.is_life_family() || *made_for != Rule::life()) {
            self.notify(
                format!("This pattern is for {made_for}, but the board runs {rule}."),
                false,
            );
        }
        self.tools.held = Some(cells);
    }

    pub(super) fn selection(&self) -> Result<Region> {
        self.tools.selection.ok_or_else(|| Error::Usage("Select some cells first (F4).".into()))
    }

    /// The cells of `region`, and the board's header.
    fn ask_for(&self, region: Region) -> Answer<(Cells, Header)> {
        self.live.remote.ask(move |explorer| Ok((explorer.read(region)?, explorer.header())))
    }

    pub(super) fn copy(&mut self, cut: bool) -> Result<()> {
        let region = self.selection()?;
        if region.size.area() > MOST_TO_COPY {
            return Err(Error::Usage(format!(
                "{} cells are too many for the clipboard; save the board instead.",
                region.size
            )));
        }
        let copy = self.ask_for(region);
        self.jobs.start("Copying", Kind::Task, move |progress| {
            let (cells, board) = copy.wait_unless(progress)?;
            let (cells, rule) = as_pattern(cells, &board.world.rule)?;
            let stand_in = rule.for_golly().filter(|_| rule != board.world.rule);
            let world = World { size: region.size, edges: Edges::Dead, rule };
            let header = Header { endless: [Some(0); 2], ..Header::new(world) };
            let mut rle: Vec<u8> = Vec::new();
            format::write(
                &mut rle,
                "the clipboard",
                Format::Rle,
                &header,
                &progress.watch(&cells),
                &Default::default(),
            )?;
            // A pasted pattern goes wherever it is put, so its position is only noise.
            let text: String = String::from_utf8_lossy(&rle)
                .split_inclusive('\n')
                .filter(|line| !line.starts_with("#CXRLE"))
                .collect();
            let own_rule =
                |stand_in: String| text.replacen(&stand_in, &board.world.rule.to_string(), 1);
            let text = stand_in.map(own_rule).unwrap_or(text);
            outcome(move |app| app.context.copy_text(text))
        });
        if cut {
            self.edit(Edit::Clear(region));
        }
        Ok(())
    }

    pub(super) fn transform(&mut self, motion: Motion) -> Result<()> {
        match self.tools.held.clone() {
            Some(cells) => {
                self.tools.held = Some(Arc::new(
                    motion.apply(Cells::clone(&cells), self.status.world.rule.lattice())?.0,
                ))
            }
            None => self.edit(Edit::Move(self.selection()?, motion)),
        }
        Ok(())
    }
}
