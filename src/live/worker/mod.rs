//! The board's thread: obeys commands, steps, and reports.

mod observe;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::comparison::Comparison;
use super::pace::{Metronome, Speedometer, Throttle};
use super::{Command, Event, Outbox, Status};
use crate::analysis::follow::Follower;
use crate::analysis::settling::Settling;
use crate::error::{Error, Result};
use crate::units;
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;
use crate::unwind;
use crate::view::picture::Look;
use crate::view::picture_maker::PictureMaker;

/// Commands wait for at most about this long.
const SLICE: Duration = Duration::from_millis(14);
/// A shorter journey, such as a step back, shows only where it ends.
const UNSEEN_JOURNEY: Duration = Duration::from_millis(600);

/// Tells one state of the board from any other: its generation and its revision.
type Version = (u64, u64);

pub struct Worker {
    explorer: Explorer,
    status: Status,
    outbox: Outbox,
    events: Sender<Event>,
    wake: Box<dyn Fn() + Send>,
    /// Commands that wait until the board has got where it is going.
    waiting: VecDeque<Command>,
    /// Whether the status has changed since it was published.
    news: bool,

    metronome: Metronome,
    speedometer: Speedometer,
    last_step: Instant,
    /// When and from which generation the board set out for its target.
    set_out: (Instant, u64),
    /// Whether the target is one that the user named, which may be any distance away.
    asked_to_go: bool,
    /// The explorer's boards and revision, as last noticed.
    noticed: (u64, u64),

    look: Option<Look>,
    picture_makers: [PictureMaker; 2],
    pictured: Option<(Look, Version)>,
    pictures: Throttle,
    counted: Option<Version>,
    censuses: Throttle,
    to_inspect: Option<[u32; 2]>,
    inspected: Option<([u32; 2], Version)>,
    inspections: Throttle,
    settling: Option<Settling>,
    follower: Option<Follower>,
    comparison: Option<Comparison>,
}

impl Worker {
    pub fn new(
        explorer: Explorer,
        outbox: Outbox,
        events: Sender<Event>,
        wake: Box<dyn Fn() + Send>,
    ) -> Self {
        Self {
            status: Status::new(&explorer),
            explorer,
            outbox,
            events,
            wake,
            waiting: VecDeque::new(),
            news: true,
            metronome: Metronome::new(None),
            speedometer: Speedometer::default(),
            last_step: Instant::now(),
            set_out: (Instant::now(), 0),
            asked_to_go: false,
            noticed: (0, 0),
            look: None,
            picture_makers: Default::default(),
            pictured: None,
            pictures: Throttle::new(),
            counted: None,
            censuses: Throttle::new(),
            to_inspect: None,
            inspected: None,
            inspections: Throttle::new(),
            settling: None,
            follower: None,
            comparison: None,
        }
    }

    pub fn run(mut self, commands: &Receiver<Option<Command>>) {
        crate::priority::give_way();
        let mut rest = Duration::ZERO;
        loop {
            let asleep = Instant::now();
            let first = match commands.recv_timeout(rest) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            self.status.idle += asleep.elapsed();
            for command in first.into_iter().chain(commands.try_iter()) {
                let Some(command) = command else { return };
                self.receive(command);
            }
            let turned = unwind::caught(|| self.turn())
                .unwrap_or_else(|message| Err(Error::Bug { message, place: None }));
            rest = turned.or_else(|error| self.recover(error)).unwrap_or_else(|error| {
                self.tell(Event::Failed(error.to_string()));
                self.halt();
                self.comparison = None;
                if self.waiting.is_empty() { Duration::MAX } else { Duration::ZERO }
            });
            if std::mem::take(&mut self.news) {
                self.publish();
            }
        }
    }

    /// Gets over `error`, if it came of a device that has failed.
    fn recover(&mut self, error: Error) -> Result<Duration> {
        let Err(cause) = self.explorer.backend().check() else { return Err(error) };
        self.explorer.recover().inspect_err(|_| self.waiting.clear())?;
        (self.set_out, self.asked_to_go) = ((Instant::now(), self.explorer.generation()), false);
        self.tell(Event::Failed(format!(
            "{cause}. The board carries on from its checkpoint at generation {}, on the {} engine.",
            units::count(self.explorer.generation()),
            self.explorer.backend().name
        )));
        self.notice_disturbance().map(|()| Duration::ZERO)
    }

    fn tell(&mut self, event: Event) {
        let _ = self.events.send(event);
        self.news = true;
    }

