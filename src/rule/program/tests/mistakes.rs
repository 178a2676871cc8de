use super::*;

/// `body` is the third line.
fn mistake(declarations: &str, body: &str) -> Mistake {
    let text = format!("const STATES = 3u; {declarations}\nfn next() -> u32 {{\n{body}\n}}");
    read(&text).expect_err(&text)
}

#[test]
fn a_mistake_has_its_line_its_column_and_its_cause() {
    let wrong: Vec<String> = [
        ("return cel(0, 0);", 8, "cel"),
        ("let é = 1u; return é +;", 23, "expected expression"),
        ("return cell(0, 0) + 1.5;", 21, "a float is mixed"),
        ("return cell(0);", 8, "argument"),
        ("return cell(2, 0);", 8, "reaches one cell"),
        ("return cell(i32(cell(0, 0)), 0);", 8, "an offset here can be 2"),
        ("return cell(0, 0) + 1u;", 1, "can return 3, but the states are 0 to 2"),
        ("if neighbours(1u) == 8u { return 7u; } return 0u;", 27, "can return 7"),
        (
            "var a = array(0u, 1u); return a[cell(0, 0)];",
            31,
            "can be 2, but it must be from 0 to 1",
        ),
        ("loop { if cell(0, 0) == 1u { break; } } return 0u;", 1, "constant bounds"),
        ("return u32(f32(cell(0, 0)) * 0.5);", 12, "a float may only"),
        ("return random_bits(33u, 0u) % 3u;", 8, "at most 32 random bits"),
        ("workgroupBarrier(); return 0u;", 1, "only a shader"),
        ("return insertBits(cell(0, 0), 1u, 0u, 1u) % 3u;", 8, "cannot compile `insertBits`"),
        ("let m = mat2x2f(1, 2, 3, 4); return 0u;", 9, "only numbers"),
        ("const p = exp(1.0); return 0u;", 11, "machine to machine"),
        ("//@ state 3 red", 1, "a state from 0 to 2"),
    ]
    .into_iter()
    .filter_map(|(body, column, cause)| {
        let found = mistake(
            "",
            &if body.starts_with("//") { format!("{body}\nreturn 0u;") } else { body.into() },
        );
        let is_right = (found.line, found.column) == (3, column) && found.cause.contains(cause);
        (!is_right).then(|| format!("{body}: {found}"))
    })
    .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_declaration_that_is_missing_or_unfit_is_named() {
    const NEXT: &str = "fn next() -> u32 { return 0u; }";
    for (text, cause) in [
        (String::new(), "STATES"),
        (NEXT.into(), "STATES"),
        (format!("const STATES = 1u; {NEXT}"), "from 2 to 256"),
        (format!("const STATES = 257; {NEXT}"), "from 2 to 256"),
        ("const STATES = 2u;".into(), "fn next() -> u32"),
        ("const STATES = 2u; fn next() -> i32 { return 0; }".into(), "fn next() -> u32"),
        ("const STATES = 2u; fn next() -> u32 { return 0u;".into(), "expected"),
        ("const STATES = 2u; fn next() -> u32 { }".into(), "must end with a `return`"),
        (format!("const STATES = 2u; override p: f32; {NEXT}"), "a value to start with"),
        (format!("const STATES = 2u; override seed = 1; {NEXT}"), "another name"),
        (format!("const STATES = 2u; var<private> x: u32; {NEXT}"), "keeps nothing"),
        (format!("const STATES = 2u; fn cell() {{}} {NEXT}"), "cell"),
    ] {
        let found = read(&text).unwrap_err();
        assert!(found.line == 1 && found.cause.contains(cause), "{text}: {found}");
    }
}

#[test]
fn what_cannot_happen_is_no_mistake() {
    for body in [
        "if cell(0, 0) < 2u { return cell(0, 0) + 1u; } return 0u;",
        "let n = neighbours(1u) + neighbours(2u); if n > 8u { return 99u; } return 0u;",
        "if cell(0, 0) == 0u { return 0u; } return array(2u, 1u)[cell(0, 0) - 1u];",
    ] {
        read(&format!("const STATES = 3u; fn next() -> u32 {{ {body} }}")).unwrap();
    }
}

#[test]
fn a_program_past_a_limit_is_refused() {
    let doubling: String = (1..40)
        .map(|n| format!("fn g{n}() -> u32 {{ return g{0}() ^ g{0}(); }} ", n - 1))
        .collect();
    let arrays: String =
        (1..40).map(|n| format!("const A{n} = array(A{0}, A{0}); ", n - 1)).collect();
    let products = "var a = cell(1, 1) * 123456789u + cell(1, 0) * 987654321u + cell(0, 1); \
        for (var i = 0; i < 9; i++) { a = a * a + (a >> 9u); } return a % 3u;";
    let nested = "for (var i = 0; i < 1000; i++) { for (var j = 0; j < 1000; j++) { \
        for (var k = 0; k < 1000; k++) {} } } return 0u;";
    for (declarations, body, cause) in [
        (String::new(), format!("{}return 0u;", " ".repeat(70_000)), "64 KiB"),
        (String::new(), format!("return 0u{};", " + 0u".repeat(5000)), "500 operators"),
        (
            String::new(),
            format!("return {}0u{};", "(".repeat(20_000), ")".repeat(20_000)),
            "60 deep",
        ),
        (String::new(), format!("return {}0u;", "~".repeat(50_000)), "500 operators"),
        (
            String::new(),
            format!("{}{{}} return 0u;", "if cell(0, 0) > 7u {} else ".repeat(2000)),
            "deep",
        ),
        (String::new(), "var a: array<u32, 1000000>; return 0u;".into(), "4096 numbers"),
        (String::new(), "return array<u32, 100000000>()[0];".into(), "list the values"),
        (String::new(), nested.into(), "limit of size"),
        (String::new(), products.into(), "limit"),
        (
            format!("fn g0() -> u32 {{ return 0u; }} {doubling}"),
            "return g39();".into(),
            "limit of size",
        ),
        (format!("const A0 = array(1, 2); {arrays}"), "return 0u;".into(), "too large"),
        (
            String::new(),
            "var a = 0u; for (var i = 0u; i < 99u; i++) { a ^= random_bits(1u, i); } return a;"
                .into(),
            "at most 64",
        ),
    ] {
        let found = mistake(&declarations, &body);
        assert!(found.cause.contains(cause), "{body:.80}: {found}");
    }
}
