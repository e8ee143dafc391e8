//! Lines and points on two linear axes.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::canvas::{COLOURS, Chart, Drawn, FONT};

/// The legend's share of the width, in pixels.
const LEGEND: u32 = 230;
const LEGEND_ROW: i32 = 20;
const MOST_NAMED: usize = 40;

/// Points that belong together.
#[derive(Clone, Debug)]
pub struct Line {
    /// In the legend.
    pub name: String,
    /// x and y, from left to right. All are finite.
    pub points: Vec<[f64; 2]>,
    /// Whether a line joins them.
    pub is_joined: bool,
    /// Whether each has a dot.
    pub is_dotted: bool,
}

impl Line {
    /// A line without dots.
    pub fn joined(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let points = points.into_iter().collect();
        Self { name: name.into(), points, is_joined: true, is_dotted: false }
    }

    /// Dots without a line.
    pub fn dotted(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { is_joined: false, is_dotted: true, ..Self::joined(name, points) }
    }
}

/// A chart whose axes' ends follow from its points.
#[derive(Clone, Debug)]
pub struct Lines {
    /// Written above the chart.
    pub title: String,
    /// The names of x and y.
    pub axes: [String; 2],
    /// In the order of the legend.
    pub lines: Vec<Line>,
}

impl Lines {
    fn range(&self, axis: usize) -> std::ops::Range<f64> {
        let values = || self.lines.iter().flat_map(|line| &line.points).map(|point| point[axis]);
        let [low, high] = [f64::min, f64::max].map(|end| values().reduce(end).unwrap_or(0.0));
        let margin = if high > low { 0.03 * (high - low) } else { 1.0 };
        low - margin..high + margin
    }
}

impl Chart for Lines {
    fn size(&self) -> (u32, u32) {
        (1200, 570.max(100 + LEGEND_ROW as u32 * self.lines.len().min(MOST_NAMED) as u32))
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let (plotted, legend) = area.split_horizontally(self.size().0 - LEGEND);
        let mut chart = ChartBuilder::on(&plotted)
            .caption(&self.title, (FONT, 22))
            .margin(16)
            .x_label_area_size(54)
            .y_label_area_size(96)
            .build_cartesian_2d(self.range(0), self.range(1))?;
        let label = |value: &f64| (*value as f32 + 0.0).to_string();
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).x_labels(8).label_style((FONT, 16)).x_label_formatter(&label);
        mesh.y_label_formatter(&label).x_desc(&self.axes[0]).y_desc(&self.axes[1]).draw()?;
        for (number, Line { name, points, is_joined, is_dotted }) in self.lines.iter().enumerate() {
            // The darker colours come first, as thin lines need them.
            let colour = COLOURS[(number + 3) % COLOURS.len()];
            let points = || points.iter().map(|&[x, y]| (x, y));
            chart.draw_series(
                is_joined.then(|| PathElement::new(Vec::from_iter(points()), colour)),
            )?;
            chart.draw_series(
                points().filter(|_| *is_dotted).map(|at| Circle::new(at, 3, colour.filled())),
            )?;
            if number < MOST_NAMED {
                let y = 70 + LEGEND_ROW * number as i32;
                legend.draw(&Rectangle::new([(0, y + 3), (16, y + 11)], colour.filled()))?;
                legend.draw_text(name, &TextStyle::from((FONT, 14)), (24, y))?;
            }
        }
        Ok(())
    }
}
