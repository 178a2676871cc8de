//! The formats of Life's own programs, and the rules that they carry.

pub mod apgcode;
pub mod life;
pub mod macrocell;
pub mod mcell;
mod mcell_games;
pub mod plaintext;
pub mod rle;
pub mod rule_field;
pub mod rule_file;
pub mod run_encoder;
pub mod sequel;
pub mod wrapping;
