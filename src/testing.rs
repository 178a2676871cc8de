//! What the unit tests of every part share.

use proptest::test_runner::{Config, RngSeed};

/// Settings for a property test that tries the same `cases` on every run.
/// `PROPTEST_RNG_SEED` picks other ones.
pub fn seeded(cases: u32) -> Config {
    let defaults = Config::default();
    Config {
        cases,
        rng_seed: match defaults.rng_seed {
            RngSeed::Random => RngSeed::Fixed(1970),
            chosen => chosen,
        },
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..defaults
    }
}

/// A zip of these files, each a name and a text.
pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    use std::io::Write;

    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
