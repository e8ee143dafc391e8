//! A comparison of products, for people.

use cryptosim_tasks::diff::products::Report;

use super::sides::{self, row, time};
use crate::layout::{grouped, table};

pub(super) fn text(report: &Report) -> String {
    let Report { products, units, r_bits, .. } = report;
    let (order, count) = (units.join(" then "), grouped(*products as u64));
    let Some(wrong) = &report.first_mismatch else {
        let caveat = report.caveat.map_or(String::new(), |caveat| format!("\n{caveat}"));
        return format!("PASS: {count} products of {order} agree, with R = 2^{r_bits}{caveat}");
    };
    let what = wrong
        .product
        .zip(wrong.unit)
        .map_or("one more product than the job has".to_owned(), |(index, unit)| {
            format!("product {index} of unit {unit} is wrong")
        });
    let before = match products {
        0 => format!("none; check the operands, and that R is 2^{r_bits}"),
        _ => format!("{count}, of {order}"),
    };
    let mut rows = vec![
        row("cycle", grouped(wrong.cycle)),
        row("time", time(wrong.time, report.tick_fs)),
        row("agreed so far", before),
    ];
    match (&wrong.model, &wrong.rtl) {
        (Some(model), Some(rtl)) => rows.extend(sides::rows(model, rtl, &wrong.bits)),
        (None, Some(_)) => {}
        (_, None) => rows.push(sides::hidden()),
    }
    format!("FAIL: {what}\n\n{}", table("<<", &rows))
}