    fn halt(&mut self) {
        self.status.running = false;
        self.explorer.stop();
    }

    fn version(&self) -> Version {
        (self.explorer.generation(), self.explorer.revision)
    }

    fn is_checking(&self) -> bool {
        self.comparison.as_ref().is_some_and(Comparison::is_busy)
    }

    fn is_busy(&self) -> bool {
        self.explorer.target().is_some() || self.is_checking()
    }

    /// Whether the board is on a journey that is still too short to be shown.
    fn travels_unseen(&self) -> bool {
        self.explorer.target().is_some() && self.set_out.0.elapsed() < UNSEEN_JOURNEY
    }

    /// Whether commands must wait. They do for a step or a replay, but not for a long journey:
    /// once that is on show, they apply to the board as it goes by.
    fn holds_commands(&self) -> bool {
        let is_stepping_or_replaying = self.explorer.target().is_some() && !self.asked_to_go;
        is_stepping_or_replaying || self.travels_unseen() || self.is_checking()
    }

    /// Settings take effect at once; the rest keep their order.
    fn receive(&mut self, command: Command) {
        self.news = true;
        match (&command, self.waiting.back()) {
            (Command::Look(look), _) => return self.look = Some(*look),
            (Command::Inspect(cell), _) => return self.to_inspect = *cell,
            (Command::Speed(speed), _) => return self.metronome = Metronome::new(*speed),
            (Command::Run(false), _) => {
                self.waiting.retain(|earlier| {
                    !matches!(
                        earlier,
                        Command::GoTo(_) | Command::Step | Command::StepBack | Command::Run(_)
                    )
                });
                return self.halt();
            }
            (Command::GoTo(_), None) => self.explorer.stop(),
            // Of a slider's many values only the last matters.
            (Command::GoTo(_), Some(Command::GoTo(_)))
            | (Command::Edit(_, Edit::Rule(_)), Some(Command::Edit(_, Edit::Rule(_)))) => {
                self.waiting.pop_back();
            }
            _ => {}
        }
        self.waiting.push_back(command);
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let (now, target) = (self.explorer.generation(), self.explorer.target());
        let is_go_to = matches!(command, Command::GoTo(_));
        if matches!(
            command,
            Command::Step
                | Command::StepBack
                | Command::GoTo(_)
                | Command::Undo
                | Command::Redo
                | Command::Reset(_)
        ) {
            self.halt();
        }
        match command {
            Command::Run(running) => {
                (self.status.running, self.metronome) =
                    (running, Metronome::new(self.metronome.speed));
                (self.speedometer, self.last_step) = (Speedometer::default(), Instant::now());
                self.settling.iter_mut().for_each(Settling::resume);
            }
            Command::Step => self.explorer.go_to(now.saturating_add(1))?,
            Command::StepBack => self.explorer.go_to(now.saturating_sub(1))?,
            Command::GoTo(generation) => self.explorer.go_to(generation)?,
            Command::Reset(gesture) => self.explorer.reset(gesture)?,
            Command::Undo => {
                if let Some(region) = self.explorer.undo()? {
                    self.tell(Event::Moved(Some(region)));
                }
            }
            Command::Redo => self.explorer.redo()?,
            Command::Edit(gesture, edit) => {
                let had_later_edits = self.explorer.has_later_edits();
                let moved_to = self.explorer.edit(gesture, edit.clone())?;
                if matches!(edit, Edit::Move(..)) {
                    self.tell(Event::Moved(moved_to));
                }
                if had_later_edits && !self.explorer.has_later_edits() {
                    self.tell(Event::Notice(
                        "The edits of later generations no longer apply. Undo brings them back."
                            .into(),
                    ));
                }
                if let Some(comparison) = self.comparison.as_mut().filter(|_| edit.is_drawing()) {
                    comparison.mirror(&edit, &self.explorer)?;
                }
            }
            Command::Follow(region) => {
                self.follower = region.map(Follower::new);
                self.follow(0)?;
            }
            Command::Compare(rival) => {
                (self.comparison, self.pictured) = (None, None);
                // Both sides start with the same ages and colours.
                self.picture_makers[1] = if rival.is_some() {
                    self.picture_makers[0].clone()
                } else {
                    PictureMaker::default()
                };
                self.comparison =
                    rival.map(|rival| Comparison::start(rival, &self.explorer)).transpose()?;
            }
            Command::Engine(backend) => self.explorer.switch_to(backend)?,
            Command::PauseWhenSettled(on) => self.settling = on.then(Settling::default),
            Command::Budget(bytes) => self.explorer.set_budget(bytes),
            Command::Ask(question) => question(&mut self.explorer),
            Command::Look(_) | Command::Inspect(_) | Command::Speed(_) => {
                unreachable!("settings do not wait")
            }
        }
        if self.explorer.target() != target {
            (self.set_out, self.asked_to_go) =
                ((Instant::now(), self.explorer.generation()), is_go_to);
        }
        let went_back = self.explorer.generation() < now && self.explorer.boards == self.noticed.0;
        if went_back && self.follower.take().is_some() {
            self.tell(Event::Notice("Following has ended, as the board went back in time.".into()));
        }
        Ok(())
    }

