//! The comparison by product.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use cryptosim_catalog::host::{length, to_bits, to_integer};
use cryptosim_catalog::products::{Due, Follower, Verdict};
use cryptosim_catalog::{Design, Job};
use cryptosim_waves::diff::{Map, Strobe, Strobes, Value};
use cryptosim_waves::read::Dump;
use serde_json::json;

use super::report::{Sides, time, trimmed};
use super::warn;
use crate::Mismatch;
use crate::console::Console;
use crate::layout::{grouped, table};

const SQUARES_ALONE: &str =
    "The squares do not depend on the exponent: compare P too, to check the result.";

struct Report<'a> {
    design: &'a Design,
    job: &'a Job,
    signal: &'a str,
    tick_fs: Option<u128>,
    verdict: Verdict,
    wrong: Option<Strobe>,
    warnings: Vec<String>,
}

pub(super) fn execute(
    dump: Dump,
    map: &Map,
    units: Option<&str>,
    (design, job): &(Design, Job),
    mut warnings: Vec<String>,
    console: &mut Console,
) -> Result<()> {
    let strobes = Strobes::new(&dump, map)?;
    warn(&mut warnings, strobes.warnings.clone());
    let [valid, signal] = [&map.valid, &map.result].map(|name| name.as_deref().unwrap_or_default());
    let (mut follower, mut wrong, tick_fs) =
        (Follower::new(design, job, units)?, None, dump.tick_fs);
    strobes.follow(dump, map, |strobe| {
        let is_known = strobe.value.unknown.limbs().is_empty();
        if follower.take(is_known.then(|| to_integer(&strobe.value.bits)).as_ref()) {
            return ControlFlow::Continue(());
        }
        wrong = Some(strobe);
        ControlFlow::Break(())
    })?;
    let (is_whole, verdict) = follower.verdict();
    ensure!(
        wrong.as_ref().map_or(is_whole, |strobe| !strobe.is_open),
        "it ends before the job does, after {} right products; dump more, or check that {valid} rises for each",
        verdict.matched
    );
    if wrong.is_none() && verdict.units == ["z"] {
        warnings.push(SQUARES_ALONE.to_owned());
    }
    let report = Report { design, job, signal, tick_fs, verdict, wrong, warnings };
    if console.is_json() {
        console.object(&report.json())?
    } else {
        console.line(report.text())?
    }
    ensure!(report.wrong.is_none(), Mismatch("a product differs from the model's".into()));
    Ok(())
}

impl Report<'_> {
    /// The product that was due, in the form below 2N that the core seems to use; and the bits to show.
    fn beside(&self, found: &Value) -> (Option<Value>, usize) {
        let found = to_integer(&found.bits);
        let nearest = |due: &Due| {
            let forms = [due.value.clone(), &due.value + self.job.modulus()];
            let form = forms.into_iter().min_by_key(|form| (form ^ &found).count_ones());
            Value::from(to_bits(&form.unwrap_or_default()))
        };
        (self.verdict.due.as_ref().map(nearest), length(&found).max(self.design.bits() + 1))
    }

    fn text(&self) -> String {
        let Verdict { units, matched, due } = &self.verdict;
        let (order, count, r_bits) =
            (units.join(" then "), grouped(*matched as u64), self.design.r_bits());
        let Some(Strobe { cycle, ticks, value, .. }) = &self.wrong else {
            let advice = if *units == ["z"] { &format!("\n{SQUARES_ALONE}") } else { "" };
            return format!("PASS: {count} products of {order} agree, with R = 2^{r_bits}{advice}");
        };
        let what = due.as_ref().map_or("one more product than the job has".to_owned(), |due| {
            format!("product {} of unit {} is wrong", due.index, due.unit)
        });
        let before = match matched {
            0 => format!("none; check the operands, and that R is 2^{r_bits}"),
            _ => format!("{count}, of {order}"),
        };
        let rows = [
            ("cycle", grouped(*cycle)),
            ("time", time(*ticks, self.tick_fs)),
            ("agreed so far", before),
        ];
        let mut rows = rows.map(|(label, text)| vec![format!("  {label}"), text]).to_vec();
        if let (Some(model), width) = self.beside(value) {
            rows.extend(Sides::new(&model, value, width).rows(&model, value));
        }
        format!("FAIL: {what}\n\n{}", table("<<", &rows))
    }

    fn json(&self) -> serde_json::Value {
        let Verdict { units, matched, due } = &self.verdict;
        let mismatch = self.wrong.as_ref().map(|Strobe { cycle, ticks, value, .. }| {
            let (model, width) = self.beside(value);
            json!({
                "cycle": cycle,
                "signal": self.signal,
                "time": ticks,
                "product": due.as_ref().map(|due| due.index),
                "unit": due.as_ref().map(|due| due.unit),
                "model": model.map(|model| trimmed(&model, width)),
                "rtl": trimmed(value, width),
            })
        });
        json!({
            "first_mismatch": mismatch,
            "mode": "fast",
            "products": matched,
            "units": units,
            "warnings": self.warnings,
        })
    }
}
