//! The ledger: every figure of the papers beside ours.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use cryptosim_catalog::papers::{self, Paper, Printed, Status};
pub use cryptosim_explore::ledger::Row;
use cryptosim_explore::ledger::{self, Finding, Ledger, Verdict};
use cryptosim_text::numbers::counted;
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

const COLUMNS: [&str; 10] = [
    "<source",
    "<figure",
    ">published",
    ">ours",
    ">difference",
    "<unit",
    "<mode",
    "<status",
    "<reason",
    ">tolerance",
];

/// Which figures to reproduce.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Request {
    /// Only this one: saggese, cilardo, groen, basile or laue; of today's designs, noyez or otbn
    pub paper: Option<String>,
    /// Run the paper's experiments on this table in place of its own
    #[arg(long, value_name = "FILE", requires = "paper")]
    pub timing: Option<PathBuf>,
}

/// The figures of the papers that were asked for.
#[derive(Debug, Serialize)]
pub struct Report {
    /// In the order in which their rows stand.
    #[serde(skip)]
    papers: &'static [Paper],
    rows: Vec<Row>,
    not_modelled: Vec<Omission>,
    /// The rows of today's designs, which are no part of the five papers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    today: Vec<Row>,
    claims: Vec<Finding>,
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
    let table = input::table(request.timing.as_deref(), None)?;
    let omissions = |paper: &'static Paper| {
        paper.not_modelled.iter().map(|what| Omission { paper: &paper.name, what })
    };
    let is_today = |row: &Row| papers.iter().any(|it| it.is_today && it.name == row.paper);
    let Ledger { rows, findings: claims } = ledger::reproduce(papers, table.as_ref())?;
    let (today, rows) = rows.into_iter().partition(is_today);
    let not_modelled = papers.iter().filter(|paper| !paper.is_today).flat_map(omissions).collect();
    Ok(Report { papers, rows, not_modelled, today, claims })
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

    /// The outcome in a few sentences.
    pub fn summary(&self) -> Vec<String> {
        let with = |status| self.rows.iter().filter(move |row| row.status == status);
        let mut sentences = Vec::from_iter(tally(&self.rows, "that our models compute"));
        for (status, label) in
            [(Status::Mismatch, "Mismatch"), (Status::Unexplained, "Unexplained")]
        {
            sentences.extend(with(status).map(|row| {
                let (Printed { figure, value, unit, .. }, ours) = (row.printed, ours(row));
                format!(
                    "{label}: {figure}, {value} {unit} ({}). Ours is {ours}.",
                    row.printed.origin()
                )
            }));
        }
        let errors: HashSet<_> = with(Status::Erratum).map(|row| &row.printed.error).collect();
        let inputs = with(Status::Input).count();
        let claims = |verdict| self.claims.iter().filter(|it| it.verdict == verdict).count();
        let remarks = [
            (
                errors.len(),
                format!(
                    "The errata come from {} in print.",
                    counted(errors.len(), "distinct error")
                ),
            ),
            (
                inputs,
                format!(
                    "The authors' measurements give {}, which nothing here tests.",
                    counted(inputs, "input")
                ),
            ),
            (
                self.claims.len(),
                format!(
                    "Of {} without a figure, our tests bear out {} and refute {}.",
                    counted(self.claims.len(), "claim"),
                    claims(Verdict::Holds),
                    claims(Verdict::Fails)
                ),
            ),
            (
                claims(Verdict::NotRefuted),
                format!(
                    "That leaves {} of resistance, which our attacks' failure does not prove.",
                    counted(claims(Verdict::NotRefuted), "claim")
                ),
            ),
        ];
        sentences
            .extend(remarks.into_iter().filter_map(|(count, text)| (count > 0).then_some(text)));
        sentences.extend(tally(&self.today, "of today's designs"));
        sentences
    }

    /// Every row, for a spreadsheet.
    pub fn sheet(&self) -> Sheet {
        let rows = self.rows.iter().chain(&self.today);
        Sheet::new(&COLUMNS, rows.map(|row| line(row, row.printed.origin())))
    }

    /// Each paper's part of the ledger.
    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        self.papers.iter().map(|paper| {
            let rows = self.rows.iter().chain(&self.today).filter(|row| row.paper == paper.name);
            let (inputs, figures): (Vec<_>, _) = rows.partition(|row| row.status == Status::Input);
            let claims = self.claims.iter().filter(|finding| finding.paper == paper.name);
            let input = |row: &Row| {
                let Printed { figure, value, unit, .. } = row.printed;
                vec![place(row.printed), figure.clone(), value.clone(), unit.clone()]
            };
            let columns = ["<source", "<input", ">value", "<unit"];
            Section {
                title: [Some(&paper.title), paper.citation.as_ref()]
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(". "),
                sheet: Sheet::new(
                    &COLUMNS,
                    figures.iter().map(|row| line(row, place(row.printed))),
                ),
                figures,
                claims: claims.map(sentence).collect(),
                inputs: (!inputs.is_empty())
                    .then(|| Sheet::new(&columns, inputs.into_iter().map(input))),
                not_modelled: &paper.not_modelled,
            }
        })
    }
}

