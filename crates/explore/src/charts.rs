//! The plots of a sweep.

use cryptosim_catalog::spec::Spec;
use cryptosim_plots::{Axis, Plot, Series};

use crate::Row;

/// The key size of the papers. A plot for one size takes the study's nearest.
const USUAL_BITS: usize = 1024;

fn axis(label: &str, is_binary: bool) -> Axis {
    Axis { label: label.to_owned(), is_binary }
}

/// The rows that `point` places, as a series for each name. A line needs two points.
fn series<'a>(
    rows: impl Iterator<Item = &'a Row>,
    is_joined: bool,
    point: impl Fn(&Row) -> Option<(String, [f64; 2])>,
) -> Vec<Series> {
    let mut all: Vec<Series> = Vec::new();
    for (name, point) in rows.filter_map(point) {
        match all.iter_mut().find(|series| series.name == name) {
            Some(series) => series.points.push(point),
            None => all.push(Series { name, points: vec![point], is_joined }),
        }
    }
    all.iter_mut().for_each(|series| series.points.sort_by(|a, b| a[0].total_cmp(&b[0])));
    all.retain(|series| !is_joined || series.points.len() > 1);
    all
}

fn word_size(row: &Row) -> Option<f64> {
    if let Spec::Serial { s, .. } = row.choice.spec { Some(s as f64) } else { None }
}

/// Each plot that the rows have points for, with a name for its file.
pub fn plots(rows: &[Row]) -> Vec<(String, Plot)> {
    let Some(Row { task, .. }) = rows.iter().min_by_key(|row| row.choice.bits.abs_diff(USUAL_BITS))
    else {
        return Vec::new();
    };
    let of_task = || rows.iter().filter(|row| row.task == *task);
    let mut plots = Vec::new();
    let mut add = |name: &str, mut title: String, axes, mut series: Vec<Series>, ringed| {
        if series.len() > Plot::MOST_SERIES {
            title += &format!(" (the first {} of {} designs)", Plot::MOST_SERIES, series.len());
            series.truncate(Plot::MOST_SERIES);
        }
        plots.extend(
            (!series.is_empty()).then(|| (name.to_owned(), Plot { title, axes, series, ringed })),
        );
    };

    let mut units: Vec<&str> =
        of_task().filter_map(|row| Some(row.ranked.as_ref()?.0.as_str())).collect();
    units.sort_by_key(|&unit| (unit != "slices", unit));
    units.dedup();
    for &unit in &units {
        let area = |row: &Row| row.ranked.as_ref().filter(|it| it.0 == unit).map(|it| it.1);
        let is_converted = of_task().any(|row| area(row).is_some() && row.area_unit != unit);
        let label = format!("area ({unit}{})", if is_converted { ", some converted" } else { "" });
        let name =
            |row: &Row| format!("{}{}", row.choice.arch, if row.choice.crt { " CRT" } else { "" });
        let points =
            series(of_task(), false, |row| Some((name(row), [row.latency_ms, area(row)?])));
        let front = series(of_task().filter(|row| row.is_on_front), false, |row| {
            Some(("front of area, time and throughput".to_owned(), [row.latency_ms, area(row)?]))
        });
        let axes = [axis("time for one operation (ms)", false), axis(&label, false)];
        add(
            &format!("area-time-{}", unit.to_lowercase()),
            format!("Area against time: {task}"),
            axes,
            points,
            front.into_iter().next(),
        );
    }

    let fewest = rows.iter().map(|row| row.choice.cores).min();
    let single = |row: &&Row| Some(row.choice.cores) == fewest;
    let by_word = |y: &dyn Fn(&Row) -> Option<f64>| {
        series(of_task().filter(single), true, |row| {
            Some((row.choice.describe(false, false), [word_size(row)?, y(row)?]))
        })
    };
    let word_axis = || axis("word size S (bits)", true);
    add(
        "time-s",
        format!("Time against word size: {task}"),
        [word_axis(), axis("time (ms)", false)],
        by_word(&|row| Some(row.latency_ms)),
        None,
    );
    if let Some((unit, _)) =
        of_task().filter(|row| word_size(row).is_some()).find_map(|row| row.ranked.as_ref())
    {
        let products = by_word(&|row| {
            row.ranked.as_ref().filter(|it| it.0 == *unit).map(|it| it.1 * row.latency_ms / 1e3)
        });
        add(
            "area-time-product-s",
            format!("Area-time product against word size: {task}"),
            [word_axis(), axis(&format!("area x time ({unit} x s)"), false)],
            products,
            None,
        );
    }
    let scaling = series(of_task(), true, |row| {
        Some((row.choice.describe(true, false), [row.choice.cores as f64, row.throughput]))
    });
    add(
        "throughput-processors",
        format!("Throughput against processors: {task}"),
        [axis("processors", true), axis("operations/s", false)],
        scaling,
        None,
    );
    // A system's cycles lie on its processor's line, and CRT's on that of half the size.
    let is_plain =
        |row: &&Row| !row.choice.crt && !["accelerator", "engine"].contains(&row.choice.arch);
    let has_plain = rows.iter().any(|row| is_plain(&row));
    let growing = rows.iter().filter(single).filter(|row| !has_plain || is_plain(row));
    let growth = series(growing, true, |row| {
        Some((row.choice.describe(true, false), [row.choice.bits as f64, row.cycles as f64]))
    });
    add(
        "cycles-bits",
        "Cycles against key size".to_owned(),
        [axis("key size (bits)", true), axis("cycles for one operation", false)],
        growth,
        None,
    );
    plots
}
