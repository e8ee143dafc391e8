//! Charts from plain series, as SVG or PNG. They need no fonts from the system.

mod canvas;
mod gantt;
mod lines;
mod plot;
mod shares;

pub use canvas::{Format, is_chart};
pub use gantt::{Bar, Gantt};
pub use lines::{Line, Lines};
pub use plot::{Axis, Dot, Plot, Series};
pub use shares::{Share, Shares};
