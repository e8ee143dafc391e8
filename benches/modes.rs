//! Both modes of each design at 1024 bits, beside num-bigint's `modpow`.
#![allow(missing_docs)]

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use cryptosim::{Design, Job, Mode, Variant};
use cryptosim_catalog::{Exponentiation, Run};
use cryptosim_reference::random::Random;

fn job(design: &Design) -> Job {
    let (mut random, bits) = (Random::new(1, "bench", 0), design.bits());
    Job::new(random.odd(bits), random.odd(bits), random.bits(bits)).unwrap()
}

fn designs(word_sizes: &[usize]) -> Vec<(String, Design)> {
    let serial = |&s| (format!("serial S={s}"), Design::serial(1024, s, Variant::Saggese).unwrap());
    let others = [Design::carry_save(1024).unwrap(), Design::systolic(1023).unwrap()];
    word_sizes
        .iter()
        .map(serial)
        .chain(others.map(|design| (design.name().to_owned(), design)))
        .collect()
}

/// Elements per second are simulated cycles per second.
fn step(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step");
    group.sample_size(10).warm_up_time(Duration::from_secs(1));
    for (name, design) in designs(&[32, 64, 128, 256]) {
        let job = job(&design);
        group.throughput(Throughput::Elements(
            Exponentiation::new(&design, &job).unwrap().last_cycle(),
        ));
        group.bench_function(name, |bencher| {
            bencher.iter(|| design.load(&job).unwrap().run_to(u64::MAX))
        });
    }
}

/// The host's constants are timed; the independent check, which is a `modpow`, is not.
fn fast(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fast");
    for (name, design) in designs(&[64]) {
        let job = job(&design);
        group.bench_function(&name, |bencher| {
            bencher.iter(|| Exponentiation::new(&design, &job).unwrap().output(Mode::Fast))
        });
        group.bench_function(format!("{name}, num-bigint's modpow"), |bencher| {
            bencher.iter(|| job.base().modpow(job.exponent(), job.modulus()));
        });
    }
}

criterion_group!(benches, step, fast);
criterion_main!(benches);
