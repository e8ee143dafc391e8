//! The elliptic-curve processor.

use cryptosim_catalog::Run;
use cryptosim_catalog::ecc::host::{self, Loaded};
use cryptosim_catalog::ecc::{Algorithm, Curve, Design, Job, Memory, Outcome, Point};
use cryptosim_catalog::{Error, Mode};
use cryptosim_kernel::Bits;
use cryptosim_reference::curve::Search;
use cryptosim_reference::random::Random;
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::checks::state;
use crate::strategies::seeded;

const ALGORITHMS: [Algorithm; 2] = [Algorithm::LimLee, Algorithm::Ladder];

/// Between them: a prime order, x = 0, y = 0 once and three times, a = 0, b = 0 and p = 5.
pub(crate) fn toy_curves() -> [Curve; 5] {
    let curves = [
        [17, 2, 2, 5, 1, 19, 1],
        [23, 1, 1, 3, 10, 28, 1],
        [17, 16, 0, 0, 0, 2, 8],
        [11, 0, 1, 0, 1, 3, 4],
        [5, 1, 1, 0, 1, 9, 1u32],
    ];
    curves.map(|parameters| Curve::new("toy", parameters.map(BigUint::from)).unwrap())
}

fn design(curve: &Curve, algorithm: Algorithm) -> Design {
    Design::new(curve.bits(), 2).unwrap().with_algorithm(algorithm)
}

pub(crate) fn modes_agree(design: &Design, job: &Job) -> Outcome {
    let [stepped, fast] = [Mode::Step, Mode::Fast].map(|mode| design.run(job, mode).unwrap());
    assert_eq!(
        (&stepped.result, &stepped.phases, stepped.precompute_cycles),
        (&fast.result, &fast.phases, fast.precompute_cycles)
    );
    stepped
}

/// Double and add, on chords and tangents alone.
fn affine_multiple(curve: &Curve, scalar: &BigUint, point: &Point) -> Point {
    (0..scalar.bits()).rev().fold(Point::Infinity, |sum, bit| {
        let sum = curve.add(&sum, &sum);
        if scalar.bit(bit) { curve.add(&sum, point) } else { sum }
    })
}

#[test]
fn every_point_and_scalar_of_toy_curves() {
    let mut exceptions = 0;
    for (curve, algorithm) in toy_curves().iter().flat_map(|curve| ALGORITHMS.map(|it| (curve, it)))
    {
        for point in curve.points() {
            let mut sum = Point::Infinity;
            for scalar in 0..36u32 {
                let job = Job::multiply(curve, scalar.into(), point.clone()).unwrap();
                let outcome = modes_agree(&design(curve, algorithm), &job);
                assert_eq!(outcome.result, sum);
                exceptions +=
                    outcome.phases.iter().filter(|(phase, _)| phase.name == "exception").count();
                sum = curve.add(&sum, &point);
            }
        }
    }
    assert!(exceptions > 1000);
}

#[test]
fn every_sum_and_double_of_toy_curves() {
    for curve in toy_curves() {
        let design = design(&curve, Algorithm::LimLee);
        for left in curve.points() {
            let doubled = modes_agree(&design, &Job::double(&curve, left.clone()).unwrap());
            assert_eq!(doubled.result, curve.add(&left, &left));
            for right in curve.points() {
                let sum = curve.add(&left, &right);
                assert_eq!(
                    modes_agree(&design, &Job::add(&curve, left.clone(), right).unwrap()).result,
                    sum
                );
            }
        }
    }
}

#[test]
fn the_ladder_takes_the_same_cycles_for_every_scalar_and_finite_point() {
    let cycles = |curve: &Curve, scalar: BigUint, point: &Point| {
        let job = Job::multiply(curve, scalar, point.clone()).unwrap();
        design(curve, Algorithm::Ladder).run(&job, Mode::Step).unwrap().cycles
    };
    let toy = &toy_curves()[1];
    let usual = cycles(toy, 5u32.into(), toy.generator());
    for (point, scalar) in
        toy.points().skip(1).flat_map(|point| (0..32u32).map(move |k| (point.clone(), k)))
    {
        assert_eq!(cycles(toy, scalar.into(), &point), usual);
    }
    let curve = Curve::named("secp160r1").unwrap();
    let n = curve.order();
    let scalars = [0u32.into(), 1u32.into(), n / 3u32, n - 1u32, n.clone(), n + 1u32];
    let counts = scalars.map(|scalar| cycles(&curve, scalar, curve.generator()));
    assert_eq!(counts, [counts[0]; 6]);
}

#[test]
fn a_dummy_addition_takes_as_long_as_a_real_one() {
    let curve = Curve::named("secp160r1").unwrap();
    // Both scalars open with the same column, so the sum leaves infinity at the same time.
    let top = BigUint::from(1u32) << 40u32;
    let cycles = [top.clone(), top * 2u32 - 1u32].map(|scalar| {
        let job = Job::multiply(&curve, scalar, curve.generator().clone()).unwrap();
        modes_agree(&design(&curve, Algorithm::LimLee), &job).cycles
    });
    assert_eq!(cycles[0], cycles[1]);
}

