//! Clock period and area from per-block tables.
//!
//! The slowest block sets the clock, and the blocks' areas add up. Every figure says where it
//! comes from.

mod estimate;
mod figure;
mod spreadsheet;
mod system;
mod table;
mod template;
mod totals;
mod units;

pub use estimate::{Block, Estimate, Size};
pub use figure::{Basis, Figure};
pub use system::{ClockError, Clocks};
pub use table::{Table, TableError};
pub use units::area_unit;
