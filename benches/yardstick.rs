//! Both engines beside the plain loop, on one thread. Each must first give the same answer.

#[path = "common/plain.rs"]
mod plain;

use criterion::{Criterion, Throughput};
use megaduel::{Comparison, Engine, Row};

const TRIALS: u64 = 500_000;

fn play(engine: Engine) -> Vec<Row> {
    let yardstick = Comparison::of(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/yardstick.toml"));
    yardstick.trials(TRIALS).threads(1).engine(engine).run().expect("the yardstick is valid")
}

fn main() {
    let (rows, (wins, strike_rolls)) = (play(Engine::Auto), plain::play(TRIALS));
    assert_eq!(rows, play(Engine::Scalar), "the engines differ");
    for (metric, expected) in [("win", wins), ("strike_rolls", strike_rolls)] {
        let row = rows.iter().find(|row| row.metric == metric).expect("every run has this metric");
        let [value, low, high] = [row.value, row.low, row.high].map(|figure| figure.unwrap_or(f64::NAN));
        assert!((value - expected).abs() < 2.0 * (high - low), "{metric} is {value}, but {expected} in the plain loop");
    }

    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("yardstick");
    group.throughput(Throughput::Elements(TRIALS));
    group.bench_function("plain", |bencher| bencher.iter(|| plain::play(TRIALS)));
    group.bench_function("scalar", |bencher| bencher.iter(|| play(Engine::Scalar)));
    group.bench_function("lanes", |bencher| bencher.iter(|| play(Engine::Auto)));
    group.finish();
    criterion.final_summary();
}
