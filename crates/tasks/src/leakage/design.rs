//! Three verdicts on one of our designs.

use cryptosim_catalog::system::USUAL_KEYS;
use cryptosim_catalog::{Choice, Family, crt, papers};
use cryptosim_leakage::{Assessment, Hardware, Probe, Setup, charts};
use cryptosim_text::require;

use super::Request;
use super::files::Files;
use super::report::{DesignReport, Power, Subject};
use crate::job::{USUAL_SEED, only_for};
use crate::system::SystemRequest;
use crate::{Observer, Result};

/// Traces grow with the cube of K, and a leak shows at this size as at any.
const USUAL_BITS: usize = 256;

/// The paper's engine.
const USUAL_CORES: usize = 15;

pub(super) fn measure(
    request: &Request,
    traces: u64,
    probe: Probe,
    files: Files,
    observer: &mut dyn Observer,
) -> Result<DesignReport> {
    let (hardware, subject) = request.hardware(observer)?;
    let setup = Setup {
        hardware,
        is_half: request.crt,
        blinding: request.blinding.all(),
        probe,
        seed: subject.seed,
    };
    let mut export = files.export(traces, probe, setup.cycles()?)?;
    let assessment = Assessment::new(setup)?;

    let timing = assessment.timing()?;
    observer.begin("reading the secret", assessment.processors() as u64);
    let readings = assessment.read_among_processors(|count| observer.advance(count as u64))?;
    observer.begin("traces", traces);
    let test = assessment.t_test(traces, request.groups, |number, trace| {
        observer.advance(number + 1);
        export.add(number, trace)
    })?;
    observer.end();
    export.finish(&test)?;
    files.commit(|| {
        let mut all = vec![
            ("timing", charts::timing(&timing)),
            ("bits", charts::reading(&readings[readings.len() - 1].1)),
            ("t-test", charts::t_test(&test, probe)),
        ];
        all.extend((readings.len() > 1).then(|| ("processors", charts::masking(&readings))));
        all
    })?;
    Ok(DesignReport::new(
        subject,
        request,
        (&timing).into(),
        &readings,
        Power::new(&test, traces, request.groups, probe),
    ))
}

impl Request {
    fn hardware(&self, observer: &mut dyn Observer) -> Result<(Hardware, Subject)> {
        let choice: Choice = self.test.core.design.required_choice(observer)?;
        let (family, seed) = (choice.arch().family(), self.test.set.seed.unwrap_or(USUAL_SEED));
        only_for(
            "‹arch› engine",
            [("cores", self.cores.is_some() && !matches!(family, Family::Engine))],
        )?;
        let subject = |bits, title: &str, sizes: String, names| Subject {
            choice,
            bits,
            seed,
            heading: format!(
                "{title}\n{sizes}; secret from seed {seed}{}",
                self.blinding.remark(names)
            ),
        };
        if let Family::Curve = family {
            only_for("the RSA designs", [("crt", self.crt)])?;
            let curve = self.test.core.design.curve_or_usual(None)?;
            let bits = self.test.core.design.bits(Some(curve.p()))?;
            let sizes =
                format!("{}, {}", curve.name(), choice.word("algorithm").unwrap_or_default());
            let subject =
                subject(bits, choice.arch().description().summary, sizes, ["scalar", "point"]);
            return Ok((Hardware::Curve(choice.build_ecc(bits)?, curve.into()), subject));
        }
        require!(
            self.test.core.design.curve.is_none(),
            Inapplicable,
            "curve",
            "‹curve› is for ‹arch› ecc"
        );
        let bits = self.test.core.design.bits.unwrap_or(USUAL_BITS);
        let design = choice.build(if self.crt { crt::half_bits(bits, []) } else { bits })?;
        let (caption, cores) = (papers::describe(&design), self.cores.unwrap_or(USUAL_CORES));
        let around = SystemRequest { cores: Some(cores), area: None, keys: Some(USUAL_KEYS) };
        let (hardware, title) = match family {
            Family::Engine => (
                Hardware::System(around.engine(design, None)?.into()),
                format!(
                    "Processor 0 of {cores} in the RSA crypto-engine, while any others work on other keys"
                ),
            ),
            Family::Accelerator => (
                Hardware::System(around.accelerator(design, None)?.into()),
                "RSA accelerator".to_owned(),
            ),
            Family::Exponentiator(_) | Family::Curve | Family::Protocol => {
                (Hardware::Bare(design), caption.title.to_owned())
            }
        };
        let sizes = caption.sizes + if self.crt { ", as the half modulo p of CRT" } else { "" };
        Ok((hardware, subject(bits, &title, sizes, ["exponent", "base"])))
    }
}
