//! Charts from plain series, as SVG or PNG. They need no fonts from the system.

mod canvas;
mod gantt;
mod plot;

pub use canvas::Format;
pub use gantt::{Bar, Gantt};
pub use plot::{Axis, Dot, Plot, Series};
