//! Findings as JSON, whose keys are the fields of the dataclasses in `agar/_results.py`.

use agar::{Census, Fate, Haul, Objects, Outcome, Verdict};
use serde_json::{Value, json};

fn objects(all: &[Objects]) -> Value {
    let one = |it: &Objects| {
        json!({
            "apgcode": it.apgcode,
            "name": it.name,
            "count": it.count,
            "kind": it.class,
            "period": it.period,
            "speed": it.speed,
            "emits": objects(&it.emits),
            "places": it.places,
            "soups": it.soups,
        })
    };
    all.iter().map(one).collect()
}

pub fn census(census: &Census) -> String {
    json!({ "objects": objects(&census.objects), "unsettled": census.unsettled }).to_string()
}

pub fn fate(fate: &Fate) -> String {
    let name = match fate.outcome {
        Outcome::Dies => "dies",
        Outcome::Repeats => "repeats",
        Outcome::Settles => "settles",
        Outcome::Grows => "grows",
        _ => "unknown",
    };
    let fields = json!({
        "fate": name,
        "lifespan": fate.lifespan,
        "period": fate.period,
        "displacement": fate.displacement,
        "speed": fate.speed,
        "objects": objects(&fate.objects),
        "heat": fate.heat,
        "min_population": fate.populations.map(|[least, _]| least),
        "max_population": fate.populations.map(|[_, most]| most),
        "min_rule": fate.rules.as_ref().map(|[least, _]| least),
        "max_rule": fate.rules.as_ref().map(|[_, most]| most),
    });
    fields.to_string()
}

pub fn haul(haul: &Haul) -> String {
    let fields = json!({
        "rule": haul.rule(),
        "root": haul.root(),
        "searched": haul.searched().iter().map(|it| json!([it.start, it.end])).collect::<Value>(),
        "objects": objects(&haul.objects()),
        "cut_off": haul.cut_off(),
        "longest_lived": haul.longest_lived(),
    });
    fields.to_string()
}

pub fn verdicts(verdicts: &[Verdict]) -> String {
    let one = |it: &Verdict| {
        json!({
            "rule": it.rule.to_string(),
            "behaviour": it.behaviour,
            "objects": objects(&it.objects),
            "swing": it.swing,
        })
    };
    verdicts.iter().map(one).collect::<Value>().to_string()
}
