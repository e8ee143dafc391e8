//! The experiments on the bare RSA designs.

use cryptosim_catalog::{Design, Mode, Variant, host};
use cryptosim_timing::Table;
use rayon::prelude::*;

use super::figures::{Experiment, Figures, STEP, WORD_SIZES};
use crate::Error;
use crate::seeded::seeded_job;

/// A full-length exponentiation, stepped.
struct Measured {
    cycles: f64,
    period_ns: Option<f64>,
    area: Option<f64>,
}

impl Measured {
    fn on(design: Design, table: Option<&Table>) -> Result<Self, Error> {
        let outcome = design.run(&seeded_job(design.bits(), design.bits())?, Mode::Step)?;
        let timing = host::timing(&design, table);
        Ok(Self {
            cycles: outcome.cycles as f64,
            period_ns: timing.clock().map(|(_, period)| period.value),
            area: timing.area().map(|area| area.value),
        })
    }

    /// In every form that a paper prints it. `text` is the count of a formula in a paper's text.
    fn enter(&self, figures: &mut Figures, prefix: &str) {
        let Self { cycles, period_ns, area } = *self;
        let ms = period_ns.map(|period| cycles * period / 1e6);
        let (rate, fmax) = (ms.map(|ms| 1e3 / ms), period_ns.map(|period| 1e3 / period));
        figures.add(prefix, STEP, [("cycles", Some(cycles)), ("text", Some(cycles))]);
        figures.add(prefix, STEP, [("time", ms), ("rate", rate)]);
        figures.add(prefix, None, [("clock", period_ns), ("fmax", fmax), ("area", area)]);
    }
}

pub(super) fn cilardo(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let serial = |s: usize| -> Experiment<'_> {
        Box::new(move |figures| {
            let design = Design::serial(1024, s, Variant::Cilardo)?;
            Measured::on(design, table)?.enter(figures, &format!("cilardo.s{s}"));
            Ok(())
        })
    };
    let carry_save: Experiment<'_> = Box::new(move |figures| {
        let design = Design::carry_save(1024)?;
        let simulation = design.load(&seeded_job(1024, 1)?)?;
        let sums = simulation.signals().iter().find(|signal| signal.path == "z.s");
        figures.add("carry-save", None, [("slices", sums.map(|signal| signal.width as f64))]);
        Measured::on(design, table)?.enter(figures, "carry-save");
        Ok(())
    });
    let crt: Experiment<'_> = Box::new(move |figures| {
        let half = Measured::on(Design::carry_save(512)?, table)?;
        Measured { area: half.area.map(|area| 2.0 * area), ..half }.enter(figures, "crt");
        Ok(())
    });
    WORD_SIZES.map(serial).into_iter().chain([carry_save, crt]).collect()
}

pub(super) fn groen(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let plain = |bits: usize| -> Experiment<'_> {
        Box::new(move |figures| run_plain_array(figures, bits, table).map(drop))
    };
    vec![Box::new(move |figures| run_faster_arrays(figures, table)), plain(511), plain(2047)]
}

fn run_plain_array(
    figures: &mut Figures,
    bits: usize,
    table: Option<&Table>,
) -> Result<Measured, Error> {
    let plain = Measured::on(Design::systolic(bits)?, table)?;
    plain.enter(figures, &format!("systolic.k{bits}"));
    Ok(plain)
}

/// Section 6's designs, beside the plain array of their size.
fn run_faster_arrays(figures: &mut Figures, table: Option<&Table>) -> Result<(), Error> {
    const BITS: usize = 1023;
    const OPTIONS: [[usize; 3]; 5] = [[4, 1, 1], [16, 1, 1], [2, 2, 1], [2, 1, 2], [16, 4, 2]];
    let plain = run_plain_array(figures, BITS, table)?;
    let measure = |[radix, window, arrays]: [usize; 3]| -> Result<_, Error> {
        let design = Design::faster_systolic(BITS, radix, window, arrays)?;
        Ok((format!("systolic.r{radix}w{window}a{arrays}"), Measured::on(design, table)?))
    };
    for (prefix, faster) in OPTIONS.into_par_iter().map(measure).collect::<Result<Vec<_>, _>>()? {
        figures.add(&prefix, STEP, [("share", Some(100.0 * faster.cycles / plain.cycles))]);
        faster.enter(figures, &prefix);
    }
    Ok(())
}
