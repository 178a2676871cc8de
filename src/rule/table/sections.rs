//! Cuts a `.rule` file into its sections, and reads those that describe its states.

use std::iter::Peekable;

use crate::error::printable;
use crate::rule::Legend;
use crate::rule::icons::Icons;

/// A line's number, from 1, and what is wrong there.
pub type Fault = (usize, String);

#[derive(Clone)]
pub struct Section {
    /// Such as `@TABLE`.
    pub title: &'static str,
    /// The number of the title's line, or 0 if there is none.
    pub line: usize,
    pub body: String,
}

impl Section {
    /// Its lines with their numbers, without comments, blanks and empty lines.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let content = self.body.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
        (self.line + 1..).zip(content).filter(|(_, line)| !line.is_empty())
    }
}

/// The fault of finding `found` in place of `what`.
pub fn expected(line: usize, what: &str, found: &str) -> Fault {
    (line, format!("expected {what}, found \"{:.60}\"", printable(found)))
}

/// A number from `least` to `most`. Golly passes over what follows its digits, so tables with
/// slips such as `1]` and `1;` are in use. But Golly would take a range for its first number.
pub fn number(line: usize, word: &str, what: &str, least: u32, most: u32) -> Result<u32, Fault> {
    let word = word.trim();
    let unsigned = word.strip_prefix('+').unwrap_or(word);
    let slip = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_range = (slip.strip_prefix('-').or(slip.strip_prefix("..")))
        .is_some_and(|last| last.starts_with(|c: char| c.is_ascii_digit()));
    let digits = &unsigned[..unsigned.len() - slip.len()];
    let found = digits.parse().ok().filter(|number| (least..=most).contains(number) && !is_range);
    found.ok_or_else(|| expected(line, &format!("{what} from {least} to {most}"), word))
}

/// The title of the section that can start with `line`.
fn title_for(line: &str) -> Option<&'static str> {
    let (key, _) = line.split_once([':', '='])?;
    match key.trim().to_ascii_lowercase().as_str() {
        "n_states" | "neighborhood" | "neighbourhood" | "symmetries" => Some("@TABLE"),
        "num_states" | "num_neighbors" | "num_nodes" => Some("@TREE"),
        _ => None,
    }
}

/// Whether a `.table` or a `.tree` can start with `line`. Those are one section with no title.
pub fn is_first_setting(line: &str) -> bool {
    title_for(line).is_some()
}

/// The description is left out.
#[derive(Clone, Default)]
pub struct Sections {
    /// What follows `@RULE`.
    pub name: Option<String>,
    /// The first `@TABLE` or `@TREE`.
    pub logic: Option<Section>,
    pub names: Option<Section>,
    pub colours: Option<Section>,
    pub icons: Option<Section>,
}

/// Takes the `lines` up to the next title.
fn body_from<'a>(lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>) -> String {
    let mut body = String::new();
    while let Some((_, text)) = lines.next_if(|(_, text)| !text.starts_with('@')) {
        body.extend([text, "\n"]);
    }
    body
}

impl Sections {
    pub fn of(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut sections = Self::default();
        let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
        let first = text.lines().map(str::trim).find(|it| !it.is_empty() && !it.starts_with('#'));
        if let Some(title) = first.and_then(title_for) {
            sections.logic = Some(Section { title, line: 0, body: body_from(&mut lines) });
        }
        while let Some((line, heading)) = lines.next() {
            let mut words = heading.split_whitespace();
            let (title, place) = match words.next().map(str::to_ascii_uppercase).as_deref() {
                Some("@RULE") if sections.name.is_some() => break,
                Some("@RULE") => {
                    sections.name = Some(words.next().unwrap_or_default().into());
                    continue;
                }
                Some("@TABLE") => ("@TABLE", &mut sections.logic),
                Some("@TREE") => ("@TREE", &mut sections.logic),
                Some("@NAMES") => ("@NAMES", &mut sections.names),
                Some("@COLORS" | "@COLOURS") => ("@COLORS", &mut sections.colours),
                Some("@ICONS") => ("@ICONS", &mut sections.icons),
                _ => continue,
            };
            place.get_or_insert(Section { title, line, body: body_from(&mut lines) });
        }
        sections
    }

    /// Takes from `other` the names, the colours and the icons, where it has none.
    pub fn complete(&mut self, other: Self) {
        self.names = self.names.take().or(other.names);
        self.colours = self.colours.take().or(other.colours);
        self.icons = self.icons.take().or(other.icons);
    }

    /// As a file. Icons are left out, as they would be most of every pattern that carries it.
    pub fn text(&self, name: &str) -> String {
        let mut text = format!("@RULE {name}\n");
        for section in [&self.logic, &self.names, &self.colours].into_iter().flatten() {
            text.extend(["\n", section.title, "\n", section.body.trim_end(), "\n"]);
        }
        text
    }

    /// As in Golly, a line that makes no sense here is passed over, and so are states that the
    /// rule lacks: one file often serves several rules.
    pub fn legend(&self, states: u16) -> Legend {
        let mut legend = Legend::blank(states);
        legend.icons = self.icons.as_ref().map_or(Vec::new(), |it| Icons::read(&it.body));
        for (_, line) in self.names.iter().flat_map(Section::lines) {
            if let Some((state, name)) = line.split_once(char::is_whitespace)
                && let Some(place) = state.parse().ok().and_then(|n: usize| legend.names.get_mut(n))
            {
                *place = Some(format!("{:.60}", printable(name.trim())));
            }
        }
        for (_, line) in self.colours.iter().flat_map(Section::lines) {
            let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            match words.map_while(|word| word.parse::<u8>().ok()).collect::<Vec<_>>()[..] {
                [r1, g1, b1, r2, g2, b2, ..] => {
                    let last = f32::from((states - 2).max(1));
                    for (step, colour) in legend.colours[1..].iter_mut().enumerate() {
                        let share = step as f32 / last;
                        let mix =
                            |(a, b): (u8, u8)| f32::from(a) * (1.0 - share) + f32::from(b) * share;
                        *colour = Some(
                            [(r1, r2), (g1, g2), (b1, b2)].map(|ends| mix(ends).round() as u8),
                        );
                    }
                }
                [state, r, g, b, ..] if u16::from(state) < states => {
                    legend.colours[usize::from(state)] = Some([r, g, b]);
                }
                _ => {}
            }
        }
        legend
    }
}
