//! The spellings of families that agar lacks, which are refused by name and not as slips.

/// LifeViewer's suffixes for other neighbourhoods, in lower case.
const SUFFIXES: [(&str, &str); 7] = [
    ("le", "the triangular neighbourhood of edges (LE) is"),
    ("lv", "the triangular neighbourhood of vertices (LV) is"),
    ("li", "the inner triangular neighbourhood (LI) is"),
    ("lo", "the outer triangular neighbourhood (LO) is"),
    ("lb", "the triangular biohazard neighbourhood (LB) is"),
    ("lr", "the triangular radiation neighbourhood (LR) is"),
    ("ht", "the hexagonal tripod neighbourhood (HT) is"),
];

/// The family that `text` is a rule of, with its verb: "the Margolus neighbourhood is".
pub fn family_of(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_lowercase();
    let is_numbered = |text: &str, prefix: &str| {
        let rest = text.trim_start().strip_prefix(prefix);
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if (is_numbered(&text, "m") || text.starts_with("ms,")) && text.contains(',') {
        return Some("the Margolus neighbourhood is");
    }
    if text.starts_with("2pca4,") {
        return Some("partitioned cellular automata (PCA) are");
    }
    if is_numbered(&text, "r") && text.split(',').any(|part| is_numbered(part, "i")) {
        return Some("higher-range integer rules (HROT with I) are");
    }
    if text.starts_with("3d") && text.contains('/') {
        return Some("rules in three dimensions are");
    }
    // X, Y and Z count 10, 11 and 12 triangles.
    let is_conditions = |text: &str| {
        text.contains(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || "bscgxyz/_".contains(c))
    };
    let found = SUFFIXES.iter().find(|(end, _)| text.strip_suffix(end).is_some_and(is_conditions));
    found.map(|&(_, family)| family)
}
