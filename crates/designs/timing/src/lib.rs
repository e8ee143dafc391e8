//! Clock period and area from per-block tables.
//!
//! The slowest block sets the clock, and the blocks' areas add up. Every figure says where it
//! comes from.

mod asides;
mod device;
mod estimate;
mod family;
mod figure;
mod fit;
mod hierarchy;
mod lines;
mod record;
mod resources;
mod row;
mod series;
mod spreadsheet;
mod system;
mod table;
mod totals;
mod units;
mod usage;
mod utilisation;
mod wrapper;
mod write;

pub use device::{DEVICES, Device};
pub use estimate::{Block, Estimate, Size};
pub use family::{Family, Placer};
pub use figure::{Basis, Figure};
pub use record::{Build, MeasuredBlock, Measurement, Record, Technology};
pub use resources::{Resource, Resources};
pub use system::{ClockError, Clocks};
pub use table::{Names, OptionName, Table, TableError, is_csv};
pub use units::area_unit;
pub use usage::{Share, Usage};
