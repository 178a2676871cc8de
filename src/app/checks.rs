//! Questions about the board that take a while to answer: Identify and Verify.

use super::App;
use super::jobs::{Kind, outcome};
use super::panels::Tab;
use crate::analysis::identify;
use crate::analysis::patches;
use crate::analysis::verify;
use crate::engine::Backend;
use crate::error::Error;
use crate::space::Source;
use crate::units;

impl App {
    pub(super) fn identify(&mut self) {
        let selection = self.tools.selection;
        let copy = self.live.remote.ask(move |explorer| {
            let within = selection.unwrap_or(explorer.engine().world().size.region());
            let region = explorer
                .bounding_box_in(within)?
                .ok_or_else(|| Error::Usage("there are no cells to identify".into()))?;
            identify::check_size(region.size)?;
            Ok((explorer.read(region)?, explorer.header()))
        });
        self.jobs.start("Identifying", Kind::Task, move |progress| {
            let (cells, header) = copy.wait_unless(progress)?;
            let identity =
                identify::identify(&cells, &header.world.rule, header.generation, progress)?;
            outcome(move |app| {
                (app.panels.tab, app.settings.panel) = (Tab::Data, true);
                app.panels.data.identity = Some(identity);
            })
        });
    }

    pub(super) fn verify(&mut self) {
        const PATCHES: u64 = 1000;
        if self.jobs.is_running("Verifying") {
            return;
        }
        let (backend, generations) = (self.status.backend.clone(), self.panels.compare.generations);
        let scene = self.live.remote.ask(|explorer| explorer.scene());
        self.jobs.start("Verifying", Kind::Task, move |progress| {
            let (scene, name) = (scene.wait_unless(progress)?, backend.name);
            let (verdict, extent) = match !patches::is_advisable(&scene.header.world) {
                true => (
                    verify::engines(
                        &[backend, Backend::reference()],
                        &scene,
                        generations,
                        progress,
                    )?,
                    "every cell".to_owned(),
                ),
                false => patches::verify(
                    &backend,
                    &scene,
                    generations,
                    PATCHES,
                    fastrand::u64(..),
                    progress,
                )
                .map(|(verdict, coverage)| (verdict, format!("{coverage},")))?,
            };
            let text = verdict.difference.map_or_else(
                || {
                    format!(
                        "{name} and reference agree on {extent} for {} generations.",
                        units::count(generations)
                    )
                },
                |(found, _)| found.describe([name, "reference"]),
            );
            outcome(move |app| {
                app.notify(text.clone(), verdict.difference.is_some());
                app.panels.compare.verdict =
                    Some((text, verdict.difference.map(|(found, _)| found.cell)));
            })
        });
    }
}
