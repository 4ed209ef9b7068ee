//! What 256 cases with their answers cost, for docs/testing.md: `cargo bench --bench cases`.

use std::time::Instant;

use novikov::testing::{Coverage, Feature, Generator};

const CASES: usize = 256;
const SEEDS: u64 = 10;

/// Draws the cases and writes their lines, as `novikov cases` does.
fn measure(generator: &Generator, seed: u64) -> (f64, Coverage) {
    let (began, mut coverage) = (Instant::now(), Coverage::default());
    for case in generator.draw(seed).unwrap().take(CASES).map(Result::unwrap) {
        std::hint::black_box(serde_json::to_string(&case).unwrap());
        coverage.add(&case);
    }
    (began.elapsed().as_secs_f64(), coverage)
}

fn main() {
    for (name, generator) in [("every rule", Generator::every_rule()), ("default", Generator::default())] {
        let (mut seconds, coverages): (Vec<_>, Vec<_>) = (0..SEEDS).map(|seed| measure(&generator, seed)).unzip();
        seconds.sort_by(f64::total_cmp);
        let (median, slowest) = (seconds[seconds.len() / 2], seconds[seconds.len() - 1]);
        println!("{name}: {CASES} cases take {median:.2} s, and {slowest:.2} s on the slowest of {SEEDS} seeds");
        let least = |figure: &dyn Fn(&Coverage) -> usize| coverages.iter().map(figure).min().unwrap();
        let [paradoxes, several] =
            [Feature::Paradox, Feature::SeveralTimelines].map(|feature| least(&|of| of.exercised[&feature]));
        let (features, all) = (least(&|of| of.exercised.len()), Feature::ALL.len());
        println!(
            "  at least {paradoxes} paradoxes, {several} with several timelines, and {features} of {all} features"
        );
    }
}
