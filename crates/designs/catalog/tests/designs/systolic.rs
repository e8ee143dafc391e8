use cryptosim_catalog::{Design, Mode, papers};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::checks::{self, modes_agree};
use crate::strategies::{full_job, seeded, sized_job, small_job};

/// From one unit, past where the units fill one vector row and then two.
fn sizes() -> impl Strategy<Value = usize> {
    prop_oneof![3 => 2..40usize, 1 => 40..300usize]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn results_are_right_and_cycles_follow_the_measured_form((k, job) in sized_job(sizes())) {
        let outcome = modes_agree(&Design::systolic(k).unwrap(), &job);
        let (w, h) = ((k as u64 / 8 + 1) * 8, outcome.exponent_bits as u64);
        prop_assert_eq!(outcome.cycles, 2 * (h + 2) * (w + 4) + w / 2);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_stride_gives_the_same_registers((k, job) in sized_job(sizes()), stride in 2..200u64) {
        checks::strides_match_single_steps(&Design::systolic(k).unwrap(), &job, stride);
    }
}

#[test]
fn stepping_gives_all_three_measured_counts_whatever_the_exponent() {
    let table = [
        (511, 530_704, 527_364, 5149.0),
        (1023, 2_109_968, 2_103_300, 9644.0),
        (2047, 8_414_224, 8_400_900, 18_186.0),
    ];
    for (k, measured, formula, area) in table {
        let design = Design::systolic(k).unwrap();
        assert_eq!(design.run(&full_job(k, 17), Mode::Step).unwrap().cycles, measured);
        assert_eq!(papers::published(&design, k + 1).unwrap().number() as u64, measured);
        assert_eq!(papers::formula(&design, &full_job(k, 17)).cycles, formula);
        assert_eq!(design.timing().area().unwrap().value, area);
    }
}

#[test]
fn the_extremes_are_right() {
    checks::every_small_job_is_right(&Design::systolic(5).unwrap());
    for k in [7, 15, 119, 127, 255] {
        checks::widest_products_are_right(&Design::systolic(k).unwrap());
    }
    for (k, h) in [(2, 65_536), (16_384, 2)] {
        modes_agree(&Design::systolic(k).unwrap(), &full_job(k, h).with_exponent_bits(h).unwrap());
    }
    let raw = modes_agree(&Design::systolic(4).unwrap(), &small_job(9, 2, 3)).raw;
    assert_eq!(raw, BigUint::from(9u32));
}

#[test]
fn links_move_up_and_results_move_down_one_unit_a_clock() {
    let mut simulation = Design::systolic(63).unwrap().load(&full_job(63, 5)).unwrap();
    let mut moving_results = 0;
    while !simulation.is_done() {
        let paths = ["array.a", "array.q", "array.unload", "array.result"];
        let read = |simulation: &cryptosim_catalog::Simulation| {
            paths.map(|path| u128::try_from(simulation.read(path).unwrap()).unwrap())
        };
        let before = read(&simulation);
        simulation.step();
        let after = read(&simulation);
        for link in 0..3 {
            assert_eq!(after[link] >> 1, before[link] % 256);
        }
        for unit in (0..8).filter(|unit| after[2] >> unit & 1 == 0) {
            let byte = (after[3] >> (8 * unit)) as u8;
            assert_eq!(byte, (before[3] >> (8 * unit + 8)) as u8);
            moving_results += usize::from(byte != 0);
        }
    }
    assert!(moving_results > 1000);
}
