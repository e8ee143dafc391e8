use cryptosim_catalog::{Design, Error, Job, Mode, Variant, papers};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::checks::{
    every_small_job_is_right, modes_agree, strides_match_single_steps, widest_products_are_right,
};
use crate::strategies::{full_job, job, seeded, small_job};

/// K and S, with M = 1, M = 2 and S dividing K + 3 each made likely.
fn sizes() -> impl Strategy<Value = (usize, usize)> {
    let word_bits = prop_oneof![
        4 => 4..20usize,
        2 => prop::sample::select(vec![32, 63, 64, 65, 128]),
        1 => 20..300usize,
    ];
    (word_bits, 1..5usize, prop_oneof![Just(0), 0..300usize]).prop_map(
        |(word_bits, words, spare)| ((words * word_bits - spare % word_bits).max(5) - 3, word_bits),
    )
}

pub(crate) fn cases() -> impl Strategy<Value = (usize, usize, Variant, Job)> {
    let variant = prop::sample::select(vec![Variant::Saggese, Variant::Cilardo]);
    (sizes(), variant).prop_flat_map(|((k, s), variant)| (Just(k), Just(s), Just(variant), job(k)))
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn results_are_right_and_cycles_follow_the_formula((k, s, variant, job) in cases()) {
        let design = Design::serial(k, s, variant).unwrap();
        let outcome = modes_agree(&design, &job);
        let h = outcome.exponent_bits;
        let left_out = if variant == Variant::Cilardo { (h / s) as u64 } else { 0 };
        prop_assert_eq!(outcome.cycles, papers::formula(&design, &job).cycles + left_out);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_stride_gives_the_same_registers((k, s, variant, job) in cases(), stride in 2..200u64) {
        strides_match_single_steps(&Design::serial(k, s, variant).unwrap(), &job, stride);
    }
}

#[test]
fn stepping_gives_all_of_table_1() {
    let table = [
        (32, 169_862, 34_842_001),
        (64, 87_510, 17_949_905),
        (128, 46_334, 9_503_857),
        (256, 25_746, 5_280_833),
    ];
    for (s, encrypt, decrypt) in table {
        let design = Design::serial(1024, s, Variant::Saggese).unwrap();
        for (h, cycles) in [(3, encrypt), (1024, decrypt)] {
            assert_eq!(design.run(&full_job(1024, h), Mode::Step).unwrap().cycles, cycles);
            assert_eq!(papers::published(&design, h).unwrap().number() as u64, cycles);
        }
    }
}

#[test]
fn cilardos_controller_exceeds_the_printed_formula_by_its_last_term() {
    let design = Design::serial(1024, 64, Variant::Cilardo).unwrap();
    assert_eq!(papers::formula(&design, &full_job(1024, 1024)).cycles, 17_965_312);
    assert_eq!(design.run(&full_job(1024, 1024), Mode::Step).unwrap().cycles, 17_965_312 + 16);
    assert_eq!(design.timing().clock().unwrap().1.value, 10.42);
}

#[test]
fn every_job_of_up_to_five_bits_is_right_with_one_word_and_with_two() {
    for variant in [Variant::Saggese, Variant::Cilardo] {
        for s in [8, 4] {
            every_small_job_is_right(&Design::serial(5, s, variant).unwrap());
        }
    }
}

#[test]
fn the_carry_above_the_last_word_is_kept_when_s_divides_k_plus_3() {
    for (k, s) in [(13, 16), (13, 8), (29, 8), (61, 64), (253, 64), (253, 128)] {
        widest_products_are_right(&Design::serial(k, s, Variant::Saggese).unwrap());
    }
}

#[test]
fn three_squared_mod_nine_needs_the_final_subtraction() {
    let raw =
        |variant| modes_agree(&Design::serial(4, 4, variant).unwrap(), &small_job(9, 2, 3)).raw;
    assert_eq!(raw(Variant::Saggese), BigUint::ZERO);
    assert_eq!(raw(Variant::Cilardo), BigUint::from(9u32));
}

#[test]
fn the_limits_themselves_work() {
    for (k, s, h) in
        [(2, 4, 65_536), (2, 1024, 1), (16_384, 1024, 2), (2045, 512, 3), (2000, 700, 3)]
    {
        modes_agree(&Design::serial(k, s, Variant::Saggese).unwrap(), &full_job(k, h));
    }
    let narrowest = Design::serial(16_384, 4, Variant::Cilardo).unwrap();
    modes_agree(&narrowest, &full_job(16_384, 0));
}

#[test]
fn one_past_each_limit_is_refused() {
    let serial = |k, s| Design::serial(k, s, Variant::Saggese);
    assert_eq!(serial(1, 64), Err(Error::Capacity(1)));
    assert_eq!(serial(16_385, 64), Err(Error::Capacity(16_385)));
    assert_eq!(serial(64, 3), Err(Error::WordSize(3)));
    assert_eq!(serial(64, 1025), Err(Error::WordSize(1025)));
    let too_long = small_job(9, 2, 3).with_exponent_bits(65_537);
    assert_eq!(too_long, Err(Error::ExponentTooLong(65_537)));
    let refusal = serial(3, 4).unwrap().run(&small_job(9, 2, 3), Mode::Fast);
    assert_eq!(refusal, Err(Error::ModulusDoesNotFit { needed: 4, capacity: 3 }));
}
