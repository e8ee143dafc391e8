//! The forms that the papers describe and did not build, and the P unit that always multiplies.

use cryptosim_catalog::ecc::{Curve, Job as PointJob};
use cryptosim_catalog::{Choice, Design, Mode, host, papers};
use cryptosim_reference::curve::Search;
use cryptosim_reference::random::Random;
use cryptosim_text::{Kind, Refusal};
use cryptosim_timing::{Basis, Usage};
use proptest::prelude::*;

use crate::checks::{
    every_small_job_is_right, modes_agree, stepped_products, strides_match_single_steps,
    widest_products_are_right,
};
use crate::strategies::{full_job, seeded, sized_job};
use crate::{ecc, serial};

/// From `arch name=value ...`.
fn parse(text: &str) -> Result<Choice, Refusal> {
    let (arch, pairs) = text.split_once(' ').unwrap_or((text, ""));
    let pairs = pairs.split_whitespace().map(|pair| pair.split_once('=').unwrap_or((pair, "yes")));
    Ok(Choice::parse(arch.parse()?, pairs)?.choice)
}

fn design(text: &str, bits: usize) -> Design {
    parse(text).unwrap().build(bits).unwrap()
}

const SERIAL: [&str; 3] = ["units=1", "always-multiply", "units=1 always_multiply"];

const SYSTOLIC: [&str; 7] = [
    "radix=64",
    "radix=256",
    "radix=64 odd-multiples",
    "radix=256 odd-multiples",
    "radix=16 arrays=2 multiplier-radix=2",
    "radix=16 arrays=2 multiplier-radix=4",
    "radix=4 arrays=2 multiplier-radix=2",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_serial_forms_give_the_plain_products(
        (k, s, variant, job) in serial::cases(),
        form in prop::sample::select(&SERIAL[..]),
        stride in 2..200u64,
    ) {
        let ours = design(&format!("serial s={s} variant={variant:?} {form}"), k);
        let outcome = modes_agree(&ours, &job);
        let plain = Design::serial(k, s, variant).unwrap();
        let values = |it| Vec::from_iter(stepped_products(it, &job).0.into_iter().map(|it| it.values));
        prop_assert_eq!(values(&ours), values(&plain));
        let expected = match form.contains("units") {
            true => papers::formula(&ours, &job).cycles,
            false => plain.run(&job, Mode::Fast).unwrap().cycles,
        };
        prop_assert_eq!(outcome.cycles, expected);
        if k < 100 {
            strides_match_single_steps(&ours, &job, stride);
        }
    }

    #[test]
    fn the_redundant_design_gives_the_plain_products((k, job) in sized_job(2..200usize)) {
        let ours = design("carry-save redundant", k);
        prop_assert_eq!(modes_agree(&ours, &job).cycles, papers::formula(&ours, &job).cycles);
        let values = |it| Vec::from_iter(stepped_products(it, &job).0.into_iter().map(|it| it.values));
        prop_assert_eq!(values(&ours), values(&Design::carry_save(k).unwrap()));
    }

    #[test]
    fn the_systolic_forms_are_right_in_both_modes(
        (k, job) in sized_job(2..140usize),
        form in prop::sample::select(&SYSTOLIC[..]),
        window in 1..=6usize,
    ) {
        modes_agree(&design(&format!("systolic {form} window={window}"), k), &job);
    }
}

#[test]
fn the_widest_sums_fit_every_register() {
    let serial = SERIAL.map(|form| format!("serial s=8 {form}"));
    let systolic = SYSTOLIC.map(|form| format!("systolic window=2 {form}"));
    for text in serial.iter().chain(&systolic).map(String::as_str).chain(["carry-save redundant"]) {
        for bits in [13, 15, 23, 60, 63] {
            widest_products_are_right(&design(text, bits));
        }
        let job = full_job(15, 5).with_exponent_bits(5).unwrap();
        strides_match_single_steps(&design(text, 15), &job, 7);
    }
    every_small_job_is_right(&design("carry-save redundant", 5));
    every_small_job_is_right(&design("serial s=4 units=1 always-multiply", 5));
}

