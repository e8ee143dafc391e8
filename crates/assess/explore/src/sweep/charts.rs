//! The plots of a sweep.

use cryptosim_catalog::Arch;
use cryptosim_plots::{Axis, Dot, Plot, Series};
use cryptosim_timing::{Basis, Figure};
use itertools::Itertools;

use super::point::Without;
use super::{Row, Secrecy, Sweep};

/// The key size of the papers. A plot for one size takes the study's nearest.
const USUAL_BITS: usize = 1024;

impl Sweep {
    /// Each plot that the rows have points for, with a name for its file.
    pub fn plots(&self) -> Vec<(String, Plot)> {
        let nearest = self.rows.iter().min_by_key(|row| row.point.bits.abs_diff(USUAL_BITS));
        let Some(Row { task, .. }) = nearest else { return Vec::new() };
        // What a table does not describe has no place beside what it does, nor has what is left out.
        let is_shown =
            |row: &&Row| row.usage.omitted.is_empty() && row.work.secrecy != Secrecy::Lost;
        let known = self.rows.iter().filter(is_shown);
        let of_task: Vec<&Row> = known.clone().filter(|row| row.task == *task).collect();
        let fewest = self.rows.iter().map(|row| row.point.cores).min();
        let is_single = |row: &&Row| Some(row.point.cores) == fewest;
        let singles: Vec<&Row> = of_task.iter().copied().filter(is_single).collect();

        // Slices first, as most of the papers count them.
        let units = of_task.iter().filter_map(|row| row.unit()).unique();
        let mut plots: Vec<_> = units
            .sorted_by_key(|&unit| (unit != "slices", unit))
            .map(|unit| {
                (format!("area-time-{}", unit.to_lowercase()), area_time(&of_task, task, unit))
            })
            .collect();
        let others = [
            ("time-s", Some(time_by_word(&singles, task))),
            ("area-time-product-s", product_by_word(&singles, task)),
            ("throughput-processors", Some(scaling(&of_task, task))),
            ("cycles-bits", Some(growth(known.filter(is_single).collect()))),
        ];
        plots.extend(others.into_iter().filter_map(|(name, plot)| Some((name.to_owned(), plot?))));
        plots.retain(|(_, plot)| !plot.series.is_empty());
        plots
    }
}

/// A point whose clock, and area if it has one, are a table's own figures. Those of copies are not.
fn dot(row: &Row, at: [f64; 2]) -> Dot {
    let is_own = |figure: &Figure| figure.basis <= Basis::Calibrated;
    Dot { at, is_measured: is_own(&row.clock) && row.area.as_ref().is_none_or(is_own) }
}

fn area_time(rows: &[&Row], task: &str, unit: &str) -> Plot {
    let place = |row: &Row| Some([row.latency_ms, row.area_in(unit)?]);
    let name = |row: &Row| {
        row.point.choice.arch().name().to_owned() + if row.point.crt { " CRT" } else { "" }
    };
    let is_converted = rows.iter().any(|row| place(row).is_some() && row.area_unit != unit);
    let area = format!("area ({unit}{})", if is_converted { ", some converted" } else { "" });
    let axes = [decimal("time for one operation (ms)"), decimal(&area)];
    let series = scattered(rows, name, |row| Some(dot(row, place(row)?)));

    // From the quickest on, each point that is smaller than all before it.
    let fitting = rows.iter().filter(|row| row.fits_chip());
    let mut front: Vec<_> = fitting.filter_map(|&row| Some((place(row)?, row))).collect();
    front.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]).then(a.0[1].total_cmp(&b.0[1])));
    front.dedup_by(|next, kept| next.0[1] >= kept.0[1]);
    Plot {
        front: front.into_iter().map(|(at, row)| (at, row.point.describe())).collect(),
        ..plot(format!("Area in {unit} against time: {task}"), axes, series)
    }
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
    let place = |row: &Row| Some(dot(row, [word_size(row)?, y(row)?]));
    let lines = joined(rows, Without::CoresAndWordSize, place);
    plot(title, [binary("word size S (bits)"), decimal(label)], lines)
}

fn scaling(rows: &[&Row], task: &str) -> Plot {
    let place = |row: &Row| Some(dot(row, [row.point.cores as f64, row.throughput]));
    let axes = [binary("processors"), decimal("operations/s")];
    plot(
        format!("Throughput against processors: {task}"),
        axes,
        joined(rows, Without::Cores, place),
    )
}

fn growth(mut rows: Vec<&Row>) -> Plot {
    // A system's cycles lie on its processor's line, and CRT's on that of half the size.
    let is_plain = |row: &&Row| !row.point.crt && !row.point.choice.arch().is_system();
    if rows.iter().any(is_plain) {
        rows.retain(is_plain);
    }
    let place = |row: &Row| {
        Some(Dot { at: [row.point.bits as f64, row.work.cycles as f64], is_measured: true })
    };
    let axes = [binary("key size (bits)"), decimal("cycles for one operation")];
    plot("Cycles against key size".to_owned(), axes, joined(&rows, Without::Cores, place))
}

fn word_size(row: &Row) -> Option<f64> {
    row.point.choice.number(super::point::WORD_SIZE).map(|bits| bits as f64)
}

/// An architecture's series differ only in shape, so it shows as many as there are shapes, evenly
/// chosen from the lowest to the highest.
fn plot(mut title: String, axes: [Axis; 2], mut all: Vec<Series>) -> Plot {
    all.sort_by_key(|series| series.colour);
    let mut series = Vec::new();
    for of_arch in all.chunk_by_mut(|a, b| a.colour == b.colour) {
        if of_arch.len() > Series::SHAPES {
            let height = |it: &Series| it.dots.iter().map(|dot| dot.at[1]).fold(0.0, f64::max);
            of_arch.sort_by(|a, b| height(a).total_cmp(&height(b)));
        }
        let shown = of_arch.len().min(Series::SHAPES);
        let chosen = |shape| &of_arch[shape * (of_arch.len() - 1) / (shown - 1).max(1)];
        series.extend((0..shown).map(|shape| Series { shape, ..chosen(shape).clone() }));
    }
    if series.len() < all.len() {
        title += &format!(" ({} of {} designs)", series.len(), all.len());
    }
    Plot { title, axes, series, front: Vec::new() }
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
    place: impl Fn(&Row) -> Option<Dot>,
) -> Vec<Series> {
    let (mut all, mut places) = (Vec::<Series>::new(), std::collections::HashMap::new());
    for (row, dot) in rows.iter().filter_map(|row| Some((row, place(row)?))) {
        let index = *places.entry(name(row)).or_insert_with_key(|name| {
            let colour = Arch::ALL.iter().take_while(|&&it| it != row.point.choice.arch()).count();
            all.push(Series {
                name: name.clone(),
                dots: Vec::new(),
                is_joined: false,
                colour,
                shape: 0,
            });
            all.len() - 1
        });
        all[index].dots.push(dot);
    }
    all.iter_mut().for_each(|series| series.dots.sort_by(|a, b| a.at[0].total_cmp(&b.at[0])));
    all
}

/// A line for each design that has two points or more.
fn joined(rows: &[&Row], without: Without, place: impl Fn(&Row) -> Option<Dot>) -> Vec<Series> {
    let all = scattered(rows, |row| row.point.describe_without(without), place).into_iter();
    all.filter(|it| it.dots.len() > 1).map(|series| Series { is_joined: true, ..series }).collect()
}
