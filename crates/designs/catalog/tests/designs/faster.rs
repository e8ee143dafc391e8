//! The systolic arrays of section 6.

use cryptosim_catalog::{Design, Error, Job, Mode};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;
use cryptosim_timing::Basis;
use num_bigint::BigUint;

use crate::checks::{modes_agree, strides_match_single_steps, widest_products_are_right};

/// Every combination but the plain one.
fn designs(bits: usize) -> impl Iterator<Item = Design> {
    let options = [2, 4, 16].into_iter().flat_map(|radix| {
        (1..=6).flat_map(move |window| [1, 2].map(|arrays| (radix, window, arrays)))
    });
    options.skip(1).map(move |(radix, window, arrays)| {
        Design::faster_systolic(bits, radix, window, arrays).unwrap()
    })
}

#[test]
fn every_combination_is_right_in_both_modes() {
    let mut random = Random::new(1, "faster", 0);
    for design in [2, 7, 8, 15, 23, 40, 63].into_iter().flat_map(designs) {
        let bits = design.bits();
        for (modulus, length) in [
            (random.odd(bits), 0),
            (ones(bits), 1),
            (random.odd(bits), 13),
            (random.odd(bits.div_ceil(2) + 1), 70),
        ] {
            let job = Job::new(modulus, random.bits(length), random.bits(bits)).unwrap();
            modes_agree(&design, &job.with_exponent_bits(length).unwrap());
        }
        if bits > 2 {
            widest_products_are_right(&design);
        }
    }
}

#[test]
fn every_register_fits_its_width_and_the_tables_hold_the_multiples() {
    let job = Job::new(0x7f_fff1u32.into(), 45u32.into(), 0x7f_ff00u32.into())
        .unwrap()
        .with_exponent_bits(6)
        .unwrap();
    designs(23).step_by(3).for_each(|design| strides_match_single_steps(&design, &job, 5));
    let mut simulation = Design::faster_systolic(23, 16, 1, 1).unwrap().load(&job).unwrap();
    simulation.run_to(24);
    let r_squared = simulation.read("memory.r_squared").unwrap();
    assert_eq!(simulation.read("tables.b15").unwrap(), r_squared * 15u32);
}

/// The model keeps a table as its first entry and a byte for the carries, so this tries every byte
/// below a unit, with the lower ones at both ends of their range.
#[test]
fn every_entry_of_the_tables_is_its_multiple() {
    let design = Design::faster_systolic(31, 16, 1, 2).unwrap();
    for (byte, lower) in (0..256u32).flat_map(|byte| [1, 0x5557, 0xffff].map(|it| (byte, it))) {
        let modulus = BigUint::from(0x4b00_0000 | byte << 16 | lower);
        let mut simulation =
            design.load(&Job::new(modulus.clone(), 1u32.into(), 2u32.into()).unwrap()).unwrap();
        simulation.run_to(27);
        let r_squared = simulation.read("memory.r_squared").unwrap();
        for entry in 1..16u32 {
            assert_eq!(simulation.read(&format!("tables.b{entry}")).unwrap(), &r_squared * entry);
            let (table, multiple) =
                (simulation.read(&format!("tables.n{entry}")).unwrap(), &modulus * entry);
            for unit in 0..5u32 {
                assert_eq!((&table >> (12 * unit)) % 4096u32, (&multiple >> (8 * unit)) % 4096u32);
            }
        }
    }
}

#[test]
fn every_option_beats_the_plain_array_even_on_the_worst_exponent() {
    for bits in [255, 511] {
        let job = Job::new(ones(bits), ones(bits + 1), 3u32.into()).unwrap();
        let cycles = |design: Design| design.run(&job, Mode::Fast).unwrap().cycles;
        assert!(designs(bits).map(cycles).all(|it| it < cycles(Design::systolic(bits).unwrap())));
    }
}

#[test]
fn the_fastest_design_meets_the_papers_estimate() {
    let (design, mut random) =
        (Design::faster_systolic(1023, 16, 4, 2).unwrap(), Random::new(1, "faster", 1));
    let job = Job::new(random.odd(1023), random.odd(1023), random.bits(1023)).unwrap();
    // 1,041 rounds of 14 + 258 + 2 clocks, three loads and two drains.
    assert_eq!(modes_agree(&design, &job).cycles, 1041 * 274 + 3 * 128 + 2 * 256);
    let area = design.timing().area().unwrap();
    assert_eq!((area.value.round(), area.basis), (25_368.0, Basis::Estimated));
}

#[test]
fn zero_digits_save_their_multiplications() {
    let design = Design::faster_systolic(63, 4, 2, 1).unwrap();
    let cycles = |exponent: BigUint| {
        design.run(&Job::new(ones(63), exponent, 3u32.into()).unwrap(), Mode::Step).unwrap().cycles
    };
    assert_eq!(cycles(ones(64)) - cycles(3u32.into()), 31 * (34 + 2));
    assert_eq!(
        Design::faster_systolic(63, 64, 9, 3),
        Err(Error::ArrayOptions { nearest: [16, 6, 2] })
    );
}
