mod meaning;
mod mistakes;

use super::*;
use crate::rule::find::built_in::SHELF;

fn read(text: &str) -> Result<Program, Mistake> {
    Program::read("Mine", text, Origin::Carried)
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn every_rule_of_the_shelf_reads_and_says_what_it_is() {
    for (name, _) in SHELF {
        let rule = rule(name);
        let program = Program::of(&rule).unwrap();
        assert!(!program.source.annotations.summary.is_empty(), "{name}");
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
}

#[test]
fn a_rules_string_has_the_parameters_that_were_changed_and_the_seed() {
    let text = "const STATES = 2u; override p: f32 = 0.5; override n = 3; override on = false;
        override twice = 2 * n;
        fn next() -> u32 { return u32(on || chance(p, 0u) && i32(neighbours(1u)) < twice); }";
    let program = read(text).unwrap();
    let names: Vec<&str> = program.parameters().map(|(it, _)| it.name.as_str()).collect();
    assert_eq!(names, ["p", "n", "on"]);
    let changed = program.with_settings(["p = 0.25", "n=3", "seed=7"]).unwrap();
    assert_eq!(changed.to_string(), "Mine/p=0.25/seed=7");
    assert_ne!(changed, program.with_seed(7));

    for (setting, cause) in [
        ("q=1", "no parameter \"q\"; it has p, n, on"),
        ("p", "a name, = and a value"),
        ("n=1.5", "1.5"),
        ("p=NaN", "NaN"),
        ("seed=-1", "whole number"),
    ] {
        let refusal = program.with_settings([setting]).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_new_probability_keeps_the_circuit() {
    let [before, after] = ["ForestFireModel", "ForestFireModel/growth=0.125"].map(rule);
    let [before, after] = [&before, &after].map(|it| Program::of(it).unwrap());
    assert!(before.circuits().eq(after.circuits()));
    assert_ne!(before.draws(0), after.draws(0));
}

#[test]
fn a_program_is_known_by_what_it_does() {
    let program = |body: &str| {
        read(&format!("const STATES = 2u; fn next() -> u32 {{ return {body}; }}")).unwrap()
    };
    let traits = |it: Program| (it.moves(), it.period().min(3), it.fills_empty_space());
    assert_eq!(traits(program("cell(1, 0)")), (Moves::Any, 1, false));
    assert_eq!(traits(program("1u - cell(1, 0)")), (Moves::Any, 1, true));
    assert_eq!(traits(program("cell(1, 0) & parity().x")), (Moves::Even, 1, false));
    assert_eq!(traits(program("cell(1, 0) & parity().z")), (Moves::Any, 2, false));
    assert_eq!(traits(program("cell(1, 0) & random_bits(1u, 0u)")), (Moves::None, 3, false));
    assert_eq!(traits(program("u32(chance(1e-6, 0u))")), (Moves::None, 3, true));
}

#[test]
fn a_text_means_the_same_however_its_lines_end() {
    let text = Program::life().text().to_owned();
    for ending in ["\r\n", "\r"] {
        assert_eq!(read(&text.replace('\n', ending)), read(&text));
    }
}
