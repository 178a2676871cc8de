//! The rule tables that `agar bench --suite` times, written out from their definitions.

use crate::rule::{Origin, Rule, RuleTable};

/// `None` for any other name.
pub fn table(name: &str) -> Option<Rule> {
    let (states, symmetries, lines): (u8, &str, String) = match name {
        // Fire spreads through trees and leaves ash, and trees spread over bare ground.
        "Fire" => (4, "rotate4", "1,2,a,b,c,2\n2,a,b,c,d,3\n3,a,b,c,d,0\n0,1,a,b,c,1\n".into()),
        // David Griffeath's cyclic automaton: a state is eaten by the one after it.
        "Cyclic14" => {
            let line = |state: u8| format!("{state},{0},a,b,c,{0}\n", (state + 1) % 14);
            (14, "rotate4", (0..14).map(line).collect())
        }
        "HPP" => (34, "none", lattice_gas()),
        _ => return None,
    };
    let any: String = ["a", "b", "c", "d"].map(|name| variable(name, 0..states)).concat();
    let text = format!(
        "@RULE {name}\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:{symmetries}\n{any}{lines}"
    );
    Some(Rule::Table(RuleTable::read(&text, Origin::Carried).expect("it is a table")))
}

fn variable(name: &str, states: impl Iterator<Item = u8>) -> String {
    let states: Vec<String> = states.map(|state| state.to_string()).collect();
    format!("var {name}={{{}}}\n", states.join(","))
}

/// The gas of Hardy, Pomeau and de Pazzis. Bit n of a state is a particle that has come from
/// neighbour n. States 16 to 31 are walls, 32 is a sink, and 33 a source.
fn lattice_gas() -> String {
    let mut text = variable("gas", 0..16) + &variable("wall", 16..32);
    for side in 0..4 {
        let sends = |state: &u8| *state == 33 || state >> side & 1 == 1;
        text += &variable(&format!("from{side}1"), (0..34).filter(sends));
        text += &variable(&format!("from{side}0"), (0..34).filter(|state| !sends(state)));
    }
    for arriving in 0..16_u8 {
        let around: String =
            (0..4).map(|side| format!("from{side}{},", arriving >> side & 1)).collect();
        // Two particles that meet head on leave at right angles, and a wall sends all back.
        let scattered =
            if arriving == 0b0101 || arriving == 0b1010 { 15 - arriving } else { arriving };
        let reflected = 16 + (arriving << 2 | arriving >> 2) % 16;
        text += &format!("gas,{around}{scattered}\nwall,{around}{reflected}\n");
    }
    text
}
