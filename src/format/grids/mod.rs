//! The formats of spreadsheets and of number crunchers: grids of cells, and lists of coordinates.

pub mod coordinates;
pub mod grid;
pub mod nested;
pub mod npy;
pub mod table;
