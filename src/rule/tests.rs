use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap_or_else(|e| panic!("{e}")).to_string()
}

#[test]
fn every_spelling_has_one_canonical_string() {
    let padded = format!("{LIFE_MAP}==");
    let life = [
        "B3/S23",
        "b3s23",
        "S23/B3",
        "23/3",
        " B3 / S32 ",
        "b3_s23",
        "Life",
        "Conway's Life",
        "conway’s life",
        "23/3/2",
        "B3/S23*9",
        "B3aceijknqry/S23",
        LIFE_MAP,
        &padded,
    ];
    for text in life {
        assert_eq!(canonical(text), "B3/S23", "{text}");
    }
    for (text, expected) in [
        ("345/2/4", "B2/S345/C4"),
        ("g4b2s345", "B2/S345/C4"),
        ("B2/S345/4", "B2/S345/C4"),
        ("B2/S345/G4", "B2/S345/C4"),
        ("/2/3", "B2/S/C3"),
        ("345/24/6h", "B24/S345/C6H"),
        ("b13s012v", "B13/S012V"),
        ("B/S", "B/S"),
        ("B36", "B36/S"),
        ("s23", "B/S23"),
        ("B2-a", "B2-a/S"),
        ("B24H", "B24/SH"),
        ("B2S23G4", "B2/S23/C4"),
        ("b2/s23g4h", "B2/S23/C4H"),
        ("History", "LifeHistory"),
        ("super", "LifeSuper"),
        ("HighLife", "B36/S23"),
        ("tlife", "B3/S2-i34q"),
        ("DayAndNight", "B3678/S34678"),
        ("B2ceikn/S12", "B2-a/S12"),
        ("B2-cekin/S", "B2a/S"),
        ("B2-mp/S2m43H", "B2o/S2m34H"),
        ("B2/S345H * 40 | b2s34h*20", "B2/S345H*40|B2/S34H*20"),
        ("Life*1|B1/SV", "B3/S23|B1/SV"),
        (&format!("{LIFE_MAP}/5"), "B3/S23/C5"),
    ] {
        assert_eq!(canonical(text), expected, "{text}");
    }
}

