//! The experiments on the bare RSA designs.

use cryptosim_catalog::{Arch, Design, Mode, Variant, host};
use cryptosim_timing::{Table, Usage};
use rayon::prelude::*;

use super::figures::{Experiment, Figures, STEP, WORD_SIZES, choice};
use crate::Error;
use crate::seeded::seeded_job;

/// The size for which Groen et al. estimate their faster arrays.
const BITS: usize = 1023;

/// Those of their Figure 6 that lie above radix 16.
const HIGH_RADICES: [&[(&str, &str)]; 3] = [
    &[("radix", "64")],
    &[("radix", "64"), ("odd_multiples", "yes")],
    &[("radix", "256"), ("odd_multiples", "yes")],
];

const FASTEST: &[(&str, &str)] = &[("radix", "16"), ("window", "4"), ("arrays", "2")];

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

/// The stepped cycles of a full-length exponentiation on a form of `arch`.
fn cycles(arch: Arch, settings: &[(&str, &str)], bits: usize) -> Result<f64, Error> {
    Ok(Measured::on(choice(arch, settings)?.build(bits)?, None)?.cycles)
}

pub(super) fn single_unit(figures: &mut Figures) -> Result<(), Error> {
    let ratio = cycles(Arch::Serial, &[("units", "1")], 1024)? / cycles(Arch::Serial, &[], 1024)?;
    figures.add("single", STEP, [("slowdown", Some(ratio))]);
    Ok(())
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
        let plain = Measured::on(design, table)?;
        plain.enter(figures, "carry-save");
        let redundant = cycles(Arch::CarrySave, &[("redundant", "yes")], 1024)?;
        figures.add("redundant", STEP, [("speedup", Some(plain.cycles / redundant))]);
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
    let faster = Box::new(move |figures: &mut _| run_faster_arrays(figures, table));
    vec![faster, plain(511), plain(2047), Box::new(run_high_radices), Box::new(count_memories)]
}

fn run_plain_array(
    figures: &mut Figures,
    bits: usize,
    table: Option<&Table>,
) -> Result<Measured, Error> {
    let (design, prefix) = (Design::systolic(bits)?, format!("systolic.k{bits}"));
    let (plain, simulation) = (Measured::on(design, table)?, design.load(&seeded_job(bits, 1)?)?);
    plain.enter(figures, &prefix);
    let memories = simulation.signals().iter().filter(|it| it.path.starts_with("memory."));
    figures.add(&prefix, None, [("ram", Some(memories.map(|it| it.bits() as f64).sum()))]);
    Ok(plain)
}

/// Section 6's designs, beside the plain array of their size.
fn run_faster_arrays(figures: &mut Figures, table: Option<&Table>) -> Result<(), Error> {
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

fn run_high_radices(figures: &mut Figures) -> Result<(), Error> {
    let cycles = |settings| cycles(Arch::Systolic, settings, BITS);
    let all: Vec<f64> = HIGH_RADICES.into_par_iter().map(cycles).collect::<Result<_, _>>()?;
    let best = all.into_iter().fold(f64::INFINITY, f64::min);
    for (name, settings) in [("alone", &FASTEST[..1]), ("windowed", &FASTEST[..2])] {
        figures.add("above16", STEP, [(name, Some(100.0 * (1.0 - best / cycles(settings)?)))]);
    }
    let lower = [FASTEST, &[("multiplier_radix", "2")]].concat();
    let extra = cycles(&lower)? / cycles(FASTEST)? - 1.0;
    figures.add("lower", STEP, [("extra", Some(100.0 * extra))]);
    Ok(())
}

fn count_memories(figures: &mut Figures) -> Result<(), Error> {
    let blocks = |settings: &[(&str, &str)], bits| -> Result<Option<f64>, Error> {
        let timing = choice(Arch::Systolic, settings)?.build(bits)?.timing();
        Ok(Usage::of(&timing).resources.brams.map(|count| count as f64))
    };
    let mut most = blocks(FASTEST, BITS)?;
    for settings in HIGH_RADICES {
        let windowed = blocks(&[settings, &[("window", "4")]].concat(), BITS)?;
        most = most.zip(windowed).map(|(most, other)| most.max(other));
    }
    figures.add("memories", None, [("most", most), ("k2047", blocks(&[("radix", "4")], 2047)?)]);
    Ok(())
}
