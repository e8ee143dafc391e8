//! Vivado's and Quartus's reports of utilisation, as they print them.
//!
//! A summary has a row for each kind of cell. A report by hierarchy has a column for each, and the
//! whole design in its first row. Either becomes one block, as their parts share cells and do not add up.

use cryptosim_text::FileError;

use self::Counted::{Area, Cells};
use crate::Resource::{self, Brams, Dsps, Ffs, Luts};
use crate::row::Row;
use crate::spreadsheet::fill;
use crate::table::RawTable;

#[derive(Clone, Copy)]
enum Counted {
    /// In this unit.
    Area(&'static str),
    /// Each is this share of one of ours.
    Cells(Resource, f64),
}

/// A row's label or a column's heading, in lower case and without any remark in brackets.
const LABELS: [(&[&str], Counted); 8] = [
    (&["logic utilization", "alms needed"], Area("ALMs")),
    (&["total logic elements", "logic cells"], Area("LEs")),
    (&["slice luts", "clb luts", "total luts", "combinational aluts"], Cells(Luts, 1.0)),
    (
        &[
            "slice registers",
            "clb registers",
            "ffs",
            "total registers",
            "dedicated logic registers",
        ],
        Cells(Ffs, 1.0),
    ),
    (
        &["dsps", "dsp blocks", "dsp48 blocks", "total dsp blocks", "dsp blocks needed"],
        Cells(Dsps, 1.0),
    ),
    (&["embedded multiplier 9-bit elements", "dsp elements"], Cells(Dsps, 0.5)),
    (
        &[
            "block ram tile",
            "ramb36",
            "total ram blocks",
            "m9ks",
            "m10ks",
            "m20ks",
            "m10k blocks",
            "m20k blocks",
        ],
        Cells(Brams, 1.0),
    ),
    (&["ramb18"], Cells(Brams, 0.5)),
];

/// The first heading of a report by hierarchy.
const HIERARCHIES: [&str; 2] = ["instance", "compilation hierarchy node"];

/// What a user may say above a report, which names no design of ours.
const OWN_KEYS: [&str; 6] = ["arch", "bits", "s", "units", "options", "t_ck_ns"];

/// A line's number, and its cells.
type Line<'a> = (usize, Vec<&'a str>);

/// What is used of one kind, and how many the chip has.
type Finding = (Counted, f64, Option<f64>);

fn label(cell: &str) -> String {
    cell.split(['(', '[', '*']).next().unwrap_or(cell).trim().to_lowercase()
}

fn counted(cell: &str) -> Option<Counted> {
    let label = label(cell);
    LABELS.iter().find(|it| it.0.contains(&label.as_str())).map(|it| it.1)
}

/// The first number in `1,234 / 32,070 ( 4 % )` or `12.5 (3.0)`. Both vendors write a point for a fraction.
fn number(cell: &str) -> Option<f64> {
    cell.split([' ', '(']).find(|it| !it.is_empty())?.replace(',', "").parse().ok()
}

/// Quartus draws its tables with semicolons and has bars in its names. Its short summary has colons.
fn cells(line: &str) -> Vec<&str> {
    let cells: Vec<&str> = match line.trim().strip_prefix([';', '|']) {
        Some(rest) => rest.split(&line.trim()[..1]).collect(),
        None => line.split(" : ").collect(),
    };
    cells.into_iter().map(str::trim).collect()
}

fn by_hierarchy(lines: &[Line<'_>]) -> Option<(usize, Vec<Finding>)> {
    let start = lines.iter().position(|it| HIERARCHIES.contains(&label(it.1[0]).as_str()))?;
    let findings = |cells: &[&str]| -> Vec<Finding> {
        lines[start]
            .1
            .iter()
            .zip(cells)
            .filter_map(|(head, cell)| Some((counted(head)?, number(cell)?, None)))
            .collect()
    };
    lines[start + 1..]
        .iter()
        .map(|(line, cells)| (*line, findings(cells)))
        .find(|it| it.1.len() > 1)
}

/// A kind comes again in later tables, with its parts, so only its first row counts.
fn of_summary(lines: &[Line<'_>]) -> Option<(usize, Vec<Finding>)> {
    let (mut first, mut findings, mut available) = (None, Vec::<Finding>::new(), None);
    for (line, cells) in lines {
        available = cells.iter().position(|&it| it == "Available").or(available);
        let Some((kind, used)) = counted(cells[0]).zip(cells.get(1).and_then(|it| number(it)))
        else {
            continue;
        };
        let is_known = findings.iter().any(|known| match (known.0, kind) {
            (Cells(known, _), Cells(kind, _)) => known == kind,
            (known, kind) => matches!((known, kind), (Area(_), Area(_))),
        });
        let capacity = cells[1]
            .split_once('/')
            .map(|it| it.1)
            .or(available.and_then(|it| cells.get(it).copied()));
        findings.extend((!is_known).then(|| (kind, used, capacity.and_then(number))));
        first.get_or_insert(*line);
    }
    first.filter(|_| findings.len() > 1).map(|line| (line, findings))
}

/// `None` if `text` is no such report.
pub(crate) fn read(text: &str) -> Option<Result<RawTable, FileError>> {
    let lines = Vec::from_iter((1..).zip(text.lines().map(cells)));
    let (line, findings) = of_summary(&lines).or_else(|| by_hierarchy(&lines))?;
    let (mut table, mut row) =
        (RawTable::default(), Row { name: "Whole design".to_owned(), ..Row::default() });
    for (kind, used, capacity) in findings {
        match kind {
            Area(unit) => {
                (row.area, table.area_unit) = (Some(used), Some((line, unit.to_owned())));
                table.capacity = capacity.map(|it| (line, it));
            }
            Cells(kind, share) => {
                *row.count_mut(kind).get_or_insert(0.0) += share * used;
                table.capacities[kind as usize] = capacity.map(|it| (line, share * it));
            }
        }
    }
    table.device = lines.iter().find_map(|(_, cells)| match cells[..] {
        ["Device", name, ..] => Some(name.to_owned()),
        _ => Some(cells[0].strip_prefix("Device ")?.trim().strip_prefix(':')?.trim().to_owned()),
    });
    for (line, (key, value)) in
        (1..line).zip(text.lines()).filter_map(|(line, it)| Some((line, it.split_once('=')?)))
    {
        let (key, value) = (key.trim().to_lowercase(), value.trim().trim_matches('"'));
        if OWN_KEYS.contains(&key.as_str())
            && let Err(why) = fill(&mut table, (line, &mut row), &key, value)
        {
            return Some(Err(FileError::new(Some(line), format!("{value:?} {why}"))));
        }
    }
    table.rows.push((line, row));
    Some(Ok(table))
}
