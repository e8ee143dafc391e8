//! Series of points on two logarithmic axes.

use std::ops::RangeInclusive;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::canvas::{COLOURS, Chart, Drawn, FONT};

/// The plotting area's edges, in pixels.
const LEFT: i32 = 110;
const RIGHT: i32 = 760;
const TOP: i32 = 60;
const BOTTOM: i32 = 500;

const LEGEND_ROW: i32 = 20;
const GREY: RGBColor = RGBColor(130, 130, 130);

const MOST_TICKS: usize = 9;
const MOST_NAMED: usize = 30;

/// A logarithmic axis, whose ends follow from the points.
#[derive(Clone, Debug)]
pub struct Axis {
    /// Its name, with its unit.
    pub label: String,
    /// Whether its ticks are powers of two.
    pub is_binary: bool,
}

/// One point of a series.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    /// x and y. Only positive ones are drawn.
    pub at: [f64; 2],
    /// A measured point is filled, and an estimated one hollow.
    pub is_measured: bool,
}

/// Points that belong together.
#[derive(Clone, Debug)]
pub struct Series {
    /// In the legend.
    pub name: String,
    /// From left to right.
    pub dots: Vec<Dot>,
    /// Whether a line joins them.
    pub is_joined: bool,
    /// One number gives one colour in every chart.
    pub colour: usize,
    /// Below [`Self::SHAPES`].
    pub shape: usize,
}

impl Series {
    /// How many shapes a point can have.
    pub const SHAPES: usize = 4;
}

/// A chart.
#[derive(Clone, Debug)]
pub struct Plot {
    /// Written above the chart.
    pub title: String,
    /// x and y.
    pub axes: [Axis; 2],
    /// In the order of the legend.
    pub series: Vec<Series>,
    /// The points that no other beats on both axes, from left to right, each with its name.
    pub front: Vec<([f64; 2], String)>,
}

impl Plot {
    /// The logarithms of an axis's ends, with a margin.
    fn range(&self, axis: usize) -> RangeInclusive<f64> {
        let logs = || self.series.iter().flat_map(drawable).map(|dot| dot.at[axis].log10());
        let (low, high) =
            (logs().reduce(f64::min).unwrap_or(0.0), logs().reduce(f64::max).unwrap_or(0.0));
        let margin = (0.08 * (high - low)).max(0.02).max((0.3 - (high - low)) / 2.0);
        low - margin..=high + margin
    }

    /// The points of the front that have a number and a line in the legend, evenly chosen.
    fn named(&self) -> impl Iterator<Item = &([f64; 2], String)> {
        self.front.iter().step_by(self.front.len().div_ceil(MOST_NAMED).max(1))
    }

    fn has_estimates(&self) -> bool {
        self.series.iter().flat_map(drawable).any(|dot| !dot.is_measured)
    }

    fn draw_legend<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let mut rows = (TOP + 10..).step_by(LEGEND_ROW as usize);
        let mut entry = |name: &str| {
            let y = rows.next().unwrap_or(TOP);
            area.draw_text(name, &text(14, HPos::Left), (RIGHT + 44, y)).map(|()| (RIGHT + 26, y))
        };
        for series in &self.series {
            marker(area, colour(series), series.shape, true, entry(&series.name)?)?;
        }
        if self.has_estimates() {
            entry("")?;
            marker(area, GREY, 0, true, entry("filled: measured")?)?;
            marker(area, GREY, 0, false, entry("hollow: fitted or copied")?)?;
        }
        if !self.front.is_empty() {
            entry("")?;
            let (x, y) = entry("front of these two axes:")?;
            area.draw(&PathElement::new([(x - 10, y), (x + 10, y)], GREY.stroke_width(2)))?;
        }
        for ((_, name), number) in self.named().zip(1..) {
            area.draw_text(&format!("{number}"), &text(14, HPos::Center), entry(name)?)?;
        }
        Ok(())
    }
}

