//! The names that rules go by: those of the [catalogue](super::catalogue), and the field's.

use super::catalogue::RULES;

/// More names, each with the meaning that LifeViewer gives it. Most of the Generations rules were
/// first collected in Mirek Wójtowicz's MCell.
pub(super) const WELL_KNOWN: &[(&str, &str)] = &[
    // Life-like
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("Day and Night", "B3678/S34678"),
    ("Move", "B368/S245"),
    ("Majority", "B45678/S5678"),
    ("3-4 Life", "B34/S34"),
    ("2x2 2", "B3678/S1258"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Bacteria", "B34/S456"),
    ("Blinkers", "B345/S2"),
    ("Bugs", "B3567/S15678"),
    ("Castles", "B3678/S135678"),
    ("Cheerios", "B35678/S34567"),
    ("Corrosion of Conformity", "B3/S124"),
    ("Dance", "B34/S35"),
    ("DotLife", "B3/S023"),
    ("DrighLife", "B367/S23"),
    ("DryFlock", "B37/S12"),
    ("EightLife", "B3/S238"),
    ("Electrified Maze", "B45/S12345"),
    ("Flakes", "B3/S012345678"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gems", "B3457/S4568"),
    ("Gems Minor", "B34578/S456"),
    ("Geology", "B3578/S24678"),
    ("Grounded Life", "B35/S23"),
    ("H-Trees", "B1/S012345678"),
    ("HighFlock", "B36/S12"),
    ("Holstein", "B35678/S4678"),
    ("HoneyLife", "B38/S238"),
    ("Iceballs", "B25678/S5678"),
    ("IronLife", "B36/S238"),
    ("Live Free or Die", "B2/S0"),
    ("Long Life", "B345/S5"),
    ("LowDeath", "B368/S238"),
    ("LowLife", "B3/S13"),
    ("Maze with Mice", "B37/S12345"),
    ("Mazectric with Mice", "B37/S1234"),
    ("Pedestrian Flock", "B38/S12"),
    ("Persian Rug", "B234/S"),
    ("Plow World", "B378/S012345678"),
    ("Pseudo Life", "B357/S238"),
    ("Pulsar Life", "B3/S238"),
    ("Replicator 2", "B1357/S02468"),
    ("Serviettes", "B234/S"),
    ("Slow Blob", "B367/S125678"),
    ("SnowLife", "B3/S1237"),
    ("Stains", "B3678/S235678"),
    ("Star Trek", "B3/S0248"),
    ("Virus", "B36/S235"),
    ("Vote 4/5", "B4678/S35678"),
    ("Game of Life", "B3/S23"),
    // Isotropic
    ("Conway++", "B3/S234c"),
    ("Conway--", "B3/S2-ei3"),
    ("Conway+-1", "B3/S23-inqy4aikqtwz"),
    ("Conway+-2", "B3/S2-ak34aikqtwz5inqy"),
    ("Goat Flock", "B2in3/S123a"),
    ("GlideLife", "B34ek5ak/S2-c34z"),
    ("LeapLife", "B2n3/S23-q"),
    ("Movostill", "B2i3acijk6i/S23-a4"),
    ("Omosso", "B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n"),
    ("Salad", "B2i34c/S2-i3"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("tDryLife", "B37/S2-i34q"),
    ("tHighLife", "B36/S2-i34q"),
    ("Turro", "B2-a3c/S12-i"),
    ("Wild Seas", "B2c3-cekq4ikt5i8/S2-in3-acky4aijry5eiky6i"),
    // On hexagons, and with four neighbours
    ("22da", "B2/S2-mH"),
    ("Hex Life", "B2o3m56/S2-p4oH"),
    ("HexLife", "B3o/S234-o6H"),
    ("Hexagonal Life", "B2/S34H"),
    ("Hex Inverse Fire", "B2-m4-m56/S2m34m56H"),
    ("HexParity", "B135/S0246H"),
    ("HighHexLife", "B25/S34H"),
    ("LifeH", "B3/S23H"),
    ("LifeV", "B3/S23V"),
    ("Fredkin2", "B13/S024V"),
    // Generations
    ("Banners", "B3457/S2367/C5"),
    ("BelZhab", "B23/S23/C8"),
    ("Bombers", "B24/S345/C25"),
    ("Brain 6", "B246/S6/C3"),
    ("Burst", "B3468/S0235678/C9"),
    ("BurstII", "B3468/S235678/C9"),
    ("Caterpillars", "B378/S124567/C4"),
    ("Chenille", "B24567/S05678/C6"),
    ("Circuit Genesis", "B1234/S2345/C8"),
    ("Cooties", "B2/S23/C8"),
    ("Ebb&Flow", "B36/S012478/C18"),
    ("Ebb&Flow II", "B37/S012468/C18"),
    ("Faders", "B2/S2/C25"),
    ("Flaming Starbows", "B23/S347/C8"),
    ("Frozen spirals", "B23/S356/C6"),
    ("Glisserati", "B245678/S035678/C7"),
    ("Glissergy", "B245678/S035678/C5"),
    ("Lines", "B458/S012345/C3"),
    ("LivingOn TheEdge", "B3/S345/C6"),
    ("Meteor Guns", "B3/S01245678/C8"),
    ("Nova", "B2478/S45678/C25"),
    ("OrthoGo", "B2/S3/C4"),
    ("Prairie on fire", "B34/S345/C6"),
    ("RainZha", "B23/S2/C8"),
    ("Rake", "B2678/S3467/C6"),
    ("SediMental", "B25678/S45678/C4"),
    ("Snake", "B25/S03467/C6"),
    ("SoftFreeze", "B38/S13458/C6"),
    ("Spirals", "B234/S2/C5"),
    ("Sticks", "B2/S3456/C6"),
    ("Swirl", "B34/S23/C8"),
    ("ThrillGrill", "B34/S1234/C48"),
    ("Transers", "B26/S345/C5"),
    ("TransersII", "B26/S0345/C6"),
    ("Wanderers", "B34678/S345/C5"),
    ("Worms", "B25/S3467/C6"),
    ("Xtasy", "B2356/S1456/C16"),
];

/// With the catalogue's, these come first for a rule that is typed, so that no command changes.
const OWN: &[(&str, &str)] = &[("Majority", "B5678/S45678")];

/// The spelling of a name that is given as `--rule`, or typed into the window.
pub fn as_typed(name: &str) -> Option<&'static str> {
    let catalogue = RULES.iter().map(|named| (named.name, named.spelling));
    find(name, catalogue.chain(OWN.iter().copied())).or_else(|| in_a_file(name))
}

/// The spelling of a name in a file, if it is one that other programs write.
pub fn in_a_file(name: &str) -> Option<&'static str> {
    find(name, WELL_KNOWN.iter().copied())
}

/// The same name in any case, or else the only meaning among those with the same [`letters`].
fn find(
    name: &str,
    table: impl Iterator<Item = (&'static str, &'static str)> + Clone,
) -> Option<&'static str> {
    /// No name is nearly this long.
    const LONGEST: usize = 100;
    if name.len() > LONGEST {
        return None;
    }
    if let Some((_, spelling)) = table.clone().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        return Some(spelling);
    }
    let wanted = letters(name);
    let mut alike = table.filter(|(known, _)| letters(known) == wanted);
    let (_, spelling) = alike.next()?;
    alike.all(|(_, other)| other == spelling).then_some(spelling)
}

/// `name` in lower case, without apostrophes and what only joins its words. Any other sign is
/// part of the name: `Conway--` is not `Conway`.
fn letters(name: &str) -> String {
    let signs: Vec<char> = name.chars().filter(|c| !" '’".contains(*c)).collect();
    let is_joint = |at: usize| {
        let is_letter = |c: Option<&char>| c.is_some_and(|c| c.is_alphanumeric());
        let is_sign = |c: &&char| "-_&".contains(**c);
        is_sign(&&signs[at])
            && is_letter(signs[..at].iter().rfind(|c| !is_sign(c)))
            && is_letter(signs[at..].iter().find(|c| !is_sign(c)))
    };
    (0..signs.len()).filter(|&at| !is_joint(at)).map(|at| signs[at].to_ascii_lowercase()).collect()
}
