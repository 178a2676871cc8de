//! The arrow keys nudge the selection or the pattern in hand, and otherwise pan.

use egui::{Event, Key, Ui};

use super::navigation::Navigator;
use crate::app::tools::{Target, Tools};
use crate::error::Result;
use crate::space::Offset;

/// `size` is the view's, in points. Without `tools`, the arrows only pan.
pub fn read(
    ui: &Ui,
    navigator: &mut Navigator,
    size: [f64; 2],
    mut tools: Option<&mut Tools>,
    target: Target<'_>,
) -> Result<()> {
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
        let [dx, dy]: [i64; 2] = match key {
            Key::ArrowLeft => [-1, 0],
            Key::ArrowRight => [1, 0],
            Key::ArrowUp => [0, -1],
            Key::ArrowDown => [0, 1],
            _ => continue,
        };
        if let Some(tools) = tools.as_mut().filter(|tools| tools.can_nudge() && !modifiers.alt) {
            let cells = if modifiers.shift { 10 } else { 1 };
            tools.nudge(Offset::new(dx * cells, dy * cells), target)?;
        } else {
            let tenth = if modifiers.shift { 0.0 } else { size[0].min(size[1]) / 10.0 };
            let stride = tenth.max(navigator.camera.scale);
            navigator.pan_by([dx as f64 * stride, dy as f64 * stride]);
        }
    }
    Ok(())
}
