//! The ring of DSP multipliers, beside designs that are built today.

use cryptosim_catalog::ecc::Curve;
use cryptosim_catalog::{Arch, LoneProduct, Mode};
use cryptosim_reference::montgomery::Constants;

use super::figures::{Experiment, STEP, choice};
use crate::Error;
use crate::seeded::{seeded_job, seeded_multiplication, seeded_verification};

fn counted(
    id: String,
    cycles: impl Fn() -> Result<u64, Error> + Send + Sync + 'static,
) -> Experiment<'static> {
    Box::new(move |figures| {
        figures.add(&id, STEP, [("cycles", Some(cycles()? as f64))]);
        Ok(())
    })
}

pub(super) fn ring() -> Vec<Experiment<'static>> {
    let product = |(bits, dsps): (usize, &'static str)| {
        counted(format!("ring.k{bits}"), move || {
            let (design, job) =
                (choice(Arch::Dsp, &[("dsps", dsps)])?.build(bits)?, seeded_job(bits, bits)?);
            let constants = Constants::new(job.modulus().clone(), design.r_bits());
            Ok(LoneProduct::new(&design, &constants, job.base(), job.base())?.latency()?)
        })
    };
    [(256, "5"), (512, "9"), (1024, "16"), (2048, "31")].map(product).into()
}

pub(super) fn otbn() -> Vec<Experiment<'static>> {
    let verification = |name: &str, settings: &'static [(&str, &str)]| {
        counted(format!("otbn.verify.{name}"), move || {
            Ok(choice(Arch::Dsp, settings)?
                .build(3072)?
                .run(&seeded_verification(3072)?, Mode::Step)?
                .cycles)
        })
    };
    let signature = || {
        let design = choice(Arch::Dsp, &[("dsps", "16"), ("window", "4")])?.build(2048)?;
        Ok(design.run(&seeded_job(2048, 2048)?, Mode::Step)?.cycles)
    };
    let ladder = || {
        let settings = [("multipliers", "3"), ("dsps", "5"), ("algorithm", "ladder")];
        let job = seeded_multiplication(Curve::named("P-256").as_ref().expect("it is built in"))?;
        Ok(choice(Arch::Ecc, &settings)?.build_ecc(256)?.run(&job, Mode::Step)?.cycles)
    };
    vec![
        verification("ring", &[("dsps", "16"), ("window", "1")]),
        verification("one", &[("dsps", "1"), ("s", "64"), ("window", "1")]),
        counted("otbn.sign".to_owned(), signature),
        counted("otbn.p256".to_owned(), ladder),
    ]
}
