//! `agar._native`: the Rust library as Python objects, with as little added as can be. The package's
//! own Python checks arguments, and gives them their manners.

mod boards;
mod calls;
mod pattern;
mod results;
mod rule;
mod scripts;
mod setup;
mod soups;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        boards::{Simulation, evolve},
        calls::digits,
        pattern::Pattern,
        rule::Rule,
        scripts::{Editor, data_folder, finish, gollys_folders, main},
        setup::Setup,
        soups::{Haul, Soups},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
