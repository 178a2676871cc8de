//! What a rule calls its states, and the colours and icons that it gives them.

use super::icons::Icons;
pub use super::icons::Rgb;

/// There is a name and a colour for each state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    pub names: Vec<Option<String>>,
    /// `None` leaves the colour to the theme.
    pub colours: Vec<Option<Rgb>>,
    /// In each size that there is, smallest first.
    pub icons: Vec<Icons>,
}

impl Legend {
    pub fn blank(states: u16) -> Self {
        Self {
            names: vec![None; states.into()],
            colours: vec![None; states.into()],
            icons: Vec::new(),
        }
    }
}
