//! A sweep for people.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use anyhow::Result;
use cryptosim_explore::sweep::{Objective, Row, Study, Sweep};

use crate::layout::{amount, counted, duration, significant};
use crate::sheet::Format;
use cryptosim_tasks::sheet::Sheet;

pub(crate) const NO_ANSWER: &str = "No design meets these limits.";

const COLUMNS: [&str; 8] = [
    "<task",
    "<design",
    ">area",
    ">latency",
    ">a second",
    "<front",
    "<basis of cycles, clock, area",
    "<device",
];

pub(crate) struct Report {
    pub(crate) study: Study,
    pub(crate) sweep: Sweep,
}

impl Report {
    pub(super) fn text(&self, format: Format, lists_all: bool) -> Result<String> {
        let answers = self
            .answers()
            .map_or(Ok(NO_ANSWER.to_owned()), |sheet| anyhow::Ok(format.table(&sheet)))?;
        let mut sections = vec![self.question(), answers];
        if let Some(points) = self.points(|row| lists_all || row.is_feasible && row.is_on_front) {
            let front = "Within the limits and on the front of area, latency and throughput:";
            sections.push(if lists_all { "All points:" } else { front }.to_owned());
            sections.push(format.table(&points));
        }
        sections.push(self.remarks().join("\n"));
        Ok(sections.join("\n\n"))
    }

    pub(crate) fn question(&self) -> String {
        let study = &self.study;
        let goal = match study.objective() {
            Objective::Throughput => "The most operations a second",
            Objective::Area => "The least area",
            Objective::Latency => "The least latency",
        };
        let limits = [
            study.max_area.map(|area| format!(" within {} {}", amount(area), study.area_unit)),
            study.max_latency_ms.map(|ms| format!(" under {}", duration(ms * 1e6))),
            study.min_throughput.map(|rate| format!(" at {rate} a second or more")),
        ];
        format!("{goal}{}:", limits.into_iter().flatten().collect::<String>())
    }

    pub(crate) fn answers(&self) -> Option<Sheet> {
        sheet(self.sweep.answers().collect())
    }

    /// Those that are `wanted`, by task, unit and area.
    pub(crate) fn points(&self, wanted: impl Fn(&Row) -> bool) -> Option<Sheet> {
        let mut rows: Vec<&Row> = self.sweep.rows.iter().filter(|row| wanted(row)).collect();
        rows.sort_by(|a, b| {
            let [a, b] = [a, b].map(|row| (row.point.bits, &row.task, &row.ranked));
            a.partial_cmp(&b).unwrap_or(Ordering::Equal)
        });
        sheet(rows)
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        let Self { study, sweep } = self;
        let own = study.area_unit;
        let mut remarks = vec![counted(sweep.rows.len(), "point") + "."];
        for (unit, factor) in &study.conversions {
            remarks.push(format!("Converted as you asked: 1 of {unit} counts as {factor} {own}."));
        }
        let mut units =
            Vec::from_iter(sweep.rows.iter().filter_map(Row::unit).collect::<BTreeSet<_>>());
        if study.max_area.is_some() {
            units.retain(|&unit| unit != own);
            if !units.is_empty() {
                let units = units.join(" and ");
                remarks.push(format!(
                    "Areas in {units} cannot be held to a limit in {own}; --convert takes them in."
                ));
            }
        } else {
            if units.len() > 1 {
                let units = units.join(", ");
                remarks.push(format!("Areas in {units} are ranked apart; --convert joins them."));
            }
            remarks.push("Without --max-area, a point need not fit its device.".to_owned());
        }
        if !sweep.unpriced.is_empty() {
            let parts = sweep.unpriced.join(", ");
            remarks.push(format!(
                "Your table has no rows for {parts}, so that hardware costs nothing here."
            ));
        }
        if sweep.untimed > 0 {
            remarks.push(format!("The table gives no clock for {} more.", sweep.untimed));
        }
        remarks
    }
}

fn sheet(rows: Vec<&Row>) -> Option<Sheet> {
    (!rows.is_empty()).then(|| Sheet::new(&COLUMNS, rows.into_iter().map(line)))
}

fn line(row: &Row) -> Vec<String> {
    let own = row.area.as_ref().map(|area| format!("{} {}", amount(area.value), row.area_unit));
    let converted = row.ranked.as_ref().filter(|area| area.unit != row.area_unit);
    let converted = converted.map(|area| format!(" = {} {}", amount(area.value), area.unit));
    let area_basis = row.area.as_ref().map_or("-".to_owned(), |area| area.basis.to_string());
    vec![
        row.task.clone(),
        row.point.describe(),
        own.unwrap_or("unknown".to_owned()) + &converted.unwrap_or_default(),
        duration(row.latency_ms * 1e6),
        significant(row.throughput),
        if row.is_on_front { "yes" } else { "" }.to_owned(),
        format!("{}, {}, {area_basis}", row.method, row.clock.basis),
        row.device.clone().unwrap_or_default(),
    ]
}
