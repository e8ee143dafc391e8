//! The experiments on the bare RSA designs.

use cryptosim_catalog::{Design, Mode, Variant};
use cryptosim_timing::Table;

use super::{Experiment, Figures, STEP, WORD_SIZES};
use crate::{Error, seeded_job};

/// Steps a full-length exponentiation on `copies` of `design` side by side, and gives its cycles.
fn measure(
    figures: &mut Figures,
    prefix: &str,
    (design, copies): (Design, f64),
    table: Option<&Table>,
) -> Result<f64, Error> {
    let cycles = design.run(&seeded_job(design.bits(), design.bits())?, Mode::Step)?.cycles as f64;
    let timing = table.map_or_else(|| design.timing(), |table| design.timing_from(table));
    let period = timing.clock().map(|(_, period)| period.value);
    let ms = period.map(|period| cycles * period / 1e6);
    figures.add(
        prefix,
        STEP,
        [
            ("cycles", Some(cycles)),
            ("text", Some(cycles)),
            ("time", ms),
            ("rate", ms.map(|ms| 1e3 / ms)),
        ],
    );
    let area = timing.area().map(|area| area.value * copies);
    figures.add(
        prefix,
        None,
        [("clock", period), ("fmax", period.map(|it| 1e3 / it)), ("area", area)],
    );
    Ok(cycles)
}

pub(super) fn cilardo(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let serial = |s: usize| -> Experiment<'_> {
        Box::new(move |figures| {
            measure(
                figures,
                &format!("cilardo.s{s}"),
                (Design::serial(1024, s, Variant::Cilardo)?, 1.0),
                table,
            )
            .map(drop)
        })
    };
    let carry_save: Experiment<'_> = Box::new(move |figures| {
        let design = Design::carry_save(1024)?;
        let simulation = design.load(&seeded_job(1024, 1)?)?;
        let slices = simulation
            .signals()
            .iter()
            .find(|signal| signal.path == "z.s")
            .map(|it| it.width as f64);
        figures.add("carry-save", None, [("slices", slices)]);
        measure(figures, "carry-save", (design, 1.0), table)?;
        measure(figures, "crt", (Design::carry_save(512)?, 2.0), table).map(drop)
    });
    WORD_SIZES.map(serial).into_iter().chain([carry_save]).collect()
}

pub(super) fn groen(table: Option<&Table>) -> Vec<Experiment<'_>> {
    let plain = |bits: usize| -> Experiment<'_> {
        Box::new(move |figures| {
            measure(figures, &format!("systolic.k{bits}"), (Design::systolic(bits)?, 1.0), table)
                .map(drop)
        })
    };
    let faster = |[radix, window, arrays]: [usize; 3]| -> Experiment<'_> {
        Box::new(move |figures| {
            let prefix = format!("systolic.r{radix}w{window}a{arrays}");
            let cycles = measure(
                figures,
                &prefix,
                (Design::faster_systolic(1023, radix, window, arrays)?, 1.0),
                table,
            )?;
            let plain =
                measure(&mut Figures::default(), "", (Design::systolic(1023)?, 1.0), table)?;
            figures.add(&prefix, STEP, [("share", Some(100.0 * cycles / plain))]);
            Ok(())
        })
    };
    let options = [[4, 1, 1], [16, 1, 1], [2, 2, 1], [2, 1, 2], [16, 4, 2]];
    [511, 1023, 2047].map(plain).into_iter().chain(options.map(faster)).collect()
}
