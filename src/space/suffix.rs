//! A topology as Golly writes it after a rule and a colon, as in `B3/S23:T30,20`.

use super::{Axis, Edges, Size, Topology, Twist};
use crate::error::{RuleError, printable};
use crate::rule::Rule;

/// The part of a suffix that is at fault, and what is wrong with it.
pub type Fault<'a> = (&'a str, String);

/// What a suffix says of one axis, as in `30*+1`.
struct Side {
    length: u128,
    is_mirrored: bool,
    shift: Option<i32>,
}

fn side<'a>(text: &'a str, name: &str) -> Result<Side, Fault<'a>> {
    let expected = |part: &'a str, what: &str| {
        let found =
            if part.is_empty() { "nothing".into() } else { format!("\"{:.60}\"", printable(part)) };
        (part, format!("expected {what}, found {found}"))
    };
    let text = text.trim();
    let (length, shift) =
        text.split_at(text.rfind(['+', '-']).filter(|&at| at > 0).unwrap_or(text.len()));
    let digits = length.strip_suffix('*').unwrap_or(length);
    let shift = (!shift.is_empty()).then(|| shift.parse().map_err(|_| expected(shift, "a shift")));
    Ok(Side {
        length: digits.parse().map_err(|_| expected(digits, &format!("the board's {name}")))?,
        is_mirrored: digits != length,
        shift: shift.transpose()?,
    })
}

/// A rule as [`Rule::typed`] reads it, and the bounds of its suffix if it has one.
pub fn typed(
    text: &str,
    pattern: Option<&std::path::Path>,
) -> Result<(Rule, Option<Topology>), RuleError> {
    let (name, rest) = Rule::split_suffix(text);
    let rule = Rule::typed(name, pattern)?;
    let refusal = |(_, cause): Fault<'_>| RuleError {
        text: text.into(),
        position: name.chars().count() + 1,
        cause,
    };
    Ok((rule, rest.map(|rest: &str| parse(rest.trim())).transpose().map_err(refusal)?))
}

/// A side of 0 is endless, and so are both if `text` is empty.
pub fn parse(text: &str) -> Result<Topology, Fault<'_>> {
    let Some(letter) = text.chars().next() else { return Ok(Topology::Plane) };
    let (sides, letter) = (&text[letter.len_utf8()..], letter.to_ascii_uppercase());
    let unfit =
        |cause: &str| Err((text, format!("the topology \"{:.60}\" {cause}", printable(text))));
    if !"PTKCS".contains(letter) {
        return unfit("is of no known kind: expected P, T, K, C or S");
    }
    let (first, second) = sides.split_once(',').unwrap_or((sides, ""));
    let x = side(first, "width")?;
    let y = match second.trim() {
        "" => Side { is_mirrored: false, shift: None, ..x },
        second => side(second, "height")?,
    };
    let size = Size::checked(x.length.max(1), y.length.max(1))
        .map_err(|error| (first, error.to_string()))?;
    let mirrored: Vec<Axis> =
        Axis::BOTH.into_iter().filter(|axis| axis.pick(&x, &y).is_mirrored).collect();
    let shifts: Vec<(Axis, i32)> = Axis::BOTH
        .into_iter()
        .filter_map(|axis| Some((axis, axis.pick(&x, &y).shift.filter(|&by| by != 0)?)))
        .collect();
    let twist = match (letter, &mirrored[..], &shifts[..]) {
        ('P' | 'T', [], []) => None,
        ('T', [], &[(along, by)]) => Some(Twist::Shifted { along, by }),
        ('K', [], []) => Some(Twist::Klein { along: Axis::Y, is_shifted: false }),
        ('K', &[along], []) => Some(Twist::Klein { along, is_shifted: false }),
        ('K', &[along], &[(shifted, by)]) if shifted == along => {
            Some(Twist::Klein { along, is_shifted: by % size.side(along) as i32 != 0 })
        }
        ('C', [], []) => Some(Twist::Cross),
        ('S', [], []) if x.length == y.length => Some(Twist::Sphere),
        ('S', [], []) => return unfit("is a sphere, whose sides must be equal"),
        ('T', [], _) => return unfit("can be shifted along only one pair of edges"),
        ('K', ..) => return unfit("can have a * on only one side, and a shift only there"),
        _ => return unfit("can have no *, which is for K, or no shift, which is for T and K"),
    };
    let [width, height] = [x.length, y.length].map(|side| (side != 0).then_some(side as u32));
    if twist.is_some() && width.and(height).is_none() {
        return unfit("cannot have an endless side");
    }
    let plain = if letter == 'P' { Edges::Dead } else { Edges::Wrap };
    Ok(Topology::from_sides(width, height, twist.map_or(plain, Edges::Twisted)))
}

/// `None` for the plane. Golly has no dish, which becomes its rectangle.
pub fn print(topology: Topology) -> Option<String> {
    let [width, height] = Axis::BOTH.map(|axis| topology.side(axis).unwrap_or(0));
    Some(match topology.rim()? {
        Edges::Dead | Edges::Dish => format!("P{width},{height}"),
        Edges::Wrap => format!("T{width},{height}"),
        Edges::Twisted(twist) => twist.suffix(Size::new(width, height)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::{Cells, Point, Rect};

    /// The borders that Golly's Help draws round a board of letters. Its program shifts a Klein
    /// bottle the other way than its Help does, and those two are the program's.
    #[test]
    fn each_border_is_gollys() {
        for (suffix, rows) in [
            ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
            ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
            ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
            ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
            ("K4*+1,3", "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
            ("K3,4*+1", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG"),
            ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
            ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
        ] {
            let topology = parse(suffix).unwrap();
            assert_eq!(print(topology).unwrap(), suffix);
            let (size, twist) = (topology.size().unwrap(), topology.twist().unwrap());
            let number = |cell: Point| (cell.y * i64::from(size.width) + cell.x) as u64;
            for (y, row) in (-1..).zip(rows.split(' ')) {
                for (x, letter) in (-1..).zip(row.bytes()) {
                    let cell = topology.locate(Point::new(x, y)).unwrap();
                    assert_eq!(number(cell), u64::from(letter - b'A'), "{suffix} at {x}, {y}");
                }
            }
            let fill = |y: u32, row: &mut [u64]| {
                (0..).zip(row).for_each(|(x, it)| *it = number(Point::new(x, y.into())))
            };
            let (board, rect) =
                (Cells::from_rows(size, 4, fill).unwrap(), Rect::from(size.region()).grown(70));
            twist.read(size, 4, rect, |part| board.crop(part)).unwrap().each_row(|y, row| {
                for (x, &found) in (rect.left..).zip(row) {
                    assert_eq!(
                        found,
                        number(twist.locate(size, Point::new(x, rect.top + i64::from(y))))
                    );
                }
            });
        }
    }

    #[test]
    fn a_suffix_is_made_canonical_or_refused() {
        for (text, canonical) in [
            ("t30", "T30,30"),
            ("K10,20", "K10,20*"),
            ("T5+5,7", "T5,7"),
            ("T5,7-9", "T5,7-2"),
            ("K5*+1,4", "K5*,4"),
            ("K4*-3,4", "K4*+1,4"),
        ] {
            assert_eq!(print(parse(text).unwrap()).unwrap(), canonical);
        }
        for text in [
            "S3,4", "K0,4*", "K4*,4*", "K4+1,4*", "T4+1,4+1", "P4*,4", "C4+1,4", "T4+,4", "Q4",
            "T4+1,0",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
