//! The tables and the programs that come with agar, by name.

macro_rules! asset {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../../assets/rules/", $file))),+)
    };
}

pub const TABLES: [(&str, &str); 2] =
    [("WireWorld", asset!("WireWorld.rule")), ("Langtons-Ant", asset!("Langtons-Ant.rule"))];

/// Patterns name these, so what they do must not change.
pub const SHELF: [(&str, &str); 12] = [
    ("AsyncLife", asset!("AsyncLife.wgsl")),
    ("Cyclic", asset!("Cyclic.wgsl")),
    ("FallingSand", asset!("FallingSand.wgsl")),
    ("ForestFireModel", asset!("ForestFireModel.wgsl")),
    ("HungryBacteria", asset!("HungryBacteria.wgsl")),
    ("Immigration", asset!("Immigration.wgsl")),
    ("IsingModel", asset!("IsingModel.wgsl")),
    ("QuadLife", asset!("QuadLife.wgsl")),
    ("RockPaperScissors", asset!("RockPaperScissors.wgsl")),
    ("JvN29", asset!("von-neumann/JvN29.wgsl", "von-neumann/states.wgsl", "von-neumann/next.wgsl")),
    (
        "Nobili32",
        asset!("von-neumann/Nobili32.wgsl", "von-neumann/states.wgsl", "von-neumann/next.wgsl"),
    ),
    ("Hutton32", asset!("von-neumann/Hutton32.wgsl", "von-neumann/states.wgsl")),
];

/// What older files call some of the shelf.
pub const FORMER_NAMES: [(&str, &str); 3] =
    [("JvN-29", "JvN29"), ("JvN-32", "Nobili32"), ("modJvN-32", "Hutton32")];
