//! The parameters that a table cannot judge. A search would take their best cycles at no cost.

use cryptosim_catalog::Arch;
use cryptosim_kernel::Parameter;
use cryptosim_text::{Refusal, require};
use cryptosim_timing::Table;

use super::{CLOCK_NEEDS_TABLE, Study};

/// These lengthen the longest path, which only a table with clocks shows.
const OF_THE_CLOCK: [&str; 2] = ["s", "depth"];

/// These count a design's units, as a table's column of that name does.
const UNITS: [&str; 3] = ["dsps", "multipliers", "arrays"];

impl Study {
    /// Finds them for the user's `table`, or else for that of the study's device.
    pub(super) fn hold(&mut self, table: Option<&Table>) -> Result<(), Refusal> {
        let is_timed =
            table.map(Table::is_timed).or(self.device.map(|it| it.family.placer.is_some()));
        require!(
            is_timed.is_some() || self.period_ns.is_none(),
            Missing,
            "clock",
            "{CLOCK_NEEDS_TABLE}"
        );
        require!(
            is_timed != Some(false) || self.period_ns.is_some(),
            Missing,
            "clock",
            "the timing table gives no t_ck_ns for any of these designs; give the ‹clock› that your own tools reach, such as 150MHz"
        );
        let parameters =
            |&arch: &Arch| arch.description().parameters.iter().map(move |&it| (arch, it));
        let held = |(arch, parameter): (Arch, &'static Parameter)| {
            let parts = [arch, arch.processor()].map(|it| it.description().parts).concat();
            let is_units = UNITS.contains(&parameter.name);
            if table.is_some_and(|it| it.is_silent_on(&parts, parameter.name, is_units)) {
                // No count of DSP blocks is usual enough to be taken for a table's.
                let is_open = parameter.name == "dsps" && parameter.swept.len() > 1;
                return Some((
                    parameter,
                    Vec::from_iter((!is_open).then(|| self.usual(parameter))),
                ));
            }
            (is_timed == Some(false) && OF_THE_CLOCK.contains(&parameter.name))
                .then(|| (parameter, parameter.swept.to_vec()))
        };
        self.held = self
            .arch
            .iter()
            .flat_map(parameters)
            .filter(|it| !self.lists(it.1))
            .filter_map(held)
            .collect();
        Ok(())
    }

    /// Whether a search keeps `parameter` to its listed values.
    pub(super) fn fixes(&self, parameter: &Parameter) -> bool {
        self.lists(parameter) || self.held.iter().any(|it| it.0 == parameter)
    }

    /// The names of those that keep their usual values.
    pub fn held(&self) -> impl Iterator<Item = &'static str> {
        self.held.iter().filter(|it| !it.1.is_empty()).map(|it| it.0.name)
    }

    /// Those that have none, so that their designs are left out.
    pub fn open(&self) -> impl Iterator<Item = &'static str> {
        self.held.iter().filter(|it| it.1.is_empty()).map(|it| it.0.name)
    }
}
