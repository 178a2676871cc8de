//! One turn of the board's thread: it obeys commands, steps, observes and publishes.

use std::time::{Duration, Instant};

use super::editing;
use super::filler::{Filler, cells_to_step};
use super::inbox::Inbox;
use super::observer::Observer;
use super::outbox::Outbox;
use super::pacer::{Due, Pacer};
use super::seek::Seek;
use super::version::Version;
use super::watchers::Watchers;
use crate::big::Big;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::live::clocks::FRAME;
use crate::live::command::Command;
use crate::live::rival::Rival;
use crate::live::status::Status;
use crate::universe::explorer::Explorer;

/// A running board has each generation counted up to so many generations, and cells, a second.
const FASTEST_COUNTED: f64 = 256.0;
const MOST_CELLS_COUNTED: f64 = (1_u64 << 31) as f64;

/// A script that has given no command for this long has left the board time to spare.
const LULL: Duration = Duration::from_millis(10);

pub struct Driver {
    pub explorer: Explorer,
    pub inbox: Inbox,
    pub outbox: Outbox,
    /// How long the thread has slept, in all.
    pub idle: Duration,
    pacer: Pacer,
    run_from: Option<Big>,
    seek: Seek,
    observer: Observer,
    filler: Filler,
    watchers: Watchers,
    /// The board as the observer and the watchers were last told of it.
    noticed: Version,
    /// How long the board is stepped at a time. It is half a frame, so that each frame can have a
    /// new picture.
    slice: Duration,
    /// When a script last gave a command, until a [`LULL`].
    worked_at: Option<Instant>,
}

impl Driver {
    pub fn new(explorer: Explorer, outbox: Outbox) -> Self {
        Self {
            inbox: Inbox::default(),
            outbox,
            idle: Duration::ZERO,
            pacer: Pacer::new(),
            run_from: None,
            seek: Seek::start(&explorer, false),
            observer: Observer::default(),
            filler: Filler::default(),
            watchers: Watchers::default(),
            noticed: Version::of(&explorer),
            slice: FRAME / 2,
            worked_at: None,
            explorer,
        }
    }

    /// Settings and pausing take effect at once. The other commands keep their order.
    pub fn receive(&mut self, command: Command) -> Result<()> {
        self.note_news(&command);
        match command {
            Command::Look(_)
            | Command::Magnify(_)
            | Command::Screen(..)
            | Command::ForgetScreen
            | Command::Inspect(_)
            | Command::Speed(_)
            | Command::Leap(_)
            | Command::Lens(_)
            | Command::Run(false) => {
                return self.obey(command);
            }
            Command::Edit(gesture, edit) => {
                self.inbox
                    .push(Command::Edit(gesture, edit.through(&self.explorer.lens_for_board())));
                return Ok(());
            }
            Command::GoTo(_) if self.inbox.is_empty() => self.explorer.stop(),
            _ => {}
        }
        self.inbox.push(command);
        Ok(())
    }

    /// A script's commands are many, so they are news only with each picture, as generations are.
    fn note_news(&mut self, command: &Command) {
        self.outbox.has_news |= !matches!(command, Command::Work(_));
    }

