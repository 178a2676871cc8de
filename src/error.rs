//! Everything that can go wrong, and the exit status that each cause earns.

use std::io;
use std::path::Path;

use indicatif::HumanBytes;

use crate::big::Big;

pub type Result<T, E = Error> = std::result::Result<T, E>;

const ADVICE: &str = "; use a smaller board";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Options that make no sense together, or for this board.
    #[error("{0}")]
    Usage(String),

    #[error(transparent)]
    Rule(#[from] RuleError),

    /// A file whose content is broken, ambiguous or not supported. Line and column count from 1.
    #[error("{file}{}: {cause}", place.map(|(l, c)| format!(", line {l}, column {c}")).unwrap_or_default())]
    Content { file: String, place: Option<(u64, u64)>, cause: String },

    /// A grid that can be read once the user has said which of its `marks` are alive.
    #[error("{place}: {cause}; name the live marks with --alive, and all else is dead")]
    Marks { place: String, cause: String, marks: Vec<String> },

    #[error("cannot read {file}: {source}")]
    Read { file: String, source: io::Error },

    #[error("cannot write {file}: {source}")]
    Write { file: String, source: io::Error },

    #[error(
        "a board of {width} × {height} cells is not possible: each side must be from 1 to {limit}"
    )]
    Side { width: u128, height: u128, limit: u32 },

    #[error(
        "{what} needs {}, but {holder} has {} available{ADVICE}",
        HumanBytes(*needed), just_below(*available, *needed)
    )]
    Memory { what: String, needed: u64, holder: String, available: u64 },

    #[error("{what} needs {}, which is past this process's memory limit{ADVICE}", HumanBytes(*needed))]
    Allocation { what: String, needed: u64 },

    /// The hash engine's share of memory is too small for the pattern itself.
    #[error(
        "the pattern needs about {} to be stepped, but the hash engine has {}; give it more with --memory",
        HumanBytes(*needed), HumanBytes(*available)
    )]
    Budget { needed: u64, available: u64 },

    /// What only a tree can hold has been asked for cell by cell, or in 64 bits.
    #[error("the pattern {0}, so only the hash engine and the formats mc and agar can hold it")]
    Vast(String),

    #[error(
        "no GPU adapter was found. Install your GPU's driver or a software one (on Debian: \
         apt install mesa-vulkan-drivers libvulkan1), or step without a window: \
         agar run --engine reference"
    )]
    NoAdapter,

    /// The GPU refused, failed or was lost.
    #[error("{0}")]
    Device(String),

    #[error("cannot open a window: {0}. With no display, use `agar run` (see `agar run --help`)")]
    NoDisplay(String),

    #[error(
        "the pattern's populated parts need {width} × {height} cells together, and an engine \
         holds at most {limit} a side"
    )]
    Spread { width: u64, height: u64, limit: u32 },

    /// No engine can make the next generation. The board is whole, and at this one.
    #[error("cannot go on from generation {}: {cause}", crate::units::count(generation))]
    Stuck { generation: Big, cause: String },

    /// A panic in agar itself. `place` is the file and line, where the process's hook caught them.
    #[error(
        "this is a bug in agar{}: {message}",
        place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default()
    )]
    Bug { message: String, place: Option<String> },

    #[error("cancelled")]
    Cancelled,
}

/// The smaller of two amounts, in a form that cannot be mistaken for the larger.
fn just_below(smaller: u64, larger: u64) -> String {
    let text = HumanBytes(smaller).to_string();
    if text == HumanBytes(larger).to_string() { format!("just under {text}") } else { text }
}

impl Error {
    pub fn far() -> Self {
        Self::Vast("reaches more than 10¹⁸ cells from the origin".into())
    }

    /// This as the reason why a board cannot go on from `generation`. It is too late by then to
    /// choose a smaller one.
    pub fn stuck_at(&self, generation: impl Into<Big>) -> Self {
        let cause = self.to_string().trim_end_matches(ADVICE).into();
        Self::Stuck { generation: generation.into(), cause }
    }

    /// The message, for when agar has already found another way.
    pub fn without_advice(&self) -> String {
        self.to_string().trim_end_matches(ADVICE).trim_end_matches("; use --engine cpu").into()
    }

    /// Whether another engine, or the same with more memory free, might do what this one would not.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Device(_) | Self::Memory { .. })
    }

    /// 2 for bad input or usage, 3 where the machine could not, 101 for a bug, 130 after Ctrl-C.
    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Usage(_)
            | Self::Rule(_)
            | Self::Content { .. }
            | Self::Marks { .. }
            | Self::Read { .. }
            | Self::Side { .. } => 2,
            Self::Write { .. }
            | Self::Memory { .. }
            | Self::Allocation { .. }
            | Self::Budget { .. }
            | Self::Vast(_)
            | Self::Spread { .. }
            | Self::Stuck { .. }
            | Self::NoAdapter
            | Self::Device(_)
            | Self::NoDisplay(_) => 3,
            Self::Bug { .. } => 101,
            Self::Cancelled => 130,
        }
    }
}

/// A rule string that cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}\n{}", self.summary(), self.pointer(60))]
pub struct RuleError {
    pub text: String,
    /// The offending character, counted from 0; the text's length if something is missing.
    pub position: usize,
    pub cause: String,
}

impl RuleError {
    /// One line that says where the fault is and what fits there.
    pub fn summary(&self) -> String {
        format!("bad rule at character {}: {}", self.position + 1, self.cause)
    }

    /// The text up to `before` characters ahead of the fault and a little past it, with a caret under it.
    pub fn pointer(&self, before: usize) -> String {
        let skipped = self.position.saturating_sub(before);
        let shown: String = self.text.chars().skip(skipped).take(before + before / 4).collect();
        let indent = " ".repeat(self.position - skipped);
        format!("  {}\n  {indent}^", printable(&shown))
    }
}

/// `text` on one line, with nothing in it that a terminal or a text layout would act on.
/// Each character becomes exactly one, so columns keep their places.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| match c {
            '\t' | '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
            c if c.is_control() => char::REPLACEMENT_CHARACTER,
            c => c,
        })
        .collect()
}

/// A path, for a message.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
