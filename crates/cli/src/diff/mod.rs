//! `cryptosim diff`.

mod cycles;
mod products;
mod sides;

use anyhow::Result;
use cryptosim_tasks::diff::{self, Finding, Request};

use crate::console::{Console, with_flags};

/// One flag is both a design's parameter and the order of products, which is the same on any number of units.
pub(crate) const UNITS: &str = "units";
const UNITS_VALUES: [&str; 6] = ["1", "2", "p", "z", "p,z", "z,p"];
const UNITS_HELP: &str = "The word-serial design's units; or with --result, which products that holds, \
    in their order [default: 2; whichever order fits best]";

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cryptosim diff --arch serial --s 8 --modulus 3233 --exponent 17 --base 65 --against core.vcd
  cryptosim diff --arch systolic --key key.pem --op decrypt --against core.fst --write-map map.toml
  cryptosim diff --arch serial --op encrypt --against core.vcd --valid mul_done --result product";

pub(crate) fn with_orders(units: clap::Arg) -> clap::Arg {
    units.value_name("N|ORDER").help(UNITS_HELP).value_parser(UNITS_VALUES)
}

pub(crate) fn execute(mut request: Request, console: &mut Console) -> Result<()> {
    let is_order = |(name, value): &mut (_, String)| *name == UNITS && value.contains(['p', 'z']);
    request.units = request.design.parameters.0.extract_if(.., is_order).next().map(|it| it.1);
    let mut report = diff::execute(&request, console)?;
    report.warnings = report.warnings.iter().map(with_flags).collect();
    console.show(&report, |report| match &report.finding {
        Finding::Cycles(report) => cycles::text(report),
        Finding::Products(report) => products::text(report),
        Finding::Starter { map } => format!("Wrote {map}. Fill it in, then compare with --map."),
    })?;
    crate::verdict(report.failure.as_deref())
}
