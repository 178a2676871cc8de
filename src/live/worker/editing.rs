//! Makes an edit, and tells the user what came of it that the board does not show.

use super::outbox::Outbox;
use crate::error::Result;
use crate::live::command::Event;
use crate::live::recipe::Recipe;
use crate::rule::Rule;
use crate::space::{CellMap, Rect, each_tile};
use crate::units;
use crate::universe::Universe;
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;

pub fn edit(explorer: &mut Explorer, gesture: u64, edit: &Edit, outbox: &mut Outbox) -> Result<()> {
    let had_later_edits = explorer.has_later_edits();
    let spilt = if let Edit::Rule(rule) = edit { spilt_by(rule, explorer.universe())? } else { 0 };
    let old = explorer.universe().world().clone();
    explorer.edit(gesture, edit.clone())?;
    if let Some(change) = explorer.universe().world().change_of_meaning(&old) {
        outbox.notice(format!("{change}. Undo brings the bounds back."));
    }
    if spilt > 0 {
        let (cells, them) = if spilt == 1 { ("cell", "it") } else { ("cells", "them") };
        outbox.notice(format!(
            "Hex mode changed the dish's shape, and {} {cells} fell outside it. Undo brings {them} back.",
            units::count(spilt)
        ));
    }
    if had_later_edits && !explorer.has_later_edits() {
        outbox.notice("The edits of later generations no longer apply. Undo brings them back.");
    }
    Ok(())
}

/// What `recipe` comes to, at the places that are seen through the explorer's lens.
pub fn edits_for(recipe: &Recipe, explorer: &Explorer) -> Result<Vec<Edit>> {
    let edits = recipe.edits(&*explorer.cells_in_view()?, explorer.universe().world())?;
    if !edits.iter().all(Edit::is_drawing) {
        explorer.check_plain_view()?;
    }
    Ok(edits.into_iter().map(|edit: Edit| edit.through(&explorer.lens_for_board())).collect())
}

pub fn reset(explorer: &mut Explorer, gesture: u64, outbox: &mut Outbox) -> Result<()> {
    let had_later_drawing = explorer.timeline().drawn_since_start;
    explorer.reset(gesture)?;
    if had_later_drawing {
        outbox
            .notice("What you drew after the first generation is set aside. Undo brings it back.");
    }
    Ok(())
}

/// Undoes or redoes, and tells if the board is another.
pub fn revisit(
    step: fn(&mut Explorer) -> Result<()>,
    explorer: &mut Explorer,
    outbox: &mut Outbox,
) -> Result<()> {
    let board = explorer.number;
    let outcome = step(explorer);
    if explorer.number != board {
        outbox.tell(Event::Returned(explorer.number));
    }
    outcome
}

/// The population that would lie outside the dish, which is round on either lattice, under `rule`.
fn spilt_by(rule: &Rule, universe: &Universe) -> Result<u64> {
    let old = universe.world();
    let is_dish = old.arena().is_some_and(|arena| arena.edges.is_masked());
    if !is_dish || rule.lattice() == old.rule.lattice() {
        return Ok(0);
    }
    let new = old.clone().with_rule(rule.clone());
    let mut spilt = 0;
    each_tile(universe, Rect::EVERYWHERE, |corner, cells| {
        let mut populated = cells.populated(universe.kind())?;
        let before = populated.population();
        new.clip(&mut populated, corner);
        spilt += before - populated.population();
        Ok(())
    })?;
    Ok(spilt)
}