    /// Does what is due, and says how long there is nothing more to do.
    pub fn turn(&mut self) -> Result<Duration> {
        self.explorer.backend().check()?;
        self.notice_changes()?;
        while !self.seek.holds_commands(&self.explorer)
            && !self.watchers.is_checking()
            && let Some(command) = self.inbox.pop()
        {
            self.take_up(command)?;
        }
        let now = self.explorer.generation();
        let due = match self.explorer.target() {
            Some(target) => Due::Generation(target),
            None if self.is_busy() => Due::Generation(now + u64::MAX),
            None => self.pacer.due(&now, self.explorer.backend().is_hash()),
        };
        self.outbox.has_news |= self.worked_at.take_if(|at| at.elapsed() >= LULL).is_some();
        let spare = match due {
            Due::Generation(end) => self.step(end).map(|()| Duration::ZERO)?,
            Due::Rest(_) if self.worked_at.is_some() => Duration::ZERO,
            Due::Rest(time) => time,
        };
        if !self.is_busy() && !self.pacer.is_running() {
            self.watchers.catch_up(&self.explorer, &mut self.outbox)?;
        }
        if let Some(warning) = self.explorer.take_warning() {
            self.outbox.notice(warning);
        }
        let is_hidden = self.seek.is_hidden(&self.explorer)
            || self.pacer.is_mid_step(&self.explorer.generation());
        if !is_hidden && !self.watchers.is_checking() {
            let comparison = self.watchers.comparison();
            self.observer.look(&self.explorer, comparison, spare, &mut self.outbox)?;
            if self.observer.is_count_due(&self.explorer, spare) {
                self.observer.counts.begin(&self.explorer)?;
            }
            self.collect_count(!spare.is_zero())?;
        }
        if self.watchers.take_fault() {
            self.halt();
            // The last pictures may be of this generation, but without the marks.
            self.observer.pictures.retake();
            self.outbox.has_news = true;
            return Ok(Duration::ZERO);
        }
        let (series, is_paused) = (&mut self.observer.counts.series, spare == Duration::MAX);
        if is_paused && self.filler.work(&self.explorer, series, self.slice) {
            self.outbox.has_news = true;
            return Ok(Duration::ZERO);
        }
        Ok(if self.worked_at.is_some() && !self.is_busy() { LULL } else { spare })
    }

    /// Publishes the status, if there is news.
    pub fn publish(&mut self) {
        if self.outbox.has_news && !self.seek.is_hidden(&self.explorer) {
            let status = self.status();
            self.seek.note_shown();
            self.outbox.publish(status);
        }
    }

    fn status(&mut self) -> Status {
        let mut status = Status::new(&self.explorer);
        status.idle = self.idle;
        status.running = self.pacer.is_running();
        status.run_from = self.run_from.clone();
        status.leap = self.pacer.leap();
        status.seek = self.seek.span(&self.explorer);
        if status.running || status.seek.is_some() {
            status.generations_per_second = self.pacer.generations_per_second();
        }
        self.observer.report(&mut status);
        self.watchers.report(&mut status);
        status
    }

    /// Stops running and seeking.
    fn halt(&mut self) {
        self.pacer.pause();
        self.explorer.stop();
    }

    /// Halts after a failure. A comparison ends, as its two sides may be out of step.
    pub fn give_up(&mut self) {
        self.halt();
        self.inbox.drop_steps();
        self.watchers.end_comparison();
    }

    /// Loads the last checkpoint on a new device, and sets out for where the board was.
    pub fn recover(&mut self) -> Result<()> {
        if let Some(way_back) = self.explorer.recover()? {
            self.watchers.end_comparison();
            self.filler.give_up();
            self.drop_what_has_failed();
            self.explorer.go_back(way_back);
        }
        self.seek = Seek::start(&self.explorer, false);
        Ok(())
    }

    /// Drops the pictures of a lost device, and those in the status that the window has not taken.
    fn drop_what_has_failed(&mut self) {
        self.observer.pictures.screen.take_if(|screen: &mut Gpu| screen.has_failed());
        self.observer.drop_pictures();
        let status = self.status();
        self.outbox.replace_status(status);
    }

    /// Pauses at the last checkpoint, and trusts nothing that a panic may have left half done.
    pub fn resume(&mut self) -> Result<()> {
        self.inbox.drop_steps();
        self.pacer.pause();
        self.watchers.start_afresh();
        self.observer.pictures.start_afresh();
        self.filler.give_up();
        self.explorer.resume()
    }

    fn is_busy(&self) -> bool {
        self.explorer.target().is_some() || self.watchers.is_checking()
    }

