//! The comparison by product.

use std::ops::ControlFlow;

use anyhow::{Context, Result, bail, ensure};
use cryptosim::{Design, Job};
use cryptosim_catalog::host::{length, to_bits, to_integer};
use cryptosim_catalog::products::{Due, Follower, Verdict};
use cryptosim_waves::diff::{Map, Strobe, Value, strobes};
use cryptosim_waves::read::Dump;
use serde_json::json;

use super::report::{Sides, time, trimmed};
use crate::Mismatch;
use crate::console::Console;
use crate::layout::{grouped, table};

pub(super) fn execute(
    dump: Dump,
    (map, units): (&Map, Option<&str>),
    (design, job): &(Design, Job),
    console: &mut Console,
) -> Result<()> {
    let (valid, result) = map
        .valid
        .as_deref()
        .zip(map.result.as_deref())
        .context("the map needs both `valid` and `result`")?;
    let (mut follower, mut wrong, tick_fs) =
        (Follower::new(design, job, units)?, None, dump.tick_fs);
    strobes(dump, map, [valid, result], |strobe| {
        let is_known = strobe.value.unknown.limbs().is_empty();
        if follower.take(is_known.then(|| to_integer(&strobe.value.bits)).as_ref()) {
            return ControlFlow::Continue(());
        }
        wrong = Some(strobe);
        ControlFlow::Break(())
    })?;
    let (is_whole, Verdict { units, matched, due }) = follower.verdict();
    let (order, r_bits) = (units.join(" then "), design.r_bits());
    if !is_whole && wrong.is_none() {
        bail!(
            "it ends before the job does, after {matched} right products; dump more, or check that {valid} rises for each"
        );
    }
    let mut object =
        json!({ "first_mismatch": null, "mode": "fast", "products": matched, "units": units });
    let mut text =
        format!("PASS: {} products of {order} agree, with R = 2^{r_bits}", grouped(matched as u64));
    if units == ["z"] {
        text += "\nThe squares do not depend on the exponent: compare P too, to check the result.";
    }
    if let Some(Strobe { cycle, ticks, value }) = &wrong {
        let found = to_integer(&value.bits);
        let width = length(&found).max(design.bits() + 1);
        // Of the two forms below 2N, show the one that the core seems to use.
        let nearest = |due: &Due| {
            let forms = [due.value.clone(), &due.value + job.modulus()];
            Value::from(to_bits(
                &forms
                    .into_iter()
                    .min_by_key(|form| (form ^ &found).count_ones())
                    .unwrap_or_default(),
            ))
        };
        let model = due.as_ref().map(nearest);
        object["first_mismatch"] = json!({
            "cycle": cycle,
            "signal": result,
            "time": ticks,
            "product": due.as_ref().map(|due| due.index),
            "unit": due.as_ref().map(|due| due.unit),
            "model": model.as_ref().map(|model| trimmed(model, width)),
            "rtl": trimmed(value, width),
        });
        let what = due.map_or("one more product than the job has".to_owned(), |due| {
            format!("product {} of unit {} is wrong", due.index, due.unit)
        });
        let before = match matched {
            0 => format!("none; check the operands, and that R is 2^{r_bits}"),
            _ => format!("{}, of {order}", grouped(matched as u64)),
        };
        let rows = [
            ("cycle", grouped(*cycle)),
            ("time", time(*ticks, tick_fs)),
            ("agreed so far", before),
        ];
        let mut rows = rows.map(|(label, text)| vec![format!("  {label}"), text]).to_vec();
        rows.extend(
            model.iter().flat_map(|model| Sides::new(model, value, width).rows(model, value)),
        );
        text = format!("FAIL: {what}\n\n{}", table("<<", &rows));
    }
    if console.is_json() {
        console.object(&object)?
    } else {
        console.line(text)?
    }
    ensure!(wrong.is_none(), Mismatch("a product differs from the model's".into()));
    Ok(())
}
