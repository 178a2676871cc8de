//! The spellings of families that agar lacks, which are refused by name and not as slips.

/// The family that `text` is a rule of, with its verb: "rules in three dimensions are".
pub fn family_of(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_lowercase();
    let is_numbered = |text: &str, prefix: &str| {
        let rest = text.trim_start().strip_prefix(prefix);
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if text.starts_with("2pca4,") {
        return Some("partitioned cellular automata (PCA) are");
    }
    if is_numbered(&text, "r") && text.split(',').any(|part| is_numbered(part, "i")) {
        return Some("higher-range integer rules (HROT with I) are");
    }
    if text.starts_with("3d") && text.contains('/') {
        return Some("rules in three dimensions are");
    }
    None
}
