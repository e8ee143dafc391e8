//! The signature engine against num-bigint, in both modes.

use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::pka::{Design, Scheme};
use cryptosim_catalog::{Arch, Choice, Error, Mode, Run};
use cryptosim_kernel::Bits;
use cryptosim_timing::Usage;
use num_bigint::BigUint;

const SIZES: [usize; 8] = [1, 2, 4, 8, 9, 16, 18, 32];

fn engine(dsps: usize, scheme: Scheme) -> Design {
    let choice = Choice::parse(Arch::Pka, [("dsps", dsps.to_string())]).unwrap().choice;
    choice.build_pka(scheme, None).unwrap()
}

fn named(name: &str) -> Curve {
    Curve::named(name).unwrap()
}

fn on(curve: &Curve, digest_bytes: usize) -> [Scheme; 3] {
    let curve = || curve.clone();
    [
        Scheme::Sign(curve(), digest_bytes),
        Scheme::Verify(curve(), digest_bytes),
        Scheme::Ecdh(curve()),
    ]
}

fn toy(parameters: [u32; 7]) -> Curve {
    Curve::new("toy", parameters.map(BigUint::from)).unwrap()
}

/// Whether the job is valid, once both modes have given its right answer in the program's cycles.
fn passes(design: &Design, inputs: Vec<BigUint>) -> bool {
    let label = format!("{} on {:?} with {inputs:x?}", design.scheme.name(), design.program.config);
    let job = design.load(inputs).unwrap();
    let [stepped, fast] = [Mode::Step, Mode::Fast].map(|mode| job.checked(mode).expect(&label));
    assert_eq!((&stepped, stepped.cycles), (&fast, design.program.cycles()), "{label}");
    stepped.answer.is_valid() != Some(false)
}

#[test]
fn every_size_runs_every_scheme() {
    for dsps in SIZES {
        let others = [Scheme::X25519, Scheme::Ed25519Verify];
        for scheme in on(&named("P-256"), 32).into_iter().chain(others) {
            assert!(passes(&engine(dsps, scheme.clone()), scheme.seeded(dsps as u64)));
        }
    }
}

#[test]
fn every_built_in_curve_signs_verifies_and_agrees() {
    for (curve, dsps) in Curve::built_in().zip([16, 32, 9, 18, 8].into_iter().cycle()) {
        for scheme in on(curve, 64) {
            assert!(passes(&engine(dsps, scheme.clone()), scheme.seeded(1)));
        }
    }
}

#[test]
fn cycles_are_under_half_of_the_open_engines() {
    let cycles = |dsps, scheme| engine(dsps, scheme).program.cycles();
    assert!(cycles(16, Scheme::Verify(named("P-256"), 32)) <= 210_000);
    assert!(cycles(16, Scheme::Sign(named("P-256"), 32)) <= 352_000);
    assert!(cycles(32, Scheme::Verify(named("P-384"), 48)) <= 480_000);
    assert!(cycles(32, Scheme::X25519) <= 114_488);
}

/// These have n above p; a cofactor of 2, with b = 0; and one of 4, with points of order 4.
fn toys() -> [Curve; 3] {
    [toy([11, 1, 6, 2, 7, 13, 1]), toy([13, 2, 0, 1, 4, 5, 2]), toy([23, 1, 1, 17, 3, 7, 4])]
}

