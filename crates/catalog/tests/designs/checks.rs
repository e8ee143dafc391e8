//! What must hold for every design.

use cryptosim_catalog::spec::Spec;
use cryptosim_catalog::{Design, Job, Mode, Outcome, Simulation, host};
use cryptosim_kernel::{Isa, Product};
use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;

use crate::strategies::small_job;

pub(crate) fn stepped_products(design: &Design, job: &Job) -> (Vec<Product>, Outcome) {
    let mut simulation = design.load(job).unwrap();
    let products = host::products(host::model(&mut simulation)).collect();
    (products, simulation.finish().unwrap())
}

/// Both modes give num-bigint's result, the same products and the same cycles in each phase.
pub(crate) fn modes_agree(design: &Design, job: &Job) -> Outcome {
    let (products, stepped) = stepped_products(design, job);
    assert_eq!(stepped.result, job.base().modpow(job.exponent(), job.modulus()));
    let closing = match Spec::of(design) {
        Spec::Systolic { window: window @ 2.., .. } => (1 << window) - 1,
        _ => 0,
    };
    assert_eq!(products.len(), stepped.exponent_bits + 2 + closing);
    assert_eq!(stepped.cycles, host::last_cycle(design, job));

    let mut jumper = host::jumper(design, job).unwrap();
    assert_eq!(std::iter::from_fn(|| jumper.next_product()).collect::<Vec<_>>(), products);
    let fast = design.run(job, Mode::Fast).unwrap();
    assert_eq!((&fast.raw, &fast.phases), (&stepped.raw, &stepped.phases));
    stepped
}

/// Operands just below 2N fill the loop's widest sum, which an exponentiation almost never does.
pub(crate) fn widest_products_are_right(design: &Design) {
    let top = BigUint::from(1u32) << design.bits();
    for less in [1u32, 3, 5] {
        let constants = Constants::new(&top - less, design.r_bits());
        let operands = [1u32, 2, 7].map(|less| &constants.modulus * 2u32 - less);
        for (a, b) in operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))) {
            let stepped = host::multiply(design, &constants, [a, b], Mode::Step).unwrap();
            assert_eq!(host::multiply(design, &constants, [a, b], Mode::Fast), Ok(stepped));
        }
    }
}

/// The tight loops leave every register as single steps do, wherever they are stopped, and with
/// every set of vector instructions that this processor has, the portable one too.
pub(crate) fn strides_match_single_steps(design: &Design, job: &Job, stride: u64) {
    let mut single = design.load(job).unwrap();
    let mut strided: Vec<_> =
        Isa::all().into_iter().map(|isa| host::load(design, job, isa).unwrap()).collect();
    while !single.is_done() {
        (0..stride).for_each(|_| single.step());
        let expected = state(&single);
        for simulation in &mut strided {
            simulation.run_to(simulation.cycle() + stride);
            assert_eq!(simulation.cycle(), single.cycle());
            assert_eq!(state(simulation), expected, "cycle {}", single.cycle());
        }
    }
}

/// Every modulus of up to five bits, with every base and the exponents below 8.
pub(crate) fn every_small_job_is_right(design: &Design) {
    for modulus in (3..32).step_by(2) {
        for (base, exponent) in (0..modulus).flat_map(|base| (0..8).map(move |e| (base, e))) {
            modes_agree(design, &small_job(modulus, exponent, base));
        }
    }
}

pub(crate) fn state<J>(simulation: &Simulation<J>) -> Vec<(&str, BigUint)> {
    let signals = simulation.signals().iter().map(|signal| {
        let value = simulation.read(&signal.path).unwrap();
        assert!(host::length(&value) <= signal.width * signal.depth.unwrap_or(1), "{signal:?}");
        (signal.path.as_str(), value)
    });
    signals.collect()
}
