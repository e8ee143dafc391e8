//! Both modes of each design at 1024 bits, beside num-bigint's `modpow`.
#![allow(missing_docs)]

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use cryptosim::{Design, Job, Variant};
use cryptosim_catalog::host;
use cryptosim_reference::random::Random;

fn job() -> Job {
    let mut random = Random::new(1, "bench", 0);
    Job::new(random.odd(1024), random.odd(1024), random.bits(1023)).unwrap()
}

fn serial(word_bits: usize) -> Design {
    Design::serial(1024, word_bits, Variant::Saggese).unwrap()
}

/// Elements per second are simulated cycles per second.
fn step(criterion: &mut Criterion) {
    let job = job();
    let mut group = criterion.benchmark_group("step");
    group.sample_size(10).warm_up_time(Duration::from_secs(1));
    for word_bits in [32, 64, 128, 256] {
        let design = serial(word_bits);
        group.throughput(Throughput::Elements(host::last_cycle(&design, &job)));
        group.bench_function(format!("serial S={word_bits}"), |bencher| {
            bencher.iter(|| design.load(&job).unwrap().run_to(u64::MAX));
        });
    }
}

/// The host's constants are timed; the independent check, which is a `modpow`, is not.
fn fast(criterion: &mut Criterion) {
    let job = job();
    let mut group = criterion.benchmark_group("fast");
    group.bench_function("num-bigint modpow", |bencher| {
        bencher.iter(|| job.base().modpow(job.exponent(), job.modulus()));
    });
    let design = serial(64);
    group.bench_function(design.name(), |bencher| {
        bencher.iter(|| host::jumper(&design, &job).unwrap().finish());
    });
}

criterion_group!(benches, step, fast);
criterion_main!(benches);