    /// Obeys a command that has waited its turn, and sees to what follows from it.
    fn take_up(&mut self, command: Command) -> Result<()> {
        let before = Version::of(&self.explorer);
        let target = self.explorer.target();
        let is_named = matches!(command, Command::GoTo(_) | Command::StepBy(_));
        self.note_news(&command);
        match self.obey(command) {
            Ok(()) => {}
            Err(error @ (Error::Stuck { .. } | Error::Bug { .. })) => return Err(error),
            // A refused edit need not stop the board.
            Err(error) => {
                self.outbox.fail(&error);
                self.explorer.backend().check()?;
            }
        }
        if self.explorer.target() != target {
            self.seek = Seek::start(&self.explorer, is_named);
        }
        let after = Version::of(&self.explorer);
        if after.board == before.board && after.generation < before.generation {
            self.watchers.end_following("the board went back in time", &mut self.outbox);
        }
        self.notice_changes()
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let now = self.explorer.generation();
        if command.pauses() {
            self.halt();
        }
        match command {
            Command::Run(true) => {
                self.run_from = Some(now);
                self.explorer.begin_run();
                self.pacer.start();
                self.watchers.on_run();
            }
            Command::Run(false) => self.inbox.drop_steps(),
            Command::Speed(speed) => self.pacer.set_speed(speed),
            Command::Leap(leap) => self.pacer.set_leap(leap),
            Command::Lens(lens) => {
                self.explorer.lens = lens;
                self.watchers.end_following("the view has gone too far out", &mut self.outbox);
            }
            Command::Follow(Some(_)) | Command::Compare(Some(Rival::Flip(_)))
                if !self.explorer.lens_for_board().is_plain() =>
            {
                self.explorer.check_plain_view()?;
            }
            Command::Step => self.explorer.go_to(now + 1)?,
            Command::StepBy(more) => self.explorer.go_to(now + more)?,
            Command::StepBack => self.explorer.go_to(now.saturating_sub(1))?,
            Command::GoTo(generation) => self.explorer.go_to(generation)?,
            Command::Reset(gesture) => {
                editing::reset(&mut self.explorer, gesture, &mut self.outbox)?
            }
            Command::Edit(gesture, edit) => {
                self.watchers.catch_up(&self.explorer, &mut self.outbox)?;
                editing::edit(&mut self.explorer, gesture, &edit, &mut self.outbox)?;
                self.watchers.on_edit(&edit, &self.explorer)?;
            }
            Command::Make(gesture, recipe) => {
                for edit in editing::edits_for(&recipe, &self.explorer)? {
                    self.obey(Command::Edit(gesture, edit))?;
                }
            }
            Command::Undo => {
                editing::revisit(Explorer::undo_run_or_edit, &mut self.explorer, &mut self.outbox)?
            }
            Command::Redo => {
                editing::revisit(Explorer::redo_run_or_edit, &mut self.explorer, &mut self.outbox)?
            }
            Command::Look(look) => self.observer.pictures.look = Some(look),
            Command::Magnify(wanted) => self.observer.pictures.magnify(wanted),
            Command::Screen(gpu, frame) => {
                self.slice = frame / 2;
                self.observer.pictures.screen = Some(gpu);
                self.observer.pictures.retake();
                self.observer.counts.recount();
            }
            Command::ForgetScreen => {
                self.observer.pictures.screen = None;
                self.drop_what_has_failed();
            }
            Command::Inspect(cell) => self.observer.inspector.cell = cell,
            Command::Follow(rect) => {
                self.watchers.follow(rect, &self.explorer, &mut self.outbox)?
            }
            Command::Compare(rival) => {
                self.observer.pictures.change_rival();
                self.watchers.compare(rival, &self.explorer)?;
            }
            Command::Engine(backend) => self.explorer.switch_to(*backend)?,
            Command::PauseWhenSettled(is_on) => self.watchers.watch_for_settling(is_on),
            Command::CountStates(is_on) => {
                self.observer.counts.counts_states = is_on;
                self.observer.counts.recount();
            }
            Command::Budget(bytes) => self.explorer.set_budget(bytes),
            Command::Open(board, past, reply) => {
                let mut opened = self.explorer.open(*board);
                if let (Ok(()), Some(past)) = (&opened, past) {
                    opened = self.explorer.inherit(*past);
                }
                // Whoever asked may have stopped waiting.
                let _ = reply.send(opened.map(|()| self.explorer.number));
            }
            Command::Ask(question) => question(&self.explorer),
            Command::Work(work) => {
                let before = Version::of(&self.explorer);
                work(&mut self.explorer);
                self.worked_at = Some(Instant::now());
                if Version::of(&self.explorer) != before {
                    self.watchers.end_comparison();
                    self.watchers.end_following("a script has the board", &mut self.outbox);
                }
            }
        }
        Ok(())
    }

