//! Reads a rule table again when its file changes, so that it can be written beside the window.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use crate::app::jobs::Work;
use crate::progress::Progress;
use crate::rule::{Rule, RuleTable};

pub const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct RuleWatch {
    /// The file, with its time and length when last looked at.
    seen: Option<(PathBuf, Option<(SystemTime, u64)>)>,
    last_look: Option<Instant>,
}

impl RuleWatch {
    /// Whether the board's rule has a file.
    pub fn is_watching(&self) -> bool {
        self.seen.is_some()
    }

    /// The file of `rule`, if it has changed since the last look.
    pub fn changed(&mut self, rule: &Rule) -> Option<PathBuf> {
        let table = RuleTable::of(rule).filter(|table| !table.is_well_known());
        let path = table.and_then(|table| table.origin().path());
        self.seen.take_if(|(seen, _)| path != Some(seen));
        if self.seen.is_some() && self.last_look.is_some_and(|last| last.elapsed() < BETWEEN_LOOKS)
        {
            return None;
        }
        let path = path?.to_owned();
        self.last_look = Some(Instant::now());
        // An editor may take the file away for a moment as it saves.
        let stamp = fs::metadata(&path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        let (_, before) = self.seen.replace((path.clone(), stamp))?;
        (stamp.is_some() && stamp != before).then_some(path)
    }
}

pub fn read(path: PathBuf) -> impl Work<Rule> {
    move |_: &Progress| Ok(crate::scene::read_file(&path, None)?.board.header.world.rule)
}