#[test]
fn the_prototype_is_within_a_tenth_of_the_paper_and_beats_a_central_memory() {
    let curve = Curve::named("secp160r1").unwrap();
    let job = Job::multiply(&curve, curve.order() / 3u32, curve.generator().clone()).unwrap();
    let design = design(&curve, Algorithm::LimLee);
    let (outcome, central) = (modes_agree(&design, &job), design.with_memory(Memory::Central));
    assert!(outcome.cycles.abs_diff(628_200) < 62_820, "{}", outcome.cycles);
    let phase = |name| outcome.phases.iter().find(|(phase, _)| phase.name == name).unwrap().1;
    assert_eq!((phase("double"), phase("add")), (41 * 3154, 82 * 4866));
    assert!(modes_agree(&central, &job).cycles > outcome.cycles);
    let area = |design: Design| design.timing().area().unwrap().value;
    assert_eq!((area(design), area(central)), (1806.0, 1806.0 + 2.0 * 240.0));
}

#[test]
fn every_command_leaves_the_same_value_on_the_same_cycle_in_both_modes() {
    let curve = &toy_curves()[1];
    let job = Job::multiply(curve, 30u32.into(), curve.generator().clone()).unwrap();
    for (algorithm, memory) in
        ALGORITHMS.into_iter().flat_map(|it| [(it, Memory::Distributed), (it, Memory::Central)])
    {
        let design = Design::new(70, 3).unwrap().with_algorithm(algorithm).with_memory(memory);
        let loaded = Loaded::new(&design, &job).unwrap();
        let (completions, mut model) = (loaded.completions(), loaded.model());
        assert!(completions.len() > 300);
        for (cycle, command, value) in completions {
            model.run_to(cycle);
            let stored: Bits = loaded.stored(model.as_ref(), &command);
            assert_eq!(stored, value, "{command:?} on cycle {cycle}");
        }
    }
}

#[test]
fn strides_match_single_steps() {
    let curve = &toy_curves()[0];
    let job = Job::add(curve, curve.generator().clone(), curve.generator().clone()).unwrap();
    for (memory, stride) in
        [(Memory::Distributed, 23), (Memory::Distributed, 311), (Memory::Central, 37)]
    {
        let design = Design::new(33, 2).unwrap().with_memory(memory);
        let [mut single, mut strided] = [(); 2].map(|()| design.load(&job).unwrap());
        while !single.is_done() {
            (0..stride).for_each(|_| single.step());
            strided.run_to(strided.cycle() + stride);
            assert_eq!((strided.cycle(), state(&strided)), (single.cycle(), state(&single)));
        }
    }
}

#[test]
fn bad_jobs_and_a_wrong_result_are_refused() {
    let curve = &toy_curves()[0];
    let point = |x: u32, y: u32| Point::Affine(x.into(), y.into());
    for outside in [point(5, 2), point(22, 1), point(5, 18)] {
        assert_eq!(Job::double(curve, outside.clone()), Err(Error::OffCurve));
        assert_eq!(Job::add(curve, Point::Infinity, outside), Err(Error::OffCurve));
    }
    let job = Job::double(curve, point(5, 1)).unwrap();
    let short = Design::new(4, 1).unwrap().run(&job, Mode::Fast);
    assert_eq!(short, Err(Error::ModulusDoesNotFit { needed: 5, capacity: 4 }));
    let loaded = Loaded::new(&design(curve, Algorithm::LimLee), &job).unwrap();
    let mut output = loaded.output(Mode::Fast).unwrap();
    output.raw.deposit(64, [1]);
    assert_eq!(loaded.check(output), Err(Error::WrongResult));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn real_curves_agree_with_affine_arithmetic(
        name in prop::sample::select(vec!["secp160r1", "brainpoolP160r1", "P-192"]),
        algorithm in prop::sample::select(ALGORITHMS.to_vec()),
        multipliers in 1..3usize,
        (orders, offset, shift) in (0..3u32, -2..3i32, prop::sample::select(vec![0, 0, 1, 9usize])),
        (is_edge, is_central, seed) in any::<(bool, bool, u64)>(),
    ) {
        let (curve, mut random) = (Curve::named(name).unwrap(), Random::new(seed, "test", 0));
        let near_order = (curve.order() * orders + 2u32).max(4u32.into()) - (2 - offset) as u32;
        let scalar = if is_edge { near_order << shift } else { random.below(curve.order()) };
        let x = if seed % 4 == 0 { BigUint::ZERO } else { random.below(curve.p()) };
        let point = curve.lift(&x, true).unwrap_or(curve.generator().clone());
        let memory = if is_central { Memory::Central } else { Memory::Distributed };
        let design = Design::new(curve.bits(), multipliers).unwrap().with_algorithm(algorithm).with_memory(memory);
        let job = Job::multiply(&curve, scalar.clone(), point.clone()).unwrap();
        prop_assert_eq!(host::expected(&job), affine_multiple(&curve, &scalar, &point));
        prop_assert_eq!(modes_agree(&design, &job).result, host::expected(&job));
    }
}
