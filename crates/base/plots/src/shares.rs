//! Bars that are split into shares of a whole.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::canvas::{COLOURS, Chart, Drawn, FONT};

const ROW_PIXELS: u32 = 30;
const NAME_PIXELS: u32 = 300;

/// One bar.
#[derive(Clone, Debug)]
pub struct Share {
    /// Written beside it.
    pub name: String,
    /// The percentage of each kind.
    pub parts: Vec<f64>,
    /// Where the end of the first part may truly lie.
    pub interval: [f64; 2],
}

/// Such bars, from the top down.
#[derive(Clone, Debug)]
pub struct Shares {
    /// Written above the chart.
    pub title: String,
    /// The name of the percentages.
    pub axis: &'static str,
    /// The names of the parts, of which there are at most four.
    pub kinds: Vec<&'static str>,
    /// At least one.
    pub rows: Vec<Share>,
}

impl Chart for Shares {
    fn size(&self) -> (u32, u32) {
        (1200, 150 + ROW_PIXELS * self.rows.len() as u32)
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let (font, colours) = ((FONT, 15), [4, 1, 2, 0].map(|it| COLOURS[it]));
        let text = |across| TextStyle::from(font).pos(Pos::new(across, VPos::Center));
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 22))
            .margin(40)
            .margin_top(12)
            .margin_left(NAME_PIXELS)
            .x_label_area_size(48)
            .build_cartesian_2d(0.0..100.0, self.rows.len() as f64..0.0)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().max_light_lines(0).label_style(font).axis_desc_style(font);
        mesh.x_label_formatter(&|it| format!("{it:.0}")).x_desc(self.axis).draw()?;
        for (row, Share { name, parts, interval }) in self.rows.iter().enumerate() {
            let at = |across: f64, down: f64| chart.backend_coord(&(across, row as f64 + down));
            area.draw_text(name, &text(HPos::Right), (NAME_PIXELS as i32 - 10, at(0.0, 0.5).1))?;
            let mut start = 0.0;
            for (part, colour) in parts.iter().zip(colours).filter(|it| *it.0 > 0.0) {
                area.draw(&Rectangle::new(
                    [at(start, 0.12), at(start + part, 0.88)],
                    colour.filled(),
                ))?;
                start += part;
            }
            let whisker =
                interval.iter().flat_map(|&end| [0.5, 0.3, 0.7, 0.5].map(|down| at(end, down)));
            area.draw(&PathElement::new(Vec::from_iter(whisker), BLACK))?;
        }
        let middle = self.size().1 as i32 - 20;
        for ((name, colour), left) in
            self.kinds.iter().zip(colours).zip((NAME_PIXELS as i32..).step_by(180))
        {
            area.draw(&Rectangle::new(
                [(left, middle - 8), (left + 24, middle + 8)],
                colour.filled(),
            ))?;
            area.draw_text(name, &text(HPos::Left), (left + 32, middle))?;
        }
        Ok(())
    }
}
