//! The operations that cores compute, and their values.
//!
//! ```text
//! Case (the operands) ─► Operation ─► Values (operands, constants and outputs)
//!                           │
//!                        Target: the core's Dimensions, and the Hardware that multiplies
//! ```
//!
//! An [`Operation`] lists its fields, and says of each what a layout, a checker or a bench needs to
//! know. Those ask the list, and never which operation it is.

mod case;
mod constants;
mod field;
pub mod form;
mod op;
mod operation;
mod pins;
mod ports;
pub mod scheme;
pub mod shrink;
mod spec;
mod steps;
mod target;
mod value;
mod width;

pub use case::{Case, Ring, ring};
pub use constants::{BARRETT_MU, CLAMPED_SCALAR, changes_with_r, constants};
pub use field::Field;
pub use op::points::{PointFields, PointJob};
pub use op::{ALL, Op, describe, names_where};
pub use operation::{Operation, Structure};
pub use pins::{Pins, RANDOM};
pub use spec::{FieldSpec, Freedom, Mask, Role};
pub use steps::{Step, Steps, Walk};
pub use target::{Error, Hardware, HardwareError, InnerLoop, Products, Target};
pub use value::{Value, Values, is_secret};
pub use width::{Dimensions, Kind, Width, WordOrder};
