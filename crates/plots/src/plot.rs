//! Series of points on two logarithmic axes.

use std::io;
use std::ops::RangeInclusive;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::canvas::{COLOURS, Chart, Drawn, FONT, Format};

/// The plotting area's edges, in pixels.
const LEFT: i32 = 110;
const RIGHT: i32 = 760;
const TOP: i32 = 60;
const BOTTOM: i32 = 500;

const MOST_TICKS: usize = 9;

/// A logarithmic axis, whose ends follow from the points.
#[derive(Clone, Debug)]
pub struct Axis {
    /// Its name, with its unit.
    pub label: String,
    /// Whether its ticks are powers of two.
    pub is_binary: bool,
}

/// Points that belong together. Each series has a colour and a shape of its own.
#[derive(Clone, Debug)]
pub struct Series {
    /// In the legend.
    pub name: String,
    /// x and y. Only positive ones are drawn.
    pub points: Vec<[f64; 2]>,
    /// Whether a line joins them.
    pub is_joined: bool,
}

/// A chart of up to [`Plot::MOST_SERIES`] series.
#[derive(Clone, Debug)]
pub struct Plot {
    /// Written above the chart.
    pub title: String,
    /// x and y.
    pub axes: [Axis; 2],
    /// In the order of the legend.
    pub series: Vec<Series>,
    /// Points to ring, and what the legend calls them.
    pub ringed: Option<Series>,
}

impl Plot {
    /// Beyond this many, colours and shapes would repeat together.
    pub const MOST_SERIES: usize = 18;

    /// The bytes of a picture file.
    pub fn render(&self, format: Format) -> io::Result<Vec<u8>> {
        format.render(self)
    }

    /// The logarithms of an axis's ends, with a margin.
    fn range(&self, axis: usize) -> RangeInclusive<f64> {
        let logs = || self.series.iter().flat_map(drawable).map(|point| point[axis].log10());
        let (low, high) =
            (logs().reduce(f64::min).unwrap_or(0.0), logs().reduce(f64::max).unwrap_or(0.0));
        let margin = (0.05 * (high - low)).max(0.02).max((0.3 - (high - low)) / 2.0);
        low - margin..=high + margin
    }
}

fn drawable(series: &Series) -> impl Iterator<Item = [f64; 2]> {
    series.points.iter().copied().filter(|point| point.iter().all(|it| it.is_normal() && *it > 0.0))
}

/// The densest round values that leave room for their labels.
fn ticks(axis: &Axis, logs: &RangeInclusive<f64>) -> Vec<f64> {
    let ladder = |base: f64, steps: &[f64]| -> Vec<f64> {
        let values =
            (-60..60).flat_map(|power| steps.iter().map(move |step| step * base.powi(power)));
        values.filter(|value| logs.contains(&value.log10())).collect()
    };
    let decimal = [&[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0][..], &[1.0, 2.0, 5.0], &[1.0, 3.0]]
        .map(|steps| ladder(10.0, steps));
    let sparse = if axis.is_binary { ladder(2.0, &[1.0]) } else { ladder(10.0, &[1.0]) };
    let dense = decimal.into_iter().find(|ticks| !axis.is_binary && ticks.len() <= MOST_TICKS);
    dense.unwrap_or_else(|| {
        sparse.iter().copied().step_by(sparse.len().div_ceil(MOST_TICKS + 3).max(1)).collect()
    })
}

fn tick_label(value: f64, is_binary: bool) -> String {
    let prefix =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|it| value >= it.0 && !is_binary);
    let (scale, prefix) = prefix.unwrap_or((1.0, ""));
    format!("{}{prefix}", (value / scale) as f32)
}

fn marker<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    index: usize,
    (x, y): (i32, i32),
) -> Drawn<B> {
    let colour = COLOURS[index % COLOURS.len()].filled();
    match (index % COLOURS.len() + [0, 2, 1][index / COLOURS.len() % 3]) % 4 {
        0 => area.draw(&Circle::new((x, y), 5, colour)),
        1 => area.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], colour)),
        2 => area.draw(&Polygon::new([(x - 6, y + 4), (x + 6, y + 4), (x, y - 6)], colour)),
        _ => area.draw(&Polygon::new([(x - 4, y), (x, y + 7), (x + 4, y), (x, y - 7)], colour)),
    }
}

impl Chart for Plot {
    fn size(&self) -> (u32, u32) {
        (1100, 570)
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let text = |across| TextStyle::from((FONT, 16)).pos(Pos::new(across, VPos::Center));
        let ranges = [self.range(0), self.range(1)];
        let pixel = |axis: usize, value: f64| {
            let (low, high) = (ranges[axis].start(), ranges[axis].end());
            let (from, to) = [(LEFT, RIGHT), (BOTTOM, TOP)][axis];
            from + (f64::from(to - from) * (value.log10() - low) / (high - low)).round() as i32
        };
        let place = |[x, y]: [f64; 2]| (pixel(0, x), pixel(1, y));
        for (number, axis) in self.axes.iter().enumerate() {
            for tick in ticks(axis, &ranges[number]) {
                let at = pixel(number, tick);
                let (line, label, across) = match number {
                    0 => ([(at, TOP), (at, BOTTOM)], (at, BOTTOM + 16), HPos::Center),
                    _ => ([(LEFT, at), (RIGHT, at)], (LEFT - 8, at), HPos::Right),
                };
                area.draw(&PathElement::new(line, RGBColor(225, 225, 225)))?;
                area.draw_text(&tick_label(tick, axis.is_binary), &text(across), label)?;
            }
        }
        area.draw(&Rectangle::new([(LEFT, TOP), (RIGHT, BOTTOM)], BLACK))?;
        area.draw_text(&self.title, &TextStyle::from((FONT, 22)), (LEFT, 18))?;
        area.draw_text(
            &self.axes[0].label,
            &text(HPos::Center),
            ((LEFT + RIGHT) / 2, BOTTOM + 46),
        )?;
        let upright = text(HPos::Center).transform(FontTransform::Rotate270);
        area.draw_text(&self.axes[1].label, &upright, (24, (TOP + BOTTOM) / 2))?;

        let legend = |row: usize| (RIGHT + 24, TOP + 10 + 26 * row as i32);
        let name =
            |row, name: &str| area.draw_text(name, &text(HPos::Left), (RIGHT + 42, legend(row).1));
        for (index, series) in self.series.iter().enumerate() {
            let points: Vec<_> = drawable(series).map(place).collect();
            if series.is_joined {
                area.draw(&PathElement::new(
                    points.clone(),
                    COLOURS[index % COLOURS.len()].stroke_width(2),
                ))?;
            }
            points
                .into_iter()
                .chain([legend(index)])
                .try_for_each(|point| marker(area, index, point))?;
            name(index, &series.name)?;
        }
        if let Some(ringed) = &self.ringed {
            let mut rings = drawable(ringed).map(place).chain([legend(self.series.len())]);
            rings.try_for_each(|point| area.draw(&Circle::new(point, 10, BLACK)))?;
            name(self.series.len(), &ringed.name)?;
        }
        Ok(())
    }
}
