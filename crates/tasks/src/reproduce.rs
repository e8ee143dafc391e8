//! The ledger: every figure of the papers beside ours.

use std::path::PathBuf;

use cryptosim_catalog::papers::{self, Paper, Status};
use cryptosim_explore::ledger::{self, Row};
use cryptosim_text::refuse;
use serde::Serialize;

use crate::sheet::Sheet;
use crate::{Observer, Result, input};

/// A paper also goes by its design.
const ALIASES: [(&str, &str); 7] = [
    ("serial", "saggese"),
    ("accelerator", "saggese"),
    ("carry-save", "cilardo"),
    ("systolic", "groen"),
    ("engine", "basile"),
    ("ecc", "laue"),
    ("dsp", "noyez"),
];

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

/// Which figures to reproduce.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// One paper, by its first author or its design; or else all.
    pub paper: Option<String>,
    /// A timing table in place of the papers' own.
    pub timing: Option<PathBuf>,
}

/// The figures of the papers that were asked for.
#[derive(Debug, Serialize)]
pub struct Report {
    /// In the order in which their rows stand.
    #[serde(skip)]
    pub papers: &'static [Paper],
    rows: Vec<Row>,
    not_modelled: Vec<Omission>,
    /// The rows of today's designs, which are no part of the five papers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    today: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Omission {
    paper: &'static str,
    what: &'static str,
}

/// Runs the papers' experiments on our models.
pub fn execute(request: &Request, _: &mut dyn Observer) -> Result<Report> {
    let papers = match &request.paper {
        Some(name) => std::slice::from_ref(paper(name)?),
        None => papers::all(),
    };
    let table = request.timing.as_deref().map(input::timing_table).transpose()?;
    let omissions = |paper: &'static Paper| {
        paper.not_modelled.iter().map(|what| Omission { paper: &paper.name, what })
    };
    let is_today = |row: &Row| papers.iter().any(|it| it.is_today && it.name == row.paper);
    let (today, rows) = ledger::reproduce(papers, table.as_ref())?.into_iter().partition(is_today);
    let not_modelled = papers.iter().filter(|paper| !paper.is_today).flat_map(omissions).collect();
    Ok(Report { papers, rows, not_modelled, today })
}

fn paper(name: &str) -> Result<&'static Paper> {
    let alias = ALIASES.iter().find(|(design, _)| design.eq_ignore_ascii_case(name));
    let name = alias.map_or(name, |(_, author)| author);
    let paper = papers::all().iter().find(|paper| paper.name.eq_ignore_ascii_case(name));
    let known = "saggese, cilardo, groen, basile and laue, and of today's designs noyez and otbn";
    Ok(paper.ok_or_else(|| refuse!(OutOfRange, "paper", "the papers are {known}"))?)
}

impl Report {
    /// Why the ledger does not hold, if any row is a mismatch.
    pub fn failure(&self) -> Option<&'static str> {
        self.rows
            .iter()
            .chain(&self.today)
            .any(|row| row.status == Status::Mismatch)
            .then_some("some of our figures do not match the papers'")
    }

    /// How many rows have each status, in a sentence.
    pub fn summary(&self) -> String {
        let sentence = |(rows, noun): (&Vec<Row>, &str)| {
            let counts = Status::ALL
                .map(|status| (rows.iter().filter(|row| row.status == status).count(), status));
            let counts = counts.map(|(count, status)| format!("{count} {status}"));
            rows.first().map(|_| format!("{} {noun}: {}.", rows.len(), counts.join(", ")))
        };
        let parts = [(&self.today, "of today's designs"), (&self.rows, "figures")];
        parts.into_iter().filter_map(sentence).collect::<Vec<_>>().join("\n")
    }

    /// The rows of all papers; or of one, whose authors then go without saying.
    pub fn sheet(&self, paper: Option<&Paper>) -> Sheet {
        let rows = self
            .rows
            .iter()
            .chain(&self.today)
            .filter(|row| paper.is_none_or(|paper| paper.name == row.paper));
        Sheet::new(&COLUMNS, rows.map(|row| line(row, paper.is_none())))
    }
}

/// What of `paper` no model covers, in a sentence.
pub fn not_modelled(paper: &Paper) -> String {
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
