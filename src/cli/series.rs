//! The options that choose the soups of a search or a sweep.

use super::options::density;
use super::terminal;
use crate::analysis::search::Subject;
use crate::scene::series::{Series, Symmetry};
use crate::space::Size;

#[derive(clap::Args)]
pub struct SeriesArgs {
    /// Any text. With a number it makes a soup, the same as in apgsearch [default: random, and printed]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,

    /// Of the soups, as Catagolue names it [default: C1]
    #[arg(long, ignore_case = true)]
    symmetry: Option<Symmetry>,

    /// Of the soups' random cells [default: 16x16]
    #[arg(long, alias = "soup-size", value_name = "WxH")]
    size: Option<Size>,

    /// Of the soups, from 0 to 1 [default: 0.5]
    #[arg(long, aliases = ["soup-density", "soup"], value_parser = density, allow_negative_numbers = true)]
    density: Option<f64>,
}

impl SeriesArgs {
    /// What is not given is as in an `earlier` search.
    pub fn series(&self, earlier: Option<&Subject>) -> Series {
        let root = self.root.clone().or_else(|| earlier?.root.clone()).unwrap_or_else(|| {
            let root: String = (0..12).map(|_| fastrand::alphanumeric()).collect();
            terminal::message(format_args!("root {root}"));
            root
        });
        let (usual, name) = (Series::new(root), earlier.and_then(|it| it.symmetry.as_deref()));
        let symmetry = Symmetry::ALL.iter().copied().find(|it| Some(it.name) == name);
        let sides = earlier.and_then(|it| it.size).filter(|sides| !sides.contains(&0));
        let density = earlier.and_then(|it| it.density).filter(|it| (0.0..=1.0).contains(it));
        Series {
            symmetry: self.symmetry.or(symmetry).unwrap_or_default(),
            size: self
                .size
                .or(sides.map(|[width, height]| Size::new(width, height)))
                .unwrap_or(usual.size),
            density: self.density.or(density).unwrap_or(usual.density),
            ..usual
        }
    }
}
