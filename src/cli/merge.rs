//! `agar merge`

use std::path::PathBuf;

use super::hauls::{ReportArgs, in_words};
use crate::analysis::search::{Claim, HaulFile};
use crate::error::{Error, Result, shown};

#[derive(clap::Args)]
pub struct Args {
    /// Files that `agar search --haul` or `agar merge --haul` has written
    #[arg(value_name = "HAUL", required = true)]
    hauls: Vec<PathBuf>,

    /// Also write the sum as a haul. It replaces only a file whose soups are all in the sum
    #[arg(long, value_name = "FILE")]
    haul: Option<PathBuf>,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn main(args: Args) -> Result<()> {
    args.report.check(args.hauls.iter().chain(&args.haul))?;
    let _claim = args.haul.as_deref().map(Claim::on).transpose()?;
    let (first, mut sum) = (shown(&args.hauls[0]), HaulFile::read(&args.hauls[0])?);
    for (place, path) in args.hauls.iter().enumerate().skip(1) {
        let (name, next) = (shown(path), HaulFile::read(path)?);
        if let Some([own, theirs]) = sum.subject.difference(&next.subject) {
            return Err(Error::Usage(format!("{first} has {own}, but {name} has {theirs}")));
        }
        if let Some(both) = sum.haul.overlap(&next.haul) {
            let has_it = |other: &&PathBuf| {
                HaulFile::read(other)
                    .is_ok_and(|it| it.haul.lacks(both.start..both.start + 1).is_empty())
            };
            let other = args.hauls[..place].iter().find(has_it).map_or(first, |other| shown(other));
            return Err(Error::Usage(format!(
                "{name} overlaps {other}: soups {} would count twice",
                in_words(&both)
            )));
        }
        sum.haul.add(next.haul);
    }
    if let Some(path) = &args.haul {
        if let Some(old) = HaulFile::read_if_any(path)? {
            let is_in_sum =
                old.haul.searched.iter().all(|soups| sum.haul.lacks(soups.clone()).is_empty());
            if old.subject != sum.subject || !is_in_sum {
                return Err(Error::Usage(format!(
                    "{} has soups that the sum lacks; merge it too, or give --haul another name",
                    shown(path)
                )));
            }
        }
        sum.write(path)?;
    }
    args.report.report(&sum, None, &[])
}