#[test]
fn toy_curves_get_every_key_scalar_and_signature_right() {
    for (curve, dsps) in toys().into_iter().zip([1, 8, 16]) {
        let [p, n] = [curve.p(), curve.order()].map(|it| u32::try_from(it).unwrap());
        let [sign, verify, agree] = on(&curve, 1).map(|scheme| engine(dsps, scheme));
        let run = |design: &Design, inputs: &[u32]| {
            usize::from(passes(design, inputs.iter().map(|&it| it.into()).collect()))
        };
        let pairs = |most: u32| (0..=most).flat_map(move |a| (0..=most).map(move |b| (a, b)));
        let signed = pairs(n).map(|(key, nonce)| run(&sign, &[key, nonce, 37 * nonce % 256]));
        assert!(signed.sum::<usize>() > 0);
        let keys = Vec::from_iter(pairs(p).filter(|&(x, y)| run(&agree, &[1, x, y]) == 1));
        assert_eq!(keys.len(), n as usize - 1);
        for (place, &(x, y)) in keys.iter().enumerate() {
            assert_eq!((0..=n).map(|it| run(&agree, &[it, x, y])).sum::<usize>(), n as usize - 1);
            let digest = 23 * place as u32 % 256;
            assert!(pairs(n).map(|(r, s)| run(&verify, &[x, y, digest, r, s])).sum::<usize>() > 0);
        }
    }
}

#[test]
fn inputs_that_fill_their_words_are_refused_by_the_engine() {
    for scheme in on(&named("secp160r1"), 32) {
        let design = engine(9, scheme.clone());
        let ones = (BigUint::from(1u32) << design.program.config.r_bits()) - 1u32;
        for (place, (name, bits)) in scheme.inputs().into_iter().enumerate() {
            let mut inputs = scheme.seeded(2);
            inputs[place] = ones.clone() << bits.unwrap_or(0);
            match bits {
                None => assert!(!passes(&design, inputs)),
                Some(bits) => {
                    assert_eq!(design.load(inputs).err(), Some(Error::InputTooLong(name, bits)))
                }
            }
        }
    }
}

#[test]
fn the_sequencer_counts_alike_for_every_secret() {
    let design = engine(16, Scheme::Sign(named("secp160r1"), 32));
    let jobs = [design.scheme.seeded(1), vec![1u32.into(), 1u32.into(), BigUint::ZERO]];
    let [mut one, mut other] = jobs.map(|inputs| design.load(inputs).unwrap().model());
    let counters = ["pc", "turn", "micro_pc", "left"].map(|it| format!("sequencer.{it}"));
    let counters = counters.map(|path| one.find(&path).unwrap());
    let [mut ours, mut theirs] = [Bits::default(), Bits::default()];
    while !one.is_done() {
        one.step();
        other.step();
        for counter in counters {
            one.read(counter, &mut ours);
            other.read(counter, &mut theirs);
            assert_eq!(ours, theirs);
        }
    }
    assert!(other.is_done() && one.result() != other.result());
}

#[test]
fn a_tight_loop_stopped_at_any_stride_has_the_registers_of_single_edges() {
    let design = engine(8, Scheme::Ecdh(toys()[0].clone()));
    let job = design.load(design.scheme.seeded(1)).unwrap();
    let ([mut tight, mut single], [mut ours, mut theirs]) =
        ([job.model(), job.model()], [(); 2].map(|()| Bits::default()));
    for stride in (1..60).cycle() {
        tight.advance(stride);
        (0..stride).for_each(|_| single.step());
        for (index, signal) in tight.signals().iter().enumerate() {
            tight.read(index, &mut ours);
            single.read(index, &mut theirs);
            assert_eq!(ours, theirs, "{} on cycle {}", signal.path, tight.cycles().total());
        }
        if tight.is_done() {
            break;
        }
    }
    assert_eq!(tight.cycles(), single.cycles());
}

#[test]
fn the_table_gives_each_size_its_dsps_and_a_clock() {
    for dsps in SIZES {
        let estimate = engine(dsps, Scheme::Verify(named("P-256"), 32)).timing(None);
        assert_eq!(Usage::of(&estimate).resources.dsps, Some(dsps as u64));
        assert!(estimate.clock().unwrap().1.value < 12.5, "{dsps} DSPs");
    }
}

#[test]
fn a_composite_order_is_refused() {
    let scheme = Scheme::Ecdh(toy([23, 1, 1, 3, 10, 28, 1]));
    assert_eq!(Choice::usual(Arch::Pka).build_pka(scheme, None).err(), Some(Error::Order));
}