fn drawable(series: &Series) -> impl Iterator<Item = Dot> {
    series.dots.iter().copied().filter(|dot| dot.at.iter().all(|it| it.is_normal() && *it > 0.0))
}

fn colour(series: &Series) -> RGBColor {
    COLOURS[series.colour % COLOURS.len()]
}

fn text(size: u32, across: HPos) -> TextStyle<'static> {
    TextStyle::from((FONT, size)).pos(Pos::new(across, VPos::Center))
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
    colour: RGBColor,
    shape: usize,
    is_filled: bool,
    (x, y): (i32, i32),
) -> Drawn<B> {
    let inside = if is_filled { colour } else { WHITE }.filled();
    let (outer, inner): (&[_], &[_]) = match shape % Series::SHAPES {
        0 => {
            area.draw(&Circle::new((x, y), 5, colour.filled()))?;
            return area.draw(&Circle::new((x, y), 3, inside));
        }
        1 => (&[(-5, -5), (5, -5), (5, 5), (-5, 5)], &[(-3, -3), (3, -3), (3, 3), (-3, 3)]),
        2 => (&[(-7, 5), (7, 5), (0, -7)], &[(-3, 3), (3, 3), (0, -3)]),
        _ => (&[(-6, 0), (0, 8), (6, 0), (0, -8)], &[(-3, 0), (0, 4), (3, 0), (0, -4)]),
    };
    for (corners, style) in [(outer, colour.filled()), (inner, inside)] {
        let corners: Vec<_> = corners.iter().map(|corner| (x + corner.0, y + corner.1)).collect();
        area.draw(&Polygon::new(corners, style))?;
    }
    Ok(())
}

impl Chart for Plot {
    fn size(&self) -> (u32, u32) {
        let rows = self.series.len() + 5 + self.named().count();
        (1200, (BOTTOM + 70).max(TOP + 10 + LEGEND_ROW * rows as i32) as u32)
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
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
                area.draw_text(&tick_label(tick, axis.is_binary), &text(16, across), label)?;
            }
        }
        area.draw(&Rectangle::new([(LEFT, TOP), (RIGHT, BOTTOM)], BLACK))?;
        area.draw_text(&self.title, &TextStyle::from((FONT, 22)), (LEFT, 18))?;
        area.draw_text(
            &self.axes[0].label,
            &text(16, HPos::Center),
            ((LEFT + RIGHT) / 2, BOTTOM + 46),
        )?;
        let upright = text(16, HPos::Center).transform(FontTransform::Rotate270);
        area.draw_text(&self.axes[1].label, &upright, (24, (TOP + BOTTOM) / 2))?;

        let front: Vec<_> = self.front.iter().map(|(at, _)| place(*at)).collect();
        area.draw(&PathElement::new(front, GREY.stroke_width(2)))?;
        for series in &self.series {
            if series.is_joined {
                let line: Vec<_> = drawable(series).map(|dot| place(dot.at)).collect();
                area.draw(&PathElement::new(line, colour(series).stroke_width(2)))?;
            }
            for dot in drawable(series) {
                marker(area, colour(series), series.shape, dot.is_measured, place(dot.at))?;
            }
        }
        // Nothing lies below and to the left of a front. A crowded number moves further out that way.
        let mut taken: Vec<(i32, i32)> = Vec::new();
        for ((at, _), number) in self.named().zip(1..) {
            let (x, y) = place(*at);
            let is_free = |at: &(i32, i32)| {
                taken.iter().all(|it| (it.0 - at.0).abs() > 16 || (it.1 - at.1).abs() > 12)
            };
            let label =
                (1..).map(|step| (x - 13 * step, y + 13 * step)).find(is_free).unwrap_or((x, y));
            area.draw(&PathElement::new([(x - 4, y + 4), (label.0 + 6, label.1 - 6)], GREY))?;
            area.draw_text(&format!("{number}"), &text(14, HPos::Center), label)?;
            taken.push(label);
        }
        self.draw_legend(area)
    }
}
