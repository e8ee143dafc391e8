//! Bars of work on rows of units.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::canvas::{COLOURS, Chart, Drawn, FONT};

const ROW_PIXELS: u32 = 64;
const LABEL_PIXELS: u32 = 15;

/// One piece of work.
#[derive(Clone, Debug)]
pub struct Bar {
    /// Its row, from the top.
    pub row: usize,
    /// Its kind, which gives its colour.
    pub kind: usize,
    /// Where it starts and ends.
    pub span: Range<u64>,
    /// Shown if it fits.
    pub label: String,
}

/// A Gantt chart.
#[derive(Clone, Debug)]
pub struct Gantt {
    /// Written above the chart.
    pub title: String,
    /// The time axis's name, with its unit.
    pub axis: &'static str,
    /// The rows' names.
    pub rows: Vec<String>,
    /// The kinds' names.
    pub kinds: [&'static str; 3],
    /// The latest end among them sets the length of the time axis.
    pub bars: Vec<Bar>,
}

impl Chart for Gantt {
    fn size(&self) -> (u32, u32) {
        (1400, 150 + ROW_PIXELS * self.rows.len() as u32)
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let text =
            |across| TextStyle::from((FONT, LABEL_PIXELS)).pos(Pos::new(across, VPos::Center));
        let end = self.bars.iter().map(|bar| bar.span.end).max().unwrap_or(1);
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 22))
            .margin(12)
            .margin_left(110)
            .margin_right(40)
            .margin_bottom(40)
            .x_label_area_size(48)
            .build_cartesian_2d(0..end, self.rows.len() as f64..0.0)?;
        let font = (FONT, LABEL_PIXELS);
        chart
            .configure_mesh()
            .disable_y_mesh()
            .light_line_style(TRANSPARENT)
            .x_desc(self.axis)
            .label_style(font)
            .axis_desc_style(font)
            .draw()?;

        for (row, name) in self.rows.iter().enumerate() {
            let (left, middle) = chart.backend_coord(&(0, row as f64 + 0.5));
            area.draw_text(name, &text(HPos::Right), (left - 10, middle))?;
        }
        for Bar { row, kind, span: Range { start, end }, label } in &self.bars {
            let [(left, top), (right, bottom)] =
                [(*start, *row as f64 + 0.1), (*end, *row as f64 + 0.9)]
                    .map(|corner| chart.backend_coord(&corner));
            area.draw(&Rectangle::new([(left, top), (right, bottom)], COLOURS[*kind].filled()))?;
            area.draw(&Rectangle::new([(left, top), (right, bottom)], BLACK.mix(0.6)))?;
            // Viewers of the SVG may use a wider font than the one measured.
            let (width, _) = area.estimate_text_size(label, &text(HPos::Center))?;
            if (width * 5 / 4) as i32 <= right - left {
                area.draw_text(
                    label,
                    &text(HPos::Center),
                    ((left + right) / 2, (top + bottom) / 2),
                )?;
            }
        }
        let middle = self.size().1 as i32 - 20;
        for ((name, colour), left) in self.kinds.iter().zip(COLOURS).zip((110..).step_by(220)) {
            area.draw(&Rectangle::new(
                [(left, middle - 8), (left + 24, middle + 8)],
                colour.filled(),
            ))?;
            area.draw_text(name, &text(HPos::Left), (left + 32, middle))?;
        }
        Ok(())
    }
}
