//! The ledger for people and for scripts.

use anyhow::{Result, ensure};
use cryptosim_catalog::papers::{Paper, Status};
use cryptosim_explore::ledger::{self, Row};
use cryptosim_timing::Table;
use serde_json::{Value, json};

use crate::Mismatch;
use crate::sheet::{Format, Sheet};

const COLUMNS: [&str; 9] = [
    "<source",
    "<figure",
    ">published",
    ">ours",
    ">difference",
    "<unit",
    "<mode",
    "<status",
    "<reason",
];

pub(crate) struct Ledger {
    papers: &'static [Paper],
    rows: Vec<Row>,
}

impl Ledger {
    pub(crate) fn new(papers: &'static [Paper], table: Option<&Table>) -> Result<Self> {
        Ok(Self { papers, rows: ledger::reproduce(papers, table)? })
    }

    fn count(&self, status: Status) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }

    pub(crate) fn verdict(&self) -> Result<()> {
        let failure = Mismatch("some of our figures do not match the papers'".into());
        ensure!(self.count(Status::Mismatch) == 0, failure);
        Ok(())
    }

    pub(crate) fn summary(&self) -> String {
        let counts = Status::ALL.map(|status| format!("{} {status}", self.count(status)));
        format!("{} figures: {}.", self.rows.len(), counts.join(", "))
    }

    /// The rows of all papers; or of one, whose authors then go without saying.
    pub(crate) fn sheet(&self, paper: Option<&Paper>) -> Sheet {
        let rows = self.rows.iter().filter(|row| paper.is_none_or(|paper| paper.name == row.paper));
        Sheet::new(&COLUMNS, rows.map(|row| line(row, paper.is_none())))
    }

    pub(super) fn text(&self, format: Format) -> Result<String> {
        let mark = if format == Format::Markdown { "## " } else { "" };
        let mut sections = Vec::new();
        for paper in self.papers {
            let table = self.sheet(Some(paper)).render(format)?;
            sections.extend([format!("{mark}{}", paper.title), table, not_modelled(paper)]);
        }
        sections.push(self.summary());
        Ok(sections.join("\n\n"))
    }

    pub(super) fn json(&self) -> Value {
        let omissions = |paper: &'static Paper| {
            paper.not_modelled.iter().map(|what| json!({ "paper": paper.name, "what": what }))
        };
        json!({
            "rows": self.rows.iter().map(object).collect::<Value>(),
            "not_modelled": self.papers.iter().flat_map(omissions).collect::<Value>(),
        })
    }
}

pub(crate) fn not_modelled(paper: &Paper) -> String {
    format!("Not modelled: {}.", paper.not_modelled.join(". "))
}

fn line(row: &Row, with_authors: bool) -> Vec<String> {
    let printed = row.printed;
    let table = printed.source.rsplit(", ").next().unwrap_or_default();
    let beside = |value: Option<f64>| value.map(|it| like(it, &printed.value)).unwrap_or_default();
    vec![
        if with_authors { &printed.source } else { table }.to_owned(),
        printed.figure.clone(),
        printed.value.clone(),
        beside(row.ours),
        beside(row.difference()),
        printed.unit.clone(),
        row.mode.map(|mode| mode.to_string()).unwrap_or_default(),
        row.status.to_string(),
        row.reason.unwrap_or_default().to_owned(),
    ]
}

/// `value` with two decimals more than `printed` has, unless they are zeros.
fn like(value: f64, printed: &str) -> String {
    let decimals = printed.split_once('.').map_or(0, |(_, fraction)| fraction.len()) + 2;
    match format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        digits => digits.to_owned(),
    }
}

fn object(row: &Row) -> Value {
    let number =
        |value: f64| if value.fract() == 0.0 { Value::from(value as i64) } else { value.into() };
    json!({
        "paper": row.paper,
        "source": row.printed.source,
        "figure": row.printed.figure,
        "published": number(row.printed.number()),
        "ours": row.ours.map(number),
        "difference": row.difference().map(number),
        "unit": row.printed.unit,
        "mode": row.mode.map(|mode| mode.to_string()),
        "status": row.status.to_string(),
        "reason": row.reason,
    })
}
