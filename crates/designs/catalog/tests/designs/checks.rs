//! What must hold for every design.

use cryptosim_catalog::{
    Design, Exponentiation, Job, LoneProduct, Mode, Outcome, Run, Simulation, host,
};
use cryptosim_kernel::{Isa, Product};
use cryptosim_reference::montgomery::Constants;
use num_bigint::BigUint;

use crate::strategies::small_job;

pub(crate) fn stepped_products(design: &Design, job: &Job) -> (Vec<Product>, Outcome) {
    let run = Exponentiation::new(design, job).unwrap();
    let mut model = run.model();
    let products = std::iter::from_fn(|| model.next_product(u64::MAX)).collect();
    (products, run.check(run.finish(model.as_mut()).unwrap()).unwrap())
}

/// [`products_agree`] for a design that goes right to left, with a product for each bit.
pub(crate) fn modes_agree(design: &Design, job: &Job) -> Outcome {
    let (count, stepped) = products_agree(design, job);
    let window = host::hardware(design).method().window;
    let closing = if window > 1 { (1 << window) - 1 } else { 0 };
    assert_eq!(count, stepped.exponent_bits + 2 + closing);
    stepped
}

/// Both modes give num-bigint's result, the same products and the same cycles in each phase.
pub(crate) fn products_agree(design: &Design, job: &Job) -> (usize, Outcome) {
    let (products, stepped) = stepped_products(design, job);
    assert_eq!(stepped.result, job.base().modpow(job.exponent(), job.modulus()));
    let run = Exponentiation::new(design, job).unwrap();
    assert_eq!(stepped.cycles, run.last_cycle());

    let mut jumper = run.jumper();
    assert_eq!(std::iter::from_fn(|| jumper.next_product()).collect::<Vec<_>>(), products);
    let fast = design.run(job, Mode::Fast).unwrap();
    assert_eq!((&fast.raw, &fast.phases), (&stepped.raw, &stepped.phases));
    (products.len(), stepped)
}

/// Operands just below 2N fill the loop's widest sum, which an exponentiation almost never does.
pub(crate) fn widest_products_are_right(design: &Design) {
    let top = BigUint::from(1u32) << design.bits();
    for less in [1u32, 3, 5] {
        let constants = Constants::new(&top - less, design.r_bits());
        let operands = [1u32, 2, 7].map(|less| &constants.modulus * 2u32 - less);
        for (a, b) in operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))) {
            let product = LoneProduct::new(design, &constants, a, b).unwrap();
            assert_eq!(product.checked(Mode::Fast), Ok(product.checked(Mode::Step).unwrap()));
        }
    }
}

/// The tight loops leave every register as single steps do, wherever they are stopped, and with
/// every set of vector instructions that this processor has, the portable one too.
pub(crate) fn strides_match_single_steps(design: &Design, job: &Job, stride: u64) {
    let mut single = design.load(job).unwrap();
    let start = |isa| {
        let mut run = Exponentiation::new(design, job).unwrap();
        run.isa = isa;
        run.simulation()
    };
    let mut strided: Vec<_> = Isa::all().into_iter().map(start).collect();
    while !single.is_done() {
        (0..stride).for_each(|_| single.step());
        let expected = state(&single);
        for simulation in &mut strided {
            simulation.run_to(simulation.cycle() + stride);
            assert_eq!(simulation.cycle(), single.cycle());
            assert_eq!(state(simulation), expected, "cycle {}", single.cycle());
        }
    }
    let values: Vec<_> = state(&single).into_iter().map(|(_, it)| it.to_u64_digits()).collect();
    for index in 0..=values.len() {
        assert_eq!(single.probe(index), values.get(index).map(Vec::as_slice));
    }
}

/// Every modulus of up to five bits, with every base and the exponents below 8.
pub(crate) fn every_small_job_is_right(design: &Design) {
    for modulus in (3..32).step_by(2) {
        for (base, exponent) in (0..modulus).flat_map(|base| (0..8).map(move |e| (base, e))) {
            products_agree(design, &small_job(modulus, exponent, base));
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