    /// Starts afresh whatever watches the board, if that has changed other than by stepping.
    fn notice_disturbance(&mut self) -> Result<()> {
        let now = (self.explorer.boards, self.explorer.revision);
        let before = std::mem::replace(&mut self.noticed, now);
        if before.0 != now.0 {
            (self.picture_makers, self.follower, self.comparison) =
                (Default::default(), None, None);
            (self.status.counts, self.status.population) = (Arc::default(), None);
            (self.pictures, self.censuses) = (Throttle::new(), Throttle::new());
        }
        if before != now && self.settling.is_some() {
            self.settling = Some(Settling::default());
        }
        if let Some(stale) = self.comparison.take_if(|comparison| comparison.revision != now.1) {
            // Only a copy of the board itself can be made afresh without changing what is compared.
            if stale.report.is_verification {
                self.comparison = Some(Comparison::start(stale.rival, &self.explorer)?);
            } else {
                let text =
                    "The comparison has ended: its second side follows only stepping and drawing.";
                self.tell(Event::Notice(text.into()));
            }
        }
        Ok(())
    }

    /// Does what is due, and says how long there is nothing more to do.
    fn turn(&mut self) -> Result<Duration> {
        self.explorer.backend().check()?;
        while !self.holds_commands()
            && let Some(command) = self.waiting.pop_front()
        {
            // A refused edit need not stop the board.
            if let Err(error) = self.obey(command) {
                self.tell(Event::Failed(error.to_string()));
                self.explorer.backend().check()?;
            }
            self.notice_disturbance()?;
            self.news = true;
        }
        let due = match (self.is_busy(), self.status.running) {
            (true, _) => Ok(u64::MAX),
            (false, true) => self.metronome.due(),
            (false, false) => Err(Duration::MAX),
        };
        if let Ok(generations) = due {
            self.step(generations)?;
        }
        self.observe(due.err().unwrap_or_default())?;
        Ok(due.err().unwrap_or_default())
    }

    fn step(&mut self, mut limit: u64) -> Result<()> {
        let now = self.explorer.generation();
        if now == u64::MAX {
            self.halt();
            self.tell(Event::Notice(
                "The generation number has reached its limit of 64 bits.".into(),
            ));
            return Ok(());
        }
        let deadline = self.settling.as_ref().and_then(Settling::deadline).filter(|&due| due > now);
        limit = limit.min(deadline.map_or(u64::MAX, |due| due - now));
        limit = limit.min(self.follower.as_ref().map_or(u64::MAX, |_| Follower::STRIDE));
        let done = match &mut self.comparison {
            Some(comparison) => comparison.advance(&mut self.explorer, limit, SLICE)?,
            None => self.explorer.advance(limit, SLICE)?,
        };
        self.metronome.paid(done);
        self.speedometer
            .add(done, std::mem::replace(&mut self.last_step, Instant::now()).elapsed());
        self.notice_disturbance()?;
        self.follow(done)?;
        if deadline == Some(self.explorer.generation()) {
            self.census()?;
        }
        let report = self.comparison.as_ref().map(|comparison| &comparison.report);
        let fault = report.filter(|report| {
            report.is_verification && report.latest.is_some() && report.latest == report.first
        });
        if fault.is_some_and(|report| report.checked[1] == self.explorer.generation()) {
            self.halt();
        }
        self.news |= !self.is_busy() && !self.status.running || self.explorer.target().is_some();
        Ok(())
    }

    fn follow(&mut self, generations: u64) -> Result<()> {
        let Some(follower) = self.follower.take() else { return Ok(()) };
        self.follower = follower.moved_on(self.explorer.engine(), generations)?;
        if self.follower.is_none() {
            let side = Follower::LONGEST_SIDE;
            self.tell(Event::Notice(format!(
                "There is nothing to follow, or it is over {side} cells across."
            )));
        }
        Ok(())
    }
}
