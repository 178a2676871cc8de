//! What a rule calls its states, and the colours that it gives them.

pub type Rgb = [u8; 3];

/// Both lists have an entry for each state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    pub names: Vec<Option<String>>,
    /// `None` leaves the colour to the theme.
    pub colours: Vec<Option<Rgb>>,
}

impl Legend {
    pub fn blank(states: u16) -> Self {
        Self { names: vec![None; states.into()], colours: vec![None; states.into()] }
    }
}
