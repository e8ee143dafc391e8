use cryptosim_catalog::{Design, Mode, Variant, papers};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::checks::{self, modes_agree, stepped_products};
use crate::strategies::{full_job, seeded, sized_job, small_job};

/// With K and K + 4 on either side of a limb and of each number of vector rows.
fn sizes() -> impl Strategy<Value = usize> {
    prop_oneof![6 => 2..140usize, 1 => (1..8usize, 0..9usize).prop_map(|(rows, more)| 256 * rows - 6 + more)]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn results_are_right_and_cycles_follow_the_formula((k, job) in sized_job(sizes())) {
        let design = Design::carry_save(k).unwrap();
        let outcome = modes_agree(&design, &job);
        prop_assert_eq!(outcome.cycles, papers::formula(&design, &job).cycles);
    }

    #[test]
    fn raw_products_equal_the_word_serial_designs((k, job) in sized_job(sizes())) {
        let values = |design: Design| {
            let (products, outcome) = stepped_products(&design, &job);
            (products.into_iter().map(|product| product.values).collect::<Vec<_>>(), outcome.raw)
        };
        let serial = Design::serial(k, 64, Variant::Cilardo).unwrap();
        prop_assert_eq!(values(Design::carry_save(k).unwrap()), values(serial));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_stride_gives_the_same_registers((k, job) in sized_job(sizes()), stride in 2..200u64) {
        checks::strides_match_single_steps(&Design::carry_save(k).unwrap(), &job, stride);
    }
}

#[test]
fn the_loop_keeps_every_slice_where_it_fills_its_rows() {
    for k in [128, 256, 512, 1024, 2048].into_iter().flat_map(|k| [k - 1, k, k + 1]) {
        checks::strides_match_single_steps(&Design::carry_save(k).unwrap(), &full_job(k, 2), 127);
    }
}

#[test]
fn stepping_gives_the_published_time() {
    let design = Design::carry_save(1024).unwrap();
    let cycles = design.run(&full_job(1024, 1024), Mode::Step).unwrap().cycles;
    assert_eq!(cycles, 2_116_643);
    assert_eq!(
        format!("{:.2}", cycles as f64 * design.timing().clock().unwrap().1.value / 1e6),
        "27.26"
    );
}

#[test]
fn the_extremes_are_right() {
    checks::every_small_job_is_right(&Design::carry_save(5).unwrap());
    for k in [4, 60, 61, 252, 253] {
        checks::widest_products_are_right(&Design::carry_save(k).unwrap());
    }
    for (k, h) in [(2, 65_536), (16_384, 2)] {
        modes_agree(&Design::carry_save(k).unwrap(), &full_job(k, h));
    }
    let raw = modes_agree(&Design::carry_save(4).unwrap(), &small_job(9, 2, 3)).raw;
    assert_eq!(raw, BigUint::from(9u32));
}

#[test]
fn a_conversion_changes_one_slice_of_s_a_clock() {
    let mut simulation = Design::carry_save(200).unwrap().load(&full_job(200, 1)).unwrap();
    // The second conversion starts after one product of 2K + 14 cycles and a switch of 2.
    simulation.run_to(414 + 2);
    let [s, c] = ["z.s", "z.c"].map(|path| simulation.read(path).unwrap());
    let sum = (&s >> 1u32) + c;
    assert!((&sum ^ &s).count_ones() > 50);
    for slices in 1..=204u32 {
        simulation.step();
        let converted = &sum % (BigUint::from(1u32) << slices);
        assert_eq!(simulation.read("z.s").unwrap(), (&s >> slices << slices) + converted);
    }
}
