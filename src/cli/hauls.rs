//! The results of `search` and `merge`, as text, JSON and CSV.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{objects, quoting, terminal};
use crate::analysis::census::table::{self, Counted};
use crate::analysis::search::{Found, Haul, HaulFile, Subject};
use crate::error::{Error, Result, printable, shown};
use crate::export::same_file;
use crate::format::file::check_writable;
use crate::scene::series::Series;
use crate::units;

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Also write the table to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// How long a search took, and how many soups it ran in that time.
#[derive(Clone, Copy)]
pub struct Effort {
    pub seconds: f64,
    pub soups: u64,
}

impl ReportArgs {
    /// Refuses a table that cannot be written, or that would replace one of some `others`.
    pub fn check<'a>(&self, mut others: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        let Some(path) = &self.csv else { return Ok(()) };
        let absolute = |path: &Path| std::path::absolute(path).ok();
        if others.any(|other| same_file(other, path) || absolute(other) == absolute(path)) {
            return Err(Error::Usage(format!("--csv would replace {}", shown(path))));
        }
        check_writable(path)
    }

    /// `files` are those of the user's own patterns, as far as they are known.
    pub fn report(
        &self,
        found: &HaulFile,
        effort: Option<Effort>,
        files: &[PathBuf],
    ) -> Result<()> {
        // A file that cannot be written must not lose the results, nor a closed terminal the file.
        let saved = self.csv.as_deref().map_or(Ok(()), |path| save(&found.haul, path));
        match self.json {
            true => terminal::json(as_json(found, effort, files))?,
            false => print(found, effort, files)?,
        }
        saved
    }
}

fn listed(soups: &[u64], most: usize) -> String {
    soups.iter().take(most).map(u64::to_string).collect::<Vec<_>>().join(" ")
}

/// As in `100 to 199`.
pub fn in_words(soups: &Range<u64>) -> String {
    format!("{} to {}", soups.start, soups.end - 1)
}

/// The objects, and then the soups that were cut off.
fn save(haul: &Haul, path: &Path) -> Result<()> {
    let classes: Vec<String> =
        haul.cut_off.keys().map(|cause| format!("soups cut off: {}", cause.name())).collect();
    let objects = haul.objects().into_iter().map(|it| (Counted::Object(&it.object), &it.seen));
    let cut_off = classes.iter().map(|class| Counted::Other(class)).zip(haul.cut_off.values());
    let rows = (objects.chain(cut_off))
        .map(|(counted, seen)| (counted, seen.count, listed(&seen.soups, usize::MAX)));
    table::save(path, "soups", rows)
}

fn as_json(
    HaulFile { subject, haul, .. }: &HaulFile,
    effort: Option<Effort>,
    files: &[PathBuf],
) -> Value {
    let objects = haul.objects().into_iter().map(|Found { object, seen }| {
        let mut entry = objects::json(object, seen.count);
        entry["soups"] = json!(seen.soups);
        entry
    });
    let cut_off = (haul.cut_off.iter()).map(
        |(cause, seen)| json!({ "cause": cause.name(), "count": seen.count, "soups": seen.soups }),
    );
    let longest_lived = (haul.lifespans().into_iter())
        .map(|(soup, lifespan)| json!({ "soup": soup, "generations": lifespan }));
    let ranges = |ranges: &[Range<u64>]| -> Value {
        ranges.iter().map(|it| json!({ "first": it.start, "soups": it.end - it.start })).collect()
    };
    json!({
        "root": subject.root,
        "rule": subject.rule,
        "symmetry": subject.symmetry,
        "size": subject.size,
        "density": subject.density,
        "files": files.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
        "soups": haul.soups(),
        "searched": ranges(&haul.searched),
        "gaps": ranges(&haul.gaps()),
        "seconds": effort.map(|effort| effort.seconds),
        "objects": objects.collect::<Value>(),
        "cut_off": cut_off.collect::<Value>(),
        "longest_lived": longest_lived.collect::<Value>(),
    })
}

/// The command that opens a soup, but for its number. `None` for the user's own patterns.
pub fn command_to_see(subject: &Subject) -> Option<String> {
    let (root, symmetry) = subject.root.as_ref().zip(subject.symmetry.clone())?;
    let mut words = vec![
        format!("--root={root}"),
        "--rule".into(),
        subject.rule.clone(),
        "--symmetry".into(),
        symmetry,
    ];
    let (([width, height], density), usual) =
        (subject.size.zip(subject.density)?, Series::new(String::new()));
    if ([width, height], density) != (usual.size.sides(), usual.density) {
        words.extend([
            "--soup-size".into(),
            format!("{width}x{height}"),
            "--soup-density".into(),
            density.to_string(),
        ]);
    }
    Some(format!("agar {} --number", quoting::arguments(words)))
}

fn print(
    HaulFile { subject, haul, .. }: &HaulFile,
    effort: Option<Effort>,
    files: &[PathBuf],
) -> Result<()> {
    let found = haul.objects();
    let rows = found.iter().map(|it| (&it.object, it.seen.count, listed(&it.seen.soups, 3)));
    objects::print("in soups", rows.collect())?;
    let mut lines: Vec<String> = Vec::new();
    for (cause, seen) in &haul.cut_off {
        let (count, soups) = (units::counted(seen.count, "soup"), listed(&seen.soups, usize::MAX));
        lines.push(format!("cut off, {}: {count}, such as {soups}", cause.name()));
    }
    for (soup, lifespan) in haul.lifespans() {
        let file =
            files.get(soup as usize).map_or(String::new(), |path| format!(" ({})", shown(path)));
        lines.push(format!("soup {soup}{file} lasts {}", units::counted(lifespan, "generation")));
    }
    lines.extend(haul.gaps().iter().map(|gap| format!("gap: soups {} are missing", in_words(gap))));
    let time = effort.map_or(String::new(), |Effort { seconds, soups }| {
        let own = if soups == haul.soups() {
            String::new()
        } else {
            format!(", {} of them", units::count(soups))
        };
        format!(
            "{own} in {seconds:.1} s ({} a second)",
            units::count((soups as f64 / seconds) as u64)
        )
    });
    lines.push(format!(
        "{}{time}: {} of {}",
        units::counted(haul.soups(), "soup"),
        units::counted(
            found.iter().fold(0, |sum: u64, it| sum.saturating_add(it.seen.count)),
            "object"
        ),
        units::counted(found.len() as u64, "kind"),
    ));
    lines.push(match command_to_see(subject) {
        Some(command) => format!("to see soup N: {} N", printable(&command)),
        None => "soup N is file N of the search, counted from 0".into(),
    });
    lines.iter().try_for_each(terminal::result)
}
