//! Errors end in advice for the command line, such as "; give a larger --size". The window has its own.

fn in_place_of(flag: &str) -> Option<&'static str> {
    match flag {
        "rule" => Some("name the rule in the file, or paste the cells on a board that has it"),
        "size" => Some("set the size under Board"),
        "engine" => Some("choose another engine under Board"),
        "overwrite" => Some("choose another folder under Data"),
        _ => None,
    }
}

/// The first flag in a clause. A file's name may have two dashes too, but not after a space and before lower case alone.
fn flag_in(clause: &str) -> Option<&str> {
    let words = clause.split(' ').skip(1).map(|word: &str| word.trim_end_matches([',', '.']));
    words.filter_map(|word: &str| word.strip_prefix("--")).find(|name: &&str| {
        !name.is_empty() && name.bytes().all(|byte: u8| byte.is_ascii_lowercase() || byte == b'-')
    })
}

pub fn for_window(message: &str) -> String {
    let mut clauses = message.split("; ");
    let mut text: String = clauses.next().unwrap_or_default().into();
    for clause in clauses {
        if let Some(kept) = flag_in(clause).map_or(Some(clause), |flag: &str| in_place_of(flag)) {
            text = format!("{text}; {kept}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_about_a_flag_is_replaced_or_dropped_and_the_rest_stays() {
        for (message, shown) in [
            ("it does not fit; give a larger --size", "it does not fit; set the size under Board"),
            ("no threads; give fewer with --threads", "no threads"),
            ("cannot read a --b; c --d.rle: gone", "cannot read a --b; c --d.rle: gone"),
        ] {
            assert_eq!(for_window(message), shown);
        }
    }
}
