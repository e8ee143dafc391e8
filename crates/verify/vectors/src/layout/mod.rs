//! How vectors are laid out in files.
//!
//! Every generator shares these layouts. A stored one must keep its bytes, so a new way to write a
//! file is a new option or format.

mod c;
mod fit;
pub mod jsonl;
mod nist;
mod options;
mod readable;
mod sheet;
mod text;
mod verilog;
mod vhdl;

pub use self::options::{Column, Files, Format, Layout};
pub(crate) use self::sheet::Sheet;
