//! The experiments on what the designs give away.

use cryptosim_catalog::ecc::{self, Algorithm, Curve};
use cryptosim_catalog::system::{Cores, System, USUAL_KEYS};
use cryptosim_catalog::{Design, Variant};
use cryptosim_leakage::{Assessment, Hardware, Setup};

use super::figures::{Experiment, FAST, STEP};
use crate::Error;

/// That of `leakage`. A longer key takes longer, and has longer steps to read.
const BITS: usize = 256;

/// The paper's engine.
const PROCESSORS: usize = 15;

fn assessment(hardware: Hardware) -> Result<Assessment, Error> {
    let (blinding, probe) = Default::default();
    Ok(Assessment::new(Setup { hardware, is_half: false, blinding, probe, seed: 1 })?)
}

/// The share of the secret's bits that the strongest reader gets from one trace.
fn read(name: &'static str, hardware: fn() -> Result<Hardware, Error>) -> Experiment<'static> {
    Box::new(move |figures| {
        let reading = assessment(hardware()?)?.read_secret()?;
        let share = 100.0 * reading.recovered as f64 / reading.bits as f64;
        figures.add("read", STEP, [(name, Some(share))]);
        Ok(())
    })
}

fn processor() -> Result<Design, Error> {
    Ok(Design::serial(BITS, 64, Variant::Saggese)?)
}

pub(super) fn engine() -> Vec<Experiment<'static>> {
    let engine = || {
        let system = System::new(processor()?, Cores::Exactly(PROCESSORS), USUAL_KEYS, None)?;
        Ok(Hardware::System(system.into()))
    };
    vec![read("alone", || Ok(Hardware::Bare(processor()?))), read("crowded", engine)]
}

fn prototype(algorithm: Algorithm) -> Result<Hardware, Error> {
    let curve = Curve::named("secp160r1").expect("it is built in");
    Ok(Hardware::Curve(ecc::Design::new(curve.bits(), 2)?.with_algorithm(algorithm), curve.into()))
}

pub(super) fn laue() -> Vec<Experiment<'static>> {
    let spread = |name: &'static str, algorithm| -> Experiment<'static> {
        Box::new(move |figures| {
            let [fewest, most] = assessment(prototype(algorithm)?)?.timing()?.range();
            figures.add("spread", FAST, [(name, Some((most - fewest) as f64))]);
            Ok(())
        })
    };
    vec![
        read("comb", || prototype(Algorithm::LimLee)),
        read("ladder", || prototype(Algorithm::Ladder)),
        spread("comb", Algorithm::LimLee),
        spread("ladder", Algorithm::Ladder),
    ]
}
