//! Small pictures of a table's states, from its `@ICONS`.

use std::collections::HashMap;

pub type Rgb = [u8; 3];

/// Golly's largest icons have this side.
pub const LARGEST: usize = 31;

/// Icons of one size, from state 1 on. The last one serves all later states. Black is clear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Icons {
    pub side: usize,
    /// Row by row, and icon after icon.
    pixels: Vec<Rgb>,
    /// Whether they are all greys, which say how much of the state's own colour a pixel has.
    pub is_grey: bool,
}

impl Icons {
    /// Each size that a section has, smallest first. What makes no sense is passed over.
    pub fn read(section: &str) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        let mut lines = section.lines().map(str::trim);
        while let Some(line) = lines.next() {
            found.extend(match line {
                "XPM" => Self::of_xpm(&mut lines.by_ref().filter_map(quoted)),
                "circles" => Some(Self::of_shape(f32::hypot)),
                "diamonds" => Some(Self::of_shape(|x, y| x.abs() + y.abs())),
                _ => None,
            });
        }
        found.sort_by_key(|icons: &Self| icons.side);
        found
    }

    fn of_xpm<'a>(strings: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let numbers: Vec<usize> =
            strings.next()?.split_whitespace().map_while(|word| word.parse().ok()).collect();
        let [side @ 1..=LARGEST, height, colours, letters @ 1..=2, ..] = numbers[..] else {
            return None;
        };
        let mut palette: HashMap<&[u8], Rgb> = HashMap::new();
        for _ in 0..colours {
            let (key, rest) = strings.next()?.split_at_checked(letters)?;
            palette.insert(key.as_bytes(), colour(rest.split_whitespace().last()?)?);
        }
        let mut pixels: Vec<Rgb> = Vec::new();
        for _ in 0..(height / side).min(255) * side {
            for key in strings.next()?.as_bytes().get(..side * letters)?.chunks(letters) {
                pixels.push(*palette.get(key)?);
            }
        }
        let is_grey = palette.values().all(|[r, g, b]| r == g && g == b);
        (!pixels.is_empty()).then_some(Self { side, pixels, is_grey })
    }

    /// The pixels that are near the middle, by this `distance`.
    fn of_shape(distance: fn(f32, f32) -> f32) -> Self {
        let middle = (LARGEST / 2) as f32;
        let pixel = |index: usize| {
            let [x, y] = [index % LARGEST, index / LARGEST].map(|at| at as f32 - middle);
            [(255.0 * (middle - distance(x, y))) as u8; 3]
        };
        Self { side: LARGEST, pixels: (0..LARGEST * LARGEST).map(pixel).collect(), is_grey: true }
    }

    /// The pixels for a `state` above 0.
    pub fn of(&self, state: usize) -> &[Rgb] {
        let area = self.side * self.side;
        &self.pixels[((state - 1) * area).min(self.pixels.len() - area)..][..area]
    }
}

fn quoted(line: &str) -> Option<&str> {
    Some(line.strip_prefix('"')?.rsplit_once('"')?.0)
}

/// From `#` and two or four digits a channel, or from `None`.
fn colour(text: &str) -> Option<Rgb> {
    let Some(digits) = text.strip_prefix('#').filter(|it| [6, 12].contains(&it.len())) else {
        return text.eq_ignore_ascii_case("none").then_some([0; 3]);
    };
    let channel =
        |at: usize| u8::from_str_radix(digits.get(at * digits.len() / 3..)?.get(..2)?, 16).ok();
    Some([channel(0)?, channel(1)?, channel(2)?])
}

#[test]
fn icons_are_read_and_faulty_ones_passed_over() {
    let xpm = "XPM\n/* sizes */\n\"2 4 2 1\"\n\"  c #000000\"\n\"# c #FFFF80800000\"\n\"# \"\n\"  \"\n\" #\"\n\"##\"\n";
    let [icons, circles] = &Icons::read(&format!("circles\n{xpm}"))[..] else { panic!() };
    let (on, off) = ([255, 128, 0], [0; 3]);
    assert_eq!((icons.of(1), icons.is_grey), (&[on, off, off, off][..], false));
    assert_eq!(icons.of(9), [off, on, on, on]);
    assert_eq!((circles.of(3)[0], circles.of(3)[15 * 31 + 15]), (off, [255; 3]));
    for (right, wrong) in [("2 4", "2 6"), ("2 4", "2 1"), ("##", "#é"), ("FFFF", "é12")] {
        assert_eq!(Icons::read(&xpm.replace(right, wrong)), []);
    }
}
