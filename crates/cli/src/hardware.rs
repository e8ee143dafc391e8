//! Clock, area and phases, as every design reports them.

use anyhow::{Result, ensure};
use cryptosim_catalog::system::System;
use cryptosim_kernel::Phase;
use cryptosim_timing::{Basis, Block, Estimate, Figure};
use serde_json::{Value, json};

use crate::layout::{amount, duration, scaled};

/// Some copies of a design, with the figures of one.
pub(crate) struct Hardware {
    pub(crate) timing: Estimate,
    pub(crate) copies: u8,
    /// What is around the processor, if anything.
    pub(crate) system: Option<System>,
}

impl From<System> for Hardware {
    fn from(system: System) -> Self {
        Self { timing: system.blocks.clone(), copies: 1, system: Some(system) }
    }
}

impl Hardware {
    /// The bare design called `name`. Refuses a user's table that says nothing about it.
    pub(crate) fn bare(timing: Estimate, name: &str) -> Result<Self> {
        ensure!(
            !timing.blocks.is_empty(),
            "the timing table has no block for this design; add one with arch = {name:?} or without arch"
        );
        Ok(Self { timing, copies: 1, system: None })
    }

    fn clock(&self) -> Option<(&str, &Figure)> {
        let clocks = self.system.as_ref().map(|system| &system.clocks);
        clocks.map(|it| (it.limited_by.as_str(), &it.fast)).or_else(|| self.timing.clock())
    }

    pub(crate) fn period_ns(&self) -> Option<f64> {
        self.clock().map(|(_, period)| period.value)
    }

    pub(crate) fn time_ns(&self, cycles: u64) -> Option<f64> {
        // Whole picoseconds keep binary fractions out of the JSON.
        self.period_ns().map(|period| (cycles as f64 * period * 1e3).round() / 1e3)
    }

    fn area(&self) -> Option<Figure> {
        let mut area = self.timing.area()?;
        area.value *= f64::from(self.copies);
        Some(area)
    }

    /// A label and a text in each.
    pub(crate) fn rows(&self) -> Vec<Vec<String>> {
        let timing = &self.timing;
        let clock = self.clock().map_or(
            "no time: the table gives no T_CK".to_owned(),
            |(block, period)| {
                let (length, frequency) =
                    (duration(period.value), scaled(1e6 / period.value, &["kHz", "MHz", "GHz"]));
                format!("{length} ({frequency}), limited by {block} [{}]", provenance(period))
            },
        );
        let area = self.area().map_or("unknown: the table gives none".to_owned(), |area| {
            format!("{} {} [{}]", amount(area.value), timing.area_unit, provenance(&area))
        });
        let mut rows = vec![vec!["clock".to_owned(), clock]];
        rows.extend(self.system.iter().flat_map(|system| system_rows(system, self.copies)));
        rows.push(vec!["area".to_owned(), area]);
        let share = |block: &Block| {
            let area = block.area.as_ref()?.value * f64::from(self.copies);
            Some(vec![String::new(), format!("{:>8}  {}", amount(area), block.name)])
        };
        let shares: Vec<_> = timing.blocks.iter().filter_map(share).collect();
        if shares.len() > 1 {
            rows.extend(shares);
        }
        rows.extend(timing.device.iter().map(|device| vec!["device".to_owned(), device.clone()]));
        rows
    }

    pub(crate) fn clock_json(&self) -> Option<Value> {
        let (block, period) = self.clock()?;
        let mut clock = figure(period, json!({ "period_ns": period.value, "limited_by": block }));
        if let Some(system @ System { clocks, .. }) = &self.system {
            (clock["margin_ns"], clock["q"]) = (clocks.margin_ns.into(), clocks.divider.into());
            clock["slow_period_ns"] = (system.time_ns(system.config.slow_halves) / 2.0).into();
        }
        Some(clock)
    }

    pub(crate) fn area_json(&self) -> Option<Value> {
        let share = |block: &Block| {
            Some((block.name.clone(), block.area.as_ref()?.value * f64::from(self.copies)))
        };
        let blocks: Value = self.timing.blocks.iter().filter_map(share).collect();
        let area = self.area()?;
        let mut area = figure(
            &area,
            json!({ "value": area.value, "unit": self.timing.area_unit, "blocks": blocks }),
        );
        if let Some(system) = &self.system {
            area["brams"] = brams(system, self.copies).into();
        }
        Some(area)
    }
}

fn brams(system: &System, copies: u8) -> usize {
    system.config.brams().iter().map(|block| block.1 * usize::from(copies)).sum()
}

fn system_rows(system: &System, copies: u8) -> [Vec<String>; 3] {
    let clocks = &system.clocks;
    let limit = clocks
        .slow_limit
        .as_ref()
        .map(|(block, t_ck)| format!(", at least the {} of {block}", duration(*t_ck)));
    let slow = format!(
        "{} with Q = {}{}",
        duration(clocks.fast.value * clocks.divider),
        clocks.divider,
        limit.unwrap_or_default()
    );
    let blocks = system
        .config
        .brams()
        .map(|(name, count)| format!("{name} {}", count * usize::from(copies)));
    [
        vec![
            String::new(),
            format!("of which {} come from integration", duration(clocks.margin_ns)),
        ],
        vec!["slow clock".to_owned(), slow],
        vec![
            "BRAMs".to_owned(),
            format!(
                "{} of 4,096 bits with V = {}: {}",
                brams(system, copies),
                system.config.keys,
                blocks.join(", ")
            ),
        ],
    ]
}

/// Adds `phases` and `inferred_phases` to a run's object.
pub(crate) fn add_phases(run: &mut Value, phases: &[(Phase, u64)]) {
    run["phases"] = phases.iter().map(|(phase, cycles)| (phase.name, *cycles)).collect();
    let inferred = phases.iter().filter(|(phase, _)| phase.inferred);
    run["inferred_phases"] = inferred.map(|(phase, _)| phase.name).collect();
}

pub(crate) fn purpose(phase: &Phase) -> String {
    format!("{}{}", phase.purpose, if phase.inferred { " (inferred)" } else { "" })
}

fn figure(figure: &Figure, mut fields: Value) -> Value {
    fields["basis"] = figure.basis.to_string().into();
    fields["source"] = figure.source.as_str().into();
    fields
}

fn provenance(figure: &Figure) -> String {
    match figure.basis {
        Basis::Published => format!("published: {}", figure.source),
        Basis::User => format!("user's table: {}", figure.source),
        Basis::Calibrated => format!("calibrated on {}", figure.source),
        fitted => format!("{fitted} from {}", figure.source),
    }
}
