//! The accelerator and the engine.

use cryptosim_catalog::Run;
use cryptosim_catalog::system::Transaction;
use cryptosim_catalog::system::{Cores, Driver, Error, Request, System, batch};
use cryptosim_catalog::{Design, Job, Mode, Variant};
use cryptosim_engine::Refusal;
use cryptosim_reference::random::Random;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn system(bits: usize, s: usize, cores: Cores) -> System {
    System::new(Design::serial(bits, s, Variant::Saggese).unwrap(), cores, 4, None).unwrap()
}

fn key(bits: usize, exponent_bits: usize, seed: u64) -> Job {
    let mut random = Random::new(seed, "system", 0);
    Job::new(random.odd(bits), random.odd(exponent_bits), random.bits(bits)).unwrap()
}

#[test]
fn the_accelerator_gives_tables_4_5_and_7() {
    for (s, t_f, q, encrypt, decrypt, slices) in [
        (32, 9.8, 8.0, 1.671, 341.4, 1327.0),
        (64, 13.0, 4.0, 1.143, 233.3, 1550.0),
        (128, 19.8, 2.5, 0.924, 188.1, 2315.0),
        (256, 32.2, 1.5, 0.837, 170.0, 3499.0),
    ] {
        let system = system(1024, s, Cores::Accelerator);
        assert_eq!((system.clocks.fast.value, system.clocks.divider), (t_f, q));
        assert_eq!(system.blocks.area().unwrap().value, slices);
        assert_eq!(system.config.brams().map(|block| block.1), [6, 1, 1]);
        let ms = |h| system.time_ns(system.run(&key(1024, h, 1), Mode::Step).unwrap().cycles) / 1e6;
        assert!((ms(3) - encrypt).abs() < 0.001 && (ms(1024) - decrypt).abs() < 0.1, "S = {s}");
    }
}

#[test]
fn the_engine_gives_table_i() {
    for (s, cores, rate) in [(32, 18, 52.72), (64, 15, 64.28), (128, 9, 47.83), (256, 6, 35.29)] {
        let system = system(1024, s, Cores::Within(None));
        let batch = batch::run(
            &system,
            &[key(1024, 1024, 1)],
            batch::Load::of(2 * cores),
            Mode::Fast,
            drop,
        )
        .unwrap();
        assert_eq!((system.config.cores as u64, batch.bottleneck()), (cores, "processors"));
        assert!((batch.throughput(&system) / rate - 1.0).abs() < 0.001, "S = {s}");
    }
}

#[test]
fn throughput_is_linear_until_the_memory_interface_saturates() {
    let run = |cores| {
        let system = system(256, 64, Cores::Exactly(cores));
        let batch = batch::run(
            &system,
            &[key(256, 3, 1)],
            batch::Load::of(40 * cores as u64),
            Mode::Fast,
            drop,
        )
        .unwrap();
        (batch.throughput(&system), batch.bottleneck())
    };
    let [one, eight, many, more] = [1, 8, 64, 128].map(run);
    assert!(
        (eight.0 / one.0 - 8.0).abs() < 0.1 && more.0 < many.0,
        "{one:?} {eight:?} {many:?} {more:?}"
    );
    assert_eq!([eight.1, many.1], ["processors", "memory interface"]);
}

#[test]
fn misuse_is_refused_and_the_next_answer_is_right() {
    let (mut driver, key) =
        (Driver::new(&system(64, 32, Cores::Exactly(2)), Mode::Step), key(64, 9, 1));
    let request = [(); 4].map(|()| driver.load_key(&key).unwrap())[3];
    assert_eq!(driver.load_key(&key), Err(Error::StoreFull(4)));
    let unknown = Request { slot: 4, ..request };
    assert_eq!(driver.submit(1, unknown, key.base()), Err(Refusal::UnknownKey(1).into()));
    driver.submit(1, request, key.base()).unwrap();
    assert_eq!(driver.submit(1, request, &2u32.into()), Err(Refusal::Busy(1).into()));
    let answer = driver.advance(u64::MAX).unwrap().unwrap();
    assert_eq!(answer.result, key.base().modpow(key.exponent(), key.modulus()));
}

#[test]
fn q_comes_from_the_table() {
    let divider = |t_ck: f64| {
        let text = format!(
            "block = [{{ name = 'core', t_ck_ns = {t_ck} }}, {{ name = 'ram', t_ck_ns = 47.6, domain = 'slow' }}]"
        );
        let design = Design::serial(64, 32, Variant::Saggese).unwrap();
        let system = System::new(
            design,
            Cores::Accelerator,
            1,
            Some(&cryptosim_catalog::timing::parse(&text, "").unwrap()),
        );
        system.map(|system| system.clocks.divider).map_err(|cause| cause.to_string())
    };
    assert_eq!([8.74, 11.6, 11.9, 18.6, 30.9].map(divider), [8.0, 8.0, 4.0, 3.0, 2.0].map(Ok));
    assert!(divider(5.0).unwrap_err().starts_with("no valid Q"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(150) })]

    #[test]
    fn both_modes_and_every_stride_give_the_same_cycles(
        bits in 2..140usize,
        s in prop::sample::select(vec![4, 8, 24, 32, 33, 64, 96, 256]),
        cores in 1..5usize,
        lengths in prop::collection::vec(1..150usize, 1..4),
        halves in prop::sample::select(vec![2, 3, 5, 16]),
        seed: u64,
    ) {
        let mut system = system(bits.max(128), 64, Cores::Exactly(cores));
        system.design = Design::serial(bits, s, Variant::Saggese).unwrap();
        (system.config.processor.bits, system.config.processor.word_bits) = (bits, s);
        system.config.slow_halves = halves;
        let keys: Vec<_> = lengths.iter().map(|&h| key(bits, h, seed ^ h as u64)).collect();
        let [step, fast] = [Mode::Step, Mode::Fast].map(|mode| batch::run(&system, &keys, batch::Load { requests: 7, seed, check_all: true }, mode, drop));
        prop_assert_eq!(step.unwrap(), fast.unwrap());

        let short = key(bits, 2, seed);
        let run = Transaction::new(&system, &short).unwrap();
        let mut single = run.model();
        while !single.is_done() {
            single.step();
        }
        let stepped = run.check(run.finish(single.as_mut()).unwrap());
        prop_assert_eq!(stepped.unwrap().phases, system.run(&short, Mode::Fast).unwrap().phases);
    }
}