#[test]
fn a_bad_rule_points_at_the_character_and_says_what_fits() {
    let too_long = ["B3/S23"; 65].join("|");
    for (text, position, cause) in [
        ("", 0, "B or S"),
        ("B39/S23", 2, "from 0 to 8"),
        ("B27/S34H", 2, "from 0 to 6"),
        ("B", 1, "/S"),
        ("B3/X23", 3, "/S"),
        ("B2z/S23", 2, "aceikn after 2"),
        ("B2-/S23", 3, "aceikn after 2"),
        ("B2a/S23H", 2, "omp after 2"),
        ("B2a/S23V", 2, "no letter"),
        ("B3/S23/C1", 8, "from 2 to 256"),
        ("B3/S23/C257", 8, "from 2 to 256"),
        ("B3/S23é", 6, "found 'é'"),
        ("B3/S23*0|B2/S", 7, "from 1 to"),
        ("B3/S23|", 7, "B or S"),
        ("B3/S23|B2/S34H", 7, "hexagonal"),
        ("B3/S23|B2/S/C3", 7, "3 states"),
        ("B3/S23:T8", 6, "bounds"),
        ("MAPARYX", 7, "86 base-64 digits"),
        ("No-such-rule", 0, "no No-such-rule.rule"),
        ("PCA_1", 0, "partitioned"),
        ("R1,I8,S2-3,B3,NM", 0, "integer rules"),
        ("Life|Jelly", 5, "cannot be part"),
        ("R501,C2,S1,B1", 1, "from 1 to 500"),
        ("R51,C2,S1,B1,NG", 1, "at most 50"),
        ("R1,C2,S2-9,B3", 9, "from 0 to 8"),
        ("R1,C2,S3-2,B3", 9, "reversed"),
        ("R1,C2,B3,S2", 6, "S and the counts"),
        ("R1,C2,S2,B3,NQ", 13, "neighbourhoods"),
        ("R2,C2,S2,B3,N@89", 14, "6 hexadecimal digits, found 2"),
        ("R1,C3,S2,B3,NW111101111,01", 24, "3 hexadecimal digits"),
        ("B2/S/C3History", 7, "two states"),
        ("Life|LifeHistory", 4, "schedule"),
        (&too_long, 64 * 7, "at most 64"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert_eq!(error.position, position, "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
    let message = "B39/S23".parse::<Rule>().unwrap_err().to_string();
    assert!(message.ends_with("\n  B39/S23\n    ^"), "{message}");
}

#[test]
fn the_letters_of_a_count_share_out_its_arrangements() {
    for (neighbourhood, counts) in [(Neighbourhood::Moore, 1..=7), (Neighbourhood::Hex, 2..=4)] {
        for count in counts {
            let classes = isotropic::classes(neighbourhood, count);
            for block in neighbourhood.arrangements().filter(|b| b.count_ones() == count) {
                assert_eq!(classes.iter().filter(|c| c.blocks.contains(&block)).count(), 1);
            }
        }
    }
}

#[test]
fn the_generation_number_picks_the_phase() {
    let rule: Rule = "B2/S*3|B3/S*2".parse().unwrap();
    let phases =
        [0, 2, 3, 4, 5, u64::MAX].map(|generation| Schedule::of(&rule).phase_at(generation));
    assert_eq!(phases, [(0, 3), (0, 1), (1, 2), (1, 1), (0, 3), (0, 3)]);
}

#[test]
fn the_catalogue_is_spelt_canonically() {
    for named in catalogue::RULES {
        assert_eq!(canonical(named.name), named.spelling);
        assert_eq!(catalogue::entry_for(&named.rule()).unwrap().name, named.name);
    }
}

#[test]
fn every_name_gives_its_rule_or_names_the_family_that_is_lacking() {
    let mut refused = 0;
    for known in names::KNOWN.iter() {
        match (Rule::spelt(known.name), Rule::spelt(known.spelling)) {
            (Ok(named), spelt) => assert_eq!(Ok(named), spelt, "{}", known.name),
            (Err(error), _) => {
                assert!(error.cause.ends_with("not supported"), "{error}");
                refused += 1;
            }
        }
    }
    assert_eq!((names::KNOWN.len() - catalogue::RULES.len(), refused), (644, 14));
}

#[test]
fn a_name_keeps_its_signs_and_its_case_where_that_matters() {
    assert_ne!(canonical("BoatLife"), canonical("boatLife"));
    assert_eq!(canonical("BOATLIFE"), canonical("BoatLife"));
    assert_eq!(Rule::split_suffix("9:43 at Knight:T9,9"), ("9:43 at Knight", Some("T9,9")));
    assert_eq!(Rule::split_suffix(r"C:\Mine.rule"), (r"C:\Mine.rule", None));
    for (name, spelling) in [
        ("Conway--", "B3/S2-ei3"),
        ("conway ++", "B3/S234c"),
        ("HexLife", "B3o/S234mp6H"),
        ("Hex Life", "B2o3m56/S2-p4oH"),
        ("Majority", "B45678/S5678"),
        ("bugs r10", "R10,C2,S123-210,B124-164"),
        ("Jelly", "B3/S135|B2/S5"),
        ("day_&_night", "B3678/S34678"),
        ("star-wars", "B2/S345/C4"),
        ("BriansBrain", "B2/S/C3"),
    ] {
        assert_eq!(canonical(name), canonical(spelling));
    }
    for name in ["Life-", "-Life", "Life+", "Conway-", "Seeds_"] {
        assert!(name.parse::<Rule>().is_err(), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn printed_rules_parse_back(rule in strategy::rule()) {
        prop_assert_eq!(&rule.to_string().parse::<Rule>().unwrap(), &rule);
        if let Some(spelling) = rule.for_golly() {
            prop_assert_eq!(spelling.parse::<Rule>().unwrap(), rule);
        }
    }

    #[test]
    fn any_text_parses_or_is_pointed_into(text in "(MAP)?[BSCGHVbsaeo0-9/|*:, é-]{0,14}") {
        if let Err(error) = text.parse::<Rule>() {
            prop_assert!(error.position <= text.chars().count());
            prop_assert!(error.to_string().ends_with('^'));
        }
    }
}

#[test]
fn the_other_families_fill_in_what_is_left_out() {
    for (text, expected) in [
        ("sandpile", "Sandpile"),
        (" SANDPILEh ", "SandpileH"),
        ("Entropy", "Entropy/B28-39/S17-39/M3/C0/D0"),
        ("EntropyH", "Entropy/B28-39/S17-39/M3/C0/D0H"),
        ("entropy/d2/c4", "Entropy/B28-39/S17-39/M3/C4/D2"),
        ("Entropy/S0-101/M256H", "Entropy/B28-39/S0-101/M256/C0/D0H"),
    ] {
        assert_eq!(canonical(text), expected);
    }
}

#[test]
fn bad_rules_of_the_other_families_name_the_place_and_the_cause() {
    for (text, position, cause) in [
        ("Entropy/B39-28", 9, "39-28 is reversed"),
        ("Entropy/S17-102", 12, "a percentage from 0 to 101, found 102"),
        ("Entropy/B101-101", 9, "a percentage from 0 to 100, found 101"),
        ("Entropy/B28", 11, "upper end"),
        ("Entropy/M257", 9, "from 0 to 256"),
        ("Entropy/M3/M4", 11, "M is given twice"),
        ("Entropy/X3", 8, "B, S, M, C or D"),
        ("Entropy|B3/S23", 7, "schedule"),
        ("B3/S23|Sandpile", 7, "schedule"),
        ("SandpileV", 8, "a last H"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert!(error.position == position && error.cause.contains(cause), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_family_is_read_as_it_is_printed(rule in strategy::any_family()) {
        prop_assert_eq!(rule.to_string().parse::<Rule>(), Ok(rule));
    }
}

#[test]
fn every_notation_of_the_wider_families_has_one_canonical_string() {
    for (spellings, expected) in [
        (
            &["R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58", "r5b34t45s34t58", "bosco's rule"][..],
            "R5,C2,S33-57,B34-45",
        ),
        (&["r1b04s06", "R1, C0, S2, 3, B3", "R1,C1,M0,S2..3,B3..3,NM"], "R1,C2,S2-3,B3"),
        (&["g4r1b02s1cz"], "R1,C4,S0,3-5,B2"),
        (&["B4/S34XL"], "R1,C2,S3-4,10,B4,NL"),
        (&["R2,C2,S,B,n@891891h"], "R2,C2,S,B,N@891891H"),
        (&["R1,C3,S2,B3,NW010203048000030281,01F"], "R1,C3,S2,B3,NW123400329,01f"),
        (&["lifehistory", "B3/S23History", "23/3 History"], "LifeHistory"),
        (&["HighLifeSuper"], "B36/S23Super"),
        (&["w30"], "W30"),
        (&["wireworld"], "WireWorld"),
    ] {
        for text in spellings {
            assert_eq!(canonical(text), expected, "{text}");
        }
    }
}

#[test]
fn the_neighbourhoods_have_their_sizes() {
    let sizes = [48, 24, 36, 28, 24, 24, 12, 12, 24, 24, 256, 36, 18, 9, 72];
    for ((_, letter, _), size) in ranged::shape::FORMS.into_iter().zip(sizes) {
        let rule: Rule = format!("R3,C2,S,B,N{letter}").parse().unwrap();
        assert_eq!(Ranged::of(&rule).shape.limits(), [0, size], "{letter}");
    }
}
