//! The readers on traces that hold the secret, and on some that cannot.
//!
//! A shuffled trace is no such control: its mean still tells how many of the secret's bits are ones.

use cryptosim_catalog::blinding::Blinding;
use cryptosim_catalog::ecc::{self, Algorithm, Curve};
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Design, Variant};
use cryptosim_kernel::Meter;

use super::*;
use crate::{Probe, Setup};

fn setup(hardware: Hardware) -> Setup {
    Setup {
        hardware,
        blinding: Blinding::default(),
        probe: Probe::default(),
        is_half: false,
        seed: 1,
    }
}

fn bare(design: Result<Design, cryptosim_catalog::Error>) -> Setup {
    setup(Hardware::Bare(design.unwrap()))
}

/// Blinding makes the scalars of a quick curve long enough to tell reading from luck.
fn curve(algorithm: Algorithm) -> Setup {
    let text = "p = 100003\na = -3\nb = 38\ngx = 1\ngy = 6\nn = 100109\nh = 1";
    let curve = Curve::parse(text, "toy").unwrap();
    let design = ecc::Design::new(curve.bits(), 2).unwrap().with_algorithm(algorithm);
    let blinding = Blinding { secret: true, base: false };
    Setup { blinding, ..setup(Hardware::Curve(design, curve.into())) }
}

/// Designs whose steps take a constant time, each with some signals that the secret does not reach.
fn designs() -> [(Setup, &'static str); 6] {
    let serial = || Design::serial(64, 16, Variant::Saggese);
    let engine = System::new(serial().unwrap(), Cores::Exactly(2), USUAL_KEYS, None).unwrap();
    [
        (bare(serial()), "z."),
        (setup(Hardware::System(engine.into())), ".z."),
        (bare(Design::systolic(31)), "memory.z"),
        (bare(Design::dsp(64, 17, 2, 1, 4)), "sequencer."),
        (curve(Algorithm::Ladder), "multiplier.state"),
        (curve(Algorithm::LimLee), "multiplier.state"),
    ]
}

/// Over three seeds together, no reader beats luck on the traces that `spoil` leaves. It is given a
/// design's innocent signals, and told whether the run is the one to be read.
fn assert_luck(spoil: impl Fn(&Assessment, &str, (&Trial, bool), &mut Observation) + Sync) {
    for (index, (setup, signals)) in designs().into_iter().enumerate() {
        let read = |seed| {
            let assessment = Assessment::new(Setup { seed, ..setup.clone() }).unwrap();
            let observe = |trial: &Trial, is_target| {
                let mut seen = Observation::of(trial)?;
                spoil(&assessment, signals, (trial, is_target), &mut seen);
                Ok(seen)
            };
            assessment.read_from(observe).unwrap()
        };
        let mut all = read(1);
        for next in [2, 3].map(read) {
            (all.bits, all.padding) = (all.bits + next.bits, all.padding + next.padding);
            all.scores.iter_mut().zip(next.scores).for_each(|(sum, it)| sum.1 += it.1);
        }
        assert_eq!(all.scores.len(), 2);
        for &(reader, score) in &all.scores {
            assert!(score <= all.by_luck(), "design {index}: {reader:?}, {score} of {}", all.bits);
        }
    }
}

#[test]
fn the_trace_of_another_secret_gives_no_more_than_luck() {
    assert_luck(|assessment, _, (_, is_target), seen| {
        if is_target {
            let mut random = assessment.random("another", 0);
            let other =
                assessment.trial(&random.below(&assessment.order), Input::Fixed, random).unwrap();
            seen.trace = other.trace(seen.start()..seen.end()).unwrap();
        }
    });
}

#[test]
fn pure_noise_gives_no_more_than_luck() {
    assert_luck(|_, _, (trial, _), seen| {
        let mut random = trial.random.clone();
        seen.trace.fill_with(|| random.index(100) as f32);
    });
}

#[test]
fn signals_that_the_secret_does_not_reach_give_no_more_than_luck() {
    assert_luck(|_, name, (trial, _), seen| {
        let (mut model, mut toggles) = (trial.run().model(), Vec::new());
        let signals = model.signals().iter().zip(0..).filter(|(it, _)| it.path.contains(name));
        let mut meter = Meter::new(model.as_ref(), signals.map(|(_, index)| (index, 0)));
        model.run_to(seen.start());
        meter.run(model.as_mut(), seen.end() - seen.start(), &mut toggles);
        assert!(toggles.iter().any(|&count| count > 0), "{name}");
        seen.trace = toggles.into_iter().map(|count| count as f32).collect();
    });
}

#[test]
fn matching_reads_every_bit_of_the_true_trace() {
    let rings = [(8, 1, 1, 1), (17, 8, 3, 3), (64, 3, 2, 6), (17, 8, 3, 1)]
        .map(|(word, elements, depth, window)| Design::dsp(70, word, elements, depth, window));
    let others = [Design::carry_save(48), Design::faster_systolic(47, 16, 1, 2)];
    let setups = rings.into_iter().chain(others).map(bare).chain(designs().map(|it| it.0));
    for (index, setup) in setups.enumerate() {
        let reading = Assessment::new(setup).unwrap().read_secret().unwrap();
        assert_eq!(reading.scores[1], (Reader::Matching, reading.bits), "design {index}");
    }
}

#[test]
fn the_ladders_steps_lie_where_they_do_under_any_scalar() {
    let assessment = Assessment::new(curve(Algorithm::Ladder)).unwrap();
    let places = |index| {
        let trial =
            assessment.trial(&assessment.secret, Input::Fixed, assessment.random("scalar", index));
        Vec::from_iter(trial.unwrap().steps().into_iter().map(|it| (it.unread, it.cycles)))
    };
    assert_eq!(places(0), places(1));
}

#[test]
fn matching_is_not_told_a_blinded_base() {
    let score = |base| {
        let (blinding, probe) = (Blinding { secret: false, base }, Probe::new(None, Some(10.0)));
        let ring = bare(Design::dsp(128, 17, 2, 1, 4));
        let assessment = Assessment::new(Setup { blinding, probe: probe.unwrap(), ..ring });
        let reading = assessment.unwrap().read_secret().unwrap();
        (reading.scores[1].1, reading.by_luck())
    };
    let [(plain, _), (blinded, luck)] = [false, true].map(score);
    assert!(plain == 128 && blinded <= luck, "{plain}, {blinded}");
}