    /// Tells the observer and the watchers if the board has changed other than by stepping.
    fn notice_changes(&mut self) -> Result<()> {
        let now = Version::of(&self.explorer);
        let before = std::mem::replace(&mut self.noticed, now.clone());
        if before.board != now.board {
            self.run_from = None;
            self.observer.start_afresh();
            self.watchers.start_afresh();
        }
        if before.bounds != now.bounds {
            self.watchers.end_following("the board has other bounds", &mut self.outbox);
        }
        if before.revision != now.revision {
            // An edit or a reset replaces the future, and the generation at which it is made.
            let reached = self.explorer.reached();
            let first_outdated = reached + u64::from(now.generation < *reached);
            self.observer.counts.series.forget_from(&first_outdated);
            self.watchers.on_revision(&self.explorer, &mut self.outbox)?;
        }
        Ok(())
    }

    /// Whether the board runs slowly enough for the plot to get every generation as it goes.
    fn counts_each_generation(&self) -> bool {
        let cells = self.observer.counts.series.last().map_or(0, cells_to_step) as f64;
        let is_slow = |speed: f64| speed <= FASTEST_COUNTED && speed * cells <= MOST_CELLS_COUNTED;
        !self.is_busy() && self.pacer.speed().is_some_and(is_slow)
    }

    fn step(&mut self, mut end: Big) -> Result<()> {
        if self.counts_each_generation() {
            self.observer.counts.add_to_series(&self.explorer)?;
            end = end.min(self.explorer.generation() + 1);
        }
        let (deadline, start) =
            (self.watchers.deadline(&self.explorer), self.explorer.generation());
        self.watchers.advance(&mut self.explorer, end, self.slice)?;
        let done = self.explorer.generation() - start;
        self.pacer.stepped(&done);
        self.notice_changes()?;
        self.watchers.keep_up(done.saturating_u64(), &self.explorer, &mut self.outbox)?;
        if deadline == Some(self.explorer.generation()) {
            self.observer.counts.begin(&self.explorer)?;
            self.collect_count(true)?;
        }
        // A running board is news with each picture or count, and no more often.
        let has_stopped = !self.is_busy() && !self.pacer.is_running();
        self.outbox.has_news |= has_stopped || self.explorer.target().is_some();
        Ok(())
    }

    /// Only a board with time to spare `waits` for a count, and one that is watched for settling.
    fn collect_count(&mut self, waits: bool) -> Result<()> {
        let waits = waits || self.watchers.needs_counts();
        let Some(started) = self.observer.collect_count(&self.explorer, waits)? else {
            return Ok(());
        };
        self.outbox.has_news = true;
        self.watchers.catch_up(&self.explorer, &mut self.outbox)?;
        if self.pacer.is_running()
            && !self.observer.counts.is_stale(&self.explorer)
            && let Some(population) = self.observer.counts.population.clone()
            && let Some(fate) = self.watchers.fate(&self.explorer, population)?
        {
            self.halt();
            self.outbox.notice(fate);
        }
        self.observer.counts.throttle.done(started);
        Ok(())
    }
}
