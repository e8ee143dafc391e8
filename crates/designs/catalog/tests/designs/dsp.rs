//! The ring of DSP multipliers.

use cryptosim_catalog::{Design, Error, Job, LoneProduct, Mode, host, papers};
use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::checks::{
    every_small_job_is_right, products_agree, strides_match_single_steps, widest_products_are_right,
};
use crate::strategies::{full_job, seeded, sized_job};

fn ring(bits: usize, [word_bits, elements, depth, window]: [usize; 4]) -> Design {
    Design::dsp(bits, word_bits, elements, depth, window).unwrap()
}

fn cases() -> impl Strategy<Value = (Design, Job)> {
    let word_bits = prop_oneof![8..=64usize, 8..=9usize, 31..=33usize, Just(17), Just(64)];
    let settings =
        (word_bits, prop_oneof![4 => 1..=6usize, 1 => 7..=40usize], 1..=3usize, 1..=6usize);
    (settings, sized_job(prop_oneof![2..=70usize, 2..=300usize]))
        .prop_map(|(settings, (bits, job))| (ring(bits, settings.into()), job))
}

/// Counted between two products of the stepped ring.
fn product_cycles(design: &Design) -> u64 {
    let job = full_job(design.bits(), 2);
    let constants = Constants::new(job.modulus().clone(), design.r_bits());
    let product = LoneProduct::new(design, &constants, job.base(), job.base()).unwrap();
    product.checked(Mode::Step).unwrap().cycles
}

fn fact(design: &Design, name: &str) -> u64 {
    host::hardware(design).facts().iter().find(|fact| fact.name == name).unwrap().value
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn results_are_right_and_cycles_follow_the_formula((design, job) in cases()) {
        let (_, outcome) = products_agree(&design, &job);
        prop_assert_eq!(outcome.cycles, papers::formula(&design, &job).cycles);
        prop_assert_eq!(product_cycles(&design), fact(&design, "product_cycles"));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn strides_leave_the_same_registers((design, job) in cases(), stride in 2..400u64) {
        let exponent = job.exponent() % 8u32;
        strides_match_single_steps(&design, &Job::new(job.modulus().clone(), exponent, job.base().clone()).unwrap(), stride);
    }

    #[test]
    fn the_widest_operands_fit((design, _) in cases()) {
        prop_assume!(design.bits() > 3);
        widest_products_are_right(&design);
    }
}

#[test]
fn an_impossible_ring_names_the_nearest() {
    assert_eq!(Design::dsp(256, 70, 0, 4, 1), Err(Error::RingOptions { nearest: [64, 1, 3, 1] }));
}

#[test]
fn every_small_job() {
    every_small_job_is_right(&ring(5, [8, 1, 1, 1]));
    every_small_job_is_right(&ring(7, [8, 2, 3, 2]));
}

#[test]
fn a_product_beats_the_published_ring() {
    for (bits, dsps, cycles) in [(256, 5, 149), (512, 9, 284), (1024, 16, 554), (2048, 31, 1094)] {
        assert_eq!(product_cycles(&ring(bits, [17, dsps, 3, 1])), cycles);
    }
}

#[test]
fn the_named_number_of_elements_is_the_least_that_is_quickest() {
    for (bits, depth) in [(10, 1), (20, 3), (256, 1), (256, 3), (2048, 2), (2048, 3)] {
        let cycles = |dsps| product_cycles(&ring(bits, [17, dsps, depth, 1]));
        let useful = fact(&ring(bits, [17, 1, depth, 1]), "useful_dsps") as usize;
        assert_eq!(cycles(useful), cycles(1024));
        assert!(useful == 1 || cycles(useful - 1) > cycles(useful));
    }
}

#[test]
fn only_a_window_of_one_takes_a_time_that_depends_on_the_exponent() {
    let cycles = |window, exponent: u32| {
        let job = Job::new(3233u32.into(), exponent.into(), BigUint::from(65u32)).unwrap();
        ring(12, [17, 2, 3, window])
            .run(&job.with_exponent_bits(7).unwrap(), Mode::Step)
            .unwrap()
            .cycles
    };
    assert!(
        (2..=6)
            .all(|window| (1..128).all(|exponent| cycles(window, exponent) == cycles(window, 0)))
    );
    assert!(cycles(1, 65) < cycles(1, 67));
}
