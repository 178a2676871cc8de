//! The colours of a rule's source.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Ui};

use crate::rule::program::parsing::GIVEN;
use crate::rule::program::tokens::{TokenKind, tokens};

#[rustfmt::skip]
const KEYWORDS: [&str; 21] = [
    "alias", "break", "case", "const", "const_assert", "continue", "continuing", "default", "else",
    "false", "fn", "for", "if", "let", "loop", "override", "return", "struct", "switch", "true", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Comment,
    Keyword,
    Number,
    /// What agar gives a program, or reads in its comments; the titles of a table.
    Given,
}

impl Role {
    fn colour(self, ui: &Ui) -> Color32 {
        let [on_dark, on_light] = match self {
            Self::Plain => return ui.visuals().strong_text_color(),
            Self::Comment => [[139, 148, 163], [96, 106, 120]],
            Self::Keyword => [[205, 160, 255], [122, 48, 184]],
            Self::Number => [[255, 184, 112], [160, 80, 0]],
            Self::Given => [[110, 220, 190], [0, 112, 92]],
        };
        let [r, g, b] = if ui.visuals().dark_mode { on_dark } else { on_light };
        Color32::from_rgb(r, g, b)
    }
}

/// Where each role starts, in rising order.
pub fn of_program(text: &str) -> Vec<(usize, Role)> {
    let role = |kind: TokenKind, text: &str| match kind {
        TokenKind::Comment if text.starts_with("//@") => Role::Given,
        TokenKind::Comment => Role::Comment,
        TokenKind::Number => Role::Number,
        TokenKind::Word if text == "var" || KEYWORDS.contains(&text) => Role::Keyword,
        TokenKind::Word if GIVEN.iter().any(|&(name, _)| name == text) => Role::Given,
        TokenKind::Word | TokenKind::Sign => Role::Plain,
    };
    tokens(text).into_iter().map(|token| (token.at, role(token.kind, token.text))).collect()
}

/// The same for one of Golly's tables.
pub fn of_table(text: &str) -> Vec<(usize, Role)> {
    let (mut roles, mut start, mut is_prose) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n') {
        let (code, _) = line.split_once('#').unwrap_or((line, ""));
        if line.starts_with('@') {
            is_prose = line.starts_with("@RULE");
            roles.push((start, Role::Given));
        } else if is_prose {
            roles.push((start, Role::Comment));
        } else {
            let words = tokens(code);
            for (place, token) in words.iter().enumerate() {
                let is_setting = words.get(place + 1).is_some_and(|next| next.text == ":");
                roles.push((
                    start + token.at,
                    match token.kind {
                        TokenKind::Number => Role::Number,
                        _ if is_setting || token.text == "var" => Role::Keyword,
                        _ => Role::Plain,
                    },
                ));
            }
            roles.push((start + code.len(), Role::Comment));
        }
        start += line.len();
    }
    roles
}

/// `text` in the colours of its `roles`, with a tint behind the line that is `at_fault`.
pub fn laid_out(
    ui: &Ui,
    text: &str,
    roles: &[(usize, Role)],
    at_fault: Option<Range<usize>>,
) -> LayoutJob {
    let at_fault = at_fault.unwrap_or_default();
    let mut cuts: Vec<usize> = roles.iter().map(|&(start, _)| start).collect();
    cuts.extend([0, at_fault.start, at_fault.end, text.len()]);
    cuts.sort_unstable();
    cuts.dedup();
    let (mut job, font) = (LayoutJob::default(), egui::TextStyle::Monospace.resolve(ui.style()));
    for &[start, end] in cuts.array_windows() {
        let earlier = &roles[..roles.partition_point(|&(first, _)| first <= start)];
        let role = earlier.last().map_or(Role::Plain, |&(_, role)| role);
        let mut format = TextFormat::simple(font.clone(), role.colour(ui));
        if at_fault.contains(&start) {
            format.background = ui.visuals().error_fg_color.gamma_multiply(0.25);
        }
        job.append(&text[start..end], 0.0, format);
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(font, Color32::PLACEHOLDER));
    }
    job
}
