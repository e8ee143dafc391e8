//! What a sweep came to, and the words and tables that the terminal and the page share.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use cryptosim_explore::sweep::{Objective, Row, Study, Sweep};
use cryptosim_text::numbers::{amount, counted, duration, significant};
use serde::Serialize;

use super::fields::{self, Fields};
use crate::sheet::{self, Sheet};

/// What stands in the place of the answers if there are none.
pub const NO_ANSWER: &str = "No design meets these limits.";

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

/// A study's points and its answers.
#[derive(Debug, Serialize)]
pub struct Report {
    best: Vec<Fields>,
    conversions: Vec<Conversion>,
    rows: Vec<Fields>,
    #[serde(skip)]
    study: Study,
    #[serde(skip)]
    pub(crate) sweep: Sweep,
}

/// One of the unit `from` counts as `factor` of the unit `to`.
#[derive(Debug, Serialize)]
struct Conversion {
    from: &'static str,
    to: &'static str,
    factor: f64,
}

impl Report {
    pub(super) fn new(study: Study, sweep: Sweep) -> Self {
        let conversion = |&(from, factor)| Conversion { from, to: study.area_unit, factor };
        Self {
            best: Fields::of(sweep.answers(), &sweep.rows),
            conversions: study.conversions.iter().map(conversion).collect(),
            rows: Fields::of(&sweep.rows, &sweep.rows),
            study,
            sweep,
        }
    }

    /// Every point, with the fields of the JSON as columns.
    pub fn csv(&self) -> String {
        sheet::csv(&fields::cells(&self.rows))
    }

    /// What the study asks, as the heading of its answers.
    pub fn question(&self) -> String {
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

    /// The best point of each task and unit of area, unless none meets the limits.
    pub fn answers(&self) -> Option<Sheet> {
        sheet(self.sweep.answers().collect())
    }

    /// Every point.
    pub fn all_points(&self) -> Option<Sheet> {
        self.points(|_| true)
    }

    /// The points that meet the limits and are on the Pareto front, if there are any.
    pub fn front(&self) -> Option<Sheet> {
        self.points(|row| row.is_feasible && row.is_on_front)
    }

    /// Those that are `wanted`, by task, unit and area.
    fn points(&self, wanted: impl Fn(&Row) -> bool) -> Option<Sheet> {
        let mut rows: Vec<&Row> = self.sweep.rows.iter().filter(|row| wanted(row)).collect();
        rows.sort_by(|a, b| {
            let [a, b] = [a, b].map(|row| (row.point.bits, &row.task, &row.ranked));
            a.partial_cmp(&b).unwrap_or(Ordering::Equal)
        });
        sheet(rows)
    }

    /// Sentences on what the ranking leaves out. They may name ‹parameters›.
    pub fn remarks(&self) -> Vec<String> {
        let Self { study, sweep, .. } = self;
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
                    "Areas in {units} cannot be held to a limit in {own}; ‹convert› takes them in."
                ));
            }
        } else {
            if units.len() > 1 {
                let units = units.join(", ");
                remarks.push(format!("Areas in {units} are ranked apart; ‹convert› joins them."));
            }
            remarks.push("Without ‹max_area›, a point need not fit its device.".to_owned());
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