/// One paper's part of the ledger.
#[derive(Serialize)]
pub struct Section<'a> {
    /// Its citation.
    pub title: String,
    /// The figures that a model computes.
    #[serde(skip)]
    pub figures: Vec<&'a Row>,
    /// The same as a wide table.
    pub sheet: Sheet,
    /// Each claim with our verdict.
    pub claims: Vec<String>,
    /// The figures that are taken as data.
    pub inputs: Option<Sheet>,
    /// What no model covers.
    pub not_modelled: &'a [String],
}

/// How many of `rows` have each status, inputs aside.
fn tally(rows: &[Row], kind: &str) -> Option<String> {
    let mut counts = BTreeMap::from([(Status::Mismatch, 0)]);
    for row in rows.iter().filter(|row| row.status != Status::Input) {
        *counts.entry(row.status).or_default() += 1;
    }
    let total = counted(counts.values().sum(), "figure");
    let parts: Vec<_> = counts.iter().map(|(status, count)| format!("{count} {status}")).collect();
    rows.first().map(|_| format!("{total} {kind}: {}.", parts.join(", ")))
}

fn sentence(finding: &Finding) -> String {
    let Finding { source, claim, measure, unit, at_most, at_least, .. } = finding;
    let amount = |value: String| if *unit == "%" { value + "%" } else { format!("{value} {unit}") };
    let bounds = [("at most", at_most), ("at least", at_least)].into_iter();
    let bound: String = bounds
        .filter_map(|(side, it)| Some(format!("{side} {}", amount((*it)?.to_string()))))
        .collect();
    let verdict = match finding.verdict {
        Verdict::Holds => "Holds",
        Verdict::Fails => "Fails",
        Verdict::NotRefuted => "Not refuted",
    };
    let ours = amount(like(finding.ours, 1));
    format!("{verdict}: {claim} ({source}). {measure}: {ours}, where we ask for {bound}.")
}

/// The table or section of a figure, whose authors go without saying.
pub fn place(printed: &Printed) -> String {
    let place = printed.source.rsplit(", ").next().unwrap_or_default();
    format!("{}{place}", if printed.derived { "derived by us from " } else { "" })
}

/// Our value, to two more decimals than the paper's.
pub fn ours(row: &Row) -> String {
    row.ours.map(|value| beside(value, row.printed)).unwrap_or_default()
}

/// How far ours may be off, unless that is the last printed digit.
pub fn tolerance(printed: &Printed) -> String {
    printed.within.map(|percent| format!("{percent}%")).unwrap_or_default()
}

fn line(row: &Row, source: String) -> Vec<String> {
    let printed = row.printed;
    vec![
        source,
        printed.figure.clone(),
        printed.value.clone(),
        ours(row),
        row.difference().map(|value| beside(value, printed)).unwrap_or_default(),
        printed.unit.clone(),
        row.mode.map(|mode| mode.to_string()).unwrap_or_default(),
        row.status.to_string(),
        row.reason.unwrap_or_default().to_owned(),
        tolerance(printed),
    ]
}

fn beside(value: f64, printed: &Printed) -> String {
    like(value, printed.value.split_once('.').map_or(0, |(_, fraction)| fraction.len()) + 2)
}

/// `value` with this many `decimals`, unless they are zeros.
fn like(value: f64, decimals: usize) -> String {
    match format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        digits => digits.to_owned(),
    }
}