#[test]
fn memory_blocks_limit_the_arrays_as_the_paper_says() {
    let blocks = |form: &str, bits| {
        let usage = Usage::of(&design(&format!("systolic {form}"), bits).timing());
        (usage.resources.brams.unwrap(), usage.shortages().any(|it| it.unit == "block memories"))
    };
    assert_eq!(blocks("radix=16 window=4 arrays=2", 1023), (147, false));
    assert_eq!(blocks("radix=256", 1023), (261, true));
    assert_eq!(blocks("radix=256 odd-multiples", 1023), (133, false));
    assert_eq!(blocks("radix=4", 2047), (261, true));
    assert_eq!(blocks("window=4", 2047), (19, false));
    assert_eq!(blocks("radix=16 window=4 arrays=2 multiplier-radix=4", 1023), (275, true));
}

#[test]
fn a_window_hides_a_slower_multiplier() {
    let cycles = |form: &str| {
        let design = design(&format!("systolic radix=16 arrays=2 {form}"), 1023);
        design.run(&full_job(1023, 1023), Mode::Fast).unwrap().cycles
    };
    // Only the 17 rounds outside the windows wait, for 1,029 iterations in place of 14 + 258.
    assert_eq!(cycles("window=4 multiplier-radix=2"), cycles("window=4") + 17 * (1029 - 272));
    assert!(cycles("multiplier-radix=2") > 3 * cycles(""));
}

#[test]
fn a_form_that_no_table_has_is_estimated_on_every_table() {
    let chip = cryptosim_catalog::timing::of_device(&cryptosim_timing::DEVICES[0]);
    for (form, plain, share) in
        [("serial units=1", "serial", 0.75), ("carry-save redundant", "carry-save", 2.0)]
    {
        for table in [None, Some(&chip)] {
            let [ours, plain] = [form, plain].map(|it| host::timing(&design(it, 512), table));
            let area = ours.area().unwrap();
            assert!((area.value / plain.area().unwrap().value - share).abs() < 1e-9);
            assert_eq!([area.basis, ours.clock().unwrap().1.basis], [Basis::Estimated; 2]);
        }
    }
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    for (text, parameter) in [
        ("systolic radix=64 arrays=2", "arrays"),
        ("systolic radix=16 odd-multiples", "odd_multiples"),
        ("systolic radix=16 multiplier-radix=2", "multiplier_radix"),
        ("systolic radix=4 arrays=2 multiplier-radix=4", "multiplier_radix"),
        ("ecc algorithm=ladder affine-tables", "affine_tables"),
        ("engine units=1", "units"),
    ] {
        let refusal = parse(text).unwrap_err();
        assert_eq!((refusal.parameter, refusal.kind), (parameter, Kind::Inapplicable));
    }
}

/// The toy curves put infinity, equal points and opposite points into the tables.
#[test]
fn affine_tables_give_every_multiple() {
    let affine = parse("ecc affine-tables").unwrap();
    for curve in ecc::toy_curves() {
        let design = affine.build_ecc(curve.bits()).unwrap();
        for (point, scalar) in
            curve.points().flat_map(|it| (0..36u32).map(move |k| (it.clone(), k)))
        {
            ecc::modes_agree(&design, &PointJob::multiply(&curve, scalar.into(), point).unwrap());
        }
    }
    let curve = Curve::named("secp160r1").unwrap();
    for (seed, form) in ["", "multipliers=1", "memory=central", "dsps=3"].into_iter().enumerate() {
        let design = parse(&format!("ecc affine-tables {form}")).unwrap().build_ecc(160).unwrap();
        let scalar = Random::new(seed as u64, "affine", 0).below(curve.order());
        ecc::modes_agree(
            &design,
            &PointJob::multiply(&curve, scalar, curve.generator().clone()).unwrap(),
        );
    }
}
