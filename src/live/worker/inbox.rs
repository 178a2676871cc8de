//! The commands that wait until the board has got where it is going.

use std::collections::VecDeque;

use crate::live::command::Command;
use crate::universe::edit::Edit;

#[derive(Default)]
pub struct Inbox {
    waiting: VecDeque<Command>,
}

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Of a slider's many values, only the last is kept.
    pub fn push(&mut self, command: Command) {
        let supersedes = matches!(
            (self.waiting.back(), &command),
            (Some(Command::GoTo(_)), Command::GoTo(_))
                | (Some(Command::Edit(_, Edit::Rule(_))), Command::Edit(_, Edit::Rule(_)))
        );
        if supersedes {
            self.waiting.pop_back();
        }
        self.waiting.push_back(command);
    }

    pub fn pop(&mut self) -> Option<Command> {
        self.waiting.pop_front()
    }

    /// Drops the commands that would set a paused board going again.
    pub fn drop_steps(&mut self) {
        self.waiting.retain(|command: &Command| {
            !matches!(
                command,
                Command::GoTo(_)
                    | Command::Step
                    | Command::StepBy(_)
                    | Command::StepBack
                    | Command::Run(_)
            )
        });
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}
