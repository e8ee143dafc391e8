//! What every chart shares: the font, the colours and the two file formats.

use std::io;
use std::path::Path;
use std::sync::Once;

use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use plotters::coord::Shift;
use plotters::prelude::*;

/// An SVG viewer picks a font by this name; it is measured, and drawn in PNG, as DejaVu Sans.
pub(crate) const FONT: &str = "sans-serif";

/// From Okabe and Ito's palette, which colour-blind readers can tell apart. Black text reads on the first three.
pub(crate) const COLOURS: [RGBColor; 7] = [
    RGBColor(86, 180, 233),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
];

pub(crate) type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// Something that [`Format::render`] can draw.
pub trait Chart {
    /// Width and height in pixels.
    fn size(&self) -> (u32, u32);

    /// Fills `area` with it.
    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B>;
}

/// A picture format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text, which can stand inside an HTML page.
    Svg,
    /// Pixels, drawn with the embedded font.
    Png,
}

/// The widths that charts have, in pixels.
const WIDTHS: [u32; 2] = [1200, 1400];

/// Whether a file that starts with `head` is a chart as this crate draws them. No mark says so, but
/// other programs' pictures seldom have our width, and differ in what follows it.
pub fn is_chart(head: &[u8]) -> bool {
    let is_at =
        |place: usize, bytes: &[u8]| head.get(place..).is_some_and(|it| it.starts_with(bytes));
    let text = String::from_utf8_lossy(head);
    WIDTHS.iter().any(|width| {
        // In PNG: 8-bit RGB, and no chunk between the header and the pixels.
        is_at(0, b"\x89PNG")
            && is_at(16, &width.to_be_bytes())
            && is_at(24, &[8, 2])
            && is_at(37, b"IDAT")
            || text.starts_with(&format!("<svg width=\"{width}\" "))
                && text.lines().nth(1).is_some_and(|it| it.starts_with("<rect x=\"0\" y=\"0\" "))
    })
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    /// The bytes of a file that shows `chart`.
    pub fn render(self, chart: &impl Chart) -> io::Result<Vec<u8>> {
        static FONTS: Once = Once::new();
        // Were the font unreadable, drawing any text would fail and say so.
        FONTS.call_once(|| {
            drop(plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular()))
        });
        let (width, height) = chart.size();
        debug_assert!(WIDTHS.contains(&width), "a chart of this width would not be known again");
        match self {
            Self::Svg => {
                let mut text = String::new();
                paint(chart, SVGBackend::with_string(&mut text, (width, height)))?;
                Ok(text.into_bytes())
            }
            Self::Png => {
                let (mut pixels, mut file) = (vec![0; 3 * (width * height) as usize], Vec::new());
                paint(chart, BitMapBackend::with_buffer(&mut pixels, (width, height)))?;
                let encoder = PngEncoder::new(&mut file);
                encoder
                    .write_image(&pixels, width, height, image::ColorType::Rgb8)
                    .map_err(io::Error::other)?;
                Ok(file)
            }
        }
    }
}

fn paint<B: DrawingBackend>(chart: &impl Chart, backend: B) -> io::Result<()> {
    let area = backend.into_drawing_area();
    let painted = area.fill(&WHITE).and_then(|()| chart.draw(&area)).and_then(|()| area.present());
    painted.map_err(|cause| io::Error::other(cause.to_string()))
}
