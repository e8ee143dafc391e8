//! The plots of a sweep.

use cryptosim_plots::{Axis, Plot, Series};

use super::point::Without;
use super::{Row, Sweep};

/// The key size of the papers. A plot for one size takes the study's nearest.
const USUAL_BITS: usize = 1024;

impl Sweep {
    /// Each plot that the rows have points for, with a name for its file.
    pub fn plots(&self) -> Vec<(String, Plot)> {
        let nearest = self.rows.iter().min_by_key(|row| row.point.bits.abs_diff(USUAL_BITS));
        let Some(Row { task, .. }) = nearest else { return Vec::new() };
        let of_task: Vec<&Row> = self.rows.iter().filter(|row| row.task == *task).collect();
        let fewest = self.rows.iter().map(|row| row.point.cores).min();
        let is_single = |row: &&Row| Some(row.point.cores) == fewest;
        let singles: Vec<&Row> = of_task.iter().copied().filter(is_single).collect();

        let mut plots: Vec<_> = units(&of_task)
            .into_iter()
            .map(|unit| {
                (format!("area-time-{}", unit.to_lowercase()), area_time(&of_task, task, unit))
            })
            .collect();
        let others = [
            ("time-s", Some(time_by_word(&singles, task))),
            ("area-time-product-s", product_by_word(&singles, task)),
            ("throughput-processors", Some(scaling(&of_task, task))),
            ("cycles-bits", Some(growth(self.rows.iter().filter(is_single).collect()))),
        ];
        plots.extend(others.into_iter().filter_map(|(name, plot)| Some((name.to_owned(), plot?))));
        plots.retain(|(_, plot)| !plot.series.is_empty());
        plots
    }
}

/// Slices first, as most of the papers count them.
fn units<'a>(rows: &[&'a Row]) -> Vec<&'a str> {
    let mut units: Vec<&str> = rows.iter().filter_map(|row| row.unit()).collect();
    units.sort_by_key(|&unit| (unit != "slices", unit));
    units.dedup();
    units
}

fn area_time(rows: &[&Row], task: &str, unit: &str) -> Plot {
    let place = |row: &Row| Some([row.latency_ms, row.area_in(unit)?]);
    let name = |row: &Row| {
        row.point.choice.arch().name().to_owned() + if row.point.crt { " CRT" } else { "" }
    };
    let front = scattered(
        rows,
        |_| "front of area, time and throughput".to_owned(),
        |row| place(row).filter(|_| row.is_on_front),
    );
    let is_converted = rows.iter().any(|row| place(row).is_some() && row.area_unit != unit);
    let area = format!("area ({unit}{})", if is_converted { ", some converted" } else { "" });
    let axes = [decimal("time for one operation (ms)"), decimal(&area)];
    let plot = plot(format!("Area against time: {task}"), axes, scattered(rows, name, place));
    Plot { ringed: front.into_iter().next(), ..plot }
}

fn time_by_word(rows: &[&Row], task: &str) -> Plot {
    by_word(rows, format!("Time against word size: {task}"), "time (ms)", |row| {
        Some(row.latency_ms)
    })
}

fn product_by_word(rows: &[&Row], task: &str) -> Option<Plot> {
    let unit = rows.iter().filter(|row| word_size(row).is_some()).find_map(|row| row.unit())?;
    let product = |row: &Row| Some(row.area_in(unit)? * row.latency_ms / 1e3);
    let title = format!("Area-time product against word size: {task}");
    Some(by_word(rows, title, &format!("area x time ({unit} x s)"), product))
}

fn by_word(rows: &[&Row], title: String, label: &str, y: impl Fn(&Row) -> Option<f64>) -> Plot {
    let lines = joined(rows, Without::CoresAndWordSize, |row| Some([word_size(row)?, y(row)?]));
    plot(title, [binary("word size S (bits)"), decimal(label)], lines)
}

fn scaling(rows: &[&Row], task: &str) -> Plot {
    let lines = joined(rows, Without::Cores, |row| Some([row.point.cores as f64, row.throughput]));
    let axes = [binary("processors"), decimal("operations/s")];
    plot(format!("Throughput against processors: {task}"), axes, lines)
}

fn growth(mut rows: Vec<&Row>) -> Plot {
    // A system's cycles lie on its processor's line, and CRT's on that of half the size.
    let is_plain = |row: &&Row| !row.point.crt && !row.point.choice.arch().is_system();
    if rows.iter().any(is_plain) {
        rows.retain(is_plain);
    }
    let lines =
        joined(&rows, Without::Cores, |row| Some([row.point.bits as f64, row.cycles as f64]));
    let axes = [binary("key size (bits)"), decimal("cycles for one operation")];
    plot("Cycles against key size".to_owned(), axes, lines)
}

fn word_size(row: &Row) -> Option<f64> {
    row.point.choice.number(super::point::WORD_SIZE).map(|bits| bits as f64)
}

fn plot(mut title: String, axes: [Axis; 2], mut series: Vec<Series>) -> Plot {
    if series.len() > Plot::MOST_SERIES {
        title += &format!(" (the first {} of {} designs)", Plot::MOST_SERIES, series.len());
        series.truncate(Plot::MOST_SERIES);
    }
    Plot { title, axes, series, ringed: None }
}

fn binary(label: &str) -> Axis {
    Axis { label: label.to_owned(), is_binary: true }
}

fn decimal(label: &str) -> Axis {
    Axis { label: label.to_owned(), is_binary: false }
}

/// The rows that have a place, from left to right, as a series for each name.
fn scattered(
    rows: &[&Row],
    name: impl Fn(&Row) -> String,
    place: impl Fn(&Row) -> Option<[f64; 2]>,
) -> Vec<Series> {
    let mut all: Vec<Series> = Vec::new();
    for (point, name) in rows.iter().filter_map(|row| Some((place(row)?, name(row)))) {
        match all.iter_mut().find(|series| series.name == name) {
            Some(series) => series.points.push(point),
            None => all.push(Series { name, points: vec![point], is_joined: false }),
        }
    }
    all.iter_mut().for_each(|series| series.points.sort_by(|a, b| a[0].total_cmp(&b[0])));
    all
}

/// A line for each design that has two points or more.
fn joined(
    rows: &[&Row],
    without: Without,
    place: impl Fn(&Row) -> Option<[f64; 2]>,
) -> Vec<Series> {
    let all = scattered(rows, |row| row.point.describe_without(without), place).into_iter();
    all.filter(|it| it.points.len() > 1)
        .map(|series| Series { is_joined: true, ..series })
        .collect()
}
